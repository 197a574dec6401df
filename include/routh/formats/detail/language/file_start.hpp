#pragma once

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/source_text.hpp>
#include <routh/formats/mechanism_file_types.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/nonlinear/state_where.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The start of a mechanism's file: what is stated exactly, and the rest as near to its guess, or
/// to the neutral state, as the constraints allow.
template <class... None>
class FileStart {
public:
    FileStart(const SourceText<None...>& source, FileDraft<None...>& draft,
              const MechanismFileOptions& options, bool positions_only)
        : source_(source), draft_(draft) {
        for (const auto& start : draft.starts) {
            const std::string words =
                text(in_quotes(source.words(start.span)), " in line ", source.line(start.span));
            const unsigned inputs = draft.ledger.inputs_of(start.quantity.entries()) |
                                    draft.ledger.inputs_of(start.target.entries());
            const auto slot = draft.slot_of(start.quantity);
            if (positions_only && (inputs & input_bit(Op::velocity)) != 0) {
                continue;
            }
            if (slot && !draft.ledger.moves(start.target.number())) {
                stated_[*slot] = {draft.ledger.number(start.target.number(), "the start", in_start),
                                  start.is_guess,
                                  {start.span, words}};
            } else {
                conditions_.emplace_back(side_of(start.quantity), side_of(start.target));
                origins_.push_back({start.span, words});
            }
        }
        const std::vector<std::string>& names = draft.parts().names;
        for (const auto& [name, value] : options.values) {
            const bool is_rate = name.ends_with('\'');
            const auto found = std::find(names.begin(), names.end(),
                                         name.substr(0, name.size() - (is_rate ? 1 : 0)));
            const auto index = static_cast<std::size_t>(found - names.begin());
            if (found != names.end() && !(is_rate && positions_only)) {
                stated_[{is_rate, static_cast<Index>(index)}] = {
                    value,
                    false,
                    {draft.coordinate_spans[index], text("the given ", name, " = ", value)}};
            }
        }
    }

    /// `build()` gives the system, and is called only if something must be solved for.
    template <class Build>
    State<double> find(const Build& build) {
        const Description& description = draft_.parts().description;
        Deferred<State<double>, None...> state;
        state.q.setZero(draft_.mechanism.size());
        state.v.setZero(draft_.mechanism.size());
        for (const Attitude& attitude : description.attitudes) {
            state.q[attitude.first] = 1;
        }
        impose(state, true);
        std::copy(draft_.taut_at.begin(), draft_.taut_at.end(), state.q.data());
        const auto restricts = [](const Constraint& each) {
            return each.kind != ConstraintKind::slip;
        };
        if (conditions_.empty() && description.attitudes.empty() &&
            std::none_of(description.constraints.begin(), description.constraints.end(),
                         restricts)) {
            return state;
        }
        std::size_t direct_count = 0;
        for (const auto& [slot, stated] : stated_) {
            if (!stated.is_guess) {
                ++direct_count;
                const Expr coordinate = draft_.mechanism.coordinate(slot.second);
                conditions_.emplace_back(slot.first ? rate(coordinate) : coordinate, stated.value);
                origins_.push_back(stated.origin);
            }
        }
        const auto system = build();
        try {
            if (origins_.size() > direct_count || !is_large_and_met(system, state)) {
                state = state_where(system, conditions_, state);
            }
        } catch (const Error& error) {
            refuse(error.what());
        }
        impose(state, false);
        if (origins_.size() == direct_count) {
            doubt_signs(system, state);
        }
        return state;
    }

private:
    /// A statement, and what a message calls it.
    struct Origin {
        TextSpan span;
        std::string words;
    };

    struct Stated {
        double value;
        bool is_guess;
        Origin origin;
    };

    void impose(State<double>& state, bool with_guesses) const {
        for (const auto& [slot, stated] : stated_) {
            if (with_guesses || !stated.is_guess) {
                (slot.first ? state.v : state.q)[slot.second] = stated.value;
            }
        }
    }

