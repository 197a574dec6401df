# routh_generate(<library> HEADER <file> SOURCES <source>... [LIBRARIES <library>...])
#
# Builds the program <library>_generator from the sources. What it prints, as a rule the result of
# routh::to_cpp, becomes the header, again whenever the program changes. A target that links to
# <library> can include it as "<file>".
#
# A cross build runs the program by CMAKE_CROSSCOMPILING_EMULATOR. Without one, the variable
# <library>_GENERATOR must name the same program from a build for the host.
function(routh_generate library)
    cmake_parse_arguments(PARSE_ARGV 1 given "" HEADER "SOURCES;LIBRARIES")
    if(NOT given_HEADER OR NOT given_SOURCES OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "write routh_generate(<library> HEADER <file> SOURCES <source>...)")
    endif()
    add_executable(${library}_generator ${given_SOURCES})
    target_link_libraries(${library}_generator PRIVATE routh::routh ${given_LIBRARIES})

    set(generator ${library}_generator)
    if(CMAKE_CROSSCOMPILING AND ${library}_GENERATOR)
        set(generator ${${library}_GENERATOR})
        set_target_properties(${library}_generator PROPERTIES EXCLUDE_FROM_ALL ON)
    elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
        message(FATAL_ERROR "routh_generate cannot run ${generator} in a cross build. Set "
            "CMAKE_CROSSCOMPILING_EMULATOR, or build that target for the host and give its path "
            "as -D${library}_GENERATOR=<program>.")
    endif()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${library}_generated)
    set(header ${folder}/${given_HEADER})
    get_filename_component(parent ${header} DIRECTORY)
    # A generator that fails leaves no half of a header.
    add_custom_command(OUTPUT ${header}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${parent}
        COMMAND ${generator} > ${header}.part
        COMMAND ${CMAKE_COMMAND} -E rename ${header}.part ${header}
        DEPENDS ${generator} VERBATIM)
    add_library(${library} INTERFACE ${header})
    target_include_directories(${library} INTERFACE ${folder})
endfunction()
