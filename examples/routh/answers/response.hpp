#pragma once

// A model's periodic motions as its forcing's frequency, or another parameter, changes.

#include "roles.hpp"
#include "words.hpp"

#include <routh/analysis/orbit_continuation.hpp>
#include <routh/formats/mechanism_file.hpp>
#include <routh/integrate/simulate.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace answers {

/// Whether the equations change with time, and repeat after `turn`/ω for each of two values ω of a
/// parameter.
inline bool repeats_with(const routh::MechanismFile& model, const routh::FileParameter& parameter,
                         double turn) {
    const State beside = state_beside(model.system, model.start);
    const auto repeats = [&](double omega, double share) {
        const routh::Lagrangian<> system = model.system.with_parameter(parameter.name, omega);
        const double period = turn / omega;
        return are_alike(terms_at(system, beside, 0.37 * period),
                         terms_at(system, beside, (0.37 + share) * period));
    };
    const double omega = parameter.value > 0 ? parameter.value : 1;
    bool is_found = false;
    succeeds([&] {
        is_found = !parameter.is_built_in && repeats(omega, 1) &&
                   repeats(omega * std::numbers::sqrt2, 1) && !repeats(omega, 0.2371);
    });
    return is_found;
}

/// Whether a parameter is the forcing's frequency, in rad/s or in Hz.
inline bool is_frequency(const routh::MechanismFile& model, const routh::FileParameter& parameter) {
    return repeats_with(model, parameter, 2 * std::numbers::pi) ||
           repeats_with(model, parameter, 1);
}

/// The forcing's period, at the value that its frequency has in the model.
inline double forcing_period(const routh::MechanismFile& model, const std::string& frequency) {
    const auto parameter = std::find_if(model.parameters.begin(), model.parameters.end(),
                                        [&](const auto& one) { return one.name == frequency; });
    const bool is_in_hertz =
        parameter != model.parameters.end() && repeats_with(model, *parameter, 1);
    return (is_in_hertz ? 1 : 2 * std::numbers::pi) / model.system.parameter(frequency);
}

/// The parameter that is the frequency of the forcing, or null.
inline const routh::FileParameter* frequency_of(const routh::MechanismFile& model) {
    const auto found =
        std::find_if(model.parameters.begin(), model.parameters.end(), [&](const auto& parameter) {
            return model.system.depends_on_time() && is_frequency(model, parameter);
        });
    return found == model.parameters.end() ? nullptr : &*found;
}

/// Its range in the file, or from half its value to twice that. A period must be finite, so a range
/// from 0 begins at a twentieth of its end.
inline routh::ParameterRange range_of_frequency(const routh::FileParameter& parameter) {
    const auto [low, high] =
        parameter.range.value_or(std::array{parameter.value / 2, 2 * parameter.value});
    return {low > 0 ? low : high / 20, high};
}

/// Those of the file's events that reset the state.
inline std::vector<routh::Event> resets_of(const routh::MechanismFile& model) {
    std::vector<routh::Event> resets = model.events;
    std::erase_if(resets, [](const routh::Event& event) { return !event.reset; });
    for (routh::Event& event : resets) {
        event.stop = false;
    }
    return resets;
}

/// Where the motion from the start is after some periods.
inline State settled(const routh::MechanismFile& model, double period, std::size_t count) {
    const double duration = period * static_cast<double>(count);
    return count == 0 ? model.start
                      : routh::simulate(model.system, model.start,
                                        routh::TimeGrid<>(0, duration, duration), resets_of(model))
                            .back();
}

struct ResponseSettings {
    std::string parameter;
    routh::ParameterRange range;
    /// Without one, the parameter is the forcing's frequency.
    std::optional<double> period = {};
    /// The periods to simulate before the first orbit is sought. By default none, and 50 if the
    /// start does not lead to one.
    std::optional<std::size_t> settling = {};
    /// Its events and its progress are set by `response`.
    routh::OrbitOptions options = {};
};

/// `read(value)` gives the model with a value of the parameter. `watch(share)` is told how much of
/// the range has been reached, and returns whether to go on.
inline routh::OrbitBranch response(const std::function<routh::MechanismFile(double)>& read,
                                   ResponseSettings settings,
                                   const std::function<bool(double)>& watch) {
    const routh::ParameterRange& range = settings.range;
    const routh::MechanismFile first = read(range.from);
    if (!resets_of(first).empty()) {
        settings.options.events_of = [&](const routh::Lagrangian<>& system) {
            return resets_of(read(system.parameter(settings.parameter)));
        };
    }
    double reached = 0;
    settings.options.progress = [&](double value) {
        reached = std::clamp((value - range.from) / (range.to - range.from), reached, 1.0);
        return watch(reached);
    };
    const auto follow = [&](std::size_t count) {
        const double period =
            settings.period ? *settings.period
                            : settings.options.cycles * forcing_period(first, settings.parameter);
        const State guess = settled(first, period, count);
        return settings.period ? routh::follow_orbit(first.system, guess, period,
                                                     settings.parameter, range, settings.options)
                               : routh::response_curve(first.system, guess, settings.parameter,
                                                       range, settings.options);
    };
    routh::OrbitBranch branch;
    if (settings.settling || !succeeds([&] { branch = follow(0); })) {
        branch = follow(settings.settling.value_or(50));
    }
    return branch;
}

/// A point of a branch, and what is special about it: "peak", its kind of bifurcation, or "".
struct MarkedPoint {
    const routh::OrbitBranch::Point* point;
    std::string mark;
};

/// All points of a branch, with its peaks and bifurcations in their places.
inline std::vector<MarkedPoint> points_in_order(const routh::OrbitBranch& branch) {
    std::vector<MarkedPoint> all;
    for (std::size_t k = 0; k <= branch.points.size(); ++k) {
        const auto first = std::ssize(all);
        for (const auto* const list : {&branch.peaks, &branch.bifurcations}) {
            for (const routh::OrbitBranch::Point& point : *list) {
                if (point.next == k && (list != &branch.peaks || !point.is_equilibrium)) {
                    all.push_back({&point, list == &branch.peaks ? "peak" : to_string(point.kind)});
                }
            }
        }
        if (k > 0) {
            const Eigen::MatrixXcd& before = branch.points[k - 1].harmonics;
            const auto distance = [&before](const MarkedPoint& one) {
                double sum = 0;
                for (Index i = 0; i < before.size(); ++i) {
                    sum += std::norm(one.point->harmonics(i) - before(i));
                }
                return sum;
            };
            std::sort(all.begin() + first, all.end(),
                      [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
        }
        if (k < branch.points.size()) {
            all.push_back({&branch.points[k], ""});
        }
    }
    return all;
}

/// Such as "120 periodic motions, of which 14 are unstable".
inline std::string branch_in_words(const routh::OrbitBranch& branch) {
    const auto unstable =
        std::count_if(branch.points.begin(), branch.points.end(), [](const auto& point) {
            return point.floquet.verdict == routh::Verdict::unstable;
        });
    const bool are_at_rest = std::all_of(branch.points.begin(), branch.points.end(),
                                         [](const auto& point) { return point.is_equilibrium; });
    return text(counted(branch.points.size(), are_at_rest ? "state" : "periodic motion"),
                are_at_rest ? " of rest" : "", " from ", branch.parameter, " = ",
                shown(branch.points.front().value), " to ", shown(branch.points.back().value),
                ", of which ", unstable == 0 ? "none" : text(unstable),
                unstable > 1 ? " are unstable" : " is unstable");
}

} // namespace answers
