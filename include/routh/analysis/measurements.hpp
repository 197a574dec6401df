#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/output.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

/// An Eigen vector or matrix that can also be given as a `std::vector`, a list in braces or one
/// number. Each of those is a column.
template <class Plain>
struct GivenNumbers : Plain {
    GivenNumbers() = default;
    GivenNumbers(double value) { take(&value, 1); }
    GivenNumbers(std::initializer_list<double> list) { take(list.begin(), std::ssize(list)); }
    GivenNumbers(const std::vector<double>& list) { take(list.data(), std::ssize(list)); }

    template <class Derived>
    GivenNumbers(const Eigen::DenseBase<Derived>& given) {
        const Eigen::MatrixXd whole = given;
        if constexpr (Plain::IsVectorAtCompileTime) {
            if (whole.rows() > 1 && whole.cols() > 1) {
                fail("the times are ", whole.rows(), " x ", whole.cols(), "; give a vector");
            }
            take(whole.data(), whole.size());
        } else {
            Plain::operator=(whole);
        }
    }

private:
    void take(const double* first, Eigen::Index count) {
        this->resize(count, 1);
        std::copy_n(first, count, this->data());
    }
};

} // namespace detail

/// One record for `fit`. Its numbers are Eigen vectors or matrices, `std::vector`s or lists in
/// braces.
struct Measurements {
    /// In s, in order, and none before `start_time`. They may be uneven, and may repeat.
    detail::GivenNumbers<Eigen::VectorXd> times = {};
    /// A row for each time. The columns are the `coordinates`, then the `rates`, and then the
    /// entries of the `outputs`.
    detail::GivenNumbers<Eigen::MatrixXd> values = {};
    /// The coordinates that were measured, and those whose rates were.
    std::vector<Eigen::Index> coordinates = {};
    std::vector<Eigen::Index> rates = {};
    std::vector<Output> outputs = {};
    /// The factor w of each squared residual: one number, one for each column, one for each time or
    /// one for each value. A weight of 0 marks a gap, whose value is not read and may be NaN.
    detail::GivenNumbers<Eigen::MatrixXd> weights = {};
    /// The standard deviation σ of the noise in the values' units, in the same shapes. Without it
    /// the standard errors come from the scatter of the residuals.
    detail::GivenNumbers<Eigen::MatrixXd> sigma = {};
    /// When the system was at its start, in s.
    double start_time = 0;
};

/// One of several runs of an experiment: its start, its record, and the values of any parameters
/// that were set for this run alone, such as a drive's frequency.
struct MeasuredRun {
    template <int M = Eigen::Dynamic>
    MeasuredRun(const State<double, M>& from, Measurements record,
                std::vector<std::pair<std::string, double>> settings = {})
        : start{from.q, from.v}, data(std::move(record)), parameters(std::move(settings)) {}

    State<double> start;
    Measurements data;
    std::vector<std::pair<std::string, double>> parameters;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
