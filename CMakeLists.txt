cmake_minimum_required(VERSION 3.24)
project(warpgauge VERSION 0.3.0 LANGUAGES C CXX
  DESCRIPTION "Measures an NVIDIA GPU and fits the measurements into one hardware profile")

set(cuda_by_default ON)
if(SKBUILD AND NOT DEFINED WARPGAUGE_CUDA)  # pip also serves those who only read profiles
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    set(cuda_by_default OFF)
  endif()
endif()
option(WARPGAUGE_CUDA "Build the probes; without them everything but measuring works" ${cuda_by_default})
option(WARPGAUGE_TESTS "Build the tests" ON)
option(WARPGAUGE_UNITY "Compile each folder as one unit; off, every source and header compiles alone" ON)
option(WARPGAUGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WARPGAUGE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Unity.cmake)

# No fused multiply-adds on the host: a fit must give the same bytes on every processor.
add_library(warpgauge_options INTERFACE)
target_compile_options(warpgauge_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${WARPGAUGE_WERROR}>>:-Werror>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${WARPGAUGE_WERROR}>>:--Werror=all-warnings>")
target_compile_definitions(warpgauge_options INTERFACE WARPGAUGE_VERSION="${PROJECT_VERSION}")

if(WARPGAUGE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(warpgauge_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  target_compile_definitions(warpgauge_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(warpgauge_options INTERFACE ${sanitizers})
endif()

if(WARPGAUGE_CUDA)
  include(cmake/Cuda.cmake)
endif()

add_subdirectory(src)
add_subdirectory(microbench)

# The program finds its bundled results in ../share/warpgauge, built or installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warpgauge)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/results ${PROJECT_BINARY_DIR}/share/warpgauge/results SYMBOLIC)
include(cmake/Packages.cmake)

if(WARPGAUGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
