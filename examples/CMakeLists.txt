find_package(CLI11 REQUIRED)

add_executable(two_masses two_masses.cpp)
target_link_libraries(two_masses PRIVATE routh::routh)

foreach(name bicycle kapitza pulley_map pendulum_chart)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE routh::routh CLI11::CLI11
        $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endforeach()

# Emscripten builds this for the page; here it is only checked.
add_library(simulator_interface OBJECT simulator/interface.cpp)
target_link_libraries(simulator_interface PRIVATE routh::routh)

foreach(name stepped_pulley string_body)
    add_executable(${name} ${name}/main.cpp)
    target_link_libraries(${name} PRIVATE routh::routh CLI11::CLI11)
endforeach()

if(TARGET routh::sparse)
    add_executable(linear_mechanism linear_mechanism/main.cpp)
    target_link_libraries(linear_mechanism PRIVATE routh::sparse CLI11::CLI11)
endif()

# The problems are compiled as one file, so that they share their template instantiations.
file(GLOB problems CONFIGURE_DEPENDS textbook/problems/*.cpp)
add_library(textbook_problems STATIC ${problems})
set_target_properties(textbook_problems PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(textbook_problems INTERFACE .)
target_link_libraries(textbook_problems PUBLIC routh::routh)

add_executable(textbook textbook/main.cpp)
target_link_libraries(textbook PRIVATE textbook_problems CLI11::CLI11)
