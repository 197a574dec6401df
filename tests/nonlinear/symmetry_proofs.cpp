#include "support/mechanisms.hpp"

#include <routh/expression/detail/identities.hpp>

namespace test {
namespace {

using Shape = std::function<Expr(const Expr&)>;
using Field = std::function<Expr(const Expr&, const Expr&)>;

Nonlinear masses_in(const Field& potential) {
    return routh::lagrangian(2, [&](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        return v.squaredNorm() / 2 - potential(q[0], q[1]);
    });
}

/// Functions of u that vary only where u is of order 1.
std::vector<std::pair<std::string, Shape>> bumps() {
    const auto second_difference = [](const Shape& f) {
        return [f](const Expr& u) { return f(u + 1) - 2 * f(u) + f(u - 1); };
    };
    return {{"Gaussian", [](auto u) { return exp(-u * u); }},
            {"Lorentzian", [](auto u) { return 1 / (1 + u * u); }},
            {"high power", [](auto u) { return pow(1 + u * u, -70); }},
            {"sech", [](auto u) { return 1 / cosh(u); }},
            {"tanh", [](auto u) { return tanh(u + 1) - tanh(u - 1); }},
            {"erf", [](auto u) { return erf(u + 1) - erf(u - 1); }},
            {"atan", [](auto u) { return atan(u + 1) - atan(u - 1); }},
            {"atan2", [](auto u) { return atan2(1, u + 1) - atan2(1, u - 1); }},
            {"select", [](auto u) { return routh::select(u * u < 1, 1 - u * u, 0); }},
            {"max", [](auto u) { return pow(max(1 - abs(u), 0), 3); }},
            {"softplus", second_difference([](auto u) { return log1p(exp(u)); })},
            {"hat of roots", second_difference([](auto u) { return sqrt(u * u); })},
            {"cube roots", second_difference([](auto u) { return cbrt(u); })},
            {"two roots", [](auto u) { return sqrt(u * u + 4) - sqrt(u * u + 1); }},
            {"logarithms", [](auto u) { return log(u * u + 4) - log(u * u + 1); }}};
}

/// A turntable that carries a chain of bodies, under gravity along its axis.
Nonlinear crane(int links, const Shape& potential_of_turn) {
    routh::Mechanism<> parts(links + 1);
    routh::Frame<3> tip = routh::Frame<3>().rotated_z(parts.coordinate(0));
    for (Eigen::Index i = 1; i <= links; ++i) {
        tip = (i % 2 == 0 ? tip.rotated_x(parts.coordinate(i)) : tip.rotated_y(parts.coordinate(i)))
                  .translated({0.1, 0.2, -0.7});
        parts.add_body(1.3, {0.1, 0.2, 0.25}, tip);
    }
    return parts.set_gravity({0, 0, -9.81})
        .add_potential(potential_of_turn(parts.coordinate(0)))
        .build();
}

TEST_CASE("a bump breaks a symmetry, however far, narrow or weak it is") {
    struct Site {
        double centre, width, height;
    };
    for (const auto& bump : bumps()) {
        for (const Site site : {Site{777, 1e-3, 1}, Site{-3e9, 1e-4, 1e-40}}) {
            INFO(bump.first, " at ", site.centre);
            const auto at = [&](const Expr& x) {
                return site.height * bump.second((x - site.centre) / site.width);
            };
            CHECK(routh::symmetries(masses_in([&](auto x, auto y) {
                      return pow(x - y - 2, 2) + at(y);
                  })).cols() == 0);
            // A bump in the distance leaves the common shift.
            const Nonlinear pair = masses_in([&](auto x, auto y) { return at(x - 3 * y); });
            CHECK(gap(routh::symmetries(pair), column({3, 1})) == 0);
            CHECK(routh::are_symmetries_proved(pair));
        }
    }
}

TEST_CASE("a bump on a ring breaks the symmetry, also beside an identity that has no proof" *
          doctest::skip(is_slow_build)) {
    for (const auto& bump : bumps()) {
        INFO(bump.first);
        CHECK(routh::symmetries(masses_in([&](auto x, auto y) {
                  const Expr nothing = y * (log(1 + exp(x)) - x - log(1 + exp(-x)));
                  return nothing + 1e-20 * bump.second((hypot(x, y) - 5e4) / 1e-3);
              })).cols() == 0);
    }
}

TEST_CASE("a weak term is not lost beside a strong one") {
    CHECK(routh::symmetries(masses_in([](auto x, auto y) {
              return 1e20 * pow(x - y, 2) + 1e-20 * x * x;
          })).cols() == 0);
    // Two argon atoms and a Lennard-Jones wall, in SI units.
    const Nonlinear atoms = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        const Expr sixth = pow(3.4e-10 / q[0], 6);
        return 3.3e-26 * v.squaredNorm() - 10 * pow(q[1] - q[0] - 3.8e-10, 2) -
               6.6e-21 * sixth * (sixth - 1);
    });
    CHECK(routh::symmetries(atoms).cols() == 0);
    CHECK(routh::reduce(atoms, planar(4.2e-10, 8e-10)).removed().empty());
    CHECK_REFUSED("changes the Lagrangian", routh::noether_charge(atoms, [](auto, auto) {
                      return Eigen::Vector2<Expr>(1, 1);
                  }));
}

