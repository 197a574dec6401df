# Each peer that is found joins routh_benchmarks. They are looked for as bare files, in ROUTH_PEERS_DIR
# too, so that all are compiled against the one Eigen.

set(ROUTH_PEERS_DIR "" CACHE PATH "A further prefix in which to look for RBDL, Pinocchio, CasADi and MuJoCo")

function(add_peer name header)
    find_path(${name}_folder ${header} HINTS ${ROUTH_PEERS_DIR}/include NO_CACHE)
    set(libraries "")
    if(ARGN)
        find_library(${name}_library ${ARGN} HINTS ${ROUTH_PEERS_DIR}/lib NO_CACHE)
        set(libraries ${${name}_library})
    endif()
    if(NOT ${name}_folder OR libraries MATCHES NOTFOUND)
        message(STATUS "routh: ${name} is not found, so it is not timed")
        return()
    endif()
    add_library(peer_${name} SHARED ${name}.cpp)
    target_compile_options(peer_${name} PRIVATE -w)
    target_include_directories(peer_${name} SYSTEM PRIVATE ${${name}_folder})
    target_link_libraries(peer_${name} PRIVATE Eigen3::Eigen benchmark::benchmark ${libraries})
    target_compile_features(peer_${name} PRIVATE cxx_std_20)
    target_link_libraries(routh_benchmarks PRIVATE -Wl,--no-as-needed peer_${name})
endfunction()

add_peer(rbdl rbdl/rbdl.h rbdl)
add_peer(pinocchio pinocchio/algorithm/aba.hpp)
add_peer(mujoco mujoco/mjspec.h mujoco)
add_peer(pinocchio_robots pinocchio/parsers/urdf.hpp pinocchio_parsers)
if(TARGET peer_pinocchio_robots)
    add_peer(casadi casadi/casadi.hpp)
    # Pinocchio's own library was built with these.
    target_compile_definitions(peer_pinocchio_robots
        PRIVATE BOOST_MPL_LIMIT_LIST_SIZE=30 BOOST_MPL_LIMIT_VECTOR_SIZE=30)
endif()

# CasADi writes its code for the robots while the benchmarks are built.
if(TARGET peer_casadi)
    find_library(casadi_library casadi HINTS ${ROUTH_PEERS_DIR}/lib NO_CACHE REQUIRED)
    add_executable(generate_casadi generate_casadi.cpp)
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_LIBRARIES COMPILE_FEATURES)
        get_target_property(value peer_pinocchio_robots ${property})
        set_target_properties(generate_casadi PROPERTIES ${property} "${value}")
    endforeach()
    target_compile_options(generate_casadi PRIVATE -w -O0)
    target_link_libraries(generate_casadi PRIVATE ${casadi_library})
    add_custom_command(OUTPUT casadi_robots.inc DEPENDS generate_casadi
        COMMAND ${CMAKE_COMMAND} -E env "ROUTH_DATA_DIR=${ROUTH_DATA_DIR}"
            $<TARGET_FILE:generate_casadi> casadi_robots.inc VERBATIM)
    target_sources(peer_casadi PRIVATE casadi_robots.inc)
    target_include_directories(peer_casadi PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()

# The peers may need the newer standard library that came with them.
if(EXISTS ${ROUTH_PEERS_DIR}/lib/libstdc++.so.6)
    target_link_libraries(routh_benchmarks PRIVATE ${ROUTH_PEERS_DIR}/lib/libstdc++.so.6)
    if(TARGET generate_casadi)
        target_link_libraries(generate_casadi PRIVATE ${ROUTH_PEERS_DIR}/lib/libstdc++.so.6)
    endif()
endif()

# Eigen's types cross into RBDL's library, so they must be aligned as they were when that was built.
# For the same reason each peer is a library of its own, and shares no inline function with us.
if(TARGET peer_rbdl)
    target_compile_options(peer_rbdl PRIVATE -mno-avx)
endif()

if(python_with_scipy)
    target_sources(routh_benchmarks PRIVATE scipy.cpp)
endif()
