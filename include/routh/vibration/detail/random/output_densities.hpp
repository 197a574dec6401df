#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/hooks.hpp>
#include <routh/vibration/detail/random/spectrum_integral.hpp>
#include <routh/vibration/random_excitation.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <functional>
#include <iterator>
#include <numbers>
#include <string>
#include <vector>

namespace routh::detail {

/// Throws unless G is a Hermitian, positive semidefinite matrix of this size, to the digits that a
/// user gives. The test is Cholesky's method on the matrix of coherences.
template <class Matrix>
void require_cross_densities(Matrix g, Index size, double frequency) {
    if (g.rows() != size || g.cols() != size) {
        fail("the cross-densities are ", g.rows(), " x ", g.cols(),
             "; give a row and a column for each of the ", size, " inputs");
    }
    for (Index j = 0; j < size; ++j) {
        for (Index i = 0; i <= j; ++i) {
            const double scale = geometric_mean(g(i, i).real(), g(j, j).real());
            if (!is_finite(scale) ||
                !(abs(g(i, j) - std::conj(g(j, i))) <= tolerance::given * scale)) {
                fail("the cross-density (", i, ", ", j, ") at ", frequency,
                     " Hz is not finite, or ", "not the conjugate of (", j, ", ", i,
                     "); give a Hermitian matrix");
            }
        }
    }
    for (Index k = 0; k < size; ++k) {
        g(k, k) *= 1 + static_cast<double>(size) * tolerance::given;
    }
    for (Index k = 0; k < size; ++k) {
        const double pivot = g(k, k).real();
        bool is_sound = pivot >= 0;
        for (Index j = k + 1; j < size; ++j) {
            is_sound = is_sound && (pivot > 0 || abs(g(k, j)) == 0);
            for (Index i = k + 1; pivot > 0 && i < size; ++i) {
                g(i, j) -= g(i, k) / pivot * g(k, j);
            }
        }
        if (!is_sound) {
            fail("the cross-densities at ", frequency, " Hz have a negative power or a coherence ",
                 "above 1; give a positive semidefinite matrix");
        }
    }
}

/// The diagonal of H G Hᴴ, as a function of the frequency in Hz.
///
/// Two inputs that are τ apart add a term in cos 2πfτ, and an endless band has endless periods of
/// it. Where the rest is smooth they integrate to nothing, so `faded` takes them out, by an error
/// function that is wide enough to change the integral by only e^(−4π²).
template <class... None>
class OutputDensities {
public:
    OutputDensities(const VibrationModel& model, const std::vector<RandomExcitation>& excitations,
                    const std::vector<std::string>& outputs)
        : count_(outputs.size()) {
        std::vector<std::string> inputs;
        for (const RandomExcitation& excitation : excitations) {
            const RandomSource& source = sources_.emplace_back(excitation.source_);
            breakpoints_.insert(breakpoints_.end(), source.breakpoints.begin(),
                                source.breakpoints.end());
            for (const DrivenInput& input : source.inputs) {
                inputs.push_back(input.name);
            }
        }
        if (inputs.empty() || outputs.empty()) {
            fail("there is no ", inputs.empty() ? "excitation" : "output", "; give one or more");
        }
        std::sort(breakpoints_.begin(), breakpoints_.end());
        transfer_ = transfer_of(model, inputs, outputs);
    }

    /// Those of all the excitations, ascending.
    const std::vector<double>& breakpoints() const { return breakpoints_; }

    std::vector<double> operator()(double frequency) const {
        return at(frequency, [](double /*lag*/) { return 1.0; });
    }

    /// Densities with the same integrals. Adds the ends of the fades to `breakpoints`.
    Densities faded(const std::vector<Resonance>& resonances,
                    std::vector<double>& breakpoints) const {
        if (is_finite(breakpoints_.back())) {
            return [this](double frequency) { return (*this)(frequency); };
        }
        // The fade's middle, and its width in units of 1/τ.
        constexpr double width = 2;
        constexpr double middle = 6 * width;
        std::vector<double> lags;
        std::vector<double> starts;
        for (const double lag : all_lags()) {
            lags.push_back(lag);
            starts.push_back(smooth_from(lag, resonances));
            breakpoints.push_back(starts.back() + 2 * middle / lag);
        }
        std::sort(breakpoints.begin(), breakpoints.end());
        return [this, lags, starts](double frequency) {
            return at(frequency, [&](double lag) {
                const auto place = std::lower_bound(lags.begin(), lags.end(), lag) - lags.begin();
                const double past = frequency - starts[static_cast<std::size_t>(place)];
                return std::erfc((past * lag - middle) / width) / 2;
            });
        };
    }

private:
    using Complex = std::complex<double>;
    using Matrix = Deferred<Eigen::MatrixXcd, None...>;

