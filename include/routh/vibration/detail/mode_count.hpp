#pragma once

#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <algorithm>

namespace routh::detail {

/// The most modes of a sparse model that are found without being asked for by their number.
inline constexpr Index most_implied_modes = 400;

/// How many free coordinates have mass. A model has no more modes than that.
template <class...>
Index massive_count(const VibrationModel& model) {
    const ModelData& data = ModelAccess::data(model);
    const HeldSystem& held = held_system(data);
    Eigen::VectorXd masses = zeros<double>(data.size());
    data.whole->mass([&masses](Index row, Index column, double value) {
        masses[row] += row == column ? value : 0;
    });
    return static_cast<Index>(std::count_if(held.free.begin(), held.free.end(),
                                            [&masses](Index i) { return masses[i] > 0; }));
}

} // namespace routh::detail
