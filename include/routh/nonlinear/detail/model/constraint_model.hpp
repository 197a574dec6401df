#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <vector>

namespace routh::detail {

/// The sum of the sizes of a sum's terms, against which its rounding is measured.
inline Id size_of_terms(Graph& g, Id sum) {
    std::vector<Id> sizes(g.size());
    for (const Id id : g.needed_by({sum})) {
        const Node node = g[id];
        const auto [a, b, c] = node.operands;
        if (node.op == Op::add) {
            sizes[id] = g.add(sizes[a], sizes[b]);
        } else if (node.op == Op::scale) {
            sizes[id] = g.scale(std::abs(node.number), sizes[a]);
        } else if (node.op == Op::multiply && (g[a].inputs & g[b].inputs & moving_inputs) == 0) {
            sizes[id] = g.multiply(sizes[a], sizes[b]);
        } else {
            sizes[id] = g.function(Op::abs, id);
        }
    }
    return sizes[sum];
}

/// The indices of the multipliers in some expressions.
inline std::vector<Index> multipliers_in(const Graph& g, const std::vector<Id>& outputs) {
    std::vector<Index> found;
    for (const Id id : g.needed_by(outputs)) {
        if (g[id].op == Op::multiplier) {
            found.push_back(static_cast<Index>(g[id].index()));
        }
    }
    return found;
}

/// The constraints of a description, differentiated. Each has a speed s, which is c' or c itself,
/// with s' = G a + b.
class ConstraintModel {
public:
    /// A structurally nonzero entry of G.
    struct Entry {
        Index row;
        Index column;
        Id value;
    };

    /// Fills a new model. On entry `laws` must hold the generalized force that depends on
    /// multipliers, and all else be empty.
    void record(const Description& description, Recording& recording, Importer& import_expr) {
        Graph& g = recording.graph;
        std::vector<Id> checked;
        for (const Constraint& constraint : description.constraints) {
            const Id value = import_expr(constraint.value);
            require_arguments(constraint.kind, g[value].inputs);
            const bool is_position = binds_positions(constraint.kind);
            gaps.push_back(is_position ? value : Graph::zero);
            speeds.push_back(is_position ? drift(g, {value})[0] : value);
            checked.push_back(import_expr(constraint.restitution));
            add_row(g, recording.size);
            kinds.push_back(constraint.kind);
            has_contacts = has_contacts || constraint.kind == ConstraintKind::one_sided ||
                           constraint.kind == ConstraintKind::slip;
        }
        biases = drift(g, speeds);
        if ((g.inputs_of(checked) & moving_inputs) != 0) {
            fail("a restitution changes with the motion; give a number or a parameter");
        }
        std::vector<Id> holding;
        for (const FrictionLaw& friction : description.frictions) {
            const Id normal = magnitude(g, import_expr(friction.normal));
            const auto& [kinetic, at_rest] = friction.coefficients;
            const Id low = import_expr(kinetic);
            const Id high = import_expr(at_rest.value_or(kinetic));
            laws.push_back(g.multiply(low, normal));
            holding.push_back(g.multiply(high, normal));
            supports.push_back(multipliers_in(g, {normal}));
            const bool varies = (g.inputs_of({low, high}) & moving_inputs) != 0;
            checked.insert(checked.end(),
                           {varies ? Graph::zero : low, varies ? Graph::zero : high});
        }
        laws = concatenated(laws, holding);
        used = multipliers_in(g, laws);
        coefficients_ = Evaluator(g, checked);
    }

    Index size() const { return std::ssize(kinds); }
    ConstraintKind kind(Index row) const { return kinds[static_cast<std::size_t>(row)]; }

    /// A restitution for each constraint. Throws if one, or a coefficient of friction, is bad.
    std::vector<double> checked_restitutions(const std::vector<double>& parameters) const {
        const std::vector<Measured> values = coefficients_({.parameters = parameters.data()});
        std::vector<double> restitutions;
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            restitutions.push_back(values[i].value);
            if (!(values[i].value >= 0 && values[i].value <= 1)) {
                fail("the restitution is ", values[i].value, "; give a number from 0 to 1");
            }
        }
        for (std::size_t i = kinds.size(); i < values.size(); i += 2) {
            require_non_negative("the kinetic coefficient", values[i].value);
            require_finite("the static coefficient", values[i + 1].value);
            if (values[i + 1].value < values[i].value) {
                fail("the static coefficient ", values[i + 1].value, " is below the kinetic one, ",
                     values[i].value, "; give the kinetic coefficient first");
            }
        }
        return restitutions;
    }

    /// For each entry of G, and then each constraint, whether it exceeds its rounding at any of
    /// three test points. A row that is identically zero, as one of a spatial pin in a tilted plane
    /// is, would otherwise pass for a constraint.
    std::vector<char> real_entries(const Graph& g, std::size_t size,
                                   const std::vector<double>& parameters) const {
        const std::vector<Id> outputs = concatenated(entry_values(), as_written());
        std::vector<char> real(outputs.size());
        const Evaluator evaluate(g, outputs);
        std::vector<double> values(2 * size);
        for (const double scale : {0.3, -1.7, 2.9}) {
            for (std::size_t i = 0; i < values.size(); ++i) {
                values[i] = scale * std::sin(1.618 * scale * static_cast<double>(i + 1));
            }
            const std::vector<Measured> found =
                evaluate({values.data(), values.data() + size, scale, nullptr, parameters.data()});
            for (std::size_t k = 0; k < real.size(); ++k) {
                if (!(std::abs(found[k].value) < rounding<double>() * found[k].magnitude)) {
                    real[k] = 1;
                }
            }
        }
        return real;
    }

