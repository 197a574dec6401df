// A pendulum on a sprung cart: its equations, motion, equilibrium, modes and a page of plots.
// docs/tutorial.md explains these statements, in this order.
#include <iostream>
#include <routh/routh.hpp>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): M is the symbol of the equations
int main() {
    routh::Mechanism parts{"x", "theta"};
    const auto [x, theta] = parts.coordinates();
    const auto M = routh::parameter("M", 2.0);  // the cart, in kg
    const auto m = routh::parameter("m", 0.3);  // the bob, in kg
    const auto k = routh::parameter("k", 50.0); // the spring, in N/m
    const auto l = routh::parameter("l", 0.5);  // the rod, in m
    const auto g = routh::parameter("g", 9.81); // in m/s²

    parts.set_gravity({0, -g});
    parts.add_particle(M, {x, 0});
    parts.add_particle(m, {x + l * sin(theta), -l * cos(theta)});
    parts.add_spring(k, x);
    const auto cart = parts.build();

    std::cout << routh::equations_text(cart);

    const routh::State start{Eigen::Vector2d(0.0, 0.5), Eigen::Vector2d::Zero()}; // q and v
    const auto path = routh::simulate(cart, start, routh::TimeGrid{0.0, 10.0, 0.02});
    std::cout << path.size() << " samples; at the last, q = " << path.back().q.transpose() << '\n'
              << "energy: " << routh::energy(cart, start) << " J at first, "
              << routh::energy(cart, path.back()) << " J at last\n";

    const auto hanging = routh::equilibrium(cart, Eigen::Vector2d(0.1, 0.3));
    const auto upright = routh::equilibrium(cart, Eigen::Vector2d(0.1, 3.0));
    std::cout << hanging.transpose() << ": " << routh::stability(cart, hanging).verdict << '\n'
              << upright.transpose() << ": " << routh::stability(cart, upright).verdict << '\n';

    const auto linear = routh::linearize(cart, hanging);
    const auto modes = routh::normal_modes(linear);
    std::cout << "mass:\n" << linear.mass() << "\nstiffness:\n" << linear.stiffness() << '\n';
    std::cout << "frequencies: " << modes.frequencies_hz().transpose() << " Hz\n";
    std::cout << "shapes:\n" << modes.shapes() << '\n';

    const auto points = [](const auto& state, double /*t*/) {
        const Eigen::Vector2d wall(-0.6, 0);
        const Eigen::Vector2d pivot(state.q[0], 0);
        const Eigen::Vector2d rod(0.5 * std::sin(state.q[1]), -0.5 * std::cos(state.q[1]));
        return std::vector<Eigen::Vector2d>{wall, pivot, pivot + rod}; // the points 0, 1 and 2
    };
    const std::vector<routh::Link> links{{routh::Link::support, 0},
                                         {routh::Link::spring, 0, 1},
                                         {routh::Link::rod, 1, 2},
                                         {routh::Link::mass, 1},
                                         {routh::Link::mass, 2}};

    routh::Page page{"A pendulum on a sprung cart"};
    page.figures = {
        routh::Note{"Model", "A cart on a spring, at x, carries a pendulum, at theta."},
        routh::Note{"Values", "M = 2 kg, m = 0.3 kg, k = 50 N/m, l = 0.5 m, g = 9.81 m/s²."},
        routh::Note{"Start", "At rest, with x = 0 and theta = 0.5 rad."},
        routh::Note{"Method", "Adaptive Dormand-Prince steps, sampled every 0.02 s."},
        routh::time_history(cart, path, {0}, "m"),
        routh::time_history(cart, path, {1}, "rad"),
        routh::energy_plot(cart, path),
        routh::animation(path, points, links)};
    routh::write_html("cart.html", page);
    routh::write_svg("cart.svg", page.figures[5]);

    const auto stiffer = routh::linearize(cart.with_parameter("k", 5000.0), hanging);
    std::cout << routh::normal_modes(stiffer).frequencies_hz().transpose() << " Hz\n";
}
// NOLINTEND(readability-identifier-naming)
