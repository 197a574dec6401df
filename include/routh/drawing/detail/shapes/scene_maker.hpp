#pragma once

#include <routh/core/error.hpp>
#include <routh/drawing/detail/samples.hpp>
#include <routh/drawing/detail/scene.hpp>
#include <routh/drawing/detail/shapes/blueprint.hpp>
#include <routh/drawing/detail/shapes/kept_distances.hpp>
#include <routh/drawing/detail/shapes/part_shapes.hpp>
#include <routh/drawing/detail/shapes/point_graph.hpp>
#include <routh/drawing/detail/shapes/scenery.hpp>
#include <routh/drawing/detail/shapes/string_line.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// Places the shapes of a system's parts at some of the samples of a motion.
template <class...>
class SceneMaker {
public:
    SceneMaker(const Dynamics& dynamics, const Samples& samples, std::vector<std::size_t> frames)
        : description_(&dynamics.description()),
          points_(dynamics.model->recording, dynamics.parameters, samples),
          frames_(std::move(frames)) {
        PartShapes<> parts(*description_, points_);
        blueprints_ = std::move(parts.blueprints);
        is_planar_ = !parts.has_spatial_frames;
        RodSearch<>(*description_, points_, frames_).add_rods(parts.loose, blueprints_);
    }

    bool is_empty() const {
        return std::all_of(blueprints_.begin(), blueprints_.end(),
                           [](const Blueprint& plan) { return plan.form == Form::tag; });
    }

    void scale_boxes(double factor) {
        for (Blueprint& plan : blueprints_) {
            for (Spot& axis : plan.axes) {
                axis = plan.form == Form::box ? points_.scaled(factor, axis) : axis;
            }
        }
    }

    /// Throws `Error` if the point is another mechanism's, or no position.
    void trace(const Components& point) {
        require_own(*description_, {point.entries().begin(), point.entries().end()});
        const Spot spot = points_.enter(point.entries());
        if ((points_.inputs_of(spot) & moving_inputs &
             ~(input_bit(Op::position) | input_bit(Op::time))) != 0) {
            fail(
                "a trace depends on a velocity or a multiplier; give a point, as a function of the "
                "coordinates and the time");
        }
        blueprints_.push_back({Form::tracer, {spot}});
    }

    /// If `up` is zero it is against gravity. A mechanism in the plane is put into space if that
    /// is asked for, or `up` leaves the plane.
    Scene scene(const SpaceVector& up, bool is_in_space) {
        Scene scene;
        const auto is_level = [](const Spot& spot) { return spot[2] == Graph::zero; };
        const bool is_flat =
            is_planar_ &&
            std::all_of(blueprints_.begin(), blueprints_.end(), [&](const Blueprint& shape) {
                return std::all_of(shape.points.begin(), shape.points.end(), is_level);
            });
        const SpaceVector gravity = points_.at_start(points_.enter(description_->gravity));
        const SpaceVector usual = is_flat ? SpaceVector{0, 1, 0} : SpaceVector{0, 0, 1};
        const SpaceVector natural =
            gravity.norm() > 0 && gravity.is_finite() ? -1 * gravity : usual;
        scene.up = (up.norm() > 0 ? up : natural).unit_or_zero();
        scene.is_planar = is_flat && !is_in_space && scene.up.z == 0;
        for (const std::size_t frame : frames_) {
            scene.times.push_back(points_.samples().times[frame]);
        }

        std::vector<Shape> shapes = placed();
        std::vector<Guide> guides;
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            const Blueprint& plan = blueprints_[i];
            if (is_guide(plan)) {
                guides.push_back({std::move(shapes[i]), plan.numbers[0]});
            } else {
                finish(plan, shapes[i]);
                scene.shapes.push_back(std::move(shapes[i]));
            }
            if (plan.form == Form::tracer) {
                scene.traces.push_back(path_of(plan));
            }
        }
        tidy_links(scene);
        add_scenery(scene, guides);
        return scene;
    }

