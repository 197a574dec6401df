#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/enclosure.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/features.hpp>
#include <routh/numerics/heap.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

namespace routh::detail {

/// Checks the steps of one motion against its `Features`.
///
/// Within a step, q follows Hermite's cubic and v a straight line. Bounds over the whole step clear
/// most watches, and the others are followed through it by bisection. Only values on the path can
/// shorten a step, so bounds that are too wide cost time but no steps. Away from any feature, the
/// watches are cleared on a box of states that lasts for many steps.
class FeatureSearch {
public:
    /// The features must outlive it.
    FeatureSearch(const Features& features, std::vector<double> parameters)
        : features_(&features), parameters_(std::move(parameters)),
          bounds_(features.measured.nodes().size()), pauses_(features.watches.size()) {
        for (const Node& node : features.measured.nodes()) {
            if (operand_count(node.op) == 0 && (node.inputs & moving_inputs) != 0) {
                box_.push_back({node});
            }
        }
    }

    /// 1 if no feature can hide within a step, and otherwise the part of it to take instead.
    double operator()(const Point& from, const Point& to) {
        from_ = from;
        to_ = to;
        from_.parameters = parameters_.data();
        longest_ = std::max(longest_, std::abs(to.time - from.time));
        if (is_in_box() || find_box()) {
            return 1;
        }
        for (std::size_t k = 0; k < bounds_.size(); ++k) {
            enclose_node(k, [this](const Node& leaf) { return on_path(leaf, 0, 1); });
        }
        suspects_.clear();
        for (std::size_t k = 0; k < pauses_.size(); ++k) {
            if (pauses_[k] > 0) {
                --pauses_[k];
            } else if (!is_cleared(features_->watches[k])) {
                suspects_.push_back(k);
            }
        }
        return suspects_.empty() ? 1 : follow_suspects();
    }

private:
    /// The numbers of a function's own scales that a step may cover, and to which one is cut. The
    /// stages of a step then come within e⁻⁴ of the top of a Gaussian.
    static constexpr double most_scales = 8;
    static constexpr double cut_scales = 3;
    /// The bisection's budget, which locates a few jumps to rounding.
    static constexpr int most_pieces = 600;
    /// The number of steps for which a search that has proved useless is not repeated.
    static constexpr int pause = 32;
    /// The number of points of a step at which an argument must agree to count as constant.
    static constexpr int constancy_samples = 8;
    static constexpr double most_box_steps = 1000;

    bool is_cleared(const Watch& watch) const {
        const Enclosure& bound = bounds_[watch.argument];
        return watch.is_smooth(bound.least(), bound.most(), most_scales, 0);
    }

    /// The bounds of q_i, v_i or t between two parts of the step.
    Enclosure on_path(const Node& leaf, double first, double last) const {
        const double middle = (first + last) / 2;
        const double half = (last - first) / 2;
        const double start = from_.value_of(leaf);
        const double change = to_.value_of(leaf) - start;
        if (leaf.op != Op::position) {
            return {start + middle * change, start + middle * change, half * change};
        }
        // q = q₀ + c₁ θ + c₂ θ² + c₃ θ³, expanded about the middle.
        const double step = to_.time - from_.time;
        const double c1 = step * from_.v[leaf.index()];
        const double c3 = c1 + step * to_.v[leaf.index()] - 2 * change;
        const double c2 = change - c1 - c3;
        const double centre = start + middle * (c1 + middle * (c2 + middle * c3));
        const double bend = (c2 + 3 * middle * c3) * half * half;
        const double twist = std::abs(c3) * half * half * half;
        return {centre + std::min(bend, 0.0) - twist, centre + std::max(bend, 0.0) + twist,
                (c1 + middle * (2 * c2 + 3 * middle * c3)) * half};
    }

    /// Bounds a node from its operands, or by `of_leaf` if it is q_i, v_i or t.
    template <class OfLeaf>
    void enclose_node(std::size_t k, const OfLeaf& of_leaf) {
        const Node& node = features_->measured.nodes()[k];
        if (operand_count(node.op) > 0) {
            const auto [a, b, c] = node.operands;
            bounds_[k] = enclose(node, bounds_[a], bounds_[b], bounds_[c]);
        } else if ((node.inputs & moving_inputs) != 0) {
            bounds_[k] = of_leaf(node);
        } else {
            bounds_[k] = {from_.value_of(node), from_.value_of(node)};
        }
    }

    /// The nodes that one needs, and itself, in ascending order.
    std::vector<Id> needed_by(Id last) const {
        std::vector<Id> needed;
        Heap waiting;
        for (waiting.push(last); !waiting.is_empty();) {
            needed.push_back(static_cast<Id>(waiting.pop()));
            const Node& node = features_->measured.nodes()[needed.back()];
            for (std::size_t k = 0; k < 3 && needed.back() != 0; ++k) {
                waiting.push(node.operands[k]);
            }
        }
        std::reverse(needed.begin(), needed.end());
        return needed;
    }

    bool is_in_box() const {
        return has_box_ && std::all_of(box_.begin(), box_.end(), [this](const Side& side) {
                   const Enclosure path = on_path(side.leaf, 0, 1);
                   return path.least() >= side.range.low && path.most() <= side.range.high;
               });
    }

