find_package(CLI11 REQUIRED)

add_executable(two_masses two_masses.cpp)
target_link_libraries(two_masses PRIVATE routh::routh)

add_executable(stepped_pulley stepped_pulley/main.cpp)
target_link_libraries(stepped_pulley PRIVATE routh::routh CLI11::CLI11)
