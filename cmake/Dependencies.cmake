# Each dependency comes from the system where it is installed, and otherwise from a pinned tag.
include(FetchContent)

macro(warpgauge_require package minimum repository tag)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND OR ${package}_VERSION VERSION_LESS ${minimum})
    message(STATUS "${package} ${minimum} is not installed: fetching ${repository} at ${tag}")
    FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE ${ARGN})
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

find_package(Threads REQUIRED)
set(FMT_INSTALL OFF)
warpgauge_require(fmt 8 https://github.com/fmtlib/fmt 10.2.1)
warpgauge_require(nlohmann_json 3.10 https://github.com/nlohmann/json v3.11.3)
warpgauge_require(CLI11 2.1 https://github.com/CLIUtils/CLI11 v2.4.2)

# Eigen's own build adds hundreds of targets, and only its headers are needed.
warpgauge_require(Eigen3 3.4 https://gitlab.com/libeigen/eigen 3.4.0 SOURCE_SUBDIR headers-only)
if(NOT TARGET Eigen3::Eigen)
  add_library(Eigen3::Eigen INTERFACE IMPORTED)
  target_include_directories(Eigen3::Eigen INTERFACE ${eigen3_SOURCE_DIR})
endif()

if(WARPGAUGE_CUDA AND NOT SKBUILD)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  warpgauge_require(benchmark 1.7 https://github.com/google/benchmark v1.8.3)
endif()

if(WARPGAUGE_TESTS)
  warpgauge_require(Catch2 2.13 https://github.com/catchorg/Catch2 v3.4.0)
  if(catch2_SOURCE_DIR)
    list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
  endif()
endif()
