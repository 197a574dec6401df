# Runs the program routh as a user would. Each expected number has its closed form beside it.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)
set(examples ${CMAKE_CURRENT_LIST_DIR}/../../examples)
set(cart ${examples}/models/cart.routh)

# exits(<status> <regular expression for standard error> <argument>...)
function(exits wanted pattern)
    execute_process(COMMAND ${PROGRAM} ${ARGN} TIMEOUT 120
        RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE message)
    if(NOT status STREQUAL wanted OR NOT message MATCHES "${pattern}")
        message(SEND_ERROR "'${ARGN}' ended with ${status}, not ${wanted} and '${pattern}':\n${message}")
    endif()
endfunction()

function(expect_file file pattern)
    file(READ ${file} content)
    if(NOT content MATCHES "${pattern}")
        message(SEND_ERROR "${file} is without '${pattern}':\n${content}")
    endif()
endfunction()

file(WRITE spring.routh [[
# A <b>mass</b> on a spring
parameter k = 8 in [2, 18]
parameter c = 0
parameter u = 0
parameter F = 0
coordinate x = 1
particle(2, [x, 0])
spring(k, x)
damper(c, x)
force([u + F*cos(3*t), 0], [x, 0])
output pull = k*x
output root = sqrt(x)
]])
file(WRITE hoop.routh [[
parameter w = 2
coordinate a = 1
gravity([0, 0, -2])
particle(1, [sin(a)*cos(w*t), sin(a)*sin(w*t), -cos(a)])
]])
file(WRITE ball.routh [[
coordinate y = 1
gravity([0, -2])
particle(1, [0, y])
floor: one_sided(y, 0.5)
event late when t > 1.5 then stop
]])
file(WRITE orbit.routh [[
coordinate r = 1, phi
start phi' = 2
particle(1, [r*cos(phi), r*sin(phi)])
potential(-1/r)
]])
file(WRITE rod.routh [[
coordinate x = 0.6, y = -0.8
gravity([0, -4])
particle(1, [x, y])
rod([0, 0], [x, y], 1)
]])
file(WRITE towed.routh [[
coordinate x, y
particle(1, x)
particle(3, y)
spring(3, y - x)
parameter F = 0
force(F, y)
]])
file(WRITE kicked.routh [[
parameter F = 0
parameter G = 2*F
coordinate x = 1
particle(1, x)
spring(1, x)
damper(0.1, x)
force(F + G, x)
event kick when x < 0 then x' = 3*x'
]])
file(WRITE belt.routh [[
coordinate x
start x' = 1
particle(1, x)
spring(4, x)
friction(x' - 1, 400, 0.5)
]])
file(WRITE sled.routh [[
coordinate x, y, a
start x' = 1
body(1, 1, frame([x, y], a))
nonholonomic(y'*cos(a) - x'*sin(a))
]])
file(WRITE row.routh [[
parameter n = 1
for i in 1..n
    coordinate q[i] = i
    particle(1, q[i])
end
]])
file(WRITE bounce.routh
    "coordinate y = 1\nparticle(1, y)\npotential(10*y)\nevent bounce when y < 0 then y' = -y'/2\n")
file(WRITE runaway.routh "coordinate x = 1\nstart x' = 1\nparticle(1, x)\npotential(-x^4/2)\n")
file(WRITE typo.routh "coordinate x\npartical(1, x)\n")
file(WRITE swing.urdf [[<robot name="swing"><link name="base"/>
<joint name="hinge" type="revolute"><parent link="base"/><child link="arm"/><axis xyz="0 1 0"/>
<limit lower="-1" upper="1" effort="1" velocity="1"/><dynamics damping="2"/></joint>
<link name="arm"><inertial><origin xyz="0 0 -1"/><mass value="1"/>
<inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/></inertial></link></robot>]])

expect(prints "^routh [0-9]+\\.[0-9]+\\.[0-9]+\n$" --version)
expect(prints "simulate.*Exit codes" --help)
expect(prints "--set.*--duration.*--floating-base" simulate --help)

expect(prints "^2\\*x'' [^\n]*k\\*x[^\n]*\n$" equations spring.routh)
expect(prints "ddot{x}" equations spring.routh --latex)
expect(prints "(class|struct) Spring.*routh_format" generate spring.routh)
exits(2 "--class.*keyword" generate spring.routh --class int)
expect(prints "class Rod.*routh_record" generate rod.routh)

# The cart starts with T = 0.3 l²/2 and the height −l cos 30°.
expect(prints "^t,x,theta,x_rate,theta_rate,kinetic_energy,potential_energy,energy,height\n0,0,0.5235987755[0-9]*,0,1,0.1(5|49999)[^\n]*,-0.8660254037[0-9]*\n0.01,.*\n10,[^\n]*\n$"
    simulate ${cart} --set l=1 --duration 10 --step 0.01 --csv -)
# x = cos 2t, and its root is not defined once that is negative.
foreach(method adaptive stiff rk4 gauss4 gauss6)
    expect(prints "\n1,-0.41614[^\n]*,-3.32917[0-9]*,nan\n$"
        simulate spring.routh --duration 1 --step 0.01 --method ${method} --csv -)
endforeach()
expect(warns "nan at some samples, first at t = 0.79" simulate spring.routh)
expect(prints "\n0,0.5235987755[0-9]*,-1.570796326[0-9]*,[^\n]*\n$"
    simulate --set x=30deg --set x_rate=-pi/2 spring.routh --duration 0 --csv -)
expect(warns "^$" simulate hoop.routh --duration 0.1 --csv -)
expect(warns "radians. for degrees write 30deg" equations hoop.routh --set a=30)
# The ball lands at t = 1 with the speed 2, and is at the top of its bounce at 1.5.
expect(prints "^t,kind,subject,y,y_rate\n(1|1.0000000[0-9]*|0.9999999[0-9]*),impact,floor,[^\n]*\n[.0-9]*,event,late,0.2(5|49999)"
    simulate ball.routh --step 0.1 --events -)
expect(prints "to 1.5 s.\nThe event .late. ended the run" simulate ball.routh --step 0.1)
# x = 1/(1 − t): the rows before t = 1 are kept. A run that cannot begin leaves them alone.
exits(1 "Kept: 3 samples" simulate runaway.routh --step 0.4 --csv kept.csv)
exits(1 "singular" simulate ${cart} --set l=0 --csv kept.csv)
expect_file(kept.csv "\n0.8,(5|4.999999)[^\n]*\n$")

# On the hoop cos a = g/w² = 1/2, and there ω = w sin a.
expect(prints "\n1,-1.04719755[^\n]*,stable,yes\n2,0,-2,unstable,yes\n3,1.04719755[^\n]*\n4,3.14159265[^\n]*\n$"
    equilibria hoop.routh --csv -)
expect(prints "^1 equilibrium with 1 " equilibria hoop.routh --range a=1:2)
expect(prints "equilibrium a = 1.047198.* 1.732051\n" modes hoop.routh)
expect(prints "It is unstable.* 1.414214 +diverges" modes hoop.routh --set a=0)
# Newton's first step from here is over a turn long.
expect(prints "equilibrium a = (0|3.141593)\\." modes hoop.routh --set w=0 --set a=1.57)
# The cart has 0.1575 ω⁴ − 7.2816 ω² + 73.575 = 0.
expect(prints "x = 0, theta = 0.\nThe forces that oscillate in time are left out.* 3.862343\n.* 5.595953\n"
    modes ${cart})
expect(prints "equilibrium x = 0\\." modes spring.routh --set F=4)
expect(prints "equilibrium x = 0.5\\..*frozen at t = 0" modes spring.routh --set F=4 --time 0)
# With c = 4, ζ = 1/2 and the poles are −1 ± i √3.
expect(prints "^mode,frequency_hz,angular_frequency,growth_rate,damping_ratio,kind,x\n1,0.318309886[0-9]*,[^,]*,0,0.(5|49999999)[0-9]*,oscillates,1\n$"
    modes spring.routh --set c=4 --csv -)
expect(prints "Poles.* -1 +1.732051 " modes spring.routh --set c=4)
expect(prints "^pole,[^\n]*\n1,[^,]*,1.7320508" modes spring.routh --set c=4 --poles --csv -)
expect(prints "x = 0, y = -1\\..* 2\n.*\n  x +1\n  y +0\n" modes rod.routh)
expect(prints "y = 0\\.\nNothing can move" modes ball.routh)
# ω² = k (1/1 + 1/3), also under the force 4, which stretches the spring by 1/3.
expect(prints "free\n +2 [^\n]* 2 .*y +1 +-0.3333333" modes towed.routh --set x_rate=1)
exits(1 "no equilibrium.*--hold.*--accelerating" modes towed.routh --set F=4)
expect(prints "x = 0, y = 1.333333\\..* 0.1591549 +1\n" modes towed.routh --set F=4 --hold x)
# The circle with the momentum 2 has r = 4, and turns and oscillates at 1/8.
expect(prints "steady motion r = 4, phi = 0, phi' = 0.125\\..* 0.125\n" modes orbit.routh)
exits(1 "no equilibrium" modes orbit.routh --about rest)
# Asleep, the top nods at (C n ± √(C² n² − 4 A m g h))/2A, with C n = 0.016 and A = 0.00058167.
expect(prints "top not turned and spinning at .0, 0, 100.* 9.225[0-9]*\n.* 18.28[0-9]*\n"
    modes ${examples}/models/top.routh --set tilt=0)

expect(prints "^quantity,symmetry,value\nmomentum,phi,2\nenergy,t,1\n$" symmetries orbit.routh --csv -)
expect(prints "not conserved.*Until an impact the energy stays at 2 J" symmetries ball.routh)
expect(prints "No shift.*not conserved" symmetries ${cart})

expect(prints "Verdict: stable. " stability hoop.routh --require-stable)
expect(prints "^verdict,conclusive,growth_rate,reason\nunstable,yes,1.41421356" stability hoop.routh --set a=0 --csv -)
exits(5 "is unstable" stability hoop.routh --set a=0 --require-stable)
exits(5 "stable .not conclusive" stability ${cart} --require-stable)
# Each kick triples the speed, so the damped equilibrium is in truth unstable.
expect(prints "reset the state are left out.*not conclusive" stability kicked.routh)
exits(1 "resets of the event .bounce. pile up" simulate bounce.routh)
# The block cannot ride the belt for ever. It rests where 4 x = 200.
expect(prints "equilibrium x = 50\\." stability belt.routh)
# A disturbance of the forced motion decays as e^−t, so by e^(−2π/3) in a period.
expect(prints "asymptotically stable. .* 0.1231447" stability spring.routh --set F=1 --set c=4 --period 2*pi/3)

expect(prints "^matrix,row,column,value\nM,x,x,2\nC,x,x,3\nK,x,x,8\n$" linearize spring.routh --set c=3 --csv -)
expect(prints "A,x',x,-(4|3.99999999).*B,x',u,0.(5|49999999).*C,pull,x,8\n"
    linearize spring.routh --input u --output pull --csv - --mat plant.mat)
exits(2 "another parameter is computed from F = 0" linearize kicked.routh --input F)
expect(warns "computed from F = 0" equations kicked.routh)
expect(prints "no physical mass and stiffness" linearize sled.routh)
exits(2 "no parameter .U.. the nearest names are .u." linearize spring.routh --input U)

# The frequency is √(k/2)/2π.
expect(prints "^k,frequency_1_hz,growth_rate,about_x,failure\n2,0.159154943[^\n]*\n18,0.477464829[^\n]*,\n$"
    sweep spring.routh --points 2 --csv -)
expect(prints "\n1,0,stable,[^\n]*\n1,3.14159[0-9]*,unstable,[^\n]*\n2,0,unstable,"
    sweep hoop.routh --vary w=1:2:2 --vary a=0:pi:2 --measure stability --csv -)
expect(prints "^x,pull_min,pull_max,pull_final,end_time,events,failure\n1,[^,]*,8,4.322418[^\n]*\n2,[^,]*,16,8.644836"
    sweep spring.routh --vary x=1:2:2 --measure run --duration 0.5 --step 0.1 --output pull --csv -)
exits(1 "1 of 2 cases failed:\n  k = -2: " sweep spring.routh --vary k=-2:2:2 --csv cases.csv)
expect_file(cases.csv "\n-2,,,,[^\n]*stiffness is -2[^\n]*\n2,0.159154943")
expect(prints "^n,q_2_min,[^\n]*\n1,,,,[^\n]*\n2,2,2,2," sweep row.routh --vary n=1:2:2 --measure run --step 5 --output q_2 --csv -)
exits(2 "--set k=1 does not go with --vary k" sweep spring.routh --vary k --set k=1)
exits(2 "--points does not go with" sweep spring.routh --vary k=1:2:3 --points 4)
exits(2 "no range" sweep spring.routh --vary c)
exits(2 "--duration does not go with" sweep spring.routh --duration 1)

# The robot has ω² = 9.81, and with its damping the poles −1 ± i √8.81.
expect(prints " 3.132092 .*Poles.* -1 +2.968164 " modes swing.urdf --damping --set hinge=10deg)
expect(prints "impact,.hinge upper limit.,(1|1.0000000[0-9]*|0.9999999[0-9]*),"
    simulate swing.urdf --limits --set hinge_rate=9 --duration 0.2 --step 0.1 --events -)
exits(2 "for URDF files" modes spring.routh --limits)
foreach(file spring.routh swing.urdf)
    execute_process(COMMAND ${PROGRAM} equations - INPUT_FILE ${file} OUTPUT_FILE piped.txt)
    expect_file(piped.txt "(x|hinge)''")
endforeach()

set(statement "<h1>A &[^<]*mass[^<]* on a spring</h1>.*Model.*spring.routh.*particle, spring, damper, force.*Start.*x = 1.*Method")
expect(draws "${statement}.*Dormand-Prince.*Values.*<animate.*pull.*Energies" simulate spring.routh --duration 0.5)
expect(draws "${statement}.*Mode 1: 0.3183 Hz" modes spring.routh)
expect(draws "${statement}.*frequency .Hz." sweep spring.routh --points 2)
expect(draws "Motion.*Close-up" simulate ${examples}/models/pulley.routh --set a=0.1 --step 0.5)
expect(draws "<animate.*impact" simulate ball.routh --step 0.1)
expect(draws "verdict.*unstable" sweep hoop.routh --vary w=2:1:2 --vary a=0:pi:2 --measure stability)
foreach(command equations equilibria symmetries stability linearize)
    expect(draws "${statement}.*<svg" ${command} spring.routh)
endforeach()

# The orbits of Duffing's oscillator are those of a harmonic balance with 41 harmonics.
set(duffing ${examples}/models/duffing.routh)
expect(prints "x = -0.9829229, x' = 3.005523.*Verdict: unstable.* 1.204694.*x +2.694101 "
    orbit ${duffing} --set omega=1.25 --set x=-1 --set x_rate=3)
expect(prints "^t,x,x_rate,[^\n]*\n0,-0.32049211[0-9]*,0.04521311.*\n5.02654824[0-9]*,-0.32049211"
    orbit ${duffing} --set omega=1.25 --csv -)
exits(5 "verdict is unstable" orbit ${duffing} --set omega=1.25 --set x=-1 --set x_rate=3 --require-stable)
expect(prints "peak +1.268691 +[0-9.]+ +2.877112 [^\n]*\n +fold +1.269602 +[0-9.]+ +2.871575 +unstable\n +fold +1.1157 "
    response ${duffing} --vary omega=1:1.4:5 --csv response.csv --html response.html)
expect_file(response.csv "^omega,period,x_amplitude,x_mean,x_harmonic,x_lag,x,x_rate,largest_multiplier,verdict,point\n1,")
expect_file(response.csv "\n1.11570025[0-9]*,[0-9.]+,1.0850358[0-9]*,[^,]+,1.0818703[^\n]*,fold\n")
expect_file(response.html "Duffing.*stroke-dasharray.*Along the curve")
# 2 x'' + 4 x' + k x = cos 3t has the amplitude 1/√((k − 18)² + 144).
expect(prints "first +2 +2.094395 +0.05 .*peak +18 +2.094395 +0.08333333"
    response spring.routh --set F=1 --set c=4 --period 2*pi/3 --vary k=2:23:4)
expect(prints "a shorter motion repeats" response ${duffing} --cycles 3 --vary omega=3.2:4:3)
# The same oscillator with its frequency in Hz has the fold at 1.269602/2π.
file(READ ${duffing} angular)
string(REPLACE "cos(omega*t)" "cos(2*pi*omega*t)" hertz "${angular}")
file(WRITE hertz.routh "${hertz}")
expect(prints "fold +0.2020634 " response hertz.routh --vary omega=0.16:0.22:5)
expect(prints "period of 4 s" orbit hertz.routh --set omega=0.25)
exits(2 "no parameter is the angular frequency" response spring.routh --set F=1)
exits(2 "c is not the angular frequency" response ${duffing} --vary c)
exits(2 "give positive frequencies" response ${duffing} --vary omega=0:1)
exits(2 "give --period" orbit spring.routh)
exits(1 "equilibrium" orbit spring.routh --period 3 --set c=1)

# Van der Pol's cycle at μ = 1 has the period 6.6632868593 and the amplitude 2.0086198609.
file(WRITE cycle.routh "coordinate x = 1.5\nparticle(1, x)\nspring(1, x)\nforce((1 - x^2)*x', x)\n")
expect(prints "6.663287 s from x = 2.00862.\nVerdict: neutral.*Nearby motions approach" orbit cycle.routh --period 6)
exits(1 "no periodic motion.*less stiff" orbit cycle.routh --period 6 --set x=1000)

# It lands at 2 m/s, keeps half of that and is given 1 m/s, so each flight takes 2 s and halves an error.
file(WRITE hopper.routh [[
parameter e = 0.5
coordinate y = 1
particle(1, y)
force(-2, y)
event hop when y < 0 then y' = 1 - e*y'
]])
expect(prints_and_draws "period of 2 s.*y +0.5 .*\n +2 +0.5 .*Phase portrait" orbit hopper.routh --period 2.2 --set y=1.2)
expect(prints "neutral.*\n +2 +0.5 " stability hopper.routh --period 2)
file(WRITE hops.csv "t,y\n0.5,0.75\n1.5,0.75\n2,1\n2.5,0.75\n3.5,0.75\n")
expect(prints "e +0.5 " fit hopper.routh --data hops.csv --fit e --set e=0.4)

# The fit is that of Gauss-Newton with complex steps through SciPy's DOP853.
file(WRITE swing.routh [[
parameter l = 0.9
parameter c = 0.1
parameter m = 1
parameter tilt = 1
coordinate theta = tilt
gravity([0, -9.81])
particle(m, l*[sin(theta), -cos(theta)])
damper(c*m*l^2, theta)
output arc = 0.001*theta
]])
set(swings "")
set(saved "A pendulum, time and angle\r\n\r\nTime (ms);=Arc <b> [mm];Note\r\n100;;\"missed; twice\"\r\n")
set(time 0)
foreach(angle 0.863 0.026 -0.781 -1.063 -0.668 0.107 0.761 0.911 0.481 -0.235 -0.75 -0.747 -0.28 0.359
        0.709 0.59 0.078 -0.454 -0.653 -0.407)
    math(EXPR time "${time} + 250")
    string(APPEND swings "${time}e-3,${angle}\n")
    string(REPLACE . , angle ${angle})
    string(APPEND saved "${time};${angle};\r\n")
endforeach()
file(WRITE swings.csv "t,theta\n${swings}")
file(WRITE saved.csv "${saved}")
set(fit fit swing.routh --fit l --fit c)
set(fitted "l +0.8000344 +0.0006565759.*c +0.2497829 +0.002473873.* 1.202229 +0.00413063")
expect(prints_and_draws "0.0006032739, with 17 degrees.*${fitted}.*Correlations.*theta, measured.*Residuals"
    ${fit} --fit theta --data swings.csv --residuals residuals.csv)
expect_file(residuals.csv "^t,theta,theta_fitted,theta_residual\n0.25,0.863,0.8")
expect(prints "20 values of arc.*1 gap.*not used: .Note.*${fitted}"
    ${fit} --fit tilt --data saved.csv --column "arc==Arc <b>")
expect(prints "^unknown,value,standard_error,remark\nl,[^\n]*\nc,0.2,,\"on its upper bound\"\nm,1,,undetermined\n"
    fit swing.routh --fit l --fit c=0:0.2 --fit m --set tilt=1.2 --data swings.csv --csv -)
file(WRITE remarked.csv "t,theta,<i>\n${swings}")
expect(draws "not used: [^<]*&[^<]*i" ${fit} --data remarked.csv)
expect(prints "c +0.3 +on its lower bound" fit swing.routh --fit l=:2 --fit c=0.3: --set c=0.4 --set tilt=1.2 --data swings.csv)
expect(draws "Fitted values.*Residuals.*Values before the fit" ${fit} --data swings.csv)
exits(2 "the guess, 0.9, is outside" fit swing.routh --fit l=1:2 --data swings.csv)
# From rest at x = 1, 2 x'' + k x = 0 has the rate −2 sin 2t if k = 8.
file(WRITE clock.csv "Time,X rate\n1700000000.5,-1.682941970\n1700000001,-1.818594854\n")
exits(2 "1700000000.5, long after the start at 0" fit spring.routh --fit k --data clock.csv)
expect(prints "k +8 " fit spring.routh --fit k --set k=7 --data clock.csv --start-time 1.7e9)
exits(2 "nearest names are .tilt" ${fit} --fit tlit --data swings.csv)
exits(2 "no heading among" ${fit} --data saved.csv)
exits(2 "overwrite the measurements" ${fit} --data swings.csv --csv swings.csv)
exits(2 "say what to fit" fit swing.routh --data swings.csv)
function(refuses_data pattern content)
    file(WRITE faulty.csv "${content}")
    exits(3 "faulty.csv, line ${pattern}" ${fit} --data faulty.csv)
endfunction()
refuses_data("3: .*NaN.*leave the cell empty" "t,theta\n1,0.5\n2,NaN\n")
refuses_data("3: the time 1 is before" "t,theta\n2,0.5\n1,0.2\n")
refuses_data("2: this row has 3 cells" "t,theta\n1,0,5\n")
refuses_data("1: the unit .gon. of" "t,theta (gon)\n1,5\n")
refuses_data("1: the column .theta. is empty" "t,theta\n1,\n2,\n")
refuses_data("1: no line has a heading t" "1,0.5\n2,0.2\n")

exits(2 "give a command" spring.routh)
exits(2 "nearest names are .simulate" simulat spring.routh)
exits(2 "give a .routh or URDF file" modes)
exits(2 "equations has no option --csv. it is for simulate" equations spring.routh --csv -)
exits(2 "nearest names are .--duration" simulate spring.routh --durtion 1)
exits(2 "decimal comma" simulate spring.routh --set k=9,81)
exits(2 "nearest names are .theta" simulate ${cart} --set thta=1)
exits(2 "values of --set.*stiffness is -1" simulate spring.routh --set k=-1)
exits(2 "--step 0: give a positive" simulate spring.routh --step 0)
exits(2 "--tolerance does not go with" simulate spring.routh --method rk4 --tolerance 1e-6)
exits(2 "are the same" simulate spring.routh --csv - --html -)
file(COPY_FILE spring.routh spring.txt)
exits(2 "would overwrite" simulate spring.txt --csv ./spring.txt)
exits(3 "cannot read .none.routh" simulate none.routh)
exits(3 "typo.routh:2:1: .*particle" simulate typo.routh --set x=1)
exits(4 "cannot write .no/folder.html" simulate spring.routh --duration 1e9 --html no/folder.html)
