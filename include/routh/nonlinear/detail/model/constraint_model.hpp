#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/lazy.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/nonlinear/detail/model/term_sizes.hpp>
#include <routh/numerics/heap.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

namespace routh::detail {

template <class...>
struct ConstraintLayout;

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
    /// Fills a new model. On entry `laws` must hold the generalized force that depends on
    /// multipliers, and all else be empty.
    template <class...>
    void record(const Description& description, Recording& recording, Importer& import_expr) {
        Graph& g = recording.graph;
        std::vector<Id> checked;
        for (const Constraint& constraint : description.constraints) {
            const Id value = import_expr(constraint.value);
            require_arguments(description, g[value].inputs);
            const bool is_position = binds_positions(constraint.kind);
            gaps.push_back(is_position ? value : Graph::zero);
            speeds.push_back(is_position ? drift(g, {value})[0] : value);
            checked.push_back(import_expr(constraint.restitution));
            for (const SparseEntry& entry :
                 sparse_gradient(g, {speeds.back()}, {Graph::one}, Op::velocity)) {
                entries.push_back({size(), entry.column, entry.value});
            }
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
            const bool moves = (g.inputs_of({low, high}) & moving_inputs) != 0;
            checked.insert(checked.end(), {moves ? Graph::zero : low, moves ? Graph::zero : high});
        }
        laws = concatenated(laws, holding);
        derive_laws(g);
        coefficients_ = Evaluator(g, checked);
        std::vector<Id> turned;
        for (const Id id : g.needed_by(gaps)) {
            if (g[id].op == Op::sin || g[id].op == Op::cos) {
                turned.push_back(g[id].operands[0]);
            }
        }
        angles = Evaluator(g, turned);
    }

    Index size() const { return std::ssize(kinds); }
    ConstraintKind kind(Index row) const { return kinds[static_cast<std::size_t>(row)]; }

