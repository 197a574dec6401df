#pragma once

// A system without the forces that shake it, whose natural frequencies are those that one means.

#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

namespace answers {

/// Whether an expression holds one of some kinds of variable.
inline bool holds(const routh::Expr& whole, std::initializer_list<routh::detail::Op> kinds) {
    bool is_found = false;
    routh::detail::Replacement<>([&](const routh::Expr& part, const routh::detail::Term& term) {
        is_found = is_found || std::find(kinds.begin(), kinds.end(), term.op) != kinds.end();
        return is_found ? std::optional(part) : std::nullopt;
    })(whole);
    return is_found;
}

/// Puts its mean, zero, in place of each sine or cosine of the time alone that enters linearly.
inline routh::Expr without_oscillations(const routh::Expr& force, bool& has_changed) {
    using routh::detail::Op;
    const auto rule = [&](const routh::Expr& part,
                          const routh::detail::Term& term) -> std::optional<routh::Expr> {
        const bool first_varies = holds(term.operands[0], {Op::time});
        const bool second_varies = holds(term.operands[1], {Op::time});
        if ((term.op == Op::sin || term.op == Op::cos) && first_varies &&
            !holds(part, {Op::position, Op::velocity, Op::multiplier})) {
            has_changed = true;
            return routh::Expr(0);
        }
        const bool is_linear =
            term.op == Op::add || (term.op == Op::multiply && !(first_varies && second_varies));
        return is_linear && (first_varies || second_varies) ? std::nullopt : std::optional(part);
    };
    return routh::detail::Replacement<>(rule)(force);
}

/// The system with `without_oscillations` of its applied forces, or nothing if they have none. A
/// force on a driven point stays, since the point's own motion may rectify it.
inline std::optional<routh::Lagrangian<>> unforced(const routh::Lagrangian<>& system) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    routh::detail::Description description = dynamics.description();
    bool has_changed = false;
    for (routh::detail::Load& load : description.loads) {
        if (!holds(load.speed, {routh::detail::Op::time})) {
            load.force = without_oscillations(load.force, has_changed);
        }
    }
    if (!has_changed) {
        return std::nullopt;
    }
    return routh::detail::NonlinearAccess::make(
               routh::detail::record_dynamics(std::move(description), system.names(),
                                              dynamics.unconstrained))
        .with_breakpoints(system.breakpoints());
}

} // namespace answers
