#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/detail/language/comments.hpp>
#include <routh/formats/detail/language/cursor.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/expression_reader.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/mechanism_file_types.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// Reads the statements that begin with a keyword, each from after that word.
template <class... None>
class DeclarationReader {
public:
    using Value = FileValue<None...>;
    using Equation = typename FileDraft<None...>::Equation;

    DeclarationReader(TokenCursor<None...>& cursor, FileDraft<None...>& draft,
                      ExpressionReader<None...>& values, const MechanismFileOptions& options)
        : in_(cursor), draft_(draft), values_(values), options_(options) {}

    /// parameter l = 0.5 in [0.1, 2], …
    void parameters() {
        const std::size_t first = draft_.parameters.size();
        do {
            const char* const wanted = "a name, = and a value, as in parameter l = 0.5";
            const std::vector<std::string> names = values_.names(wanted);
            const TextSpan span = in_.blame;
            in_.expect("=", wanted);
            FileParameter given = parameter_value(names.size() == 1 && !is_in_loop);
            in_.blame = span;
            for (const std::string& name : names) {
                given.name = name;
                add_parameter(given, span);
            }
        } while (in_.accept(","));
        const std::string remark = comment_in_line(in_.source(), in_.tokens(), in_.last().span);
        for (std::size_t i = first; i < draft_.parameters.size(); ++i) {
            draft_.spend(remark.size() / 10, in_.taken);
            draft_.parameters[i].remark = remark;
        }
    }

    /// coordinate x, y = 1, q[1..n] near 0.1
    void coordinates() {
        do {
            const std::vector<std::string> names = values_.names("a name, as in coordinate x");
            const TextSpan span = in_.blame;
            if (in_.peek().is("'")) {
                fail("a rate is no coordinate; for its value at the start write start ", names[0],
                     "' = ...");
            }
            const bool is_guess = in_.accept("near");
            const bool has_start = is_guess || in_.accept("=");
            const Expr start = has_start ? values_.constant("a coordinate's start", in_start) : 0;
            in_.blame = span;
            for (const std::string& name : names) {
                const Expr coordinate = draft_.parts().add_coordinate(name);
                draft_.note_coordinates(span);
                if (has_start) {
                    draft_.starts.push_back({coordinate, start, in_.since(span), is_guess});
                }
            }
        } while (in_.accept(","));
    }

    /// start x' = 1, tip = [1, 0], y near -1
    void starts() {
        do {
            const Equation start = equation("= and a value, as in start x' = 1");
            const unsigned moving = draft_.ledger.inputs_of(start.quantity.entries());
            const unsigned all = moving | draft_.ledger.inputs_of(start.target.entries());
            if ((all & (input_bit(Op::acceleration) | input_bit(Op::multiplier))) != 0) {
                fail("a start gives positions and rates; accelerations and multipliers follow from "
                     "them");
            }
            if ((moving & (input_bit(Op::position) | input_bit(Op::velocity))) == 0) {
                fail("the left side holds no coordinate and no rate, so no start can change it");
            }
            add_start(start);
            draft_.require_within(draft_.starts.size(), file_limit::entries, "values at the start");
        } while (in_.accept(","));
    }

    /// output height = tip.y, tip
    void outputs() {
        do {
            const char* const wanted = "a name, = and a value, as in output height = tip.y";
            const std::size_t position = in_.position;
            const std::string name = values_.one_name(wanted);
            const TextSpan span = in_.blame;
            if (in_.peek().ends_statement() || in_.peek().is(",")) {
                in_.position = position; // The name is its own value.
            } else {
                in_.expect("=", wanted);
            }
            const Value value = values_.expression();
            if (!value.is_numeric() && !value.is(ValueKind::reaction)) {
                fail("an output is a number, a vector, a matrix or a reaction, and this is ",
                     value.described());
            }
            draft_.outputs.push_back({name, value, span});
            note_recorded(value.entries().size());
            // Later statements may use it, and it leaves the name free for another purpose.
            draft_.names.try_emplace(name, typename FileDraft<None...>::Binding{value});
        } while (in_.accept(","));
    }

    /// event name when a < b then x' = -x', stop
    void event() {
        const char* const wanted = "an event of the form event landing when y < 0";
        const std::string name = values_.one_name(wanted);
        const TextSpan span = in_.blame;
        in_.expect("when", wanted);
        const Expr left = event_side();
        const auto& symbol = in_.peek();
        if (symbol.kind != TokenKind::symbol || symbol.text.find_first_of("<>=") != 0) {
            in_.refuse_next("<, > or =");
        }
        const char relation = in_.take().text[0];
        const Crossing one_way = relation == '<' ? Crossing::falling : Crossing::rising;
        const Expr right = event_side();
        draft_.events.push_back(
            {name, left - right, relation == '=' ? Crossing::either : one_way, span});
        if (!draft_.ledger.moves(draft_.events.back().when)) {
            in_.refuse(in_.since(span),
                       "this event's condition never changes; make it of coordinates, rates or t");
        }
        note_recorded(1);
        if (!in_.peek().ends_statement()) {
            in_.expect("then", "then, as in then stop");
            do {
                action();
            } while (in_.accept(","));
        }
    }

    /// duration 10, and step 0.01
    void setting() {
        const std::string name = in_.last().text;
        draft_.set_time(name,
                        values_.constant(name == "step" ? "the step" : "the duration", in_setting));
    }

