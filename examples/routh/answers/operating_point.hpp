#pragma once

// The equilibrium or steady motion near a model's start, about which it is linearised and judged.

#include "forcing.hpp"
#include "roles.hpp"
#include "words.hpp"

#include <routh/analysis/equilibrium.hpp>
#include <routh/analysis/linearize.hpp>
#include <routh/analysis/steady_motion.hpp>
#include <routh/formats/mechanism_file.hpp>
#include <routh/linear/poles.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/symmetries.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace answers {

enum class About {
    /// A steady motion if the start spins, rolls or is driven and there is one; otherwise rest.
    either,
    rest,
    steady_motion,
};

struct PointSettings {
    About about = About::either;
    /// Held and accelerating coordinates, and an instant at which to freeze the whole system.
    routh::Balance balance = {};
};

struct OperatingPoint {
    /// The model's system, or `unforced` of it.
    routh::Lagrangian<> system;
    /// Its rates are zero unless it is a steady motion.
    State state;
    /// To be passed on to the library with the state.
    routh::Balance balance = {};
    bool is_unforced = false;
    /// Whether the model has events that reset the state, of which the system knows nothing.
    bool has_resets = false;
    /// What a reader must know of how it was chosen, as sentences.
    std::vector<std::string> notes = {};

    bool is_steady_motion() const { return !routh::detail::all_zero(state.v); }
    /// Whether the real system does not stay there, since its forces change with time.
    bool is_idealised() const { return is_unforced || (balance.time && system.depends_on_time()); }
    /// Such as "the equilibrium x = 0, theta = 0".
    std::string in_words() const {
        return (is_steady_motion() ? "the steady motion " : "the equilibrium ") +
               state_in_words(system, state);
    }
};

inline bool has_resets(const routh::MechanismFile& model) {
    return std::any_of(model.events.begin(), model.events.end(),
                       [](const routh::Event& event) { return event.reset != nullptr; });
}

inline State at_rest(const Eigen::VectorXd& q) {
    return {q, routh::detail::zeros<double>(q.size())};
}

/// A point at any state, without a search.
inline OperatingPoint point_at(const routh::MechanismFile& model, const State& state,
                               const routh::Balance& balance) {
    OperatingPoint point{.system = model.system,
                         .state = state,
                         .balance = balance,
                         .has_resets = has_resets(model)};
    if (point.has_resets) {
        point.notes.emplace_back("The events that reset the state are left out.");
    }
    return point;
}

inline std::string frozen_in_words(double time) {
    return "The equations change with time, and are frozen at t = " + shown(time) + " s.";
}

/// The positions that a search has found, with zero for what is only the rounding of its way.
inline Eigen::VectorXd without_rounding(Eigen::VectorXd q, const Eigen::VectorXd& from) {
    for (Index i = 0; i < q.size(); ++i) {
        q[i] = routh::detail::is_rounding(q[i], std::abs(from[i])) ? 0 : q[i];
    }
    return q;
}

/// The start with only the rates of coordinates that L does not hold, such as a wheel's travel and
/// spin, and then with those that the constraints and drives demand.
inline State with_lasting_rates(const routh::Lagrangian<>& system, const State& start) {
    State kept = at_rest(start.q);
    const double value = routh::lagrangian_value(system, start);
    for (Index i = 0; i < system.size(); ++i) {
        State later = start;
        later.q[i] += start.v[i];
        succeeds([&] {
            const double change = routh::lagrangian_value(system, later) - value;
            kept.v[i] = routh::detail::is_rounding(change, std::abs(value)) ? start.v[i] : 0;
        });
    }
    return routh::consistent_state(system, kept);
}

