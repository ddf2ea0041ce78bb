include(Catch)

add_library(warpgauge_synthetic STATIC)
warpgauge_sources(warpgauge_synthetic support/synthetic*.cpp)
target_include_directories(warpgauge_synthetic PUBLIC .)
target_link_libraries(warpgauge_synthetic PUBLIC warpgauge_cli)

# The real command line over a worker that follows a script, so that `run` is tested with no GPU.
add_executable(warpgauge-scripted support/scripted_main.cpp)
target_link_libraries(warpgauge-scripted PRIVATE warpgauge_synthetic)

add_library(warpgauge_test_support STATIC support/shell.cpp)
target_link_libraries(warpgauge_test_support PUBLIC warpgauge_synthetic)
# Compiling the tests takes far longer than running them.
target_compile_options(warpgauge_test_support PUBLIC -O0)
target_compile_definitions(warpgauge_test_support PUBLIC
  WARPGAUGE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" WARPGAUGE_SOURCE="${PROJECT_SOURCE_DIR}")
if(TARGET Catch2::Catch2WithMain AND NOT Catch2_VERSION VERSION_LESS 3 OR catch2_SOURCE_DIR)
  target_link_libraries(warpgauge_test_support PUBLIC Catch2::Catch2WithMain)
else()
  target_sources(warpgauge_test_support PRIVATE support/catch2_main.cpp)
  set_source_files_properties(support/catch2_main.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
  target_link_libraries(warpgauge_test_support PUBLIC Catch2::Catch2)
endif()

function(warpgauge_add_tests target)
  add_executable(${target})
  warpgauge_sources(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE warpgauge_test_support)
  add_dependencies(${target} warpgauge warpgauge-scripted)
endfunction()

# A script exits 77 where it lacks a tool, unless WARPGAUGE_NO_SKIPS is set.
function(warpgauge_add_python_test name script)
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/python;WARPGAUGE_PROGRAM=$<TARGET_FILE:warpgauge>")
endfunction()

warpgauge_add_tests(warpgauge-tests base/*.cpp ptx/*.cpp samples/*.cpp fit/*.cpp profile/*.cpp run/*.cpp cli/*.cpp
  check/*.cpp model/*.cpp access/*.cpp explain/*.cpp timeline/*.cpp export/*.cpp report/*.cpp properties/*.cpp tools/*.cpp)
if(WARPGAUGE_UNITY)
  target_precompile_headers(warpgauge-tests PRIVATE <nlohmann/json.hpp> <fmt/format.h> support/catch.hpp)
endif()
set(timeout 120)
if(WARPGAUGE_SANITIZE)
  set(timeout 600)  # the fit is several times slower there
endif()
catch_discover_tests(warpgauge-tests PROPERTIES TIMEOUT ${timeout})

if(WARPGAUGE_CUDA)
  include(Gpu.cmake)
endif()

add_test(NAME "profiles follow the JSON Schema"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/profile/check_schema ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_tests_properties("profiles follow the JSON Schema" PROPERTIES SKIP_RETURN_CODE 77)

warpgauge_add_python_test("the Python module loads profiles and samples" python/test_module.py)
set(traces ${CMAKE_CURRENT_SOURCE_DIR}/timeline/traces)
warpgauge_add_python_test("prices hold on a steady host"
  timeline/accuracy.py $<TARGET_FILE:warpgauge> prices ${traces}/h100)
warpgauge_add_python_test("projections hold between two GPUs"
  timeline/accuracy.py $<TARGET_FILE:warpgauge> projections ${traces}/h100 ${traces}/h200)
warpgauge_add_python_test("each release's interface holds, and its files open"
  release/test_release.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

# A release's program must compile with today's headers, and run with today's library if it was
# compiled with its own.
file(GLOB header_users CONFIGURE_DEPENDS release/*/uses_headers.cpp)
foreach(source IN LISTS header_users)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)
  foreach(headers released current)
    add_executable(uses-${headers}-${release} ${source})
    target_link_libraries(uses-${headers}-${release} PRIVATE warpgauge::warpgauge warpgauge_options)
    add_test(NAME "a program of ${release} works with the ${headers} headers"
      COMMAND uses-${headers}-${release})
  endforeach()
  target_include_directories(uses-released-${release} BEFORE PRIVATE ${folder}/include)
endforeach()

if(NOT WARPGAUGE_SANITIZE)
  add_test(NAME "the installed program and library work from elsewhere"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages/test_installed installed ${PROJECT_BINARY_DIR})
endif()
