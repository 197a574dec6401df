#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/linear/detail/modes/modal_matrices.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/lyapunov.hpp>
#include <routh/numerics/triangular_form.hpp>
#include <routh/vibration/detail/hooks.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/massless_split.hpp>
#include <routh/vibration/detail/random/fast_modes.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <optional>
#include <vector>

namespace routh::detail {

/// A block-diagonal matrix of some size: `block` twice, and then ones.
template <class...>
Eigen::MatrixXd on_positions_and_rates(const Eigen::MatrixXd& block, Index size) {
    Eigen::MatrixXd matrix = identity<double>(size);
    const Index count = block.rows();
    for (Index j = 0; j < 2 * count; ++j) {
        std::copy_n(column_of(block, j % count), count, column_of(matrix, j) + j / count * count);
    }
    return matrix;
}

/// A dense model's first-order form, with its positions and rates in normal coordinates. There a
/// rigid mode is exact, and a slow pole is not lost in the rounding of a fast one.
template <class...>
NoisySystem<double> in_normal_coordinates(const VibrationModel& model,
                                          const FirstOrderModel& given) {
    const HeldSystem& held = held_system(ModelAccess::data(model));
    const MasslessSplit split = split_massless(held);
    const bool is_condensable = split.damped.cols() == 0;
    std::optional<MassiveSystem> massive;
    try {
        massive = is_condensable ? massive_system(held, held.terms) : undamped_system(held);
    } catch (const Error&) {
        // A massless part that only dampers hold has poles but no modes.
        return {given.a, given.b, given.c, absolute(given.b), absolute(given.c)};
    }
    const NormalForm<double> form = normal_form(terms_of(massive->system));
    const Eigen::MatrixXd shapes =
        with_stiff_rows_solved(held, form.eigenvalues, product(massive->basis, form.shapes));
    const Eigen::MatrixXd mass = sandwich(split.massive, held.terms.mass, split.massive);
    const Eigen::MatrixXd to_states = product(split.to_massive, shapes);
    const Index count = shapes.cols();
    // A shape's rounding at coordinate i is in proportion to 1/√M_ii, even at a node.
    Eigen::MatrixXd reach = to_states;
    for (Index j = 0; j < count; ++j) {
        for (Index i = 0; i < count; ++i) {
            reach(i, j) = 1 / sqrt(mass(i, i));
        }
    }
    const auto spread = [&](const Eigen::MatrixXd& block) {
        return on_positions_and_rates(block, given.a.rows());
    };
    const Eigen::MatrixXd right = spread(to_states);
    const Eigen::MatrixXd left = spread(product(transposed(to_states), mass));
    NoisySystem<double> system{
        clean_sandwich(transposed(left), given.a, right), clean_product(left, given.b),
        clean_product(given.c, right),
        product(spread(product(transposed(reach), absolute(mass))), absolute(given.b)),
        product(absolute(given.c), spread(reach))};
    const ModalMatrices<double> modal = modal_matrices(terms_of(massive->system), form);
    for (Index j = 0; j < count; ++j) {
        for (Index i = 0; i < count; ++i) {
            system.a(i, count + j) = i == j ? 1 : 0;
            if (is_condensable) {
                system.a(count + i, j) = -modal.stiffness(i, j);
                system.a(count + i, count + j) = -modal.damping(i, j);
            }
        }
    }
    if (is_condensable) {
        separate_fast_modes(count, system);
    }
    return system;
}

/// The poles of a dense model without structural damping, in no order. One that rounding could move
/// to the imaginary axis lies on it.
template <class... None>
std::vector<std::complex<double>> first_order_poles(const VibrationModel& model) {
    const TriangularForm<Deferred<double, None...>> form(
        in_normal_coordinates(model, first_order_of(model, {}, {})).a);
    std::vector<std::complex<double>> found;
    found.reserve(static_cast<std::size_t>(form.triangle().rows()));
    for (Index i = 0; i < form.triangle().rows(); ++i) {
        found.push_back(form.eigenvalue(i));
    }
    return found;
}

} // namespace routh::detail
