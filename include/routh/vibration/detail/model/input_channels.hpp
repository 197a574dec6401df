#pragma once

#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/channel_terms.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/port_names.hpp>
#include <routh/vibration/detail/model/support_motion.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

// The load patterns of an input, from its name.

namespace routh::detail {

template <class...>
void add_load_term(std::vector<LoadTerm>& terms, const Eigen::MatrixXd& pattern, TimeOperator by) {
    if (!all_zero(pattern)) {
        terms.push_back({pattern, by});
    }
}

template <class...>
InputChannel load_channel(const ModelData& model, const ModelLoad& load) {
    InputChannel channel{load.name};
    add_load_term(channel.whole, dense(load.real), {load.order});
    add_load_term(channel.whole, dense(load.imaginary), {load.order, TimeOperator::quadrature});
    for (const LoadTerm& term : channel.whole) {
        add_load_term(channel.absolute, working_loads(held_system(model), term.pattern), term.by);
    }
    return channel;
}

template <class...>
InputChannel support_channel(const ModelData& model, std::size_t index, int order) {
    const HeldSystem& held = held_system(model);
    const ModelSupport& support = model.supports[index];
    const SupportMotion& motion = support_motions(model)[index];
    InputChannel channel{support.name, &motion, order, motion.influence};
    const auto load = [&](const MatrixView& matrix, const Eigen::VectorXd& x, double level) {
        return scaled(-1.0, working_loads(held, view_times(matrix, dense(x), level)));
    };
    // The absolute form of a truncated model is its relative one, shifted by T · influence.
    const Eigen::VectorXd shift =
        model.truncation
            ? moved(motion.settled, -1.0,
                    copy_as<Eigen::VectorXd>(whole_shapes(held, dense(motion.influence))))
            : motion.imposed;
    for (const auto& [matrix, by] : elastic_terms(model)) {
        Eigen::MatrixXd pull =
            load(*matrix, moved(shift, -1.0, motion.carried), rounding<double>());
        if (model.truncation && motion.is_static && matrix == &model.whole->stiffness) {
            // The shift leaves the local shapes in equilibrium, but for rounding.
            std::fill(pull.data() + held.terms.inverse_mass.rows(), pull.data() + held.size, 0.0);
        }
        add_load_term(channel.absolute, pull, by);
        if (by != TimeOperator{0} || !motion.is_static) {
            add_load_term(
                channel.relative,
                load(*matrix, moved(motion.settled, -1.0, motion.carried), motion.zero_level), by);
        }
    }
    add_load_term(channel.absolute, added_drag(model, dense(motion.influence)), {1});

    const Eigen::MatrixXd coupling = working_loads(held, dense(support.coupling));
    const Eigen::MatrixXd inertia =
        clean_sum(load(model.whole->mass, motion.settled, rounding<double>()), -1, coupling);
    const Eigen::MatrixXd coupled =
        clean_sum(load(model.whole->mass, shift, rounding<double>()), -1, coupling);
    add_load_term(channel.relative, inertia, {2});
    // The shapes of a truncated model have one unit, and span the influence vector but for
    // rounding.
    if (!model.truncation || one_norm(coupled) > tolerance::rank * one_norm(inertia)) {
        add_load_term(channel.absolute, coupled, {2});
    }
    return channel;
}

template <class...>
InputChannel input_channel(const ModelData& model, const std::string& name) {
    const InputName input = parse_input(model, name);
    if (input.support != nullptr) {
        return support_channel(
            model, static_cast<std::size_t>(input.support - model.supports.data()), input.order);
    }
    if (input.load != nullptr) {
        return load_channel(model, *input.load);
    }
    if (place_of(held_system(model), input.coordinate) < 0) {
        fail("a support holds ", name,
             ", so a force on it moves nothing; give the name of that support or of the base");
    }
    Eigen::VectorXd unit = zeros<double>(model.size());
    unit[input.coordinate] = 1;
    return load_channel(model, {name, 0, model.whole->input_map(unit), {}});
}

} // namespace routh::detail
