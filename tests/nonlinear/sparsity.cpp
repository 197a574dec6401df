// Large sparse models, against the dense route and against sums over their particles.

#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/sparse_jacobian.hpp>

namespace test {
namespace {

using routh::detail::Route;

/// A mechanism of particles whose positions each hold a few coordinates, with springs and dampers
/// between them. Every other seed has a hub: a coordinate that carries all the particles.
struct SparseWeb {
    SparseWeb(int seed, Eigen::Index size) : parts(size) {
        Random random(seed);
        state = random.state(size);
        mass.setZero(size, size);
        const Exprs q = Eigen::Map<const Exprs>(parts.coordinates().data(), size);
        const auto any = [&] {
            return static_cast<Eigen::Index>((random.number() + 1) / 2 * static_cast<double>(size));
        };
        for (Eigen::Index i = 0; i < size; ++i) {
            const Eigen::Index j = any();
            const Eigen::Index hub = seed % 2 == 0 ? size / 2 : any();
            const double weight = 2 + random.number();
            const double arm = random.number();
            const Expr x = 3 * q[i] + arm * sin(q[j]);
            const Expr y = q[hub] + cos(q[i]);
            parts.add_particle(weight, {x, y}).add_spring(20 + 9 * random.number(), x - q[any()]);
            parts.add_damper(1 + random.number(), y - q[j]);
            Matrix slopes = Matrix::Zero(2, size);
            slopes(0, i) += 3;
            slopes(0, j) += arm * std::cos(state.q[j]);
            slopes(1, hub) += 1;
            slopes(1, i) -= std::sin(state.q[i]);
            mass += weight * slopes.transpose().lazyProduct(slopes);
        }
        parts.set_gravity({1, -9.81}).add_force(sin(parts.time()), q[0]);
    }

    routh::Mechanism<> parts;
    State state;
    /// Σ m JᵀJ at the state.
    Matrix mass;
};

Route route_of(const Nonlinear& system) {
    return routh::detail::dynamics_of(system).model->route;
}

/// The same system, which `Stiff` has to differentiate densely.
Nonlinear with_numeric_zero(const Nonlinear& system) {
    const Eigen::Index n = system.size();
    return system.with_numeric_force(
        [n](const Vector&, const Vector&, double) { return Vector(Vector::Zero(n)); },
        [n](const Vector&, const Vector&, double) { return Matrix(Matrix::Zero(n, 2 * n + 1)); });
}

template <class Stepper>
Vector after_a_step(Stepper stepper, const Nonlinear& system, const State& state) {
    Vector x = routh::to_phase_vector(state);
    stepper.do_step(system, x, 0.3, 0.05);
    return x;
}

} // namespace

TEST_CASE("random sparse mechanisms agree with the dense route") {
    for (int seed = 1; seed <= 6; ++seed) {
        CAPTURE(seed);
        const SparseWeb web(seed, 15 * seed + 5);
        const Nonlinear system = web.parts.build();
        REQUIRE(route_of(system) == Route::sparse);
        CHECK(gap(system.mass(web.state), web.mass) < 1e-12);
        double* const terms = routh::detail::dynamics_of(system).forces_and_mass(
            {web.state.q.data(), web.state.v.data(), 0.3});
        REQUIRE(routh::detail::solve_definite<Eigen::Dynamic>(terms + system.size(), terms,
                                                              system.size()));
        const Vector expected = Eigen::Map<const Vector>(terms, system.size());
        CHECK(gap(routh::accelerations(system, web.state, 0.3), expected) < 1e-12);
    }
}

TEST_CASE("Stiff's sparse stages agree with those from the dense Jacobian") {
    for (int seed = 1; seed <= 4; ++seed) {
        CAPTURE(seed);
        SparseWeb web(seed, 50);
        const auto q = [&](int i) { return web.parts.coordinate(i); };
        if (seed > 2) {
            const Expr loop = q(1) * q(2) + sin(q(25) + web.parts.time());
            web.parts.add_holonomic(loop).add_holonomic(q(2) - q(7) * q(7));
            web.parts.add_nonholonomic(rate(q(3)) * cos(q(1)) - rate(q(4)));
            // One adds a redundant constraint, and the other a force that needs a multiplier.
            seed == 3 ? web.parts.add_holonomic(2 * loop)
                      : web.parts.add_force(web.parts.multiplier(0) * q(5) / 9, q(6));
        }
        const Nonlinear system = web.parts.build();
        const State state = routh::consistent_state(system, web.state, 0.3);
        CHECK(gap(after_a_step(routh::Stiff{}, system, state),
                  after_a_step(routh::Stiff{}, with_numeric_zero(system), state)) < 1e-12);
        const auto& jacobian = routh::detail::dynamics_of(system).model->sparse_jacobian;
        CHECK(jacobian.get([] { return nullptr; })->pattern != nullptr);
    }
}

TEST_CASE("a sparse mass matrix serves GaussLegendre and the accelerations' derivatives") {
    const SparseWeb web(2, 20);
    const Nonlinear system = web.parts.build();
    REQUIRE(route_of(system) == Route::sparse);
    const Path path = routh::simulate(system, web.state, Grid{0.3, 0.35, 0.05});
    CHECK(gap(routh::to_state(after_a_step(routh::GaussLegendre<6>{}, system, web.state)),
              path.back()) < 1e-8);
    const auto at = [&](double time) { return routh::accelerations(system, web.state, time); };
    CHECK(gap(routh::acceleration_derivatives(system, web.state, 0.3).by_time,
              (at(0.3 + 1e-5) - at(0.3 - 1e-5)) / 2e-5) < 1e-8);
}

TEST_CASE("a sparse mass matrix that is singular names its coordinates, and may be indefinite") {
    const auto bar = [](double last) {
        return routh::lagrangian(30, [=](const auto& q, const auto& v, const Expr&) {
            Expr sum = pow(v[28] + v[29], 2) / 2 + last * v[29] * v[29] / 2 + q[29];
            for (int i = 0; i < 28; ++i) {
                sum += v[i] * v[i];
            }
            return sum;
        });
    };
    REQUIRE(route_of(bar(0)) == Route::sparse);
    CHECK_REFUSED("singular in q28", routh::accelerations(bar(0), at_rest(30)));
    CHECK_REFUSED("singular in q28", after_a_step(routh::GaussLegendre<2>{}, bar(0), at_rest(30)));
    CHECK(gap(routh::accelerations(bar(-0.5), at_rest(30)).tail(2), column({2, -2})) < 1e-14);
}

} // namespace test
