# The opt-in targets, in routh's own build and in its installed package alike. Each exists only if
# what it needs is found: routh::sparse needs Spectra, and routh::cholmod also CHOLMOD.

find_path(ROUTH_SPECTRA_INCLUDE_DIR Spectra/SymEigsSolver.h)
find_path(ROUTH_CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
find_library(ROUTH_CHOLMOD_LIBRARY cholmod)

if(ROUTH_SPECTRA_INCLUDE_DIR AND NOT TARGET routh::sparse)
    add_library(routh::sparse INTERFACE IMPORTED GLOBAL)
    target_include_directories(routh::sparse INTERFACE ${ROUTH_SPECTRA_INCLUDE_DIR})
    target_link_libraries(routh::sparse INTERFACE routh::routh)
    if(ROUTH_CHOLMOD_INCLUDE_DIR AND ROUTH_CHOLMOD_LIBRARY)
        add_library(routh::cholmod INTERFACE IMPORTED GLOBAL)
        target_include_directories(routh::cholmod INTERFACE ${ROUTH_CHOLMOD_INCLUDE_DIR})
        target_link_libraries(routh::cholmod INTERFACE routh::sparse ${ROUTH_CHOLMOD_LIBRARY})
    endif()
endif()
