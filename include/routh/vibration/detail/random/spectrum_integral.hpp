#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/random/kronrod_panel.hpp>

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The pole s = 2π (−width + i centre), both in Hz. The width is 0 for an undamped mode.
struct Resonance {
    double centre = 0;
    double width = 0;

    /// Whether it is too narrow for the digits of a frequency.
    bool is_undamped() const { return width <= 10 * tolerance::solved * centre; }
};

/// The integrals of some spectral densities over a band, each to its own relative error.
///
/// The first panels end at the breakpoints, and none is much longer than its distance from a pole,
/// so that no resonance can lie between the nodes. Panels are then bisected where the error is. A
/// band that reaches 0 or infinity ends in a power law, whose panels form a geometric series.
template <class... None>
class SpectrumIntegral {
public:
    /// The ascending `breakpoints` include the band's ends. `names` are the densities', for
    /// messages. Throws if an integral is infinite, or does not converge.
    SpectrumIntegral(Densities densities, std::vector<std::string> names,
                     std::vector<double> breakpoints, std::vector<Resonance> resonances)
        : densities_(std::move(densities)), names_(std::move(names)),
          resonances_(std::move(resonances)), totals_(names_.size()) {
        const double low = breakpoints.front();
        const double high = breakpoints.back();
        const std::vector<double> edges = inner_edges(std::move(breakpoints));
        for (const Resonance& resonance : resonances_) {
            if (resonance.is_undamped() && resonance.centre > 0) {
                require_unseen(resonance.centre);
            }
        }
        for (const Panel& panel : converged_panels(edges)) {
            edges_.push_back(panel.low);
            for (std::size_t i = 0; i < totals_.size(); ++i) {
                totals_[i] += panel.integrals[i].value;
            }
        }
        edges_.push_back(edges.back());
        if (!is_finite(high)) {
            add_tail(edges.back(), growth);
        }
        if (low == 0) {
            add_tail(edges.front(), 1 / growth);
        }
    }

    const std::vector<double>& totals() const { return totals_; }

    /// The ends of the panels, without those of the tails.
    const std::vector<double>& edges() const { return edges_; }

private:
    using Panel = KronrodPanel<None...>;

    /// The bound on the Gauss rule's relative error. That of the Kronrod rule is far smaller.
    static constexpr double accuracy = 1e-8;
    /// The ratio of the ends of a tail's panel.
    static constexpr double growth = 4;

    /// The sum of a tail's panels, continued as a geometric series.
    struct Series {
        double sum = 0;
        double last = 0;
        double ratio = 0;
        double limit = 0;
        bool is_settled = false;
        bool diverges = false;

        /// `rest` is the integral over the other frequencies.
        void add(double term, double noise, double rest) {
            const Series before = *this;
            sum += term;
            last = term;
            ratio = term > noise && before.last > 0 ? term / before.last : 0;
            const bool shrinks = ratio < 0.99;
            limit = sum + (shrinks ? term * ratio / (1 - ratio) : 0);
            is_settled = shrinks && abs(limit - before.limit) <= accuracy * (rest + limit) + noise;
            diverges = !shrinks && abs(ratio - before.ratio) < tolerance::distinct * ratio;
        }
    };

    /// The breakpoints and the undamped resonances. An end at 0 or infinity is moved in, to beyond
    /// every pole and every other breakpoint.
    std::vector<double> inner_edges(std::vector<double> edges) const {
        const double low = edges.front();
        const double high = edges.back();
        std::vector<double> features = edges;
        for (const Resonance& resonance : resonances_) {
            features.push_back(hypot(resonance.centre, resonance.width));
            if (resonance.is_undamped() && resonance.centre > low && resonance.centre < high) {
                edges.push_back(resonance.centre);
            }
        }
        std::erase_if(features, [](double f) { return f == 0 || !is_finite(f); });
        if (features.empty()) {
            features.push_back(1);
        }
        const auto [least, most] = std::minmax_element(features.begin(), features.end());
        for (double& edge : edges) {
            edge = edge == 0 ? *least / growth : edge;
            edge = is_finite(edge) ? edge : *most * growth;
        }
        std::sort(edges.begin(), edges.end());
        if (edges.front() < 1e-100 || edges.back() > 1e100) {
            fail("the band and the poles reach from ", edges.front(), " to ", edges.back(),
                 " Hz, which is beyond the range of the sums; give 0 or infinity for an open end");
        }
        // A sliver beside a repeated undamped pole would have its nodes on the pole.
        const auto is_same = [](double a, double b) { return b - a <= tolerance::solved * b; };
        edges.erase(std::unique(edges.begin() + 1, edges.end(), is_same), edges.end());
        return edges;
    }

    /// Throws if a density has a pole at this frequency. The integral over (δ, 2δ) beside it then
    /// grows as δ shrinks.
    void require_unseen(double centre) const {
        for (const double side : {-centre, centre}) {
            const auto beside = [&](double gap) {
                const double middle = centre + 1.5 * gap * side;
                return Panel(densities_, middle - gap * centre / 2, middle + gap * centre / 2);
            };
            const Panel outer = beside(1e-5);
            const Panel inner = beside(1e-8);
            for (std::size_t i = 0; i < names_.size(); ++i) {
                const auto& [value, error, noise] = inner.integrals[i];
                if (value > outer.integrals[i].value && error + noise < value / 100) {
                    refuse_peak(i, centre);
                }
            }
        }
    }

