# The targets behind `cmake/quickstart run`, which writes run/program.cpp to include the user's file.

set(program ${PROJECT_BINARY_DIR}/run/program.cpp)
if(NOT EXISTS ${program})
    file(WRITE ${program} "")
endif()
find_package(OpenMP QUIET)
foreach(level O0 O2)
    add_executable(run_${level} EXCLUDE_FROM_ALL ${program})
    target_compile_options(run_${level} PRIVATE -${level} -UNDEBUG)
    target_link_libraries(run_${level} PRIVATE routh::compiled $<TARGET_NAME_IF_EXISTS:routh::cholmod>
        $<TARGET_NAME_IF_EXISTS:routh::sparse> $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
    target_precompile_headers(run_${level} PRIVATE <routh/routh.hpp>)
    set_target_properties(run_${level} PROPERTIES RUNTIME_OUTPUT_DIRECTORY run EXPORT_COMPILE_COMMANDS OFF)
endforeach()
target_compile_definitions(run_O2 PRIVATE EIGEN_NO_DEBUG)
