#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/arithmetic.hpp>
#include <routh/formats/detail/language/caller.hpp>
#include <routh/formats/detail/language/cursor.hpp>
#include <routh/formats/detail/language/doubts.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/detail/language/name_advice.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <cstddef>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// How tightly an operator binds.
enum class Binds { not_at_all, either, both, negation, comparison, sum, product, sign, power };

// NOLINTBEGIN(misc-no-recursion): expressions nest, to a depth that `depth_` bounds.
/// Evaluates the expressions of a mechanism's file as it reads them, by precedence climbing.
template <class... None>
class ExpressionReader {
public:
    using Value = FileValue<None...>;
    using List = typename Value::List;

    ExpressionReader(TokenCursor<None...>& cursor, FileDraft<None...>& draft)
        : in_(cursor), draft_(draft), caller_(cursor, draft) {}

    /// Reads on while the operators bind at least as tightly as `loosest`. Afterwards errors are
    /// blamed on the whole expression.
    Value expression(Binds loosest = Binds::either) {
        const TextSpan first = in_.blame = in_.peek().span;
        draft_.require_within(++depth_, file_limit::nesting, "open brackets and operators");
        Value left = prefixed();
        for (Binds level = binding(); level >= loosest; level = binding()) {
            const auto& symbol = in_.take();
            const auto tighter = static_cast<Binds>(static_cast<int>(level) + 1);
            const Value right = expression(level == Binds::power ? Binds::sign : tighter);
            left = combined(symbol, left, right, in_.since(first));
        }
        --depth_;
        in_.blame = in_.since(first);
        return left;
    }

    /// An expression that is one number, and does not change with the motion.
    double constant(const char* what, PlainUse use = as_number) {
        const Value value = expression();
        if (!value.is_number()) {
            fail(what, " is ", value.described(), ", and must be one number");
        }
        return draft_.ledger.number(value.number(), what, use);
    }

    int whole(const char* what) { return whole_number(draft_, expression(Binds::sum), what); }

    /// A name with its indices joined to it, as q_1 for q[1]. With a range there are several.
    std::vector<std::string> names(const char* wanted) {
        const TextSpan first = in_.peek().span;
        std::vector<std::string> all{in_.take_name(wanted).text};
        while (in_.is_at_index()) {
            if (is_list(all[0])) {
                in_.refuse(in_.since(first), in_quotes(all[0]),
                           " is a list, whose entries cannot be set; choose another name");
            }
            add_indices(all);
        }
        in_.blame = in_.since(first);
        return all;
    }

    std::string one_name(const char* wanted) {
        const std::vector<std::string> all = names(wanted);
        if (all.size() != 1) {
            fail("a range gives several names, where one belongs; write a loop");
        }
        return all[0];
    }

    /// The call whose name is the next token, and whose first argument may stand before a dot.
    Value call(CallSite site, typename FileCaller<None...>::Arguments arguments = {}) {
        const auto& name = in_.take();
        if (site != CallSite::member || in_.peek().is("(")) {
            in_.expect("(", "( and the arguments");
            while (!in_.accept(")")) {
                read_argument(name.text, arguments);
                if (!in_.peek().is(")")) {
                    in_.expect(",", "a comma or )");
                }
            }
        }
        return checked(caller_(name.text, arguments, site, in_.since(name.span)));
    }

private:
    Binds binding() const {
        const auto& next = in_.peek();
        if (next.is("or") || next.is("and")) {
            return next.is("or") ? Binds::either : Binds::both;
        }
        if (next.is("==") || next.is("!=") || next.text.find_first_of("<>") == 0) {
            return Binds::comparison;
        }
        if (next.is("+") || next.is("-")) {
            return Binds::sum;
        }
        if (next.is("*") || next.is("/")) {
            return Binds::product;
        }
        return next.is("^") ? Binds::power : Binds::not_at_all;
    }

    Value combined(const Token<None...>& symbol, const Value& left, const Value& right,
                   TextSpan span) {
        const bool ends_in_degrees = in_.position == after_degrees_;
        if ((symbol.is("/") || symbol.is("^")) && ends_in_degrees) {
            in_.refuse(span, "it is unclear what is in degrees; write (a", symbol.text,
                       "b) deg or a", symbol.text, "(b deg)");
        }
        if (symbol.is("^") && in_.last().text.starts_with('\'')) {
            in_.refuse(span, "it is unclear what has the rate; write (a^b)' or a'^b");
        }
        in_.blame = span;
        const std::size_t rows = right.columns() > 0 ? right.columns() : 1;
        draft_.spend(left.entries().size() * rows + right.entries().size(), in_.taken);
        return checked(FileArithmetic<None...>::combine(symbol.text, left, right));
    }