    [[noreturn]] void refuse_peak(std::size_t i, double frequency) const {
        fail("the variance of ", names_[i], " is infinite, because of an undamped resonance at ",
             std::setprecision(6), frequency, " Hz; damp it, or give a band that leaves it out");
    }

    /// Appends panels from `low` to `high` that are short beside their distance from each pole.
    void seed(double low, double high, std::vector<Panel>& panels) const {
        std::vector<double> ends{high};
        while (!ends.empty()) {
            const double end = ends.back();
            const double middle = (low + end) / 2;
            const auto is_close = [&](const Resonance& resonance) {
                return !resonance.is_undamped() &&
                       hypot(resonance.centre - middle, resonance.width) < (end - low) / 2;
            };
            if (end > 1.01 * growth * low) {
                ends.push_back(geometric_mean(low, end));
            } else if (std::any_of(resonances_.begin(), resonances_.end(), is_close)) {
                ends.push_back(middle);
            } else {
                panels.emplace_back(densities_, low, end);
                low = end;
                ends.pop_back();
            }
        }
    }

    /// For each panel, a density whose error asks for its bisection, or the number of densities.
    std::vector<std::size_t> culprits(const std::vector<Panel>& panels) const {
        std::vector<std::size_t> found(panels.size(), names_.size());
        for (std::size_t i = 0; i < names_.size(); ++i) {
            double total = totals_[i];
            double excess = 0;
            for (const Panel& panel : panels) {
                total += panel.integrals[i].value;
                excess += panel.integrals[i].error - panel.integrals[i].noise;
            }
            if (!is_finite(total)) {
                fail("the variance of ", names_[i], " overflows; choose other units");
            }
            const double share = accuracy * total / static_cast<double>(panels.size());
            for (std::size_t k = 0; excess > accuracy * total && k < panels.size(); ++k) {
                if (panels[k].integrals[i].error - panels[k].integrals[i].noise > share) {
                    found[k] = i;
                }
            }
        }
        return found;
    }

    std::vector<Panel> converged_panels(const std::vector<double>& edges) const {
        std::vector<Panel> panels;
        for (std::size_t k = 1; k < edges.size(); ++k) {
            seed(edges[k - 1], edges[k], panels);
        }
        const std::size_t most = 20'000 + 4 * panels.size();
        for (std::size_t count = 0; count != panels.size();) {
            count = panels.size();
            const std::vector<std::size_t> found = culprits(panels);
            std::vector<Panel> finer;
            for (std::size_t k = 0; k < count; ++k) {
                const double low = panels[k].low;
                const double high = panels[k].high;
                if (found[k] == names_.size()) {
                    finer.push_back(std::move(panels[k]));
                    continue;
                }
                if (high - low < tolerance::solved * high) {
                    refuse_peak(found[k], high);
                }
                if (count > most) {
                    fail("the variance of ", names_[found[k]], " does not converge near ", high,
                         " Hz; give a smoother density, its breakpoints, or a narrower band");
                }
                finer.emplace_back(densities_, low, (low + high) / 2);
                finer.emplace_back(densities_, (low + high) / 2, high);
            }
            panels = std::move(finer);
        }
        return panels;
    }

    /// Adds the integrals from `edge` to infinity if the factor is above 1, and otherwise to 0.
    void add_tail(double edge, double factor) {
        // A small term that diverges takes some decades to show. Towards 0 there are fewer to
        // spare, since the response of a free system loses its digits there.
        const int least_steps = factor > 1 ? 10 : 5;
        constexpr int most_steps = 40;
        std::vector<Series> tails(names_.size());
        bool is_settled = false;
        for (int step = 1; step <= least_steps || !is_settled; ++step, edge *= factor) {
            const std::vector<Panel> panels =
                converged_panels({std::min(edge, edge * factor), std::max(edge, edge * factor)});
            is_settled = true;
            for (std::size_t i = 0; i < tails.size(); ++i) {
                double term = 0;
                // Terms that should cancel at high frequencies may leave a constant rounding.
                double noise = 1e-20 * totals_[i] * edge / edges_.back();
                for (const Panel& panel : panels) {
                    term += panel.integrals[i].value;
                    noise += panel.integrals[i].noise;
                }
                tails[i].add(term, noise, totals_[i]);
                is_settled = is_settled && tails[i].is_settled;
                if ((tails[i].diverges && step >= least_steps) ||
                    (!tails[i].is_settled && step >= most_steps)) {
                    refuse_tail(i, factor > 1);
                }
            }
        }
        for (std::size_t i = 0; i < tails.size(); ++i) {
            totals_[i] += tails[i].limit;
        }
    }

    [[noreturn]] void refuse_tail(std::size_t i, bool is_upper) const {
        fail("the variance of ", names_[i], " is infinite, because its spectrum ",
             is_upper ? "does not fall off at high frequencies, as when white noise reaches it "
                        "directly; give the band a highest frequency"
                      : "grows without bound towards 0 Hz, as that of a free body's or a road's "
                        "position does; begin the band above 0, or ask for a relative motion");
    }

    Densities densities_;
    std::vector<std::string> names_;
    std::vector<Resonance> resonances_;
    std::vector<double> totals_;
    std::vector<double> edges_;
};

} // namespace routh::detail
