# Runs the program linear_mechanism as a user would. The building has ω² = 150 ± 50 √3 and
# ζ = 0.001 ω, the train ω = 10, and a free chain of n unit masses ω = 2 sin(kπ/2n).
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)
set(samples ${CMAKE_CURRENT_LIST_DIR}/../../examples/linear_mechanism/samples)
set(building --mass ${samples}/building_mass.csv --stiffness ${samples}/building_stiffness.csv)
set(train --mass ${samples}/train_mass.mtx --stiffness ${samples}/train_stiffness.mtx)

expect(prints "7.96225217 .* 0.00796225\n.*No cyclic.*asymptotically stable"
    ${building} --damping ${samples}/building_damping.csv)
expect(prints "1 without mass.*rigid\n +2 +10 .*direction: 1 q0 . 1 q1 . 1 q2\nStability: neutral" ${train})
expect(prints "^frequency_hz,roof_amplitude,roof_phase_rad\n0,0.0100066666666666[0-9]*,0\n1,"
    ${building} --force ${samples}/building_wind.csv --sweep 0 1 --points 2 --output roof --csv -)
file(WRITE start.csv "1;7;-1")
expect(prints "^t,q0\n0,[01][.0-9]*\n0.1,0.5403023058681[0-9]*\n$"
    ${train} --start start.csv --simulate 0.1 --step 0.1 --output q0 --csv -)

file(WRITE named.csv "=a,b\n1,0\n0,1\n")
expect(prints "Wrote" --mass named.csv --stiffness named.csv --simulate 1 --step 1 --csv out.csv)
expect(refuses "infinite" ${train} --sweep 0 1 --input q0 --csv out.csv)
file(READ out.csv table)
if(NOT table STREQUAL "t,\"'=a\",b\n0,0,0\n1,0,0\n")
    message(SEND_ERROR "out.csv is wrong:\n${table}")
endif()

set(masses "")
set(springs "1 1 -1\n500 500 -1\n")
foreach(i RANGE 1 500)
    string(APPEND masses "${i} ${i} 1\n")
    string(APPEND springs "${i} ${i} 2\n")
    if(i GREATER 1)
        string(APPEND springs "${i} ${before} -1\n")
    endif()
    set(before ${i})
endforeach()
set(banner "%%MatrixMarket matrix coordinate real symmetric\n500 500")
file(WRITE chain_mass.mtx "${banner} 500\n${masses}")
file(WRITE chain_stiffness.mtx "${banner} 1001\n${springs}")
expect(prints "sparse\n.*rigid\n +2 +0.006283174972 .*direction: 1 q0 . 1 q1 .*494 more\nStability: neutral"
    --mass chain_mass.mtx --stiffness chain_stiffness.mtx --modes 2)

file(WRITE follower.csv "1,2\n-2,1\n")
expect(prints "unstable; a mode grows by flutter" --mass named.csv --stiffness follower.csv)
expect(refuses "has .first. where named.csv has .=a." --mass named.csv --stiffness ${samples}/building_stiffness.csv)
expect(refuses "is 3 x 3; give 2 x 2" --mass named.csv --stiffness ${samples}/train_mass.mtx)
expect(refuses "no coordinate .top." ${building} --simulate 1 --output top --csv -)
expect(refuses "cannot read none.csv" --mass none.csv --stiffness named.csv)
expect(refuses "would overwrite" --mass named.csv --stiffness named.csv --simulate 1 --csv named.csv)
file(WRITE triangle.csv "2,-1,0\n0,2,-1\n0,0,1\n")
expect(refuses "damping has only one triangle" ${train} --damping triangle.csv)
file(WRITE rounded.csv "0.333333,-0.577350\n-0.577350,1\n")
expect(prints "has 6 digits, whose rounding could explain 1 of" --mass named.csv --stiffness rounded.csv)
file(WRITE dashpot.mtx "${banner} 1\n1 1 5\n")
expect(prints "damping couples the modes"
    --mass chain_mass.mtx --stiffness chain_stiffness.mtx --damping dashpot.mtx --modes 2)
expect(draws "Mode shapes.*Frequency response.*roof" ${building} --sweep 0 4 --input roof)
expect(draws "Time history.*=a" --mass named.csv --stiffness named.csv --simulate 1)
