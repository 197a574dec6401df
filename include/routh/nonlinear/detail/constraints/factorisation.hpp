#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh::detail {

/// How the size of a correction is measured.
enum class Metric {
    /// By the mass matrix M, as in Gauss's principle of least constraint.
    mass,
    /// By the coordinates' weights, which works where M is singular too.
    diagonal,
};

/// A scaled pivot below this may belong to a redundant row at a state that is off its constraint,
/// or to a position at which the rows lose rank.
inline constexpr double weak_pivot = 0.02;

/// How near the rows are to a loss of rank.
enum class Rank {
    regular,
    /// There is a `weak_pivot`, so the state must be projected before it is trusted.
    weak,
    /// Two branches of the constraints nearly cross here, and the motion takes the sharp bend from
    /// one to the other. A projection would only add its rounding, divided by the pivot.
    bending,
    /// They cross, or too nearly so to tell, and the motion goes straight on.
    crossing,
};

/// Of two rows or blocks, the rank that asks for the more care.
constexpr Rank worse_of(Rank a, Rank b) {
    const bool is_less =
        a == Rank::regular || b == Rank::crossing || (a == Rank::bending && b == Rank::weak);
    return is_less ? b : a;
}

/// The linear algebra of the constraint solver: a factorisation of the saddle-point system
///
///     M x = load + Gᵀλ,    G x + bias = 0
///
/// for some rows of G, which may be redundant. The solver asks nothing else of M and G together.
class Factorisation {
public:
    virtual ~Factorisation() = default;

    /// Factorises for the active rows. The members down to `self_stresses` use the result.
    virtual void factor(const ConstraintTerms<>& terms, const Flags& holds, Metric metric) = 0;

    /// Solves for x and the least λ. `is_motion` says that x is the acceleration.
    virtual void solve(const ConstraintTerms<>& terms, const Eigen::VectorXd& load,
                       const double* bias, bool is_motion, Eigen::VectorXd& x,
                       Eigen::VectorXd& multipliers) = 0;

    virtual Rank rank() const = 0;

    /// The rows that depend on the others.
    virtual const std::vector<Index>& redundant_rows() const = 0;

    /// The states of self-stress, Gᵀλ = 0, as a column for each redundant row.
    virtual Eigen::MatrixXd self_stresses() const = 0;

    /// For a projection of the positions, in place of `factor`: picks the independent rows whose
    /// scaled pivots exceed the threshold. Returns the next pivot, or zero if there is none.
    virtual double pick_rows(const ConstraintTerms<>& terms, const Flags& chosen,
                             double threshold) = 0;
    virtual const std::vector<Index>& picked_rows() const = 0;

    /// The shortest δq in the diagonal metric with G δq + c = 0 in the picked rows.
    virtual void closing_step(const ConstraintTerms<>& terms, Eigen::VectorXd& step) = 0;
};

} // namespace routh::detail
