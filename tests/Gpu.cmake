# The tests of the CUDA code. Those named "GPU: ..." need one, and show as skipped without.

add_executable(warpgauge-intruder gpu_support/intruder.cu)
add_executable(warpgauge-one-request gpu_support/one_request.cu)
add_executable(warpgauge-faulty gpu_support/faulty_main.cpp gpu_support/faults.cu)
target_include_directories(warpgauge-faulty PRIVATE .)
target_link_libraries(warpgauge-faulty PRIVATE warpgauge_cli warpgauge_worker)
set_target_properties(warpgauge-intruder warpgauge-one-request warpgauge-faulty
  PROPERTIES CUDA_ARCHITECTURES 75-virtual)

add_library(partial_nvml SHARED gpu_support/partial_nvml.cpp)
set_target_properties(partial_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/partial_nvml)

# The real program on a described node. The linker sends it the calls that its sources wrap.
add_library(warpgauge_ledger STATIC rehearsal/described_node.cpp rehearsal/ledger.cpp)
target_include_directories(warpgauge_ledger PUBLIC .)
target_link_libraries(warpgauge_ledger PUBLIC warpgauge_base CUDA::toolkit)
set(wrappers described_system.cpp stand_in.cpp wrapped_devices.cpp wrapped_work.cpp)
list(TRANSFORM wrappers PREPEND rehearsal/)
add_executable(warpgauge-rehearsal rehearsal/rehearsal_main.cpp ${wrappers})
target_link_libraries(warpgauge-rehearsal PRIVATE warpgauge_ledger warpgauge_check warpgauge_worker)
target_compile_options(warpgauge-rehearsal PRIVATE -O1)
target_link_options(warpgauge-rehearsal PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--wrap=cudaGetDeviceProperties_v2)  # its name in CUDA 12
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${wrappers})
foreach(wrapper IN LISTS wrappers)
  file(STRINGS ${wrapper} wrapped REGEX "^WRAP[(]")
  list(TRANSFORM wrapped REPLACE "^WRAP[(]([A-Za-z0-9_]+).*" "LINKER:--wrap=\\1")
  list(FILTER wrapped INCLUDE REGEX "^LINKER")
  target_link_options(warpgauge-rehearsal PRIVATE ${wrapped})
endforeach()

warpgauge_add_tests(warpgauge-gpu-tests microbench/*.cpp)
target_link_libraries(warpgauge-gpu-tests PRIVATE warpgauge_worker warpgauge_ledger)
file(GLOB support_headers CONFIGURE_DEPENDS support/*.hpp gpu_support/*.hpp rehearsal/*.hpp)
add_library(warpgauge_gpu_support INTERFACE)
target_link_libraries(warpgauge_gpu_support INTERFACE warpgauge_test_support warpgauge_worker)
warpgauge_compile_headers(warpgauge_gpu_support ${support_headers})
target_compile_definitions(warpgauge-gpu-tests PRIVATE
  WARPGAUGE_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}"
  WARPGAUGE_HAS_PTX=$<IN_LIST:75-virtual,$<TARGET_PROPERTY:warpgauge_worker,CUDA_ARCHITECTURES>>)
add_dependencies(warpgauge-gpu-tests warpgauge-bench warpgauge-intruder warpgauge-faulty
  warpgauge-rehearsal partial_nvml)
catch_discover_tests(warpgauge-gpu-tests
  PROPERTIES TIMEOUT 300 RUN_SERIAL TRUE SKIP_REGULAR_EXPRESSION "needs-a-GPU")

set(name "field faults 4 and 5: NVML is joined by address, and may answer only some queries")
add_test(NAME ${name} COMMAND warpgauge-gpu-tests "[partial-nvml]")
set_tests_properties(${name} PROPERTIES
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:partial_nvml>)

set(name "GPU: access gives the passes, sectors and rates of random patterns")
warpgauge_add_python_test(${name} access/test_on_gpu.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_tests_properties(${name} PROPERTIES RUN_SERIAL TRUE)

add_library(flawed_kernels STATIC sass/flawed.cu)
target_link_libraries(flawed_kernels PRIVATE warpgauge_protocol)
target_include_directories(flawed_kernels PRIVATE ../microbench)
set_target_properties(flawed_kernels PROPERTIES CUDA_ARCHITECTURES 90a-real)
warpgauge_add_python_test("each timed loop is compiled as intended"
  sass/test_sass.py $<TARGET_FILE:warpgauge> $<TARGET_FILE:flawed_kernels>)
warpgauge_add_python_test("the instruction table's chains are whole, and its opcodes the disassembler's"
  sass/test_table.py ${PROJECT_SOURCE_DIR}/data ${PROJECT_BINARY_DIR}/microbench)

# Built only so that they keep compiling, and so that the linter knows their flags.
add_library(profiled_programs OBJECT explain/kinds.cu timeline/programs.cu ../examples/sgemm.cu ../examples/heat.cu)
target_include_directories(profiled_programs PRIVATE ../microbench)
set_target_properties(profiled_programs PROPERTIES CUDA_ARCHITECTURES 75-virtual)
