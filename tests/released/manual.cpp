// All the code of the manual of release 0.1, page by page, as a program written against it. Never
// change it to suit the library.

// NOLINTBEGIN
#include <routh/routh.hpp>
#ifdef HAS_SPARSE
#include <routh/sparse.hpp>
#endif

#include <atomic>
#include <boost/numeric/odeint.hpp>
#include <iostream>

int main() {
    // body-on-a-string
    [] {
        using Five = Eigen::Vector<double, 5>;
        const auto body = routh::body_on_string();
        const auto steady =
            routh::steady_motion(body, routh::State{Five(0.5, 0, 0.6, 0, 0), Five(0, 4, 0, 4, 0)});
        const auto report = routh::stability(body, steady);
        std::cout << report.verdict << " in " << report.covers[1] << '\n' << report.hessian << '\n';
    }();
    // constraints
    [] {
        const auto bead = routh::lagrangian<2>([](const auto& q, const auto& v, const auto& /*t*/) {
            return v.squaredNorm() / 2 - 9.81 * q[1];
        });
        const auto on_hoop =
            bead.with_holonomic([](const auto& q, const auto& /*t*/) { return 1 - q.norm(); });

        const auto start = routh::consistent_state(
            on_hoop, routh::State{Eigen::Vector2d(1, -1), Eigen::Vector2d(0, 0)});
        const auto path = routh::simulate(on_hoop, start, routh::TimeGrid{0, 10, 0.01});
        std::cout << routh::multipliers(on_hoop, path).maxCoeff() << " N\n"
                  << routh::equations_text(on_hoop);
        routh::Mechanism parts{"left", "right", "angle"}; // Atwood's machine
        const auto [left, right, angle] = parts.coordinates();
        const routh::Frame<2> pulley({0, 0}, angle);
        parts.set_gravity({0, -9.81}).add_body(2, 0.01, pulley);
        parts.add_particle(4, {-0.1, left}).add_particle(3, {0.1, right});
        parts.add_string({{-0.1, left}, routh::Waypoint::clockwise(pulley, 0.1), {0.1, right}},
                         {-1, -1, 0});

        const routh::State rest{Eigen::Vector3d(-1, -1, 0), Eigen::Vector3d::Zero()};
        std::cout << routh::multipliers(parts.build(), rest).transpose()
                  << '\n'; // 34.335 and 33.10875 N
        routh::Assembly blocks{"y1", "y2"};
        const auto [y1, y2] = blocks.coordinates();
        blocks.add_mass(4, y1)
            .add_weight(4, 9.81, y1)
            .add_mass(3, y2)
            .add_weight(3, 9.81, y2)
            .add_spring(100, y1);
        const auto tied = routh::constrain(blocks, {-y1 - y2}); // or (system, A, b)

        const routh::State still{Eigen::Vector2d::Zero(), Eigen::Vector2d::Zero()};
        const auto small =
            routh::simulate(tied.system(), tied.project(still), routh::TimeGrid{0, 1, 0.1});
        std::cout << tied.lift(small).back().q.transpose() << '\n'
                  << tied.multipliers(small).transpose() << '\n';
    }();
    // contacts
    [] {
        routh::Mechanism parts{"x", "y", "angle"}; // a ball is thrown onto a rough floor
        const auto [x, y, angle] = parts.coordinates();
        const routh::Frame<2> ball({x, y}, angle);
        parts.set_gravity({0, -9.81}).add_body(1, 0.004, ball);
        parts.add_contact(ball, 0.1, routh::Frame<2>{},
                          {.restitution = 0.5, .friction = routh::Friction{0.05, 0.1}});

        const routh::State thrown{Eigen::Vector3d(0, 1, 0), Eigen::Vector3d(7, 0, 0)};
        const auto path = routh::simulate(parts.build(), thrown, routh::TimeGrid{0, 10, 0.01});
        for (const auto& event : path.events()) {
            if (event.kind == routh::Happening::sticks) {
                std::cout << "it rolls from " << event.time << " s on, at " << event.after.v[0]
                          << " m/s\n";
            }
        }
        const auto on_slope =
            routh::lagrangian<2>([](const auto& q, const auto& v, const auto& /*t*/) {
                return v.squaredNorm() / 2 - 9.81 * (0.6 * q[0] + 0.8 * q[1]);
            })
                .with_holonomic([](const auto& q, const auto& /*t*/) { return q[1]; })
                .with_friction(
                    [](const auto& /*q*/, const auto& v, const auto& /*t*/) { return v[0]; },
                    [](const auto&, const auto&, const auto&, const auto& lambda) {
                        return lambda[0];
                    },
                    routh::Friction{.kinetic_coefficient = 0.5, .static_coefficient = 0.8});
        std::cout << routh::multipliers(on_slope,
                                        routh::State{Eigen::Vector2d(0, 0), Eigen::Vector2d(0, 0)})
                  << '\n';
    }();
    // continuation
    [] {
        const auto ziegler = [](double load) { // a double pendulum under a follower load
            return routh::from_second_order(Eigen::Matrix2d{{3, 1}, {1, 1}},
                                            Eigen::Matrix2d::Zero(),
                                            Eigen::Matrix2d{{2 - load, load - 1}, {-1, 1}});
        };
        for (const auto& change : routh::stability_changes(
                 [&](double load) { return routh::stability(ziegler(load)); }, {0.5, 3})) {
            std::cout << change.after << " from " << change.value << '\n'; // 7/2 − √2
        }
        for (const auto& [load, modes] : routh::follow_modes(ziegler, {0, 2, 4})) {
            std::cout << load << ": " << modes[1].pole << ' ' << modes[3].pole << '\n';
        }
        const auto arch = routh::lagrangian<1>([](const auto& q, const auto& v, const auto& /*t*/) {
            return v[0] * v[0] / 2 - pow(q[0], 4) / 4 + q[0] * q[0] / 2 +
                   routh::parameter("load", 0) * q[0];
        });
        const routh::Branch branch = routh::follow_equilibrium(arch, {-1}, "load", {-1, 1, 10});
        std::cout << "it snaps through at " << branch.folds[0].value << '\n';

        routh::Table table{{"load", "x", "verdict"}};
        for (const auto& point : branch.points) {
            table.rows.push_back(
                {point.value, point.state.q[0], to_string(point.stability.verdict)});
        }
        routh::write_csv(std::cout, table);
    }();
    // equilibria
    [] {
        const auto bead = routh::lagrangian<1>([](const auto& q, const auto& v, const auto& /*t*/) {
            return (pow(v[0], 2) + pow(5 * sin(q[0]), 2)) / 2 +
                   9.81 * cos(q[0]); // on a turning hoop
        });
        using Angle = Eigen::Vector<double, 1>;
        std::cout << routh::equilibrium(bead, Angle(1.0)) << '\n';

        for (const Angle& rest : routh::equilibria(bead, Angle(-2.0), Angle(4.0))) {
            std::cout << rest << ' ' << routh::poles(routh::linearize(bead, rest)).back() << '\n';
        }
        routh::Mechanism parts{"x", "theta"}; // a constant force tows a cart with a pendulum
        const auto [x, theta] = parts.coordinates();
        parts.set_gravity({0, -9.81}).add_particle(5.0, {x, 0}).add_force({10.0, 0}, {x, 0});
        const auto cart = parts.add_particle(0.1, {x - sin(theta), -cos(theta)}).build();

        const routh::Balance towed{.accelerating = {0}};
        const auto steady = routh::equilibrium(cart, Eigen::Vector2d::Zero(), towed);
        std::cout << routh::normal_modes(routh::linearize(cart, steady, towed)).frequencies_hz()
                  << '\n';
        routh::Mechanism bob{"x", "y"};
        const auto [across, up] = bob.coordinates();
        const auto pendulum = bob.set_gravity({0, -9.81})
                                  .add_particle(1, {across, up})
                                  .add_rod({0, 0}, {across, up}, 2)
                                  .build();
        const auto hanging = routh::equilibrium(pendulum, {1, -1});
        std::cout << routh::linearize(pendulum, hanging).stiffness() << '\n' // g/l
                  << routh::tangent_basis(pendulum, hanging) << '\n';
        routh::Mechanism coin{"x", "y", "yaw", "lean", "spin"};
        const auto [px, py, yaw, lean, spin] = coin.coordinates();
        const auto foot = routh::Frame<3>{}.translated({px, py, 0});
        const auto disc = foot.rotated_z(yaw).rotated_x(lean).translated({0, 0, 1}).rotated_y(spin);
        coin.set_gravity({0, 0, -1})
            .add_body(1, {0.25, 0.5, 0.25}, disc)
            .add_rolling(disc, foot.origin());

        using Five = Eigen::Vector<double, 5>;
        const routh::State rolling{Five::Zero(), Five(0.5, 0, 0, 0, 0.5)};
        std::cout << routh::poles(routh::linearize(coin.build(), rolling)).back()
                  << '\n'; // √(4/5 − 12 · 0.5²/5)
    }();
    // events
    [] {
        const auto pulley = routh::stepped_pulley();
        const routh::State start{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
        const routh::Event peak{.when = [](const auto& state, double /*t*/) { return state.v[0]; },
                                .crossing = routh::Crossing::falling};
        const routh::Event too_far{
            .when = [](const auto& state, double /*t*/) { return state.q[1] - 5; }, .stop = true};

        const auto path =
            routh::simulate(pulley, start, routh::TimeGrid{0, 20, 1}, {peak, too_far});
        for (const auto& event : path.events()) {
            std::cout << event.index << " at " << event.time << " s: " << event.after.q[0] << '\n';
        }
    }();
    // figures
    [] {
        const auto swing =
            routh::lagrangian<1>([](const auto& q, const auto& v, const auto& /*t*/) {
                return v[0] * v[0] / 2 + 9.81 * cos(q[0]);
            }).with_names({"theta"});
        using One = Eigen::Vector<double, 1>;
        const auto wide =
            routh::simulate(swing, routh::State{One(2), One(0)}, routh::TimeGrid{0, 8, 0.02});
        const auto narrow =
            routh::simulate(swing, routh::State{One(0.5), One(0)}, routh::TimeGrid{0, 8, 0.02});

        const auto points = [](const auto& state, double /*t*/) {
            return std::vector<Eigen::Vector2d>{{0, 0},
                                                {std::sin(state.q[0]), -std::cos(state.q[0])}};
        };
        routh::write_html(
            "swing.html",
            {"A pendulum",
             {routh::time_history(swing, wide, {0}, "rad")
                  .with_overlay(routh::time_history(swing, narrow), ", from 0.5 rad"),
              routh::energy_plot(swing, wide),
              routh::animation(
                  wide, points,
                  {{routh::Link::support, 0}, {routh::Link::rod, 0, 1}, {routh::Link::mass, 1}})}});
        routh::write_svg("portrait.svg", routh::phase_portrait(swing, wide, 0, "rad"));
        const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(50, 0, 5);
        routh::write_svg("decay.svg",
                         routh::Plot{"Decay",
                                     {"time", "s"},
                                     {"amplitude", "m", /*is_logarithmic=*/true},
                                     {{"measured", x, (-x).array().exp(), routh::Stroke::points}}});
    }();
    // forced-response
    [] {
        const routh::LinearLagrangian frame{Eigen::Matrix2d{{2, 0}, {0, 1}},
                                            Eigen::Matrix2d{{400, -100}, {-100, 100}}};
        const auto damped =
            frame.with_damping(routh::rayleigh_damping(frame, {8.0, 0.02}, {15.0, 0.02}));
        const auto modes = routh::normal_modes(damped);
        std::cout << routh::damping_ratios(damped, modes) << '\n';
        const routh::Harmonic<> hum{.amplitude = 5, .angular_frequency = 8}; // 5 cos 8t
        const routh::SampledSignal<> quake(Eigen::Vector4d(0, 0.1, 0.3, 0.4),
                                           Eigen::Vector4d(0, 3, -2, 0)); // s, m/s²

        const auto driven = damped.with_forcing(Eigen::Vector2d(0, 1), hum);
        const auto shaken = routh::base_excited(driven, Eigen::Vector2d(1, 1), quake);
        const routh::State rest{Eigen::Vector2d::Zero(), Eigen::Vector2d::Zero()};
        std::cout << routh::simulate(shaken, rest, routh::TimeGrid{0.0, 2.0, 0.01}).back().q
                  << '\n';
        const Eigen::VectorXd rates = Eigen::VectorXd::LinSpaced(5, 0, 20); // rad/s
        std::cout << routh::frequency_response(damped, 1, 0, rates)
                  << '\n'; // a force on 1 moves 0, in m/N
        std::cout << routh::frequency_response(damped, Eigen::Vector2d(1, 1), {0, 1}, rates)
                  << '\n'; // a row for each ω
        std::cout << routh::effective_masses(frame, modes, Eigen::Vector2d(1, 1)) << '\n';
        const Eigen::Matrix2d upper_spring{{1, -1}, {-1, 1}};
        std::cout << routh::frequency_derivatives(modes, Eigen::Matrix2d::Zero(), upper_spring)
                  << '\n';
    }();
    // generated-code
    [] {
        const auto pendulum =
            routh::lagrangian<1>([](const auto& q, const auto& v, const auto& /*t*/) {
                return v[0] * v[0] / 2 + routh::parameter("g", 9.81) * cos(q[0]);
            });
        std::cout << routh::to_cpp(pendulum, "lab::Pendulum");
    }();
    // lagrangians
    [] {
        const routh::Expr m = routh::parameter("m", 0.5), k = routh::parameter("k", 40);
        const auto spring_pendulum =
            routh::lagrangian<2>([=](const auto& q, const auto& v, const auto& /*t*/) {
                const auto r = q[0], theta = q[1];
                return m * (pow(v[0], 2) + pow(r * v[1], 2)) / 2 + m * 9.81 * r * cos(theta) -
                       k * pow(r - 1, 2) / 2;
            }).with_names({"r", "theta"});

        const routh::State start{Eigen::Vector2d(1.1, 0.5), Eigen::Vector2d::Zero()};
        const auto path = routh::simulate(spring_pendulum, start, routh::TimeGrid{0, 10, 0.01});
        std::cout << routh::equations_text(spring_pendulum)
                  << routh::energy(spring_pendulum, path.back()) << '\n';
        const auto heavier = spring_pendulum.with_parameter("m", 2.0); // nothing is recorded again
        std::cout << routh::acceleration_derivatives(heavier, start).by_position
                  << '\n' // by_velocity, by_time
                  << routh::parameter_derivatives(heavier, start).col(0)
                  << '\n'; // see parameter_names()
        const auto driven =
            spring_pendulum
                .with_dissipation([](const auto& /*q*/, const auto& v, const auto& /*t*/) {
                    return 0.1 * v.squaredNorm();
                })
                .with_numeric_force([](const auto& /*q*/, const auto& /*v*/, double t) {
                    return Eigen::Vector2d(0, std::sin(t));
                });
        const auto balance = routh::energy_balance(
            driven, routh::simulate(driven, start, routh::TimeGrid{0, 5, 0.5}));
        std::cout << balance.work.transpose() << '\n' << balance.error.norm() << '\n';
    }();
    // linear-systems
    [] {
        const double g = 9.81, radius = 0.1, slope = 0.5; // the sine of 30°
        routh::Assembly parts{"block", "angle"};          // up the slope, and the pulley's turn
        const auto [block, angle] = parts.coordinates();
        parts.add_mass(4.0, block).add_weight(4.0, g, -slope * block);
        parts.add_mass(2.0, radius * angle).add_weight(2.0, g, radius * angle);
        parts.add_inertia(0.01, angle);
        parts.add_spring(200.0, radius * angle - block).add_damper(1.0, radius * angle - block);
        const auto incline = parts.build();
        const Eigen::Matrix2d mass{{2, 0}, {0, 1}}, stiffness{{400, -100}, {-100, 100}};
        const routh::LinearLagrangian system{mass, stiffness, Eigen::Vector2d(0, 9.81)};
        const auto rotor =
            system.with_gyroscopic(Eigen::Matrix2d{{0, 3}, {-3, 0}}).with_names({"x", "y"});

        // Any D and S in M q'' + D q' + S q = 0, split into their symmetric and skew parts.
        const Eigen::Matrix2d d{{0, 34}, {-1, 2}}, s{{-80, 50}, {-3, 2}};
        const auto wing = routh::from_second_order(mass, d, s);
        const auto shaken =
            system.with_forcing(Eigen::Vector2d(1, 0), [](double t) { return std::sin(5 * t); });
        const auto struck = system.with_forcing(
            [](double t) { return Eigen::Vector2d(0, t > 5 && t < 5.01 ? 100 : 0); }, {5.0, 5.01});
        std::cout << shaken.force(1.0) + struck.force(5.005) << '\n';
        const routh::State state{Eigen::Vector2d(0.1, 0), Eigen::Vector2d(0, 1)}; // q and v
        std::cout << routh::energy(rotor, state) << '\n'
                  << routh::accelerations(wing, state) << '\n';
        std::cout << routh::equilibrium(incline) << '\n' << routh::free_directions(incline) << '\n';
    }();
    // matrix-files
    [] {
        routh::write_matrix("mass.csv", Eigen::Matrix2d{{2, 0}, {0, 1}}, {"first", "roof"});
        routh::write_matrix("stiffness.mtx", Eigen::Matrix2d{{400, -100}, {-100, 100}});

        const auto [mass, names] = routh::read_named_matrix("mass.csv");
        const auto building =
            routh::LinearLagrangian(mass, routh::read_matrix("stiffness.mtx")).with_names(names);
        std::cout << routh::normal_modes(building).frequencies_hz() << '\n';
    }();
    // mechanisms
    [] {
        routh::Mechanism parts{"x", "theta"}; // a pendulum on a sprung cart
        const auto [x, theta] = parts.coordinates();
        const auto l = routh::parameter("l", 0.5);
        parts.set_gravity({0, -9.81}).add_particle(2.0, {x, 0}).add_spring(50.0, x);
        parts.add_particle(0.3, {x + l * sin(theta), -l * cos(theta)});
        parts.add_force({sin(3 * parts.time()), 0}, {x, 0});
        std::cout << routh::equations_text(parts.build());
        routh::Mechanism<> chain(10); // a size known at run time
        routh::Frame<2> joint;
        for (const routh::Expr& angle : chain.coordinates()) {
            joint = joint.rotated(angle);
            chain.add_body(1.0, 1.0 / 12, joint.translated({0, -0.5})).add_damper(0.1, angle);
            joint = joint.translated({0, -1});
        }
        std::cout << chain.set_gravity({0, -9.81}).build().size() << '\n';

        routh::Mechanism top{"psi", "theta", "phi"};
        const auto [psi, tilt, phi] = top.coordinates();
        const auto body =
            routh::Frame<3>{}.rotated_z(psi).rotated_x(tilt).rotated_z(phi).translated(
                {0, 0, 0.05});
        std::cout << routh::equations_latex(
            top.set_gravity({0, 0, -9.81}).add_body(0.2, {1e-4, 1e-4, 2e-4}, body).build());
    }();
    // modes-and-poles
    [] {
        const auto pulley = routh::stepped_pulley();
        const auto modes = routh::normal_modes(pulley);
        std::cout << modes.frequencies_hz() << '\n' << modes.shapes() << '\n';

        for (const auto& pole : routh::poles(pulley.with_damping(Eigen::Matrix3d::Identity()))) {
            std::cout << pole << '\n';
        }
    }();
    // periodic-motions
    [] {
        const auto duffing =
            routh::lagrangian<1>([](const auto& q, const auto& v, const auto& t) {
                return v[0] * v[0] / 2 - 2 * q[0] * q[0] - pow(q[0], 4) / 10 + 3 * q[0] * cos(t);
            }).with_dissipation([](const auto& /*q*/, const auto& v, const auto& /*t*/) {
                return 0.2 * v[0] * v[0];
            });

        using One = Eigen::Vector<double, 1>;
        const double period = 2 * std::acos(-1.0);
        const auto start = routh::periodic_state(duffing, routh::State{One(0), One(0)}, period);
        const auto cycle = routh::floquet(duffing, start, period);
        std::cout << cycle.monodromy << '\n'
                  << cycle.multipliers[0] << ' ' << cycle.verdict << '\n';
    }();
    // reduction
    [] {
        const auto pulley = routh::stepped_pulley();
        const routh::State start{Eigen::Vector3d::Zero(), Eigen::Vector3d(0, 0, 0.1)};
        const auto reduced = routh::reduce(pulley, start); // x1 and x2 remain

        const auto small =
            routh::simulate(reduced.system(), reduced.start(), routh::TimeGrid{0, 20, 0.01});
        const auto path = reduced.lift(small); // x1, x2 and phi, drift included

        std::cout << reduced.relation().coupling << '\n'; // 0 and −m/(a (M + 3m))
        std::cout << reduced.with_momenta(Eigen::Vector<double, 1>(5.0)).relation().drift << '\n';
        const auto kepler =
            routh::lagrangian<2>([](const auto& q, const auto& v, const auto& /*t*/) {
                return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2 + routh::parameter("GM", 1) / q[0];
            }).with_names({"r", "theta"});

        const auto radial =
            routh::reduce(kepler, routh::State{Eigen::Vector2d(1, 0), Eigen::Vector2d(0, 1.2)});
        std::cout << routh::equations_text(
            radial.system()); // in r alone, with the parameter p_theta
        const auto orbit = radial.lift(
            routh::simulate(radial.system(), radial.start(), routh::TimeGrid{0, 15, 0.1}));
        std::cout << radial.amended_potential(Eigen::Vector<double, 1>(1.44)) << '\n';
        const auto planet =
            routh::lagrangian<2>([](const auto& q, const auto& v, const auto& /*t*/) {
                return v.squaredNorm() / 2 + 1 / q.norm();
            });
        const auto angular_momentum =
            routh::noether_charge(planet, [](const auto& q, const auto& /*t*/) {
                return Eigen::Vector2<routh::Expr>(-q[1], q[0]);
            });
        const routh::State now{Eigen::Vector2d(1, 0), Eigen::Vector2d(0, 1.2)};
        std::cout << angular_momentum(now) << ' ' << routh::jacobi_integral(planet, now) << '\n';
    }();
    // simulation
    [] {
        const auto pulley = routh::stepped_pulley();
        const routh::State start{Eigen::Vector3d(1, 0, 0), Eigen::Vector3d::Zero()}; // q and v
        const routh::TimeGrid grid{0.0, 20.0, 0.002}; // first, last, spacing
        const auto path = routh::simulate(pulley, start, grid);

        std::cout << path.size() << ' ' << path.time(500) << ' ' << path.state(500).q[0] << ' '
                  << path.positions().col(0).maxCoeff() << '\n';
        double peak = 0;
        routh::simulate(pulley, start, grid, [&](const auto& state, double /*time*/) {
            peak = std::max(peak, state.q[0]);
        });
        namespace odeint = boost::numeric::odeint;
        using X = routh::PhaseVector<double, 3>; // x = (q, v); std::array and std::vector work too

        routh::simulate(pulley, start, grid, routh::Adaptive{.tolerance = 1e-12});
        routh::simulate(pulley, start, grid, odeint::bulirsch_stoer<X>(1e-12, 1e-12));
        routh::simulate(pulley, start, grid, routh::Stepping{odeint::runge_kutta4<X>(), 0.0005});
        X x = routh::to_phase_vector(start);
        odeint::integrate_n_steps(odeint::runge_kutta4<X>(), routh::ode(pulley), x, 0.0, 0.002,
                                  500);
        odeint::integrate_n_steps(routh::ExactStepper(pulley), pulley, x, 1.0, -0.5, 2);
        std::cout << routh::to_state(x).q << '\n';    // the start again
        routh::write_csv("pulley.csv", pulley, path); // or a std::ostream
    }();
    // smaller-models
    [] {
        const Eigen::Matrix3d mass = Eigen::Vector3d(2, 0, 1).asDiagonal();
        const Eigen::Matrix3d stiffness{{300, -100, 0}, {-100, 200, -100}, {0, -100, 100}};
        const auto condensed =
            routh::condense(mass, stiffness, {.force = Eigen::Vector3d(0, 0, 9.81)});

        const routh::State rest{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
        const auto path = routh::simulate(condensed.system(), condensed.project(rest),
                                          routh::TimeGrid{0.0, 1.0, 0.1});
        std::cout << condensed.lift(path).back().q << '\n'; // all three
        const routh::LinearLagrangian chain{Eigen::Matrix3d::Identity(), stiffness,
                                            Eigen::Vector3d(0, 0, 1)};
        const auto few = routh::truncate_modes(chain, 1);
        std::cout << few.basis() * routh::equilibrium(few.system())
                  << '\n'; // equals equilibrium(chain)
        std::cout
            << routh::normal_modes(routh::craig_bampton(chain, {2}, 1).system()).frequencies_hz()
            << '\n';
    }();
#ifdef HAS_SPARSE
    // sparse-systems
    [] {
        const int n = 200; // a free chain of unit masses and springs
        Eigen::SparseMatrix<double> mass(n, n), stretches(n - 1, n);
        mass.setIdentity();
        for (int i = 0; i + 1 < n; ++i) {
            stretches.insert(i, i) = -1;
            stretches.insert(i, i + 1) = 1;
        }
        const routh::SparseLagrangian chain(mass, stretches.transpose() * stretches);
        std::cout << routh::normal_modes(chain, 4).frequencies_hz()
                  << '\n'; // the first is exactly 0

        const auto pulled = chain.with_force(Eigen::VectorXd::Unit(n, 0));
        const routh::State<double> rest{Eigen::VectorXd::Zero(n), Eigen::VectorXd::Zero(n)};
        routh::simulate(
            pulled, rest, routh::TimeGrid{0.0, 10.0, 5.0}, routh::GeneralizedAlpha{.max_step = 0.1},
            [](const auto& state, double t) { std::cout << t << ' ' << state.q[0] << '\n'; });
    }();
#endif
    // stability
    [] {
        std::cout << routh::stability(routh::stepped_pulley()).verdict
                  << '\n'; // neutral: phi is free

        const auto pendulum =
            routh::lagrangian<2>([](const auto& q, const auto& v, const auto& /*t*/) {
                return (v[0] * v[0] + pow(sin(q[0]) * v[1], 2)) / 2 + 9.81 * cos(q[0]);
            }).with_names({"tilt", "azimuth"});
        const auto cone = routh::steady_motion(
            pendulum, routh::State{Eigen::Vector2d(1, 0), Eigen::Vector2d(0, 4)});
        const auto report = routh::stability(pendulum, cone);
        std::cout << report.verdict << ": " << report.reason << "; " << report.drifting[0]
                  << " drifts\n";
    }();
    // stepped-pulley
    [] {
        const auto real = routh::stepped_pulley({.hanging_mass = 2.0, .rope_stiffness = 30.0});
        const auto wrong =
            routh::stepped_pulley(routh::pulley_case(3), routh::PulleyVariant::paper);
        std::cout << real.mass() << '\n' << wrong.mass() << '\n';

        const auto gains = routh::pulley_gains(routh::pulley_case(1));
        std::cout << gains.acceleration << '\n' << gains.position << '\n' << gains.constant << '\n';
    }();
    // sweeps
    [] {
        const routh::Cases springs =
            routh::grid_cases({{"k1", routh::evenly_spaced(10, 40, 4)}, {"k2", {5, 15}}});
        const auto pulley_of = [](const routh::Case& c) {
            return routh::stepped_pulley<double>(
                {.suspension_stiffness = c["k1"], .rope_stiffness = c["k2"]});
        };
        const auto verdicts = routh::sweep(
            springs, [&](const routh::Case& c) { return routh::stability(pulley_of(c)).verdict; });
        std::cout << springs[3]["k1"] << ' ' << verdicts[3] << '\n';

        std::atomic<bool> cancel = false;
        const std::size_t task = 1, share = 4; // say, from a job array's index
        const auto part = routh::sweep(
            springs, [](const routh::Case& c) { return c["k1"] / c["k2"]; },
            {.first = task * share,
             .end = (task + 1) * share,
             .threads = 2,
             .progress = [](std::size_t done,
                            std::size_t total) { std::cout << done << " of " << total << '\n'; },
             .cancel = &cancel});
        std::cout << part[5] << ' ' << part.was_cancelled()
                  << '\n'; // indices are those of all the cases
        const routh::Fold peak{0.0, [](double most, const auto& state, double /*t*/) {
                                   return std::max(most, state.q[0]);
                               }};

        const auto chain_of = [](const routh::Case& c) {
            const double k1 = c["k1"], k2 = c["k2"];
            return routh::LinearMatrices{Eigen::Matrix2d::Identity(),
                                         Eigen::Matrix2d{{k1 + k2, -k2}, {-k2, k2}},
                                         Eigen::Vector2d(0, 1)};
        };
        const routh::State rest{Eigen::Vector2d::Zero(), Eigen::Vector2d::Zero()};
        const auto peaks = routh::sweep_motions(
            springs,
            [&](const routh::Case& c) {
                return routh::Trial{chain_of(c), rest};
            },
            {0, 20, 0.02}, peak);
        std::cout << peaks[0] << " m, "
                  << routh::sweep_frequencies(springs, chain_of)[0].transpose() << " rad/s\n";
        const auto swing =
            routh::lagrangian<1>([](const auto& q, const auto& v, const auto& /*t*/) {
                return v[0] * v[0] / 2 + routh::parameter("g", 9.81) * cos(q[0]);
            }).with_names({"x"});
        const routh::State hanging{Eigen::Vector<double, 1>(0), Eigen::Vector<double, 1>(0)};
        const auto heights = routh::sweep_motions(
            routh::random_cases({{"g", 1, 10}, {"x'", 0, 2}}, 20, 1),
            [&](const routh::Case& c) { return routh::varied(swing, hanging, c); }, {0, 2, 0.1},
            peak, routh::RungeKutta4{.max_step = 0.01});
        std::cout << heights[19] << '\n';
    }();
}
// NOLINTEND
