file(GLOB core_sources CONFIGURE_DEPENDS base/*.cpp samples/*.cpp run/*.cpp profile/*.cpp fit/*.cpp
  check/*.cpp)
warpgauge_by_folder(core_units ${core_sources})
file(GLOB data_files CONFIGURE_DEPENDS ../data/*)
warpgauge_embed(data_unit ${data_files})
add_library(warpgauge_core STATIC ${core_units} ${data_unit})
target_include_directories(warpgauge_core PUBLIC .)
# Header-only fmt, so that the program needs no library beyond the system's own.
target_link_libraries(warpgauge_core
  PUBLIC warpgauge_options fmt::fmt-header-only nlohmann_json::nlohmann_json
  PRIVATE Eigen3::Eigen Threads::Threads)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
warpgauge_by_folder(cli_units ${cli_sources})
add_library(warpgauge_cli STATIC ${cli_units})
target_link_libraries(warpgauge_cli PUBLIC warpgauge_core PRIVATE CLI11::CLI11)

add_executable(warpgauge cli/main.cpp)
target_link_libraries(warpgauge PRIVATE warpgauge_cli warpgauge_worker)