    /// Tries to clear all watches on a box around the step. The box grows while that succeeds.
    bool find_box() {
        has_box_ = false;
        if (box_pause_ > 0) {
            --box_pause_;
            return false;
        }
        auto side = box_.begin();
        for (std::size_t k = 0; k < bounds_.size(); ++k) {
            enclose_node(k, [&](const Node& leaf) {
                const Enclosure path = on_path(leaf, 0, 1);
                // A coordinate that is turning will soon move as fast as before.
                side->stride = std::max(path.most() - path.least(), side->stride * 3 / 4);
                side->range = {path.least() - box_steps_ * side->stride,
                               path.most() + box_steps_ * side->stride};
                return side++->range;
            });
        }
        has_box_ = std::all_of(features_->watches.begin(), features_->watches.end(),
                               [this](const Watch& watch) { return is_cleared(watch); });
        box_pause_ = !has_box_ && box_steps_ <= 1 ? pause : 0;
        box_steps_ = std::clamp(box_steps_ * (has_box_ ? 1.25 : 0.5), 1.0, most_box_steps);
        return has_box_;
    }

    double follow_suspects() {
        shortest_ = rounding<double>() * std::max(std::abs(from_.time), longest_) /
                    std::abs(to_.time - from_.time);
        const std::vector<Measured> arguments = features_->measured(from_);
        jumps_.clear();
        double part = 1;
        for (const std::size_t k : suspects_) {
            part = std::min(part, follow(k, features_->watches[k].noise_from(arguments[k]), part));
        }
        // The error test sees one jump. With two, the step must end between them.
        double first = 1;
        for (const double jump : jumps_) {
            first = std::min(first, jump);
        }
        for (const double jump : jumps_) {
            part = jump > first + 4 * shortest_ ? std::min(part, (first + jump) / 2) : part;
        }
        return part;
    }

    /// A watch's argument at a part of the step, with its rounding.
    Measured argument_at(std::size_t k, double part) const {
        std::vector<double> q;
        std::vector<double> v;
        for (const Side& side : box_) {
            if (side.leaf.op != Op::time) {
                std::vector<double>& values = side.leaf.op == Op::position ? q : v;
                const std::size_t i = side.leaf.index();
                values.resize(std::max(values.size(), i + 1));
                values[i] = on_path(side.leaf, part, part).low;
            }
        }
        Point point = from_;
        point.q = q.data();
        point.v = v.data();
        point.time += part * (to_.time - from_.time);
        return features_->measured(point)[k];
    }

    /// Whether an argument keeps its value through the step, as terms that cancel identically do.
    /// Their bounds do not cancel, and would clear only the tiniest steps.
    bool is_constant(std::size_t k) const {
        const Measured last = argument_at(k, 1);
        for (int i = 0; i < constancy_samples; ++i) {
            // Multiples of the golden ratio fall in with no period.
            const Measured other = argument_at(k, std::fmod(i * std::numbers::phi, 1.0));
            if (std::abs(other.value - last.value) >
                rounding<double>() * (other.magnitude + last.magnitude)) {
                return false;
            }
        }
        return true;
    }

    /// Follows one watch up to a part of the step, and notes its jumps. Returns where its argument
    /// has moved too far or could be followed no further, or 1.
    double follow(std::size_t k, double noise, double end) {
        const Watch& watch = features_->watches[k];
        const std::vector<Id> needed = needed_by(watch.argument);
        const auto bound_on = [&](double first, double last) {
            for (const Id id : needed) {
                enclose_node(id, [&](const Node& leaf) { return on_path(leaf, first, last); });
            }
            return bounds_[watch.argument];
        };
        Enclosure seen = bound_on(0, 0);
        double reached = 0;
        double width = end;
        // The argument's rounding at the feature. A shallow crossing stays within it for many of
        // the shortest pieces, and no bisection can tell those apart.
        double grain = 0;
        const std::size_t earlier_jumps = jumps_.size();
        for (int pieces = 0; pieces < most_pieces; ++pieces) {
            const double next = std::min(reached + width, end);
            const Enclosure bound = bound_on(reached, next);
            const bool is_clear =
                bound.most() - bound.least() < grain ||
                watch.is_smooth(std::fmin(seen.low, bound.least()),
                                std::fmax(seen.high, bound.most()), most_scales, noise);
            if (!is_clear && width > shortest_) {
                width /= 2;
                continue;
            }
            if (!is_clear) {
                grain = watch.noise_from(argument_at(k, next));
            }
            const Enclosure value = bound_on(next, next);
            seen.include(value.low);
            const bool has_moved = !watch.is_smooth(seen.low, seen.high, cut_scales, noise);
            if (has_moved && watch.kind == Watch::Kind::jump) {
                jumps_.push_back(next);
                seen = value;
            } else if (has_moved) {
                return next + shortest_ < 1 ? next : 1;
            }
            if (next == end) {
                return 1;
            }
            reached = next;
            width *= 2;
        }
        if (is_constant(k)) {
            jumps_.resize(earlier_jumps);
            pauses_[k] = pause;
            return 1;
        }
        // Half of what was examined leaves the next search some budget to spare.
        return reached / 2;
    }

    /// The range of one leaf in the box, and how far it has lately moved in a step.
    struct Side {
        Node leaf;
        Enclosure range = {};
        double stride = 0;
    };

    const Features* features_;
    std::vector<double> parameters_;
    Point from_;
    Point to_;
    /// The longest step so far, and the part of this one that is lost in the rounding of the time.
    double longest_ = 0;
    double shortest_ = 0;
    std::vector<Enclosure> bounds_;
    /// The states on which all watches are cleared, and the number of steps that it is to last.
    std::vector<Side> box_;
    bool has_box_ = false;
    double box_steps_ = 4;
    int box_pause_ = 0;
    /// For each watch, the number of steps for which it is not followed.
    std::vector<int> pauses_;
    std::vector<std::size_t> suspects_;
    /// The parts of the step at which an argument passes a jump.
    std::vector<double> jumps_;
};

} // namespace routh::detail
