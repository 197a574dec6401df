#pragma once

#include <routh/linear/projection.hpp>
#include <routh/linear/truncation.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/support_motion.hpp>

#include <Eigen/Core>

#include <iterator>
#include <memory>
#include <string>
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
    for (const InputChannel& input : channels_of(model, names, {}, true).inputs) {
        for (const LoadTerm& term : input.absolute) {
            if (input.support == nullptr || term.by == TimeOperator{0}) {
                terms.push_back(term);
            }
        }
        terms.insert(terms.end(), input.relative.begin(), input.relative.end());
    }
    Eigen::MatrixXd loads = zeros<double>(held_system(model).size, std::ssize(terms));
    Index column = 0;
    for (const LoadTerm& term : terms) {
        set_columns(loads, column++, term.pattern);
    }
    return loads;
}

/// The model in its lowest modes and their static corrections. The Rayleigh and modal damping are
/// left out, to be made anew.
template <class...>
std::shared_ptr<const TruncatedSystem> truncation_of(ModelData model, Index count) {
    model.alpha = model.beta = 0;
    model.ratios.resize(0);
    model.cache = std::make_shared<ModelCache>();
    const HeldSystem& held = held_system(model);
    const Eigen::MatrixXd loads = correcting_loads(model);

    auto result = std::make_shared<TruncatedSystem>();
    HeldSystem& few = result->held;
    if (held.sparse) {
        const Projection<double> projection = held.sparse->truncated(count, loads);
        few.terms = terms_of(projection.system());
        few.basis = whole_shapes(held, projection.basis());
    } else {
        const MassiveSystem massive = massive_system(held, held.terms);
        const Projection<double> projection =
            truncated(massive.system, count, product(transposed(massive.basis), loads));
        few.terms = terms_of(projection.system());
        few.basis = whole_shapes(held, product(massive.basis, projection.basis()));
    }
    few.free = held.free;
    few.places = held.places;
    few.size = few.basis.cols();
    few.is_massive = true;
    result->motions = support_motions(model);
    for (SupportMotion& motion : result->motions) {
        motion.influence = working_position(*model.whole, few, dense(motion.settled));
    }
    return result;
}

} // namespace routh::detail
