#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/vibration/spectral_density.hpp>

#include <Eigen/Core>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

template <class...>
class OutputDensities;

/// An input that follows a process, scaled and late.
struct DrivenInput {
    std::string name;
    double delay = 0;
    double factor = 1;
};

/// Either one process with its `density`, or as many as there are inputs, with their
/// `cross_densities`.
struct RandomSource {
    std::vector<DrivenInput> inputs;
    std::vector<double> breakpoints;
    std::optional<SpectralDensity> density;
    std::function<Eigen::MatrixXcd(double)> cross_densities;
};

} // namespace detail

/// A stationary random process of zero mean on some inputs of a `VibrationModel`. Separate
/// excitations are uncorrelated.
class RandomExcitation {
public:
    /// A process u on one input. The density is in that input's unit squared, per Hz.
    RandomExcitation(std::string input, const SpectralDensity& density)
        : source_{{{std::move(input)}}, density.breakpoints(), density, {}} {}

    /// Partly correlated inputs. `cross_densities(f)` gives the Hermitian matrix G_ij of
    /// E[U_i conj(U_j)], one-sided and per Hz, where u = Re(U e^(iωt)). The `breakpoints` are as
    /// for a `SpectralDensity`, and throw as they do there.
    template <detail::Formula<Eigen::MatrixXcd, double> Function>
    RandomExcitation(const std::vector<std::string>& inputs, Function cross_densities,
                     std::vector<double> breakpoints = {0, detail::no_upper_frequency})
        : source_{{},
                  detail::checked_breakpoints(std::move(breakpoints)),
                  {},
                  std::move(cross_densities)} {
        for (const std::string& name : inputs) {
            source_.inputs.push_back({name});
        }
    }

    /// A copy in which a further input is factor · u(t − delay), as a rear wheel meets the road of
    /// the front one. The delay is in s. Throws `Error` if a number is not finite, or this
    /// excitation has cross-densities.
    [[nodiscard]] RandomExcitation with_input(std::string input, double delay,
                                              double factor = 1) const {
        detail::require_finite("delay", delay);
        detail::require_finite("factor", factor);
        if (!source_.density) {
            detail::fail("this excitation has several processes, so it is unclear which one the "
                         "input follows; give the input a row and a column of the cross-densities");
        }
        RandomExcitation wider = *this;
        wider.source_.inputs.push_back({std::move(input), delay, factor});
        return wider;
    }

private:
    template <class...>
    friend class detail::OutputDensities;

    detail::RandomSource source_;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
