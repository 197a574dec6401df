#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/detail/reduction/projector.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// A small system that stands for a larger one, whose coordinates are q = offset + basis y. Made by
/// `condense`, `truncate_modes`, `craig_bampton` and `project`.
///
/// Functions that take a state or a path throw `Error` if it has the wrong size or is not finite.
template <Real Scalar = double>
class Projection {
public:
    /// The system of y, with the matrices BᵀM B, BᵀK B, … and the forces Bᵀf.
    LinearLagrangian<Scalar> system() const { return system_; }
    /// B, with a column for each coordinate y.
    const Eigen::MatrixX<Scalar>& basis() const { return basis_; }
    /// q at y = 0. It is zero unless a force acts on a massless coordinate.
    const Eigen::VectorX<Scalar>& offset() const { return offset_; }

    /// The state of `system()` that is nearest, by the mass, to one of all coordinates.
    template <int M>
    State<Scalar> project(const State<Scalar, M>& state) const {
        const auto nearest = [this](const char* name, const auto& x) -> Eigen::VectorX<Scalar> {
            return weights_.transpose().lazyProduct(
                detail::checked_vector<Scalar, Eigen::Dynamic>(name, x, basis_.rows()));
        };
        return {nearest("state.q", state.q), nearest("state.v", state.v)};
    }

    /// All coordinates, for a state of `system()`.
    template <int M>
    State<Scalar> lift(const State<Scalar, M>& state) const {
        const State<Scalar> y = detail::checked_state(system_, state);
        return {offset_ + basis_ * y.q, basis_ * y.v};
    }

    /// The same for a motion, with its events. Throws `Error` if that is too large to store.
    template <int M>
    Trajectory<Scalar> lift(const Trajectory<Scalar, M>& path) const {
        return detail::converted(path, basis_.rows(),
                                 [this](const auto& state) { return this->lift(state); });
    }

private:
    friend class detail::Projector<Scalar>;

    Projection(const LinearLagrangian<Scalar>& system, Eigen::MatrixX<Scalar> basis,
               Eigen::VectorX<Scalar> offset, Eigen::MatrixX<Scalar> weights)
        : system_(system), basis_(std::move(basis)), offset_(std::move(offset)),
          weights_(std::move(weights)) {}

    LinearLagrangian<Scalar> system_;
    Eigen::MatrixX<Scalar> basis_;
    Eigen::VectorX<Scalar> offset_;
    /// M B (BᵀM B)⁻¹.
    Eigen::MatrixX<Scalar> weights_;
};

namespace detail {

/// How many modes of a system are in doubt, as far as that bears on a projection with these
/// `modes`. A marginal one looks rigid if the flexible ones around it are marginal too, or left
/// out.
template <LinearSystem System, Real Scalar>
Index inherited_doubt(const System& system, const ModeRounding<Scalar>& modes) {
    const std::vector<Index> all = indices(modes.size());
    return std::any_of(all.begin(), all.end(), [&modes](Index j) { return modes.is_marginal(j); })
               ? Structure<System>::doubtful_count(system)
               : 0;
}

/// `project` for a plain matrix, so that there is one instance for each kind of system. The caller
/// may know how many modes of the system are in doubt.
template <LinearSystem System, Real Scalar>
Projection<Scalar> projected(const System& system, const Dense<Scalar>& basis,
                             const std::vector<std::string>& names,
                             std::optional<Index> known_doubt) {
    if (basis.rows() != system.size() || !basis.allFinite()) {
        fail("basis is ", basis.rows(), " x ", basis.cols(), "; give ", system.size(),
             " rows of finite numbers");
    }
    if (!names.empty()) {
        require_names(names, basis.cols());
    }
    Projector<Scalar> projector(system.mass(), basis, names);
    auto stiffness = projector.symmetric(system.stiffness());
    const NormalForm<Scalar> form = projector.form_of(stiffness.values);
    const ModeRounding<Scalar> modes(form.eigenvalues, form.shapes,
                                     product(stiffness.sizes, absolute(form.shapes)));
    // A few shapes cannot settle a close call, so the modes of the whole system do.
    const bool is_declared = Structure<System>::is_declared(system);
    const Dense<Scalar> rigid =
        is_declared || modes.has_close_call()
            ? product(transposed(projector.momenta()), Structure<System>::rigid_shapes(system))
            : product(projector.mass(), selected_columns(form.shapes, modes.rigid_modes()));
    stiffness.values = projector.stiffness(stiffness, form, rigid);
    auto small = LinearLagrangian<Scalar>(projector.mass(), stiffness.values,
                                          projector.loads(system.force()))
                     .with_damping(projector.damping(system.damping(), stiffness));
    if constexpr (requires { system.gyroscopic(); }) {
        small = small.with_gyroscopic(projector.part(system.gyroscopic(), Mirror::skew))
                    .with_circulatory(projector.part(system.circulatory(), Mirror::skew));
    }
    Index doubt = known_doubt ? *known_doubt : inherited_doubt(system, modes);
    if (!is_declared && modes.has_close_call()) {
        // Each measure of the terms overstates one rounding: that of K, or of the projection.
        doubt = std::max(
            doubt, std::min(modes.doubtful_count(),
                            projector.rounding_in(system.stiffness(), form).doubtful_count()));
    }
    small = LinearAccess::edited(small, [&](auto& terms) {
        for (const auto& [patterns, signals] : Structure<System>::forcings(system)) {
            terms.forcings.push_back({projector.loads(patterns), signals});
        }
        terms.breakpoints = system.breakpoints();
        if constexpr (DenseLinear<System>) {
            terms.inputs = terms_of(system).inputs.reduced();
            doubt = std::max(doubt, terms_of(system).rigidity.doubtful_count);
        }
        terms.rigidity.doubtful_count = std::min(doubt, basis.cols());
    });
    return projector.finish(names.empty() ? small : small.with_names(names),
                            Eigen::VectorX<Scalar>::Zero(system.size()));
}

} // namespace detail

/// The system in the coordinates y of q = basis · y, by Ritz's method, with all its forces. The
/// `names` are those of y. Throws `Error` if the basis has the wrong number of rows or is not
/// finite, or a combination of its columns has no mass.
template <LinearSystem System, class Derived, Real Scalar = typename System::Scalar>
Projection<Scalar> project(const System& system, const Eigen::EigenBase<Derived>& basis,
                           const std::vector<std::string>& names = {}) {
    return detail::projected<System, Scalar>(system, detail::evaluated<Scalar>(basis), names,
                                             std::nullopt);
}

} // namespace routh

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Projection<double> projected(const LinearLagrangian<double>&, const Dense<double>&,
                                             const std::vector<std::string>&, std::optional<Index>);
} // namespace routh::detail
#endif

#include <routh/detail/epilogue.hpp>
