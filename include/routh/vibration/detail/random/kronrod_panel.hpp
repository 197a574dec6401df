#pragma once

#include <routh/core/scalar.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <vector>

namespace routh::detail {

/// Some spectral densities at a frequency in Hz.
using Densities = std::function<std::vector<double>(double)>;

/// The integrals of some densities over one interval, by the 21-point Gauss-Kronrod rule.
template <class...>
struct KronrodPanel {
    struct Integral {
        double value = 0;
        /// The difference from the embedded 10-point Gauss rule.
        double error = 0;
        /// How much of that the integrand's own rounding may explain.
        double noise = 0;
    };

    KronrodPanel(const Densities& densities, double from, double to) : low(from), high(to) {
        struct Abscissa {
            double place;
            double kronrod;
            double gauss;
        };
        constexpr std::array<Abscissa, 11> nodes{
            {{0, 0.149445554002916906, 0},
             {0.148874338981631211, 0.147739104901338491, 0.295524224714752870},
             {0.294392862701460198, 0.142775938577060081, 0},
             {0.433395394129247191, 0.134709217311473326, 0.269266719309996355},
             {0.562757134668604683, 0.123491976262065851, 0},
             {0.679409568299024406, 0.109387158802297642, 0.219086362515982044},
             {0.780817726586416897, 0.0931254545836976055, 0},
             {0.865063366688984511, 0.0750396748109199528, 0.149451349150580593},
             {0.930157491355708226, 0.0547558965743519960, 0},
             {0.973906528517171720, 0.0325581623079647275, 0.0666713443086881376},
             {0.995657163025808081, 0.0116946388673718743, 0}}};
        const double half = (high - low) / 2;
        for (int k = -10; k <= 10; ++k) {
            const Abscissa& node = nodes[static_cast<std::size_t>(abs(k))];
            const double frequency = low + half * (1 + (k < 0 ? -node.place : node.place));
            const std::vector<double> values = densities(frequency);
            integrals.resize(values.size());
            for (std::size_t i = 0; i < values.size(); ++i) {
                integrals[i].value += half * node.kronrod * values[i];
                integrals[i].error += half * (node.kronrod - node.gauss) * values[i];
            }
            if (k == 1) {
                measure_noise(densities, frequency, values);
            }
        }
        for (Integral& integral : integrals) {
            integral.error = abs(integral.error);
        }
    }

    double low;
    double high;
    std::vector<Integral> integrals;

private:
    /// A second difference over a millionth of the panel holds little but rounding. An output that
    /// is zero by symmetry is nothing else, and no subdivision would lower its relative error.
    void measure_noise(const Densities& densities, double frequency,
                       const std::vector<double>& values) {
        constexpr double margin = 10;
        const double step = std::max(1e-6 * (high - low), 2 * epsilon<double>() * frequency);
        const std::vector<double> below = densities(frequency - step);
        const std::vector<double> above = densities(frequency + step);
        for (std::size_t i = 0; i < values.size(); ++i) {
            // The last term is from the rounding of the nodes themselves.
            integrals[i].noise = margin * (high - low) * abs(below[i] - 2 * values[i] + above[i]) +
                                 margin * epsilon<double>() * high * values[i];
        }
    }
};

} // namespace routh::detail
