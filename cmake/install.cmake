include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/routh)
# A release never breaks a program written for an earlier one.
write_basic_package_version_file(routh-config-version.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/routh TYPE INCLUDE)
install(TARGETS routh EXPORT routh-targets)
install(EXPORT routh-targets NAMESPACE routh:: DESTINATION ${package_folder})
install(FILES cmake/routh-config.cmake cmake/routh-dependencies.cmake cmake/routh-generate.cmake
    cmake/routh-sparse.cmake ${PROJECT_BINARY_DIR}/routh-config-version.cmake DESTINATION ${package_folder})
