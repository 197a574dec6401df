find_package(doctest REQUIRED)

# Each group is compiled as one file, so that its tests share their template instantiations.
function(routh_test_group name)
    add_executable(test_${name} ${ARGN})
    set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

find_package(Threads REQUIRED)
add_library(test_support STATIC support/main.cpp support/oracle.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_support PUBLIC routh::routh doctest::doctest Threads::Threads)

file(GLOB linear CONFIGURE_DEPENDS linear/*.cpp)
file(GLOB integrate CONFIGURE_DEPENDS integrate/*.cpp)
file(GLOB nonlinear CONFIGURE_DEPENDS expression/*.cpp nonlinear/*.cpp)
file(GLOB analysis CONFIGURE_DEPENDS analysis/*.cpp)
file(GLOB core_io_models CONFIGURE_DEPENDS core/*.cpp io/*.cpp models/*.cpp)
# These two need files of their own: one for its compile time, one for what it includes.
list(FILTER linear EXCLUDE REGEX "scalar_types.cpp$")
list(FILTER integrate EXCLUDE REGEX "odeint_eigen_header.cpp$")

routh_test_group(nonlinear ${nonlinear})
routh_test_group(analysis ${analysis})
routh_test_group(linear ${linear})
routh_test_group(integrate ${integrate})
routh_test_group(scalar_types linear/scalar_types.cpp)
routh_test_group(core_io_models ${core_io_models})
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

if(TARGET routh::sparse)
    file(GLOB sparse CONFIGURE_DEPENDS sparse/*.cpp)
    if(NOT TARGET routh::cholmod)
        list(FILTER sparse EXCLUDE REGEX "cholmod.cpp$")
    endif()
    routh_test_group(sparse ${sparse})
    target_link_libraries(test_sparse PRIVATE routh::sparse $<TARGET_NAME_IF_EXISTS:routh::cholmod>)
    if(ROUTH_DATA_DIR)
        add_test(NAME public_data COMMAND test_sparse --no-skip --test-suite=public_data)
        set_tests_properties(public_data PROPERTIES ENVIRONMENT ROUTH_DATA_DIR=${ROUTH_DATA_DIR} LABELS long)
    else()
        add_test(NAME public_data COMMAND ${CMAKE_COMMAND} -E echo "Skipped: set ROUTH_DATA_DIR")
        set_tests_properties(public_data PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
    endif()
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
    add_executable(fuzz_read_matrix fuzz/read_matrix.cpp)
    target_link_libraries(fuzz_read_matrix PRIVATE routh::routh -fsanitize=fuzzer)
    target_compile_options(fuzz_read_matrix PRIVATE -O1 -fsanitize=fuzzer)
endif()

include(programs/docs.cmake)
# These run in no time, and optimising them would take minutes.
foreach(target test_scalar_types test_odeint_eigen_header docs_examples readme_example
        generated_models_generator)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
endforeach()
include(programs/headers.cmake)
include(packaging/tests.cmake)

add_executable(tests_an_expr EXCLUDE_FROM_ALL programs/tests_an_expr.cpp)
target_link_libraries(tests_an_expr PRIVATE routh::routh)
target_compile_definitions(tests_an_expr PRIVATE MISUSE)
set_target_properties(tests_an_expr PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME if_on_an_expr_does_not_compile
    COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target tests_an_expr)
set_tests_properties(if_on_an_expr_does_not_compile PROPERTIES
    PASS_REGULAR_EXPRESSION "error[^\n]*routh::select")

if(ROUTH_BUILD_EXAMPLES)
    routh_test_group(textbook programs/textbook.cpp)
    target_link_libraries(test_textbook PRIVATE textbook_problems)
    set(programs textbook stepped_pulley string_body bicycle kapitza pulley_map pendulum_chart)
    if(TARGET linear_mechanism)
        list(APPEND programs linear_mechanism)
    endif()
    foreach(name IN LISTS programs)
        add_test(NAME ${name}_program COMMAND ${CMAKE_COMMAND}
            -DPROGRAM=$<TARGET_FILE:${name}> -P ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}.cmake)
    endforeach()
    # Without optimisation these would take minutes.
    set_tests_properties(string_body_program kapitza_program textbook_program
        pendulum_chart_program pulley_map_program PROPERTIES LABELS long)
endif()
