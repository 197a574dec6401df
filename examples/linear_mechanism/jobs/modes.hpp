#pragma once

// --damped, --near, --band, --shapes and --participation: chosen modes, and tables of them.

#include "../job.hpp"

#include <routh/io/plots.hpp>
#include <routh/vibration.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <string>
#include <vector>

namespace linear_mechanism {

/// From the free coordinates to the given ones.
inline Eigen::MatrixXd given_shapes(const Job& job, const Eigen::MatrixXd& shapes) {
    require_room(static_cast<std::size_t>(job.structure.given.size()),
                 static_cast<std::size_t>(shapes.cols()));
    return job.structure.lift * (job.model.placing * shapes);
}

/// As many as are wanted and exist. Dampers on massless coordinates add real poles.
inline Eigen::Index damped_mode_count(const Model& model, const Options& options) {
    if (!model.has_massless_damper()) {
        return model.mode_count();
    }
    const std::vector<std::complex<double>> poles = routh::poles(model.whole());
    const auto zeros = std::count(poles.begin(), poles.end(), 0.0);
    const auto upper =
        std::count_if(poles.begin(), poles.end(), [](auto s) { return s.imag() >= 0; });
    return std::min<Eigen::Index>(options.mode_count(), upper - zeros + (zeros + 1) / 2);
}

inline void damped_modes(const Job& job, Findings& found) {
    const Options& options = job.options;
    const Model& model = job.model;
    const Eigen::Index count = damped_mode_count(model, options);
    if (!model.dense && !options.modal_ratios.empty()) {
        note("The damped modes of a sparse system leave out the modal damping.");
    }
    const auto chosen = [&](const auto& system) {
        const Progress progress("finding the damped modes");
        return options.near ? routh::complex_modes(system, count, two_pi * *options.near)
                            : routh::complex_modes(system, count);
    };
    const std::vector<routh::ComplexMode<double>> modes =
        model.dense ? chosen(*model.dense) : chosen(*model.sparse);
    found.table = {{"mode", "real_part", "imaginary_part", "frequency_hz", "damped_frequency_hz",
                    "damping_ratio"}};
    Eigen::MatrixXd parts(modes[0].shape.size(), 2 * modes.size());
    Names columns;
    for (const auto& [pole, shape] : modes) {
        const auto j = std::ssize(found.table.rows);
        found.table.rows.push_back({static_cast<double>(j + 1), pole.real(), pole.imag(),
                                    std::abs(pole) / two_pi, pole.imag() / two_pi,
                                    pole == 0.0 ? 0 : 0 - pole.real() / std::abs(pole)});
        parts.middleCols(2 * j, 2) << shape.real(), shape.imag();
        columns.push_back("mode" + std::to_string(j + 1) + "_real");
        columns.push_back("mode" + std::to_string(j + 1) + "_imaginary");
    }
    found.summaries.emplace_back("Damped modes", found.table);
    found.figures.emplace_back(routh::pole_plot(modes));
    found.figures.emplace_back(routh::mode_shape_plot(modes));
    if (!options.shapes.empty()) {
        found.files.emplace_back(options.shapes,
                                 table_of("coordinate", job.structure.given.all(), columns,
                                          given_shapes(job, model.with_massless(parts))));
    }
}

inline routh::Table participation(const Job& job, const Eigen::VectorXd& hertz,
                                  const Eigen::MatrixXd& shapes) {
    const Base& base = job.structure.base;
    if (!job.structure.has_direction) {
        note(all_move_with_base);
    }
    if (!(base.mass > 0)) {
        throw routh::Error("no mass moves with the base; give its direction by --base");
    }
    const Eigen::VectorXd factors =
        shapes.transpose() * (job.model.placing.transpose() * base.momenta);
    routh::Table table{{"mode", "frequency_hz", "participation_factor", "effective_mass",
                        "mass_share", "cumulative_share"}};
    double sum = 0;
    for (Eigen::Index j = 0; j < factors.size(); ++j) {
        const double mass = factors[j] * factors[j];
        sum += mass;
        table.rows.push_back({static_cast<double>(j + 1), hertz[j], factors[j], mass,
                              mass / base.mass, sum / base.mass});
    }
    return table;
}

inline routh::NormalModes<double> chosen_modes(const Job& job) {
    const Options& options = job.options;
    if (!options.selects_modes()) {
        return job.model.modes();
    }
    const Progress progress("finding the modes");
    return options.near ? routh::normal_modes(job.model.undamped(), job.model.mode_count(),
                                              two_pi * *options.near)
                        : routh::normal_modes(job.model.undamped(),
                                              routh::FrequencyBand{two_pi * options.band[0],
                                                                   two_pi * options.band[1]});
}

inline void undamped_modes(const Job& job, Findings& found) {
    const Options& options = job.options;
    if (!job.model.matrices.is_symmetric) {
        note("The modes in the tables leave out the gyroscopic and circulatory terms; --damped has "
             "them.");
    }
    const routh::NormalModes<double> modes = chosen_modes(job);
    const Eigen::VectorXd hertz = modes.frequencies_hz();
    if (options.selects_modes()) {
        Eigen::MatrixXd both(hertz.size(), 2);
        both << modes.angular_frequencies(), hertz;
        found.table = table_of("mode", numbered(hertz.size()), {"rad_per_s", "frequency_hz"}, both);
        found.summaries.emplace_back(options.near ? "The nearest modes" : "The modes in the band",
                                     found.table);
        if (hertz.size() > 0) {
            found.figures.emplace_back(routh::mode_shape_plot(modes));
        }
    }
    if (!options.shapes.empty()) {
        Names columns;
        while (std::ssize(columns) < hertz.size()) {
            columns.push_back("mode" + std::to_string(columns.size() + 1));
        }
        found.files.emplace_back(options.shapes,
                                 table_of("coordinate", job.structure.given.all(), columns,
                                          given_shapes(job, modes.shapes())));
    }
    if (!options.participation.empty()) {
        found.files.emplace_back(options.participation, participation(job, hertz, modes.shapes()));
        found.summaries.emplace_back("Participation", found.files.back().second);
    }
}

} // namespace linear_mechanism
