# The C++ in the manual is compiled and run. The README's is a whole program. On a page under docs/
# the blocks are statements, which are joined into one function in the order of the page.

function(read_cpp_blocks file result)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} rest)
    set(code "")
    string(FIND "${rest}" "```cpp\n" start)
    while(start GREATER_EQUAL 0)
        math(EXPR start "${start} + 7")
        string(SUBSTRING "${rest}" ${start} -1 rest)
        string(FIND "${rest}" "```" length)
        string(SUBSTRING "${rest}" 0 ${length} block)
        string(APPEND code "${block}")
        string(FIND "${rest}" "```cpp\n" start)
    endwhile()
    set(${result} "${code}" PARENT_SCOPE)
endfunction()

function(add_docs_program name code)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@code@" @ONLY)
    add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE routh::routh)
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

read_cpp_blocks(${PROJECT_SOURCE_DIR}/README.md readme)
add_docs_program(readme_example "${readme}")
# By hand: ω² = 150 ± 50 √3, and the state from the two modes.
set_tests_properties(readme_example PROPERTIES
    PASS_REGULAR_EXPRESSION "1.26723 +2.4481 Hz\n0.154965 0.280254 m")
add_test(NAME readme_is_the_example COMMAND ${CMAKE_COMMAND} -E compare_files --ignore-eol
    ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp ${PROJECT_SOURCE_DIR}/examples/two_masses.cpp)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set(includes "#include <routh/routh.hpp>\n#include <iostream>\n")
set(calls "")
foreach(page IN LISTS pages)
    read_cpp_blocks(${page} statements)
    string(REGEX MATCHALL "#include [^\n]*\n" own_includes "${statements}")
    string(REGEX REPLACE "#include [^\n]*\n" "" statements "${statements}")
    string(APPEND includes ${own_includes})
    string(APPEND calls "// ${page}\n[] {\n${statements}}();\n")
endforeach()
add_docs_program(docs_examples "${includes}int main() {\n${calls}}\n")
