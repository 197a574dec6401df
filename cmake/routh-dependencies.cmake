# Finds Eigen and Boost's headers, in routh's own build and in its installed package alike.
# Leaves in routh_MISSING what is wrong, or nothing.

set(routh_MISSING "")

# Eigen's package refuses any major version but the one asked for, so ask for none and check it.
if(NOT TARGET Eigen3::Eigen)
    find_package(Eigen3 QUIET NO_MODULE)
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
    if(NOT Boost_FOUND)
        string(APPEND routh_MISSING "routh needs the headers of Boost 1.74 or later. Install them "
            "(Debian: libboost-dev), or add their prefix to CMAKE_PREFIX_PATH.")
    endif()
endif()
