// Written by routh::to_cpp. Change the model, not this file.
#pragma once
// NOLINTBEGIN

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

/// The system M(q, v, t) q'' = F(q, v, t). It needs only the standard library. A wrong name, value
/// or length throws std::invalid_argument.
class StoredPendulum {
public:
    using Scalar = double;
    static constexpr int routh_format = 1;
    static constexpr int size_at_compile_time = 1;

    StoredPendulum() { bind(); }

    static constexpr std::ptrdiff_t size() { return size_at_compile_time; }
    static constexpr bool depends_on_velocity() { return false; }
    static constexpr bool depends_on_time() { return false; }

    static const std::vector<std::string>& names() {
        static const std::vector<std::string> list{"q0"};
        return list;
    }

    static const std::vector<std::string>& parameter_names() {
        static const std::vector<std::string> list{"g"};
        return list;
    }

    static const std::vector<double>& breakpoints() {
        static const std::vector<double> list{};
        return list;
    }

    double parameter(const std::string& name) const { return parameters_[place_of(name)]; }

    [[nodiscard]] StoredPendulum with_parameter(const std::string& name, double value) const {
        require(std::isfinite(value), "a parameter is not finite; give a finite number");
        StoredPendulum copy = *this;
        copy.parameters_[place_of(name)] = value;
        copy.bind();
        return copy;
    }

    /// Writes q'' for anything indexable. Returns false, and q'' is then useless, if M is not clearly
    /// positive definite or a number is not finite.
    template <class Q, class V, class Result>
    bool accelerate([[maybe_unused]] const Q& q, [[maybe_unused]] const V& v,
                    [[maybe_unused]] double t, Result&& result) const {
        const double x7 = q[0];
        const double x12 = std::sin(x7);
        const double x14 = fixed_[0] * x12;
        const double x15 = -1.0 * x14;
        result[0] = x15;
        return std::isfinite(x15) &&
               0.9999999999999882 > 0;
    }

    /// x' for x = (q, v), as Odeint calls it. Throws std::domain_error where accelerate fails.
    template <class X, class Rate>
    void operator()(const X& x, Rate& rate, double t) const {
        require(static_cast<std::ptrdiff_t>(x.size()) == 2 * size() &&
                    static_cast<std::ptrdiff_t>(rate.size()) == 2 * size(),
                "an Odeint state has the wrong length; give the coordinates, then the rates");
        for (std::ptrdiff_t i = 0; i < size(); ++i) {
            rate.data()[i] = x.data()[size() + i];
        }
        if (!accelerate(x.data(), x.data() + size(), t, rate.data() + size())) {
            throw std::domain_error("the mass matrix is not definite, or an equation is not finite");
        }
    }

    /// M at a state whose q and v are Eigen vectors.
    template <class State>
    auto mass(const State& state, double t = 0) const {
        require(state.q.size() == size() && state.v.size() == size(),
                "the state has the wrong length; give an entry for each coordinate");
        auto matrix = (state.q * state.q.transpose()).eval();
        const auto terms = forces_and_mass(state.q.data(), state.v.data(), t);
        const double* entry = terms.data() + size();
        for (std::ptrdiff_t j = 0; j < size(); ++j) {
            for (std::ptrdiff_t i = j; i < size(); ++i) {
                matrix(i, j) = matrix(j, i) = *entry++;
            }
        }
        return matrix;
    }

    /// F, then the lower triangle of M by columns.
    std::array<double, 2> forces_and_mass([[maybe_unused]] const double* q,
            [[maybe_unused]] const double* v, [[maybe_unused]] double t) const {
        const double x7 = q[0];
        const double x12 = std::sin(x7);
        const double x14 = fixed_[0] * x12;
        const double x15 = -1.0 * x14;
        return {x15, 1.0};
    }

    /// L, dL/dt, the momenta p and the applied forces.
    std::array<double, 4> energy_terms([[maybe_unused]] const double* q,
            [[maybe_unused]] const double* v, [[maybe_unused]] double t) const {
        const double x7 = q[0];
        const double x8 = std::cos(x7);
        const double x2 = v[0];
        const double x3 = x2 * x2;
        const double x5 = 0.5 * x3;
        const double x9 = fixed_[0] * x8;
        const double x10 = x5 + x9;
        return {x10, 0.0, x2, 0.0};
    }

    /// p, p' and the triangle of M.
    std::array<double, 3> canonical_terms([[maybe_unused]] const double* q,
            [[maybe_unused]] const double* v, [[maybe_unused]] double t) const {
        const double x7 = q[0];
        const double x12 = std::sin(x7);
        const double x2 = v[0];
        const double x14 = fixed_[0] * x12;
        const double x15 = -1.0 * x14;
        return {x2, x15, 1.0};
    }

    /// The derivatives of F - M a by q, v and t, by columns.
    std::array<double, 3> residual_slopes([[maybe_unused]] const double* q,
            [[maybe_unused]] const double* v, [[maybe_unused]] double t, [[maybe_unused]] const double* a) const {
        const double x7 = q[0];
        const double x8 = std::cos(x7);
        const double x9 = fixed_[0] * x8;
        const double x23 = -1.0 * x9;
        return {x23, 0.0, 0.0};
    }

private:
    static double truth(bool holds, double a, double b) {
        return std::isunordered(a, b) ? a + b : static_cast<double>(holds);
    }
    static double sign(double a) { return truth(a > 0, a, 0) - truth(a < 0, a, 0); }
    static double quotient(double a, double b) { return a == 0 ? 0 : a / b; }
    static double select(double a, double b, double c) { return std::isnan(a) ? a : a != 0 ? b : c; }

    static void require(bool holds, const char* message) {
        if (!holds) {
            throw std::invalid_argument(message);
        }
    }

    static std::size_t place_of(const std::string& name) {
        for (std::size_t place = 0; place < parameter_names().size(); ++place) {
            if (parameter_names()[place] == name) {
                return place;
            }
        }
        throw std::invalid_argument("there is no parameter \"" + name + "\"; see parameter_names()");
    }

    void bind() {
        const double x6 = parameters_[0];
        fixed_[0] = x6;
    }

    std::array<double, 1> parameters_{9.81};
    std::array<double, 1> fixed_{};
};

// NOLINTEND
