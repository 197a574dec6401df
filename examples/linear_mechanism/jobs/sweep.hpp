#pragma once

// --sweep: the steady response to a harmonic input.

#include "../page.hpp"
#include "../ports.hpp"

#include <algorithm>
#include <complex>
#include <cstddef>
#include <optional>
#include <string>

namespace linear_mechanism {

inline void sweep(const Job& job, Findings& found) {
    const Options& options = job.options;
    const Matrices& matrices = job.structure.matrices;
    const std::string word =
        options.input.empty() && !options.unbalance.empty() ? "unbalance" : options.input;
    if (word.empty() && matrices.force.isZero(0)) {
        throw routh::Error(
            "nothing drives the sweep; name a coordinate by --input, or give --force");
    }
    // In a run-up the rotor turns at the frequency of its unbalance.
    const bool is_run_up =
        word == "unbalance" && !options.speed && matrices.gyroscopic.nonZeros() > 0;
    if (is_run_up && skew_part(matrices.damping).norm() > 1e-12 * matrices.damping.norm()) {
        throw routh::Error(
            "the skew part of the damping would not follow the speed; put it in --gyroscopic");
    }
    Ports ports(job, Ports::Form::sparse, is_run_up ? std::optional(1.0) : std::nullopt);
    const std::string input =
        word.empty() ? ports.add_load("the force f", matrices.force) : ports.input(word);
    const routh::VibrationModel model = ports.model();
    const Eigen::VectorXd hertz = spaced(options.sweep, options);
    const Eigen::VectorXd rates = two_pi * hertz;
    require_room(static_cast<std::size_t>(hertz.size()), ports.outputs.size());

    Eigen::MatrixXcd response(hertz.size(), ports.outputs.size());
    Progress progress("sweeping");
    const Eigen::Index batch = hertz.size() / 50 + 1;
    for (Eigen::Index k = 0; k < hertz.size(); k += batch) {
        const Eigen::VectorXd some = rates.segment(k, std::min(batch, hertz.size() - k));
        response.middleRows(k, some.size()) =
            is_run_up ? routh::unbalance_response(model, input, ports.outputs, some)
                      : routh::frequency_response(model, input, ports.outputs, some);
        progress.reach(static_cast<double>(k + some.size()) / static_cast<double>(hertz.size()));
    }

    Names columns;
    Eigen::MatrixXd polar(hertz.size(), 2 * response.cols());
    for (const std::string& label : ports.labels) {
        const Eigen::Index j = std::ssize(columns);
        polar.col(j) = response.col(j / 2).cwiseAbs();
        polar.col(j + 1) = response.col(j / 2).array().arg();
        columns.insert(columns.end(), {label + "_amplitude", label + "_phase_rad"});
    }
    found.table = table_of("frequency_hz", hertz, columns, polar);
    found.figures.emplace_back(
        with_few_curves(routh::amplitude_plot(rates, response, ports.labels)));
    found.figures.emplace_back(
        with_few_curves(routh::phase_lag_plot(rates, response, ports.labels)));
    const std::string kind = ports.pattern_of(input) && word != "base''"
                                 ? "force of amplitude 1 on "
                                 : "input of amplitude 1, ";
    found.start = "The steady response, once any start has died away, to a harmonic " +
                  (word.empty() ? "force of the amplitudes f" : kind + word) + '.';
    found.method += description::words(" The response is solved for directly, at ", hertz.size(),
                                       " frequencies from ", options.sweep[0], " to ",
                                       options.sweep[1], " Hz.");
}

} // namespace linear_mechanism
