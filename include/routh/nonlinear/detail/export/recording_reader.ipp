#pragma once

#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/export/recording_reader.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
std::shared_ptr<const Model> record_with_parameters(Description description,
                                                    const std::vector<std::string>& names,
                                                    const std::vector<double>& values) {
    return std::make_shared<Model>(std::move(description), Recording{0, 0, {}, names, values});
}

} // namespace routh::detail