    /// The positive differences of the delays within each source, ascending.
    std::vector<double> all_lags() const {
        std::vector<double> lags;
        for (const RandomSource& source : sources_) {
            for (const DrivenInput& first : source.inputs) {
                for (const DrivenInput& second : source.inputs) {
                    if (first.delay > second.delay) {
                        lags.push_back(first.delay - second.delay);
                    }
                }
            }
        }
        std::sort(lags.begin(), lags.end());
        return lags;
    }

    /// The last breakpoint, or the last resonance that still rings after this lag.
    double smooth_from(double lag, const std::vector<Resonance>& resonances) const {
        double start = 0;
        for (const double breakpoint : breakpoints_) {
            start = is_finite(breakpoint) ? breakpoint : start;
        }
        for (const auto& [centre, width] : resonances) {
            start = width * lag < 6 ? std::max(start, centre) : start;
        }
        return start;
    }

    /// `coherence(τ)` multiplies the cross terms of inputs that are τ > 0 apart.
    std::vector<double> at(double frequency, const std::function<double(double)>& coherence) const {
        std::vector<double> densities(count_);
        Matrix gains;
        Index first = 0;
        for (const RandomSource& source : sources_) {
            const bool is_in_band =
                frequency >= source.breakpoints.front() && frequency <= source.breakpoints.back();
            const double level = source.density ? (*source.density)(frequency) : 1;
            // Where nothing excites it, the model may have an undamped resonance.
            if (is_in_band && level > 0) {
                if (gains.size() == 0) {
                    gains = transfer_(2 * std::numbers::pi * frequency);
                }
                const auto own = columns_as<Matrix>(gains, first, std::ssize(source.inputs));
                if (source.density) {
                    add_process(source.inputs, own, frequency, level, coherence, densities);
                } else {
                    add_processes(source.cross_densities(frequency), own, frequency, densities);
                }
            }
            first += std::ssize(source.inputs);
        }
        return densities;
    }

    /// The amplitudes are summed before they are squared, which keeps the digits of a small sum.
    static void add_process(const std::vector<DrivenInput>& inputs, Matrix gains, double frequency,
                            double level, const std::function<double(double)>& coherence,
                            std::vector<double>& densities) {
        std::vector<Complex> sums(densities.size());
        for (Index j = 0; j < gains.cols(); ++j) {
            const DrivenInput& input = inputs[static_cast<std::size_t>(j)];
            const Complex phase = std::polar(1.0, -2 * std::numbers::pi * frequency * input.delay);
            Complex* own = column_of(gains, j);
            for (std::size_t o = 0; o < sums.size(); ++o) {
                own[o] *= input.factor * phase;
                sums[o] += own[o];
            }
            for (Index i = 0; i < j; ++i) {
                const double lag = abs(input.delay - inputs[static_cast<std::size_t>(i)].delay);
                const double lost = lag > 0 ? 1 - coherence(lag) : 0;
                for (std::size_t o = 0; o < sums.size(); ++o) {
                    densities[o] -=
                        2 * level * lost * (own[o] * std::conj(column_of(gains, i)[o])).real();
                }
            }
        }
        for (std::size_t o = 0; o < sums.size(); ++o) {
            densities[o] += level * std::norm(sums[o]);
        }
    }

    static void add_processes(const Matrix& cross, const Matrix& gains, double frequency,
                              std::vector<double>& densities) {
        require_cross_densities(cross, gains.cols(), frequency);
        for (Index o = 0; double& density : densities) {
            Complex sum = 0;
            for (Index j = 0; j < gains.cols(); ++j) {
                for (Index i = 0; i < gains.cols(); ++i) {
                    sum += gains(o, i) * cross(i, j) * std::conj(gains(o, j));
                }
            }
            density += std::max(sum.real(), 0.0);
            ++o;
        }
    }

    std::size_t count_;
    std::vector<RandomSource> sources_;
    std::vector<double> breakpoints_;
    std::function<Matrix(double)> transfer_;
};

} // namespace routh::detail
