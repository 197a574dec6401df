#pragma once

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/time_run.hpp>

#include <Eigen/Core>

#include <iterator>
#include <optional>
#include <vector>

// A run of a dense model in normal coordinates. In the user's own, M⁻¹K is rounded to the size of
// the highest ω², which costs the slow modes of a fine mesh half of their digits.

namespace routh::detail {

/// y = shapes · η, where the modes of M and K come first, and then the null space of M.
struct NormalBasis {
    Eigen::MatrixXd shapes;
    Eigen::MatrixXd inverse;
    /// ω² of the modes.
    Eigen::VectorXd squares;
    /// The coordinate that leads each massless motion.
    std::vector<Index> massless;
};

/// Nothing if a massless motion has no stiffness, so that there are no modes.
template <class...>
std::optional<NormalBasis> normal_basis(const HeldSystem& held) {
    const Elimination<double> masses = eliminated(held.terms.mass);
    const Eigen::MatrixXd null = masses.null_space();
    if (!eliminated(clean_sandwich(null, held.terms.stiffness, null)).free_columns().empty()) {
        return std::nullopt;
    }
    const MassiveSystem bare = undamped_system(held);
    const NormalModes<double> modes(bare.system);
    const Eigen::MatrixXd shapes = with_stiff_rows_solved(held, modes.squared_angular_frequencies(),
                                                          product(bare.basis, modes.shapes()));
    const Eigen::MatrixXd momenta = product(held.terms.mass, shapes);
    const Eigen::MatrixXd rest =
        moved(identity<double>(held.size), -1.0, product(momenta, transposed(shapes)));

    NormalBasis basis{zeros<double>(held.size, held.size), zeros<double>(held.size, held.size),
                      modes.squared_angular_frequencies(), masses.free_columns()};
    set_columns(basis.shapes, 0, shapes);
    set_columns(basis.shapes, shapes.cols(), null);
    set_columns(basis.inverse, 0, momenta);
    set_columns(basis.inverse, shapes.cols(), selected_columns(rest, basis.massless));
    basis.inverse = transposed(basis.inverse);
    return basis;
}

/// The matrices of a held system in a normal basis.
template <class...>
HeldSystem normal_system(const HeldSystem& held, const NormalBasis& basis) {
    const Eigen::MatrixXd rows = transposed(basis.shapes);
    const auto projected = [&](const Eigen::MatrixXd& matrix) {
        return all_zero(matrix)
                   ? matrix
                   : clean_product(rows, without_rounding(
                                             compensated_product(transposed(matrix), basis.shapes),
                                             product(absolute(matrix), absolute(basis.shapes))));
    };
    const Index count = basis.squares.size();
    HeldSystem normal;
    normal.size = held.size;
    Unconstrained<double>& terms = normal.terms;
    terms.damping = projected(held.terms.damping);
    terms.gyroscopic = projected(held.terms.gyroscopic);
    terms.circulatory = projected(held.terms.circulatory);
    terms.mass = zeros<double>(held.size, held.size);
    terms.stiffness = count < held.size ? projected(held.terms.stiffness) : terms.mass;
    terms.inverse_mass = identity<double>(count);
    for (Index j = 0; j < count; ++j) {
        for (Index i = 0; i < held.size; ++i) {
            terms.stiffness(i, j) = terms.stiffness(j, i) = 0;
        }
        terms.mass(j, j) = 1;
        terms.stiffness(j, j) = basis.squares[j];
        terms.names.push_back(text("mode", j + 1));
    }
    for (const Index coordinate : basis.massless) {
        terms.names.push_back(name_of(held.terms.names, coordinate));
    }
    return normal;
}

/// Takes the channels and the start of a run to a normal basis.
template <class...>
void change_basis(const NormalBasis& basis, TimeRun& run) {
    const Eigen::MatrixXd rows = transposed(basis.shapes);
    for (InputChannel& input : run.channels.inputs) {
        for (std::vector<LoadTerm>* terms : {&input.absolute, &input.relative}) {
            for (LoadTerm& term : *terms) {
                term.pattern = clean_product(rows, term.pattern);
            }
        }
        if (input.support != nullptr) {
            input.influence = times_vector(basis.inverse, input.influence);
        }
    }
    for (OutputChannel& output : run.channels.outputs) {
        for (RowTerm& row : output.rows) {
            Eigen::VectorXd weights = zeros<double>(rows.rows());
            for (Index j = 0; j < weights.size(); ++j) {
                weights[j] = weighted_sum(row.weights, column_of(basis.shapes, j));
            }
            row.weights = nonzeros_of(weights);
        }
    }
    run.start = {times_vector(basis.inverse, run.start.q),
                 times_vector(basis.inverse, run.start.v)};
}

} // namespace routh::detail
