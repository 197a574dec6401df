#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/expr.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

ROUTH_DECL Term::~Term() {
    using Terms = std::vector<std::shared_ptr<Term>>;
    // The list of the outermost destructor in this thread, to which the inner ones add their
    // operands.
    thread_local Terms* waiting = nullptr;
    std::unique_ptr<Terms> own;
    for (Expr& operand : operands) {
        if (operand.term_ && waiting == nullptr) {
            own = std::make_unique<Terms>();
            waiting = own.get();
        }
        if (operand.term_) {
            waiting->push_back(std::move(operand.term_));
        }
    }
    if (own) {
        while (!own->empty()) {
            const std::shared_ptr<Term> last = std::move(own->back());
            own->pop_back();
        }
        waiting = nullptr;
    }
}

ROUTH_ENGINE
Expr ExprAccess::make(Op op, const std::array<Expr, 3>& operands, std::size_t index,
                      const std::string& name) {
    Expr made;
    made.term_ = std::make_shared<Term>(op, operands);
    made.term_->index = index;
    made.term_->name = name;
    return made;
}

ROUTH_ENGINE
Expr variable(Op kind, Index index) {
    return ExprAccess::make(kind, {}, static_cast<std::size_t>(index));
}

ROUTH_ENGINE
Expr operation(Op op, const Expr& a, const Expr& b, const Expr& c) {
    if (a.constant() && b.constant() && c.constant()) {
        return apply(op, *a.constant(), *b.constant(), *c.constant());
    }
    return ExprAccess::make(op, {a, b, c});
}

} // namespace detail

ROUTH_DECL Expr parameter(const std::string& name, double value) {
    if (name.empty()) {
        detail::fail("a parameter's name is empty; give it one");
    }
    detail::require_finite(name.c_str(), value);
    return detail::ExprAccess::make(detail::Op::parameter, {value, {}, {}}, 0, name);
}

} // namespace routh
