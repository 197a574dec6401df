#pragma once

#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace routh::detail {

template <class Expressions>
void replace_each(Expressions& expressions, Replacement<>& replacement) {
    for (Expr& expr : expressions) {
        expr = replacement(expr);
    }
}

ROUTH_ENGINE
void replace_in(Pose& pose, Replacement<>& replacement) {
    replace_each(pose.origin, replacement);
    replace_each(pose.axes, replacement);
    replace_each(pose.spin, replacement);
    pose.angle = replacement(pose.angle);
}

ROUTH_ENGINE
Description replaced(Description description, Replacement<>& replacement) {
    const auto replace = [&replacement](Expr& expr) { expr = replacement(expr); };
    replace(description.lagrangian);
    for (Load& load : description.loads) {
        replace(load.force);
        replace(load.speed);
    }
    for (NonNegative& limit : description.limits) {
        replace(limit.value);
    }
    for (Constraint& constraint : description.constraints) {
        replace(constraint.value);
    }
    for (FrictionLaw& friction : description.frictions) {
        replace(friction.normal);
        replace(friction.coefficients.kinetic_coefficient);
        if (friction.coefficients.static_coefficient) {
            replace(*friction.coefficients.static_coefficient);
        }
    }
    for (Part& part : description.parts) {
        replace_each(part.places, replacement);
        replace_each(part.numbers, replacement);
        for (Triple& point : part.points) {
            replace_each(point, replacement);
        }
        for (Pose& pose : part.poses) {
            replace_in(pose, replacement);
        }
    }
    return description;
}

ROUTH_ENGINE
Replacement<> unit_quaternions(const Description& description) {
    const Attitude* const first = description.attitudes.data();
    const Attitude* const last = first + description.attitudes.size();
    return Replacement<>([first, last](const Expr& expr, const Term& term) -> std::optional<Expr> {
        if (is_marker(term)) {
            return expr;
        }
        if (term.op != Op::position && term.op != Op::velocity) {
            return std::nullopt;
        }
        const auto index = static_cast<Index>(term.index);
        const Attitude* const own = std::partition_point(
            first, last, [index](const Attitude& attitude) { return attitude.first + 4 <= index; });
        if (own == last || !own->has(index)) {
            return std::nullopt;
        }
        const Expr& unit = own->unit[static_cast<std::size_t>(index - own->first)];
        return term.op == Op::position ? unit : rate(unit);
    });
}

ROUTH_ENGINE
Expr on_attitudes(const Description& description, const Expr& expr) {
    return description.attitudes.empty() ? expr : unit_quaternions(description)(expr);
}

/// A pass that changes nothing, and throws at a marker that no part of the description has made.
ROUTH_ENGINE
Replacement<> marker_check(const Description& description) {
    return Replacement<>([&description](const Expr& expr, const Term& term) -> std::optional<Expr> {
        if (!is_marker(term)) {
            return std::nullopt;
        }
        if (term.index < description.parts.size()) {
            for (const Expr& own : description.parts[term.index].markers) {
                if (ExprAccess::term(own) == &term) {
                    return expr;
                }
            }
        }
        fail("a frame moves with the joint \"", term.name,
             "\" of another mechanism; use only the frames of this one's own joints");
    });
}

ROUTH_ENGINE
void require_own(const Description& description, const std::vector<Expr>& expressions) {
    Replacement<> check = marker_check(description);
    for (const Expr& expr : expressions) {
        check(expr);
    }
}

ROUTH_ENGINE
void require_own(const Description& description) {
    Replacement<> check = marker_check(description);
    replaced(description, check);
}

} // namespace routh::detail
