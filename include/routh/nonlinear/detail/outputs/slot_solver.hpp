#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/outputs/equation_block.hpp>
#include <routh/nonlinear/detail/outputs/root_search.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// Solves equations for a range of slots, block by block, and finds those that conflict.
template <class... None>
class SlotSolver {
public:
    using Equations = std::vector<SlotEquation>;

    /// The unknowns are the slots from `first` up to, but without, `end`.
    SlotSolver(const SlotSetting& setting, Index first, Index end)
        : setting_(&setting), first_(first), end_(end) {}

    /// Moves x to the nearest root. Returns the equations of the blocks that have none.
    Equations solve(const Equations& equations, Column<double>& x) const {
        Equations failed;
        for (const Group& group : groups_of(equations)) {
            const EquationBlock<None...> block(*setting_, group.equations, group.unknowns);
            RootSearch<None...> search(block, x);
            if (search.find(most_starts)) {
                // Masses compare like with like, and so cannot weigh a position against a rate.
                search.approach(end_ - first_ == setting_->size);
            } else {
                failed.insert(failed.end(), group.equations.begin(), group.equations.end());
            }
            x = search.best();
        }
        return failed;
    }

    /// Of equations that have no root near x, a part that has none either, and from which no source
    /// can be left out: a deletion filter.
    Equations conflict(Equations equations, const Column<double>& x) const {
        std::vector<Index> unmet;
        const auto narrow = [&](const Equations& fewer) {
            if (Equations failed = failing(fewer, x, unmet); !failed.empty()) {
                equations = std::move(failed);
            }
        };
        narrow(equations);
        // At a least-squares solution, an equation that holds has no part in the conflict.
        Equations suspects = equations;
        std::erase_if(suspects, [&](const SlotEquation& equation) {
            return equation.source >= 0 &&
                   std::count(unmet.begin(), unmet.end(), equation.source) == 0;
        });
        if (suspects.size() < equations.size()) {
            narrow(suspects);
        }
        std::vector<Index> tried{-1};
        Equations candidates = equations;
        std::reverse(candidates.begin(), candidates.end());
        for (const SlotEquation& candidate : candidates) {
            const Index source = candidate.source;
            Equations fewer = equations;
            if (std::count(tried.begin(), tried.end(), source) == 0 &&
                std::erase_if(fewer,
                              [source](const auto& other) { return other.source == source; }) > 0) {
                tried.push_back(source);
                narrow(fewer);
            }
        }
        return equations;
    }

private:
    static constexpr int most_starts = 32;

    struct Group {
        Equations equations;
        std::vector<Index> unknowns;
    };

    /// The connected components of the equations, which their unknowns join.
    std::vector<Group> groups_of(const Equations& equations) const {
        std::vector<Index> labels = indices(end_ + std::ssize(equations));
        const auto label = [&labels](Index member) {
            return labels[static_cast<std::size_t>(member)];
        };
        Index member = end_;
        for (const SlotEquation& equation : equations) {
            for (const Index slot : setting_->slots_in({equation.value})) {
                if (slot >= first_ && slot < end_) {
                    std::replace(labels.begin(), labels.end(), label(slot), label(member));
                }
            }
            ++member;
        }
        // Each component now has the label of its last equation.
        std::vector<Group> groups(equations.size());
        for (member = first_; member < std::ssize(labels); ++member) {
            if (label(member) < end_) {
                continue;
            }
            Group& group = groups[static_cast<std::size_t>(label(member) - end_)];
            if (member < end_) {
                group.unknowns.push_back(member);
            } else {
                group.equations.push_back(equations[static_cast<std::size_t>(member - end_)]);
            }
        }
        std::erase_if(groups, [](const Group& group) { return group.equations.empty(); });
        return groups;
    }

    /// The first block without a root, or none. `unmet` gets the sources that fail in it.
    Equations failing(const Equations& equations, const Column<double>& x,
                      std::vector<Index>& unmet) const {
        for (const Group& group : groups_of(equations)) {
            const EquationBlock<None...> block(*setting_, group.equations, group.unknowns);
            if (RootSearch<None...> search(block, x); !search.find(most_starts / 4)) {
                unmet = search.unmet();
                for (Index& row : unmet) {
                    row = block.equation(row).source;
                }
                return group.equations;
            }
        }
        return {};
    }

    const SlotSetting* setting_;
    Index first_;
    Index end_;
};

} // namespace routh::detail
