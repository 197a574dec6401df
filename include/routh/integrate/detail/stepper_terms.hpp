#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/mass_failure.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/stepper_fit.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/pattern_ldlt.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

// What routh's own steppers ask of a system beyond its accelerations.

namespace routh::detail {

/// Keeps a mass matrix, and solves with it without allocating.
template <Real Scalar>
class MassSolver {
public:
    /// From the lower triangle.
    void set(const Scalar* lower, Index size) {
        values_.assign(lower, lower + triangle_size(size));
        size_ = size;
        plan_ = nullptr;
        is_factored_ = false;
    }

    /// From the nonzeros of that triangle, at the places of a plan.
    void set(const std::shared_ptr<const PatternLdlt<>>& plan, const Scalar* values) {
        values_.assign(values, values + plan->places().size());
        size_ = static_cast<Index>(plan->size());
        plan_ = plan;
        is_factored_ = false;
    }

    /// Overwrites b with M⁻¹ b. The other arguments are for the error if that cannot be done.
    void solve(Scalar* b, const Scalar& time, const Scalar* q, const Scalar* v,
               const std::vector<std::string>& names) {
        if (values_.empty()) {
            return;
        }
        solution_.assign(b, b + size_);
        is_factored_ = plan_ ? solve_sparse() : solve_dense();
        if (is_factored_ && all_finite(solution_)) {
            std::copy(solution_.begin(), solution_.end(), b);
        } else {
            solve_mass_or_stop(triangle().data(), b, time, q, v, names);
        }
    }

    /// Overwrites each column b of a matrix with M⁻¹ b.
    void solve_columns(Eigen::MatrixX<Scalar>& columns, const Scalar& time, const Scalar* q,
                       const Scalar* v, const std::vector<std::string>& names) {
        for (Index j = 0; j < columns.cols(); ++j) {
            solve(columns.data() + j * size_, time, q, v, names);
        }
    }

private:
    /// These two overwrite `solution_`, and return whether M is clearly definite.
    bool solve_dense() {
        if (is_factored_) {
            solve_again(factors_.data(), solution_.data(), size_);
            return true;
        }
        factors_ = values_;
        return solve_definite<Eigen::Dynamic>(factors_.data(), solution_.data(), size_);
    }

    bool solve_sparse() {
        if constexpr (std::is_same_v<Scalar, double>) {
            factors_.resize(plan_->work_size());
            if (is_factored_ || plan_->factor(values_.data(), factors_.data())) {
                plan_->solve(factors_.data(), solution_.data());
                return true;
            }
        }
        return false;
    }

    std::vector<Scalar> triangle() const {
        if (!plan_) {
            return values_;
        }
        std::vector<Scalar> lower(static_cast<std::size_t>(triangle_size(size_)));
        for (std::size_t k = 0; k < values_.size(); ++k) {
            const auto [row, column] = plan_->places()[k];
            lower[column * plan_->size() - column * (column + 1) / 2 + row] = values_[k];
        }
        return lower;
    }

    Index size_ = 0;
    /// Null for a dense matrix.
    std::shared_ptr<const PatternLdlt<>> plan_;
    /// Empty for the identity.
    std::vector<Scalar> values_;
    bool is_factored_ = false;
    std::vector<Scalar> factors_;
    std::vector<Scalar> solution_;
};

/// p, p' and ∂p/∂v at a state.
template <Real Scalar>
struct CanonicalTerms {
    Eigen::VectorX<Scalar> momenta;
    Eigen::VectorX<Scalar> forces;
    MassSolver<Scalar> mass;
};

/// The Jacobian [∂a/∂q, ∂a/∂v, ∂a/∂t] at a state, and a workspace for the solves with M.
template <Real Scalar>
struct Slopes {
    Eigen::MatrixX<Scalar> columns;
    MassSolver<Scalar> mass;
};

/// Specialised for each kind of system that has `canonical`, `slopes` or `sparse` slopes to give.
template <class System>
struct StepperTerms {};

template <GeneratedSystem System>
struct StepperTerms<System> {
    static constexpr Index size = System::size_at_compile_time;

    static void canonical(const System& system, const double* q, const double* v, double time,
                          CanonicalTerms<double>& terms) {
        const auto outputs = system.canonical_terms(q, v, time);
        std::copy_n(outputs.data(), size, terms.momenta.data());
        std::copy_n(outputs.data() + size, size, terms.forces.data());
        terms.mass.set(outputs.data() + 2 * size, size);
    }

    static void slopes(const System& system, const double* q, const double* v, double time,
                       const double* a, Slopes<double>& terms) {
        std::copy_n(system.residual_slopes(q, v, time, a).data(), terms.columns.size(),
                    terms.columns.data());
        terms.mass.set(system.forces_and_mass(q, v, time).data() + size, size);
        terms.mass.solve_columns(terms.columns, time, q, v, system.names());
    }
};

} // namespace routh::detail
