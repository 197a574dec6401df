#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace routh::detail {

/// A change of coordinates q(y), with its derivatives. Each function takes a point with y, y' and
/// the parameters.
template <class...>
class ChartMap {
public:
    /// The recording is over y, and has the parameters.
    ChartMap(Recording recording, const std::vector<Expr>& positions)
        : n_(std::ssize(positions)), m_(static_cast<Index>(recording.size)) {
        Graph& g = recording.graph;
        Importer import_expr(recording);
        std::vector<Id> q;
        std::vector<Id> forces;
        for (const Expr& position : positions) {
            forces.push_back(g.leaf(Op::acceleration, q.size()));
            q.push_back(import_expr(position));
        }
        ForwardSweeps of_positions(g, q);
        const std::vector<Id> v =
            of_positions.along([&g](const Node& leaf) { return drift_of(g, leaf); });
        ForwardSweeps of_rates(g, v);
        ForwardSweeps of_forces(g, gradient(g, q, forces, Op::position, recording.size));
        const auto by_each = [&](ForwardSweeps& sweeps) {
            std::vector<Id> columns;
            for (std::size_t j = 0; j < recording.size; ++j) {
                columns = concatenated(std::move(columns), sweeps.by(Op::position, j));
            }
            return Evaluator(g, columns);
        };
        state_ = Evaluator(g, concatenated(q, v));
        jacobian_ = by_each(of_positions);
        rate_slopes_ = by_each(of_rates);
        force_slopes_ = by_each(of_forces);
    }

    State<double> state(const Point& point) const {
        const Dense<double> both = values(state_, point, n_, 2);
        return {columns_as<Column<double>>(both, 0, 1), columns_as<Column<double>>(both, 1, 1)};
    }

    /// J = ∂q/∂y.
    Dense<double> jacobian(const Point& point) const { return values(jacobian_, point, n_, m_); }

    /// Adds JᵀQ for a callback's force Q.
    void add_force(const Callback& callback, const Point& point, double* sum) const {
        add_product(transposed(jacobian(point)), force(callback, point).data(), sum);
    }

    /// Adds its derivatives by y, y' and t.
    void add_derivatives(const Callback& callback, Point point, double* sum) const {
        const State<double> at = state(point);
        Dense<double> given = zeros<double>(n_, 2 * n_ + 1);
        callback.add_derivatives({at.q.data(), at.v.data(), point.time}, given.data());
        const auto by_position = columns_as<Dense<double>>(given, 0, n_);
        const auto by_rate = columns_as<Dense<double>>(given, n_, n_);
        const Dense<double> j = jacobian(point);
        Dense<double> chained(n_, 2 * m_ + 1);
        set_columns(
            chained, 0,
            plus(product(by_position, j), product(by_rate, values(rate_slopes_, point, n_, m_))));
        set_columns(chained, m_, product(by_rate, j));
        set_columns(chained, 2 * m_, columns_as<Dense<double>>(given, 2 * n_, 1));
        add_scaled(1.0, product(transposed(j), chained).data(), m_ * (2 * m_ + 1), sum);
        const Column<double> load = force(callback, point);
        point.a = load.data();
        add_scaled(1.0, values(force_slopes_, point, m_, m_).data(), m_ * m_, sum);
    }

private:
    static Dense<double> values(const Evaluator& outputs, const Point& point, Index rows,
                                Index columns) {
        Dense<double> result(rows, columns);
        double* next = result.data();
        for (const auto& [value, magnitude] : outputs(point, Positions::exact)) {
            *next++ = unless_rounding(value, magnitude);
        }
        return result;
    }

    Column<double> force(const Callback& callback, const Point& point) const {
        const State<double> at = state(point);
        Column<double> result = zeros<double>(n_);
        callback.add_force({at.q.data(), at.v.data(), point.time}, result.data());
        return result;
    }

    /// The lengths of q and of y.
    Index n_;
    Index m_;
    /// q and v; J; ∂v/∂y; and ∂(JᵀQ)/∂y at a fixed Q, which the acceleration leaves hold.
    Evaluator state_;
    Evaluator jacobian_;
    Evaluator rate_slopes_;
    Evaluator force_slopes_;
};

} // namespace routh::detail
