#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/linear/projection.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

// Both functions take their modes from M and K alone, and throw as `normal_modes` does.

namespace routh {
namespace detail {

/// Appends the part of each shape that is new to a mass-orthonormal basis.
template <class Mass, Real Scalar>
void extend_basis(const Mass& mass, const Dense<Scalar>& shapes, Dense<Scalar>& basis) {
    const auto length = [&mass](const Column<Scalar>& x) -> Scalar {
        return sqrt(abs(x.dot(mass * x)));
    };
    for (Index j = 0; j < shapes.cols(); ++j) {
        Column<Scalar> x = shapes.col(j);
        for (int pass = 0; pass < 2; ++pass) {
            x -= basis * Column<Scalar>(basis.transpose() * (mass * x));
        }
        if (length(x) > sqrt(epsilon<Scalar>()) * length(shapes.col(j))) {
            basis.conservativeResize(Eigen::NoChange, basis.cols() + 1);
            basis.rightCols(1) = x / length(x);
        }
    }
}

/// The coordinate with the largest |w_i| √M_ii in the first rigid mode.
template <class System, Real Scalar>
Index leader_of_rigid(const System& system, const NormalModes<Scalar>& modes) {
    const Index mode = (modes.squared_angular_frequencies().array() < 0).count();
    const Column<Scalar> masses = system.mass().diagonal();
    Index leader = 0;
    modes.shapes().col(mode).cwiseAbs2().cwiseProduct(masses).maxCoeff(&leader);
    return leader;
}

/// Throws if the `modes` of a system with its boundary held include a rigid one.
template <class System, Real Scalar>
void require_held(const System& held, const NormalModes<Scalar>& modes) {
    if (modes.rigid_count() == 0) {
        return;
    }
    const std::string leader = name_of(held.names(), leader_of_rigid(held, modes));
    if (modes.doubtful_count() > 0) {
        fail("rounding leaves in doubt whether the boundary holds ", leader,
             ": a very stiff or very short element may have swamped the stiffness of its "
             "neighbours; soften or remove that element, or if the coordinate is free, add it to "
             "the boundary");
    }
    fail("the rest can move freely while the boundary is held, and ", leader,
         " most; add that coordinate to the boundary");
}

inline void add_numbered(const char* stem, Index count, std::vector<std::string>& names) {
    for (Index k = 1; k <= count; ++k) {
        names.push_back(text(stem, k));
    }
}

/// `truncate_modes` for a plain matrix, so that there is one instance for each kind of system.
template <LinearSystem System, Real Scalar>
Projection<Scalar> truncated(const System& system, Index count, const Dense<Scalar>& loads) {
    using Matrix = Eigen::MatrixX<Scalar>;
    if (loads.rows() != system.size() || !loads.allFinite()) {
        fail("loads is ", loads.rows(), " x ", loads.cols(), "; give ", system.size(),
             " rows of finite numbers");
    }
    const auto bare = Structure<System>::part(system, indices(system.size()));
    const NormalModes<Scalar> modes = normal_modes(bare, count);
    Matrix basis = modes.shapes();
    if (loads.cols() > 0 && count < system.size()) {
        if (modes.rigid_count() == count && normal_modes(bare, count + 1).rigid_count() > count) {
            fail("the system has more than ", count, " rigid modes; keep them all");
        }
        Matrix rest = loads - system.mass() * Matrix(basis * Matrix(basis.transpose() * loads));
        for (Eigen::Index j = 0; j < rest.cols(); ++j) {
            rest.col(j) *=
                rest.col(j).norm() > sqrt(epsilon<double>()) * loads.col(j).norm() ? 1 : 0;
        }
        extend_basis(system.mass(),
                     Structure<std::remove_const_t<decltype(bare)>>::deflections(bare, rest, basis),
                     basis);
    }
    std::vector<std::string> names;
    add_numbered("mode", count, names);
    add_numbered("static", basis.cols() - count, names);
    return projected<System, Scalar>(system, basis, names, modes.doubtful_count());
}

} // namespace detail

/// The lowest `count` modes, `mode1`, …, with a static correction: a further shape, `static1`, …,
/// for what each column of `loads` deflects in the modes that are left out. The static response to
/// those loads is then exact. With no column it is plain truncation. Throws `Error` if the loads
/// have the wrong size or are not finite, or a rigid mode would be left out of a correction.
template <LinearSystem System, class Derived, Real Scalar = typename System::Scalar>
Projection<Scalar> truncate_modes(const System& system, Eigen::Index count,
                                  const Eigen::EigenBase<Derived>& loads) {
    return detail::truncated<System, Scalar>(system, count, detail::evaluated<Scalar>(loads));
}

/// The same, corrected for the system's own force and the patterns of its forcings.
template <LinearSystem System, Real Scalar = typename System::Scalar>
Projection<Scalar> truncate_modes(const System& system, Eigen::Index count) {
    Eigen::MatrixX<Scalar> loads(system.size(), 0);
    const auto add = [&loads](const Eigen::MatrixX<Scalar>& patterns) {
        if (!detail::all_zero(patterns)) {
            loads.conservativeResize(Eigen::NoChange, loads.cols() + patterns.cols());
            loads.rightCols(patterns.cols()) = patterns;
        }
    };
    add(system.force());
    for (const auto& forcing : detail::Structure<System>::forcings(system)) {
        add(forcing.patterns);
    }
    return truncate_modes(system, count, loads);
}

/// Craig and Bampton's model: the `boundary` coordinates themselves, which the others follow
/// statically, and then the lowest `count` modes with the boundary held. With none it is Guyan's.
/// Throws `Error` if an index is out of range or repeated, or the boundary does not hold the rest.
template <LinearSystem System, Real Scalar = typename System::Scalar>
Projection<Scalar> craig_bampton(const System& system, const std::vector<Eigen::Index>& boundary,
                                 Eigen::Index count) {
    using Matrix = Eigen::MatrixX<Scalar>;
    const Eigen::Index edge = std::ssize(boundary);
    std::vector<std::string> names;
    Matrix basis = Matrix::Zero(system.size(), edge);
    for (const Eigen::Index coordinate : boundary) {
        detail::require_coordinate(coordinate, system.size());
        if (std::count(boundary.begin(), boundary.end(), coordinate) > 1) {
            detail::fail("boundary has ", detail::name_of(system.names(), coordinate),
                         " twice; list each coordinate once");
        }
        basis(coordinate, std::ssize(names)) = 1;
        names.push_back(detail::name_of(system.names(), coordinate));
    }
    const std::vector<Eigen::Index> inner = detail::other_coordinates(boundary, system.size());
    if (count < 0 || count > std::ssize(inner)) {
        detail::fail("count is ", count, "; ask for 0 to ", inner.size(), " modes");
    }
    std::optional<Eigen::Index> doubt;
    if (!inner.empty()) {
        const auto held = detail::Structure<System>::part(system, inner);
        const NormalModes<Scalar> modes = normal_modes(held, count == 0 ? 1 : count);
        detail::require_held(held, modes);
        if (modes.doubtful_count() > 0) {
            doubt = modes.doubtful_count();
        }
        const Matrix pulls = Matrix(system.stiffness() * basis)(inner, Eigen::seqN(0, edge));
        basis.conservativeResizeLike(Matrix::Zero(system.size(), edge + count));
        basis(inner, Eigen::seqN(0, edge)) =
            -detail::Structure<std::remove_const_t<decltype(held)>>::deflections(
                held, pulls, Matrix(held.size(), 0));
        basis(inner, Eigen::seqN(edge, count)) = modes.shapes().leftCols(count);
    }
    detail::add_numbered("inner_mode", count, names);
    return detail::projected<System, Scalar>(system, basis, names, doubt);
}

/// The same with the boundary by its names. Throws `Error` if there is no such coordinate.
template <LinearSystem System, std::convertible_to<std::string> Name,
          Real Scalar = typename System::Scalar>
Projection<Scalar> craig_bampton(const System& system, const std::vector<Name>& boundary,
                                 Eigen::Index count) {
    std::vector<Eigen::Index> coordinates;
    coordinates.reserve(boundary.size());
    for (const Name& name : boundary) {
        coordinates.push_back(detail::index_of_coordinate(system.names(), name));
    }
    return craig_bampton<System, Scalar>(system, coordinates, count);
}

/// The same from a list of names in braces.
template <LinearSystem System, std::convertible_to<std::string> Name,
          Real Scalar = typename System::Scalar>
Projection<Scalar> craig_bampton(const System& system, std::initializer_list<Name> boundary,
                                 Eigen::Index count) {
    return craig_bampton(system, std::vector<Name>(boundary), count);
}

} // namespace routh

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Projection<double> truncated(const LinearLagrangian<double>&, Index,
                                             const Dense<double>&);
} // namespace routh::detail
#endif

#include <routh/detail/epilogue.hpp>
