#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// A state, a time and perhaps q'', as a user gave them.
struct GivenState {
    /// Throws `Error` unless each vector is finite and has an entry for each name.
    ROUTH_ENGINE
    void check(const std::vector<std::string>& names, const std::string& state = "state") const;

    /// Puts the `inputs` among the values of the parameters that have these names.
    ROUTH_ENGINE
    std::vector<double> with_inputs(const std::vector<std::string>& names,
                                    std::vector<double> values) const;

    /// The same for a system, which may be null.
    ROUTH_ENGINE
    SharedDynamics with_inputs(SharedDynamics dynamics) const;

    std::vector<double> q;
    std::vector<double> v;
    double time = 0;
    std::vector<double> a = {};
    bool has_accelerations = false;
    /// At a sample of a controlled path, the name and the value of each input.
    std::vector<std::pair<std::string, double>> inputs = {};
};

template <Real Scalar>
Column<Scalar> as_column(const std::vector<Scalar>& values) {
    Column<Scalar> column = zeros<Scalar>(std::ssize(values));
    std::copy(values.begin(), values.end(), column.data());
    return column;
}

template <int M>
GivenState given_state(const State<double, M>& state, double time) {
    return {{state.q.data(), state.q.data() + state.q.size()},
            {state.v.data(), state.v.data() + state.v.size()},
            time};
}

template <int M>
GivenState given_sample(const Trajectory<double, M>& path, std::size_t index) {
    GivenState given = given_state(path.state(index), path.time(index));
    for (const std::string& name : path.input_names()) {
        given.inputs.emplace_back(
            name, path.inputs()(static_cast<Index>(index), std::ssize(given.inputs)));
    }
    return given;
}

template <int M, class Vector>
GivenState given_state(const State<double, M>& state,
                       const Eigen::MatrixBase<Vector>& accelerations, double time) {
    if (accelerations.rows() > 1 && accelerations.cols() > 1) {
        fail("accelerations is ", accelerations.rows(), " x ", accelerations.cols(),
             "; give a vector");
    }
    const auto& plain = accelerations.eval();
    GivenState given = given_state(state, time);
    given.a.assign(plain.data(), plain.data() + plain.size());
    given.has_accelerations = true;
    return given;
}

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/outputs/given_state.ipp>
#endif
