# The tests of the folders that mirror include/routh are one program, test_library, which compiles
# in under half the time of its parts. For work on one folder there is test_<folder>, on request.

set(folders core io models linear integrate expression nonlinear analysis)
set(libraries "")
if(TARGET routh::sparse)
    list(APPEND folders sparse)
    set(libraries routh::sparse $<TARGET_NAME_IF_EXISTS:routh::cholmod>)
endif()

routh_test_program(library)
target_link_libraries(test_library PRIVATE ${libraries})
add_dependencies(short_tests test_library)

foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "(scalar_types|odeint_eigen_header).cpp$")
    if(NOT TARGET routh::cholmod)
        list(FILTER sources EXCLUDE REGEX "cholmod.cpp$")
    endif()
    target_sources(test_library PRIVATE ${sources})
    add_test(NAME ${folder} COMMAND test_library --source-file=*tests/${folder}/*)
    set_tests_properties(${folder} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")

    routh_test_program(${folder} EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(test_${folder} PRIVATE ${libraries})
    set_target_properties(test_${folder} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

if(TARGET routh::sparse AND ROUTH_DATA_DIR)
    add_test(NAME public_data COMMAND test_library --no-skip --test-suite=public_data)
    set_tests_properties(public_data PROPERTIES ENVIRONMENT ROUTH_DATA_DIR=${ROUTH_DATA_DIR} LABELS long)
elseif(TARGET routh::sparse)
    add_test(NAME public_data COMMAND ${CMAKE_COMMAND} -E echo "Skipped: set ROUTH_DATA_DIR")
    set_tests_properties(public_data PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endif()
