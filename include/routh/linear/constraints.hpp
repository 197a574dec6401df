#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/detail/combination_text.hpp>
#include <routh/linear/detail/reduction/cancelled_stiffness.hpp>
#include <routh/linear/detail/reduction/constraint_split.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

struct ConstrainedAccess;

} // namespace detail

/// A linear system under the constraints A q = b, which exert the force Aᵀλ. Its coordinates are
/// q = offset + basis y, where y = q[kept]. Made by `constrain`.
///
/// Functions that take a state or a path throw `Error` if it has the wrong size or is not finite.
template <Real Scalar>
class ConstrainedLinear {
public:
    /// The system of y. It has no coordinates if the constraints leave none.
    LinearLagrangian<Scalar> system() const { return reduced_; }
    /// The indices in q of the coordinates y, ascending.
    std::vector<Eigen::Index> kept() const { return split_.kept; }
    /// The others.
    std::vector<Eigen::Index> removed() const { return split_.removed; }
    /// A column for each coordinate y.
    Eigen::MatrixX<Scalar> basis() const { return split_.basis; }
    /// q at y = 0.
    Eigen::VectorX<Scalar> offset() const { return split_.offset; }
    /// Whether no constraint is redundant.
    bool has_unique_multipliers() const { return std::ssize(split_.removed) == rows_.rows(); }

    /// The state of `system()` for a state of all coordinates. Throws `Error`, with the residual,
    /// if that breaks a constraint.
    template <int M = Eigen::Dynamic>
    State<Scalar> project(const State<Scalar, M>& state) const {
        const auto q =
            detail::checked_vector<Scalar, Eigen::Dynamic>("state.q", state.q, rows_.cols());
        const auto v =
            detail::checked_vector<Scalar, Eigen::Dynamic>("state.v", state.v, rows_.cols());
        require_met("constraint ", q, values_);
        require_met("the rate of constraint ", v, detail::zeros<Scalar>(values_.size()));
        return {q(split_.kept), v(split_.kept)};
    }

    /// All coordinates, for a state of `system()`.
    template <int M = Eigen::Dynamic>
    State<Scalar> lift(const State<Scalar, M>& state) const {
        const State<Scalar> y = detail::checked_state(reduced_, state);
        return {split_.offset + detail::product<Scalar>(split_.basis, y.q),
                detail::product<Scalar>(split_.basis, y.v)};
    }

    /// The same for a motion, with its events.
    template <int M>
    Trajectory<Scalar> lift(const Trajectory<Scalar, M>& path) const {
        return detail::converted(path, rows_.cols(),
                                 [this](const auto& state) { return this->lift(state); });
    }

    /// The force Aᵀλ on all coordinates, in N or N m, at a state of `system()` and a time (s).
    /// Throws `Error` if it changes the reactions of rolling or friction in a result of
    /// `linearize`.
    template <int M = Eigen::Dynamic>
    Eigen::VectorX<Scalar> constraint_forces(const State<Scalar, M>& state,
                                             const Scalar& time = 0) const {
        using detail::product;
        if (!has_forces_) {
            refuse_reactions("the system's constraint forces are not known");
        }
        const State<Scalar> all = lift(state);
        detail::Column<Scalar> load = full_.force;
        for (const detail::Forcing<Scalar>& forcing : full_.forcings) {
            detail::add_forcing(forcing, forcing.patterns, time, load.data());
        }
        return product(full_.mass,
                       product<Scalar>(split_.basis, accelerations(reduced_, state, time))) +
               product<Scalar>(detail::plus(full_.damping, full_.gyroscopic), all.v) +
               product<Scalar>(full_.restoring(), all.q) - load;
    }

    /// λ, for each row of A. If constraints are redundant it is the shortest with that force.
    template <int M = Eigen::Dynamic>
    Eigen::VectorX<Scalar> multipliers(const State<Scalar, M>& state,
                                       const Scalar& time = 0) const {
        return detail::product<Scalar>(split_.to_multipliers, constraint_forces(state, time));
    }

    /// λ along a motion of `system()`, with a row for each sample.
    template <int M>
    Eigen::MatrixX<Scalar> multipliers(const Trajectory<Scalar, M>& path) const {
        Eigen::MatrixX<Scalar> table(path.size(), rows_.rows());
        for (std::size_t i = 0; i < path.size(); ++i) {
            table.row(static_cast<Eigen::Index>(i)) = multipliers(path.state(i), path.time(i));
        }
        return table;
    }

private:
    friend struct detail::ConstrainedAccess;

    ConstrainedLinear(detail::Unconstrained<Scalar> full, detail::Dense<Scalar> rows,
                      detail::Column<Scalar> values)
        : full_(std::move(full)), rows_(std::move(rows)), values_(std::move(values)),
          split_(rows_, values_, full_.mass, full_.names),
          reduced_(detail::without_cancelled_stiffness(detail::restricted(full_, split_),
                                                       stiffness_sizes())) {
        if (!full_.inputs.is_identity()) {
            check_reactions();
        }
    }

    /// The diagonal of |basis|ᵀ|K| |basis|.
    detail::Column<Scalar> stiffness_sizes() const {
        const detail::Dense<Scalar> shapes = detail::absolute(split_.basis);
        const detail::Dense<Scalar> pulls =
            detail::product(detail::absolute(full_.stiffness), shapes);
        detail::Column<Scalar> sizes = detail::zeros<Scalar>(shapes.cols());
        for (Eigen::Index j = 0; j < shapes.cols(); ++j) {
            for (Eigen::Index i = 0; i < shapes.rows(); ++i) {
                sizes[j] += shapes(i, j) * pulls(i, j);
            }
        }
        return sizes;
    }

