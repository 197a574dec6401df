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
#include <routh/linear/detail/signal_rates.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <functional>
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
    /// q at y = 0. It is zero unless a constant force acts on a massless coordinate.
    const Eigen::VectorX<Scalar>& offset() const { return offset_; }

    /// A copy whose `system()` has the further force Bᵀ pattern · signal(t), for a pattern on all
    /// coordinates. After `condense`, `lift` adds what that force deflects the massless ones, and
    /// the rate of that. Throws as `LinearLagrangian::with_forcing` does, and `Error` if a damper
    /// resists that deflection.
    template <class Derived, TimeSignal<Scalar> Signal>
    [[nodiscard]] Projection with_forcing(const Eigen::EigenBase<Derived>& pattern, Signal signal,
                                          const std::vector<Scalar>& breakpoints = {}) const {
        const auto load =
            detail::checked_vector<Scalar, Eigen::Dynamic>("pattern", pattern, basis_.rows());
        Projection copy = *this;
        copy.system_ = system_.with_forcing(
            detail::clean_product(detail::transposed(basis_), detail::dense(load)), signal,
            breakpoints);
        const Eigen::VectorX<Scalar> shape = static_shape_ ? static_shape_(load) : offset_.head(0);
        if (!detail::all_zero(shape)) {
            const auto rates = [signal, times = copy.system_.breakpoints()](
                                   const TimeGrid<Scalar>& grid) -> Factor {
                return [follower = detail::SignalRates<Scalar>(signal, times, grid)](
                           const Scalar& time) mutable { return follower.at(time, 2); };
            };
            copy.deflections_.push_back({shape, rates});
        }
        return copy;
    }

    /// The state of `system()` that is nearest, by the mass, to one of all coordinates.
    template <int M>
    State<Scalar> project(const State<Scalar, M>& state) const {
        const auto nearest = [this](const char* name, const auto& x) -> Eigen::VectorX<Scalar> {
            return weights_.transpose().lazyProduct(
                detail::checked_vector<Scalar, Eigen::Dynamic>(name, x, basis_.rows()));
        };
        return {nearest("state.q", state.q), nearest("state.v", state.v)};
    }

    /// All coordinates, for a state of `system()`. Throws `Error` if they depend on the time too.
    template <int M>
    State<Scalar> lift(const State<Scalar, M>& state) const {
        if (!deflections_.empty()) {
            detail::fail("a force that varies in time deflects a massless coordinate; give lift "
                         "the time too");
        }
        return lifted(state, 0, {});
    }

    /// The same at a time, in s.
    template <int M>
    State<Scalar> lift(const State<Scalar, M>& state, const Scalar& time) const {
        // This only bounds the search for the signal's own time scale.
        const Scalar span = std::max<Scalar>(detail::abs(time), 1) / 16;
        return lifted(state, time, factors_on({time, Scalar(time + span), Scalar(span / 1024)}));
    }

    /// The same for a motion, with its events. Throws `Error` if that is too large to store.
    template <int M>
    Trajectory<Scalar> lift(const Trajectory<Scalar, M>& path) const {
        const std::vector<Factor> factors = factors_on(path.grid());
        return detail::converted_in_time(path, basis_.rows(),
                                         [&](const auto& state, const Scalar& time) {
                                             return this->lifted(state, time, factors);
                                         });
    }

private:
    friend class detail::Projector<Scalar>;

    Projection(const LinearLagrangian<Scalar>& system, Eigen::MatrixX<Scalar> basis,
               Eigen::VectorX<Scalar> offset, Eigen::MatrixX<Scalar> weights,
               detail::StaticShape<Scalar> static_shape)
        : system_(system), basis_(std::move(basis)), offset_(std::move(offset)),
          weights_(std::move(weights)), static_shape_(std::move(static_shape)) {}

    /// A signal and its rate at a time.
    using Factor = std::function<Eigen::VectorX<Scalar>(const Scalar&)>;

    /// The part shape · signal(t) of q.
    struct Deflection {
        Eigen::VectorX<Scalar> shape;
        std::function<Factor(const TimeGrid<Scalar>&)> factor_on;
    };

    std::vector<Factor> factors_on(const TimeGrid<Scalar>& grid) const {
        std::vector<Factor> factors(deflections_.size());
        for (std::size_t k = 0; k < factors.size(); ++k) {
            factors[k] = deflections_[k].factor_on(grid);
        }
        return factors;
    }

    template <int M>
    State<Scalar> lifted(const State<Scalar, M>& state, const Scalar& time,
                         const std::vector<Factor>& factors) const {
        const State<Scalar> y = detail::checked_state(system_, state);
        State<Scalar> all{offset_ + basis_ * y.q, basis_ * y.v};
        for (std::size_t k = 0; k < factors.size(); ++k) {
            const Eigen::VectorX<Scalar> factor = factors[k](time);
            all.q = detail::moved(std::move(all.q), factor[0], deflections_[k].shape);
            all.v = detail::moved(std::move(all.v), factor[1], deflections_[k].shape);
        }
        return all;
    }

    LinearLagrangian<Scalar> system_;
    Eigen::MatrixX<Scalar> basis_;
    Eigen::VectorX<Scalar> offset_;
    /// M B (BᵀM B)⁻¹.
    Eigen::MatrixX<Scalar> weights_;
    /// Set by `condense` alone.
    detail::StaticShape<Scalar> static_shape_;
    std::vector<Deflection> deflections_;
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
