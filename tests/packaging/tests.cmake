# Each way in which a project can take routh, tried on the project in consumer/.

function(add_packaging_test route)
    add_test(NAME package_${route} COMMAND ${CMAKE_COMMAND} -DROUTE=${route}
        -DROUTH=${PROJECT_SOURCE_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package_${route}
        -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
        -DOBJECTS=$<JOIN:$<TARGET_OBJECTS:routh_compiled>,|> -DEIGEN=${Eigen3_DIR} -DBOOST=${Boost_DIR} ${ARGN}
        -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/consume.cmake)
    set_tests_properties(package_${route} PROPERTIES LABELS packaging)
endfunction()

add_packaging_test(installed)
add_packaging_test(subdirectory)

find_package(Git QUIET)
if(Git_FOUND)
    add_packaging_test(fetched -DGIT=${GIT_EXECUTABLE})
endif()

if(ROUTH_BUILD_EXAMPLES AND ROUTH_INSTALL)
    add_test(NAME package_program COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
        -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package_program -DBIN=${CMAKE_INSTALL_BINDIR}
        -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_LIST_DIR}/program.cmake)
    set_tests_properties(package_program PROPERTIES LABELS packaging)
endif()

find_program(PKG_CONFIG pkg-config)
# A static CHOLMOD is tried if the METIS that it calls can be linked too.
find_library(METIS_LIBRARY metis)
add_test(NAME package_files COMMAND ${CMAKE_COMMAND} -DROUTH=${PROJECT_SOURCE_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package_files -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -DVERSION=${PROJECT_VERSION} -DPKG_CONFIG=${PKG_CONFIG}
    -DCHOLMOD=$<$<AND:$<TARGET_EXISTS:routh::cholmod>,$<BOOL:${METIS_LIBRARY}>>:${ROUTH_CHOLMOD_LIBRARY}>
    -P ${CMAKE_CURRENT_LIST_DIR}/package_files.cmake)
set_tests_properties(package_files PROPERTIES LABELS packaging)