    /// In a result of `linearize` the force Aᵀλ enters as P Aᵀλ. The motion is right if that does
    /// no work on the basis, and λ is right if P leaves Aᵀ as it is.
    void check_reactions() {
        using detail::absolute;
        const detail::Dense<Scalar> forces = detail::transposed(rows_);
        const detail::Dense<Scalar> entering = full_.inputs(forces);
        if (!detail::all_zero(detail::clean_product(detail::transposed(split_.basis), entering))) {
            refuse_reactions("the system cannot be constrained");
        }
        has_forces_ = detail::all_zero(
            detail::without_rounding(detail::moved(entering, -1, forces),
                                     detail::plus(absolute(entering), absolute(forces))));
    }

    [[noreturn]] static void refuse_reactions(const char* what) {
        detail::fail(what, ": it was linearized with reactions of rolling or friction, which the "
                           "force of a constraint would change; constrain the mechanism, and "
                           "linearize that");
    }

    void require_met(const char* what, const detail::Column<Scalar>& x,
                     const detail::Column<Scalar>& values) const {
        using detail::absolute;
        const detail::Column<Scalar> residuals = detail::product<Scalar>(rows_, x) - values;
        const detail::Column<Scalar> sizes =
            detail::product<Scalar>(absolute(rows_), absolute<Scalar>(x));
        const Scalar tolerance =
            std::max<Scalar>(static_cast<Scalar>(1e-8), detail::rounding<Scalar>());
        for (Eigen::Index i = 0; i < residuals.size(); ++i) {
            if (detail::abs(residuals[i]) > tolerance * sizes[i]) {
                detail::fail("the state is not consistent: ", what, i, " has the residual ",
                             residuals[i], " in ",
                             detail::combination_text<Scalar>(rows_.row(i), full_.names),
                             "; give the kept() coordinates only, and lift them");
            }
        }
    }

    detail::Unconstrained<Scalar> full_;
    detail::Dense<Scalar> rows_;
    detail::Column<Scalar> values_;
    detail::ConstraintSplit<Scalar> split_;
    LinearLagrangian<Scalar> reduced_;
    bool has_forces_ = true;
};

namespace detail {

struct ConstrainedAccess {
    template <Real Scalar>
    static ConstrainedLinear<Scalar> make(Unconstrained<Scalar> full,
                                          const std::vector<Column<Scalar>>& rows,
                                          const Column<Scalar>& values) {
        const Index count = std::ssize(rows);
        Dense<Scalar> matrix = zeros<Scalar>(count, full.mass.rows());
        Index i = 0;
        for (const Column<Scalar>& row : rows) {
            matrix.row(i) = checked_vector<Scalar, Eigen::Dynamic>(text("constraint ", i).c_str(),
                                                                   row, matrix.cols());
            ++i;
        }
        return {std::move(full), matrix,
                values.size() == 0
                    ? zeros<Scalar>(count)
                    : checked_vector<Scalar, Eigen::Dynamic>("values", values, count)};
    }
};

template <class Source>
using ScalarOfSource = typename Source::Vector::Scalar;

} // namespace detail

/// A `LinearLagrangian`, or an `Assembly`, in which some coordinates may be without mass.
template <class Source>
concept Constrainable = requires(const Source& source) {
    detail::AssemblyAccess::terms(source);
};

/// The system under the constraints row · q = value, as in `constrain(parts, {y1 + 2 * y2 + y3})`.
/// The values are zero unless they are given. Redundant rows are allowed.
///
/// Throws `Error` if a size is wrong, a number is not finite, the constraints contradict each
/// other, a motion that they allow has no mass, or their force would alter the motion through the
/// reactions of rolling or friction in a result of `linearize`.
template <Constrainable Source, class Scalar = detail::ScalarOfSource<Source>>
ConstrainedLinear<Scalar>
constrain(const Source& source,
          const std::vector<Eigen::VectorX<std::type_identity_t<Scalar>>>& rows,
          const Eigen::VectorX<std::type_identity_t<Scalar>>& values = {}) {
    return detail::ConstrainedAccess::make<Scalar>(detail::AssemblyAccess::terms(source), rows,
                                                   values);
}

/// The same for A q = values, with a row of A for each constraint.
template <Constrainable Source, class Derived, class Scalar = detail::ScalarOfSource<Source>>
ConstrainedLinear<Scalar>
constrain(const Source& source, const Eigen::EigenBase<Derived>& matrix,
          const Eigen::VectorX<std::type_identity_t<Scalar>>& values = {}) {
    const detail::Dense<Scalar> given = detail::evaluated<Scalar>(matrix);
    // A column can only be meant as the one row.
    const detail::Dense<Scalar> columns =
        given.cols() == 1 && source.size() > 1 ? given : detail::transposed(given);
    std::vector<detail::Column<Scalar>> rows;
    rows.reserve(static_cast<std::size_t>(columns.cols()));
    for (Eigen::Index i = 0; i < columns.cols(); ++i) {
        rows.emplace_back(columns.col(i));
    }
    return constrain(source, rows, values);
}

/// Either of those with the values as any Eigen expression.
template <Constrainable Source, class Values, class Scalar = detail::ScalarOfSource<Source>,
          class Rows = std::vector<Eigen::VectorX<Scalar>>>
requires(!std::same_as<Values, Eigen::VectorX<Scalar>> &&
         detail::AnyEigen<Values>) ConstrainedLinear<Scalar> constrain(const Source& source,
                                                                       const Rows& rows,
                                                                       const Values& values) {
    return constrain(
        source, rows,
        detail::checked_vector<Scalar, Eigen::Dynamic>("values", values, values.size()));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
