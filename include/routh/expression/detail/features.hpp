#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/enclosure.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

// Where an expression can have a narrow pulse or barrier.
//
// Sums, products, sines and cosines vary no faster than their operands, and a step that is too long
// for them fails its error test. Each other function changes its behaviour at one place of its
// argument u, and is flat far from it. So a pulse, however it is written, needs an argument that
// passes such a place, or comes near it, within one step.

namespace routh::detail {

/// An argument u that a step must not carry too far.
struct Watch {
    enum class Kind {
        /// A comparison, a sign or a kink at u = 0.
        jump,
        /// A pole or a branch point at u = 0, so that the function's own scale is |u|.
        pole,
        /// A function like exp u, whose own scale is 1, and which is constant beyond ±`limit`.
        exponential,
    };

    /// Whether the function is smooth on a range of u: `slack` of its own scales cover the range,
    /// but for u's rounding error `noise`. An undefined u hides nothing.
    bool is_smooth(double low, double high, double slack, double noise) const {
        switch (kind) {
        case Kind::jump: return !(low <= noise && high > noise);
        case Kind::pole: return !(high - low > slack * std::max({low, -high, 0.0}) + noise);
        default: return !(std::min(high, limit) - std::max(low, -limit) > 2 * slack + noise);
        }
    }

    /// The rounding error to allow for in a step from a value of u. Far from the feature it says
    /// nothing of that near it, and may exceed the whole feature, as that of a large square does.
    double noise_from(const Measured& u) const {
        const double noise = rounding<double>() * u.magnitude;
        const bool is_near = kind == Kind::pole || std::abs(u.value) <= limit + noise;
        return is_near && is_finite(noise) ? noise : 0;
    }

    Kind kind;
    Id argument;
    double limit = 0;
};

/// The watches of some outputs, with the nodes that their arguments need.
class Features {
public:
    Features(Graph g, const std::vector<Id>& outputs) {
        std::vector<Shape> shapes(g.size());
        for (const Id id : g.needed_by(outputs)) {
            shapes[id] = shape_of(g, id, shapes);
            if ((g[id].inputs & moving_inputs) != 0) {
                add_watches(g, id, shapes);
            }
        }
        std::vector<Id> arguments;
        arguments.reserve(watches.size());
        for (const Watch& watch : watches) {
            arguments.push_back(watch.argument);
        }
        measured = Evaluator(g, arguments);
        for (std::size_t k = 0; k < watches.size(); ++k) {
            watches[k].argument = measured.outputs()[k];
        }
    }

    /// Their arguments are places among the nodes of `measured`.
    std::vector<Watch> watches;
    /// The watches' arguments, with their rounding.
    Evaluator measured;

private:
    /// Beyond this exp u overflows or underflows.
    static constexpr double exp_limit = 746;
    /// Beyond this tanh u is 1 and sech u is 0, to rounding.
    static constexpr double tanh_limit = 40;
    /// From this power on, a product such as cosⁿ u counts as a pulse.
    static constexpr double high_power = 32;

    /// What is known of a node's form.
    struct Shape {
        /// The node is base^power.
        Id base = 0;
        double power = 1;
        /// Whether it is made of exponentials and positive numbers, by sums and products. It then
        /// comes near zero no faster than its own watches allow.
        bool is_exponential = false;
    };

    static Shape shape_of(const Graph& g, Id id, const std::vector<Shape>& shapes) {
        const Node node = g[id];
        const Shape& a = shapes[node.operands[0]];
        const Shape& b = shapes[node.operands[1]];
        switch (node.op) {
        case Op::constant: return {id, 1, node.number > 0};
        case Op::exp:
        case Op::cosh: return {id, 1, true};
        case Op::scale: return {id, 1, node.number > 0 && a.is_exponential};
        case Op::add: return {id, 1, a.is_exponential && b.is_exponential};
        case Op::multiply:
            return {a.base == b.base ? a.base : id, a.base == b.base ? a.power + b.power : 1,
                    a.is_exponential && b.is_exponential};
        default: return {id};
        }
    }

    void add(const Graph& g, const Watch& watch) {
        const unsigned bit =
            1U << (static_cast<unsigned>(watch.kind) + (watch.limit == exp_limit ? 1U : 0U));
        watched_.resize(g.size());
        // Multipliers and accelerations are not known between the ends of a step.
        const unsigned inputs = g[watch.argument].inputs;
        if ((inputs & moving_inputs) != 0 &&
            (inputs & (input_bit(Op::multiplier) | input_bit(Op::acceleration))) == 0 &&
            (watched_[watch.argument] & bit) == 0) {
            watched_[watch.argument] |= bit;
            watches.push_back(watch);
        }
    }

    void add_watches(Graph& g, Id id, const std::vector<Shape>& shapes) {
        const Node node = g[id];
        const Id a = node.operands[0];
        const Id b = node.operands[1];
        const auto square = [&g](Id u) { return g.multiply(u, u); };
        const auto pole = [&](Id u) {
            if (u >= shapes.size() || !shapes[u].is_exponential) {
                add(g, {Watch::Kind::pole, u});
            }
        };
        const auto exponential = [&](Id u, double limit) {
            add(g, {Watch::Kind::exponential, u, limit});
        };
        const auto log_of = [&g](Id u) { return g.function(Op::log, g.function(Op::abs, u)); };
        switch (node.op) {
        case Op::abs:
        case Op::sign: add(g, {Watch::Kind::jump, a}); break;
        case Op::less:
        case Op::less_equal: add(g, {Watch::Kind::jump, g.subtract(b, a)}); break;
        case Op::reciprocal:
        case Op::sqrt:
        case Op::cbrt:
        case Op::log: pole(a); break;
        case Op::quotient: pole(b); break;
        case Op::log1p: pole(g.add(Graph::one, a)); break;
        case Op::atan:
        case Op::asinh: pole(g.add(Graph::one, square(a))); break;
        case Op::asin:
        case Op::acos:
        case Op::acosh:
        case Op::atanh: pole(g.subtract(Graph::one, square(a))); break;
        case Op::atan2: pole(g.add(square(a), square(b))); break;
        case Op::exp:
        case Op::expm1:
        case Op::sinh:
        case Op::cosh: exponential(a, exp_limit); break;
        case Op::tanh:
        case Op::sech: exponential(a, tanh_limit); break;
        // erf u nears 1 about as tanh 3u does, where the difference can be seen.
        case Op::erf: exponential(g.scale(3, a), tanh_limit); break;
        case Op::pow:
            exponential(g.multiply(b, log_of(a)), exp_limit);
            if (g[b].op != Op::constant || g[b].number < high_power) {
                pole(a);
            }
            break;
        case Op::multiply:
            if (shapes[id].power >= high_power) {
                exponential(g.scale(shapes[id].power, log_of(shapes[id].base)), tanh_limit);
            }
            break;
        default: break;
        }
    }

    /// For each node of the graph, a bit for each kind and limit with which it is watched.
    std::vector<unsigned> watched_;
};

} // namespace routh::detail
