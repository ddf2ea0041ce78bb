include(Catch)

file(GLOB support_sources CONFIGURE_DEPENDS support/synthetic*.cpp)
add_library(warpgauge_synthetic STATIC ${support_sources})
target_include_directories(warpgauge_synthetic PUBLIC .)
target_link_libraries(warpgauge_synthetic PUBLIC warpgauge_core)
target_precompile_headers(warpgauge_synthetic PRIVATE ${slow_headers})

# The real command line over a worker that follows a script, so that `run` is tested with no GPU.
add_executable(warpgauge-scripted support/scripted_main.cpp)
target_link_libraries(warpgauge-scripted PRIVATE warpgauge_cli warpgauge_synthetic)

add_library(warpgauge_test_support STATIC support/shell.cpp)
target_link_libraries(warpgauge_test_support PUBLIC warpgauge_synthetic)
target_compile_definitions(warpgauge_test_support PUBLIC
  WARPGAUGE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" WARPGAUGE_SOURCE="${PROJECT_SOURCE_DIR}")
if(TARGET Catch2::Catch2WithMain AND NOT Catch2_VERSION VERSION_LESS 3 OR catch2_SOURCE_DIR)
  target_link_libraries(warpgauge_test_support PUBLIC Catch2::Catch2WithMain)
else()
  target_sources(warpgauge_test_support PRIVATE support/catch2_main.cpp)
  target_link_libraries(warpgauge_test_support PUBLIC Catch2::Catch2)
endif()

function(warpgauge_add_tests target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE warpgauge_test_support)
  target_compile_options(${target} PRIVATE -O0)  # compiling these takes far longer than running them
  add_dependencies(${target} warpgauge warpgauge-scripted)
endfunction()

warpgauge_add_tests(warpgauge-tests base/*.cpp samples/*.cpp fit/*.cpp profile/*.cpp run/*.cpp cli/*.cpp)
target_precompile_headers(warpgauge-tests PRIVATE ${slow_headers} support/catch.hpp)
catch_discover_tests(warpgauge-tests PROPERTIES TIMEOUT 120)

if(WARPGAUGE_CUDA)
  warpgauge_add_tests(warpgauge-gpu-tests microbench/*.cpp)
  target_link_libraries(warpgauge-gpu-tests PRIVATE warpgauge_worker)
  add_dependencies(warpgauge-gpu-tests warpgauge-bench)
  catch_discover_tests(warpgauge-gpu-tests
    PROPERTIES TIMEOUT 300 RUN_SERIAL TRUE SKIP_REGULAR_EXPRESSION "needs-a-GPU")
endif()

add_test(NAME "profiles follow the JSON Schema"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/profile/check_schema ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_tests_properties("profiles follow the JSON Schema" PROPERTIES SKIP_RETURN_CODE 77)
