#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/projection.hpp>
#include <routh/linear/truncation.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/local_shapes.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/penalty_springs.hpp>
#include <routh/vibration/detail/model/support_motion.hpp>

#include <Eigen/Core>

#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The loads for which a truncated model is statically exact, in working coordinates. A support's
/// pull on its springs is among them, so that the shapes span its influence vector.
template <class...>
Eigen::MatrixXd correcting_loads(const ModelData& model) {
    std::vector<std::string> names;
    append_names(model.supports, names);
    append_names(model.loads, names);
    std::vector<LoadTerm> terms;
    std::vector<LoadTerm> pulls;
    for (const InputChannel& input : channels_of(model, names, {}, true).inputs) {
        for (const LoadTerm& term : input.absolute) {
            if (input.support == nullptr || term.by == TimeOperator{0}) {
                (input.support == nullptr ? terms : pulls).push_back(term);
            }
        }
        terms.insert(terms.end(), input.relative.begin(), input.relative.end());
    }
    // A pull may strain a penalty spring, whose stiffness would swamp every shape after its own.
    terms.insert(terms.end(), pulls.begin(), pulls.end());
    Eigen::MatrixXd loads = zeros<double>(held_system(model).size, std::ssize(terms));
    Index column = 0;
    for (const LoadTerm& term : terms) {
        set_columns(loads, column++, term.pattern);
    }
    return loads;
}

/// The loads that the masses of a sparse model feel, once its `massless` coordinates have yielded.
/// Their static corrections hold no local shape.
template <class...>
Eigen::MatrixXd condensed_loads(const ModelData& model, const LocalSolve& local,
                                const std::vector<Index>& massless, const Eigen::MatrixXd& loads) {
    const HeldSystem& held = held_system(model);
    const Eigen::MatrixXd given = whole_shapes(held, loads);
    Eigen::MatrixXd passed =
        clean_sum(given, -1, view_times(model.whole->stiffness, local(given), rounding<double>()));
    for (Index j = 0; j < passed.cols(); ++j) {
        for (const Index coordinate : massless) {
            passed(coordinate, j) = 0;
        }
    }
    return working_loads(held, passed);
}

/// Throws unless the `count` modes of a sparse model and the static corrections after them balance
/// each load. They do not if a correction was left out for its lack of mass.
template <class...>
void require_balanced(const ModelData& model, const HeldSystem& few, Index count,
                      const Eigen::MatrixXd& loads) {
    const WholeSystem& whole = *model.whole;
    if (few.size == count + loads.cols() || !whole.stiffness) {
        return;
    }
    const Eigen::MatrixXd given = whole_shapes(held_system(model), loads);
    const auto modes = columns_as<Eigen::MatrixXd>(few.basis, 0, count);
    const auto statics = columns_as<Eigen::MatrixXd>(few.basis, count, few.size - count);
    Eigen::MatrixXd rest = moved(
        given, -1.0, view_times(whole.mass, product(modes, product(transposed(modes), given)), 0));
    Eigen::MatrixXd x = zeros<double>(given.rows(), given.cols());
    if (statics.cols() > 0) {
        const Eigen::MatrixXd rows = transposed(statics);
        const Eigen::MatrixXd springs = product(rows, view_times(whole.stiffness, statics, 0));
        x = product(statics, product(eliminated(springs).inverse(), product(rows, rest)));
        rest = moved(std::move(rest), -1.0, view_times(whole.stiffness, x, 0));
    }
    Eigen::VectorXd roots = diagonal_of(whole.stiffness, given.rows());
    for (double& root : roots) {
        root = sqrt(abs(root));
    }
    for (Index j = 0; j < given.cols(); ++j) {
        double allowed = 0;
        double largest = 0;
        Index leader = 0;
        for (const Index i : few.free) {
            if (roots[i] == 0) {
                continue;
            }
            allowed +=
                tolerance::distinct * (abs(given(i, j)) / roots[i] + abs(x(i, j)) * roots[i]);
            if (abs(rest(i, j)) / roots[i] > largest) {
                largest = abs(rest(i, j)) / roots[i];
                leader = i;
            }
        }
        if (largest > allowed) {
            fail("a load deflects a combination of ", name_of(whole.names, leader),
                 " and other coordinates that has no mass, and the shapes of a sparse model cannot "
                 "hold that; keep fewer modes, or make that combination a coordinate");
        }
    }
}

/// The model in its lowest modes and their static corrections. The Rayleigh and modal damping are
/// left out, to be made anew.
template <class...>
std::shared_ptr<const TruncatedSystem> truncation_of(ModelData model, Index count) {
    model.alpha = model.beta = 0;
    model.ratios.resize(0);
    model.cache = std::make_shared<ModelCache>();
    const HeldSystem& held = held_system(model);
    require_moderate_penalties(*model.whole, held, "a truncated model");
    Eigen::MatrixXd loads = correcting_loads(model);

    auto result = std::make_shared<TruncatedSystem>();
    HeldSystem& few = result->held;
    if (model.truncation) {
        result->local = model.truncation->local;
    }
    if (held.sparse) {
        if (const std::vector<Index> massless = massless_coordinates(*model.whole, held);
            !massless.empty()) {
            result->local = sparse_local_solver(model.whole, massless);
            loads = condensed_loads(model, result->local, massless, loads);
        }
        const Projection<double> projection = held.sparse->truncated(count, loads);
        few.terms = terms_of(projection.system());
        few.basis = whole_shapes(held, projection.basis());
    } else {
        const MassiveSystem massive = second_order_system(held, held.terms);
        const Projection<double> projection =
            truncated(massive.system, count, product(transposed(massive.basis), loads));
        few.terms = terms_of(projection.system());
        few.basis = whole_shapes(held, product(massive.basis, projection.basis()));
        if (!held.is_massive) {
            result->local = dense_local_solver(held);
        }
    }
    few.free = held.free;
    few.places = held.places;
    few.size = few.basis.cols();
    few.is_massive = true;
    if (held.sparse) {
        require_balanced(model, few, count, loads);
    }
    result->motions = support_motions(model);
    for (SupportMotion& motion : result->motions) {
        motion.influence = working_position(*model.whole, few, dense(motion.settled));
    }
    return result;
}

} // namespace routh::detail
