#pragma once

#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channel_terms.hpp>
#include <routh/vibration/detail/model/input_channels.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/output_resolver.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh::detail {

/// The channels of named inputs and outputs. If `with_own`, the system's own forces come first
/// among the inputs: the constant one, and then each column of each forcing.
template <class...>
Channels channels_of(const ModelData& model, const std::vector<std::string>& inputs,
                     const std::vector<std::string>& outputs, bool with_own = false) {
    Channels channels;
    if (with_own) {
        channels.inputs.push_back(load_channel(model, {{}, 0, model.whole->loads.force, {}}));
        for (const Forcing<double>& forcing : model.whole->loads.forcings) {
            for (Index j = 0; j < forcing.patterns.cols(); ++j) {
                channels.inputs.push_back(load_channel(
                    model, {{}, 0, columns_as<Eigen::VectorXd>(forcing.patterns, j, 1), {}}));
            }
        }
    }
    for (const std::string& name : inputs) {
        channels.inputs.push_back(input_channel(model, name));
    }
    OutputResolver<> resolver(model, channels.inputs, with_own);
    for (const std::string& name : outputs) {
        channels.outputs.push_back(resolver.resolve(name));
    }
    return channels;
}

} // namespace routh::detail
