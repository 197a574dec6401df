#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/mechanism_file_types.hpp>
#include <routh/nonlinear/output.hpp>
#include <routh/nonlinear/reaction.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Makes the outputs and the events of a mechanism's file, once its system is built.
template <class... None>
class FileReadings {
public:
    using System = Deferred<Lagrangian<>, None...>;

    /// `blame` is set to the statement at hand.
    FileReadings(const System& system, FileDraft<None...>& draft, TextSpan& blame)
        : system_(system), draft_(draft), blame_(blame) {}

    FileOutputs outputs() {
        Deferred<std::vector<std::string>, None...> names;
        Deferred<std::vector<Expr>, None...> expressions;
        Deferred<std::vector<FileOutputs::Entries>, None...> statements;
        for (const auto& [name, value, span] : draft_.outputs) {
            blame_ = span;
            std::vector<std::string> own;
            if (value.is(ValueKind::reaction)) {
                const auto carried = reaction_of(value.items());
                for (const std::string& entry : carried.names()) {
                    own.push_back(name +
                                  entry.substr(value.items()[0].template as<std::string>().size()));
                    expressions.emplace_back(std::numeric_limits<double>::quiet_NaN());
                }
                statements.emplace_back(carried);
            } else {
                own = entry_names_of(name, value);
                const std::vector<Expr> entries = value.entries();
                expressions.insert(expressions.end(), entries.begin(), entries.end());
                statements.emplace_back(output(system_, entries, own));
            }
            for (const std::string& entry : own) {
                const auto is_in = [&](const auto& list) {
                    return std::count(list.begin(), list.end(), entry) > 0;
                };
                if (entry == "t" || is_in(names) || is_in(system_.names())) {
                    fail(in_quotes(entry), " is the name of ",
                         is_in(names) ? "another output" : "a column that every run has",
                         "; give this output another");
                }
                names.push_back(entry);
            }
        }
        return {names, expressions, statements};
    }

    Event event(const typename FileDraft<None...>::Trigger& trigger) {
        blame_ = trigger.span;
        const auto when = output(system_, trigger.when, trigger.name);
        Event made{[when](const State<double>& state, double time) { return when(state, time)[0]; },
                   trigger.crossing, trigger.stop};
        Deferred<std::vector<std::pair<bool, Index>>, None...> slots;
        std::vector<Expr> targets;
        for (const auto& reset : trigger.resets) {
            slots.push_back(*draft_.slot_of(reset.quantity));
            targets.push_back(reset.target.number());
        }
        if (!slots.empty()) {
            made.reset = [slots, after = output(system_, targets, trigger.name)](
                             State<double>& state, double time) {
                const Eigen::VectorXd values = after(state, time);
                for (std::size_t i = 0; i < slots.size(); ++i) {
                    (slots[i].first ? state.v : state.q)[slots[i].second] = values.data()[i];
                }
            };
        }
        return made;
    }

private:
    auto reaction_of(const std::vector<FileValue<None...>>& arguments) const {
        const auto& label = arguments[0].template as<std::string>();
        if (arguments[1].is(ValueKind::planar)) {
            return reaction(system_, label, arguments[1].template as<Frame<2>>());
        }
        return arguments[1].is(ValueKind::spatial)
                   ? reaction(system_, label, arguments[1].template as<Frame<3>>())
                   : reaction(system_, label);
    }

    static std::vector<std::string> entry_names_of(const std::string& name,
                                                   const FileValue<None...>& value) {
        const std::size_t columns = value.columns();
        std::vector<std::string> names(value.entries().size(), name);
        for (std::size_t i = 0; i < names.size() && !value.is_number(); ++i) {
            if (columns > 0) {
                names[i] += text('_', i / columns, '_', i % columns);
            } else {
                names[i] +=
                    names.size() <= 3 && value.has_axes ? text('_', "xyz"[i]) : text('_', i);
            }
        }
        return names;
    }

    const System& system_;
    FileDraft<None...>& draft_;
    TextSpan& blame_;
};

} // namespace routh::detail
