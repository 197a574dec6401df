#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/linear/equilibrium.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <utility>
#include <vector>

namespace routh {
namespace detail {

/// Specialised for each kind of linear system, with what the functions that take any need of it.
template <class System>
struct Structure {};

template <Real Scalar, int N>
struct Structure<LinearLagrangian<Scalar, N>> {
    using System = LinearLagrangian<Scalar, N>;
    using Matrix = Dense<Scalar>;

    static const std::vector<Forcing<Scalar>>& forcings(const System& system) {
        return terms_of(system).forcings;
    }

    /// M and K alone, with all but some coordinates held.
    static LinearLagrangian<Scalar> part(const System& system, const std::vector<Index>& kept) {
        return {Matrix(system.mass()(kept, kept)), Matrix(system.stiffness()(kept, kept))};
    }

    /// X with K X = loads, which must do no work along a rigid mode.
    static Matrix deflections(const System& system, Matrix loads) {
        const Elimination<Scalar> springs = eliminate_stiffness(system);
        for (Index j = 0; j < loads.cols(); ++j) {
            loads.col(j) = springs.solve(loads.col(j));
        }
        return loads;
    }
};

} // namespace detail

/// A `LinearLagrangian` or a `SparseLagrangian`.
template <class System>
concept LinearSystem = MechanicalSystem<System> && requires {
    typename detail::Structure<System>::Matrix;
};

/// Its matrices' type at a dynamic size: dense or sparse.
template <LinearSystem System>
using MatrixOf = typename detail::Structure<System>::Matrix;

/// The motion relative to a base that moves every coordinate by `direction` times its own
/// displacement: the system under the further force −M direction · acceleration(t), in m/s². Throws
/// as `with_forcing` does.
template <LinearSystem System, class Derived, TimeSignal<typename System::Scalar> Signal>
System base_excited(const System& system, const Eigen::MatrixBase<Derived>& direction,
                    Signal acceleration) {
    using Vector = Eigen::VectorX<typename System::Scalar>;
    const Vector r = detail::checked_vector<typename System::Scalar, Eigen::Dynamic>(
        "direction", direction, system.size());
    return system.with_forcing(Vector(-(system.mass() * r)), std::move(acceleration));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
