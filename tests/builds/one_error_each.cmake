# Builds TARGET in BUILD, which must fail with one error for each "// refused: <words>" in SOURCE,
# and with no other. The words end at a comma.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target ${TARGET}
    OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REGEX REPLACE "[][;]" " " plain "${output}")
string(REGEX MATCHALL "(error: |undefined reference|undefined symbol)[^\n]*" errors "${plain}")
list(FILTER errors EXCLUDE REGEX "ld returned|linker command failed")

file(STRINGS ${SOURCE} expected REGEX "// refused: ")
list(TRANSFORM expected REPLACE ".*// refused: ([^,]*).*" "\\1")
foreach(words IN LISTS expected)
    set(place -1)
    foreach(error IN LISTS errors)
        string(FIND "${error}" "${words}" found)
        if(found GREATER_EQUAL 0)
            list(FIND errors "${error}" place)
        endif()
    endforeach()
    if(place LESS 0)
        message(FATAL_ERROR "no error says '${words}':\n${output}")
    endif()
    list(REMOVE_AT errors ${place})
endforeach()
if(errors OR NOT expected)
    message(FATAL_ERROR "there are further errors, '${errors}':\n${output}")
endif()
