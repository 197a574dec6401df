#pragma once

#include <routh/drawing/detail/scene.hpp>
#include <routh/drawing/detail/shapes/blueprint.hpp>
#include <routh/drawing/detail/shapes/point_graph.hpp>
#include <routh/drawing/detail/shapes/skeleton.hpp>
#include <routh/drawing/detail/shapes/slides.hpp>
#include <routh/drawing/detail/shapes/solids.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/lexicographic.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// The blueprints of a mechanism's parts. A part without a place, such as an inertia or a torque,
/// has none.
template <class...>
class PartShapes {
public:
    PartShapes(const Description& description, PointGraph<>& points)
        : points_(&points), skeleton_(description, points), slides_(points, description.size) {
        for (const Part& part : description.parts) {
            begin(part);
            for (const Pose& pose : part.poses) {
                has_spatial_frames = has_spatial_frames || pose.dimension == 3;
            }
            if (is("body")) {
                skeleton_.hold(part.poses[0].origin, part);

            } else if (part.is_joint) {
                add_joint();
            } else {
                add_other();
            }
        }
        for (const Blueprint& bone : skeleton_.blueprints()) {
            keep(bone);
        }
        loose = skeleton_.loose();
        add_tracks();
        // These depend on the true solids, the links and the slides.
        for (const Part& part : description.parts) {
            begin(part);
            if (is("body")) {
                add_body();
            } else if ((is("spring") || is("damper")) && part.points.empty() &&
                       part.places.size() == 1) {
                add_stretch(is("spring") ? Form::spring : Form::damper);
            }
        }
    }

    std::vector<Blueprint> blueprints;
    /// See `Skeleton::loose`.
    std::vector<Spot> loose;
    bool has_spatial_frames = false;

private:
    /// A disc, sphere or ellipsoid that a part has given.
    struct TrueSolid {
        const Pose* pose;
        double radius;
    };

    void begin(const Part& part) {
        part_ = &part;
        name_ = part.name;
    }

    bool is(std::string_view kind) const { return part_->kind != nullptr && kind == part_->kind; }
    double number(std::size_t index) { return points_->number(part_->numbers[index]); }
    SpaceVector vector(std::size_t first) {
        return {number(first), number(first + 1), number(first + 2)};
    }
    Spot hold(const Triple& point) { return skeleton_.hold(point, *part_); }
    Spot direction(const Pose& pose, const SpaceVector& local) {
        return points_->combined(points_->axes_of(pose), local);
    }

    /// The part's name goes to its first shape.
    void add(Form form, std::vector<Spot> points, std::vector<Spot> axes = {},
             std::vector<double> numbers = {}) {
        keep({form, std::move(points), std::move(axes), std::move(numbers),
              std::exchange(name_, ""), part_});
    }

    /// Leaves out a shape that there is already, but not its name.
    void keep(const Blueprint& next) {
        if (known_.insert({{next.form, next.points}, {next.axes, next.numbers}}).second) {
            blueprints.push_back(next);
        } else if (!next.name.empty()) {
            blueprints.push_back({Form::tag, {next.points[0]}, {}, {}, next.name, next.part});
        }
    }

    void add_joint() {
        const Pose& own = part_->poses[0];
        const Pose& parent = part_->poses[1];
        const Spot place = points_->enter(own.origin);
        if (is("prismatic joint")) {
            add_slide(place, parent, vector(0));
            slides_.add({place, points_->enter(parent.origin), direction(parent, vector(0)),
                         points_->enter(part_->numbers[3])});
        } else if (is("rolling disc") || is("rolling sphere")) {
            add_roller(place);
        } else if (is("free joint")) {
            add(Form::tag, {place});
        } else {
            std::vector<Spot> axles;
            if (own.dimension == 3 && !is("ball joint")) {
                axles.push_back(direction(parent, vector(0)));
            }
            if (is("universal joint")) {
                axles.push_back(direction(own, vector(3)));
            }
            add(Form::pivot, {hold(parent.origin)}, axles);
        }
    }

