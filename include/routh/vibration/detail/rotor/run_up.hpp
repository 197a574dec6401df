#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/campbell_diagram.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/detail/rotor/rotor_modes.hpp>
#include <routh/vibration/detail/rotor/rotor_spectrum.hpp>
#include <routh/vibration/detail/rotor/whirl_form.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Follows a rotor's modes up through its speeds, in steps that are cut until each match is sure.
template <class... None>
class RunUp {
public:
    using Spectrum = RotorSpectrum<None...>;
    using Branch = typename Spectrum::Branch;

    /// The branches at one speed. The first `count()` are those of the diagram.
    struct Station {
        double speed;
        typename Spectrum::Branches branches;
        WhirlForm<None...> form;
    };

    RunUp(RotorSolver solver, const CampbellOptions& options)
        : solver_(std::move(solver)), axes_(options.orbits), count_(options.count),
          wanted_(std::min<Index>(count_.value_or(0), 1'000'000) + spare_modes) {}

    std::size_t count() const { return static_cast<std::size_t>(count_.value_or(0)); }

    /// The stations at the first speed and just above it. The branches begin at the second, where
    /// the spin has split the frequencies that are repeated at rest, and are followed back.
    std::pair<Station, Station> start(double first, double above) {
        Spectrum spectrum = solved(above);
        const auto followed = static_cast<Index>(count());
        while (!is_whole_ && spectrum.oscillating_count() < followed + spare_modes / 2) {
            if (wanted_ > 4 * followed + 100) {
                fail("only ", spectrum.oscillating_count(), " of the lowest ", wanted_,
                     " modes oscillate; ask for fewer, or make a smaller, dense model");
            }
            wanted_ += std::max(spare_modes, wanted_ / 2);
            spectrum = solved(above);
        }
        Station seed{above, spectrum.first_branches(), spectrum.form};
        if (count() < seed.branches.size()) {
            std::stable_partition(seed.branches.begin(), seed.branches.end(),
                                  [](const Branch& branch) { return branch.pole.imag() > 0; });
        }
        Station station = at(first, seed);
        if (station.form.is_empty()) {
            station.form = seed.form;
        }
        return {std::move(station), std::move(seed)};
    }

    /// The station at any speed, matched to one nearby without a step between them.
    Station at(double speed, const Station& nearby) {
        Spectrum spectrum = solved(speed);
        return {speed, spectrum.continued(nearby.branches, count()), std::move(spectrum.form)};
    }

    /// Goes from a station to a higher speed, and passes each station on the way to `visit`.
    template <class Visit>
    Station advance(Station station, double target, const Visit& visit) {
        struct Pending {
            double speed;
            Spectrum spectrum;
            Index wanted;
        };
        const double shortest =
            std::max(tolerance::rank * (target - station.speed), tolerance::solved * target);
        // A function that is noisy or jumps could otherwise be cut into without end.
        std::size_t cuts_left = 100 + 20 * count();
        std::vector<Pending> pending;
        pending.push_back({target, solved(target), wanted_});
        while (!pending.empty()) {
            Pending& next = pending.back();
            if (next.wanted != wanted_) {
                next = {next.speed, solved(next.speed), wanted_};
            }
            Station trial{next.speed, next.spectrum.continued(station.branches, count()),
                          next.spectrum.form};
            const double length = trial.speed - station.speed;
            if (const std::optional<double> share = place_to_cut(station, trial);
                share && cuts_left > 0 && length > shortest) {
                --cuts_left;
                const double speed = station.speed + *share * length;
                pending.push_back({speed, solved(speed), wanted_});
                continue;
            }
            widen_window(next.spectrum, trial);
            pending.pop_back();
            station = std::move(trial);
            visit(station);
        }
        return station;
    }

private:
    /// How many modes of a sparse system are found above the highest that is followed.
    static constexpr Index spare_modes = 4;
    /// Two branches that come this close, relative to |s|, cross.
    static constexpr double narrowest_veering = 1e-6;

    Spectrum solved(double speed) {
        RotorModes found = solver_(speed, wanted_);
        if (names_.empty()) {
            adopt(found);
        } else if (found.system.names != names_) {
            fail("the rotor has other coordinates at ", speed,
                 " rad/s than at the first speed; return the same ones at every speed");
        }
        is_whole_ = found.is_complete || wanted_ >= found.available;
        return {std::move(found), orbits_};
    }

    /// Checks the options against the rotor at its first speed.
    void adopt(const RotorModes& found) {
        if (!found.is_complete && !count_) {
            fail("a sparse system has too many modes to follow them all; give the option `count`");
        }
        count_ = count_.value_or(found.available);
        if (*count_ < 1 || *count_ > found.available) {
            fail("count is ", *count_, "; ask for 1 to ", found.available, " modes");
        }
        names_ = found.system.names;
        orbits_ = orbit_coordinates<None...>(axes_, names_);
    }

    /// Asks for more modes of a sparse system once a branch nears the highest that was found.
    void widen_window(const Spectrum& spectrum, const Station& station) {
        double highest = 0;
        for (std::size_t b = 0; b < count(); ++b) {
            highest = std::max(highest, std::abs(station.branches[b].pole));
        }
        if (!is_whole_ && spectrum.count_above(highest) < spare_modes / 2) {
            wanted_ += spare_modes;
        }
    }

    /// Where to cut a step, as a share of it, unless it can stand. It is halved if a match is not
    /// sure. If two branches change places, it is cut where they meet: they may only veer there,
    /// and exchange their shapes.
    std::optional<double> place_to_cut(const Station& from, const Station& to) const {
        const auto oscillates = [&](std::size_t b) {
            return from.branches[b].pole.imag() > 0 && to.branches[b].pole.imag() > 0;
        };
        for (std::size_t b = 0; b < count(); ++b) {
            if (oscillates(b) && !to.branches[b].is_trusted()) {
                return 0.5;
            }
        }
        for (std::size_t a = 0; a < count(); ++a) {
            for (std::size_t b = a + 1; b < from.branches.size() && oscillates(a); ++b) {
                const auto before = from.branches[a].pole - from.branches[b].pole;
                const auto after = to.branches[a].pole - to.branches[b].pole;
                const double least = narrowest_veering * std::abs(to.branches[a].pole);
                const auto has_met = [least](const auto& gap) {
                    return abs(gap.imag()) <= std::max(least, abs(gap.real()) / 10);
                };
                if (oscillates(b) && to.branches[b].cost < Spectrum::trusted_cost &&
                    (before.imag() < 0) != (after.imag() < 0) && !has_met(before) &&
                    !has_met(after)) {
                    return before.imag() / (before.imag() - after.imag());
                }
            }
        }
        return std::nullopt;
    }

    RotorSolver solver_;
    std::vector<OrbitAxes> axes_;
    std::optional<Index> count_;
    /// How many modes a sparse system is asked for, and whether that is all it has.
    Index wanted_;
    bool is_whole_ = false;
    std::vector<std::string> names_;
    Nonzeros orbits_;
};

} // namespace routh::detail
