# The target check_headers compiles each public header alone, and with ROUTH_CHECK_PRIVATE_HEADERS
# the others too. To save time a header starts from a precompiled one, but only from one that it
# includes anyway, so it sees nothing more. The .ipp files are left out, where they would hide a
# missing include.
option(ROUTH_CHECK_PRIVATE_HEADERS "Let check_headers compile the private headers too" OFF)

set(include_root ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include_root} ${include_root}/*.hpp)
list(FILTER headers EXCLUDE REGEX "(prologue|epilogue).hpp$")
set(library routh::cholmod)
if(NOT TARGET routh::cholmod)
    set(library routh::routh)
    list(FILTER headers EXCLUDE REGEX "routh/sparse")
endif()

foreach(header IN LISTS headers)
    file(STRINGS ${include_root}/${header} included_by_${header} REGEX "^#include <routh/.*hpp>")
    list(TRANSFORM included_by_${header} REPLACE "#include <([^>]*)>.*" "\\1")
endforeach()

# Moves from `headers` to `result` those that include `base`, directly or through each other.
function(take_includers base result)
    set(found "")
    set(waiting ${base})
    while(waiting)
        list(POP_FRONT waiting next)
        foreach(header IN LISTS headers)
            if(next IN_LIST included_by_${header})
                list(REMOVE_ITEM headers ${header})
                list(APPEND found ${header})
                list(APPEND waiting ${header})
            endif()
        endforeach()
    endwhile()
    set(${result} ${found} PARENT_SCOPE)
    set(headers ${headers} PARENT_SCOPE)
endfunction()

# Compiles some headers, from the precompiled `base` unless that is empty.
function(compile_alone target base)
    if(NOT ROUTH_CHECK_PRIVATE_HEADERS)
        list(FILTER ARGN EXCLUDE REGEX "/(detail|numerics)/")
    endif()
    if(NOT ARGN)
        return()
    endif()
    add_library(${target} OBJECT EXCLUDE_FROM_ALL)
    if(base)
        target_precompile_headers(${target} PRIVATE <${base}>)
    endif()
    target_link_libraries(${target} PRIVATE ${library})
    target_compile_definitions(${target} PRIVATE ROUTH_SEPARATE_COMPILATION)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    foreach(header IN LISTS ARGN)
        file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
        target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
    endforeach()
    add_dependencies(check_headers ${target})
endfunction()

add_custom_target(check_headers)
foreach(base nonlinear/lagrangian linear/linear_lagrangian nonlinear/detail/model/model
        integrate/ode core/scalar)
    cmake_path(GET base FILENAME name)
    take_includers(routh/${base}.hpp includers)
    compile_alone(headers_after_${name} routh/${base}.hpp ${includers})
endforeach()
compile_alone(other_headers "" ${headers})

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DHEADERS=${include_root}/routh
    -DRELEASED=${CMAKE_CURRENT_SOURCE_DIR}/released/headers.txt
    -P ${CMAKE_CURRENT_LIST_DIR}/layers.cmake)
