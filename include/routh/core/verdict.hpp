#pragma once

#include <routh/detail/prologue.hpp>

#include <ostream>
#include <string>

namespace routh {

/// What becomes of small disturbances.
enum class Verdict {
    /// They all die out.
    asymptotically_stable,
    /// They stay small, as a definite energy proves.
    stable,
    /// No pole grows, but nothing more is proved.
    linearly_stable,
    /// There are free motions, which may drift; the rest is stable.
    neutral,
    /// Some grow.
    unstable,
};

/// How they grow.
enum class Instability {
    none,
    /// As e^(s t) with a real s.
    divergence,
    /// As e^(s t) with a complex s.
    flutter,
    /// As a power of t, from a repeated pole on the imaginary axis that lacks a mode.
    secular,
};

/// The verdict in words, such as "linearly stable".
inline std::string to_string(Verdict verdict) {
    switch (verdict) {
    case Verdict::asymptotically_stable: return "asymptotically stable";
    case Verdict::stable: return "stable";
    case Verdict::linearly_stable: return "linearly stable";
    case Verdict::neutral: return "neutral";
    default: return "unstable";
    }
}

/// The enumerator's name.
inline std::string to_string(Instability instability) {
    switch (instability) {
    case Instability::divergence: return "divergence";
    case Instability::flutter: return "flutter";
    case Instability::secular: return "secular";
    default: return "none";
    }
}

/// Writes `to_string(verdict)`.
inline std::ostream& operator<<(std::ostream& stream, Verdict verdict) {
    return stream << to_string(verdict);
}

/// Writes `to_string(instability)`.
inline std::ostream& operator<<(std::ostream& stream, Instability instability) {
    return stream << to_string(instability);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
