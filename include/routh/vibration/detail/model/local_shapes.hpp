#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// A load f on the massless motions Z deflects them by Z (ZᵀK Z)⁻¹Zᵀf while the masses stand still.
// No mode has that local shape, so a truncated model takes it as a further coordinate, without
// mass, for each load that acts in a response. Damping then acts on it as in the whole model.

namespace routh::detail {

/// The free coordinates whose own mass is zero.
template <class...>
std::vector<Index> massless_coordinates(const WholeSystem& whole, const HeldSystem& held) {
    const Eigen::VectorXd masses = diagonal_of(whole.mass, std::ssize(whole.names));
    std::vector<Index> massless = held.free;
    std::erase_if(massless, [&masses](Index i) { return masses[i] != 0; });
    return massless;
}

/// Z is the null space of M.
template <class...>
LocalSolve dense_local_solver(const HeldSystem& held) {
    const Eigen::MatrixXd null = eliminated(held.terms.mass).null_space();
    return [shapes = whole_shapes(held, null),
            compliance = eliminated(clean_sandwich(null, held.terms.stiffness, null)).inverse()](
               const Eigen::MatrixXd& loads) {
        return clean_product(shapes,
                             clean_product(compliance, clean_product(transposed(shapes), loads)));
    };
}

/// Z picks the `massless` coordinates.
template <class...>
LocalSolve sparse_local_solver(std::shared_ptr<const WholeSystem> whole,
                               std::vector<Index> massless) {
    return [whole = std::move(whole),
            massless = std::move(massless)](const Eigen::MatrixXd& loads) {
        Eigen::MatrixXd shapes = zeros<double>(loads.rows(), loads.cols());
        const Eigen::MatrixXd own = selected_rows(loads, massless);
        if (all_zero(own)) {
            return shapes;
        }
        const Eigen::MatrixXcd solved = whole->hold(massless, 0, 0).harmonics({}, false)(0, own);
        for (Index j = 0; j < loads.cols(); ++j) {
            for (Index place = 0; const Index coordinate : massless) {
                shapes(coordinate, j) = solved(place++, j).real();
            }
        }
        return shapes;
    };
}

/// A matrix with its first rows and columns replaced by a `corner`.
template <class...>
Eigen::MatrixXd with_corner(Eigen::MatrixXd matrix, const Eigen::MatrixXd& corner) {
    for (Index j = 0; j < corner.cols(); ++j) {
        std::copy_n(column_of(corner, j), corner.rows(), column_of(matrix, j));
    }
    return matrix;
}

/// Adds the part of a local shape that is new, scaled to the stiffness ±1 and orthogonal in K to
/// the others. The modes and static corrections are so already.
template <class...>
void add_local_shape(const WholeSystem& whole, Eigen::VectorXd shape, HeldSystem& held) {
    const auto pull = [&whole](const Eigen::VectorXd& x) {
        return copy_as<Eigen::VectorXd>(view_times(whole.stiffness, dense(x), 0));
    };
    Unconstrained<double>& terms = held.terms;
    const Index first = terms.inverse_mass.rows();
    const Index last = held.size;
    const double given = dot(shape, pull(shape));
    for (int pass = 0; pass < 2; ++pass) {
        const Eigen::VectorXd force = pull(shape);
        for (Index j = first; j < last; ++j) {
            const auto other = columns_as<Eigen::VectorXd>(held.basis, j, 1);
            shape = moved(std::move(shape), -dot(other, force) / terms.stiffness(j, j), other);
        }
    }
    const double energy = dot(shape, pull(shape));
    if (abs(energy) <= epsilon<double>() * abs(given)) {
        return;
    }
    const Eigen::MatrixXd added = scaled(1 / sqrt(abs(energy)), dense(shape));
    held.size = last + 1;
    held.basis = with_corner(zeros<double>(added.rows(), held.size), held.basis);
    set_columns(held.basis, last, added);

    const Eigen::MatrixXd none = zeros<double>(held.size, held.size);
    terms.mass = with_corner(none, terms.mass);
    terms.stiffness = with_corner(none, terms.stiffness);
    terms.stiffness(last, last) = energy > 0 ? 1 : -1;
    const auto bordered = [&](const Eigen::MatrixXd& corner, const MatrixView& matrix, int sign) {
        const Eigen::MatrixXd border =
            working_loads(held, view_times(matrix, added, rounding<double>()));
        Eigen::MatrixXd result = with_corner(none, corner);
        for (Index i = 0; i < (sign > 0 ? held.size : last); ++i) {
            result(i, last) = border(i, 0);
            result(last, i) = sign * border(i, 0);
        }
        return result;
    };
    terms.damping = bordered(terms.damping, whole.damping, 1);
    terms.gyroscopic = bordered(terms.gyroscopic, whole.gyroscopic, -1);
    terms.circulatory = bordered(terms.circulatory, whole.circulatory, -1);
    terms.force = zeros<double>(held.size);
    terms.names.push_back(text("local", held.size - first));
    held.is_massive = false;
}

/// The truncation of a model with the local shapes of some inputs, and if `with_own`, of the
/// system's own forces. It is null if the model has them already.
template <class...>
std::shared_ptr<const TruncatedSystem>
widened_truncation(const ModelData& data, const std::vector<std::string>& inputs, bool with_own) {
    if (!data.truncation || !data.truncation->local) {
        return nullptr;
    }
    auto wider = std::make_shared<TruncatedSystem>(*data.truncation);
    for (const InputChannel& input : channels_of(data, inputs, {}, with_own).inputs) {
        for (const LoadTerm& term : input.whole) {
            add_local_shape(*data.whole, copy_as<Eigen::VectorXd>(wider->local(term.pattern)),
                            wider->held);
        }
    }
    if (wider->held.size == data.truncation->held.size) {
        return nullptr;
    }
    for (SupportMotion& motion : wider->motions) {
        motion.influence = copy_as<Eigen::VectorXd>(
            with_corner(zeros<double>(wider->held.size, 1), dense(motion.influence)));
    }
    return wider;
}

} // namespace routh::detail
