#pragma once

// Numbers, states and the library's messages, in words for a reader who writes no C++.

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <iomanip>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

namespace answers {

using Eigen::Index;
using routh::detail::text;
using State = routh::State<double>;

/// Whether the library does some work without refusing it.
inline bool succeeds(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const routh::Error&) {
        return false;
    }
}

/// A number to some significant digits, in any locale. Zero has no sign.
inline std::string shown(double value, int digits = 7) {
    return text(std::setprecision(digits), value == 0 ? 0.0 : value);
}

/// A real pole, or a complex one with its conjugate: "-0.5 ± 2i".
inline std::string shown(std::complex<double> pole) {
    if (pole.imag() == 0) {
        return shown(pole.real());
    }
    return (pole.real() == 0 ? "±" : shown(pole.real()) + " ± ") + shown(std::abs(pole.imag())) +
           "i";
}

/// "1 mode", "2 modes".
inline std::string counted(std::size_t count, const std::string& noun) {
    return text(count, ' ', noun, count == 1 ? "" : "s");
}

inline std::string joined(const std::vector<std::string>& items, const char* separator = ", ") {
    std::string list;
    for (const std::string& item : items) {
        list += (list.empty() ? "" : separator) + item;
    }
    return list;
}

/// "(1, 0, 0.5)", without entries that are only the rounding of the others.
inline std::string shown_vector(const std::array<double, 3>& vector) {
    const double length = std::hypot(vector[0], vector[1], vector[2]);
    std::vector<std::string> entries;
    entries.reserve(vector.size());
    for (const double entry : vector) {
        entries.push_back(shown(std::abs(entry) <= 1e-12 * length ? 0 : entry));
    }
    return "(" + joined(entries) + ")";
}

/// A joint's quaternion q and its rate v, as a turn and as the angular velocity 2 q* ⊗ v.
inline std::string attitude_in_words(const std::string& joint, const double* q, const double* v) {
    const double sine = std::hypot(q[1], q[2], q[3]);
    const double degrees = std::atan2(sine, q[0]) * 360 / std::numbers::pi;
    const std::array spin{2 * (q[0] * v[1] - q[1] * v[0] - q[2] * v[3] + q[3] * v[2]),
                          2 * (q[0] * v[2] - q[2] * v[0] - q[3] * v[1] + q[1] * v[3]),
                          2 * (q[0] * v[3] - q[3] * v[0] - q[1] * v[2] + q[2] * v[1])};
    return joint +
           (sine <= 1e-12 ? " not turned"
                          : " turned by " + shown(degrees) + "° about " +
                                shown_vector({q[1] / sine, q[2] / sine, q[3] / sine})) +
           (spin == std::array<double, 3>{}
                ? ""
                : " and spinning at " + shown_vector(spin) + " rad/s in its own axes");
}

/// "x = 0, theta = 0.5, theta' = 1": every position, and the rates that are not zero.
inline std::string state_in_words(const routh::Lagrangian<>& system, const State& state) {
    const auto& attitudes = routh::detail::dynamics_of(system).description().attitudes;
    std::vector<std::string> positions;
    std::vector<std::string> rates;
    for (Index i = 0; const std::string& name : system.names()) {
        const auto attitude = std::find_if(attitudes.begin(), attitudes.end(),
                                           [i](const auto& one) { return one.has(i); });
        if (attitude == attitudes.end()) {
            positions.push_back(name + " = " + shown(state.q[i]));
            if (state.v[i] != 0) {
                rates.push_back(name + "' = " + shown(state.v[i]));
            }
        } else if (attitude->first == i) {
            positions.push_back(attitude_in_words(attitude->name, &state.q[i], &state.v[i]));
        }
        ++i;
    }
    positions.insert(positions.end(), rates.begin(), rates.end());
    return joined(positions);
}

/// Words in which each number after a blank has at most seven digits.
inline std::string with_short_numbers(std::string words) {
    for (std::size_t blank = words.find(' '); blank != std::string::npos;
         blank = words.find(' ', blank + 1)) {
        const char* const first = words.c_str() + blank + 1;
        char* end = nullptr;
        const double value = std::strtod(first, &end);
        if (end - first > 12) {
            words.replace(blank + 1, static_cast<std::size_t>(end - first), shown(value));
        }
    }
    return words;
}

/// A phrase of the library's messages, and what stands in its place.
struct Rewording {
    std::string_view from;
    std::string_view to;
};

template <std::size_t Count>
std::string reworded(std::string message, const std::array<Rewording, Count>& rewordings) {
    for (const auto& [from, to] : rewordings) {
        if (const std::size_t place = message.find(from); place != std::string::npos) {
            message.replace(place, from.size(), to);
        }
    }
    return message;
}

/// A message of the library, with advice about the model in place of any about C++ calls.
inline std::string in_plain_words(const std::string& message) {
    static constexpr auto rewordings = std::to_array<Rewording>({
        {"raise it, loosen the tolerance, or if the system is stiff use Stiff (or Exact if it is "
         "linear)",
         "shorten the run, loosen the tolerance, or if the system is stiff use the stiff method"},
        {"list the jump as a breakpoint", "write a force that holds a body still as friction"},
        {"max_steps", "the limit of steps"},
        {"add_friction or with_friction", "a friction statement"},
        {"use Adaptive or Stiff", "use the adaptive or the stiff method"},
        {"use Stiff if", "use the stiff method if"},
        {"if the stepper is", "if the method is"},
        {"a bounce by with_one_sided", "a bounce by a contact or a one_sided statement"},
        {", or stream the samples to an observer", ""},
        {"; begin with neutral_state, or use state_where", "; give all four of its coordinates"},
        {"; consistent_state finds the nearest state that is", "; change the start"},
        {"found near the guess", "found near the start"},
        {"try another guess, hold fewer coordinates,", "try another start,"},
        {"try another guess, or list a coordinate that nothing holds in Balance::accelerating",
         "try another start, or give what moves a support or a spring"},
        {"try another guess", "try another start"},
        {"; find one by equilibrium or consistent_state", "; try another start"},
        {"; find one by equilibrium or steady_motion", "; change a parameter a little"},
        {"give it to seven digits, or find one by equilibrium", "try another start"},
        {", or judge the motion by floquet", ""},
        {"set Balance::time to freeze", "freeze"},
        {"list a coordinate along the curve in Balance::held", "hold a coordinate along the curve"},
        {"tilt the guess, or give the rates to steady_motion", "tilt the start"},
        {"and a start from periodic_state or equilibrium", "or another start"},
        {"take the guess from the end", "take the start from the end"},
        {", or use the recorded system", ""},
        {"; give a state at which it is defined and does not overflow", ""},
        {"by add_potential", "by a potential statement"},
        {"by add_inertia", "by an inertia statement"},
        {"; make it by routh::parameter", "; declare it by a parameter statement"},
    });
    return reworded(message, rewordings);
}

} // namespace answers
