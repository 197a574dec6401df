find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

# All that the tests without the label "long" or "packaging" need.
add_custom_target(short_tests)

add_library(test_support STATIC support/oracle.cpp support/mechanisms.cpp support/random_systems.cpp
    support/disguises.cpp support/scenes.cpp support/main.cpp)

target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_support PUBLIC routh::compiled doctest::doctest Threads::Threads)

routh_build_quickly(test_support)
set_source_files_properties(support/main.cpp support/oracle.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Under the sanitizers each of these would take a minute, for little that the others do not reach.
set(long_tests scalars textbook builds)

# Runs a program as a test.
function(routh_test name program)
    add_test(NAME ${name} COMMAND ${program} ${ARGN})
    if(name IN_LIST long_tests)
        set_tests_properties(${name} PROPERTIES LABELS long)
    else()
        add_dependencies(short_tests ${program})
    endif()
endfunction()

# The program test_<folder>, from the folder's files and any further ones. They are compiled as one
# file, so that they share their template instantiations.
function(routh_test_folder folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT TARGET routh::cholmod)
        list(FILTER sources EXCLUDE REGEX "cholmod.cpp$")
    endif()
    add_executable(test_${folder} ${sources})
    set_target_properties(test_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test_${folder} PRIVATE test_support ${ARGN})
    routh_test(${folder} test_${folder})
endfunction()

# Runs those tests of a folder that read ROUTH_DATA_DIR.
function(routh_test_public_data folder)
    set(name ${folder}_public_data)
    if(ROUTH_DATA_DIR)
        add_test(NAME ${name} COMMAND test_${folder} --no-skip --test-suite=public_data)
        set_tests_properties(${name} PROPERTIES LABELS long COST 20
            ENVIRONMENT ROUTH_DATA_DIR=${ROUTH_DATA_DIR})
    else()
        add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: set ROUTH_DATA_DIR")
        set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
    endif()
endfunction()

foreach(folder linear nonlinear analysis integrate expression io drawing formats models core numerics
        scalars vibration periodic)
    routh_test_folder(${folder})
    routh_build_quickly(test_${folder})
endforeach()
routh_test_public_data(formats)

# GCC 12 slows down as a file gathers instantiations. The scalars' tests share none.
set_target_properties(test_scalars PROPERTIES UNITY_BUILD OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_target_properties(test_nonlinear PROPERTIES UNITY_BUILD_BATCH_SIZE 15)
endif()

routh_generate(generated_models HEADER generated_models.hpp SOURCES programs/generate_models.cpp
    LIBRARIES routh::compiled)
target_include_directories(generated_models_generator PRIVATE .)
routh_build_quickly(generated_models_generator)
routh_test_folder(sweeps generated_models $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
add_executable(generated_alone programs/generated_alone.cpp)
target_link_libraries(generated_alone PRIVATE generated_models)
set_target_properties(generated_alone PROPERTIES CXX_STANDARD 17)
routh_test(generated_alone generated_alone)

if(TARGET routh::sparse)
    routh_test_folder(sparse routh::sparse $<TARGET_NAME_IF_EXISTS:routh::cholmod>)
    routh_build_quickly(test_sparse)
    routh_test_public_data(sparse)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
    add_executable(fuzz_readers fuzz/readers.cpp)
    target_link_libraries(fuzz_readers PRIVATE routh::compiled -fsanitize=fuzzer)
    routh_build_quickly(fuzz_readers)
    add_dependencies(short_tests fuzz_readers)
endif()

# The longest start first.
set_tests_properties(nonlinear periodic analysis PROPERTIES COST 60)

include(builds/tests.cmake)
include(manual/tests.cmake)
include(packaging/tests.cmake)
include(released/tests.cmake)
include(programs/headers.cmake)

if(ROUTH_BUILD_EXAMPLES)
    add_executable(test_textbook programs/textbook.cpp programs/textbook_files.cpp)
    set_target_properties(test_textbook PROPERTIES UNITY_BUILD ON)
    target_link_libraries(test_textbook PRIVATE test_support textbook_problems)
    routh_build_quickly(test_textbook)
    routh_test(textbook test_textbook)
    set(short_programs stepped_pulley arm pendulum_fit drive_line tuned_absorber jeffcott_rotor)
    if(TARGET routh::sparse)
        list(APPEND short_programs linear_mechanism)
    endif()
    # Under the sanitizers these would take minutes.
    set(long_programs textbook string_body bicycle flipping_body kapitza rattleback pulley_map
        pendulum_chart shear_building quarter_car duffing)
    foreach(name IN LISTS short_programs long_programs)
        add_test(NAME ${name}_program COMMAND ${CMAKE_COMMAND}
            -DPROGRAM=$<TARGET_FILE:${name}> -P ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}.cmake)
        if(name IN_LIST long_programs)
            set_tests_properties(${name}_program PROPERTIES LABELS long)
        endif()
    endforeach()
    add_test(NAME routh_program COMMAND ${CMAKE_COMMAND}
        -DPROGRAM=$<TARGET_FILE:routh_program> -P ${CMAKE_CURRENT_SOURCE_DIR}/programs/routh.cmake)
    add_dependencies(short_tests routh_program ${short_programs})
endif()
