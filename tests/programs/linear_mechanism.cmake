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
# The coupling yields 1/4e5 by itself, and the wagons' 4000 kg take −1/(4000 (2π)²) at 1 Hz.
expect(prints "\n1,3.832573977[0-9]*e-06,"
    ${train} --truncate 2 --sweep 1 2 --points 2 --input q1 --output q1 --csv -)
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
set(rounded --mass named.csv --stiffness rounded.csv)
expect(warns "could explain 1 of.*--rigid N" ${rounded} --sweep 1 2 --input b --csv -)
expect(prints "rigid\n +2 +1.15470.*Stability: neutral[^\n]*\n$" ${rounded} --rigid 1)
expect(refuses "declare fewer" ${building} --rigid 1)
expect(refuses "declare more" ${train} --rigid 0)
# Springs of 1 from a wall to a mass, and on to two that are joined by 2^47: ω² = (5 − √17)/4.
file(WRITE units.csv "1,0,0\n0,1,0\n0,0,1\n")
file(WRITE link.csv "2,-1,0\n-1,140737488355329,-140737488355328\n0,-140737488355328,140737488355328\n")
expect(prints "1 +0.468.*No cyclic.*Stability: stable" --mass units.csv --stiffness link.csv)
expect(warns "of the lowest modes in doubt" --mass units.csv --stiffness link.csv)
expect(warns "^$" --mass units.csv --stiffness link.csv --rigid 0)
file(WRITE dashpot.mtx "${banner} 1\n1 1 5\n")
expect(prints "damping couples the modes"
    --mass chain_mass.mtx --stiffness chain_stiffness.mtx --damping dashpot.mtx --modes 2)
expect(draws "Mode shapes.*Frequency response.*roof" ${building} --sweep 0 4 --input roof)
expect(draws "Time history.*=a" --mass named.csv --stiffness named.csv --simulate 1)
expect(warns "mechanism is unstable" --mass named.csv --stiffness follower.csv --sweep 1 2 --input b --csv -)
expect(warns "damping couples the modes" --mass chain_mass.mtx --stiffness chain_stiffness.mtx
    --damping dashpot.mtx --modes 2 --sweep 1 2 --points 2 --input q0 --output q0 --csv -)

# A spring and a damper in series: (s² + 4)(s + 3) + 6 s = 0, by numpy.roots.
file(WRITE zener_mass.csv "1,0\n0,0\n")
file(WRITE zener_stiffness.csv "10,-6\n-6,6\n")
file(WRITE zener_damping.csv "0,0\n0,2\n")
set(zener --mass zener_mass.csv --stiffness zener_stiffness.csv --damping zener_damping.csv)
expect(prints "1 +1.5479282[0-9]* .* real\n +2 +2.7842947" ${zener})
expect(prints "\n1,-1.547928[^\n]*\n2,-0.726035" ${zener} --damped --csv -)

# Exports. A bar that is fixed at one end has ω = √(100/4).
file(WRITE bar_stiffness.mtx "1,1, 1,1,  1.000000000000000e+36\n2,1, 1,1, -1.000000000000000e+02\n"
    "2,1, 2,1,  1.000000000000000e+02\n")
file(WRITE bar_mass.mtx "1,1, 1,1,  2.000000000000000e+00\n2,1, 1,1,  1.000000000000000e+00\n"
    "2,1, 2,1,  4.000000000000000e+00\n")
set(bar --mass bar_mass.mtx --stiffness bar_stiffness.mtx)
# Γ = (4 + 1)/√4 with the mass that couples to the fixed end, of a whole mass of 8.
expect(warns " 0.79577472 +2.5 +6.25 +0.78125 " ${bar} --base *.1 --participation -)
# At rest the base carries the whole mass.
expect(prints "\n0,(8|8.0000000[0-9]*|7.9999999[0-9]*),0\n" ${bar} --sweep 0 0 --points 2 --input "base''" --output base.reaction --csv -)
file(WRITE either.txt "1 1 2\n2 2 2\n")
expect(refuses "say which by --layout either.txt triangle or" --mass either.txt --stiffness named.csv)
expect(prints "1 +0.7071067812 " --mass either.txt --stiffness named.csv --layout either.txt triangle)

# Motions, against scipy.signal.lsim and solve_ivp.
set(quake --modal-damping 0.05 --base-record ${samples}/pulse.AT2)
set(second --simulate 1 --step 0.5 --csv -)
expect(prints "^t,drift,roof'',base.reaction\n.*\n1,-0.00026538[67][0-9]*,0.0250837006[0-9]*,-11.48682096"
    ${building} ${quake} ${second} --output drift=roof-first "roof''" base.reaction)
expect(warns "is in g, and is multiplied by 9.80665.*Peaks" ${building} ${quake} ${second})
expect(prints "^t,energy,work,error\n.*\n1,0.02243606[0-9]*,0.02243606" ${building} ${quake} --simulate 1 --step 1 --energy -)
expect(prints "^t,first',roof'\n0,0,0.[12].*\n1,-0.00783214[0-9]*,-0.05929238" ${building} --rayleigh 0.5 0.001 ${second}
    --harmonic roof 10 1.2 0.3 --start first=0.01 --start-velocity roof=0.2 --quantity velocity)
set(car --mass ${samples}/car_mass.csv --stiffness ${samples}/car_stiffness.csv
    --damping ${samples}/car_damping.csv --support road)
