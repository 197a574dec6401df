#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

/// Turns the shapes `first` to `end − 1`, which share a frequency, so that the first is positive
/// at the coordinate that they move most, and the others are zero there.
template <Real Scalar>
void align_shape(Dense<Scalar>& shapes, Index first, Index end, const Column<Scalar>& weights) {
    Index leader = 0;
    Scalar best = -1;
    for (Index i = 0; i < shapes.rows(); ++i) {
        Scalar share = 0;
        for (Index j = first; j < end; ++j) {
            share += (shapes(i, j) / weights[i]) * (shapes(i, j) / weights[i]);
        }
        if (clearly_larger(share, best)) {
            best = share;
            leader = i;
        }
    }
    for (Index j = first + 1; j < end; ++j) {
        const Scalar kept = shapes(leader, first) / weights[leader];
        const Scalar removed = shapes(leader, j) / weights[leader];
        const Scalar length = sqrt(kept * kept + removed * removed);
        if (removed != 0 && length > 0) {
            rotate_columns<Scalar>(shapes, first, j, kept / length, -removed / length);
            shapes(leader, j) = 0;
        }
    }
    if (shapes(leader, first) < 0) {
        for (Index i = 0; i < shapes.rows(); ++i) {
            shapes(i, first) = 0 - shapes(i, first);
        }
    }
}

struct ModesAccess;

inline void require_mode_count(Index count, Index size) {
    if (count < 1 || count > size) {
        fail("count is ", count, "; ask for 1 to ", size, " modes");
    }
}

} // namespace detail

/// The solutions of K w = ω² M w, by ascending ω². Made by `normal_modes`.
template <Real Scalar, int N = Eigen::Dynamic>
class NormalModes {
public:
    /// Throws `Error` if the system has gyroscopic or circulatory terms.
    explicit NormalModes(const LinearLagrangian<Scalar, N>& system) {
        if (!detail::all_zero(system.gyroscopic()) || !detail::all_zero(system.circulatory())) {
            detail::fail("a system with gyroscopic or circulatory terms has no real normal modes; "
                         "use poles, or take the modes of LinearLagrangian{mass, stiffness}");
        }
        const detail::NormalForm<Scalar> form = detail::normal_form(detail::terms_of(system));
        doubtful_count_ = detail::doubtful_count(detail::terms_of(system), form);
        std::vector<Eigen::Index> order = detail::indices(system.size());
        detail::sort_by(order, form.eigenvalues);
        eigenvalues_.resize(system.size());
        Eigen::Index next = 0;
        for (const Eigen::Index mode : order) {
            eigenvalues_[next++] = form.eigenvalues[mode];
        }
        set_shapes(detail::selected_columns(form.shapes, order),
                   detail::mass_weights(system.mass()));
    }

    /// ω², in 1/s². It is exactly 0 for a rigid mode, and negative for one that diverges.
    Eigen::Vector<Scalar, N> squared_angular_frequencies() const { return eigenvalues_; }

    /// ω, in rad/s. Throws `Error` if a mode diverges, and so has no frequency.
    Eigen::Vector<Scalar, N> angular_frequencies() const { return roots_over(1); }

    /// ω/2π, in Hz. Throws as `angular_frequencies` does.
    Eigen::Vector<Scalar, N> frequencies_hz() const { return roots_over(2 * detail::pi<Scalar>()); }

    /// The shapes as the columns of W, with WᵀM W = I. Each is positive at the coordinate with the
    /// largest |w_i| √M_ii, or the first of several; later shapes of the same frequency are zero
    /// there. So signs, and the choice among repeated modes, are the same in any units.
    Eigen::Matrix<Scalar, N, N> shapes() const { return shapes_; }

    /// The number of modes with ω = 0.
    Eigen::Index rigid_count() const { return rigid_count_; }

    /// The number of modes, among those nearest to ω = 0, whose stiffness is so near the rounding
    /// of K that they may be either rigid or flexible. `with_rigid_modes` settles that.
    /// It is also above zero if the rounding of a very stiff element may have falsified them all.
    Eigen::Index doubtful_count() const { return doubtful_count_; }

private:
    friend struct detail::ModesAccess;
    NormalModes() = default;

    void set_shapes(detail::Dense<Scalar> shapes, const detail::Column<Scalar>& weights) {
        for (Eigen::Index mode = 0; mode < shapes.cols(); ++mode) {
            detail::align_shape(shapes, mode, end_of_cluster(mode), weights);
            rigid_count_ += eigenvalues_[mode] == 0 ? 1 : 0;
        }
        shapes_ = detail::copy_as<Eigen::Matrix<Scalar, N, N>>(shapes);
    }

    Eigen::Vector<Scalar, N> roots_over(const Scalar& divisor) const {
        using std::sqrt;
        Eigen::Vector<Scalar, N> roots = eigenvalues_;
        for (Eigen::Index i = 0; i < roots.size(); ++i) {
            if (eigenvalues_[i] < 0) {
                detail::fail("the stiffness is negative along mode ", i,
                             ", whose squared frequency is ", eigenvalues_[i],
                             ", so the system is unstable; read "
                             "squared_angular_frequencies() or poles instead");
            }
            roots[i] = sqrt(eigenvalues_[i]) / divisor;
        }
        return roots;
    }

    Eigen::Index end_of_cluster(Eigen::Index first) const {
        Eigen::Index end = first + 1;
        while (
            end < eigenvalues_.size() &&
            detail::is_rounding<Scalar>(eigenvalues_[end] - eigenvalues_[first],
                                        std::max<Scalar>(eigenvalues_[end], -eigenvalues_[end]))) {
            ++end;
        }
        return end;
    }

    Eigen::Vector<Scalar, N> eigenvalues_;
    Eigen::Matrix<Scalar, N, N> shapes_;
    Eigen::Index rigid_count_ = 0;
    Eigen::Index doubtful_count_ = 0;
};

namespace detail {

struct ModesAccess {
    /// From ascending ω², their shapes, 1/√M_ii, and how many of all modes are in doubt.
    template <Real Scalar>
    static NormalModes<Scalar> make(const Column<Scalar>& eigenvalues, Dense<Scalar> shapes,
                                    const Column<Scalar>& weights, Index doubtful_count) {
        NormalModes<Scalar> modes;
        modes.doubtful_count_ = std::min(doubtful_count, eigenvalues.size());
        modes.eigenvalues_ = eigenvalues;
        modes.set_shapes(std::move(shapes), weights);
        return modes;
    }
};

} // namespace detail

/// The natural frequencies and shapes of M q'' + K q = 0; damping and forces are left out. Throws
/// `Error` if the system has gyroscopic or circulatory terms, for which there is `poles`.
template <Real Scalar, int N>
NormalModes<Scalar, N> normal_modes(const LinearLagrangian<Scalar, N>& system) {
    return NormalModes<Scalar, N>(system);
}

/// The lowest `count` of them. Also throws `Error` if there are not so many.
template <Real Scalar, int N>
NormalModes<Scalar> normal_modes(const LinearLagrangian<Scalar, N>& system, Eigen::Index count) {
    detail::require_mode_count(count, system.size());
    const NormalModes<Scalar, N> all(system);
    return detail::ModesAccess::make<Scalar>(
        all.squared_angular_frequencies().head(count), all.shapes().leftCols(count),
        detail::mass_weights(system.mass()), all.doubtful_count());
}

} // namespace routh

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh {
extern template class NormalModes<double>;
extern template NormalModes<double> normal_modes(const LinearLagrangian<double>&);
} // namespace routh
#endif

#include <routh/detail/epilogue.hpp>
