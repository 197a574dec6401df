#pragma once

// --psd and --white-noise: the outputs' spectral densities, RMS and covariance.

#include "../ports.hpp"

#include <string>
#include <vector>

namespace linear_mechanism {

inline std::vector<routh::RandomExcitation> random_inputs(const Options& options, Ports& ports) {
    std::vector<routh::RandomExcitation> inputs;
    for (const Names& use : options.densities) {
        routh::Record table = columns_in(use[1]);
        if (!table.frequency_unit.empty() && table.frequency_unit != "hz") {
            throw routh::Error(use[1] + " has its frequencies in " + table.frequency_unit +
                               "; give them in Hz, and the density one-sided and per Hz");
        }
        if (table.unit == "g^2/hz" || table.unit == "g2/hz" || table.unit == "g²/hz") {
            table.values *= options.gravity * options.gravity;
            note(use[1] + " is in g^2/Hz, and is multiplied by the square of " +
                 cell_text(options.gravity) + "; for other units of length, give --gravity.");
        }
        const bool is_positive = table.times[0] > 0 && table.values.minCoeff() > 0;
        if (!is_positive) {
            note(use[1] +
                 " has a zero, so it is taken as straight between its rows on linear axes.");
        }
        inputs.emplace_back(ports.input(use[0]),
                            routh::SpectralDensity(table.times, table.values,
                                                   is_positive ? routh::Interpolation::log_log
                                                               : routh::Interpolation::linear));
    }
    for (const Names& use : options.noises) {
        const auto number = [&](std::size_t k) { return number_in(use[k], "--white-noise"); };
        if (use.size() == 3 || (use.size() > 2 && !options.covariance.empty())) {
            throw routh::Error(
                "--white-noise takes both ends of a band, and none for --covariance");
        }
        inputs.emplace_back(ports.input(use[0]),
                            use.size() == 2 ? routh::white_noise(number(1))
                                            : routh::white_noise(number(1), number(2), number(3)));
    }
    for (const Names& use : options.delays) {
        if (inputs.size() > 1) {
            throw routh::Error("--delayed needs one --psd or --white-noise, which it repeats");
        }
        inputs[0] = inputs[0].with_input(ports.input(use[0]), number_in(use[1], "--delayed"));
    }
    return inputs;
}

inline void random_vibration(const Job& job, Findings& found) {
    const Options& options = job.options;
    Ports ports(job, Ports::Form::dense);
    const std::vector<routh::RandomExcitation> inputs = random_inputs(options, ports);
    const routh::VibrationModel model = ports.model();
    require_room(static_cast<std::size_t>(options.points.value_or(201)), ports.outputs.size());
    const Progress progress("integrating the spectra");
    routh::RandomResponse response =
        options.sweep.empty()
            ? routh::random_response(model, inputs, ports.outputs)
            : routh::random_response(model, inputs, ports.outputs, spaced(options.sweep, options));
    response.names = ports.labels;
    found.table =
        table_of("frequency_hz", response.frequencies, response.names, response.densities);
    found.summaries.emplace_back("Root mean squares",
                                 table_of("output", response.names, {"rms"}, response.rms));
    found.figures.emplace_back(with_few_curves(routh::density_plot(response)));
    if (!options.covariance.empty()) {
        std::vector<routh::WhiteInput> noises;
        for (const Names& use : options.noises) {
            noises.push_back({ports.input(use[0]), number_in(use[1], "--white-noise")});
        }
        const Eigen::MatrixXd covariance = routh::covariance(model, noises, ports.outputs);
        found.files.emplace_back(options.covariance,
                                 table_of("output", ports.labels, ports.labels, covariance));
        found.figures.emplace_back(routh::correlation_map(covariance, ports.labels));
    }
    found.start =
        "The stationary response to random inputs, whose densities are one-sided and per Hz.";
    found.method += " Each output's density is that of the inputs times the squared frequency "
                    "response, and its "
                    "integral is the mean square.";
}

} // namespace linear_mechanism
