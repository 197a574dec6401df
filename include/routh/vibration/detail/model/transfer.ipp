#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/lazy.hpp>
#include <routh/core/error.hpp>
#include <routh/core/plant.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/first_order.hpp>
#include <routh/vibration/detail/model/harmonic_transfer.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/transfer.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

template <class...>
Eigen::MatrixXcd transfer_table(const VibrationModel& model, const std::string& input,
                                const std::vector<std::string>& outputs,
                                const Eigen::VectorXd& rates, bool is_synchronous) {
    const VibrationModel loaded = with_local_shapes(model, {input});
    const HarmonicTransfer<> transfer(ModelAccess::data(loaded), {input}, outputs, is_synchronous);
    auto table = filled<Eigen::MatrixXcd>(rates.size(), std::ssize(outputs), 0);
    for (Index k = 0; k < rates.size(); ++k) {
        const Eigen::MatrixXcd amplitudes = transfer.at(rates[k]);
        for (Index o = 0; o < table.cols(); ++o) {
            table(k, o) = amplitudes(o, 0);
        }
    }
    return table;
}

/// Throws if an output depends on a derivative of an input.
template <class...>
void require_proper(const Realisation& form, const Channels& channels,
                    const std::vector<std::string>& inputs) {
    const Eigen::MatrixXd& highest = form.d.back();
    for (Index j = 0; j < highest.cols() && form.d.size() > 1; ++j) {
        for (Index o = 0; o < highest.rows(); ++o) {
            if (highest(o, j) == 0) {
                continue;
            }
            const InputChannel& input = channels.inputs[static_cast<std::size_t>(j)];
            const std::string needed = name_of(inputs, j) + std::string(form.d.size() - 1, '\'');
            const bool can_be_given =
                input.support != nullptr && input.order + std::ssize(form.d) <= 3;
            fail("the output ", channels.outputs[static_cast<std::size_t>(o)].name, " depends on ",
                 needed, ", which a state space cannot form from ", name_of(inputs, j), "; ",
                 can_be_given ? "make " + needed + " the input, or " : "",
                 "ask for an output with fewer derivatives");
        }
    }
}

/// `Plant::deviation`, for states of all coordinates.
template <class...>
std::function<Eigen::VectorXd(const State<double>&, double)>
deviation_of(const VibrationModel& model, const Realisation& form, const Channels& channels) {
    const bool is_shifted = !all_zero(form.shifts[0]) || !all_zero(form.shifts[1]) ||
                            std::any_of(channels.inputs.begin(), channels.inputs.end(),
                                        [](const InputChannel& input) { return input.order > 0; });
    return [model, is_shifted, from_motion = form.from_motion,
            rest = std::make_shared<Lazy<Eigen::VectorXd>>()](const State<double>& state, double) {
        if (is_shifted) {
            fail("the plant's states depend on the motion of a support, and not on q and v alone; "
                 "use its outputs");
        }
        const ModelData& data = ModelAccess::data(model);
        const HeldSystem& held = held_system(data);
        const Eigen::VectorXd q =
            moved(checked_vector<double, Eigen::Dynamic>("state.q", state.q, data.size()), -1.0,
                  rest->get([&model] { return equilibrium(model); }));
        const auto v = checked_vector<double, Eigen::Dynamic>("state.v", state.v, data.size());
        return times_vector(from_motion, to_phase_vector(State<double>{
                                             working_position(*data.whole, held, dense(q)),
                                             working_position(*data.whole, held, dense(v))}));
    };
}

} // namespace detail

ROUTH_ENGINE
Eigen::MatrixXcd frequency_response(const VibrationModel& model, const std::string& input,
                                    const std::vector<std::string>& outputs,
                                    const Eigen::VectorXd& angular_frequencies) {
    return detail::transfer_table(model, input, outputs, angular_frequencies, false);
}

ROUTH_ENGINE
Eigen::MatrixXcd unbalance_response(const VibrationModel& model, const std::string& input,
                                    const std::vector<std::string>& outputs,
                                    const Eigen::VectorXd& speeds) {
    return detail::transfer_table(model, input, outputs, speeds, true);
}

ROUTH_ENGINE
Plant state_space(const VibrationModel& model, const std::vector<std::string>& inputs,
                  const std::vector<std::string>& outputs) {
    const VibrationModel loaded = detail::with_local_shapes(model, inputs);
    const detail::ModelData& data = detail::ModelAccess::data(loaded);
    const detail::Channels channels = detail::channels_of(data, inputs, outputs);
    const detail::Realisation form = detail::realisation_of(data, channels);
    detail::require_proper(form, channels, inputs);
    return {form.a,           form.b, form.c,  form.d[0],
            form.state_names, inputs, outputs, detail::deviation_of(loaded, form, channels)};
}

} // namespace routh
