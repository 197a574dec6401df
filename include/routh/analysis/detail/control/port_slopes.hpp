#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/generic_numbers.hpp>
#include <routh/analysis/detail/control/slope_table.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/series.hpp>
#include <routh/nonlinear/detail/control/input_model.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The derivatives of the `whole_residuals` R and the outputs y at a balance. Making it checks that
/// they exist and are constant, and that no input's rate enters.
template <class...>
class PortSlopes {
public:
    PortSlopes(const InputModel<>& model, const BalanceEquations<double>& equations,
               const Forces<double>& forces, const Balance& balance,
               const std::vector<std::string>& output_names)
        : model_(&model), equations_(&equations), forces_(&forces), balance_(&balance),
          output_names_(&output_names), rows_(concatenated(model.residuals, model.outputs)),
          q_(widened(forces.q)), v_(widened(equations.rates())), a_(widened(forces.a)) {
        const Index inputs = std::ssize(model.inputs);
        for (Index k = 0; k < inputs; ++k) {
            q_[forces.size() + k] = model.parameters[model.inputs[static_cast<std::size_t>(k)]];
        }
        std::vector<Leaf> leaves;
        for (const auto& [kind, count] :
             {std::pair(Op::position, forces.size()), std::pair(Op::velocity, forces.size()),
              std::pair(Op::acceleration, forces.size()),
              std::pair(Op::multiplier, model.dynamics->constraint_count())}) {
            for (Index j = 0; j < count; ++j) {
                leaves.emplace_back(kind, static_cast<std::size_t>(j));
            }
        }
        add_outputs(leaves);
        by_input = zeros<double>(std::ssize(rows_), inputs);
        for (Index k = 0; k < inputs; ++k) {
            add_input(k);
        }
        leaves.resize(static_cast<std::size_t>(2 * forces.size()));
        if (!forces.holding.empty() || !all_zero(outputs_by_multiplier)) {
            add_residuals(leaves);
        }
    }

    /// ∂R/∂u, and below it ∂y/∂u.
    Dense<double> by_input;
    /// [∂y/∂q, ∂y/∂v].
    Dense<double> outputs_by_state;
    Dense<double> outputs_by_acceleration;
    Dense<double> outputs_by_multiplier;
    /// [∂R/∂q, ∂R/∂v] without the callbacks, if a constraint holds or an output has a multiplier.
    Dense<double> residuals_by_state;

private:
    using Leaf = SlopeTable<>::Leaf;

    Index residual_count() const { return std::ssize(model_->residuals); }

    /// With a zero for each input.
    Column<double> widened(const Column<double>& own) const {
        Column<double> all = zeros<double>(own.size() + std::ssize(model_->inputs));
        std::copy_n(own.data(), own.size(), all.data());
        return all;
    }

    Point point_at(const Column<double>& q, double delay) const {
        return {q.data(),
                v_.data(),
                equations_->time() + delay,
                a_.data(),
                model_->parameters.data(),
                forces_->multipliers.data()};
    }

    /// The two sides of a generic line that the constraints allow. An `input`, unless it is −1,
    /// changes along it too.
    std::array<Departure, 2> sides(Index input) const {
        GenericNumbers number;
        const auto direction = [&] {
            Column<double> shares = forces_->reduced_weights();
            const double length = one_norm(shares);
            for (double& share : shares) {
                share *= number() / length;
            }
            return widened(times_vector(forces_->basis, shares));
        };
        Column<double> by_q = direction();
        const Column<double> by_v = direction();
        if (input >= 0) {
            by_q[forces_->size() + input] = 1;
        }
        std::array<Departure, 2> both;
        for (Index i = 0; i < by_q.size(); ++i) {
            for (const double sign : {1.0, -1.0}) {
                Departure& side = both[sign > 0 ? 0 : 1];
                side.q.push_back(Series::monomial(sign * by_q[i], 1));
                side.v.push_back(Series::monomial(sign * by_v[i], 1));
            }
        }
        return both;
    }

    SlopeTable<> table(const std::vector<Id>& rows, const std::vector<Leaf>& leaves,
                       Index input = -1) const {
        return {model_->graph, rows, leaves, point_at(q_, 0), sides(input)};
    }

    /// A row of R, or past them an output, in the user's terms.
    std::string describe(Index row) const {
        return row < residual_count()
                   ? model_->describe(row)
                   : "the output " + name_of(*output_names_, row - residual_count());
    }

