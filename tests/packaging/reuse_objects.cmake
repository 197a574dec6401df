# A compiler launcher, which spares each route minutes of compiling the same library again. For a
# source of routh::compiled it checks that the command optimises and finds all its headers, and then
# gives the object from the main build, one of OBJECTS. Any other command is run as it is.
cmake_minimum_required(VERSION 3.21)

# The arguments are: cmake -DOBJECTS=… -P <this file> -- <command>
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 5 ${last})
    list(APPEND command "${CMAKE_ARGV${index}}")
endforeach()

set(object "")
if(command MATCHES "/routh/detail/compiled/([a-z_]+\\.cpp)$")
    set(source ${CMAKE_MATCH_1})
    string(REPLACE "|" ";" object "${OBJECTS}")
    list(FILTER object INCLUDE REGEX "/${source}[^/]*$")
    if(NOT object OR NOT command MATCHES ";-O[23];")
        message(FATAL_ERROR "${source} has no object in the main build, or is not optimised")
    endif()
    list(APPEND command -E -dM)
endif()
execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)
if(object)
    string(REGEX MATCH ";-o;([^;]+)" output "${command}")
    file(COPY_FILE ${object} ${CMAKE_MATCH_1})
endif()