    void add_other() {
        const std::vector<Pose>& poses = part_->poses;
        if (is("particle")) {
            add(Form::particle, {hold(part_->points[0])}, {}, {number(0)});
        } else if (is("spring") || is("damper")) {
            add_line(is("spring") ? Form::spring : Form::damper);
        } else if (is("rod") || is("tether")) {
            add_line(is("rod") ? Form::link : Form::rope);
        } else if (is("string")) {
            add_string();
        } else if (is("slider")) {
            add_slide(hold(poses[0].origin), poses[1], {1, 0, 0});
        } else if (is("pin") || is("hinge") || is("universal") || is("weld")) {
            add_closure();
        } else if (is("wheel") || (is("contact") && !poses.empty()) || is("rolling disc") ||
                   is("rolling sphere") || is("rolling ellipsoid")) {
            add_roller(hold(poses[0].origin));
        } else if (is("rolling contact")) {
            add_touching();
        }
    }

    void add_line(Form form, const std::vector<double>& radii = {}) {
        std::vector<Spot> route;
        route.reserve(part_->points.size());
        for (const Triple& point : part_->points) {
            route.push_back(hold(point));
        }
        if (route.size() > 1) {
            add(form, route, {}, radii);
        }
    }

    void add_string() {
        std::vector<double> radii(part_->poses.size());
        for (std::size_t i = 0; i < radii.size(); ++i) {
            radii[i] = number(i);
        }
        add_line(Form::rope, radii);
        for (std::size_t i = 0; i < radii.size(); ++i) {
            add_round(part_->poses[i], std::abs(radii[i]) * SpaceVector{1, 1, 1});
        }
    }

    /// A point that moves on a straight line and carries a link, as a cart does, gets a rail.
    void add_tracks() {
        for (const Spot& point : loose) {
            const std::optional<Slide> slide = slides_.add_if_straight(point);
            const auto is_carried = [&](const Blueprint& link) {
                return link.form == Form::link &&
                       (link.points[0] == point || link.points[1] == point);
            };
            if (slide && std::any_of(blueprints.begin(), blueprints.end(), is_carried)) {
                keep({Form::rail, {slide->origin, point}, {slide->along}, {0}});
            }
        }
    }

    void add_stretch(Form form) {
        if (const auto line = slides_.line_for(form, points_->enter(part_->places[0]))) {
            add(form, line->points, line->axes, line->numbers);
        }
    }

    /// A joint that closes a loop.
    void add_closure() {
        const Pose& own = part_->poses[0];
        std::vector<Spot> axles;
        if (is("hinge")) {
            axles = {direction(own, {0, 0, 1})};
        } else if (is("universal")) {
            axles = {direction(own, {0, 1, 0}), direction(part_->poses[1], {1, 0, 0})};
        }
        add(is("weld") ? Form::tag : Form::pivot, {hold(own.origin)}, axles);
        hold(is("pin") ? part_->points[0] : part_->poses[1].origin);
    }

    /// A rail that moves reaches to its frame's origin, where it is held.
    void add_slide(const Spot& slider, const Pose& guide, const SpaceVector& axis) {
        const Spot along = direction(guide, axis);
        const Spot origin = points_->enter(guide.origin);
        add(Form::slider, {slider}, {along});
        if (points_->is_fixed(origin) && points_->is_fixed(along)) {
            add(Form::rail, {origin, slider}, {along}, {0});
        } else {
            add(Form::rail, {origin, slider, hold(guide.origin)}, {along}, {0});
        }
    }

    /// A disc in the plane and an ellipsoid in space, about a frame's origin, unless it is a point.
    void add_round(const Pose& pose, const SpaceVector& radii) {
        if (radii.norm() == 0) {
            return;
        }
        std::vector<Spot> axes{direction(pose, {radii.x, 0, 0}), direction(pose, {0, radii.y, 0})};
        if (pose.dimension == 3) {
            axes.push_back(direction(pose, {0, 0, radii.z}));
        }
        add(pose.dimension == 3 ? Form::ellipsoid : Form::disc, {points_->enter(pose.origin)},
            axes);
        solids_.push_back({&pose, std::max({radii.x, radii.y, radii.z})});
    }

    /// A round solid, and the surface on which it rolls or bounces.
    void add_roller(const Spot& centre) {
        const Pose& own = part_->poses[0];
        const SpaceVector radii =
            is("rolling ellipsoid") ? vector(0) : number(0) * SpaceVector{1, 1, 1};
        if (is("rolling disc") && own.dimension == 3) {
            const SpaceVector spoke = radii.x * level_axis(vector(1));
            add(Form::disc, {centre},
                {direction(own, spoke), direction(own, vector(1).cross(spoke))});
            solids_.push_back({&own, radii.x});
        } else {
            add_round(own, radii);
        }
        add_surface(centre, std::max({radii.x, radii.y, radii.z}));
    }

