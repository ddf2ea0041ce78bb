# warpgauge_folder(NAME FOLDER...) makes a folder a library that uses those below it. Its include
# path holds links to these alone, so an include that points upwards does not compile.
function(warpgauge_folder name)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/views/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)
  add_library(warpgauge_${name} STATIC)
  warpgauge_sources(warpgauge_${name} ${name}/*)
  target_include_directories(warpgauge_${name} PUBLIC ${view})
  foreach(below IN LISTS ARGN)
    if(NOT TARGET warpgauge_${below})
      message(FATAL_ERROR "${name} may use only the folders before it, and not ${below}")
    endif()
    target_link_libraries(warpgauge_${name} PUBLIC warpgauge_${below})
  endforeach()
  set_target_properties(warpgauge_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  if(WARPGAUGE_UNITY AND name STREQUAL base)
    target_precompile_headers(warpgauge_base PRIVATE <nlohmann/json.hpp> <fmt/format.h>)
  elseif(WARPGAUGE_UNITY)
    target_precompile_headers(warpgauge_${name} REUSE_FROM warpgauge_base)
  endif()
endfunction()

warpgauge_folder(base)
warpgauge_folder(hardware base)
warpgauge_folder(topics hardware)
warpgauge_folder(samples topics)
warpgauge_folder(protocol samples)
warpgauge_folder(run protocol)
warpgauge_folder(profile samples)
warpgauge_folder(numerics samples)
warpgauge_folder(fit numerics profile)
warpgauge_folder(check fit run)
warpgauge_folder(model profile)
warpgauge_folder(verify model run)
warpgauge_folder(explain model)
warpgauge_folder(export check)
warpgauge_folder(report check)
warpgauge_folder(cli report export explain verify)

file(GLOB data_files CONFIGURE_DEPENDS ../data/*)
warpgauge_embed(data_unit ${data_files})
target_sources(warpgauge_base PRIVATE ${data_unit})
target_include_directories(warpgauge_base PUBLIC ../include)
# Header-only fmt, so that the program needs no library beyond the system's own.
target_link_libraries(warpgauge_base
  PUBLIC warpgauge_options fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE RapidJSON::RapidJSON csv::csv z::z)
target_link_libraries(warpgauge_numerics PRIVATE Eigen3::Eigen)
target_link_libraries(warpgauge_cli PRIVATE CLI11::CLI11)

add_executable(warpgauge main.cpp)
target_link_libraries(warpgauge PRIVATE warpgauge_cli warpgauge_worker)
if(NOT WARPGAUGE_SANITIZE)  # so that it runs where the C++ runtime is older, or absent
  target_link_options(warpgauge PRIVATE -static-libstdc++ -static-libgcc)
endif()

# Shared, and showing only its own header's names, so that its fmt and JSON cannot meet a user's.
add_library(warpgauge_library SHARED library/hardware_profile.cpp)
add_library(warpgauge::warpgauge ALIAS warpgauge_library)
target_include_directories(warpgauge_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(warpgauge_library INTERFACE cxx_std_17)
target_link_libraries(warpgauge_library PRIVATE warpgauge_model ${CMAKE_DL_LIBS})
target_link_options(warpgauge_library PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(warpgauge_library PROPERTIES OUTPUT_NAME warpgauge EXPORT_NAME warpgauge
  VERSION ${PROJECT_VERSION} SOVERSION 0 CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(GLOB public_headers CONFIGURE_DEPENDS ../include/warpgauge/*)
warpgauge_compile_headers(warpgauge_library ${public_headers})
