# What `cmake --install`, CPack and pip put in place. The programs and the library find the bundled
# results in ../share/warpgauge, so these folders are the same on every system.

install(TARGETS warpgauge RUNTIME DESTINATION bin)
install(DIRECTORY results schema DESTINATION share/warpgauge)
install(PROGRAMS tools/slurm/measure.sbatch tools/slurm/health-check DESTINATION share/warpgauge/slurm)
if(SKBUILD)
  return()
endif()

install(FILES README.md DESTINATION share/doc/warpgauge)
install(DIRECTORY docs DESTINATION share/doc/warpgauge)
# It needs Google Benchmark's library, which a package must not.
if(TARGET warpgauge-bench)
  install(TARGETS warpgauge-bench RUNTIME DESTINATION bin COMPONENT bench EXCLUDE_FROM_ALL)
endif()

include(CMakePackageConfigHelpers)
install(DIRECTORY include/warpgauge DESTINATION include)
install(TARGETS warpgauge_library EXPORT warpgauge LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT warpgauge NAMESPACE warpgauge:: FILE warpgauge-config.cmake DESTINATION lib/cmake/warpgauge)
write_basic_package_version_file(warpgauge-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/warpgauge-config-version.cmake DESTINATION lib/cmake/warpgauge)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The warpgauge project")
set(CPACK_PACKAGE_FILE_NAME warpgauge-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "It times memory, compute, links and launches, and checks them against the datasheet.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
