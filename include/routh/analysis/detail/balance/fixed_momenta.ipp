#pragma once

#include <routh/analysis/detail/balance/find_balance.hpp>
#include <routh/analysis/detail/balance/fixed_momenta.hpp>
#include <routh/analysis/detail/balance/in_chart.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/nonlinear/detail/attitudes/angular_momenta.hpp>
#include <routh/nonlinear/detail/symmetry/reduced_model.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

namespace routh::detail {

/// The momenta of a chart's cyclic directions, from those of the system's symmetries. Each of those
/// directions is a combination of the symmetries, and its momentum is the same combination.
ROUTH_ENGINE
Eigen::VectorXd momenta_in_chart(const Dynamics& dynamics, const Chart& chart,
                                 const Eigen::MatrixXd& cyclic, const Eigen::VectorXd& given) {
    const State<double> at = chart.lifted(chart.state);
    const Dense<double> all = symmetries_at(dynamics, {at.q.data(), at.v.data()});
    const auto momenta = checked_vector<double, Eigen::Dynamic>("momenta", given, all.cols());
    if (cyclic.cols() != all.cols()) {
        fail("the system's turns are symmetries that do not commute, or two of their axes coincide "
             "in the guess; tilt the guess, or give the rates to steady_motion");
    }
    const Dense<double> own = chart.lifted(chart.state.q, cyclic);
    const Elimination<double> basis(all, filled<Column<double>>(all.rows(), 1, 1),
                                    filled<Column<double>>(all.cols(), 1, 1));
    Column<double> result(own.cols());
    for (Index k = 0; k < own.cols(); ++k) {
        result[k] = dot(basis.solve(columns_as<Column<double>>(own, k, 1)), momenta);
    }
    return result;
}

ROUTH_ENGINE
State<double> find_steady_at_momenta(const Dynamics& dynamics, const Eigen::VectorXd& guess,
                                     const Eigen::VectorXd& momenta) {
    State<double> found;
    in_chart(dynamics, {}, {guess, {}}, Given::guess, ChartStyle::symmetric,
             [&](const Chart& chart, const Balance& /*balance*/) {
                 ReducedModel model(NonlinearAccess::make(chart.dynamics), chart.state, 0, {});
                 model.set_momenta(
                     dynamics.description().attitudes.empty()
                         ? checked_vector<double, Eigen::Dynamic>("momenta", momenta,
                                                                  model.symmetries.count())
                         : momenta_in_chart(dynamics, chart, model.symmetries.columns, momenta));
                 found = chart.lifted(
                     model.lift(find_balance(dynamics_of(model.reduced), {}, model.start.q), 0));
             });
    return found;
}

} // namespace routh::detail
