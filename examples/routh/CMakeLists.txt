find_package(Threads REQUIRED)

add_executable(routh_program main.cpp)
set_target_properties(routh_program PROPERTIES OUTPUT_NAME routh)
target_link_libraries(routh_program PRIVATE routh::compiled CLI11::CLI11 Threads::Threads)
routh_build_quickly(routh_program)

# The headers can be installed without a build, and then the program is left out.
if(ROUTH_INSTALL)
    install(TARGETS routh_program RUNTIME COMPONENT program OPTIONAL)
    install(CODE [[
        if(NOT EXISTS "$<TARGET_FILE:routh_program>")
            message(STATUS "Not installing the program routh; build the target routh_program first")
        endif()]] COMPONENT program)
endif()
