#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/analysis/detail/control/deviation.hpp>
#include <routh/analysis/detail/control/port_slopes.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/detail/polymorphic.hpp>
#include <routh/core/error.hpp>
#include <routh/core/plant.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/control/input_model.hpp>
#include <routh/nonlinear/detail/model/balance_constraints.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/echelon.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// Makes the `Plant` about a balance.
///
/// The displacements are δq = Z y, as in `linearize`, and (y, y') = T x. T is the identity unless
/// a steady motion has constraints on velocities, which are then solved for some of the rates.
template <class...>
class PlantMaker {
public:
    /// The arguments must outlive it.
    PlantMaker(const Dynamics& dynamics, const Balance& balance, const State<double>& state,
               const std::vector<std::size_t>& inputs, const std::vector<Expr>& outputs,
               const std::vector<std::string>& output_names)
        : dynamics_(&dynamics), output_names_(&output_names),
          linearisation_(dynamics, balance, state.q, state.v),
          forces_(linearisation_.smooth_forces()), model_(dynamics, inputs, outputs),
          slopes_(model_, linearisation_.equations, forces_, balance, output_names) {
        if (dynamics.is_constrained()) {
            solve_constraints(balance);
        }
        choose_states();
    }

    PlantMaker(const PlantMaker&) = delete;
    PlantMaker& operator=(const PlantMaker&) = delete;

    /// If there are no outputs, C and D have no rows.
    Plant plant() {
        const Index count = forces_.basis.cols();
        const Dense<double> inverse = inverse_of_reduced_mass();
        const Response to_inputs = response(slopes_.by_input);
        const Dense<double> accelerations =
            constraints_ ? selected_rows(to_inputs.accelerations, forces_.free)
                         : clean_product(inverse, selected_rows(slopes_.by_input, forces_.free));
        Dense<double> a = zeros<double>(2 * count, 2 * count);
        place(a, 0, count, identity<double>(count));
        place(a, count, 0, clean_product(inverse, reduced(forces_.position_column(0))));
        place(a, count, count, clean_product(inverse, reduced(forces_.velocity_column(0))));
        Dense<double> b = zeros<double>(2 * count, accelerations.cols());
        place(b, count, 0, accelerations);
        a = clean_product(a, expansion_);

        const Dense<double> felt = clean_product(slopes_.outputs_by_acceleration, forces_.basis);
        Plant result{selected_rows(a, kept_), selected_rows(b, kept_),
                     plus(clean_product(slopes_.outputs_by_state, to_state()),
                          product(felt, rows_of(a, count, count))),
                     plus(rows_of(slopes_.by_input, residual_count(), felt.rows()),
                          product(felt, accelerations))};
        if (!all_zero(slopes_.outputs_by_multiplier)) {
            require_determined_multipliers();
            const Response to_states = response(clean_product(state_residuals(), to_state()));
            result.c =
                plus(result.c, product(slopes_.outputs_by_multiplier, to_states.multipliers));
            result.d =
                plus(result.d, product(slopes_.outputs_by_multiplier, to_inputs.multipliers));
        }
        for (const Index k : kept_) {
            result.state_names.push_back(
                name_of(dynamics_->names, forces_.free_coordinate(k % count)) +
                (k < count ? "" : "'"));
        }
        return result;
    }

    /// The balance, and the entries of (q, v) that are states.
    OperatingPoint operating_point() const {
        OperatingPoint found{
            {forces_.q, linearisation_.equations.rates()}, forces_.a, point().time};
        const Index count = forces_.basis.cols();
        for (const Index k : kept_) {
            found.entries.push_back(forces_.free_coordinate(k % count) + (k < count ? 0 : size()));
        }
        return found;
    }

private:
    /// The changes of q'' and of λ, with a column for each cause.
    struct Response {
        Dense<double> accelerations;
        Dense<double> multipliers;
    };

    Index size() const { return forces_.size(); }
    Index residual_count() const { return std::ssize(model_.residuals); }
    Point point() const { return linearisation_.equations.point_of(forces_); }
    bool is_moving() const { return linearisation_.equations.is_moving(); }