    bool is_in_loop = false;

private:
    /// `is_own` says whether the text serves this parameter alone.
    FileParameter parameter_value(bool is_own) {
        FileParameter given{"", values_.constant("a parameter's value")};
        const TextSpan span = in_.blame;
        const auto& source = in_.source();
        given.is_in_degrees = in_.last().is("deg");
        given.line = source.line(span);
        given.column = source.column(span);
        given.length = is_own && span.end <= source.line_of(span).end
                           ? static_cast<int>(span.end - span.begin)
                           : 0;
        if (in_.accept("in")) {
            given.range = range(given);
            if (given.value < (*given.range)[0] || given.value > (*given.range)[1]) {
                draft_.warn(span, "this value is outside its range");
            }
        }
        return given;
    }

    std::array<double, 2> range(const FileParameter& given) {
        const std::size_t first = in_.position;
        const Value ends = values_.expression();
        if (ends.length() != 2) {
            fail("the range is ", ends.described(), "; write [lowest, highest]");
        }
        const double low = draft_.ledger.number(ends.entries()[0], "the range", in_setting);
        const double high = draft_.ledger.number(ends.entries()[1], "the range", in_setting);
        if (!(low < high)) {
            fail("the range from ", low, " to ", high, " is empty; write [lowest, highest]");
        }
        bool has_unit = false;
        for (std::size_t i = first; i < in_.position; ++i) {
            has_unit = has_unit || in_.tokens().all[i].is("deg") || in_.tokens().all[i].is("pi");
        }
        constexpr double beyond_a_turn = 7;
        if (given.is_in_degrees && !has_unit && std::max(-low, high) > beyond_a_turn) {
            fail("the value is in deg, and this range in rad; write [", low, ", ", high, "] deg");
        }
        return {low, high};
    }

    void add_parameter(FileParameter given, TextSpan span) {
        for (const auto& [name, value] : options_.values) {
            given.value = name == given.name ? value : given.value;
        }
        draft_.define(given.name, parameter(given.name, given.value), NameKind::parameter, span);
        draft_.parameters.push_back(given);
        draft_.require_within(draft_.parameters.size(), file_limit::entries, "parameters");
    }

    /// Afterwards errors are blamed on all of it.
    Equation equation(const char* wanted) {
        Value quantity = values_.expression(Binds::sum);
        const TextSpan first = in_.blame;
        const bool is_guess = in_.accept("near");
        if (!is_guess) {
            in_.expect("=", wanted);
        }
        Value target = values_.expression();
        in_.blame = in_.since(first);
        if (!quantity.is_number() || !target.is_number()) {
            quantity = quantity.preferably_frame();
            target = target.preferably_frame();
        }
        const std::size_t dimension = quantity.is(ValueKind::planar) ? 2 : 3;
        const bool is_attitude =
            target.columns() == dimension && target.items().size() == dimension;
        const bool are_alike = quantity.described() == target.described();
        if (quantity.is_frame() ? !are_alike && !is_attitude
                                : !are_alike || !quantity.is_numeric()) {
            fail("the left side is ", quantity.described(), ", and the right side ",
                 target.described(),
                 "; give two numbers, or two vectors, matrices or frames that are alike");
        }
        return {quantity, target, in_.blame, is_guess};
    }

    /// One that gives numbers to coordinates or rates is kept as a statement for each.
    void add_start(const Equation& start) {
        const std::vector<Expr> quantities = start.quantity.entries();
        const std::vector<Expr> targets = start.target.entries();
        bool is_direct = start.quantity.is_numeric();
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const bool is_constant = !draft_.ledger.moves(targets[i]);
            if (is_constant) {
                draft_.ledger.number(targets[i], "the right side", in_start);
            }
            is_direct = is_direct && is_constant && draft_.slot_of(quantities[i]);
        }
        if (start.is_guess && !is_direct) {
            fail("near gives a number to a coordinate or a rate, as in start y near -1");
        }
        for (std::size_t i = 0; i < quantities.size() && is_direct; ++i) {
            draft_.starts.push_back({quantities[i], targets[i], start.span, start.is_guess});
        }
        if (!is_direct) {
            draft_.starts.push_back(start);
            note_recorded(quantities.size());
        }
    }

    Expr event_side() {
        const Value side = values_.expression(Binds::sum);
        if (!side.is_number()) {
            fail("an event compares two numbers, and this is ", side.described());
        }
        return side.number();
    }

    void action() {
        auto& event = draft_.events.back();
        if (in_.peek().is("stop") && (in_.ahead(1).ends_statement() || in_.ahead(1).is(","))) {
            in_.take();
            event.stop = true;
            return;
        }
        const Equation reset = equation("= and a new value, as in then x' = -x'");
        const std::vector<Expr> quantities = reset.quantity.entries();
        for (std::size_t i = 0; i < quantities.size(); ++i) {
            if (reset.is_guess || reset.quantity.is_frame() || !draft_.slot_of(quantities[i])) {
                fail("an event can stop, or set coordinates and their rates, as in then x' = -x'");
            }
            event.resets.push_back({quantities[i], reset.target.entries()[i], reset.span});
        }
        note_recorded(quantities.size());
    }

    /// Counts expressions that will be recorded apart from the system.
    void note_recorded(std::size_t count) {
        recorded_ += count;
        draft_.require_within(recorded_, file_limit::entries,
                              "entries in outputs, events and starts");
        draft_.spend(draft_.ledger.size() / 50, in_.taken);
    }

    TokenCursor<None...>& in_;
    FileDraft<None...>& draft_;
    ExpressionReader<None...>& values_;
    const MechanismFileOptions& options_;
    std::size_t recorded_ = 0;
};

} // namespace routh::detail
