// Large sparse models, against the dense route and against sums over their particles.

#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <routh/nonlinear/detail/model/model.hpp>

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
    CHECK(gap(routh::accelerations(bar(-0.5), at_rest(30)).tail(2), column({2, -2})) < 1e-14);
}

} // namespace test