    /// c, s, b and the size of c's terms, then the entries of G, then ∂²c/∂q_j² for each entry.
    std::vector<Id> terms(Graph& g) const {
        std::vector<Id> outputs = concatenated(concatenated(gaps, speeds), biases);
        for (const Id gap : gaps) {
            outputs.push_back(size_of_terms(g, gap));
        }
        outputs = concatenated(outputs, entry_values());
        for (const auto& [row, column, value] : entries) {
            outputs.push_back(binds_positions(kind(row))
                                  ? ForwardSweeps(g, {value})
                                        .by(Op::position, static_cast<std::size_t>(column))[0]
                                  : Graph::zero);
        }
        return outputs;
    }

    /// `laws`, then their derivatives by each multiplier that is `used`.
    std::vector<Id> laws_and_slopes(Graph& g) const {
        std::vector<Id> outputs = laws;
        ForwardSweeps sweeps(g, laws);
        for (const Index multiplier : used) {
            outputs = concatenated(outputs,
                                   sweeps.by(Op::multiplier, static_cast<std::size_t>(multiplier)));
        }
        return outputs;
    }

    /// s' = G a + b.
    std::vector<Id> accelerations(Graph& g) const {
        return ForwardSweeps(g, speeds).along([&g](const Node& leaf) { return rate_of(g, leaf); });
    }

    /// s'' = G a' + J a + b₃, as b₃ and then the columns of J, to be evaluated at a = 0.
    std::vector<Id> jerks(Graph& g, std::size_t size) const {
        std::vector<Id> outputs = ForwardSweeps(g, accelerations(g)).along([&g](const Node& leaf) {
            return rate_of(g, leaf);
        });
        ForwardSweeps sweeps(g, outputs);
        for (std::size_t j = 0; j < size; ++j) {
            outputs = concatenated(outputs, sweeps.by(Op::acceleration, j));
        }
        return outputs;
    }

    /// Adds Gᵀλ, and the force that depends on λ.
    void add_forces(Graph& g, std::vector<Id>& sums) const {
        for (std::size_t j = 0; j < sums.size(); ++j) {
            sums[j] = g.add(sums[j], laws[j]);
        }
        for (const auto& [row, column, value] : entries) {
            Id& sum = sums[static_cast<std::size_t>(column)];
            sum = g.add(sum,
                        g.multiply(value, g.leaf(Op::multiplier, static_cast<std::size_t>(row))));
        }
    }

    /// Each constraint's c.
    std::vector<Id> as_written() const {
        std::vector<Id> values = speeds;
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = binds_positions(kinds[i]) ? gaps[i] : speeds[i];
        }
        return values;
    }

    std::vector<Id> entry_values() const {
        std::vector<Id> values(entries.size());
        std::transform(entries.begin(), entries.end(), values.begin(),
                       [](const Entry& entry) { return entry.value; });
        return values;
    }

    std::vector<ConstraintKind> kinds;
    /// c, or zero for a constraint on velocities.
    std::vector<Id> gaps;
    std::vector<Id> speeds;
    std::vector<Id> biases;
    std::vector<Entry> entries;
    /// The force that depends on λ, then each friction's μ |N|, then each one's μ_s |N|.
    std::vector<Id> laws;
    /// The multipliers in the laws, and those in each friction's N.
    std::vector<Index> used;
    std::vector<std::vector<Index>> supports;
    bool has_contacts = false;

private:
    /// The time derivative at zero acceleration: (∂/∂q) v + ∂/∂t.
    static std::vector<Id> drift(Graph& g, const std::vector<Id>& outputs) {
        return ForwardSweeps(g, outputs).along([&g](const Node& leaf) {
            return drift_of(g, leaf);
        });
    }

    /// The time derivative of a leaf, accelerations included.
    static Id rate_of(Graph& g, const Node& leaf) {
        return leaf.op == Op::velocity ? g.leaf(Op::acceleration, leaf.index()) : drift_of(g, leaf);
    }

    void require_arguments(ConstraintKind given, unsigned inputs) const {
        const bool has_velocity = (inputs & input_bit(Op::velocity)) != 0;
        if ((inputs & input_bit(Op::multiplier)) != 0) {
            fail("constraint ", size(), " contains a multiplier; use those in forces only");
        }
        if (binds_positions(given) && has_velocity) {
            fail("constraint ", size(), " contains a velocity; give it as a nonholonomic one");
        }
        if (!binds_positions(given) && !has_velocity && (inputs & input_bit(Op::position)) != 0) {
            fail("constraint ", size(), " contains no velocity; ",
                 given == ConstraintKind::slip ? "give the rate of the slip, not its length"
                                               : "give it as a holonomic one");
        }
    }

    void add_row(Graph& g, std::size_t count) {
        const std::vector<Id> row = gradient(g, {speeds.back()}, {Graph::one}, Op::velocity, count);
        for (std::size_t j = 0; j < count; ++j) {
            if (row[j] != Graph::zero) {
                entries.push_back({size(), static_cast<Index>(j), row[j]});
            }
        }
    }

    /// |N|. A one-sided constraint's own multiplier keeps its sign, so that the equations stay
    /// smooth in the step in which the contact opens.
    Id magnitude(Graph& g, Id normal) const {
        const bool is_one_sided =
            g[normal].op == Op::multiplier && kinds[g[normal].index()] == ConstraintKind::one_sided;
        return is_one_sided ? normal : g.function(Op::abs, normal);
    }

    /// The restitutions, then each friction's kinetic and static coefficient, for checking.
    Evaluator coefficients_;
};

} // namespace routh::detail
