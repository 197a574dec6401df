find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

# Its sources are compiled as one file, so that they share their template instantiations.
function(routh_test_program name)
    add_executable(test_${name} ${ARGN})
    set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test_${name} PRIVATE test_support)
endfunction()

function(routh_test_group name)
    routh_test_program(${name} ${ARGN})
    add_test(NAME ${name} COMMAND test_${name})
    add_dependencies(short_tests test_${name})
endfunction()

# All that the tests without the label "long" need.
add_custom_target(short_tests)

include(library.cmake)

add_library(test_support STATIC support/main.cpp support/oracle.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_support PUBLIC routh::routh doctest::doctest Threads::Threads)

# These two need files of their own: one for its compile time, one for what it includes.
routh_test_group(scalar_types linear/scalar_types.cpp)
routh_test_group(odeint_eigen_header integrate/odeint_eigen_header.cpp)

routh_generate(generated_models HEADER generated_models.hpp SOURCES programs/generate_models.cpp)
target_include_directories(generated_models_generator PRIVATE .)
file(GLOB sweeps CONFIGURE_DEPENDS sweeps/*.cpp)
routh_test_group(sweeps ${sweeps})
target_link_libraries(test_sweeps PRIVATE generated_models $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
add_executable(generated_alone programs/generated_alone.cpp)
target_link_libraries(generated_alone PRIVATE generated_models)
set_target_properties(generated_alone PROPERTIES CXX_STANDARD 17)
add_test(NAME generated_alone COMMAND generated_alone)
add_dependencies(short_tests generated_alone)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
    add_executable(fuzz_read_matrix fuzz/read_matrix.cpp)
    target_link_libraries(fuzz_read_matrix PRIVATE routh::routh -fsanitize=fuzzer)
    target_compile_options(fuzz_read_matrix PRIVATE -O1 -fsanitize=fuzzer)
    add_dependencies(short_tests fuzz_read_matrix)
endif()

include(programs/docs.cmake)
# These run in no time, and optimising them would take minutes.
foreach(target test_scalar_types test_odeint_eigen_header docs_examples readme_example
        generated_models_generator)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
endforeach()
include(programs/headers.cmake)
include(packaging/tests.cmake)

add_executable(misuses EXCLUDE_FROM_ALL programs/misuses.cpp)
target_link_libraries(misuses PRIVATE routh::routh)
target_compile_definitions(misuses PRIVATE MISUSE)
set_target_properties(misuses PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME misuses_do_not_compile
    COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target misuses)
set_tests_properties(misuses_do_not_compile PROPERTIES PASS_REGULAR_EXPRESSION
    "error[^\n]*routh::select.*error[^\n]*write a - b;error[^\n]*write a - b.*error[^\n]*routh::select")

if(ROUTH_BUILD_EXAMPLES)
    routh_test_group(textbook programs/textbook.cpp)
    target_link_libraries(test_textbook PRIVATE textbook_problems)
    set(short_programs stepped_pulley bicycle)
    if(TARGET routh::sparse)
        list(APPEND short_programs linear_mechanism)
    endif()
    # Without optimisation these would take minutes.
    set(long_programs textbook string_body kapitza pulley_map pendulum_chart)
    foreach(name IN LISTS short_programs long_programs)
        add_test(NAME ${name}_program COMMAND ${CMAKE_COMMAND}
            -DPROGRAM=$<TARGET_FILE:${name}> -P ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}.cmake)
        if(name IN_LIST long_programs)
            set_tests_properties(${name}_program PROPERTIES LABELS long)
        endif()
    endforeach()
    add_dependencies(short_tests ${short_programs})
endif()
