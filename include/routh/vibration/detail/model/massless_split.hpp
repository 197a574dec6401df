#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/detail/combination_text.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// y = massive · a + damped · b + sprung · c. The equations of a are of second order. The other
/// shapes span the null space of M: the equations of b are of first order, and those of c, which
/// no damper resists, are static.
struct MasslessSplit {
    Eigen::MatrixXd massive;
    Eigen::MatrixXd damped;
    Eigen::MatrixXd sprung;
    /// The inverses of the damping of b, and of the stiffness of c.
    Eigen::MatrixXd mobility;
    Eigen::MatrixXd compliance;
    /// a and b from y.
    Eigen::MatrixXd to_massive;
    Eigen::MatrixXd to_damped;
    std::vector<std::string> massive_names;
    std::vector<std::string> damped_names;
};

/// The rows that give the weights of a matrix's pivot columns, when a vector is written in those
/// and in the matrix's null space.
template <class...>
Eigen::MatrixXd pivot_weights(const Elimination<double>& elimination) {
    const Eigen::MatrixXd null = elimination.null_space();
    const Eigen::MatrixXd unit = identity<double>(null.rows());
    return selected_rows(
        moved(unit, -1.0, product(null, selected_rows(unit, elimination.free_columns()))),
        elimination.pivot_columns());
}

template <class...>
std::vector<std::string> row_names(const Eigen::MatrixXd& rows,
                                   const std::vector<std::string>& names) {
    const Eigen::MatrixXd columns = transposed(rows);
    std::vector<std::string> list;
    list.reserve(static_cast<std::size_t>(columns.cols()));
    for (Index j = 0; j < columns.cols(); ++j) {
        list.push_back(combination_text(columns_as<Eigen::VectorXd>(columns, j, 1), names));
    }
    return list;
}

/// Throws if a motion has neither mass, damping nor stiffness.
template <class...>
MasslessSplit split_massless(const HeldSystem& held) {
    const Unconstrained<double>& terms = held.terms;
    const Eigen::MatrixXd damping = plus(terms.damping, terms.gyroscopic);
    const Eigen::MatrixXd unit = identity<double>(held.size);
    const Elimination<double> masses = eliminated(terms.mass);
    const Eigen::MatrixXd massless = masses.null_space();
    const Elimination<double> dampers = eliminated(clean_sandwich(massless, damping, massless));

    MasslessSplit split;
    split.massive = selected_columns(unit, masses.pivot_columns());
    split.damped = selected_columns(massless, dampers.pivot_columns());
    split.sprung = clean_product(massless, dampers.null_space());
    split.to_massive = pivot_weights(masses);
    split.to_damped = product(pivot_weights(dampers), selected_rows(unit, masses.free_columns()));
    split.massive_names = row_names(split.to_massive, terms.names);
    split.damped_names = row_names(split.to_damped, terms.names);

    const Elimination<double> springs =
        eliminated(clean_sandwich(split.sprung, terms.restoring(), split.sprung));
    if (!springs.free_columns().empty()) {
        const auto loose =
            columns_as<Eigen::VectorXd>(product(split.sprung, springs.null_space()), 0, 1);
        fail("the motion ", combination_text(loose, terms.names),
             " has neither mass, damping nor stiffness; hold it by a spring or a support");
    }
    const MatrixView drag = view_of(damping);
    for (Index j = 0; j < split.sprung.cols(); ++j) {
        const auto shape = columns_as<Eigen::MatrixXd>(split.sprung, j, 1);
        if (!all_zero(view_times(drag, shape, tolerance::rank)) ||
            !all_zero(view_times(drag, shape, tolerance::rank, true))) {
            fail("a gyroscopic part couples the massless motion ",
                 combination_text(copy_as<Eigen::VectorXd>(shape), terms.names),
                 " to the others; give it a small mass");
        }
    }
    split.compliance = springs.inverse();
    split.mobility = eliminated(clean_sandwich(split.damped, damping, split.damped)).inverse();
    return split;
}

} // namespace routh::detail
