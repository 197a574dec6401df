#pragma once

// Whether an operating point is stable, in words.

#include "operating_point.hpp"

#include <routh/analysis/stability.hpp>

#include <algorithm>
#include <complex>
#include <limits>
#include <string>
#include <vector>

namespace answers {

struct Judgement {
    routh::Verdict verdict;
    bool is_conclusive;
    /// The grounds, as a clause.
    std::string reason;
    /// The largest real part of a pole, in 1/s, or NaN if there is no pole.
    double growth_rate = std::numeric_limits<double>::quiet_NaN();
    /// Of two conjugates only the upper is listed.
    std::vector<std::complex<double>> poles = {};
    /// Sentences.
    std::vector<std::string> notes = {};

    /// Such as "stable" or "linearly stable (not conclusive)".
    std::string in_words() const {
        return to_string(verdict) + (is_conclusive ? "" : " (not conclusive)");
    }
};

/// Throws `routh::Error` where a force jumps with the position.
inline Judgement judge(const OperatingPoint& point) {
    const routh::Stability<double> found =
        point.is_steady_motion() ? routh::stability(point.system, point.state, point.balance)
                                 : routh::stability(point.system, point.state.q, point.balance);
    Judgement result{found.verdict,
                     found.is_conclusive && !point.is_idealised() && !point.has_resets,
                     with_short_numbers(in_plain_words(found.reason))};
    for (const std::complex<double>& pole : found.poles) {
        result.growth_rate = std::fmax(result.growth_rate, pole.real());
        if (pole.imag() >= 0) {
            result.poles.push_back(pole);
        }
    }
    if (!found.drifting.empty()) {
        result.notes.push_back(
            "The verdict is not about what may drift: " + joined(found.drifting) + ".");
    }
    if (point.is_idealised()) {
        result.notes.emplace_back("The motion under the forces that change with time may have "
                                  "another verdict.");
    }
    if (point.has_resets) {
        result.notes.emplace_back("The motion with the resets may have another verdict.");
    }
    return result;
}

} // namespace answers
