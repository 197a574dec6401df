#pragma once

#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/generic_numbers.hpp>
#include <routh/analysis/detail/balance/linear_model.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// Kantorovich's test of a balance. The residual and its rounding ρ leave the position uncertain by
/// δ = S⁻¹ρ, where S is the stiffness at fixed momenta. If S changes by much of itself over δ, the
/// point may stand for a multiple root, as at a fold, and the sign of S proves nothing.
template <Real Scalar>
class StiffnessDoubt {
public:
    /// `kept` are the free coordinates that no symmetry moves. The columns of `cyclic`, in all free
    /// coordinates, are the directions whose momenta are conserved.
    StiffnessDoubt(const Linearisation<Scalar>& balance, std::vector<Index> kept,
                   Dense<Scalar> cyclic)
        : balance_(&balance), kept_(std::move(kept)), cyclic_(std::move(cyclic)),
          weights_(selected_entries(balance.forces.reduced_weights(), kept_)),
          stiffness_(stiffness_at(balance.forces)), factors_(stiffness_, weights_, weights_),
          load_(worst_load()), error_(factors_.solve(load_)) {}

    /// The largest frequency, in 1/s, that a mode whose stiffness is in doubt may have. It is zero
    /// if there is no such mode.
    Scalar frequency() const {
        Scalar found = 0;
        for (const Scalar sign : {1.0, -1.0}) {
            const Column<Scalar> step = moved(zeros<Scalar>(error_.size()), sign, error_);
            if (all_zero(step)) {
                break;
            }
            const Forces<Scalar> there = forces_at(step);
            if (frequency_in_doubt(there) > 0) {
                // A straight step climbs the wall of a stiff, curved valley, which the position's
                // error does not. A Newton step on the nonlinear part of the force leads back.
                const Column<Scalar> bend =
                    moved(moved(residual(there), -1, residual(balance_->forces)), 1,
                          times_vector(stiffness_, step));
                found = std::max(found, frequency_in_doubt(forces_at(
                                            moved(step, 1, factors_at(there).solve(bend)))));
            }
        }
        return found;
    }

private:
    /// At a multiple root δ changes by at least a third of itself.
    static constexpr Scalar firm_share = 0.2;
    /// ρ in units of ε times the terms of R. The margin of `rounding` would needlessly widen the
    /// range of a parameter in which there is no verdict.
    static constexpr Scalar roundings = 4;

    const Forces<Scalar>& base() const { return balance_->forces; }
    Index kept(Index k) const { return kept_[static_cast<std::size_t>(k)]; }
    Index group(Index k) const {
        return balance_->equations.group_of(base().free_coordinate(kept(k)));
    }

    /// V in δv = V δq, which keeps the momenta Zᵀ(M δv + G δq) of the cyclic directions Z.
    Dense<Scalar> rates_at_fixed_momenta(const Forces<Scalar>& forces) const {
        const Dense<Scalar> mass = part_of(forces, forces.mass_column(0), 1, 1);
        const Dense<Scalar> link =
            product(transposed(cyclic_), part_of(forces, forces.velocity_column(0), -1, 1));
        return product(cyclic_, product(inverse_of_mass(sandwich(cyclic_, mass, cyclic_)), link));
    }

    /// K + N + G V, in the kept coordinates.
    Dense<Scalar> stiffness_at(const Forces<Scalar>& forces) const {
        Dense<Scalar> whole = plus(part_of(forces, forces.position_column(0), 1, -1),
                                   part_of(forces, forces.position_column(0), -1, -1));
        if (cyclic_.cols() > 0) {
            whole = plus(whole, product(part_of(forces, forces.velocity_column(0), -1, -1),
                                        rates_at_fixed_momenta(forces)));
        }
        return selected_rows(selected_columns(whole, kept_), kept_);
    }

    Elimination<Scalar> factors_at(const Forces<Scalar>& forces) const {
        return {stiffness_at(forces), weights_, weights_};
    }

    Column<Scalar> residual(const Forces<Scalar>& forces) const {
        const BalanceEquations<Scalar>& equations = balance_->equations;
        return selected_entries(equations.reduced(forces, equations.residual(forces)), kept_);
    }