    static void place(Dense<double>& matrix, Index row, Index column, const Dense<double>& block) {
        for (Index j = 0; j < block.cols(); ++j) {
            std::copy_n(column_of(block, j), block.rows(), column_of(matrix, column + j) + row);
        }
    }

    static Dense<double> rows_of(const Dense<double>& matrix, Index first, Index count) {
        return transposed(columns_as<Dense<double>>(transposed(matrix), first, count));
    }

    /// ZᵀA Z, for the block A of the forces that begins at the column `first`.
    Dense<double> reduced(Index first) const {
        Dense<double> block = zeros<double>(forces_.basis.cols(), forces_.basis.cols());
        for (Index k = 0; k < block.size(); ++k) {
            const auto [value, terms] = forces_.reduced(k % block.rows(), k / block.rows(), first);
            block.data()[k] = unless_rounding(value, terms);
        }
        return block;
    }

    Dense<double> inverse_of_reduced_mass() const {
        std::vector<std::string> names;
        names.reserve(forces_.free.size());
        for (const Index coordinate : forces_.free) {
            names.push_back(name_of(dynamics_->names, coordinate));
        }
        return inverse_of_mass(reduced(Forces<double>::mass_column(0)), names);
    }

    /// Brings a solver of its own to the contact state of the linearisation, by the same steps.
    void solve_constraints(const Balance& balance) {
        constraints_ = dynamics_->description().engine->balance(*dynamics_, point(), balance.held);
        Column<double> further = zeros<double>(size());
        dynamics_->add_callbacks(point(), further.data());
        Index changes = 4 * dynamics_->constraint_count();
        do {
            constraints_->solve(point(), further, true);
        } while (changes-- > 0 && constraints_->mend());
    }

    /// To changes of the `whole_residuals`, in the first rows of `causes`. Without constraints it
    /// is zero.
    Response response(Dense<double> causes) {
        const Index count = dynamics_->constraint_count();
        Response found{zeros<double>(size(), causes.cols()), zeros<double>(count, causes.cols())};
        Column<double> accelerations;
        Column<double> multipliers;
        for (Index j = 0; j < causes.cols() && constraints_; ++j) {
            // At rest no constraint has a bias, also where time is frozen.
            if (!is_moving()) {
                std::fill_n(column_of(causes, j) + model_.first_acceleration(), count, 0.0);
            }
            constraints_->differentiate(column_of(causes, j), accelerations, multipliers);
            std::copy_n(accelerations.data(), size(), column_of(found.accelerations, j));
            std::copy_n(multipliers.data(), count, column_of(found.multipliers, j));
        }
        return found;
    }

    /// [∂R/∂q, ∂R/∂v], with the callbacks' part.
    Dense<double> state_residuals() const {
        Dense<double> own = zeros<double>(size(), 2 * size() + 1);
        dynamics_->add_callback_derivatives(point(), own.data());
        Dense<double> all = zeros<double>(residual_count(), 2 * size());
        place(all, 0, 0, columns_as<Dense<double>>(own, 0, 2 * size()));
        return plus(all, slopes_.residuals_by_state);
    }

    /// ∂s/∂q (from the column 0) or ∂s/∂v (from the column n), for the constraints' speeds s.
    Dense<double> speed_slopes(Index first) const {
        return rows_of(columns_as<Dense<double>>(slopes_.residuals_by_state, first, size()),
                       model_.first_speed(), dynamics_->constraint_count());
    }

    /// The length of each row of G, in the metric of the masses.
    Column<double> row_sizes() const {
        const Dense<double> g = speed_slopes(size());
        Column<double> sizes = zeros<double>(g.rows());
        for (Index k = 0; k < g.size(); ++k) {
            double& length = sizes[k % g.rows()];
            length = std::hypot(length, g.data()[k] * forces_.weight(k / g.rows()));
        }
        return sizes;
    }

