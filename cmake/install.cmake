include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/routh)
# A release never breaks a program written for an earlier one.
write_basic_package_version_file(routh-config-version.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_package_config_file(cmake/routh-config.cmake.in package/routh-config.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
# Relative to the file itself, so that an installed tree can be moved.
file(RELATIVE_PATH include_from_pkgconfig
    ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/routh.pc.in package/routh.pc @ONLY)

install(DIRECTORY include/routh TYPE INCLUDE)
install(TARGETS routh EXPORT routh-targets)
install(EXPORT routh-targets NAMESPACE routh:: DESTINATION ${package_folder})
install(FILES cmake/routh-compiled.cmake cmake/routh-dependencies.cmake cmake/routh-generate.cmake
    cmake/routh-sparse.cmake ${PROJECT_BINARY_DIR}/package/routh-config.cmake
    ${PROJECT_BINARY_DIR}/routh-config-version.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/package/routh.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
