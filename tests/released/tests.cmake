# Programs written against the first release. The first is also the tests' header-only build, and
# links two files that both include everything.

add_executable(released_names released/names.cpp ../examples/cart_pendulum.cpp)
target_link_libraries(released_names PRIVATE routh::routh)
target_compile_options(released_names PRIVATE ${unoptimised})
add_test(NAME header_only COMMAND released_names)
set_tests_properties(header_only PROPERTIES PASS_REGULAR_EXPRESSION ${cart_pendulum_prints} LABELS long)

# GCC 12 takes minutes over files that use the whole library, so these are left to Clang.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    add_executable(released_manual released/manual.cpp)
    target_link_libraries(released_manual PRIVATE routh::compiled)
    routh_build_quickly(released_manual)
    set_target_properties(released_manual PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    foreach(target released_manual released_names)
        target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:routh::sparse>
            $<TARGET_NAME_IF_EXISTS:routh::cholmod>)
        target_compile_definitions(${target} PRIVATE $<$<TARGET_EXISTS:routh::sparse>:HAS_SPARSE>
            $<$<TARGET_EXISTS:routh::cholmod>:HAS_CHOLMOD>)
    endforeach()
    # A folder of its own, since today's manual writes files of the same names.
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/released_files)
    file(MAKE_DIRECTORY ${folder})
    add_test(NAME released_manual COMMAND released_manual WORKING_DIRECTORY ${folder})
    add_dependencies(short_tests released_manual)
endif()
