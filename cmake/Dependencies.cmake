# Each dependency comes from the system where it is installed, and otherwise from a pinned tag.
include(FetchContent)

macro(warpgauge_fetch name repository tag)
  message(STATUS "${name} is not installed, or too old: fetching ${repository} at ${tag}")
  if(${repository} MATCHES [[\.zip$]])
    FetchContent_Declare(${name} URL ${repository} URL_HASH SHA256=${tag} ${ARGN})
  else()
    FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} ${ARGN})
  endif()
  FetchContent_MakeAvailable(${name})
endmacro()

# `versions` has the least of each major version that will do.
# An older package must not even be loaded, since the fetched one defines the same targets.
macro(warpgauge_require package versions repository tag)
  foreach(version IN ITEMS ${versions})
    find_package(${package} ${version} QUIET)
    if(${package}_FOUND)
      break()
    endif()
  endforeach()
  if(NOT ${package}_FOUND)
    warpgauge_fetch(${package} ${repository} ${tag} GIT_SHALLOW TRUE ${ARGN})
  endif()
endmacro()

find_package(Threads REQUIRED)
set(FMT_INSTALL OFF)
warpgauge_require(fmt 8 https://github.com/fmtlib/fmt 10.2.1)
warpgauge_require(nlohmann_json 3.10 https://github.com/nlohmann/json v3.11.3)
warpgauge_require(CLI11 2.1 https://github.com/CLIUtils/CLI11 v2.4.2)

# Its package file differs between distributions, and has no target.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h)
if(NOT RAPIDJSON_INCLUDE_DIR)
  warpgauge_fetch(rapidjson https://github.com/Tencent/rapidjson v1.1.0 SOURCE_SUBDIR headers-only)
  set(RAPIDJSON_INCLUDE_DIR ${rapidjson_SOURCE_DIR}/include)
endif()
add_library(RapidJSON::RapidJSON INTERFACE IMPORTED)
target_include_directories(RapidJSON::RapidJSON INTERFACE ${RAPIDJSON_INCLUDE_DIR})

# warpgauge_require_c(NAME HEADER REPOSITORY TAG SOURCE...) makes the static library NAME::NAME.
# A zip file and its hash may stand for the repository and the tag.
function(warpgauge_require_c name header repository tag)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_ARCHIVE lib${name}.a)
  add_library(${name}::${name} INTERFACE IMPORTED)
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_ARCHIVE)
    warpgauge_fetch(lib${name} ${repository} ${tag} SOURCE_SUBDIR sources-only)
    set(${name}_INCLUDE_DIR ${lib${name}_SOURCE_DIR})
    set(${name}_ARCHIVE fetched_${name})
    list(TRANSFORM ARGN PREPEND ${lib${name}_SOURCE_DIR}/)
    add_library(fetched_${name} STATIC ${ARGN})
    target_compile_definitions(fetched_${name} PRIVATE HAVE_UNISTD_H)
    set_target_properties(fetched_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_include_directories(${name}::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(${name}::${name} INTERFACE ${${name}_ARCHIVE})
endfunction()

warpgauge_require_c(csv csv.h https://github.com/rgamble/libcsv b1d5212831842ee5869d99bc208a21837e4037d5
  libcsv.c)
warpgauge_require_c(z zlib.h https://github.com/madler/zlib v1.3.1 adler32.c crc32.c deflate.c gzclose.c
  gzlib.c gzread.c gzwrite.c inffast.c inflate.c inftrees.c trees.c zutil.c)
# Its repository lacks the one source file that its releases have.
warpgauge_require_c(sqlite3 sqlite3.h https://www.sqlite.org/2024/sqlite-amalgamation-3460100.zip
  77823cb110929c2bcb0f5d48e4833b5c59a8a6e40cdea3936b99e199dbbe5784 sqlite3.c)

# Eigen's own build adds hundreds of targets, and only its headers are needed.
warpgauge_require(Eigen3 "5;3.4" https://gitlab.com/libeigen/eigen 3.4.0 SOURCE_SUBDIR headers-only)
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
  warpgauge_require(Catch2 "3;2.13" https://github.com/catchorg/Catch2 v3.4.0)
  if(catch2_SOURCE_DIR)
    list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
  endif()
endif()