    /// A restitution for each constraint. Throws if one, or a coefficient of friction, is bad.
    std::vector<double> checked_restitutions(const Description& description,
                                             const std::vector<double>& parameters,
                                             const std::vector<std::string>& names) const {
        const std::vector<Measured> values = coefficients_({.parameters = parameters.data()});
        std::vector<double> restitutions;
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            restitutions.push_back(values[i].value);
            if (!(values[i].value >= 0 && values[i].value <= 1)) {
                fail("for ", describe_constraint(description, i, names), ", the restitution is ",
                     values[i].value, "; give a number from 0 to 1");
            }
        }
        std::size_t place = kinds.size();
        for (const FrictionLaw& friction : description.frictions) {
            const double kinetic = values[place++].value;
            const double at_rest = values[place++].value;
            if (kinetic >= 0 && at_rest >= kinetic && is_finite(at_rest)) {
                continue;
            }
            const std::string part =
                "for " +
                describe_constraint(description, static_cast<std::size_t>(friction.first), names);
            require_non_negative((part + ", the kinetic coefficient").c_str(), kinetic);
            require_finite((part + ", the static coefficient").c_str(), at_rest);
            fail(part, ", the static coefficient ", at_rest, " is below the kinetic one, ", kinetic,
                 "; give the kinetic coefficient first");
        }
        return restitutions;
    }

    /// For each entry of G, and then each constraint, whether it exceeds its rounding at any of
    /// some test points of all sizes. A row that is identically zero, as one of a spatial pin in a
    /// tilted plane is, would otherwise pass for a constraint.
    std::vector<char> real_entries(const Graph& g, std::size_t size,
                                   const std::vector<double>& parameters) const {
        const std::vector<Id> outputs = concatenated(values_of(entries), as_written());
        std::vector<char> real(outputs.size(), 1);
        std::vector<bool> is_seen(outputs.size());
        const Evaluator evaluate(g, outputs);
        std::vector<double> values(2 * size);
        double phase = 0;
        for (const double scale : {0.3, -1.7, 2.9, 1e-12, -1e-6, 1e6, -1e12}) {
            for (double& value : values) {
                phase += std::numbers::phi;
                value = scale * std::sin(phase * phase);
            }
            const std::vector<Measured> found =
                evaluate({values.data(), values.data() + size, scale, nullptr, parameters.data()});
            for (std::size_t k = 0; k < real.size(); ++k) {
                if (is_finite(found[k].value + found[k].magnitude) && found[k].magnitude > 0) {
                    const bool is_noise = is_rounding(found[k].value, found[k].magnitude);
                    real[k] = is_noise && (real[k] == 0 || !is_seen[k]) ? 0 : 1;
                    is_seen[k] = true;
                }
            }
        }
        return real;
    }

    /// c, s, b and the two `sizes_of_terms` of c, then the entries of G, then ∂²c/∂q_j² for each
    /// entry.
    template <class...>
    std::vector<Id> terms(Graph& g) const {
        std::vector<Id> outputs = concatenated(concatenated(gaps, speeds), biases);
        std::vector<Id> lengths;
        for (const Id gap : gaps) {
            const auto [linear, curved] = sizes_of_terms(g, gap);
            outputs.push_back(linear);
            lengths.push_back(curved);
        }
        outputs = concatenated(concatenated(outputs, lengths), values_of(entries));
        for (const auto& [row, column, value] : entries) {
            outputs.push_back(binds_positions(kind(row))
                                  ? ForwardSweeps(g, {value})
                                        .by(Op::position, static_cast<std::size_t>(column))[0]
                                  : Graph::zero);
        }
        return outputs;
    }

    /// `laws`, then the values of `law_slopes`.
    std::vector<Id> laws_and_slopes() const { return concatenated(laws, values_of(law_slopes)); }

    /// s' = G a + b.
    std::vector<Id> accelerations(Graph& g) const {
        return ForwardSweeps(g, speeds).along(
            [&g](const Node& leaf) { return rate_of_leaf(g, leaf); });
    }

    /// By rows, the coordinates whose positions or velocities are in each s, without values.
    template <class...>
    std::vector<SparseEntry> reach(const Graph& g) const {
        std::vector<SparseEntry> found;
        for (std::size_t i = 0; i < speeds.size(); ++i) {
            Heap columns;
            for (const Id id : g.needed_by({speeds[i]})) {
                if (g[id].op == Op::position || g[id].op == Op::velocity) {
                    columns.push(~std::uint64_t{g[id].index()});
                }
            }
            while (!columns.is_empty()) {
                found.push_back(
                    {static_cast<Index>(i), static_cast<Index>(~columns.pop()), Graph::zero});
            }
        }
        return found;
    }

    /// s'' = G a' + J a + b₃, as b₃ and then J at the places of `reach`, to be evaluated at a = 0.
    template <class...>
    std::vector<Id> jerks(Graph& g) const {
        const std::vector<Id> outputs =
            ForwardSweeps(g, accelerations(g)).along([&g](const Node& leaf) {
                return rate_of_leaf(g, leaf);
            });
        std::vector<SparseEntry> places = reach(g);
        fill(places, ForwardSweeps(g, outputs).nonzeros(Op::acceleration));
        return concatenated(outputs, values_of(places));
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

    std::vector<ConstraintKind> kinds;
    /// c, or zero for a constraint on velocities.
    std::vector<Id> gaps;
    std::vector<Id> speeds;
    std::vector<Id> biases;
    /// The nonzeros of G, by rows.
    std::vector<SparseEntry> entries;
    /// The arguments of the sines and cosines in the gaps.
    Evaluator angles;
    /// The force that depends on λ, then each friction's μ |N|, then each one's μ_s |N|.
    std::vector<Id> laws;
    /// The derivative of each law (the row) by each multiplier in it, by columns.
    std::vector<SparseEntry> law_slopes;
    /// The multipliers in the laws, and those in each friction's N.
    std::vector<Index> used;
    std::vector<std::vector<Index>> supports;
    bool has_contacts = false;
    /// Made by `layout_of`.
    Lazy<std::shared_ptr<const ConstraintLayout<>>> layout;

private:
    /// The time derivative at zero acceleration: (∂/∂q) v + ∂/∂t.
    static std::vector<Id> drift(Graph& g, const std::vector<Id>& outputs) {
        return ForwardSweeps(g, outputs).along([&g](const Node& leaf) {
            return drift_of(g, leaf);
        });
    }

    /// Checks the inputs of the next constraint.
    void require_arguments(const Description& description, unsigned inputs) const {
        const ConstraintKind given = description.constraints[kinds.size()].kind;
        const bool has_velocity = (inputs & input_bit(Op::velocity)) != 0;
        const auto refuse = [&](const char* fault) {
            fail("for ", describe_constraint(description, kinds.size(), {}), ", constraint ",
                 size(), " contains ", fault);
        };
        if ((inputs & input_bit(Op::multiplier)) != 0) {
            refuse("a multiplier; use those in forces only");
        }
        if (binds_positions(given) && has_velocity) {
            refuse("a velocity; give it as a nonholonomic one");
        }
        if (!binds_positions(given) && !has_velocity && (inputs & input_bit(Op::position)) != 0) {
            refuse(given == ConstraintKind::slip
                       ? "no velocity; give the rate of the slip, not its length"
                       : "no velocity; give it as a holonomic one");
        }
    }

    /// Gives values to some places of a matrix, which are sorted by rows and include those of the
    /// `nonzeros`.
    template <class...>
    static void fill(std::vector<SparseEntry>& places, const std::vector<SparseEntry>& nonzeros) {
        for (const SparseEntry& entry : nonzeros) {
            const auto is_before = [&entry](const SparseEntry& other) {
                return other.row != entry.row ? other.row < entry.row : other.column < entry.column;
            };
            std::partition_point(places.begin(), places.end(), is_before)->value = entry.value;
        }
    }

    /// Sets `law_slopes` and `used`. A law that is a step in a multiplier has an entry too.
    template <class...>
    void derive_laws(Graph& g) {
        Heap places;
        for (std::size_t law = 0; law < laws.size(); ++law) {
            for (const Index multiplier : multipliers_in(g, {laws[law]})) {
                places.push(~(static_cast<std::uint64_t>(multiplier) << 32U | law));
            }
        }
        const std::vector<SparseEntry> slopes = ForwardSweeps(g, laws).nonzeros(Op::multiplier);
        for (auto slope = slopes.begin(); !places.is_empty();) {
            const std::uint64_t place = ~places.pop();
            SparseEntry entry{static_cast<Index>(place & 0xFFFFFFFFU),
                              static_cast<Index>(place >> 32U), Graph::zero};
            if (slope != slopes.end() && slope->row == entry.row && slope->column == entry.column) {
                entry = *slope++;
            }
            law_slopes.push_back(entry);
            if (used.empty() || used.back() != entry.column) {
                used.push_back(entry.column);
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