    /// The echelon form of some rows of G · basis.
    Echelon<> echelon_of(const std::vector<Index>& rows, const Dense<double>& basis,
                         const Column<double>& weights) const {
        const Column<double> sizes = row_sizes();
        Eigen::VectorX<bool> chosen = filled<Eigen::VectorX<bool>>(sizes.size(), 1, 0);
        for (const Index i : rows) {
            chosen[i] = sizes[i] > 0;
        }
        Echelon<> echelon;
        echelon.start(transposed(clean_product(speed_slopes(size()), basis)), chosen, sizes,
                      weights);
        echelon.reduce();
        return echelon;
    }

    /// Sets `kept_` and `expansion_`, from (∂s/∂q) Z y + G Z y' = 0 in the rows that roll.
    void choose_states() {
        const Index count = forces_.basis.cols();
        std::vector<Index> rolling = forces_.holding;
        std::erase_if(rolling, [this](Index row) {
            return !is_moving() || binds_positions(dynamics_->constraints().kind(row));
        });
        if (rolling.empty()) {
            kept_ = indices(2 * count);
            expansion_ = identity<double>(2 * count);
            return;
        }
        const Echelon<> echelon = echelon_of(rolling, forces_.basis, forces_.reduced_weights());
        std::vector<Index> free_rates;
        Dense<double> rates;
        echelon.null_space(free_rates, rates);
        kept_ = indices(count);
        for (const Index k : free_rates) {
            kept_.push_back(count + k);
        }
        expansion_ = zeros<double>(2 * count, std::ssize(kept_));
        place(expansion_, 0, 0, identity<double>(count));
        place(expansion_, count, count, rates);
        const Dense<double> by_position = clean_product(speed_slopes(0), forces_.basis);
        Column<double> caused;
        for (Index k = 0; k < count; ++k) {
            echelon.solve(-1, column_of(by_position, k), nullptr, caused);
            std::copy_n(caused.data(), count, column_of(expansion_, k) + count);
        }
    }

    /// The matrix that takes x to (δq, δv).
    Dense<double> to_state() const {
        const Dense<double>& z = forces_.basis;
        Dense<double> both = zeros<double>(2 * z.rows(), 2 * z.cols());
        place(both, 0, 0, z);
        place(both, z.rows(), z.cols(), z);
        return clean_product(both, expansion_);
    }

    /// Throws if an output changes with a self-stress, that is, with multipliers that together
    /// exert no force.
    void require_determined_multipliers() const {
        Column<double> weights = zeros<double>(size());
        for (Index k = 0; k < linearisation_.equations.size(); ++k) {
            const Index j = linearisation_.equations.coordinate(k);
            weights[j] = forces_.weight(j);
        }
        const Echelon<> echelon = echelon_of(forces_.holding, identity<double>(size()), weights);
        const Dense<double>& slopes = slopes_.outputs_by_multiplier;
        const Column<double> sizes = row_sizes();
        for (const Index stress : echelon.waiting()) {
            for (Index row = 0; row < slopes.rows(); ++row) {
                double sum = 0;
                double terms = 0;
                for (const Index i : forces_.holding) {
                    sum += slopes(row, i) * echelon.share(stress, i);
                    terms += sizes[i] > 0 ? std::abs(slopes(row, i)) / sizes[i] : 0;
                }
                if (std::abs(sum) > tolerance::negligible * terms) {
                    fail("the output ", name_of(*output_names_, row),
                         " has a multiplier that is not unique, since ",
                         model_.describe(model_.first_speed() + stress),
                         ", is redundant; remove that, or take the sum of the forces");
                }
            }
        }
    }

    const Dynamics* dynamics_;
    const std::vector<std::string>* output_names_;
    Linearisation<double> linearisation_;
    Forces<double> forces_;
    InputModel<> model_;
    PortSlopes<> slopes_;
    Polymorphic<BalanceConstraints> constraints_;
    /// The entries of (y, y') that are states.
    std::vector<Index> kept_;
    /// T.
    Dense<double> expansion_;
};

} // namespace routh::detail