    /// Enters a result in the ledger, and refuses a plain number that is not finite.
    Value checked(const Value& value) {
        for (const Expr& entry : value.entries()) {
            if (draft_.ledger.inputs_of({entry}) == 0) {
                draft_.ledger.number(entry, "this");
            }
        }
        draft_.spend(0, in_.taken);
        return value;
    }

    Value prefixed() {
        const auto& first = in_.peek();
        const bool is_negation =
            first.is("!") || (first.is("not") && !draft_.names.contains("not"));
        if (!is_negation && !first.is("-") && !first.is("+")) {
            return operand();
        }
        in_.take();
        const Value value = expression(is_negation ? Binds::negation : Binds::sign);
        if (is_negation ? !value.is(ValueKind::condition) : !value.is_numeric()) {
            fail(first.text, " cannot stand before ", value.described());
        }
        if (is_negation) {
            return !Condition(value.number());
        }
        return first.is("-") ? scaled(-1, value) : value;
    }

    Value scaled(double factor, const Value& value) {
        draft_.spend(value.entries().size(), in_.taken);
        return FileArithmetic<None...>::combine("*", Expr(factor), value);
    }

    /// A primary, and the rates, members, indices and degrees after it.
    Value operand() {
        const TextSpan first = in_.peek().span;
        for (Value value = primary();;) {
            in_.blame = {first.begin, in_.peek().span.end};
            if (in_.accept("'")) {
                doubt_rate(draft_, value, in_.blame);
                value = checked(draft_.rate_of(value));
            } else if (in_.accept("''")) {
                value = checked(draft_.rate_of(draft_.rate_of(value)));
            } else if (value.is_numeric() && in_.accept("deg")) {
                value = scaled(std::numbers::pi / 180, value);
                after_degrees_ = in_.position;
            } else if (in_.accept(".")) {
                value = member(value, first);
            } else if (value.is(ValueKind::list) && in_.is_at_index()) {
                value = entry(value);
            } else {
                require_operator(in_);
                return value;
            }
        }
    }

    Value primary() {
        if (in_.peek().kind == TokenKind::number) {
            return Expr(*to_plain_number(in_.take().text));
        }
        if (in_.accept("(")) {
            Value value = expression();
            in_.expect(")", in_.peek().is(",") ? "a closing bracket; a vector is written [x, y]"
                                               : "a closing bracket");
            return value;
        }
        if (in_.accept("\"")) {
            const char* const wanted = "a name of letters, digits and _ between two double quotes";
            const std::string name = one_name(wanted);
            in_.expect("\"", wanted);
            return name;
        }
        if (in_.peek().is("[")) {
            return list();
        }
        if (in_.peek().kind == TokenKind::line_end) {
            in_.refuse_next("a value, and a statement continues only inside brackets");
        }
        if (in_.peek().kind != TokenKind::name) {
            in_.refuse_next("a value");
        }
        return named();
    }

    Value list() {
        const TextSpan first = in_.take().span;
        List items;
        std::size_t entries = 0;
        while (!in_.accept("]")) {
            items.push_back(expression());
            entries += require_item(items.back());
            draft_.require_within(entries, file_limit::entries, "entries in a list");
            if (!in_.peek().is("]")) {
                in_.expect(",", "a comma or ]");
            }
        }
        if (items.size() < 2) {
            in_.refuse(in_.since(first),
                       "a vector has two entries or more, with commas between them; "
                       "to group terms, write ( )");
        }
        return items;
    }

    /// Returns the number of its entries.
    std::size_t require_item(const Value& item) {
        if (!item.is_number() && item.length() == 0 && !item.is(ValueKind::waypoint)) {
            fail("a list holds numbers, vectors or pulleys, and this is ", item.described());
        }
        draft_.spend(item.length(), in_.taken);
        return item.entries().size();
    }

    Value entry(Value value) {
        const auto& owner = in_.last();
        in_.take();
        const bool is_counted = owner.kind == TokenKind::name &&
                                in_.peek().kind == TokenKind::name && in_.ahead(1).is("]");
        do {
            const int index = whole("the index");
            if (index == 0) {
                draft_.read_from_one[owner.text] = {};
            } else if (index == 1 && is_counted) {
                draft_.read_from_one.try_emplace(owner.text, owner.span);
            }
            const std::size_t count = value.is(ValueKind::list) ? value.items().size() : 0;
            if (index < 0 || std::cmp_greater_equal(index, count)) {
                fail("there is no entry ", index, " in ", value.described(),
                     "; entries count from 0");
            }
            value = Value(value.items()[static_cast<std::size_t>(index)]);
        } while (in_.accept(","));
        in_.expect("]", "]");
        return value;
    }

    Value member(const Value& owner, TextSpan first) {
        const auto& name = in_.peek();
        if (name.kind != TokenKind::name) {
            in_.refuse_next("a member, such as x or origin()");
        }
        if (!caller_.exists(name.text, CallSite::member)) {
            in_.refuse(name.span, "there is no member ", in_quotes(name.text),
                       draft_.nearest(name.text, caller_.callable(CallSite::member)));
        }
        return call(CallSite::member, {{"", owner.preferably_frame(), in_.since(first)}});
    }

