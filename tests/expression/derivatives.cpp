#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <boost/math/differentiation/autodiff.hpp>

#include <array>
#include <thread>
#include <vector>

namespace test {
namespace {

/// The same random function of x and y for `Expr` and for Boost's dual numbers. Arguments are
/// squeezed into (−1, 1), so that every function is defined.
template <class Number>
Number random_function(int seed, const Number& x, const Number& y) {
    Random random(seed);
    const auto pick = [&random](std::size_t count) {
        return static_cast<std::size_t>((random.number() + 1) / 2 * static_cast<double>(count));
    };
    std::vector<Number> made{x, y};
    for (int step = 0; step < 12; ++step) {
        const Number a = made[pick(made.size())];
        const Number b = made[pick(made.size())];
        const Number u = a / (1.5 + a * a);
        const double c = random.number();
        const std::array<Number, 28> choices{a + b,
                                             a - c * b,
                                             a * b,
                                             a * b * c + a,
                                             a / (2.0 + b * b),
                                             c - a,
                                             sin(a),
                                             cos(a),
                                             tan(u),
                                             asin(u),
                                             acos(u),
                                             atan(a),
                                             sinh(u),
                                             cosh(u),
                                             tanh(u),
                                             asinh(a),
                                             acosh(2.0 + u),
                                             atanh(u),
                                             exp(u),
                                             log(2.0 + u),
                                             sqrt(2.0 + u),
                                             erf(a),
                                             fabs(a - 0.1),
                                             pow(2.0 + u, 1.7),
                                             pow(2.0 + u, -2.5),
                                             pow(2.0 + u, sin(b)),
                                             atan2(a, 2.0 + sin(b)),
                                             sin(a) * sin(a) + cos(a) * cos(a) + b};
        made.push_back(choices[pick(choices.size())]);
    }
    return made[13] * made[12] + made[11] + made[10];
}

double force_at(const Nonlinear& system, double x, double v = 0) {
    return routh::accelerations(system, single(x, v))[0];
}

double stiffness_at(const Nonlinear& system, double x) {
    return -routh::acceleration_derivatives(system, single(x, 0)).by_position(0, 0);
}

} // namespace

TEST_CASE("property: derivatives of random expressions agree with Boost.Math's autodiff") {
    namespace dual = boost::math::differentiation;
    for (int seed = 0; seed < (is_slow_build ? 10 : 300); ++seed) {
        CAPTURE(seed);
        const Nonlinear system =
            routh::lagrangian(2, [seed](const Exprs& q, const Exprs& v, const Expr&) {
                return v.squaredNorm() / 2 + random_function(seed, q[0], q[1]);
            });
        const State state = Random(seed).state(2);
        const Matrix hessian = routh::acceleration_derivatives(system, state).by_position;
        for (const Vector& direction : {column({1, 0}), column({0, 1}), column({1, 1})}) {
            const auto along = dual::make_fvar<double, 2>(0.0);
            const auto expected = random_function<dual::autodiff_fvar<double, 2>>(
                seed, state.q[0] + direction[0] * along, state.q[1] + direction[1] * along);
            const auto error = [&](double found, std::size_t order) {
                return gap(found, expected.derivative(order)) /
                       (1 + std::abs(expected.derivative(order)));
            };
            CHECK(error(-routh::potential_energy(system, state), 0) < 1e-13);
            CHECK(error(routh::accelerations(system, state).dot(direction), 1) < 1e-12);
            CHECK(error(direction.dot(hessian * direction), 2) < 1e-12);
        }
    }
}

TEST_CASE("the functions that autodiff lacks, by hand") {
    const auto slope = [](const std::function<Expr(const Expr&)>& function, double x) {
        return -force_at(in_potential(function), x);
    };
    CHECK(gap(slope([](const Expr& x) { return cbrt(x); }, -8), 1.0 / 12) < 1e-16);
    CHECK(gap(slope([](const Expr& x) { return expm1(x) + log1p(x); }, 1), std::exp(1.0) + 0.5) <
          1e-15);
    CHECK(gap(slope([](const Expr& x) { return log2(x) + log10(x); }, 1),
              1 / std::log(2.0) + 1 / std::log(10.0)) < 1e-15);
    CHECK(gap(slope([](const Expr& x) { return exp2(x); }, 3), 8 * std::log(2.0)) < 1e-14);
    CHECK(gap(slope([](const Expr& x) { return hypot(x, 4); }, 3), 0.6) < 1e-15);
    CHECK(slope([](const Expr& x) { return min(x, 1) + 2 * max(x, 1) + sign(x); }, 3) == 2);
    CHECK(slope([](const Expr& x) { return select(x > 1 && !(x >= 4 || x == 2), 5 * x, x); }, 3) ==
          5);
}

TEST_CASE("powers and norms have their derivatives at zero") {
    for (const Expr& exponent : {Expr(2), parameter("n", 2)}) {
        const Nonlinear square = in_potential([&](const Expr& x) { return pow(x, exponent); });
        CHECK(stiffness_at(square, 0) == 2);
        CHECK(stiffness_at(square, -1) == 2);
        CHECK(routh::parameter_derivatives(square, single(0, 0)).isZero(0));
    }
    const Nonlinear free = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return 0.5 * v.norm() * v.norm() - pow(q.norm(), 2);
    });
    for (const Nonlinear& dragged :
         {free.with_force([](const Exprs&, const Exprs&v, const Expr&) { return -v.norm() * v; }),
          free.with_dissipation(
              [](const Exprs&, const Exprs&v, const Expr&) { return pow(v.norm(), 3) / 3; })}) {
        CHECK(gap(routh::accelerations(dragged, at_rest(2)), column({0, 0})) == 0);
        CHECK(gap(routh::acceleration_derivatives(dragged, at_rest(2)).by_velocity,
                  Matrix::Zero(2, 2)) == 0);
        CHECK(gap(routh::acceleration_derivatives(dragged, at_rest(2)).by_position,
                  diagonal({-2, -2})) == 0);
        CHECK(gap(routh::accelerations(dragged, State{column({0, 0}), column({3, 4})}),
                  column({-15, -20})) < 1e-14);
    }
    CHECK_REFUSED("NaN or infinity",
                  force_at(in_potential([](const Expr& x) { return sqrt(x); }), 0));
}

