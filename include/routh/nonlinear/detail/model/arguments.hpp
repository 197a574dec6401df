#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>

#include <Eigen/Core>

#include <vector>

// The arguments and results of a user's function while it is recorded.

namespace routh::detail {

template <int N>
void require_size(Index size) {
    if (size < 1 || (N != Eigen::Dynamic && size != N)) {
        fail("size is ", size, "; give the number of coordinates");
    }
}

/// A vector that a user's function reads. Eigen checks no index in a release build, so this does.
template <int N>
class ArgumentVector : public Eigen::Vector<Expr, N> {
public:
    using Plain = Eigen::Vector<Expr, N>;
    using Plain::Plain;
    using Plain::operator=;
    using Plain::operator();

    /// The leaves of one kind. `name` is what errors call them.
    ArgumentVector(const char* name, Op kind, Index size) : name_(name) {
        this->resize(size);
        for (Index i = 0; i < size; ++i) {
            this->data()[i] = variable(kind, i);
        }
    }

    const Expr& operator[](Index index) const { return this->data()[checked(index)]; }
    Expr& operator[](Index index) { return this->data()[checked(index)]; }
    const Expr& operator()(Index index) const { return (*this)[index]; }
    Expr& operator()(Index index) { return (*this)[index]; }

private:
    Index checked(Index index) const {
        if (index < 0 || index >= this->size()) {
            fail("the function reads ", name_, "[", index, "], and ", name_, " has ", this->size(),
                 " entries; count from 0, and check the system's size");
        }
        return index;
    }

    const char* name_ = "a vector";
};

inline ArgumentVector<Eigen::Dynamic> multiplier_variables(Index count) {
    return {"lambda", Op::multiplier, count};
}

/// The arguments with which a user's function is recorded.
template <int N>
struct Variables {
    explicit Variables(Index size) {
        require_size<N>(size);
        q = ArgumentVector<N>("q", Op::position, size);
        v = ArgumentVector<N>("v", Op::velocity, size);
    }

    ArgumentVector<N> q;
    ArgumentVector<N> v;
    Expr t = variable(Op::time);
};

/// The entries of a number or an Eigen vector, of `Expr` or `double`.
template <class Value>
std::vector<Expr> as_expressions(const Value& value) {
    if constexpr (requires { value.eval(); }) {
        const auto& plain = value.eval();
        return {plain.data(), plain.data() + plain.size()};
    } else {
        return {Expr(value)};
    }
}

template <class Value>
Expr as_expression(const char* name, const Value& value) {
    const std::vector<Expr> entries = as_expressions(value);
    if (entries.size() != 1) {
        fail(name, " has ", entries.size(), " entries; return one number");
    }
    return entries[0];
}

} // namespace routh::detail
