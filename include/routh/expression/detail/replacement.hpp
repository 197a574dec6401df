#pragma once

#include <routh/expression/expr.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace routh::detail {

/// A marker: a term of its own with the value of an expression, which recording folds away. What is
/// built on it can later be told from all else, even if the value is a constant. It has the index
/// and the name of its owner.
template <class...>
Expr marker(const Expr& value, std::size_t owner, const std::string& name) {
    return ExprAccess::make(Op::add, {value, {}, {}}, owner, name);
}

inline bool is_marker(const Term& term) {
    return term.op == Op::add && !term.name.empty();
}

/// Rewrites expressions term by term, and shares what stays the same. Unlike `substituted` it keeps
/// each `rate` and each marker.
template <class...>
class Replacement {
public:
    /// Is asked once about each term that is met. Where it answers, the term's operands are not
    /// visited.
    using Rule = std::function<std::optional<Expr>(const Expr&, const Term&)>;

    explicit Replacement(Rule rule = nullptr) : rule_(std::move(rule)) {}

    /// Puts `by` in place of a term, before any rule. A constant is no term, and stays.
    void replace(const Expr& term, const Expr& by) {
        if (!term.constant()) {
            known_[ExprAccess::term(term)] = {term, by};
        }
    }

    Expr operator()(const Expr& expr) {
        // A loop, since recursion would overflow the stack on a sum of very many terms.
        std::vector<const Expr*> pending;
        postpone(expr, pending);
        while (!pending.empty()) {
            const Expr* const next = pending.back();
            const std::size_t waiting = pending.size();
            for (const Expr& operand : ExprAccess::term(*next)->operands) {
                postpone(operand, pending);
            }
            if (pending.size() == waiting) {
                known_.try_emplace(ExprAccess::term(*next), *next, rebuilt(*next));
                pending.pop_back();
            }
        }
        return result_for(expr);
    }

private:
    void postpone(const Expr& expr, std::vector<const Expr*>& pending) {
        const Term* const term = ExprAccess::term(expr);
        if (term == nullptr || known_.contains(term)) {
            return;
        }
        if (const std::optional<Expr> answer = rule_ ? rule_(expr, *term) : std::nullopt) {
            replace(expr, *answer);
        } else {
            pending.push_back(&expr);
        }
    }

    Expr result_for(const Expr& expr) const {
        return expr.constant() ? expr : known_.at(ExprAccess::term(expr)).second;
    }

    Expr rebuilt(const Expr& expr) const {
        const Term& term = *ExprAccess::term(expr);
        std::array<Expr, 3> operands;
        bool is_same = true;
        for (std::size_t k = 0; k < operands.size(); ++k) {
            operands[k] = result_for(term.operands[k]);
            is_same =
                is_same && ExprAccess::term(operands[k]) == ExprAccess::term(term.operands[k]);
        }
        return is_same ? expr : ExprAccess::make(term.op, operands, term.index, term.name);
    }

    Rule rule_;
    /// For each term met, the term itself, which keeps its address taken, and its result.
    std::unordered_map<const Term*, std::pair<Expr, Expr>> known_;
};

} // namespace routh::detail