TEST_CASE("a branch that is not taken may be NaN") {
    const Nonlinear contact =
        in_potential([](const Expr& x) { return select(x > 0, pow(x, 2.5) + x * log(x), 0); });
    CHECK(force_at(contact, -1) == 0);
    CHECK(stiffness_at(contact, -1) == 0);
    CHECK(gap(force_at(contact, 1), -3.5) < 1e-15);
    CHECK_REFUSED(
        "NaN", force_at(in_potential([](const Expr& x) { return select(log(x) > 0, x, -x); }), -1));
}

TEST_CASE("Expr mixes with double in Eigen, and a returned expression of locals does not dangle") {
    Random random(1);
    const Matrix mass = random.definite(12);
    const Matrix stiffness = random.definite(12);
    const Vector force = random.matrix(12, 1);
    const Nonlinear large = routh::lagrangian(12, [&](const Exprs& q, const Exprs& v, const Expr&) {
        const Eigen::MatrixX<Expr> outer = q * q.transpose();
        const Expr kinetic = 0.5 * v.transpose() * mass * v;
        const Expr potential = (stiffness * outer).trace() / 4 + (outer * stiffness).trace() / 4;
        const Exprs pushed = (stiffness.cast<Expr>() * force) * 0.0 + force;
        return kinetic - potential + pushed.dot(q);
    });
    const State state = random.state(12);
    CHECK(gap(mass * routh::accelerations(large, state), force - stiffness * state.q) < 1e-12);

    const Eigen::Vector3d field(0, 0, 2);
    const routh::Lagrangian<3> charge =
        routh::lagrangian<3>([&](const auto& q, const auto& v, const auto& t) {
            const Eigen::Vector3<Expr> turned =
                Eigen::AngleAxis<Expr>(t, Eigen::Vector3<Expr>::UnitX()) * v;
            return turned.squaredNorm() / 2 + 0.5 * field.cross(q).dot(v);
        });
    const routh::State moving{Eigen::Vector3d(1, 2, 3), Eigen::Vector3d(4, 5, 6)};
    CHECK(gap(routh::accelerations(charge, moving, 0.7), moving.v.cross(field)) < 1e-13);
}

TEST_CASE("a sum of very many terms does not overflow the stack") {
    const Nonlinear system = in_potential([](const Expr& x) {
        Expr sum = 0;
        for (int i = 0; i < 100'000; ++i) {
            sum += x;
        }
        return sum;
    });
    CHECK(force_at(system, 0) == -100'000);
}

TEST_CASE("threads can record at once, and share one system") {
    const Nonlinear shared = pendulum_chain(3);
    const State state = Random(1).state(3);
    std::array<double, 4> errors{};
    std::array<Matrix, 4> slopes;
    std::vector<std::thread> threads;
    threads.reserve(errors.size());
    for (std::size_t k = 0; k < errors.size(); ++k) {
        threads.emplace_back([&, k] {
            slopes[k] = routh::acceleration_derivatives(shared, state).by_position;
            for (int i = 0; i < 20; ++i) {
                errors[k] += gap(routh::accelerations(pendulum_chain(3), state),
                                 chain_accelerations(state)) +
                             gap(routh::accelerations(shared, state), chain_accelerations(state));
            }
        });
    }
    for (std::size_t k = 0; k < errors.size(); ++k) {
        threads[k].join();
        CHECK(errors[k] < 1e-11);
        CHECK(gap(slopes[k], slopes[0]) == 0);
    }
}

} // namespace test