    /// Whether a row has an effect. A held coordinate's force has none, nor has an open contact, or
    /// the limit of a friction that sticks.
    bool matters(Index row) const {
        if (row >= residual_count()) {
            return true;
        }
        if (row < forces_->size()) {
            return std::count(balance_->held.begin(), balance_->held.end(), row) == 0;
        }
        const Index constraint = model_->constraint_in(row);
        const bool holds =
            std::count(forces_->holding.begin(), forces_->holding.end(), constraint) > 0;
        if (row < model_->first_acceleration()) {
            return !holds;
        }
        return holds || (row >= model_->first_speed() &&
                         model_->dynamics->constraints().kind(constraint) == ConstraintKind::slip);
    }

    /// The first row of a table that `matters` and whose derivatives change along the balance, or
    /// −1. Its rows are those from `first` on, and only those from `checked` on are looked at.
    Index first_changing(const SlopeTable<>& slopes, Index first, Index checked) const {
        if (!equations_->is_moving() && balance_->time) {
            return -1;
        }
        Departure motion{.time = Series::monomial(1, 1)};
        for (const double rate : v_) {
            motion.q.push_back(Series::monomial(rate, 1));
        }
        auto [lengths, may_switch] = scales_along(slopes.evaluator(), point_at(q_, 0), motion);
        if (may_switch || lengths.empty()) {
            lengths.push_back(1);
        }
        for (const double length : lengths) {
            // Neither is a simple multiple of the other, or a whole period.
            for (const double delay : {0.618033989 * length, 11.3137085 * length}) {
                const std::vector<char> changes =
                    slopes.changes_at(point_at(moved(q_, delay, v_), delay));
                for (Index row = checked; row < first + std::ssize(changes); ++row) {
                    if (changes[static_cast<std::size_t>(row - first)] != 0 && matters(row)) {
                        return row;
                    }
                }
            }
        }
        return -1;
    }

    [[noreturn]] void refuse_change(const std::string& culprit) const {
        fail(culprit, " changes with time, so it has no constant linear form; ",
             equations_->is_moving() ? "give it in axes that move with the system"
                                     : "set Balance::time to freeze it at one instant");
    }

    void add_input(Index k) {
        const std::size_t u = model_->coordinate_of(k);
        const SlopeTable<> found =
            table(rows_, {{Op::position, u}, {Op::velocity, u}, {Op::acceleration, u}}, k);
        const Dense<double>& slopes = found.slopes();
        for (Index row = 0; row < slopes.rows(); ++row) {
            if (!matters(row)) {
                continue;
            }
            if (!found.is_smooth(row)) {
                fail(describe(row), " has a kink, a jump or no finite slope in the input \"",
                     model_->input_name(k), "\" at its present value; linearise about another");
            }
            if (std::abs(slopes(row, 1)) + std::abs(slopes(row, 2)) > 0) {
                model_->refuse_rate(k, describe(row));
            }
            by_input(row, k) = slopes(row, 0);
        }
        if (const Index row = first_changing(found, 0, 0); row >= 0) {
            refuse_change(
                text("the effect of the input \"", model_->input_name(k), "\" on ", describe(row)));
        }
    }

    void add_outputs(const std::vector<Leaf>& leaves) {
        const SlopeTable<> found = table(model_->outputs, leaves);
        for (Index row = 0; row < found.slopes().rows(); ++row) {
            if (!found.is_smooth(row)) {
                fail(describe(residual_count() + row),
                     " has a kink, a jump or no finite slope at this state, and so no linear form; "
                     "give a smooth one, such as a component in place of a length");
            }
        }
        if (const Index row = first_changing(found, residual_count(), residual_count()); row >= 0) {
            refuse_change(describe(row));
        }
        const Dense<double>& slopes = found.slopes();
        const Index n = forces_->size();
        outputs_by_state = columns_as<Dense<double>>(slopes, 0, 2 * n);
        outputs_by_acceleration = columns_as<Dense<double>>(slopes, 2 * n, n);
        outputs_by_multiplier = columns_as<Dense<double>>(slopes, 3 * n, slopes.cols() - 3 * n);
    }

    void add_residuals(const std::vector<Leaf>& leaves) {
        const SlopeTable<> found = table(model_->residuals, leaves);
        residuals_by_state = found.slopes();
        if (all_zero(outputs_by_multiplier)) {
            return;
        }
        // The motion may be steady although the axes of a constraint turn.
        if (const Index row = first_changing(found, 0, model_->first_speed()); row >= 0) {
            refuse_change("the multiplier of " + describe(row) + ",");
        }
    }

    const InputModel<>* model_;
    const BalanceEquations<double>* equations_;
    const Forces<double>* forces_;
    const Balance* balance_;
    const std::vector<std::string>* output_names_;
    /// R and then y.
    std::vector<Id> rows_;
    /// The balance, in the coordinates of the model.
    Column<double> q_;
    Column<double> v_;
    Column<double> a_;
};

} // namespace routh::detail