    /// Whether a large system's start meets its constraints as it stands. The projection tells that
    /// in linear time, whereas `state_where` is cubic.
    template <class System, class Found>
    static bool is_large_and_met(const System& system, const Found& state) {
        constexpr Index large = 24;
        if (system.size() < large || dynamics_of(system).has_contacts()) {
            return false;
        }
        try {
            const Found nearest = consistent_state(system, state);
            return nearest.q == state.q && nearest.v == state.v;
        } catch (const Error&) {
            return false; // The search may yet succeed, or else says what is wrong.
        }
    }

    /// Warns of a coordinate that was left out, and for which the other sign would do as well.
    template <class System, class Found>
    void doubt_signs(const System& system, const Found& state) {
        const auto& description = draft_.parts().description;
        const auto is_even_in = [&](Index i) {
            const auto residuals = [&](double factor) {
                Found other = state;
                other.v.setZero();
                other.q[i] *= factor;
                return constraint_residuals(system, other);
            };
            try {
                return residuals(-1) == residuals(1) && residuals(0) != residuals(1);
            } catch (const Error&) {
                return false; // A constraint is not defined there.
            }
        };
        for (Index i = 0; i < state.q.size(); ++i) {
            const auto has = [i](const Attitude& attitude) { return attitude.has(i); };
            if (state.q[i] != 0 && !stated_.contains({false, i}) &&
                std::none_of(description.attitudes.begin(), description.attitudes.end(), has) &&
                is_even_in(i)) {
                const std::string& name = name_of(system.names(), i);
                draft_.warn(draft_.coordinate_spans[static_cast<std::size_t>(i)],
                            text(name, " starts at ", state.q[i], ", and could as well at ",
                                 -state.q[i], "; choose by start ", name, " near ..."));
            }
        }
    }

    ConditionSide side_of(const FileValue<None...>& value) {
        if (value.is(ValueKind::planar)) {
            return value.template as<Frame<2>>();
        }
        if (value.is(ValueKind::spatial)) {
            return value.template as<Frame<3>>();
        }
        const std::vector<Expr> entries = value.entries();
        const auto columns = static_cast<Index>(std::max<std::size_t>(value.columns(), 1));
        Deferred<Eigen::MatrixX<Expr>, None...> matrix(std::ssize(entries) / columns, columns);
        Index next = 0;
        for (const Expr& entry : entries) {
            matrix(next / columns, next % columns) =
                draft_.ledger.moves(entry) ? entry
                                           : draft_.ledger.number(entry, "the start", in_start);
            ++next;
        }
        return matrix;
    }

    /// Puts the statements in place of the "condition 2 on (x, y)" of `state_where`, and blames the
    /// last of them, or else the last constraint that is named.
    [[noreturn]] void refuse(std::string reason) const {
        const Description& description = draft_.parts().description;
        const std::size_t advice = reason.find("; change or drop");
        TextSpan span = draft_.coordinate_spans.back();
        for (std::size_t row = 0; row < description.constraints.size(); ++row) {
            if (reason.find(describe_constraint(description, row, draft_.parts().names)) !=
                std::string::npos) {
                span = draft_.part_spans[static_cast<std::size_t>(
                    part_with_constraint(description, row) - description.parts.data())];
            }
        }
        if (advice != std::string::npos) {
            reason.erase(advice);
            reason += "; change or leave out a value, or suggest one, as in start x near 1";
            reason.replace(0, reason.find(" was"), "no start");
        }
        bool has_statement = false;
        for (std::size_t k = 0; k < origins_.size(); ++k) {
            const std::size_t at = reason.find(text("condition ", k, " on ("));
            if (at != std::string::npos) {
                reason.replace(at, reason.find(')', at) + 1 - at, origins_[k].words);
                span = !std::exchange(has_statement, true) || origins_[k].span.begin > span.begin
                           ? origins_[k].span
                           : span;
            }
        }
        source_.refuse(span, reason);
    }

    const SourceText<None...>& source_;
    FileDraft<None...>& draft_;
    /// By whether it is a rate, and its coordinate. A later statement replaces an earlier one.
    std::map<std::pair<bool, Index>, Stated> stated_;
    Deferred<std::vector<StateCondition>, None...> conditions_;
    /// For each condition.
    std::vector<Origin> origins_;
};

} // namespace routh::detail
