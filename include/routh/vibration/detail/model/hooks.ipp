#pragma once

#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/hooks.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/first_order.hpp>
#include <routh/vibration/detail/model/harmonic_transfer.hpp>
#include <routh/vibration/detail/model/held_system.hpp>

#include <Eigen/Core>

#include <complex>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
std::function<Eigen::MatrixXcd(double)> transfer_of(const VibrationModel& model,
                                                    const std::vector<std::string>& inputs,
                                                    const std::vector<std::string>& outputs) {
    // The copy of the model keeps alive what the channels point to.
    const VibrationModel loaded = with_local_shapes(model, inputs);
    return [loaded, transfer = std::make_shared<HarmonicTransfer<>>(
                        ModelAccess::data(loaded), inputs, outputs, false)](double rate) {
        return transfer->at(rate);
    };
}

ROUTH_ENGINE
FirstOrderModel first_order_of(const VibrationModel& model, const std::vector<std::string>& inputs,
                               const std::vector<std::string>& outputs) {
    const VibrationModel loaded = with_local_shapes(model, inputs);
    const ModelData& data = ModelAccess::data(loaded);
    Realisation form = realisation_of(data, channels_of(data, inputs, outputs));
    return {std::move(form.a), std::move(form.b), std::move(form.c), std::move(form.d),
            std::move(form.state_names)};
}

/// wᵀC w/2ω + wᵀH w/2ω² for each mode.
template <class...>
Eigen::VectorXd modal_ratios(const ModelData& model, const HeldModes& modes,
                             const Eigen::MatrixXd& shapes) {
    const Eigen::MatrixXd added = added_drag(model, modes.shapes);
    const Eigen::MatrixXd viscous = view_times(model.whole->damping, shapes, 0);
    const Eigen::MatrixXd lossy = view_times(model.hysteresis, shapes, 0);
    Eigen::VectorXd ratios = modes.rates;
    for (Index j = 0; j < ratios.size(); ++j) {
        const auto work = [j](const Eigen::MatrixXd& x, const Eigen::MatrixXd& force) {
            return dot(columns_as<Eigen::VectorXd>(x, j, 1),
                       columns_as<Eigen::VectorXd>(force, j, 1));
        };
        if (const double rate = modes.rates[j]; rate > 0) {
            ratios[j] =
                (work(modes.shapes, added) + work(shapes, viscous) + work(shapes, lossy) / rate) /
                (2 * rate);
        }
    }
    return ratios;
}

ROUTH_ENGINE
ModalPorts modal_ports(const VibrationModel& model, const std::vector<std::string>& inputs,
                       const std::vector<std::string>& outputs, Index count) {
    const ModelData& data = ModelAccess::data(model);
    if (data.whole->gyroscopic || data.whole->circulatory) {
        fail("a model with gyroscopic or circulatory terms has no real normal modes; use simulate "
             "or frequency_response");
    }
    const HeldSystem& held = held_system(data);
    const Channels channels = channels_of(data, inputs, outputs);
    const HeldModes modes = held_modes(held, count);
    count = modes.rates.size();
    ModalPorts ports{modes.rates,
                     {},
                     zeros<double>(count, std::ssize(inputs)),
                     filled<Eigen::MatrixXcd>(std::ssize(outputs), count, 0),
                     whole_shapes(held, modes.shapes)};
    ports.damping_ratios = modal_ratios(data, modes, ports.shapes);
    const Eigen::MatrixXd rows = transposed(modes.shapes);
    for (Index i = 0; const InputChannel& input : channels.inputs) {
        require_real_load(input);
        for (const LoadTerm& term : input.support != nullptr ? input.relative : input.absolute) {
            if (input.support == nullptr || term.by.order == 2) {
                add_product(rows, term.pattern.data(), column_of(ports.loads, i));
            }
        }
        ++i;
    }
    for (Index o = 0; const OutputChannel& output : channels.outputs) {
        for (const RowTerm& row : output.rows) {
            for (Index j = 0; j < count && row.by.kind != TimeOperator::loss; ++j) {
                ports.outputs(o, j) += value_at(row.by, modes.rates[j]) *
                                       weighted_sum(row.weights, column_of(modes.shapes, j));
            }
        }
        ++o;
    }
    return ports;
}

ROUTH_ENGINE
int support_order(const VibrationModel& model, const std::string& input) {
    const InputName found = parse_input(ModelAccess::data(model), input);
    return found.support != nullptr ? found.order : -1;
}

ROUTH_ENGINE
bool has_structural_damping(const VibrationModel& model) {
    return static_cast<bool>(ModelAccess::data(model).hysteresis);
}

} // namespace routh::detail
