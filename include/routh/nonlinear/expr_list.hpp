#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>

#include <Eigen/Core>

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <vector>

namespace routh {
namespace detail {

struct ListShape;

} // namespace detail

/// Any number of expressions, as `output` and `state_where` take them: an `Expr` or a number, an
/// Eigen vector or matrix of either, a `std::vector` or `std::array` of either, or a list of any of
/// these in braces, which joins their entries.
class ExprList {
public:
    ExprList(const Expr& value) : entries_{value} {}
    ExprList(double value) : entries_{value} {}

    template <class Derived>
    ExprList(const Eigen::DenseBase<Derived>& matrix)
        : rows_(matrix.rows()), has_axes_(Derived::SizeAtCompileTime != Eigen::Dynamic) {
        const auto& plain = matrix.eval();
        for (Eigen::Index j = 0; j < plain.cols(); ++j) {
            for (Eigen::Index i = 0; i < plain.rows(); ++i) {
                entries_.emplace_back(plain(i, j));
            }
        }
    }

    template <std::convertible_to<Expr> Entry>
    ExprList(const std::vector<Entry>& list) : entries_(list.begin(), list.end()) {}

    template <std::convertible_to<Expr> Entry, std::size_t Size>
    ExprList(const std::array<Entry, Size>& list) : entries_(list.begin(), list.end()) {}

    ExprList(std::initializer_list<ExprList> parts) {
        for (const ExprList& part : parts) {
            for (const Expr& entry : part.entries_) {
                entries_.push_back(entry);
            }
        }
    }

    /// A matrix gives them column after column.
    const std::vector<Expr>& entries() const { return entries_; }

private:
    friend struct detail::ListShape;

    std::vector<Expr> entries_;
    Eigen::Index rows_ = 1;
    bool has_axes_ = false;
};

namespace detail {

/// How the entries of a `ExprList` were arranged.
struct ListShape {
    explicit ListShape(const ExprList& quantity)
        : size(std::ssize(quantity.entries_)), rows(quantity.rows_),
          is_matrix(rows > 1 && size > rows),
          has_axes(quantity.has_axes_ && !is_matrix && (size == 2 || size == 3)) {}

    Eigen::Index size;
    Eigen::Index rows;
    bool is_matrix;
    /// Whether it is an Eigen vector of the fixed size 2 or 3.
    bool has_axes;
};

} // namespace detail
} // namespace routh

#include <routh/detail/epilogue.hpp>
