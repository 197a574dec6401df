#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/detail/reduction/static_condensation.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

// The statics of a model: how its free coordinates follow a support that moves slowly.

namespace routh::detail {

/// The elimination of K + N of a dense held system.
template <class...>
Elimination<double> held_springs(const HeldSystem& held) {
    const Eigen::MatrixXd restoring = held.terms.restoring();
    const Eigen::VectorXd weights = diagonal_weights(restoring);
    return {restoring, weights, weights,
            held.terms.rigidity.zero_level.value_or(rounding<double>())};
}

/// Gives a y with (K + N) y = load, if there is one.
using StaticSolve = std::function<std::optional<Eigen::VectorXd>(const Eigen::VectorXd& load)>;

template <class...>
StaticSolve static_solver(const HeldSystem& held) {
    if (held.sparse) {
        return [solve = held.sparse->harmonics({}, false)](
                   const Eigen::VectorXd& load) -> std::optional<Eigen::VectorXd> {
            try {
                const Eigen::MatrixXcd amplitudes = solve(0, dense(load));
                Eigen::VectorXd y = load;
                for (Index i = 0; i < y.size(); ++i) {
                    y[i] = amplitudes(i, 0).real();
                }
                return y;
            } catch (const Error&) {
                return std::nullopt;
            }
        };
    }
    return [springs = held_springs(held), rows = transposed(held.terms.restoring())](
               const Eigen::VectorXd& load) -> std::optional<Eigen::VectorXd> {
        if (springs.obstacle(load)) {
            return std::nullopt;
        }
        // One step of iterative refinement.
        const Eigen::VectorXd y = springs.solve(load);
        const auto pull = copy_as<Eigen::VectorXd>(compensated_product(rows, dense(y)));
        return moved(y, 1.0, springs.solve(moved(load, -1.0, pull)));
    };
}

/// Whether a motion is rigid: whether its strain energy is only the rounding of its terms. If so,
/// its entries that are only the rounding of the solve become zero.
template <class...>
bool clear_if_rigid(const MatrixView& stiffness, Eigen::VectorXd& x) {
    CompensatedSum<double> energy;
    double terms = 0;
    Eigen::VectorXd own = zeros<double>(x.size());
    if (!stiffness) {
        return false;
    }
    stiffness([&](Index i, Index j, double value) {
        energy.add_product(value * x[i], x[j]);
        terms += abs(value * x[i] * x[j]);
        own[i] += i == j ? abs(value * x[i] * x[i]) : 0;
    });
    if (!is_rounding(energy.value(), terms)) {
        return false;
    }
    const double largest = *std::max_element(own.data(), own.data() + own.size());
    for (Index i = 0; i < x.size(); ++i) {
        x[i] = own[i] > 0 && own[i] < tolerance::solved * tolerance::solved * largest ? 0 : x[i];
    }
    return true;
}

template <class...>
SupportMotion motion_of(const ModelData& model, const ModelSupport& support, StaticSolve& solve) {
    const HeldSystem& held = held_system(model);
    const WholeSystem& whole = *model.whole;
    SupportMotion motion{support.shape,    zeros<double>(model.size()), support.shape, {}, true,
                         tolerance::solved};
    if (support.is_base) {
        motion.carried = support.shape;
        for (const Index coordinate : held.free) {
            motion.imposed[coordinate] = 0;
        }
    } else {
        const Eigen::MatrixXd shape = dense(support.shape);
        const auto pull = copy_as<Eigen::VectorXd>(
            working_loads(held, plus(view_times(whole.stiffness, shape, rounding<double>()),
                                     view_times(whole.circulatory, shape, rounding<double>()))));
        if (!all_zero(pull)) {
            solve = solve ? solve : static_solver(held);
            const std::optional<Eigen::VectorXd> y = solve(pull);
            motion.is_static = y.has_value();
            if (y) {
                motion.settled =
                    copy_as<Eigen::VectorXd>(moved(shape, -1.0, whole_shapes(held, dense(*y))));
                // A rigid motion leaves no small forces that are real, but it has the error of an
                // ill-conditioned solve.
                motion.zero_level = clear_if_rigid(whole.stiffness, motion.settled)
                                        ? tolerance::rank
                                        : tolerance::solved;
            }
        }
    }
    motion.influence = selected_entries(motion.settled, held.free);
    return motion;
}

/// The motion of each of the model's supports.
template <class...>
const std::vector<SupportMotion>& support_motions(const ModelData& model) {
    if (model.truncation) {
        return model.truncation->motions;
    }
    return model.cache->motions.get([&model] {
        std::vector<SupportMotion> motions;
        motions.reserve(model.supports.size());
        StaticSolve solve;
        for (const ModelSupport& support : model.supports) {
            motions.push_back(motion_of(model, support, solve));
        }
        return motions;
    });
}

/// The motions of the held system that no spring resists, in working coordinates.
template <class...>
Eigen::MatrixXd unsprung_shapes(const HeldSystem& held) {
    return held.sparse ? held.sparse->rigid_shapes() : held_springs(held).null_space();
}

} // namespace routh::detail
