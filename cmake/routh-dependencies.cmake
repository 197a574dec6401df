# Finds Eigen and Boost's headers, in routh's own build and in its installed package alike.
# Leaves in routh_MISSING what is wrong, or nothing.

set(routh_MISSING "")

# A header-only library is the same for every target, so a cross build may take the host's. It gets
# a folder of its own, because the host's include folder would shadow the target's C library.
# Sets `result` to that folder, or to nothing if the host has no `header`.
function(routh_borrow_host_headers result header)
    get_filename_component(library ${header} DIRECTORY)
    find_path(ROUTH_HOST_${library}_DIR ${header} PATHS /usr/local/include /usr/include
        NO_CMAKE_FIND_ROOT_PATH)
    set(folder "")
    if(ROUTH_HOST_${library}_DIR)
        set(folder ${CMAKE_BINARY_DIR}/routh_host_headers)
        file(MAKE_DIRECTORY ${folder})
        file(CREATE_LINK ${ROUTH_HOST_${library}_DIR}/${library} ${folder}/${library} SYMBOLIC)
    endif()
    set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Eigen's package refuses any major version but the one asked for, so ask for none and check it.
if(NOT TARGET Eigen3::Eigen)
    find_package(Eigen3 QUIET NO_MODULE PATHS /usr/local /usr CMAKE_FIND_ROOT_PATH_BOTH)
    if(NOT Eigen3_FOUND OR Eigen3_VERSION VERSION_LESS 3.4)
        string(APPEND routh_MISSING "routh needs Eigen 3.4 or later. Install it "
            "(Debian: libeigen3-dev), or add its prefix to CMAKE_PREFIX_PATH. ")
    endif()
endif()

if(NOT TARGET Boost::headers)
    if(POLICY CMP0167)
        cmake_policy(SET CMP0167 NEW)
    endif()
    find_package(Boost 1.74 QUIET)
    if(NOT Boost_FOUND AND CMAKE_CROSSCOMPILING)
        routh_borrow_host_headers(routh_boost boost/version.hpp)
    endif()
    if(routh_boost)
        add_library(Boost::headers INTERFACE IMPORTED)
        target_include_directories(Boost::headers INTERFACE ${routh_boost})
    elseif(NOT Boost_FOUND)
        string(APPEND routh_MISSING "routh needs the headers of Boost 1.74 or later. Install them "
            "(Debian: libboost-dev), or add their prefix to CMAKE_PREFIX_PATH.")
    endif()
endif()