    void add_surface(const Spot& visitor, double radius) {
        const Pose& pose = part_->poses[1];
        const std::array<Spot, 3> all = points_->axes_of(pose);
        const std::vector<Spot> axes(all.begin(), all.begin() + pose.dimension - 1);
        const Spot origin = points_->enter(pose.origin);
        if (!name_.empty()) {
            add(Form::tag, {visitor});
        }
        for (Blueprint& other : blueprints) {
            if (other.form == Form::surface && other.points[0] == origin && other.axes == axes) {
                other.points.push_back(visitor);
                other.numbers[0] = std::max(other.numbers[0], radius);
                return;
            }
        }
        add(Form::surface, {origin, visitor}, axes, {radius});
    }

    /// A general rolling contact tells no shape, but only where the body touches.
    void add_touching() {
        const Spot point = points_->enter(part_->points[0]);
        add(Form::pivot, {point});
        add(Form::radius, {points_->enter(part_->poses[0].origin), point});
    }

    /// Whether a frame's origin lies within a true solid that turns as it does.
    bool has_true_solid(const Pose& pose) {
        const SpaceVector centre = points_->at_start(points_->enter(pose.origin));
        return std::any_of(solids_.begin(), solids_.end(), [&](const TrueSolid& solid) {
            const Pose& other = *solid.pose;
            return (points_->at_start(points_->enter(other.origin)) - centre).norm() <
                       0.999 * solid.radius &&
                   skeleton_.carrier_of(other.origin) == skeleton_.carrier_of(pose.origin) &&
                   skeleton_.angles_of(other) == skeleton_.angles_of(pose);
        });
    }

    /// The longest link from a planar body's centre that turns with it, in its own axes. It is zero
    /// unless all such links lie on one line.
    SpaceVector longest_arm(const Spot& centre, const std::array<Spot, 3>& axes) {
        SpaceVector longest;
        for (const Blueprint& link : blueprints) {
            if (link.form != Form::link || (link.points[0] != centre && link.points[1] != centre)) {
                continue;
            }
            const auto local = [&](unsigned seed) {
                const SpaceVector arm = points_->at_start(link.points[1], seed) -
                                        points_->at_start(link.points[0], seed);
                return SpaceVector{arm.dot(points_->at_start(axes[0], seed)),
                                   arm.dot(points_->at_start(axes[1], seed)), 0};
            };
            const SpaceVector arm = local(0);
            if (!((local(1) - arm).norm() < tolerance::distinct * arm.norm())) {
                continue;
            }
            if (arm.unit_or_zero().cross(longest.unit_or_zero()).norm() > 0.3) {
                return {};
            }
            longest = arm.norm() > 1.001 * longest.norm() ? arm : longest;
        }
        return longest;
    }

    void add_body() {
        const Pose& pose = part_->poses[0];
        const Spot centre = points_->enter(pose.origin);
        const double mass = number(0);
        const double trace = pose.dimension == 2 ? number(1) : number(1) + number(5) + number(9);
        if (has_true_solid(pose) || (mass == 0 && trace == 0)) {
            add(Form::tag, {centre});
        } else if (!(trace / mass > 0 && std::isfinite(trace / mass))) {
            add(Form::particle, {centre}, {}, {mass});
        } else {
            const std::array<Spot, 3> axes = points_->axes_of(pose);
            const double per_mass = 1 / mass;
            const auto [a, b, c] =
                pose.dimension == 2
                    ? rectangle_of(trace / mass, longest_arm(centre, axes))
                    : box_of({per_mass * vector(1), per_mass * vector(4), per_mass * vector(7)});
            add(Form::box, {centre},
                {points_->combined(axes, a), points_->combined(axes, b),
                 points_->combined(axes, c)});
        }
    }

    PointGraph<>* points_;
    Skeleton<> skeleton_;
    Slides<> slides_;
    using Key = std::pair<std::pair<Form, std::vector<Spot>>,
                          std::pair<std::vector<Spot>, std::vector<double>>>;
    std::set<Key, Lexicographic> known_;
    std::vector<TrueSolid> solids_;
    // The part at hand, and its name until a shape has taken it.
    const Part* part_ = nullptr;
    std::string name_;
};

} // namespace routh::detail::sketch
