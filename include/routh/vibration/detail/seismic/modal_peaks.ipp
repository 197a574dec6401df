#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/damping_ratio.hpp>
#include <routh/vibration/detail/hooks.hpp>
#include <routh/vibration/detail/number_list.hpp>
#include <routh/vibration/detail/seismic/shaken_modes.hpp>
#include <routh/vibration/detail/seismic/support_load.hpp>
#include <routh/vibration/modal_peaks.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

namespace routh::detail {

/// Der Kiureghian's correlation of two oscillators under white noise, where s = ω_j/ω_i.
inline double modal_correlation(double s, double zeta_i, double zeta_j) {
    const double below = (1 - s * s) * (1 - s * s) + 4 * zeta_i * zeta_j * s * (1 + s * s) +
                         4 * (zeta_i * zeta_i + zeta_j * zeta_j) * s * s;
    return below == 0 ? 1 : 8 * sqrt(zeta_i * zeta_j * s) * (zeta_i + s * zeta_j) * s / below;
}

/// The user's ratios for the modes, or else the model's own.
template <class Modes>
Eigen::VectorXd chosen_ratios(const Modes& modes, const ModalPeakOptions& options) {
    const std::vector<double>& given = options.damping_ratios;
    for (const double ratio : given) {
        require_damping_ratio("an entry of damping_ratios", ratio);
    }
    const Index wanted = options.mode_count == 0 ? modes.rates.size() : options.mode_count;
    if (given.size() > 1 && std::ssize(given) < wanted) {
        fail("damping_ratios has ", given.size(), " entries; give one for all modes, or one for ",
             "each of the ", wanted);
    }
    Eigen::VectorXd ratios = modes.ratios;
    for (const auto& [first, end] : modes.groups) {
        for (Index j = first; j < end; ++j) {
            if (given.empty()) {
                if (ratios[j] < -tolerance::rank) {
                    fail("mode ", j, " has the damping ratio ", ratios[j],
                         ", so the model is unstable; make it stable");
                }
                ratios[j] = ratios[j] < rounding<double>() ? 0 : ratios[j];
                continue;
            }
            ratios[j] = given[std::min(static_cast<std::size_t>(j), given.size() - 1)];
            if (ratios[j] != ratios[first] && modes.rates[j] > 0) {
                fail("modes ", first, " and ", j, " share a frequency, so their shapes are ",
                     "arbitrary; give them one damping ratio, or put the dampers in the model");
            }
        }
    }
    return ratios;
}

/// ρ. Modes of one group have exactly one frequency in it, and a rigid mode correlates with none.
template <class Modes>
Eigen::MatrixXd correlation_of(const Modes& modes, const Eigen::VectorXd& ratios) {
    Eigen::VectorXd rates = modes.rates;
    for (const auto& [first, end] : modes.groups) {
        std::fill_n(rates.data() + first, end - first, modes.rates[first]);
    }
    Eigen::MatrixXd rho = identity<double>(rates.size());
    for (Index i = 0; i < rates.size(); ++i) {
        for (Index j = 0; j < i; ++j) {
            rho(i, j) = rho(j, i) =
                rates[j] > 0 ? modal_correlation(rates[j] / rates[i], ratios[i], ratios[j]) : 0;
        }
    }
    return rho;
}

/// Sets the three combinations of `by_mode`. `missing` is one more, uncorrelated peak.
template <class...>
void combine_modes(const std::vector<IndexSpan>& groups, const Eigen::VectorXd& missing,
                   ModalPeaks& peaks) {
    peaks.cqc = peaks.srss = peaks.absolute_sum = missing;
    const Eigen::MatrixXd coupled = product(peaks.correlation, peaks.by_mode);
    for (Index o = 0; o < missing.size(); ++o) {
        double quadratic = 0;
        double squares = 0;
        peaks.absolute_sum[o] = abs(missing[o]);
        for (const auto& [first, end] : groups) {
            double sum = 0;
            for (Index j = first; j < end; ++j) {
                sum += peaks.by_mode(j, o);
                quadratic += peaks.by_mode(j, o) * coupled(j, o);
            }
            squares += sum * sum;
            peaks.absolute_sum[o] += abs(sum);
        }
        peaks.cqc[o] = hypot(sqrt(std::max(quadratic, 0.0)), missing[o]);
        peaks.srss[o] = hypot(sqrt(squares), missing[o]);
    }
}

/// Sets what belongs to each mode. Returns the outputs that these modes give under a steady unit
/// acceleration.
template <class Modes>
Eigen::VectorXd set_modal_peaks(const Modes& modes, const DesignSpectrum& spectrum,
                                double total_mass, ModalPeaks& peaks) {
    const Index count = modes.rates.size();
    peaks.periods = peaks.pseudo_accelerations = peaks.effective_masses = zeros<double>(count);
    peaks.by_mode = zeros<double>(count, modes.outputs.rows());
    Eigen::VectorXd steady = zeros<double>(modes.outputs.rows());
    for (Index j = 0; j < count; ++j) {
        const double rate = modes.rates[j];
        const double load = modes.loads(0, j);
        peaks.effective_masses[j] = load * load;
        peaks.mass_share = std::min(peaks.mass_share + load * load / total_mass, 1.0);
        if (rate == 0) {
            if (abs(load) > tolerance::rank * sqrt(total_mass)) {
                fail("the support drives a rigid mode, which has no period; hold the structure in "
                     "that direction");
            }
            peaks.periods[j] = std::numeric_limits<double>::infinity();
            continue;
        }
        peaks.periods[j] = 2 * std::numbers::pi / rate;
        peaks.pseudo_accelerations[j] = spectrum(peaks.periods[j], peaks.damping_ratios[j]);
        for (Index o = 0; o < steady.size(); ++o) {
            const double value = modes.outputs(o, j) * load / (rate * rate);
            peaks.by_mode(j, o) = -value * peaks.pseudo_accelerations[j];
            steady[o] += modes.is_in_quadrature[static_cast<std::size_t>(o)] ? 0 : value;
        }
    }
    return steady;
}

ROUTH_ENGINE
ModalPeaks combined_peaks(const VibrationModel& model, const std::string& support,
                          const DesignSpectrum& spectrum, const std::vector<std::string>& outputs,
                          const ModalPeakOptions& options) {
    const int primes = support_order(model, support);
    if (primes < 0) {
        fail(support, " is a force, and no support; name one of with_support or with_base");
    }
    // To `simulate`, a record under the plain name is a displacement.
    if (primes == 1 || (primes == 0 && spectrum.is_record())) {
        fail("the input ", support, " is a ", primes == 0 ? "displacement" : "velocity",
             ", and a response spectrum is that of an acceleration; give the acceleration, as ",
             support, primes == 0 ? "''" : "'");
    }
    if (options.mode_count < 0) {
        fail("mode_count is ", options.mode_count, "; give a number of modes, or 0 for all");
    }
    const ModelData& data = ModelAccess::data(model);
    const Channels channels = channels_of(data, {support}, outputs);
    require_spectral_outputs(data, channels, options.missing_mass);
    const ShakenModes<> modes(model, support, outputs, options.mode_count);
    const double fastest = modes.rates[modes.rates.size() - 1];
    const double total_mass = total_effective_mass(data, support, fastest > 0 ? fastest : 1);
    if (!(total_mass > 0)) {
        fail(support, " moves no mass; join it to the structure, or give the base a direction");
    }

    ModalPeaks peaks;
    peaks.names = outputs;
    peaks.damping_ratios = chosen_ratios(modes, options);
    if (spectrum.is_table() && options.damping_ratios.empty() && modes.groups.size() > 1 &&
        all_zero(peaks.damping_ratios)) {
        fail("the model has no damping, without which CQC is only SRSS; give damping_ratios, such "
             "as {0.05} for a table at 5 %");
    }
    peaks.correlation = correlation_of(modes, peaks.damping_ratios);
    const Eigen::VectorXd steady = set_modal_peaks(modes, spectrum, total_mass, peaks);
    Eigen::VectorXd missing = zeros<double>(steady.size());
    if (options.missing_mass) {
        missing = moved(missing, spectrum(0, peaks.damping_ratios[modes.rates.size() - 1]),
                        moved(steady_outputs(data, channels), -1.0, steady));
    }
    combine_modes(modes.groups, missing, peaks);
    return peaks;
}

} // namespace routh::detail
