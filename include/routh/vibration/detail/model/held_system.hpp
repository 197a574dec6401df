#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/io/detail/fixed_marker.hpp>
#include <routh/linear/detail/reduction/static_condensation.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/penalty_springs.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

// A model with its supports held: its matrices and modes in working coordinates.

namespace routh::detail {

/// Tᵀ forces.
template <class...>
Eigen::MatrixXd working_loads(const HeldSystem& held, const Eigen::MatrixXd& forces) {
    if (held.basis.size() == 0) {
        return selected_rows(forces, held.free);
    }
    return transposed(clean_product(transposed(forces), held.basis));
}

/// T y.
template <class...>
Eigen::MatrixXd whole_shapes(const HeldSystem& held, const Eigen::MatrixXd& y) {
    if (held.basis.size() > 0) {
        return product(held.basis, y);
    }
    Eigen::MatrixXd x = zeros<double>(std::ssize(held.places), y.cols());
    for (Index j = 0; j < y.cols(); ++j) {
        Index place = 0;
        for (const Index coordinate : held.free) {
            x(coordinate, j) = y(place++, j);
        }
    }
    return x;
}

/// The y whose T y is nearest, by the mass, to the free coordinates of x. Local shapes have no
/// mass, and are fitted by the stiffness.
template <class...>
Eigen::VectorXd working_position(const WholeSystem& whole, const HeldSystem& held,
                                 Eigen::MatrixXd x) {
    if (held.basis.size() == 0) {
        return copy_as<Eigen::VectorXd>(working_loads(held, x));
    }
    const Index massive = held.terms.inverse_mass.rows();
    Eigen::VectorXd y = zeros<double>(held.size);
    if (massive < held.size) {
        const Eigen::MatrixXd pulls = working_loads(held, view_times(whole.stiffness, x, 0));
        for (Index j = massive; j < held.size; ++j) {
            y[j] = pulls(j, 0) / held.terms.stiffness(j, j);
        }
    }
    for (Index i = 0; i < x.rows(); ++i) {
        x(i, 0) = place_of(held, i) < 0 ? 0 : x(i, 0);
    }
    add_product(held.terms.inverse_mass, working_loads(held, view_times(whole.mass, x, 0)).data(),
                y.data());
    return y;
}

/// A matrix's rows and columns of the free coordinates.
template <class...>
MatrixView free_block(const HeldSystem& held, const MatrixView& matrix) {
    if (!matrix) {
        return {};
    }
    return [places = held.places, matrix](const EntryVisitor& visit) {
        matrix([&](Index row, Index column, double value) {
            const Index i = places[static_cast<std::size_t>(row)];
            const Index j = places[static_cast<std::size_t>(column)];
            if (i >= 0 && j >= 0) {
                visit(i, j, value);
            }
        });
    };
}

/// TᵀA T.
template <class...>
Eigen::MatrixXd working_matrix(const HeldSystem& held, const MatrixView& matrix) {
    Eigen::MatrixXd block = zeros<double>(held.size, held.size);
    if (matrix && held.basis.size() > 0) {
        block = working_loads(held, view_times(matrix, held.basis, 0));
    } else if (matrix) {
        free_block(held,
                   matrix)([&block](Index i, Index j, double value) { block(i, j) += value; });
    }
    return block;
}

template <class...>
Elimination<double> eliminated(const Eigen::MatrixXd& matrix) {
    const Eigen::VectorXd weights = diagonal_weights(matrix);
    return {matrix, weights, weights};
}

/// A dense system from its terms, and the matrix that takes its coordinates to theirs.
struct MassiveSystem {
    LinearLagrangian<double> system;
    Eigen::MatrixXd basis;
};

/// The terms of a held system without their massless motions. Throws as `condense` does.
template <class...>
MassiveSystem massive_system(const HeldSystem& held, Unconstrained<double> terms) {
    if (!held.is_massive) {
        const Projection<double> small = condensed(terms, std::nullopt);
        return {small.system(), small.basis()};
    }
    return {LinearAccess::unchecked<LinearLagrangian<double>>(
                std::make_shared<Unconstrained<double>>(std::move(terms))),
            identity<double>(held.size)};
}

/// The same for a user, to whom a refusal names what the model has in place of a system.
template <class...>
MassiveSystem second_order_system(const HeldSystem& held, Unconstrained<double> terms) {
    try {
        return massive_system(held, std::move(terms));
    } catch (const Error& error) {
        const std::string message = error.what();
        fail(message.substr(0, message.rfind(';')),
             "; give it a small mass, or use the whole model in poles, state_space and the "
             "responses");
    }
}

/// `massive_system` for M and K alone.
template <class...>
MassiveSystem undamped_system(const HeldSystem& held) {
    Unconstrained<double> terms = held.terms;
    terms.damping = terms.gyroscopic = terms.circulatory = zeros<double>(held.size, held.size);
    return massive_system(held, std::move(terms));
}

/// Modes of M and K in working coordinates, of unit modal mass.
struct HeldModes {
    Eigen::VectorXd rates;
    Eigen::MatrixXd shapes;
};

/// The lowest `count` modes, or all if that is negative.
template <class...>
HeldModes held_modes(const HeldSystem& held, Index count) {
    if (held.sparse) {
        if (count < 0) {
            fail("a sparse model has too many modes to take all; give their number");
        }
        const NormalModes<double> modes = held.sparse->modes(count);
        return {modes.angular_frequencies(), modes.shapes()};
    }
    const MassiveSystem bare = undamped_system(held);
    const NormalModes<double> modes(bare.system);
    count = count < 0 ? bare.system.size() : count;
    require_mode_count(count, bare.system.size());
    return {selected_entries(modes.angular_frequencies(), indices(count)),
            with_stiff_rows_solved(
                held, modes.squared_angular_frequencies(),
                product(bare.basis, columns_as<Eigen::MatrixXd>(modes.shapes(), 0, count)))};
}

/// The Rayleigh and modal damping of a dense model.
template <class...>
Eigen::MatrixXd added_damping_of(const ModelData& model, const HeldSystem& held) {
    Eigen::MatrixXd sum =
        moved(scaled(model.alpha, held.terms.mass), model.beta, held.terms.stiffness);
    if (!all_zero(model.ratios)) {
        const HeldModes modes = held_modes(held, -1);
        const Eigen::MatrixXd momenta = product(held.terms.mass, modes.shapes);
        Eigen::MatrixXd weighted = zeros<double>(momenta.rows(), momenta.cols());
        for (Index j = 0; j < momenta.cols(); ++j) {
            add_scaled(2 * model.ratios[std::min(j, model.ratios.size() - 1)] * modes.rates[j],
                       column_of(momenta, j), momenta.rows(), column_of(weighted, j));
        }
        sum = plus(std::move(sum),
                   mirrored_part(clean_product(weighted, transposed(momenta)), Mirror::symmetric));
    }
    return sum;
}

/// Throws if no part acts on a free coordinate.
template <class...>
void require_connected(const WholeSystem& whole, const HeldSystem& held) {
    Eigen::VectorXd is_used = zeros<double>(std::ssize(whole.names));
    for (const MatrixView* matrix :
         {&whole.mass, &whole.damping, &whole.gyroscopic, &whole.stiffness, &whole.circulatory}) {
        if (*matrix) {
            (*matrix)([&is_used](Index row, Index, double value) { is_used[row] += abs(value); });
        }
    }
    for (const Index coordinate : held.free) {
        if (is_used[coordinate] == 0) {
            fail(name_of(whole.names, coordinate),
                 " has neither mass, damping nor stiffness; remove it, or make it a support");
        }
    }
}

template <class...>
void set_dense_terms(const WholeSystem& whole, HeldSystem& held) {
    Unconstrained<double>& terms = held.terms;
    terms.mass = working_matrix(held, whole.mass);
    terms.damping = working_matrix(held, whole.damping);
    terms.gyroscopic = working_matrix(held, whole.gyroscopic);
    terms.stiffness = working_matrix(held, whole.stiffness);
    terms.circulatory = working_matrix(held, whole.circulatory);
    terms.force = zeros<double>(held.size);
    terms.names = selected_names(whole.names, held.free);
    terms.inputs = whole.input_map;
    terms.rigidity = whole.rigidity;
    const std::vector<Index> massive = eliminated(terms.mass).pivot_columns();
    held.is_massive = std::ssize(massive) == held.size;
    // This refuses a negative mass.
    terms.inverse_mass =
        inverse_of_mass(selected_rows(selected_columns(terms.mass, massive), massive),
                        selected_names(terms.names, massive));
}

template <class...>
HeldSystem untruncated_system(const ModelData& model) {
    HeldSystem held;
    const Eigen::VectorXd springs = diagonal_of(model.whole->stiffness, model.size());
    for (Index i = 0; i < model.size(); ++i) {
        const bool is_held =
            is_fixed_marker(springs[i]) ||
            std::any_of(model.supports.begin(), model.supports.end(),
                        [i](const ModelSupport& one) { return !one.is_base && one.shape[i] != 0; });
        held.places.push_back(is_held ? -1 : held.size++);
        if (!is_held) {
            held.free.push_back(i);
        }
    }
    if (held.size == 0) {
        fail("the supports hold every coordinate; leave one free");
    }
    require_connected(*model.whole, held);
    if (model.whole->hold) {
        held.sparse = model.whole->hold(held.free, model.alpha, model.beta);
    } else {
        set_dense_terms(*model.whole, held);
    }
    return held;
}

template <class...>
const HeldSystem& held_system(const ModelData& model) {
    return model.cache->held.get([&model] {
        HeldSystem held = model.truncation ? model.truncation->held : untruncated_system(model);
        if (!held.sparse) {
            held.added_damping = added_damping_of(model, held);
            add_scaled(1.0, held.added_damping, held.terms.damping);
        }
        return held;
    });
}

/// The Rayleigh and modal damping's force for the working velocities v.
template <class...>
Eigen::MatrixXd added_drag(const ModelData& model, const Eigen::MatrixXd& v) {
    const HeldSystem& held = held_system(model);
    if (!held.sparse) {
        return clean_product(held.added_damping, v);
    }
    const Eigen::MatrixXd x = whole_shapes(held, v);
    return working_loads(held,
                         moved(scaled(model.alpha, view_times(model.whole->mass, x, 0)), model.beta,
                               view_times(model.whole->stiffness, x, rounding<double>())));
}

/// The system's own forces in working coordinates.
template <class...>
OwnLoads working_own_loads(const ModelData& model) {
    const HeldSystem& held = held_system(model);
    OwnLoads loads = model.whole->loads;
    loads.force = copy_as<Eigen::VectorXd>(working_loads(held, dense(loads.force)));
    for (Forcing<double>& forcing : loads.forcings) {
        forcing.patterns = working_loads(held, forcing.patterns);
    }
    return loads;
}

/// Throws if the model has structural damping, which `verb` cannot have.
template <class...>
void require_viscous(const ModelData& model, const char* verb) {
    if (model.hysteresis) {
        fail(
            verb,
            " cannot have structural damping, which has a meaning only in frequency; remove it by "
            "with_structural_damping(0), and add with_modal_damping(loss_factor / 2) in its place");
    }
}

} // namespace routh::detail
