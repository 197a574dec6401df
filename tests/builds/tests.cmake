# routh in other people's builds: beside other headers and flags, and when it is misused.

add_executable(test_builds builds/odeint_eigen_header.cpp builds/few_headers.cpp)
target_link_libraries(test_builds PRIVATE test_support)
target_compile_options(test_builds PRIVATE ${unoptimised})
if(TARGET OpenMP::OpenMP_CXX)
    target_sources(test_builds PRIVATE builds/with_openmp.cpp builds/without_openmp.cpp)
    set_source_files_properties(builds/with_openmp.cpp PROPERTIES COMPILE_FLAGS ${OpenMP_CXX_FLAGS})
    target_link_libraries(test_builds PRIVATE ${OpenMP_CXX_LIBRARIES})
endif()
routh_test(builds test_builds)

# A program that must not build, and must say why.
function(routh_refusal name)
    add_executable(${name} EXCLUDE_FROM_ALL builds/${name}.cpp)
    target_link_libraries(${name} PRIVATE routh::compiled)
    target_compile_options(${name} PRIVATE ${unoptimised} -w ${ARGN})
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME refuses_${name} COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
        -DTARGET=${name} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/builds/${name}.cpp
        -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/one_error_each.cmake)
    set_tests_properties(refuses_${name} PROPERTIES RESOURCE_LOCK build_folder)
endfunction()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    routh_refusal(misuses -DMISUSE)
    routh_refusal(fast_math -ffast-math)
    routh_refusal(other_alignment -DEIGEN_MAX_ALIGN_BYTES=128)
endif()
