#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/formats/detail/language/value.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace routh::detail {

/// The operators of a mechanism's file.
template <class... None>
struct FileArithmetic {
    using Value = FileValue<None...>;
    using List = typename Value::List;

    /// `a symbol b`. Throws `Error` if they do not fit.
    static Value combine(const std::string& symbol, const Value& a, const Value& b) {
        const bool is_logical = symbol == "and" || symbol == "or";
        if (is_logical && a.is(ValueKind::condition) && b.is(ValueKind::condition)) {
            const Condition first(a.number());
            const Condition second(b.number());
            return symbol == "and" ? first && second : first || second;
        }
        if (!is_logical && a.is_number() && b.is_number()) {
            return of_numbers(symbol, a.number(), b.number());
        }
        const bool is_sum = (symbol == "+" || symbol == "-") && have_one_shape(a, b);
        const bool is_scaling =
            ((symbol == "*" || symbol == "/") && a.is_numeric() && b.is_number()) ||
            (symbol == "*" && a.is_number() && b.is_numeric());
        if (is_sum || is_scaling) {
            return by_entries(
                a, b, [&](const Expr& x, const Expr& y) { return of_numbers(symbol, x, y); });
        }
        const Value result =
            symbol == "*" ? product(a.preferably_frame(), b.preferably_frame()) : Value();
        if (!result.is(ValueKind::nothing)) {
            return result;
        }
        fail(symbol, " cannot join ", a.described(), " and ", b.described(), advice(symbol, a, b));
    }

    static bool have_one_shape(const Value& a, const Value& b) {
        return a.is_numeric() && a.described() == b.described();
    }

    /// A function of each pair of entries. A number goes with every entry of a list.
    template <class Function>
    // NOLINTNEXTLINE(misc-no-recursion): a matrix is a list of lists.
    static Value by_entries(const Value& a, const Value& b, const Function& function) {
        if (a.is_number() && b.is_number()) {
            return function(a.number(), b.number());
        }
        List results;
        for (std::size_t i = 0; i < (a.is_number() ? b : a).items().size(); ++i) {
            results.push_back(by_entries(a.is_number() ? a : a.items()[i],
                                         b.is_number() ? b : b.items()[i], function));
        }
        Value list = results;
        list.has_axes = a.has_axes && b.has_axes;
        return list;
    }

    static Expr dot(const Value& a, const Value& b) {
        require_one_length(a, b);
        Expr sum;
        for (std::size_t i = 0; i < a.items().size(); ++i) {
            sum += a.items()[i].number() * b.items()[i].number();
        }
        return sum;
    }

    /// In the plane it is a number: the z component.
    static Value cross(const Value& a, const Value& b) {
        require_one_length(a, b);
        const auto turn = [&](std::size_t i, std::size_t j) {
            return a.items()[i].number() * b.items()[j].number() -
                   a.items()[j].number() * b.items()[i].number();
        };
        return a.length() == 2 ? Value(turn(0, 1)) : List{turn(1, 2), turn(2, 0), turn(0, 1)};
    }

    static Value transposed(const Value& matrix) {
        List rows;
        for (std::size_t j = 0; j < matrix.items()[0].items().size(); ++j) {
            List column;
            for (const Value& row : matrix.items()) {
                column.push_back(row.items()[j]);
            }
            rows.emplace_back(column);
        }
        return rows;
    }

private:
    static void require_one_length(const Value& a, const Value& b) {
        if (a.length() != b.length()) {
            fail("the vectors have ", a.length(), " and ", b.length(), " entries; give two alike");
        }
    }

    static Value of_numbers(const std::string& symbol, const Expr& a, const Expr& b) {
        switch (symbol[0]) {
        case '+': return a + b;
        case '-': return a - b;
        case '*': return a * b;
        case '^': return pow(a, b);
        case '<': return symbol == "<" ? a < b : a <= b;
        case '>': return symbol == ">" ? a > b : a >= b;
        case '=': return a == b;
        case '!': return a != b;
        default: break;
        }
        if (b.constant() == 0.0) {
            fail("this divides by zero");
        }
        return a / b;
    }

    /// Of two frames, or of a matrix and a vector or a matrix. Nothing if they do not fit.
    // NOLINTNEXTLINE(misc-no-recursion): a product of matrices is one for each row.
    static Value product(const Value& a, const Value& b) {
        if (a.is(ValueKind::planar) && b.is(ValueKind::planar)) {
            return a.template as<Frame<2>>() * b.template as<Frame<2>>();
        }
        if (a.is(ValueKind::spatial) && b.is(ValueKind::spatial)) {
            return a.template as<Frame<3>>() * b.template as<Frame<3>>();
        }
        if (!b.is_numeric() || b.is_number() || a.columns() != b.items().size()) {
            return {};
        }
        const Value columns = b.length() > 0 ? b : transposed(b);
        List rows;
        for (const Value& row : a.items()) {
            rows.push_back(b.length() > 0 ? Value(dot(row, b)) : product(columns, row));
        }
        return rows;
    }

    static const char* advice(std::string_view symbol, const Value& a, const Value& b) {
        if (a.is_frame() || b.is_frame()) {
            return "; use the frame's origin(), point(...) or translated(...)";
        }
        if (a.is(ValueKind::condition) || b.is(ValueKind::condition)) {
            return R"(; join comparisons by "and" and "or", and use them in select)";
        }
        const bool is_product = symbol == "^" || (symbol == "*" && b.length() > 0);
        return is_product && a.length() > 0 ? "; write dot(a, b) or cross(a, b)" : "";
    }
};

} // namespace routh::detail
