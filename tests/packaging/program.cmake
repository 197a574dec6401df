# The program routh is installed with the package, and runs from there.
cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE ${WORK})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK} OUTPUT_QUIET
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${WORK}/${BIN}/routh --version OUTPUT_VARIABLE printed)
if(NOT printed MATCHES ${VERSION})
    message(FATAL_ERROR "the installed routh says '${printed}', not ${VERSION}")
endif()