    bool is_list(const std::string& name) const {
        return draft_.names.contains(name) && draft_.names.at(name).value.is(ValueKind::list);
    }

    /// Whether a map has a key such as name_1.
    template <class Map>
    static bool has_indexed(const Map& map, const std::string& name) {
        const auto next = map.lower_bound(name + '_');
        return next != map.end() && next->first.starts_with(name + '_');
    }

    /// A call, or the value of a name. A name and a function of the same spelling do not meet, so a
    /// new function never changes what a file means.
    Value named() {
        const auto& name = in_.peek();
        if (in_.ahead(1).is("(") && caller_.exists(name.text, CallSite::expression)) {
            return call(CallSite::expression);
        }
        if (in_.ahead(1).is("(") && !draft_.names.contains(name.text)) {
            in_.refuse(name.span, "there is no function ", in_quotes(name.text),
                       name.is("diff") || name.is("d") ? "; a rate is written x'" : "",
                       draft_.nearest(name.text, caller_.callable(CallSite::expression)));
        }
        std::vector<std::string> all{in_.take().text};
        while (in_.is_at_index() && !is_list(all[0]) &&
               (has_indexed(draft_.names, all[0]) || !draft_.names.contains(all[0]))) {
            add_indices(all);
        }
        in_.blame = in_.since(name.span);
        List values;
        for (const std::string& each : all) {
            const auto found = draft_.names.find(each);
            if (found == draft_.names.end()) {
                fail(why_undefined(each, in_, draft_));
            }
            found->second.is_used = true;
            values.push_back(found->second.value);
        }
        for (std::size_t i = 0; i < values.size() && values.size() > 1; ++i) {
            require_item(values[i]);
        }
        Value range = values;
        range.has_axes = false;
        return values.size() == 1 ? values[0] : range;
    }

    /// Reads one bracket of indices and ranges, and joins them to the names.
    void add_indices(Deferred<std::vector<std::string>, None...>& all) {
        in_.take();
        do {
            const int first = whole("the index");
            const int last = in_.accept("..") ? whole("the index") : first;
            if (first < 0 || last < first) {
                fail(first < 0 ? text("the index is ", first, "; give one from 0 up")
                               : text("the range ", first, "..", last, " is empty"));
            }
            const auto count = static_cast<std::size_t>(last - first) + 1;
            draft_.require_within(count, file_limit::entries / all.size(), "names in this range");
            draft_.spend(count * all.size(), in_.taken);
            for (const std::string& stem : std::exchange(all, {})) {
                draft_.require_within(stem.size(), 2 * file_limit::name_bytes,
                                      "bytes in an indexed name");
                for (int index = first; index <= last; ++index) {
                    all.push_back(stem + '_' + std::to_string(index));
                }
            }
        } while (in_.accept(","));
        in_.expect("]", "]");
    }

    void read_argument(const std::string& function,
                       typename FileCaller<None...>::Arguments& arguments) {
        const auto& first = in_.peek();
        std::string name;
        if (first.kind == TokenKind::name && in_.ahead(1).is("=")) {
            name = in_.take().text;
            in_.take();
        } else if (!arguments.empty() && !arguments.back().name.empty()) {
            in_.refuse(first.span,
                       "this argument follows a named one; name it too, or put it first");
        }
        const bool is_bare = first.kind == TokenKind::name && !draft_.names.contains(first.text) &&
                             in_.ahead(1).is(",");
        if (arguments.empty() && function.ends_with("_joint") && (is_bare || first.is("'"))) {
            in_.refuse(first.span, "a joint's name stands in double quotes, as in ", function,
                       "(\"elbow\", ...)");
        }
        const bool is_label = arguments.empty() && is_at_label(function);
        const Value value = is_label ? Value(one_name("a label")) : expression();
        arguments.push_back({name, value, in_.since(first.span)});
    }

    /// Labels have names of their own, which only two functions take.
    bool is_at_label(const std::string& function) const {
        const auto& next = in_.peek();
        if (next.kind != TokenKind::name || in_.ahead(1).is("(")) {
            return false;
        }
        const auto is_in = [&](const auto& map) {
            return map.contains(next.text) || has_indexed(map, next.text);
        };
        return function == "reaction" ||
               (function == "multiplier" && (is_in(draft_.labels) || !is_in(draft_.names)));
    }

    TokenCursor<None...>& in_;
    FileDraft<None...>& draft_;
    FileCaller<None...> caller_;
    std::size_t depth_ = 0;
    /// The position after the last `deg` that followed a value.
    std::size_t after_degrees_ = 0;
};
// NOLINTEND(misc-no-recursion)

} // namespace routh::detail
