#pragma once

#include <routh/analysis/detail/orbits/orbit_equations.hpp>

#include <algorithm>
#include <string>

namespace routh::detail {

/// Tells when a branch of orbits nears a limit that it will never pass. The sign of that is an
/// orbit that changes greatly while the parameter stands still.
template <Real Scalar>
class BranchLimits {
public:
    using Vector = Column<Scalar>;

    explicit BranchLimits(OrbitEquations<Scalar>& equations) : e_(equations) {}

    /// Takes the next point of the branch. Returns why the branch ends there, or nothing.
    std::string reached_at(const Vector& u) {
        constexpr Scalar most_shrinkage = 0.1;
        constexpr Scalar most_growth = 1000;
        constexpr Scalar most_slowing = 1.5;
        const Vector extents = e_.shot(u).extents();
        const Scalar value = e_.value(u);
        const Scalar distinct = tolerance::distinct * (e_.is_backbone ? abs(value) : e_.span);
        if (extents_.size() == 0 || abs(value - value_) > distinct) {
            extents_ = extents;
            value_ = value;
            period_ = e_.period(u);
        }
        const Scalar ratio = e_.scales.relative(extents) / e_.scales.relative(extents_);
        const bool has_no_energy =
            e_.is_backbone && abs(value) < tolerance::rank * std::min(e_.span, greatest_value_);
        greatest_value_ = std::max(greatest_value_, abs(value));
        if (!e_.is_forced && (ratio < most_shrinkage || has_no_energy)) {
            return text("the orbit shrinks to an equilibrium",
                        e_.is_conservative ? "" : ", at a Hopf point");
        }
        if (ratio > most_growth && !all_zero(extents_)) {
            return "the orbit grows without bound";
        }
        if (!e_.is_forced && e_.period(u) > most_slowing * period_) {
            return "the period grows without bound, as the orbit nears a saddle (a homoclinic "
                   "orbit)";
        }
        return {};
    }

private:
    OrbitEquations<Scalar>& e_;
    /// The extents of x, the parameter and the period when the parameter last moved distinctly.
    Vector extents_;
    Scalar value_ = 0;
    Scalar period_ = 0;
    /// The greatest magnitude of the parameter so far.
    Scalar greatest_value_ = 0;
};

} // namespace routh::detail
