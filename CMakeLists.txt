cmake_minimum_required(VERSION 3.21...3.31)
project(routh VERSION 0.1.0 DESCRIPTION "Lagrangian multibody models" LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/routh-dependencies.cmake)
if(routh_MISSING)
    message(FATAL_ERROR "${routh_MISSING}")
endif()

add_library(routh INTERFACE)
add_library(routh::routh ALIAS routh)
target_compile_features(routh INTERFACE cxx_std_20)
target_link_libraries(routh INTERFACE Eigen3::Eigen Boost::headers)
target_include_directories(routh INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
include(cmake/routh-generate.cmake)
include(cmake/routh-sparse.cmake)

option(ROUTH_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
if(ROUTH_INSTALL)
    include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/development.cmake)
    # The tests come first, so that the longest compilation starts first.
    if(ROUTH_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
    if(ROUTH_BUILD_EXAMPLES)
        add_subdirectory(examples)
    endif()
    if(ROUTH_BUILD_BENCHMARKS)
        add_subdirectory(benchmarks)
    endif()
endif()
