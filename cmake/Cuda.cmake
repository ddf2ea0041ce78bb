# Enables CUDA. Unless CMAKE_CUDA_ARCHITECTURES says otherwise, the build holds native code for each
# listed architecture that the toolkit knows, and the oldest one's PTX, which any GPU can compile.
set(chosen_architectures "${CMAKE_CUDA_ARCHITECTURES}")
if(NOT chosen_architectures AND NOT DEFINED ENV{CUDAARCHS})
  set(use_every_architecture TRUE)
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12.4 REQUIRED)

if(use_every_architecture)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known_codes)
  set(architectures 75-virtual)
  foreach(architecture 75 80 86 89 90a 100 120)
    string(REPLACE "a" "" number ${architecture})
    if(known_codes MATCHES "sm_${number}\n")
      list(APPEND architectures ${architecture}-real)
    endif()
  endforeach()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # does not know nvcc's flag
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
