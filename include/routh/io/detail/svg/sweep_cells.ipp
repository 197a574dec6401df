#pragma once

#include <routh/io/detail/svg/sweep_cells.hpp>

#include <algorithm>
#include <cmath>

namespace routh::detail {

ROUTH_ENGINE
Eigen::VectorXd cell_centres(Eigen::VectorXd values) {
    std::sort(values.begin(), values.end());
    const Eigen::Index count = std::unique(values.begin(), values.end()) - values.begin();
    if (count > 20 && 2 * count > values.size()) {
        return Eigen::VectorXd::LinSpaced(
            static_cast<Eigen::Index>(2 + std::sqrt(static_cast<double>(count) / 8)), values[0],
            values[count - 1]);
    }
    return values.head(count);
}

ROUTH_ENGINE
Eigen::Index nearest_centre(const Eigen::VectorXd& centres, double value) {
    const Eigen::Index above =
        std::lower_bound(centres.begin(), centres.end() - 1, value) - centres.begin();
    return above > 0 && value - centres[above - 1] < centres[above] - value ? above - 1 : above;
}

} // namespace routh::detail
