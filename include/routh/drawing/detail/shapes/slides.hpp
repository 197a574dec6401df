#pragma once

#include <routh/drawing/detail/shapes/blueprint.hpp>
#include <routh/drawing/detail/shapes/point_graph.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace routh::detail::sketch {

/// A point at origin + travel · along.
struct Slide {
    Spot point;
    Spot origin;
    Spot along;
    Id travel;
};

/// The points that move on straight lines. They give a place to a spring or a damper whose stretch
/// is, but for a constant and its sign, the travel of one or the difference of two.
template <class...>
class Slides {
public:
    Slides(PointGraph<>& points, std::size_t size) : points_(&points), size_(size) {}

    void add(const Slide& slide) { slides_.push_back(slide); }

    /// Adds a point if only one of its components moves, and returns its slide.
    std::optional<Slide> add_if_straight(const Spot& point) {
        for (std::size_t k = 0; k < 3; ++k) {
            Slide slide{point, point, {}, point[k]};
            slide.origin[k] = Graph::zero;
            slide.along[k] = Graph::one;
            if (points_->is_fixed(slide.origin) && !points_->is_fixed(point)) {
                add(slide);
                return slide;
            }
        }
        return std::nullopt;
    }

    std::optional<Blueprint> line_for(Form form, Id stretch) const {
        Graph& graph = points_->graph();
        if ((graph[stretch].inputs & moving_inputs) != input_bit(Op::position)) {
            return std::nullopt;
        }
        const std::vector<Id> forward = slopes(stretch);
        const std::vector<Id> backward = slopes(graph.scale(-1, stretch));
        const auto is_stretch = [&](Id travel) {
            const std::vector<Id> own = slopes(travel);
            return own == forward || own == backward;
        };
        // Only the few that move with one of its coordinates are paired.
        std::vector<Slide> near;
        for (const Slide& slide : slides_) {
            const auto coordinates = points_->coordinates_of({slide.travel});
            if (std::any_of(coordinates.begin(), coordinates.end(),
                            [&](std::size_t i) { return forward[i] != Graph::zero; })) {
                near.push_back(slide);
            }
        }
        for (std::size_t i = 0; i < near.size(); ++i) {
            if (is_stretch(near[i].travel)) {
                return to_wall(form, near[i]);
            }
            for (std::size_t j = 0; j < i; ++j) {
                if (near[i].along == near[j].along &&
                    is_stretch(graph.subtract(near[i].travel, near[j].travel))) {
                    return Blueprint{form, {near[j].point, near[i].point}};
                }
            }
        }
        return std::nullopt;
    }

private:
    std::vector<Id> slopes(Id value) const {
        return gradient(points_->graph(), {value}, {Graph::one}, Op::position, size_);
    }

    /// The wall is behind the first slide of a line, and ahead of any other.
    Blueprint to_wall(Form form, const Slide& slide) const {
        if (!points_->is_fixed(slide.origin) || !points_->is_fixed(slide.along)) {
            return {form, {slide.origin, slide.point}};
        }
        const auto first = std::find_if(slides_.begin(), slides_.end(), [&](const Slide& other) {
            return other.origin == slide.origin && other.along == slide.along;
        });
        return {form,
                {slide.origin, slide.point},
                {points_->scaled(first->point == slide.point ? 1 : -1, slide.along)},
                {0}};
    }

    PointGraph<>* points_;
    std::size_t size_;
    std::vector<Slide> slides_;
};

} // namespace routh::detail::sketch