    /// The size of the terms of R, without the rounding of the positions. That moves all terms
    /// alike, and so is an error of q that S⁻¹ does not magnify.
    Column<Scalar> sizes_of_terms() const {
        const Dynamics& dynamics = balance_->equations.dynamics();
        Column<Scalar> sizes = columns_as<Column<Scalar>>(base().magnitudes, 0, 1);
        if (dynamics.callbacks.empty()) {
            const std::vector<Measured> own =
                dynamics.model->measured()(balance_->equations.point_of(base()), Positions::exact);
            for (Index i = 0; i < sizes.size(); ++i) {
                sizes[i] = std::min(sizes[i], own[static_cast<std::size_t>(i)].magnitude);
            }
        }
        return sizes;
    }

    /// ρ, with the signs that load the softest mode: those of one step of inverse iteration.
    Column<Scalar> worst_load() const {
        GenericNumbers number;
        Column<Scalar> load = residual(base());
        Column<Scalar> trial = load;
        for (Index k = 0; k < load.size(); ++k) {
            trial[k] = number() / weights_[k];
        }
        const Column<Scalar> soft = factors_.solve(trial);
        const Column<Scalar> sizes = sizes_of_terms();
        for (Index k = 0; k < load.size(); ++k) {
            Scalar terms = 0;
            for (Index i = 0; i < base().size(); ++i) {
                const Scalar share = abs(base().basis(i, kept(k)));
                terms += share > 0 ? share * sizes[i] : 0;
            }
            load[k] =
                (soft[k] < 0 ? -1 : 1) * (abs(load[k]) + roundings * epsilon<Scalar>() * terms);
        }
        return load;
    }

    /// The forces after a step of the kept coordinates, at fixed momenta.
    Forces<Scalar> forces_at(const Column<Scalar>& step) const {
        const Column<Scalar> free_step =
            times_vector(selected_columns(identity<Scalar>(base().basis.cols()), kept_), step);
        BalanceEquations<Scalar> equations = balance_->equations;
        if (cyclic_.cols() > 0) {
            const Column<Scalar> faster = times_vector(rates_at_fixed_momenta(base()), free_step);
            equations.rebind(equations.dynamics(),
                             moved(equations.rates(), 1, times_vector(base().basis, faster)));
        }
        const Column<Scalar> q = moved(base().q, 1, times_vector(base().basis, free_step));
        return equations.forces(equations.with_positions(balance_->z, q), equations.time(), true);
    }

    /// √(|ρ|/|δ|) in the metric of the masses, for the fastest group of coupled coordinates whose δ
    /// is not the same with the stiffness `there`.
    Scalar frequency_in_doubt(const Forces<Scalar>& there) const {
        if (there.free != base().free || !all_finite(there.values)) {
            return 0;
        }
        const Column<Scalar> other = factors_at(there).solve(load_);
        Column<Scalar> loads = zeros<Scalar>(base().size());
        Column<Scalar> errors = loads;
        Column<Scalar> changes = loads;
        for (Index k = 0; k < error_.size(); ++k) {
            const Index g = group(k);
            loads[g] = hypot(loads[g], load_[k] * weights_[k]);
            errors[g] = hypot(errors[g], error_[k] / weights_[k]);
            changes[g] = hypot(changes[g], (other[k] - error_[k]) / weights_[k]);
        }
        Scalar found = 0;
        for (Index g = 0; g < loads.size(); ++g) {
            if (errors[g] > 0 && changes[g] > firm_share * errors[g]) {
                found = std::max(found, sqrt(loads[g] / errors[g]));
            }
        }
        return found;
    }

    const Linearisation<Scalar>* balance_;
    std::vector<Index> kept_;
    Dense<Scalar> cyclic_;
    Column<Scalar> weights_;
    /// S and its factors, ρ and δ.
    Dense<Scalar> stiffness_;
    Elimination<Scalar> factors_;
    Column<Scalar> load_;
    Column<Scalar> error_;
};

} // namespace routh::detail
