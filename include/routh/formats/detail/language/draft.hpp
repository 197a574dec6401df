#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/expression/expr.hpp>
#include <routh/formats/detail/language/arithmetic.hpp>
#include <routh/formats/detail/language/ledger.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/detail/language/source_text.hpp>
#include <routh/formats/detail/language/value.hpp>
#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/mechanism_file_types.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Only a `plain` name may be assigned again.
enum class NameKind { plain, given, parameter, coordinate };

/// What the statements of a mechanism's file have said so far.
template <class... None>
struct FileDraft {
    using Value = FileValue<None...>;

    struct Binding {
        Value value;
        NameKind kind = NameKind::plain;
        TextSpan span = {};
        bool is_used = false;
    };

    /// `quantity = target`, of the start or of an event's reset.
    struct Equation {
        Value quantity;
        Value target;
        TextSpan span;
        /// Whether it was given with `near`, so that the constraints may change it.
        bool is_guess = false;
    };

    struct Column {
        std::string name;
        Value value;
        TextSpan span;
    };

    struct Trigger {
        std::string name;
        Expr when;
        Crossing crossing;
        TextSpan span;
        bool stop = false;
        std::vector<Equation> resets = {};
    };

    FileDraft() {
        names["t"] = {mechanism.time(), NameKind::given};
        names["pi"] = {Expr(std::numbers::pi), NameKind::given};
        names["deg"] = {Expr(std::numbers::pi / 180)};
        names["plane"] = {Frame<2>()};
        names["space"] = {Frame<3>()};
    }

    PartList& parts() { return MechanismAccess::parts(mechanism); }

    /// Throws `Error` if the name is taken and may not be assigned again.
    void define(const std::string& name, const Value& value, NameKind kind, TextSpan span) {
        const auto [entry, is_new] = names.try_emplace(name);
        Binding& old = entry->second;
        if (old.kind == NameKind::given) {
            fail(in_quotes(name), " is given, as ", name == "t" ? "the time" : "3.14159...",
                 "; choose another name");
        }
        if (old.kind == NameKind::coordinate && value.is_frame() && labels.contains(name)) {
            old.value = Value::coordinate_and_frame(old.value.number(), value);
            return;
        }
        if (old.kind == NameKind::coordinate) {
            fail(in_quotes(name), " is a coordinate already; choose another name",
                 kind == NameKind::plain && value.is_number()
                     ? ", or write start " + name + " = ..."
                     : "");
        }
        if (old.kind == NameKind::parameter) {
            fail(in_quotes(name), " is a parameter already; choose another name");
        }
        if (!is_new && kind != NameKind::plain && old.span.end > 0) {
            fail(in_quotes(name), " has a value already; choose another name");
        }
        old = {value, kind, span};
    }

    /// Gives the coordinates that have been added since the last call their names and their place.
    void note_coordinates(TextSpan span) {
        require_within(parts().names.size(), file_limit::coordinates, "coordinates");
        for (std::size_t i = coordinate_spans.size(); i < parts().names.size(); ++i) {
            define(parts().names[i], parts().coordinates[i], NameKind::coordinate, span);
            coordinate_spans.push_back(span);
        }
    }

    /// Lets `multiplier` and `reaction` find the last part by a name.
    void label_last(const std::string& label) {
        if (!labels.try_emplace(label, parts().description.parts.size() - 1).second) {
            fail("two parts have the label ", in_quotes(label),
                 "; give each its own, in a loop by an index such as link[i]");
        }
        mechanism.named(label);
    }

    /// The index of a part in the description.
    std::size_t part_labelled(const std::string& label) const {
        if (!labels.contains(label)) {
            fail("no part so far has the label ", in_quotes(label), nearest(label, labels));
        }
        return labels.at(label);
    }

