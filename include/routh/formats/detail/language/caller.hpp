#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/cursor.hpp>
#include <routh/formats/detail/language/doubts.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/detail/language/value_calls.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace routh::detail {

/// Where a call stands: in an expression, after a dot, or as a statement with or without a label.
enum class CallSite { expression, member, statement, labelled };

/// Chooses a call's overload, runs it, and checks what it adds to the mechanism.
template <class... None>
class FileCaller {
public:
    using Value = FileValue<None...>;
    using Signature = FileSignature<None...>;
    using Arguments = std::vector<FileArgument<None...>>;

    FileCaller(TokenCursor<None...>& cursor, FileDraft<None...>& draft)
        : cursor_(&cursor), draft_(&draft) {}

    /// Whether a name can be called there. A part counts in an expression, where it is then
    /// refused.
    static bool exists(const std::string& name, CallSite site) {
        const auto found = file_signatures<None...>().find(name);
        if (found == file_signatures<None...>().end()) {
            return false;
        }
        const CallRole role = found->second[0].role;
        if (site == CallSite::member) {
            return role >= CallRole::member;
        }
        return site == CallSite::expression ? role != CallRole::member : role <= CallRole::joint;
    }

    /// All that can be called there, as the keys of a map.
    static auto callable(CallSite site) {
        Deferred<std::map<std::string, int>, None...> names;
        for (const auto& entry : file_signatures<None...>()) {
            if (exists(entry.first, site)) {
                names[entry.first];
            }
        }
        return names;
    }

    /// The span is that of the whole call.
    Value operator()(const std::string& name, const Arguments& arguments, CallSite site,
                     TextSpan span) {
        cursor_->blame = span;
        std::vector<Value> values;
        const Signature& signature = overload(name, arguments, values);
        if (signature.role < CallRole::joint && site == CallSite::expression) {
            fail(name,
                 "(...) is a statement and gives no value; to name a part, write label: ", name,
                 "(...)");
        }
        if (signature.role != CallRole::part && site == CallSite::labelled) {
            fail(name, " takes no label",
                 signature.role == CallRole::joint
                     ? "; a joint has its name in quotes, and gives a frame, as in arm = " + name +
                           "(...)"
                     : "");
        }
        if (signature.role <= CallRole::joint) {
            return add(signature, arguments, values);
        }
        doubt_call(*draft_, name, values, span);
        // A frame, a tensor or a pulley is about a hundred operations, which may be checked.
        const Value result = signature.call(*draft_, values);
        draft_->steps +=
            result.is_number() ? values[0].entries().size() : 100 + draft_->ledger.size() / 200;
        return result;
    }

private:
    const Signature& overload(const std::string& name, const Arguments& arguments,
                              std::vector<Value>& values) const {
        std::optional<typename Signature::Misfit> best;
        std::string forms;
        for (const Signature& signature : file_signatures<None...>().at(name)) {
            const auto misfit = signature.bind(arguments, values);
            if (!misfit) {
                return signature;
            }
            best = !best || misfit->likeness > best->likeness ? misfit : best;
            if (forms.find(signature.form()) == std::string::npos) {
                forms += (forms.empty() ? "" : " or ") + signature.form();
            }
        }
        const TextSpan call = cursor_->blame;
        const bool is_equation =
            name.ends_with("holonomic") && best->reason.starts_with("there is no");
        cursor_->refuse(best->span.value_or(call), best->reason,
                        is_equation ? "; for a = b give a - b" : "",
                        forms == "()" ? "" : text("; ", name, " takes ", forms),
                        cursor_->tokens().decimal_advice_within(call));
    }

    /// Runs a part, a joint or a setting.
    Value add(const Signature& signature, const Arguments& arguments,
              const std::vector<Value>& values) {
        const TextSpan span = cursor_->blame;
        for (const auto& argument : arguments) {
            cursor_->blame = argument.span;
            check_argument(argument.value);
        }
        cursor_->blame = span;
        const Description& description = draft_->parts().description;
        const std::size_t first_load = description.loads.size();
        const std::size_t first_constraint = description.constraints.size();
        const std::size_t first_limit = description.limits.size();
        const Value result = signature.call(*draft_, values);
        draft_->steps += 10 + draft_->ledger.size() / 50;
        draft_->part_spans.resize(description.parts.size(), span);
        draft_->note_coordinates(span);
        doubt_call(*draft_, signature.name, values, span);
        if (signature.role == CallRole::joint) {
            draft_->label_last(values[0].template as<std::string>());
        } else if (signature.name == "gravity") {
            draft_->gravity_span = span;
        }
        draft_->require_within(description.parts.size(), file_limit::parts, "parts");
        draft_->require_within(description.constraints.size(), file_limit::constraints,
                               "constraints");
        draft_->require_within(draft_->traces.size(), file_limit::entries, "traces");
        check_terms(description, first_load, first_constraint);
        for (std::size_t i = first_limit; i < description.limits.size(); ++i) {
            const auto& [name, value] = description.limits[i];
            if (!draft_->ledger.moves(value) &&
                draft_->ledger.number(value, name, not_plainly) < 0) {
                require_non_negative(describe_limit(description, i, draft_->parts().names).c_str(),
                                     draft_->ledger.number(value, name, not_plainly));
            }
        }
        return result;
    }

    void check_argument(const Value& value) {
        for (const Expr& entry : value.entries()) {
            if (!draft_->ledger.moves(entry)) {
                draft_->ledger.number(entry, "this argument", not_plainly);
            } else if ((draft_->ledger.inputs_of({entry}) & input_bit(Op::acceleration)) != 0) {
                fail("this holds an acceleration, which only an output or an event may");
            }
        }
        draft_->steps += value.entries().size();
    }

    void check_terms(const Description& description, std::size_t first_load,
                     std::size_t first_constraint) {
        std::vector<Expr> terms{description.lagrangian};
        for (std::size_t i = first_load; i < description.loads.size(); ++i) {
            terms.insert(terms.end(), {description.loads[i].force, description.loads[i].speed});
        }
        for (std::size_t i = first_constraint; i < description.constraints.size(); ++i) {
            terms.push_back(description.constraints[i].value);
        }
        if ((draft_->ledger.inputs_of(terms) & input_bit(Op::acceleration)) != 0) {
            fail("a position, an angle or a stretch here holds a rate; give it without the ', "
                 "since the part takes the rate itself");
        }
        draft_->require_within(draft_->ledger.size() * description.size, file_limit::derivation,
                               "operations times coordinates");
    }

    TokenCursor<None...>* cursor_;
    FileDraft<None...>* draft_;
};

} // namespace routh::detail
