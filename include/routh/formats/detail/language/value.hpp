#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/string_route.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

enum class ValueKind {
    nothing,
    number,
    condition,
    list,
    planar,
    spatial,
    waypoint,
    name,
    reaction
};

/// What an expression in a mechanism's file gives. A vector is a list of numbers, and a matrix a
/// list of its rows. Copies share what they hold.
template <class... None>
class FileValue {
public:
    using List = std::vector<FileValue>;

    FileValue() = default;
    FileValue(const Expr& number) : kind_(ValueKind::number), number_(number) {}
    FileValue(const Condition& holds) : kind_(ValueKind::condition), number_(holds.indicator()) {}
    FileValue(const Frame<2>& frame) : FileValue(ValueKind::planar, frame) {}
    FileValue(const Frame<3>& frame) : FileValue(ValueKind::spatial, frame) {}
    FileValue(const Waypoint& waypoint) : FileValue(ValueKind::waypoint, waypoint) {}
    FileValue(const std::string& name) : FileValue(ValueKind::name, name) {}
    /// A reaction holds the list of its arguments.
    FileValue(const List& items, ValueKind kind = ValueKind::list) : FileValue(kind, items) {}

    template <class Derived>
    FileValue(const Eigen::MatrixBase<Derived>& matrix) {
        List rows;
        for (Index i = 0; i < matrix.rows(); ++i) {
            List row;
            for (Index j = 0; j < matrix.cols(); ++j) {
                row.emplace_back(matrix(i, j));
            }
            rows.push_back(row.size() == 1 ? row[0] : FileValue(row));
        }
        *this = rows.size() == 1 ? rows[0] : FileValue(rows);
    }

    /// The coordinate of a joint whose frame has been given the same name. It is a number, except
    /// where only a frame makes sense.
    static FileValue coordinate_and_frame(const Expr& coordinate, const FileValue& frame) {
        FileValue both(ValueKind::number, frame);
        both.number_ = coordinate;
        return both;
    }

    bool is_also_frame() const { return is_number() && held_ != nullptr; }
    FileValue preferably_frame() const { return is_also_frame() ? as<FileValue>() : *this; }

    bool is(ValueKind kind) const { return kind_ == kind; }
    bool is_number() const { return is(ValueKind::number); }
    bool is_frame() const { return is(ValueKind::planar) || is(ValueKind::spatial); }

    /// Whether it is a list of which each item passes a test.
    template <class Test>
    bool is_list_of(const Test& test) const {
        return is(ValueKind::list) && std::all_of(items().begin(), items().end(), test);
    }

    /// The number of entries of a vector, and 0 for anything else.
    std::size_t length() const {
        return is_list_of([](const FileValue& item) { return item.is_number(); }) ? items().size()
                                                                                  : 0;
    }

    /// The same for the columns of a matrix.
    std::size_t columns() const {
        const std::size_t count = is(ValueKind::list) ? items()[0].length() : 0;
        return is_list_of([&](const FileValue& row) { return row.length() == count; }) ? count : 0;
    }

    bool is_numeric() const { return is_number() || length() > 0 || columns() > 0; }

    /// A number, or a condition's indicator.
    const Expr& number() const { return number_; }
    /// A list is never empty.
    const List& items() const { return as<List>(); }

    template <class Held>
    const Held& as() const {
        return *static_cast<const Held*>(held_.get());
    }

    /// The expressions in it: a matrix's row after row, and a frame's origin and axes.
    // NOLINTNEXTLINE(misc-no-recursion): a matrix is a list of lists.
    std::vector<Expr> entries() const {
        if (is_frame()) {
            return (is(ValueKind::planar) ? pose(as<Frame<2>>()) : pose(as<Frame<3>>())).entries();
        }
        if (!is(ValueKind::list)) {
            return {number_};
        }
        std::vector<Expr> all;
        for (const FileValue& item : items()) {
            for (const Expr& entry : item.entries()) {
                all.push_back(entry);
            }
        }
        return all;
    }

    /// A vector or a matrix of that shape, as Eigen's.
    template <int Rows, int Columns = 1>
    Eigen::Matrix<Expr, Rows, Columns> matrix() const {
        Eigen::Matrix<Expr, Rows, Columns> result;
        int next = 0;
        for (const Expr& entry : entries()) {
            result(next / Columns, next % Columns) = entry;
            ++next;
        }
        return result;
    }

    /// Such as "a vector of 3".
    std::string described() const {
        switch (kind_) {
        case ValueKind::number: return "a number";
        case ValueKind::condition: return "a comparison";
        case ValueKind::planar: return "a frame in the plane";
        case ValueKind::spatial: return "a frame in space";
        case ValueKind::waypoint: return "a pulley";
        case ValueKind::name: return "a name in quotes";
        case ValueKind::reaction: return "a reaction (which can only be a whole output)";
        default: break;
        }
        if (columns() > 0) {
            return text("a matrix of ", items().size(), " x ", columns());
        }
        return length() > 0 ? text("a vector of ", length()) : "a mixed list";
    }

    /// False for a list whose entries are numbered, and are no x, y and z.
    bool has_axes = true;

private:
    template <class Held>
    FileValue(ValueKind kind, const Held& held)
        : kind_(kind), held_(std::make_shared<Held>(held)) {}

    template <int Dimension>
    static FileValue pose(const Frame<Dimension>& frame) {
        return List{frame.origin(), frame.rotation()};
    }

    ValueKind kind_ = ValueKind::nothing;
    Expr number_;
    Deferred<std::shared_ptr<const void>, None...> held_;
};

} // namespace routh::detail
