#pragma once

#include <routh/analysis/detail/balance/in_chart.hpp>
#include <routh/analysis/detail/balance/linear_model.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/analysis/detail/balance/linearize_balance.hpp>
#include <routh/analysis/detail/balance/resting_tree.hpp>

#include <memory>
#include <optional>
#include <utility>

namespace routh::detail {

ROUTH_ENGINE
LinearLagrangian<double> linearize_balance(const Dynamics& dynamics, const Balance& balance,
                                           const Eigen::VectorXd& q, const Eigen::VectorXd& v) {
    if (RestTerms rest{true}; linearize_resting_tree(dynamics, balance, q, v, rest)) {
        auto terms = std::make_shared<Coefficients<double, Eigen::Dynamic>>();
        terms->mass.swap(rest.mass);
        terms->inverse_mass.swap(rest.inverse_mass);
        terms->stiffness.swap(rest.stiffness);
        terms->circulatory.swap(rest.circulatory);
        terms->damping.swap(rest.damping);
        terms->gyroscopic.swap(rest.gyroscopic);
        terms->force = zeros<double>(terms->mass.rows());
        terms->names = *rest.names;
        return LinearAccess::unchecked<LinearLagrangian<double>>(std::move(terms));
    }
    std::optional<LinearLagrangian<double>> model;
    in_chart(dynamics, balance, {q, v}, Given::balance, ChartStyle::body_axes,
             [&model](const Chart& chart, const Balance& own) {
                 const Linearisation<double> at(*chart.dynamics, own, chart.state.q, chart.state.v);
                 model.emplace(linear_model_with_inputs(at.smooth_forces(), chart.dynamics->names));
             });
    return std::move(model).value();
}

ROUTH_ENGINE
Eigen::MatrixXd basis_of_balance(const Dynamics& dynamics, const Balance& balance,
                                 const Eigen::VectorXd& q, const Eigen::VectorXd& v) {
    Eigen::MatrixXd basis;
    in_chart(dynamics, balance, {q, v}, Given::balance, ChartStyle::body_axes,
             [&basis](const Chart& chart, const Balance& own) {
                 const Linearisation<double> at(*chart.dynamics, own, chart.state.q, chart.state.v);
                 basis = chart.lifted(at.forces.q, at.forces.basis);
             });
    return basis;
}

} // namespace routh::detail