    /// The time derivative of a number, a vector or a matrix.
    Value rate_of(const Value& value) {
        if (!value.is_numeric()) {
            fail(value.described(), " has no rate",
                 value.is_frame() ? "; take that of its origin(), or its angular_velocity()" : "");
        }
        const unsigned inputs = ledger.inputs_of(value.entries());
        if ((inputs & input_bit(Op::acceleration)) != 0) {
            fail("this is the rate of an acceleration; a position has at most two rates");
        }
        if ((inputs & input_bit(Op::multiplier)) != 0) {
            fail("a multiplier has no rate");
        }
        // Each rate passes once over the graph.
        steps += value.entries().size() * (1 + ledger.size() / 200);
        return FileArithmetic<None...>::by_entries(
            value, value, [](const Expr& entry, const Expr&) { return rate(entry); });
    }

    /// The place in (q, v) of an expression that is one coordinate or its rate.
    Deferred<std::optional<std::pair<bool, Index>>, None...> slot_of(const Value& value) {
        const Node node = ledger.node_of(value.number());
        if (!value.is_number() || (node.op != Op::position && node.op != Op::velocity)) {
            return {};
        }
        return std::pair(node.op == Op::velocity, static_cast<Index>(node.index()));
    }

    void set_time(const std::string& name, double seconds) {
        if (seconds <= 0) {
            fail("the ", name, " is ", seconds, "; give a positive time, in s");
        }
        settings[name] = seconds;
    }

    void warn(TextSpan span, const std::string& reason) {
        warnings.try_emplace(span.begin, reason);
    }

    /// Counts work, and throws `Error` if that and the tokens read so far are beyond the limit.
    void spend(std::size_t count, std::size_t tokens) {
        steps += count;
        require_within(steps + tokens, file_limit::steps,
                       "steps of reading, with each turn of a loop");
    }

    static void require_within(std::size_t count, std::size_t limit, const char* things) {
        if (count > limit) {
            fail("there are more than ", limit, " ", things, ", the most that a file may have");
        }
    }

    /// The end of a message, with those keys of some maps that are near a name. It may be empty.
    template <class... Maps>
    static std::string nearest(const std::string& wanted, const Maps&... maps) {
        const std::string word = lower_case(wanted);
        std::vector<Column> known;
        const auto add = [&](const auto& map) {
            for (const auto& entry : map) {
                const std::string other = lower_case(entry.first);
                if (edit_distance<None...>(word, other) <= (word.size() + 1) / 3 ||
                    other.starts_with(word + '_') ||
                    (word.size() > 2 && other.find(word) != std::string::npos) ||
                    std::is_permutation(word.begin(), word.end(), other.begin(), other.end())) {
                    known.push_back({entry.first, {}, {}});
                }
            }
        };
        (add(maps), ...);
        if (known.size() == 1) {
            return "; the nearest name is " + in_quotes(known[0].name);
        }
        return known.empty() ? "" : "; " + nearest_names(wanted, known);
    }

    Deferred<Mechanism<>, None...> mechanism;
    ExpressionLedger<None...> ledger;
    std::map<std::string, Binding> names;
    Deferred<std::map<std::string, std::size_t>, None...> labels;
    /// The statement of each coordinate, of each part, and of gravity.
    Deferred<std::vector<TextSpan>, None...> coordinate_spans;
    Deferred<std::vector<TextSpan>, None...> part_spans;
    Deferred<std::optional<TextSpan>, None...> gravity_span;
    Deferred<std::vector<FileParameter>, None...> parameters;
    std::vector<Equation> starts;
    std::vector<Column> outputs;
    std::vector<Trigger> events;
    Deferred<std::vector<Components>, None...> traces;
    /// "duration" and "step".
    Deferred<std::map<std::string, double>, None...> settings;
    /// By the character at which they point, so that a loop gives each once.
    Deferred<std::map<std::size_t, std::string>, None...> warnings;
    /// The coordinates that have served as angles.
    Deferred<std::vector<Index>, None...> angles;
    /// For a list's name, where a name as an index has read entry 1. Empty once entry 0 is read.
    Deferred<std::map<std::string, TextSpan>, None...> read_from_one;
    /// The work so far besides reading tokens; see `file_limit::steps`.
    std::size_t steps = 0;

    /// The positions at the start, at which strings are taut. While they are not known, a string
    /// has a stand-in, and the file must be read again.
    std::vector<double> taut_at;
    bool has_stand_in = false;
};

} // namespace routh::detail
