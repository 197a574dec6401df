#pragma once

// --response-spectrum and --peaks: a record's spectrum, and peaks that are combined from the
// modes'.

#include "../page.hpp"
#include "../ports.hpp"

#include <cmath>
#include <string>

namespace linear_mechanism {

inline void record_spectrum(const Options& options, Findings& found) {
    const routh::SampledSignal<> record = signal_in(options.base_record, options);
    const Eigen::VectorXd periods =
        options.periods.empty()
            ? Eigen::VectorXd(spaced({std::log(0.02), std::log(10.0)}, options).array().exp())
            : Eigen::VectorXd(
                  Eigen::VectorXd::Map(options.periods.data(), std::ssize(options.periods)));
    const Progress progress("finding the spectrum");
    const routh::ResponseSpectrum spectrum =
        routh::response_spectrum(record, periods, *options.spectrum_ratio);
    Eigen::MatrixXd values(periods.size(), 5);
    values << spectrum.displacement, spectrum.pseudo_velocity, spectrum.pseudo_acceleration,
        spectrum.relative_velocity, spectrum.absolute_acceleration;
    found.table = table_of("period_s", periods,
                           {"displacement", "pseudo_velocity", "pseudo_acceleration",
                            "relative_velocity", "absolute_acceleration"},
                           values);
    found.figures.emplace_back(routh::response_spectrum_plot(spectrum));
    found.figures.emplace_back(
        routh::response_spectrum_plot(spectrum, routh::SpectrumQuantity::displacement));
    found.start = "At rest, under the acceleration in " + file_name(options.base_record) + '.';
    found.method += description::words(
        " The spectrum is the peak of the exact motion of an oscillator with the damping ratio ",
        *options.spectrum_ratio, ", also between the samples and after the last.");
}

inline routh::DesignSpectrum design_spectrum(const Options& options) {
    if (!options.base_record.empty()) {
        return signal_in(options.base_record, options);
    }
    if (options.design_spectrum.empty()) {
        throw routh::Error("--peaks needs --base-record or --design-spectrum");
    }
    const routh::Record table =
        scaled(columns_in(options.design_spectrum), options.design_spectrum, options);
    if (!table.frequency_unit.empty()) {
        throw routh::Error(options.design_spectrum +
                           " has frequencies in its first column; give periods in s, ascending");
    }
    return {table.times, table.values};
}

inline void modal_peaks(const Job& job, Findings& found) {
    // The modes' ratios are passed on, so that a sparse model need not be truncated to have them.
    Options options = job.options;
    options.modal_ratios.clear();
    const Job undamped{options, job.vectors, job.structure, job.model};
    Ports ports(undamped, Ports::Form::dense);
    const std::string input = ports.input("base''");
    const routh::VibrationModel model = ports.model();
    routh::ModalPeakOptions how;
    how.mode_count =
        options.modes || !job.model.dense ? job.model.mode_count() : job.model.dense->size();
    how.missing_mass = options.has_missing_mass;
    if (!job.options.modal_ratios.empty()) {
        const Eigen::VectorXd ratios = modal_ratios(job.options, how.mode_count);
        how.damping_ratios.assign(ratios.begin(), ratios.end());
    }
    const routh::DesignSpectrum spectrum = design_spectrum(options);
    const Progress progress("combining the modes");
    routh::ModalPeaks peaks = routh::modal_peaks(model, input, spectrum, ports.outputs, how);
    peaks.names = ports.labels;

    Eigen::MatrixXd modes(peaks.periods.size(), 4);
    modes << peaks.periods, peaks.damping_ratios, peaks.pseudo_accelerations,
        peaks.effective_masses;
    found.summaries.emplace_back(
        "The modes that are combined, with " + cell_text(std::round(1000 * peaks.mass_share) / 10) +
            " % of the mass",
        table_of("mode", numbered(modes.rows()),
                 {"period_s", "damping_ratio", "pseudo_acceleration", "effective_mass"}, modes));
    Eigen::MatrixXd sums(peaks.cqc.size(), 3);
    sums << peaks.cqc, peaks.srss, peaks.absolute_sum;
    found.table = table_of("output", peaks.names, {"cqc", "srss", "absolute_sum"}, sums);
    found.summaries.emplace_back("Peaks", found.table);
    found.figures.emplace_back(routh::modal_peaks_plot(peaks));
    found.start = "At rest, under the spectrum of " +
                  file_name(options.base_record + options.design_spectrum) + '.';
    found.method += " The modes' peaks are combined by CQC, by SRSS and as an absolute sum.";
}

} // namespace linear_mechanism
