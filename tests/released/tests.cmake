# Programs written against the first release. They are also the tests' header-only build.

add_executable(released released/manual.cpp released/names.cpp)
target_link_libraries(released PRIVATE routh::routh $<TARGET_NAME_IF_EXISTS:routh::sparse>
    $<TARGET_NAME_IF_EXISTS:routh::cholmod>)
target_compile_definitions(released PRIVATE $<$<TARGET_EXISTS:routh::sparse>:HAS_SPARSE>
    $<$<TARGET_EXISTS:routh::cholmod>:HAS_CHOLMOD>)
target_compile_options(released PRIVATE ${unoptimised})
# A folder of its own, since today's manual writes files of the same names.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/released_files)
add_test(NAME released COMMAND released WORKING_DIRECTORY released_files)
set_tests_properties(released PROPERTIES LABELS long)
