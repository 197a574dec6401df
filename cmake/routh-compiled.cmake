# The optional target routh::compiled, in routh's own build and in its installed package alike. It
# is built from source in the user's project, because Eigen's alignment follows that project's
# -march, and only if something links to it. Needs routh_INCLUDE_DIR.

get_property(routh_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(TARGET routh::compiled OR NOT "CXX" IN_LIST routh_languages)
    return()
endif()

set(ROUTH_COMPILED_OPTIONS "$<IF:$<CONFIG:Release>,-O3,-O2>;-DNDEBUG;-w" CACHE STRING
    "Flags for routh::compiled under GCC and Clang, after the project's own")

# The slowest to compile come first.
set(routh_sources linear periodic motion vibration outputs analysis recording io text joints)
if(TARGET routh::sparse)
    list(PREPEND routh_sources sparse sparse_modes)
endif()
list(TRANSFORM routh_sources REPLACE ".+" "${routh_INCLUDE_DIR}/routh/detail/compiled/\\0.cpp")
add_library(routh_compiled STATIC EXCLUDE_FROM_ALL ${routh_sources})
target_link_libraries(routh_compiled PUBLIC routh::routh
    PRIVATE $<TARGET_NAME_IF_EXISTS:routh::sparse>)
target_compile_definitions(routh_compiled PUBLIC ROUTH_SEPARATE_COMPILATION)
target_compile_options(routh_compiled PRIVATE
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:${ROUTH_COMPILED_OPTIONS}>")
set_target_properties(routh_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

# Imported, so that a project can export a target of its own that links to it.
add_library(routh::compiled INTERFACE IMPORTED GLOBAL)
target_link_libraries(routh::compiled INTERFACE routh_compiled)

# Of an inline function that both have, the linker keeps the first copy. A program's own may be
# unoptimised, and would slow the constraint solver threefold, so the library goes before it.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT APPLE AND NOT MSVC)
    set(routh_first "SHELL:-Xlinker --whole-archive \"$<TARGET_FILE:routh_compiled>\" -Xlinker --no-whole-archive")
    target_link_options(routh::compiled INTERFACE
        "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${routh_first}>")
endif()
