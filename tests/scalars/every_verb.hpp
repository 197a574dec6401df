#pragma once

#include "support/checks.hpp"

#include <complex>
#include <concepts>
#include <sstream>

namespace test {

/// Masses 2 and 2 on a spring 3, so that the stretch swings at √3 about the centre's drift.
template <class Scalar>
void check_every_verb() {
    using std::abs;
    using std::cos;
    using std::exp;
    using std::sin;
    using std::sqrt;
    using Pair = Eigen::Vector2<Scalar>;
    const auto near = [](const Scalar& found, const Scalar& expected) {
        return abs(found - expected) < 100 * std::numeric_limits<Scalar>::epsilon();
    };
    routh::Assembly<Scalar, 2> parts{"a", "b"};
    const auto [a, b] = parts.coordinates();
    const auto system = parts.add_mass(2, a).add_mass(2, b).add_spring(3, a - b).build();
    const routh::State start{Pair(1, -1), Pair(1, 1)};
    const routh::TimeGrid grid{0, 2, 0.125};
    const Scalar frequency = sqrt(Scalar(3));
    const Scalar expected = 2 + cos(2 * frequency);

    CHECK(routh::normal_modes(system).angular_frequencies()[0] == 0);
    CHECK(near(routh::normal_modes(system).angular_frequencies()[1], frequency));
    const auto path = routh::simulate(system, start, grid);
    CHECK(near(path.back().q[0], expected));
    CHECK(near(routh::energy(system, path.state(7)), 8));
    const Pair rest = routh::equilibrium(system.with_force(Pair(1, -1)));
    CHECK(near(rest[0] - rest[1], Scalar(1) / 3));

    const auto reduced = routh::reduce(system, start);
    CHECK(near(reduced.lift(routh::simulate(reduced.system(), reduced.start(), grid)).back().q[0],
               expected));

    // With a damper 2 the stretch has the poles −1 ± √2 i.
    const auto damped = parts.add_damper(2, a - b).build();
    const Scalar root = sqrt(Scalar(2));
    CHECK(near(routh::poles(damped).back().imag(), root));
    // The finer grid is taken in blocks.
    for (const double spacing : {0.125, 1.0 / 128}) {
        CHECK(near(routh::simulate(damped, start, routh::TimeGrid{0, 2, spacing}).back().q[0],
                   2 + exp(Scalar(-2)) * (cos(2 * root) + sin(2 * root) / root)));
    }

    CHECK(routh::stability(damped).verdict == routh::Verdict::neutral);

    const auto forced =
        system.with_forcing(Pair(2, 2), [](const Scalar& t) -> Scalar { return cos(t); });
    CHECK(near(routh::simulate(forced, start, grid).back().q[0], expected + 1 - cos(Scalar(2))));

    const Scalar stepped =
        routh::simulate(system, start, grid, routh::Adaptive{.tolerance = 1e-6}).back().q[0];
    CHECK(abs(stepped - expected) < static_cast<Scalar>(1e-4));

    std::ostringstream table;
    routh::write_csv(table, system, path);
    const std::string text = table.str();
    std::istringstream last_row(text.substr(text.rfind("\n2,") + 3));
    std::string field;
    std::getline(last_row, field, ',');
    Scalar read = 0;
    std::istringstream(field) >> read;
    CHECK(read == path.back().q[0]);
}

/// Unit masses on unit springs from a wall, enough of them for the methods of large systems.
template <std::floating_point Scalar>
void check_long_chains() {
    using Square = Eigen::MatrixX<Scalar>;
    const auto chain = [](int size, Scalar softening) {
        Square stiffness = routh::detail::zeros<Scalar>(size, size);
        for (int i = 0; i < size; ++i) {
            stiffness(i, i) = Scalar(i + 1 < size ? 2 : 1) - softening;
            if (i > 0) {
                stiffness(i, i - 1) = stiffness(i - 1, i) = -1;
            }
        }
        return routh::LinearLagrangian<Scalar>(routh::detail::identity<Scalar>(size), stiffness);
    };
    constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
    const auto frequencies = routh::normal_modes(chain(33, 0)).angular_frequencies();
    for (int k = 0; k < 33; ++k) {
        const Scalar angle = static_cast<Scalar>(2 * k + 1) * std::acos(Scalar(-1)) / (4 * 33 + 2);
        CHECK(std::abs(frequencies[k] / (2 * std::sin(angle)) - 1) < 10 * epsilon);
    }

    // A dashpot at the tip couples the modes, of which one diverges.
    Square dashpot = routh::detail::zeros<Scalar>(13, 13);
    dashpot(12, 12) = 1;
    const auto soft = chain(13, 0.0625).with_damping(dashpot);
    const auto [s, w] = routh::stability(soft).unstable_mode.value();
    for (int i = 0; i < 13; ++i) {
        std::complex<Scalar> force = s * (s + dashpot(i, i)) * w[i];
        for (int j = 0; j < 13; ++j) {
            force += soft.stiffness()(i, j) * w[j];
        }
        CHECK(std::abs(force) < 100 * epsilon);
    }
}

} // namespace test