private:
    static constexpr std::size_t most_trace_points = 6000;

    /// Throws `Error`, naming the part, unless the point is finite.
    SpaceVector checked(const SpaceVector& point, const Blueprint& plan, std::size_t sample) const {
        if (!point.is_finite()) {
            const Part* const part = plan.part;
            const char* const unowned = plan.form == Form::tracer ? "trace" : "link";
            fail("the ", part == nullptr ? unowned : part->kind,
                 part == nullptr || part->name.empty() ? "" : " \"" + part->name + '"',
                 " has no finite position at t = ", points_.samples().times[sample],
                 " s; draw only states in which it has one");
        }
        return point;
    }

    /// A support also gets the other ends of the lines that meet at it.
    std::vector<Spot> points_of(const Blueprint& plan) const {
        std::vector<Spot> points = plan.points;
        for (std::size_t k = 0; plan.form == Form::support && k < blueprints_.size(); ++k) {
            const std::vector<Spot>& line = blueprints_[k].points;
            for (std::size_t i = 1; is_line(blueprints_[k].form) && i < line.size(); ++i) {
                if (line[i - 1] == points[0] || line[i] == points[0]) {
                    points.push_back(line[i] == points[0] ? line[i - 1] : line[i]);
                }
            }
        }
        return points;
    }

    /// A shape for each blueprint, with the values of its points and axes.
    std::vector<Shape> placed() {
        std::vector<Shape> shapes;
        std::vector<std::vector<Spot>> spots;
        std::vector<Id> outputs;
        for (const Blueprint& plan : blueprints_) {
            shapes.push_back({plan.form, plan.name});
            spots.push_back(points_of(plan));
            for (const std::vector<Spot>* const list : {&plan.points, &plan.axes}) {
                for (const Spot& spot : *list) {
                    outputs.insert(outputs.end(), spot.begin(), spot.end());
                }
            }
        }
        const std::vector<Id> nodes = points_.graph().needed_by(outputs);
        for (const std::size_t frame : frames_) {
            const NodeValues values = points_.values(nodes, frame);
            for (std::size_t i = 0; i < shapes.size(); ++i) {
                Placement& at = shapes[i].placements.emplace_back();
                for (const Spot& spot : spots[i]) {
                    at.points.push_back(checked(values(spot), blueprints_[i], frame));
                }
                for (const Spot& spot : blueprints_[i].axes) {
                    at.axes.push_back(checked(values(spot), blueprints_[i], frame));
                }
            }
        }
        return shapes;
    }

    void finish(const Blueprint& plan, Shape& shape) const {
        if (plan.form == Form::rope && !plan.numbers.empty()) {
            StringLine<> line(plan.numbers);
            for (Placement& at : shape.placements) {
                at.points = line.through(at.points);
            }
        }
        for (std::size_t k = 0; plan.form == Form::particle && k < blueprints_.size(); ++k) {
            const Blueprint& other = blueprints_[k];
            if (other.form == Form::particle && other.numbers[0] > plan.numbers[0]) {
                shape.weight = std::min(shape.weight, plan.numbers[0] / other.numbers[0]);
            }
        }
    }

    std::vector<SpaceVector> path_of(const Blueprint& tracer) const {
        const std::vector<Id> nodes = points_.nodes_of(tracer.points[0]);
        std::vector<SpaceVector> path;
        for (const std::size_t sample : evenly_chosen(points_.samples().count, most_trace_points)) {
            path.push_back(
                checked(points_.values(nodes, sample)(tracer.points[0]), tracer, sample));
        }
        return path;
    }

    /// A link without a length is left out, and one whose length changes is no rigid link.
    static void tidy_links(Scene& scene) {
        const double size = size_of(scene);
        for (Shape& shape : scene.shapes) {
            if (shape.form != Form::link) {
                continue;
            }
            Interval length;
            for (const Placement& at : shape.placements) {
                length.include((at.points[1] - at.points[0]).norm());
            }
            if (length.high <= tolerance::distinct * size) {
                shape.form = Form::tag;
            } else if (length.width() > 0.01 * length.high) {
                shape.form = Form::radius;
            }
        }
        std::erase_if(scene.shapes, [](const Shape& shape) {
            return shape.form == Form::tag && shape.name.empty();
        });
    }

    const Description* description_;
    PointGraph<> points_;
    std::vector<std::size_t> frames_;
    std::vector<Blueprint> blueprints_;
    bool is_planar_;
};

} // namespace routh::detail::sketch
