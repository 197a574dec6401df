#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/equilibrium.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

inline std::vector<std::string> selected_names(const std::vector<std::string>& names,
                                               const std::vector<Index>& kept) {
    std::vector<std::string> selection;
    selection.reserve(kept.size());
    for (const Index coordinate : kept) {
        selection.push_back(name_of(names, coordinate));
    }
    return selection;
}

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
        const LinearLagrangian<Scalar> bare(Matrix(system.mass()(kept, kept)),
                                            Matrix(system.stiffness()(kept, kept)));
        return LinearAccess::edited(bare, [&](auto& terms) {
            terms.names = selected_names(system.names(), kept);
            terms.rigidity.zero_level = terms_of(system).rigidity.zero_level;
        });
    }

    /// Whether the user has declared the count of rigid modes.
    static bool is_declared(const System& system) {
        return terms_of(system).rigidity.zero_level.has_value();
    }

    /// All the rigid modes of M and K, orthonormal in M.
    static Matrix rigid_shapes(const System& system) {
        const auto bare = part(system, indices(system.size()));
        const Matrix free = eliminate_stiffness(terms_of(bare)).null_space();
        return product(free, inverse_factor(sandwich(free, bare.mass(), free)));
    }

    /// How many modes of M and K are in doubt.
    static Index doubtful_count(const System& system) {
        const auto bare = part(system, indices(system.size()));
        return detail::doubtful_count(terms_of(bare), normal_form(terms_of(bare)));
    }

    /// X with K X = loads, up to a combination of some modes. Those must include the rigid ones,
    /// and the loads do no work along them. One step of iterative refinement follows the solve.
    static Matrix deflections(const System& system, const Matrix& loads, const Matrix& /*modes*/) {
        const Elimination<Scalar> springs = eliminate_stiffness(terms_of(system));
        const auto solved = [&springs](Matrix x) {
            for (Index j = 0; j < x.cols(); ++j) {
                x.col(j) = springs.solve(x.col(j));
            }
            return x;
        };
        const Matrix first = solved(loads);
        return first + solved(loads - compensated_product(dense(system.stiffness()), first));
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
///
/// That is the whole load only if no mass couples to the base, as with lumped masses. A consistent
/// mass matrix does couple; give the `coupling` then.
template <LinearSystem System, class Derived, TimeSignal<typename System::Scalar> Signal>
System base_excited(const System& system, const Eigen::EigenBase<Derived>& direction,
                    Signal acceleration) {
    using Vector = Eigen::VectorX<typename System::Scalar>;
    const Vector r = detail::checked_vector<typename System::Scalar, Eigen::Dynamic>(
        "direction", direction, system.size());
    return system.with_forcing(Vector(-(system.mass() * r)), std::move(acceleration));
}

/// The same under −(M direction + coupling) · acceleration(t). The `coupling`, in kg, is M_fs r_s:
/// the columns of the whole mass matrix that belong to the base's coordinates, times how far each
/// of those moves.
template <LinearSystem System, class Derived, TimeSignal<typename System::Scalar> Signal,
          class Coupling>
System base_excited(const System& system, const Eigen::EigenBase<Derived>& direction,
                    Signal acceleration, const Eigen::EigenBase<Coupling>& coupling) {
    using Scalar = typename System::Scalar;
    using Vector = Eigen::VectorX<Scalar>;
    const Vector r =
        detail::checked_vector<Scalar, Eigen::Dynamic>("direction", direction, system.size());
    const Vector coupled =
        detail::checked_vector<Scalar, Eigen::Dynamic>("coupling", coupling, system.size());
    return system.with_forcing(Vector(-(system.mass() * r) - coupled), std::move(acceleration));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