file(WRITE bump.txt "A bump\n0 0\n0.1 0.05\n0.2 0\n")
expect(prints "\n1,0.005376557[0-9]*,0.000573894" ${car} --record road bump.txt ${second} --output body wheel)
file(WRITE samples.txt "0\n1\n0\n")
expect(refuses "give their spacing by --record-step" ${building} --record roof samples.txt ${second})
expect(refuses "not understood from .first. on" ${building} --output x=roof*first ${second})
expect(refuses "no motion in time" ${building} --loss-factor 0.1 ${second})
expect(refuses "takes INPUT AMPLITUDE HZ" ${building} --harmonic roof 1 ${second})

# A reduced model: one mode and the base's static correction span both storeys.
file(REMOVE_RECURSE small)
expect(prints "Wrote small/basis.csv" ${building} --base *=1 --reduce small --modes 1)
expect(prints "\n1,-0.00026538[67][0-9]*,0.0250837006" --reduced small ${quake} ${second} --output drift=roof-first "roof''")
expect(refuses "would overwrite" --reduced small --reduce small)

# With unit matrices, the accelerance at ω = 2π is ω²/|1 + i − ω²|.
expect(prints "^frequency_hz,b''_amplitude,b''_phase_rad\n1,1.02564229" --mass named.csv --stiffness named.csv
    --loss-factor 1 --sweep 1 2 --points 2 --input b --output b --quantity accelerance --csv -)

# Random vibration, against scipy.integrate.quad_vec. The travel's variance is G (300 + 40)/(4 · 1500).
set(ride --output "body''" travel=body-wheel)
expect(prints_and_draws "body'' +0.9243033.*travel +0.00666294.*road.reaction +495.109.*<svg.*Root mean squares"
    ${car} --psd road ${samples}/car_road.csv ${ride} road.reaction)
expect(prints "\ntravel,-0.00302222[0-9]*,4.53333333[0-9]*e-05" ${car} --white-noise "road'" 8e-4 ${ride} --covariance -)

# Spectra: lsim on a fine grid, and Der Kiureghian's formula on scipy.linalg.eigh's modes.
expect(prints "\n0.5,0.00064679[0-9]*,.*\n1,0.00069863"
    --base-record ${samples}/pulse.AT2 --response-spectrum 0.05 --periods 0.5 1 --csv -)
file(WRITE design.csv "T (s),Sa (g)\n0,0.5\n2,0.5\n")
set(peaks ${building} --peaks --design-spectrum design.csv --output drift=roof-first --csv -)
expect(prints "\ndrift,0.06898483[0-9]*,0.06934348[0-9]*,0.08492808" ${peaks} --modal-damping 0.05)
expect(refuses "give --modal-damping" ${peaks})
file(WRITE by_rate.csv "Frequency (rad/s),level\n1,1\n100,1\n")
expect(refuses "give them in Hz" ${building} --modal-damping 0.05 --psd roof by_rate.csv)
expect(refuses "give periods in s" ${building} --modal-damping 0.05 --peaks --design-spectrum by_rate.csv)
expect(refuses "--modal-damping takes a fraction" ${peaks} --modal-damping 5)
expect(refuses "--rayleigh-ratios takes a fraction" ${peaks} --rayleigh-ratios 1 2 5 2)

# A rotor whirls in step with its spin at the frequencies of a disc of the inertia Jd ∓ Jp.
set(rotor --mass ${samples}/rotor_mass.csv --stiffness ${samples}/rotor_stiffness.csv
    --gyroscopic ${samples}/rotor_gyroscopic.csv)
expect(prints_and_draws "162.1826[0-9]* +1 +1 +backward.*177.1743[0-9]* +1 +2 +forward.*871.988.*Campbell"
    ${rotor} --campbell 0 12000 --points 3 --orbit x y)
# From scipy.linalg.solve on the same disc.
expect(prints "\n50,1.5305445[0-9]*e-05" ${rotor} --rayleigh 5 0 --unbalance 1e-4 x y --sweep 10 50 --points 2 --output x --csv -)

# The chain has ω = 2 sin(kπ/1000), and with C = 0.001 M each pole has the real part −0.0005.
set(chain --mass chain_mass.mtx --stiffness chain_stiffness.mtx --modes 2)
expect(prints "^mode,rad_per_s,frequency_hz\n1,0.01884927[0-9]*,[^\n]*\n$" ${chain} --band 0.0025 0.0035 --csv -)
expect(warns "1 +-0.0005 .*2 +-0.0005 " ${chain} --rayleigh 0.001 0 --damped --near 0.01 --csv -)
expect(prints "^coordinate,mode1,mode2\nfirst,0.01027922[0-9]*,-?0.01985793" ${building} --shapes -)

# Tied as 1 : −2, the building has the mass 6000 and the stiffness 1,200,000.
expect(prints "1 +14.14213562.*6000.first'' . 1200000.first = 0" ${building} --tie roof first -2 --equations)
expect(prints "1 +10 " ${building} --hold first)
# Two trains that are coupled end to end have ω = 0, √50 and 10.
expect(prints "rigid\n +2 +7.071067812 .*\n +3 +10 " ${train}
    --join ${samples}/train_mass.mtx ${samples}/train_stiffness.mtx --tie part1.q0 part0.q2)

# A label stays text in a table and on a page.
expect(prints "^t,\"'@x\"\n" ${building} ${second} --output @x=roof)
expect(draws "&#60.b&#62." ${building} ${quake} --simulate 0.1 --step 0.1 --output "<b>=roof")
