#pragma once

// --campbell: a rotor's modes against its speed.

#include "../job.hpp"

#include <routh/vibration.hpp>

#include <cstddef>
#include <string>

namespace linear_mechanism {

inline routh::CampbellDiagram campbell_diagram(const Job& job) {
    const Options& options = job.options;
    const Model& model = job.model;
    if (model.matrices.gyroscopic.nonZeros() == 0) {
        throw routh::Error("nothing changes with the speed; give G at 1 rad/s by --gyroscopic");
    }
    routh::CampbellOptions how{.orders = options.orders, .count = model.mode_count()};
    for (const Names& use : options.orbits) {
        how.orbits.push_back({use[0], use[1]});
    }
    const routh::ParameterRange speeds{options.campbell[0] * two_pi / 60,
                                       options.campbell[1] * two_pi / 60,
                                       options.points.value_or(51) - 1};
    const double present = options.speed.value_or(0) * two_pi / 60;
    const Progress progress("following the modes");
    const auto diagram = [&](const auto& rotor, const auto& spin) {
        return routh::campbell_diagram(
            [&](double speed) {
                return rotor.with_gyroscopic(rotor.gyroscopic() + (speed - present) * spin);
            },
            speeds, how);
    };
    if (model.dense && model.dense->size() == model.matrices.size() &&
        (model.matrices.size() <= 60 || !options.modal_ratios.empty())) {
        return diagram(*model.dense, Eigen::MatrixXd(model.matrices.gyroscopic));
    }
    if (!options.modal_ratios.empty()) {
        throw routh::Error("a rotor that is sparse, or has massless coordinates, has no modal "
                           "damping; give --rayleigh, or use --reduce and --reduced");
    }
    return diagram(*model.sparse, model.matrices.gyroscopic);
}

inline void campbell(const Job& job, Findings& found) {
    const routh::CampbellDiagram diagram = campbell_diagram(job);
    found.table = {{"speed_rpm"}};
    for (Eigen::Index j = 1; j <= diagram.angular_frequencies.cols(); ++j) {
        for (const char* part : {"_hz", "_damping_ratio", "_whirl"}) {
            found.table.columns.push_back("mode" + std::to_string(j) + part);
        }
    }
    for (const auto& whirls : diagram.whirls) {
        const auto k = std::ssize(found.table.rows);
        auto& row =
            found.table.rows.emplace_back(1, routh::Table::Cell(diagram.speeds[k] * 60 / two_pi));
        for (Eigen::Index j = 0; const routh::Whirl whirl : whirls) {
            row.insert(row.end(), {diagram.angular_frequencies(k, j) / two_pi,
                                   diagram.damping_ratios(k, j), to_string(whirl)});
            ++j;
        }
    }
    routh::Table critical{{"rpm", "rad/s", "order", "mode", "whirl", "damping_ratio"}};
    for (const routh::CriticalSpeed& one : diagram.critical_speeds) {
        critical.rows.push_back({one.speed * 60 / two_pi, one.speed, one.order,
                                 static_cast<double>(one.mode + 1), to_string(one.whirl),
                                 one.damping_ratio});
    }
    found.summaries.emplace_back(
        critical.rows.empty() ? "No critical speed in this range" : "Critical speeds", critical);
    found.figures.emplace_back(routh::campbell_plot(diagram));
    found.method += " At each speed Ω the poles are those with the further term Ω G q′, and each "
                    "mode is followed by its shape.";
}

} // namespace linear_mechanism
