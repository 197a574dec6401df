#pragma once

namespace routh::detail {

/// The text of a generated header, in which `to_cpp` fills in each @key@. Users keep such headers,
/// so what routh calls in a class of any format must go on working.
inline constexpr const char* generated_class =
    R"header(// Written by routh::to_cpp. Change the model, not this file.
#pragma once
// NOLINTBEGIN

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

@open@/// The system M(q, v, t) q'' = F(q, v, t)@constraint force@. It needs only the standard library.
/// A wrong name, value or length throws std::invalid_argument.
class @class@ {
public:
    using Scalar = double;
    static constexpr int routh_format = 2;
    static constexpr int size_at_compile_time = @size@;

    @class@() { bind(); }

    static constexpr std::ptrdiff_t size() { return size_at_compile_time; }
    static constexpr std::ptrdiff_t constraint_count() { return @constraint count@; }
    static constexpr bool depends_on_velocity() { return @by velocity@; }
    static constexpr bool depends_on_time() { return @by time@; }

    static const std::vector<std::string>& names() {
        static const std::vector<std::string> list{@names@};
        return list;
    }

    static const std::vector<std::string>& parameter_names() {
        static const std::vector<std::string> list{@parameter names@};
        return list;
    }

    static const std::vector<double>& breakpoints() {
        static const std::vector<double> list{@breakpoints@};
        return list;
    }

    double parameter(const std::string& name) const { return parameters_[place_of(name)]; }

    [[nodiscard]] @class@ with_parameter(const std::string& name, double value) const {
        require(std::isfinite(value), "a parameter is not finite; give a finite number");
        @class@ copy = *this;
        copy.parameters_[place_of(name)] = value;
        copy.bind();
        return copy;
    }

    /// Writes q'' for anything indexable. Returns false, and q'' is then useless, if M is not clearly
    /// positive definite, the constraints are near a loss of rank, or a number is not finite.
    template <class Q, class V, class Result>
    bool accelerate(const Q& q, const V& v, double t, Result&& result) const {
        return routh_solve<routh_math>(fixed_.data(), q, v, t, result) > 0;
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
            throw std::domain_error("the mass matrix is not definite@rank failure@, or an equation is not finite");
        }
    }

@mass@    // The other public members are for routh.

    /// The numbers that depend on the parameters alone.
    const std::array<double, @fixed count@>& routh_fixed() const { return fixed_; }

    /// `accelerate` for a Number that may be a SIMD vector. The result is positive where that is true.
    template <class Math, class Number, class Q, class V, class Result>
    static Number routh_solve([[maybe_unused]] const Number* fixed, [[maybe_unused]] const Q& q,
                              [[maybe_unused]] const V& v, [[maybe_unused]] const Number t, Result& result) {
@accelerate@    }

@functions@private:
@helpers@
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
@bind@    }

    [[maybe_unused]] std::array<double, @parameter count@> parameters_{@parameters@};
    [[maybe_unused]] std::array<double, @fixed count@> fixed_{};
};
@close@
// NOLINTEND
)header";

/// The member `mass`, from a function whose last outputs are the lower triangle of M.
inline constexpr const char* generated_mass =
    R"header(    /// M at a state whose q and v are Eigen vectors.
    template <class State>
    auto mass(const State& state, double t = 0) const {
        require(state.q.size() == size() && state.v.size() == size(),
                "the state has the wrong length; give an entry for each coordinate");
        auto matrix = (state.q * state.q.transpose()).eval();
        const auto terms = @mass function@(state.q.data(), state.v.data(), t);
        const double* entry = terms.data() + terms.size() - size() * (size() + 1) / 2;
        for (std::ptrdiff_t j = 0; j < size(); ++j) {
            for (std::ptrdiff_t i = j; i < size(); ++i) {
                matrix(i, j) = matrix(j, i) = *entry++;
            }
        }
        return matrix;
    }

)header";

/// The functions that the statements of `CppWriter` call, beside the standard ones. They follow
/// `apply` and `plain_sine_and_cosine`.
inline constexpr const char* generated_helpers =
    R"header(    static double truth(bool holds, double a, double b) {
        return std::isunordered(a, b) ? a + b : static_cast<double>(holds);
    }
    static double sign(double a) { return truth(a > 0, a, 0) - truth(a < 0, a, 0); }
    static double quotient(double a, double b) { return a == 0 ? 0 : a / b; }
    static double select(double a, double b, double c) { return std::isnan(a) ? a : a != 0 ? b : c; }

    struct routh_math {
        template <class Function, class... Operands>
        static double each(Function function, Operands... operands) { return function(operands...); }

        /// Sines and cosines by Cody and Waite's reduction and Taylor's series. The loop has no
        /// branch, so that it is vectorised.
        template <std::size_t Count>
        static void turn(const std::array<double, Count>& angles, std::array<double, Count>& sines,
                         std::array<double, Count>& cosines) {
            bool are_small = true;
            for (const double angle : angles) {
                are_small &= std::abs(angle) < 1e6;
            }
            if (!are_small) {
                for (std::size_t i = 0; i < Count; ++i) {
                    sines[i] = std::sin(angles[i]);
                    cosines[i] = std::cos(angles[i]);
                }
                return;
            }
            for (std::size_t i = 0; i < Count; ++i) {
                const double angle = angles[i];
                const int whole = static_cast<int>(angle * 0.6366197723675814 + std::copysign(0.5, angle));
                const double k = whole;
                const double r = angle - k * 0x1.921fb544p0 - k * 0x1.0b4611a6p-34 - k * 0x1.3198a2e037073p-69;
                const double r2 = r * r, r4 = r2 * r2, r8 = r4 * r4;
                const double odd = (r2 * (1.0 / 120) - 1.0 / 6) + r4 * (r2 * (1.0 / 362880) - 1.0 / 5040) +
                    r8 * ((r2 * (1.0 / 6227020800) - 1.0 / 39916800) +
                          r4 * (r2 * (1.0 / 355687428096000) - 1.0 / 1307674368000));
                const double even = (r2 * (1.0 / 24) - 0.5) + r4 * (r2 * (1.0 / 40320) - 1.0 / 720) +
                    r8 * ((r2 * (1.0 / 479001600) - 1.0 / 3628800) +
                          r4 * (r2 * (1.0 / 20922789888000) - 1.0 / 87178291200));
                const double sine = r + r * r2 * odd, cosine = 1 + r2 * even;
                const double along = (1 - (whole & 1)) * (1 - (whole & 2));
                const double across = (whole & 1) * (1 - (whole & 2));
                sines[i] = sine * along + cosine * across;
                cosines[i] = cosine * along - sine * across;
            }
        }
    };
)header";

} // namespace routh::detail
