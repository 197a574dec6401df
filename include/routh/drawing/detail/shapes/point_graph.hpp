#pragma once

#include <routh/drawing/detail/samples.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/numerics/space_vector.hpp>
#include <routh/numerics/split_mix.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <set>
#include <vector>

namespace routh::detail::sketch {

/// The nodes of a point's or a vector's components. Equal expressions have equal nodes.
using Spot = std::array<Id, 3>;

/// The value of each node of a graph, by its id.
struct NodeValues {
    std::vector<double> numbers;

    SpaceVector operator()(const Spot& spot) const {
        return {numbers[spot[0]], numbers[spot[1]], numbers[spot[2]]};
    }
};

/// The expressions of a mechanism's geometry, at the system's values of the parameters.
template <class...>
class PointGraph {
public:
    /// `recorded` is the system's own recording.
    PointGraph(const Recording& recorded, const std::vector<double>& parameters,
               const Samples& samples)
        : recording_{recorded.size,
                     std::numeric_limits<std::size_t>::max(),
                     {},
                     recorded.parameter_names,
                     recorded.parameter_values,
                     recorded.coordinate_names},
          importer_(recording_), parameters_(parameters), samples_(samples) {}

    PointGraph(const PointGraph&) = delete;
    PointGraph& operator=(const PointGraph&) = delete;
    ~PointGraph() = default;

    Graph& graph() { return recording_.graph; }
    const Samples& samples() const { return samples_; }

    Id enter(const Expr& expr) {
        entered_.push_back(expr);
        const Id id = importer_(expr);
        while (parameters_.size() < recording_.parameter_values.size()) {
            parameters_.push_back(recording_.parameter_values[parameters_.size()]);
        }
        return id;
    }

    Spot enter(const Triple& vector) {
        return {enter(vector[0]), enter(vector[1]), enter(vector[2])};
    }

    Spot sum(const Spot& a, const Spot& b) {
        return {graph().add(a[0], b[0]), graph().add(a[1], b[1]), graph().add(a[2], b[2])};
    }

    Spot scaled(double factor, const Spot& a) {
        return {graph().scale(factor, a[0]), graph().scale(factor, a[1]),
                graph().scale(factor, a[2])};
    }

    std::array<Spot, 3> axes_of(const Pose& pose) {
        std::array<Spot, 3> axes{};
        for (std::size_t k = 0; k < 9; ++k) {
            axes[k / 3][k % 3] = enter(pose.axes[k]);
        }
        return axes;
    }

    /// The vector that has these components along some axes.
    Spot combined(const std::array<Spot, 3>& axes, const SpaceVector& local) {
        return sum(sum(scaled(local.x, axes[0]), scaled(local.y, axes[1])),
                   scaled(local.z, axes[2]));
    }

    std::vector<Id> nodes_of(const Spot& spot) const {
        return recording_.graph.needed_by({spot.begin(), spot.end()});
    }

    std::set<std::size_t> coordinates_of(const Spot& spot) const {
        std::set<std::size_t> coordinates;
        for (const Id id : nodes_of(spot)) {
            if (const Node node = recording_.graph[id]; node.op == Op::position) {
                coordinates.insert(node.index());
            }
        }
        return coordinates;
    }

    unsigned inputs_of(const Spot& spot) const {
        return recording_.graph.inputs_of({spot.begin(), spot.end()});
    }
    bool is_fixed(const Spot& spot) const { return (inputs_of(spot) & moving_inputs) == 0; }

    /// Whether a node is the sine or the cosine of an angle that can change.
    static bool is_circular(const Node& node) {
        return (node.op == Op::sin || node.op == Op::cos) && (node.inputs & moving_inputs) != 0;
    }

    /// Evaluates some nodes, which ascend, at a sample's positions and at rest. With a seed, each
    /// angle under a sine or a cosine is replaced by a random one of its own.
    NodeValues values(const std::vector<Id>& nodes, std::size_t sample,
                      std::uint64_t seed = 0) const {
        std::vector<double> q(recording_.size);
        for (std::size_t i = 0; i < q.size(); ++i) {
            q[i] = samples_.positions[sample + i * static_cast<std::size_t>(samples_.stride)];
        }
        const Point point{q.data(), nullptr, samples_.times[sample], nullptr, parameters_.data()};
        std::vector<double> found(recording_.graph.size());
        for (const Id id : nodes) {
            const Node node = recording_.graph[id];
            const auto [a, b, c] = node.operands;
            if (node.op == Op::velocity || node.op == Op::acceleration ||
                node.op == Op::multiplier) {
                continue;
            }
            if (operand_count(node.op) == 0) {
                found[id] = point.value_of(node);
            } else if (node.op == Op::scale) {
                found[id] = node.number * found[a];
            } else if (seed != 0 && is_circular(node)) {
                found[id] =
                    apply(node.op, static_cast<double>(split_mix(seed, a) % 6283) / 1000, 0, 0);
            } else {
                found[id] = apply(node.op, found[a], found[b], found[c]);
            }
        }
        return {found};
    }

    /// At the first sample.
    SpaceVector at_start(const Spot& spot, std::uint64_t seed = 0) const {
        return values(nodes_of(spot), 0, seed)(spot);
    }
    double number(const Expr& expr) {
        return expr.constant() ? *expr.constant() : at_start({enter(expr)}).x;
    }

private:
    Recording recording_;
    Importer importer_;
    /// The importer knows expressions by their addresses, so they are kept alive.
    std::vector<Expr> entered_;
    std::vector<double> parameters_;
    Samples samples_;
};

} // namespace routh::detail::sketch
