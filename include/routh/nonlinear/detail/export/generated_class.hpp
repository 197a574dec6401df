#pragma once

namespace routh::detail {

/// The text of a generated header, in which `to_cpp` fills in each @key@. Users keep such headers,
/// so what routh calls in a class of format 1 must go on working.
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

@open@/// The system M(q, v, t) q'' = F(q, v, t). It needs only the standard library. A wrong name, value
/// or length throws std::invalid_argument.
class @class@ {
public:
    using Scalar = double;
    static constexpr int routh_format = 1;
    static constexpr int size_at_compile_time = @size@;

    @class@() { bind(); }

    static constexpr std::ptrdiff_t size() { return size_at_compile_time; }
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
    /// positive definite or a number is not finite.
    template <class Q, class V, class Result>
    bool accelerate([[maybe_unused]] const Q& q, [[maybe_unused]] const V& v,
                    [[maybe_unused]] double t, Result&& result) const {
@accelerate@    }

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

} // namespace routh::detail
