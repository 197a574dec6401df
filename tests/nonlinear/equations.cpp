#include "support/formula.hpp"
#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <sstream>
#include <string>

namespace test {
namespace {

/// The largest difference between the two sides of a printed equation, at a random state.
double printed_error(const Nonlinear& system) {
    const State state = Random(7).state(system.size());
    const Vector a = routh::accelerations(system, state, 0.4);
    Formula::Values values{{"t", 0.4}};
    Eigen::Index i = 0;
    for (const std::string& name : system.names()) {
        values.insert({{name, state.q[i]}, {name + "'", state.v[i]}, {name + "''", a[i]}});
        ++i;
    }
    for (const std::string& name : system.parameter_names()) {
        values[name] = system.parameter(name);
    }
    std::vector<std::string> lines;
    std::istringstream text(routh::equations_text(system));
    for (std::string line; std::getline(text, line);) {
        lines.push_back(line);
    }
    Vector errors(system.size());
    i = system.size() - std::ssize(lines);
    for (const std::string& line : lines) {
        const std::string left = line.substr(0, line.find(" = "));
        const double right = Formula::evaluate(line.substr(left.size() + 3), values);
        if (i < 0) {
            values[left] = right;
        } else {
            errors[i] = Formula::evaluate(left, values) - right;
        }
        ++i;
    }
    return gap(errors, Vector::Zero(system.size()));
}

Nonlinear spatial_chain(int links) {
    routh::Mechanism<> parts(2 * links);
    routh::Frame<3> tip;
    for (Eigen::Index i = 0; i < links; ++i) {
        tip = tip.rotated_x(parts.coordinate(2 * i))
                  .rotated_y(parts.coordinate(2 * i + 1))
                  .translated({0, 0, -parameter("w", 0.5)});
        parts.add_body(1, {0.1, 0.2, 0.25}, tip);
    }
    return parts.set_gravity({0, 0, -9.81}).build();
}

} // namespace

TEST_CASE("the pulley's equations read as its matrices do") {
    CHECK(routh::equations_text(pulley_from_geometry()) ==
          "(M + 3*m)*x1'' + m*x2'' + k1*x1 = g*(M + 3*m)\n"
          "m*x1'' + m*x2'' + 2*a*m*phi'' + k2*x2 = m*g\n"
          "2*a*m*x2'' + a^2*(2*M + 6*m)*phi'' = 0\n");
    CHECK(routh::equations_latex(pulley_from_geometry()) == R"(\begin{aligned}
\left(M + 3 m\right) \ddot{x}_{1} + m \ddot{x}_{2} + k_{1} x_{1} &= g \left(M + 3 m\right) \\
m \ddot{x}_{1} + m \ddot{x}_{2} + 2 a m \ddot{\phi} + k_{2} x_{2} &= m g \\
2 a m \ddot{x}_{2} + a^{2} \left(2 M + 6 m\right) \ddot{\phi} &= 0
\end{aligned}
)");
}

TEST_CASE("a double pendulum's equations have their angles folded") {
    CHECK(routh::equations_text(pendulum_chain(2).with_names({"a", "b"})) ==
          "2*a'' + cos(a - b)*b'' + sin(a - b)*b'^2 + 19.62*sin(a) = 0\n"
          "cos(a - b)*a'' + b'' - sin(a - b)*a'^2 + 9.81*sin(b) = 0\n");
}

TEST_CASE("printed equations hold when they are evaluated") {
    CHECK(printed_error(pulley_from_geometry()) < 1e-12);
    CHECK(printed_error(pendulum_chain(5)) < 1e-12);
    CHECK(printed_error(spatial_chain(1)) < 1e-12);
    CHECK(printed_error(routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& t) {
              return exp(-t) * sqrt(4 + v.squaredNorm()) / 3 +
                     v[0] * sin(1 - q[1]) * cos(q[0] - t) - 1 / (q.norm() + parameter("c", 2)) +
                     select(q[0] < t, pow(2 + q[1], 1.3), q[0]) +
                     1e-7 * q[0] / (parameter("d", 3) * q[1]);
          })) < 1e-12);
}

