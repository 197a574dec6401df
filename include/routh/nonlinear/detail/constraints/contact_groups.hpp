#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
#include <routh/nonlinear/detail/constraints/constraint_solver.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/layout_split.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// The independent groups of a system's contacts, each with a solver of its own. M, the rows that
/// can exert a force, and the laws that contain their multipliers join a group. An open contact
/// joins nothing.
template <class... None>
class ContactGroups {
public:
    using Solver = ConstraintSolver<None...>;

    /// Finds the groups. Returns false if they are better solved as one, since the system is small
    /// and only one of them has a contact or a friction.
    bool split(const Solver& whole, const Flags& acts) {
        if (split_.set(whole.layout, acts, whole.dynamics->model.get())) {
            groups_.resize(split_.parts().size());
            const auto can_yield = [](const SharedLayout& part) {
                return std::any_of(part->kinds.begin(), part->kinds.end(), is_yielding);
            };
            is_apart_ = !whole.layout->is_small() ||
                        std::count_if(split_.parts().begin(), split_.parts().end(), can_yield) > 1;
        }
        return is_apart_;
    }

    /// After `split`: calls `solve(solver, contacts)` for each group, with its share of the terms,
    /// the load, the bias and the contact state. Where that returns true, the group's x and
    /// multipliers are written to `whole`; the multipliers of the rows in no group are zero.
    template <class Solve>
    void solve_each(Solver& whole, const ContactState& contacts, const Solve& solve) {
        whole.x.setZero(whole.size());
        whole.multipliers.setZero(whole.count());
        auto group = groups_.begin();
        for (const SharedLayout& part : split_.parts()) {
            auto& [solver, own] = *group++;
            solver.extract(whole, part);
            own.extract(contacts, *part);
            if (solve(solver, own)) {
                scatter(solver.x, part->coordinates, whole.x);
                scatter(solver.multipliers, part->rows, whole.multipliers);
            }
        }
    }

private:
    struct Group {
        Solver solver;
        ContactState contacts;
    };

    LayoutSplit<None...> split_;
    std::vector<Group> groups_;
    bool is_apart_ = false;
};

} // namespace routh::detail
