# Each peer that is found joins routh_benchmarks. They are looked for as bare files, in ROUTH_PEERS_DIR
# too, so that all are compiled against the one Eigen.

set(ROUTH_PEERS_DIR "" CACHE PATH "A further prefix in which to look for RBDL, Pinocchio and MuJoCo")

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

# The peers may need the newer standard library that came with them.
if(EXISTS ${ROUTH_PEERS_DIR}/lib/libstdc++.so.6)
    target_link_libraries(routh_benchmarks PRIVATE ${ROUTH_PEERS_DIR}/lib/libstdc++.so.6)
endif()

# Eigen's types cross into RBDL's library, so they must be aligned as they were when that was built.
# For the same reason each peer is a library of its own, and shares no inline function with us.
if(TARGET peer_rbdl)
    target_compile_options(peer_rbdl PRIVATE -mno-avx)
endif()

if(python_with_scipy)
    target_sources(routh_benchmarks PRIVATE scipy.cpp)
endif()
