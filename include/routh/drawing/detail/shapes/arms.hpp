#pragma once

#include <routh/drawing/detail/shapes/point_graph.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/numerics/space_vector.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// A point as pivot + reach, where the reach turns with some angles and the pivot does not.
struct Arm {
    Spot pivot;
    Spot reach;
};

/// Finds the arms that a point's expression implies, as (x, 0) and l (sin θ, −cos θ) are implied
/// by (x + l sin θ, −l cos θ).
///
/// The pivot of an angle is the point with that angle's sine and cosine set to zero. It counts if
/// no angle changes the length of what is left. Angles are pure numbers, and the pivot is taken out
/// term by term, so neither the units nor the origin can matter.
template <class...>
class ArmSearch {
public:
    /// `turning` lists further coordinates that only turn things: those of quaternions.
    ArmSearch(PointGraph<>& points, std::set<std::size_t> turning)
        : points_(&points), turning_(std::move(turning)) {}

    /// The arguments of the sines and cosines in a point.
    std::set<Id> angles_of(const Spot& point) const {
        std::set<Id> angles;
        for (const Id id : points_->nodes_of(point)) {
            if (const Node node = points_->graph()[id]; PointGraph<>::is_circular(node)) {
                angles.insert(node.operands[0]);
            }
        }
        return angles;
    }

    /// Tells of a point of the mechanism. An angle that moves fewer is nearer to a chain's end.
    void count(const Spot& point) {
        for (const Id angle : angles_of(point)) {
            ++uses_[angle];
        }
    }

    /// The last arm of the chain that leads to a point, by angles that are not barred. Turns about
    /// axes that meet, as Euler's angles are, make one arm.
    std::optional<Arm> arm_to(const Spot& point, const std::set<Id>& barred) {
        std::optional<Arm> arm = last_turn(point, barred);
        while (arm) {
            const std::optional<Arm> next = last_turn(arm->pivot, barred);
            if (!next || !keeps_length(points_->sum(arm->reach, next->reach))) {
                break;
            }
            arm = {next->pivot, points_->sum(arm->reach, next->reach)};
        }
        return arm;
    }

    /// Whether nothing but angles changes the reach, and so nothing changes its length.
    bool is_rigid(const Arm& arm) const {
        const Graph& graph = points_->graph();
        std::vector<char> stretches(graph.size());
        for (const Id id : points_->nodes_of(arm.reach)) {
            const Node node = graph[id];
            const auto [a, b, c] = node.operands;
            const bool is_length = node.op == Op::time ||
                                   (node.op == Op::position && !turning_.contains(node.index()));
            stretches[id] =
                static_cast<char>(is_length || (!PointGraph<>::is_circular(node) &&
                                                stretches[a] + stretches[b] + stretches[c] > 0));
        }
        return stretches[arm.reach[0]] + stretches[arm.reach[1]] + stretches[arm.reach[2]] == 0;
    }

private:
    /// The search of a long chain stays quick, since its last angle is among the first tried.
    static constexpr std::size_t most_tries = 6;

    std::optional<Arm> last_turn(const Spot& point, const std::set<Id>& barred) {
        // The fewest uses come first, then the latest coordinate, then the latest angle.
        std::set<std::tuple<int, double, Id>, std::greater<>> order;
        for (const Id angle : angles_of(point)) {
            if (!barred.contains(angle)) {
                order.emplace(-uses_[angle], last_coordinate(angle), angle);
            }
        }
        std::size_t tries = 0;
        for (auto next = order.begin(); next != order.end() && tries < most_tries;
             ++next, ++tries) {
            const std::optional<Arm> arm = split(point, std::get<Id>(*next));
            if (arm && keeps_length(arm->reach)) {
                return arm;
            }
        }
        return std::nullopt;
    }

    /// The highest index of a coordinate in an angle, or −1.
    double last_coordinate(Id angle) {
        const auto [entry, is_new] = last_coordinates_.emplace(angle, -1);
        if (is_new) {
            for (const std::size_t coordinate : points_->coordinates_of({angle})) {
                entry->second = static_cast<double>(coordinate);
            }
        }
        return entry->second;
    }

    /// Nothing, unless the point is a polynomial in the angle's sine and cosine.
    std::optional<Arm> split(const Spot& point, Id angle) {
        Graph& graph = points_->graph();
        // Each node is rest + turn.
        std::vector<Id> rest(graph.size());
        std::vector<Id> turn(graph.size());
        for (const Id id : points_->nodes_of(point)) {
            const Node node = graph[id];
            const auto [a, b, c] = node.operands;
            if (PointGraph<>::is_circular(node) && a == angle) {
                turn[id] = id;
            } else if (turn[a] == Graph::zero && turn[b] == Graph::zero && turn[c] == Graph::zero) {
                rest[id] = id;
            } else if (node.op == Op::scale) {
                rest[id] = graph.scale(node.number, rest[a]);
                turn[id] = graph.scale(node.number, turn[a]);
            } else if (node.op == Op::add) {
                rest[id] = graph.add(rest[a], rest[b]);
                turn[id] = graph.add(turn[a], turn[b]);
            } else if (node.op == Op::multiply) {
                rest[id] = graph.multiply(rest[a], rest[b]);
                const Id first = graph.multiply(turn[a], b);
                turn[id] = graph.add(first, graph.multiply(rest[a], turn[b]));
            } else {
                return std::nullopt;
            }
        }
        const auto [x, y, z] = point;
        const Arm arm{{rest[x], rest[y], rest[z]}, {turn[x], turn[y], turn[z]}};
        return arm.reach == Spot{} ? std::nullopt : std::optional(arm);
    }

    bool keeps_length(const Spot& reach) const {
        const std::vector<Id> nodes = points_->nodes_of(reach);
        const double length = points_->values(nodes, 0)(reach).norm();
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            const double other = points_->values(nodes, 0, seed)(reach).norm();
            if (!(std::abs(other - length) <= tolerance::distinct * length)) {
                return false;
            }
        }
        return true;
    }

    PointGraph<>* points_;
    std::set<std::size_t> turning_;
    std::map<Id, int> uses_;
    std::map<Id, double> last_coordinates_;
};

} // namespace routh::detail::sketch
