# The target check_headers compiles each header alone.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_library(check_headers OBJECT EXCLUDE_FROM_ALL)
if(TARGET routh::cholmod)
    target_link_libraries(check_headers PRIVATE routh::cholmod)
else()
    target_link_libraries(check_headers PRIVATE routh::routh)
    list(FILTER headers EXCLUDE REGEX "routh/sparse")
endif()
set_target_properties(check_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(check_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include/routh
    -P ${CMAKE_CURRENT_LIST_DIR}/layers.cmake)
