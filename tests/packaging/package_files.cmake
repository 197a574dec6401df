# What an installed routh says to find_package and to pkg-config.
cmake_minimum_required(VERSION 3.21)

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Configures a project of these commands. It must fail with a message that matches `refusal`, or
# succeed if that is empty.
function(configure refusal commands)
    file(WRITE ${WORK}/user/CMakeLists.txt
        "cmake_minimum_required(VERSION 3.21)\nproject(user CXX)\n${commands}\n")
    execute_process(COMMAND ${CMAKE_COMMAND} -S user -B user/build ${options}
        -DCMAKE_PREFIX_PATH=${WORK}/moved ${ARGN}
        WORKING_DIRECTORY ${WORK} RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
    string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
    if((refusal AND (status EQUAL 0 OR NOT errors MATCHES "${refusal}")) OR (NOT refusal AND status))
        message(SEND_ERROR "'${commands}' ended with ${status}, not with '${refusal}': ${errors}")
    endif()
endfunction()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
set(options -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER} --no-warn-unused-cli)
run(${CMAKE_COMMAND} -S ${ROUTH} -B routh ${options} -DROUTH_BUILD_TESTS=OFF -DROUTH_BUILD_EXAMPLES=OFF)
run(${CMAKE_COMMAND} --install routh --prefix ${WORK}/installed)
file(RENAME ${WORK}/installed ${WORK}/moved)

configure("" "find_package(routh ${VERSION} REQUIRED COMPONENTS compiled OPTIONAL_COMPONENTS spares)
    find_package(routh REQUIRED)
    if(routh_spares_FOUND OR NOT routh_compiled_FOUND)
        message(FATAL_ERROR wrong)
    endif()")
configure("no component spares; it has compiled, sparse and cholmod"
    "find_package(routh REQUIRED COMPONENTS spares)")
configure("component sparse needs Spectra" "find_package(routh REQUIRED COMPONENTS sparse)"
    -DROUTH_SPECTRA_INCLUDE_DIR=OFF)

string(REGEX REPLACE "\\.[a-z]+$" ".a" static_cholmod "${CHOLMOD}")
if(CHOLMOD AND EXISTS ${static_cholmod})
    file(WRITE ${WORK}/user/factor.cpp "#include <cholmod.h>
        int main() {
            cholmod_common common;
            cholmod_start(&common);
            cholmod_sparse* const unit = cholmod_speye(2, 2, CHOLMOD_REAL, &common);
            return cholmod_factorize(unit, cholmod_analyze(unit, &common), &common) ? 0 : 1;
        }")
    configure("" "find_package(routh REQUIRED COMPONENTS cholmod)
        add_executable(factor factor.cpp)
        target_link_libraries(factor routh::cholmod)"
        -UROUTH_SPECTRA_INCLUDE_DIR -DROUTH_CHOLMOD_LIBRARY=${static_cholmod})
    run(${CMAKE_COMMAND} --build user/build)
    run(${WORK}/user/build/factor)
endif()

if(PKG_CONFIG)
    set(ENV{PKG_CONFIG_PATH} "${WORK}/moved/share/pkgconfig:$ENV{PKG_CONFIG_PATH}")
    execute_process(COMMAND ${PKG_CONFIG} --cflags "routh = ${VERSION}" OUTPUT_VARIABLE flags
        COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(flags UNIX_COMMAND "${flags}")
    run(${COMPILER} -std=c++20 ${flags} -fsyntax-only ${CMAKE_CURRENT_LIST_DIR}/consumer/small.cpp)
endif()