TEST_CASE("a system too large to expand prints with named subexpressions" *
          doctest::skip(is_slow_build)) {
    const Nonlinear system = spatial_chain(4);
    const std::string printed = routh::equations_text(system);
    CHECK(printed.starts_with("ww1 = "));
    CHECK(printed.size() < 200'000);
    CHECK(printed_error(system) < 1e-10);
}

TEST_CASE("different names never print as one symbol") {
    // x'' = k, with y held at zero and a numeric force.
    const auto system = [](const std::string& x, const std::string& k) {
        return routh::lagrangian(2,
                                 [&](const Exprs& q, const Exprs& v, const Expr& t) {
                                     return v.squaredNorm() / 2 + parameter(k, 1) * q[0] + t * q[1];
                                 })
            .with_names({x, "y"})
            .with_holonomic([](auto q, auto) { return q[1]; })
            .with_numeric_force([](const Vector& q, const Vector&, double) { return q; });
    };
    const auto text = [&](const std::string& x, const std::string& k) {
        const std::string all = routh::equations_text(system(x, k));
        return all.substr(0, all.find(" + Q_"));
    };
    CHECK(text("x", "x'") == "x'' = `x'`");
    CHECK(text("x ", "x") == "`x `'' = x");
    CHECK(text("x", "x - y") == "x'' = `x - y`");
    CHECK(text("x", "Q_y") == "x'' = `Q_y`");
    CHECK(text("x", "2.5") == "x'' = `2.5`");
    CHECK(text("x", "\n") == "x'' = `\\012`");
    CHECK(text("x-pos", "k'") == "x-pos'' = k'");

    const auto latex = [&](const std::string& x, const std::string& k) {
        const std::string all = routh::equations_latex(system(x, k));
        return all.substr(0, all.find(" + Q_")).substr(all.find('\n') + 1);
    };
    CHECK(latex("x1", "x_1") == R"(\ddot{x}_{1} &= \texttt{x{\char95}1})");
    CHECK(latex("x_", "x") == R"(\ddot{\texttt{x{\char95}}} &= x)");
    CHECK(latex("x", "lambda_0") == R"(\ddot{x} &= \texttt{lambda{\char95}0})");
    CHECK(latex("x", "t_") == R"(\ddot{x} &= \texttt{t{\char95}})");
    CHECK(latex("x", "Q_y") == R"(\ddot{x} &= \texttt{Q{\char95}y})");
    CHECK(latex("x", "7") == R"(\ddot{x} &= \texttt{7})");
    CHECK(latex("a b", "a  b") == R"(\ddot{\text{a b}} &= \texttt{a{\char32}{\char32}b})");
    CHECK(latex("x_1", "k_") == R"(\ddot{x}_{1} &= k)");
}

TEST_CASE("a generated class cannot have a name that is taken") {
    const Nonlinear system = in_potential([](const Expr& x) { return x * x; });
    CHECK_REFUSED("class is a keyword", routh::to_cpp(system, "class"));
    CHECK_REFUSED("not is a keyword", routh::to_cpp(system, "lab::not::Spring"));
    for (const char* name : {"NAN", "M_PI_2", "lab::errno", "EDOM::Spring", "INT32_MAX"}) {
        CHECK_REFUSED("is a macro", routh::to_cpp(system, name));
    }
    for (const char* name : {"std", "lab::std::Spring", "system::Spring", "FILE", "sinf::A"}) {
        CHECK_REFUSED("in the standard library", routh::to_cpp(system, name));
    }
    for (const char* name : {"mass", "lab::Scalar", "bind", "value"}) {
        CHECK_REFUSED("within the generated class", routh::to_cpp(system, name));
    }
    for (const char* name : {"mass::Spring", "lab::system", "ELBOW", "M_Pendulum", "spring_t"}) {
        CHECK_NOTHROW(routh::to_cpp(system, name));
    }
}

TEST_CASE("names stay text in LaTeX, and a numeric force is shown") {
    const Nonlinear system =
        in_potential([](const Expr& x) { return parameter("k_50%", 1) * x / 3; })
            .with_names({"drop"})
            .with_numeric_force([](const Vector&, const Vector&, double t) { return t; });
    CHECK_REFUSED("two things", routh::equations_text(system.with_names({"k_50%"})));
    CHECK(routh::equations_text(system) == "drop'' = -k_50%/3 + Q_drop\n");
    CHECK(routh::equations_latex(system).find(
              R"(\ddot{\text{drop}} &= -\frac{k_{\text{50{\char37}}}}{3} + Q_{\text{drop}})") !=
          std::string::npos);
}

} // namespace test
