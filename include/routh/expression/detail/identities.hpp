#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities/evidence.hpp>
#include <routh/expression/detail/identities/leaves.hpp>

#include <array>
#include <cstddef>
#include <vector>

// Identity testing. An expression is proved to be zero if its terms cancel, each against like terms
// and to their rounding. Test points serve to refute quickly, and to support what has no proof.

namespace routh::detail {

/// A copy of some expressions, prepared for identity testing. Constants become parameters, so that
/// none is folded before its rounding is measured. The outcomes of comparisons become unknowns that
/// are 0 or 1, so that both branches are tested wherever the switch lies. A domain bound becomes 0.
class TestBench {
public:
    using Rows = std::vector<std::vector<Measured>>;

    ROUTH_ENGINE
    TestBench(const Graph& source, const std::vector<Id>& given, std::size_t size,
              std::size_t multipliers, std::vector<double> parameters);

    /// What shows that some of `graph`'s nodes are all zero wherever they are defined.
    ROUTH_ENGINE
    Evidence evidence(const std::vector<Id>& ids) const;

    template <class...>
    bool vanish(const std::vector<Id>& ids) const {
        return evidence(ids) != Evidence::none;
    }

    template <class...>
    bool provably_vanish(const std::vector<Id>& ids) const {
        return evidence(ids) == Evidence::proved;
    }

    /// The nodes' values, in a row for each test point. One that cannot be trusted is NaN.
    ROUTH_ENGINE
    Rows sample(const std::vector<Id>& ids, std::size_t count) const;

    /// For lists of nodes of one length, rows c such that Σ z_k lists[k] is proved to be zero if
    /// c·z = 0 for all of them. They are the coefficients of like terms, with the products
    /// multiplied out if that is asked for and within the budget.
    ROUTH_ENGINE
    Rows coefficients(const std::vector<std::vector<Id>>& lists, bool multiplies_out) const;

    /// The arguments of the comparisons. No derivative sees them, so a symmetry must be shown to
    /// leave them unchanged too.
    const std::vector<Id>& hidden_arguments() const { return switches_; }

    Graph graph;
    std::vector<Id> outputs;

private:
    ROUTH_ENGINE
    Id number(double value);
    /// The unknowns for "the argument is positive" and for "if not, it is zero".
    ROUTH_ENGINE
    std::array<Id, 2> outcomes(Id argument);
    ROUTH_ENGINE
    Id copy(const Node& node, const std::array<Id, 3>& operands);

    Leaves leaves_;
    std::vector<Id> switches_;
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/expression/detail/identities.ipp>
#endif
