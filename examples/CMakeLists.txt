find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(routh)

foreach(name two_masses cart_pendulum tutorial)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE routh::compiled)
endforeach()

add_library(plain_program STATIC plain_program.cpp)
target_link_libraries(plain_program PUBLIC routh::compiled PRIVATE CLI11::CLI11)
foreach(name arm flipping_body rattleback bicycle kapitza duffing pendulum_fit pulley_map pendulum_chart)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE plain_program)
endforeach()
foreach(name pulley_map pendulum_chart)
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endforeach()
target_compile_options(pendulum_chart PRIVATE ${unoptimised})

foreach(name shear_building quarter_car drive_line tuned_absorber jeffcott_rotor)
    add_executable(${name} vibration/${name}.cpp)
    target_link_libraries(${name} PRIVATE plain_program)
    routh_build_quickly(${name})
endforeach()

# Emscripten builds this for the page; here it is only checked.
add_library(simulator_interface OBJECT simulator/interface.cpp)
target_link_libraries(simulator_interface PRIVATE routh::compiled)

# Alone, the demo is ready sooner without the compiled library.
add_executable(stepped_pulley stepped_pulley/main.cpp)
target_link_libraries(stepped_pulley PRIVATE CLI11::CLI11
    $<IF:$<BOOL:${ROUTH_BUILD_TESTS}>,routh::compiled,routh::routh>)

add_executable(string_body string_body/main.cpp)
target_link_libraries(string_body PRIVATE routh::compiled CLI11::CLI11)

if(TARGET routh::sparse)
    add_executable(linear_mechanism linear_mechanism/main.cpp)
    target_link_libraries(linear_mechanism PRIVATE routh::compiled routh::sparse CLI11::CLI11
        Threads::Threads)
endif()

# The problems are compiled as one file, so that they share their template instantiations.
file(GLOB problems CONFIGURE_DEPENDS textbook/problems/*.cpp)
add_library(textbook_problems STATIC ${problems})
set_target_properties(textbook_problems PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(textbook_problems INTERFACE .)
target_link_libraries(textbook_problems PUBLIC routh::compiled)

add_executable(textbook textbook/main.cpp)
target_link_libraries(textbook PRIVATE textbook_problems CLI11::CLI11)

routh_build_quickly(plain_program two_masses cart_pendulum tutorial arm flipping_body rattleback bicycle kapitza
    duffing pendulum_fit simulator_interface string_body textbook_problems textbook)
# These do heavy work of their own, but not on the tests' small inputs.
if(ROUTH_BUILD_TESTS)
    routh_build_quickly(stepped_pulley)
    if(TARGET linear_mechanism)
        routh_build_quickly(linear_mechanism)
    endif()
endif()