TEST_CASE("identities of powers, roots, and circular and hyperbolic functions are proved") {
    const std::vector<Field> without_y{
        [](auto x, auto y) { return x * (1 + sin(3 * y) - 3 * sin(y) + 4 * pow(sin(y), 3)); },
        [](auto x, auto y) { return sin(x + y + 0.3) * cos(y) - cos(x + y + 0.3) * sin(y); },
        [](auto x, auto y) { return x * (pow(cosh(y), 2) - pow(sinh(y), 2)); },
        [](auto x, auto y) { return exp(x + 1e9 * y) / exp(1e9 * y); },
        [](auto x, auto y) { return x * (pow(tanh(y - 1e6), 2) + pow(cosh(y - 1e6), -2)); },
        [](auto x, auto y) { return x * (pow(tan(y), 2) - 1 / pow(cos(y), 2)); },
        [](auto x, auto y) { return -1 / hypot(x * cos(y), x * sin(y)); },
        [](auto x, auto y) { return x * x + log(x * y) - log(y); },
        [](auto x, auto y) { return x * x + atan(y) + atan(1 / y); },
        [](auto x, auto y) { return x * (pow(y / hypot(x, y), 2) + pow(x / hypot(x, y), 2)); }};
    for (std::size_t i = 0; i < without_y.size(); ++i) {
        CAPTURE(i);
        CHECK(gap(routh::symmetries(masses_in(without_y[i])), column({0, 1})) == 0);
        CHECK(routh::are_symmetries_proved(masses_in(without_y[i])));
    }
}

TEST_CASE("a symmetry without a proof is found, and said to rest on samples") {
    const std::vector<Field> without_y{
        [](auto x, auto y) { return x * x + y * (log(1 + exp(x)) - x - log(1 + exp(-x))); },
        [](auto x, auto y) { return x * x + y * (erf(x) + erf(-x)); },
        [](auto x, auto y) { return x * x + asinh(sinh(y)) - y; },
        [](auto x, auto y) { return x * x + sqrt(x * y) - sqrt(x) * sqrt(y); }};
    const auto along_y = [](auto, auto) { return Eigen::Vector2<Expr>(0, 1); };
    for (std::size_t i = 0; i < without_y.size(); ++i) {
        CAPTURE(i);
        const Nonlinear system = masses_in(without_y[i]);
        CHECK(gap(routh::symmetries(system), column({0, 1})) == 0);
        CHECK_FALSE(routh::are_symmetries_proved(system));
    }
    const Nonlinear sampled = masses_in(without_y[0]);
    CHECK_FALSE(routh::noether_charge(sampled, along_y).is_proved());
    const auto reduced = routh::reduce(sampled, planar(1, 2, 0, 3));
    CHECK_FALSE(reduced.is_proved());
    CHECK(gap(routh::accelerations(reduced.system(), reduced.start())[0], -2) < 1e-14);

    const Nonlinear plain = masses_in([](auto x, auto) { return x * x; });
    CHECK(routh::noether_charge(plain, along_y).is_proved());
    CHECK(routh::reduce(plain, planar(1, 2)).is_proved());
}

TEST_CASE("the turn of a long spatial chain is proved to be cyclic, unless a weak term holds it") {
    const Nonlinear free = crane(6, [](auto) { return 0; });
    CHECK(routh::cyclic_coordinates(free) == std::vector<Eigen::Index>{0});
    CHECK(routh::are_symmetries_proved(free));
    CHECK(routh::symmetries(crane(2, [](auto turn) { return 1e-60 * cos(turn); })).cols() == 0);
}

TEST_CASE("a quarter turn leaves no rounding that would break a symmetry") {
    // A spinning rotor whose axis is brought upright by a quarter turn.
    routh::Mechanism<> parts(1);
    const auto rotor = routh::Frame<3>().rotated_x(pi / 2).rotated_y(parts.coordinate(0));
    parts.add_body(1, {0.1, 0.2, 0.25}, rotor.translated({0.3, 0, 0})).set_gravity({0, 0, -9.81});
    CHECK(routh::cyclic_coordinates(parts.build()) == std::vector<Eigen::Index>{0});
}

TEST_CASE("a long chain keeps its common shift, though its terms differ by many decades") {
    const Nonlinear chain = routh::lagrangian(12, [](const Exprs& q, const Exprs& v, const Expr&) {
        Expr sum = 3.3e-26 * v.squaredNorm();
        for (Eigen::Index i = 1; i < q.size(); ++i) {
            const Expr sixth = pow(3.4e-10 / (q[i] - q[i - 1]), 6);
            sum -= 6.6e-21 * sixth * (sixth - 1);
        }
        return sum;
    });
    CHECK(gap(routh::symmetries(chain), Vector::Ones(12)) == 0);
    CHECK(gap(routh::detail::shifts_of(routh::detail::dynamics_of(chain)).columns,
              Vector::Ones(12)) == 0);
}

TEST_CASE("<, <= and == are different comparisons") {
    using namespace routh::detail;
    Graph g;
    const Id x = g.leaf(Op::position, 0);
    const Id less = g.function(Op::less, x, Graph::one);
    const Id at_most = g.function(Op::less_equal, x, Graph::one);
    const Id equal = g.function(Op::equal, x, Graph::one);
    const auto is_zero = [&g](Id id) {
        const TestBench bench(g, {id}, 1, 0, {});
        return bench.provably_vanish(bench.outputs);
    };
    CHECK_FALSE(is_zero(g.subtract(less, equal)));
    CHECK_FALSE(is_zero(g.subtract(less, at_most)));
    CHECK(is_zero(g.subtract(g.add(less, equal), at_most)));
}

} // namespace
} // namespace test
