# Builds and runs the project in consumer/, which takes routh by ROUTE.
cmake_minimum_required(VERSION 3.21)

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
set(options -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER} --no-warn-unused-cli)

list(APPEND options -DEigen3_DIR=${EIGEN} -DBoost_DIR=${BOOST})
set(ENV{CMAKE_CXX_COMPILER_LAUNCHER}
    "${CMAKE_COMMAND};-DOBJECTS=${OBJECTS};-P;${CMAKE_CURRENT_LIST_DIR}/reuse_objects.cmake;--")

if(ROUTE STREQUAL "subdirectory")
    list(APPEND options -DROUTH_FOLDER=${ROUTH})
elseif(ROUTE STREQUAL "fetched")
    # A repository of the files as they are now, whether committed or not.
    file(COPY ${ROUTH}/CMakeLists.txt ${ROUTH}/cmake ${ROUTH}/include DESTINATION ${WORK}/origin)
    run(${GIT} init --quiet --initial-branch=main origin)
    run(${GIT} -C origin add --all)
    run(${GIT} -C origin -c user.name=test -c user.email=test@example.invalid
        -c commit.gpgsign=false commit --quiet --message=routh)
    list(APPEND options -DROUTH_URL=file://${WORK}/origin)
else()
    # With no build, with none of the tests' dependencies, and then moved elsewhere.
    run(${CMAKE_COMMAND} -S ${ROUTH} -B routh ${options}
        -DCMAKE_DISABLE_FIND_PACKAGE_doctest=ON -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON)
    run(${CMAKE_COMMAND} --install routh --prefix ${WORK}/installed)
    file(RENAME ${WORK}/installed ${WORK}/moved)
    list(APPEND options -DCMAKE_PREFIX_PATH=${WORK}/moved)
endif()

# A generated header follows a change of its generator.
foreach(number 1 2)
    run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B consumer ${options} -DNUMBER=${number})
    run(${CMAKE_COMMAND} --build consumer)
    execute_process(COMMAND ${WORK}/consumer/print_number OUTPUT_VARIABLE printed)
    if(NOT printed STREQUAL number)
        message(FATAL_ERROR "the generated header holds '${printed}', not ${number}")
    endif()
endforeach()
run(${WORK}/consumer/header_only)
run(${WORK}/consumer/compiled)