/// The start itself if it is steady; or the steady motion with its conserved momenta; or one with
/// its lasting rates.
inline std::optional<State> steady_motion_near(const routh::Lagrangian<>& system,
                                               const State& start, const routh::Balance& balance) {
    using routh::detail::all_zero;
    const auto at_same_momenta = [&] {
        const Eigen::VectorXd momenta = routh::conserved_momenta(system, start);
        const bool is_free = balance.held.empty() && balance.accelerating.empty();
        return all_zero(momenta) || !is_free
                   ? at_rest(start.q)
                   : routh::steady_motion_with_momenta(system, start.q, momenta);
    };
    const auto at_lasting_rates = [&] {
        const State guess = with_lasting_rates(system, start);
        return all_zero(guess.v) ? guess : routh::steady_motion(system, guess, balance);
    };
    if (all_zero(start.v)) {
        return std::nullopt;
    }
    const std::vector<std::function<State()>> candidates{[&] { return start; }, at_same_momenta,
                                                         at_lasting_rates};
    std::optional<State> found;
    for (const std::function<State()>& candidate : candidates) {
        if (!found) {
            succeeds([&] {
                if (const State state = candidate(); !all_zero(state.v)) {
                    routh::linearize(system, state, balance);
                    found = state;
                }
            });
        }
    }
    return found;
}

/// Whether a steady motion has the poles of rest in the same place, as a uniform drift has.
inline bool is_like_rest(const routh::Lagrangian<>& system, const State& steady,
                         const routh::Balance& balance) {
    bool is_like = false;
    succeeds([&] {
        const auto moving = routh::poles(routh::linearize(system, steady, balance));
        const auto still = routh::poles(routh::linearize(system, steady.q, balance));
        is_like = std::equal(moving.begin(), moving.end(), still.begin(), still.end(),
                             [](std::complex<double> a, std::complex<double> b) {
                                 return std::abs(a - b) <= 1e-9 * std::abs(a);
                             });
    });
    return is_like;
}

inline State balanced_state(const routh::Lagrangian<>& system, const State& start, About about,
                            const routh::Balance& balance) {
    const std::optional<State> steady =
        about == About::rest ? std::nullopt : steady_motion_near(system, start, balance);
    if (steady) {
        return about == About::either && is_like_rest(system, *steady, balance) ? at_rest(steady->q)
                                                                                : *steady;
    }
    if (about == About::steady_motion) {
        throw routh::Error("no steady motion was found with the start's momenta or rates; give the "
                           "start a spin or a speed that can last");
    }
    const Eigen::VectorXd q =
        without_rounding(routh::equilibrium(system, start.q, balance), start.q);
    if (system.depends_on_time() && !balance.time) {
        routh::linearize(system, q, balance); // refuses a stiffness that changes with time
    }
    return at_rest(q);
}

/// The balance nearest the model's start, stable or not. If the time leaves none, forces that
/// oscillate are left out, and then the system is frozen at t = 0. Throws `routh::Error` if there
/// is still none.
inline OperatingPoint operating_point(const routh::MechanismFile& model,
                                      const PointSettings& settings = {}) {
    State start = model.start;
    for (const Index held : settings.balance.held) {
        start.v[held] = 0;
    }
    OperatingPoint point = point_at(model, start, settings.balance);
    const auto search = [&] {
        point.state = balanced_state(point.system, start, settings.about, point.balance);
        point.state.q = on_nearest_turn(point.system, point.state.q, start);
    };
    const auto is_settled = [&] {
        if (point.system.depends_on_time() && !point.balance.time) {
            return succeeds(search);
        }
        search();
        return true;
    };
    if (!is_settled()) {
        if (const auto without = unforced(model.system)) {
            point.system = *without;
            point.is_unforced = true;
            point.notes.emplace_back("The forces that oscillate in time are left out.");
        }
        if (!point.is_unforced || !is_settled()) {
            point.balance.time = 0;
            search();
        }
    }
    if (point.balance.time && point.system.depends_on_time()) {
        point.notes.push_back(frozen_in_words(*point.balance.time));
    }
    if (settings.about == About::either && !point.is_steady_motion() &&
        !routh::detail::all_zero(start.v)) {
        point.notes.emplace_back("The start's rates play no part.");
    }
    return point;
}

/// M, C, G, K and N about the point.
inline routh::LinearLagrangian<double> linear_model(const OperatingPoint& point) {
    return routh::linearize(point.system, point.state, point.balance);
}

} // namespace answers
