#pragma once

#include <routh/core/scalar.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <array>
#include <complex>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

// Some inputs w and outputs of a model, in its working coordinates:
//
//     M y'' + (C + G) y' + (K + N + i H) y = Σ pattern · w^(k)
//     output = Σ weights · y^(k) + Σ factor · w^(k)
//
// For a support, w is its displacement, and there are two forms. In the absolute one y is the
// motion itself, and in the relative one it is what is left after influence · w.

namespace routh::detail {

/// A time derivative, times i for a load's imaginary part, i sgn ω for structural damping, or the
/// speed of a rotor for a gyroscopic term.
struct TimeOperator {
    enum Kind { plain, quadrature, loss, spin };

    int order = 0;
    Kind kind = plain;

    bool operator==(const TimeOperator&) const = default;
};

/// Its value on e^(iωt). The model's G is that at `speed` 1.
template <class...>
std::complex<double> value_at(const TimeOperator& by, double rate, double speed = 1) {
    std::complex<double> value = by.kind == TimeOperator::spin ? speed : 1;
    if (by.kind == TimeOperator::quadrature || by.kind == TimeOperator::loss) {
        value = {0, by.kind == TimeOperator::loss && rate < 0 ? -1.0 : 1.0};
    }
    for (int k = 0; k < abs(by.order); ++k) {
        value *= std::complex<double>(0, by.order > 0 ? rate : -1 / rate);
    }
    return value;
}

struct LoadTerm {
    Eigen::MatrixXd pattern;
    TimeOperator by;
};

struct InputChannel {
    std::string name;
    /// Null for a load.
    const SupportMotion* support = nullptr;
    /// Which derivative of a support's displacement is given.
    int order = 0;
    /// A support's influence vector.
    Eigen::VectorXd influence = {};
    /// A load has only the first. No term is zero.
    std::vector<LoadTerm> absolute = {};
    std::vector<LoadTerm> relative = {};
    /// A load in all coordinates.
    std::vector<LoadTerm> whole = {};
};

struct RowTerm {
    Weights weights;
    TimeOperator by;
};

/// What an input adds to an output by itself, in either form.
struct DirectTerm {
    std::size_t input = 0;
    TimeOperator by;
    double absolute = 0;
    double relative = 0;
    /// The total sizes of the terms of those two.
    double absolute_size = 0;
    double relative_size = 0;
};

struct OutputChannel {
    std::string name;
    std::vector<RowTerm> rows = {};
    std::vector<DirectTerm> directs = {};
};

struct Channels {
    std::vector<InputChannel> inputs;
    std::vector<OutputChannel> outputs;
};

/// The matrices that feel only the motion relative to a base, each with what it multiplies.
template <class...>
std::array<std::pair<const MatrixView*, TimeOperator>, 5> elastic_terms(const ModelData& model) {
    return {{{&model.whole->stiffness, {0}},
             {&model.whole->circulatory, {0}},
             {&model.hysteresis, {0, TimeOperator::loss}},
             {&model.whole->damping, {1}},
             {&model.whole->gyroscopic, {1, TimeOperator::spin}}}};
}

/// weights · y.
template <class Number>
Number weighted_sum(const Weights& weights, const Number* y) {
    Number sum = 0;
    for (const auto& [i, weight] : weights) {
        sum += weight * y[i];
    }
    return sum;
}

} // namespace routh::detail
