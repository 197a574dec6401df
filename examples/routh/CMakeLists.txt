find_package(Threads REQUIRED)

add_executable(routh_program main.cpp)
set_target_properties(routh_program PROPERTIES OUTPUT_NAME routh)
target_link_libraries(routh_program PRIVATE routh::compiled CLI11::CLI11 Threads::Threads)
routh_build_quickly(routh_program)
