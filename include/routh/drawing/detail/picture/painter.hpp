#pragma once

#include <routh/drawing/detail/picture/camera.hpp>
#include <routh/drawing/detail/picture/passage.hpp>
#include <routh/drawing/detail/picture/symbols.hpp>
#include <routh/drawing/detail/samples.hpp>
#include <routh/drawing/detail/scene.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/io/detail/svg/svg_text.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// One SVG path.
struct Mark {
    /// Marks are painted from the least to the greatest.
    double nearness;
    /// Its outline, fill, stroke and the stroke's width.
    std::array<std::string, 4> attributes;
};

/// Turns the shapes at one time into flat marks. Each shape gives the same number at every time.
template <class...>
class Painter {
public:
    /// With `morphs`, no outline changes its meaning from one time to the next.
    Painter(const Scene& scene, const Camera<>& camera, bool morphs)
        : scene_(&scene), camera_(&camera), morphs_(morphs) {
        for (const Shape& shape : scene.shapes) {
            ground_ = shape.form == Form::ground ? &shape : ground_;
            if (shape.form == Form::link && !morphs && !scene.is_planar) {
                if (const Shape* const solid = most_pierced(scene, shape)) {
                    pierced_[&shape] = solid;
                }
            }
        }
    }

    std::vector<Mark> marks_at(std::size_t frame) {
        frame_ = frame;
        solids_ = 0;
        tracers_ = 0;
        marks_.clear();
        for (const Shape& shape : scene_->shapes) {
            shape_ = &shape;
            paint(shape.placements[frame]);
            if (ground_ != nullptr) {
                cast_shadow(shape.placements[frame]);
            }
        }
        return marks_;
    }

    /// The whole path of a tracer.
    std::string trace(std::size_t index) const {
        std::vector<Pixel> corners;
        for (const SpaceVector& point : scene_->traces[index]) {
            if (corners.empty() || std::abs(place(point) - corners.back()) > 1.5) {
                corners.push_back(place(point));
            }
        }
        return svg_path(polyline(corners),
                        R"(fill="none" stroke-width="1.2" stroke-opacity="0.7" stroke=")" +
                            trace_colour(index) + '"');
    }

private:
    static constexpr double backdrop = -1e6;
    static constexpr const char* ink = "#444";
    /// Among more shapes than this, the axles of pivots would hide the bodies.
    static constexpr std::size_t most_with_axles = 80;

    static std::string trace_colour(std::size_t index) { return palette(index + 3); }

    /// A colour "#rrggbb" with a share of white, as "#rgb".
    static std::string paled(const std::string& colour, double white) {
        std::string pale = "#";
        for (std::size_t at = 1; at < 7; at += 2) {
            const double level = std::stoi(colour.substr(at, 2), nullptr, 16) / 17.0;
            pale += "0123456789abcdef"[std::lround(level + white * (15 - level))];
        }
        return pale;
    }

    /// The palette without its black, and without the particles' red.
    std::string next_colour() {
        const std::size_t place = solids_++ % 5;
        return palette(place == 0 ? 0 : 1 + place);
    }

    Pixel place(const SpaceVector& point) const { return camera_->place(point); }
    Pixel step(const SpaceVector& vector) const { return camera_->step(vector); }

    /// In space, the forms' order only settles ties.
    double nearness(const SpaceVector& point) const {
        return camera_->nearness(point) + 0.3 * static_cast<int>(shape_->form);
    }

    void add(double near, std::string outline, std::string fill, std::string stroke,
             const char* width) {
        marks_.push_back({near, {std::move(outline), std::move(fill), std::move(stroke), width}});
    }

    /// A line lies behind whatever is at either of its ends.
    void add_line(const std::vector<SpaceVector>& points, std::string outline, const char* stroke,
                  const char* width) {
        add(std::min(nearness(points.front()), nearness(points.back())), std::move(outline), "none",
            stroke, width);
    }

    std::string through(const std::vector<SpaceVector>& points) const {
        std::vector<Pixel> corners;
        corners.reserve(points.size());
        for (const SpaceVector& point : points) {
            corners.push_back(place(point));
        }
        return polyline(corners);
    }

    double particle_radius() const { return std::max(5.0, 11 * std::cbrt(shape_->weight)); }

    void paint(const Placement& at) {
        const Pixel first = place(at.points.front());
        const Pixel last = place(at.points.back());
        const double near = nearness(at.points.front());
        switch (shape_->form) {
        case Form::ground:
        case Form::surface: paint_surface(at); break;
        case Form::rail: add_line(at.points, line_outline(first, last), "#aaa", "3"); break;
        case Form::support: add(near, trestle(first, to_wall()), "none", ink, "1.5"); break;
        case Form::box: paint_box(at); break;
        case Form::ellipsoid: paint_ellipsoid(at); break;
        case Form::disc: paint_disc(at); break;
        case Form::radius: add_line(at.points, line_outline(first, last), "#999", "1"); break;
        case Form::rope: add_line(at.points, through(at.points), ink, "1.5"); break;
        case Form::spring: add_line(at.points, spring_outline(first, last), "#009e73", "2"); break;
        case Form::damper:
            add_line(at.points, dashpot(first, last, is_beside_spring() ? 20 : 0), "#0072b2", "2");
            break;
        case Form::link: paint_link(at.points[0], at.points[1]); break;
        case Form::slider: {
            const Pixel along = heading_of(camera_->heading(at.axes[0]));
            add(near, parallelogram(first, 11.0 * along, Pixel(0, 6) * along), "#fff", ink, "1.5");
            break;
        }
        case Form::pivot: paint_pivot(at); break;
        case Form::particle:
            add(near, circle_outline(first, particle_radius()), "#d55e00", "#fff", "1.5");
            break;
        case Form::tag: break;
        case Form::tracer:
            add(near, circle_outline(first, 3.5), trace_colour(tracers_++), "#fff", "1");
            break;
        }
    }

    /// Whether a spring has the same ends as the shape at hand.
    bool is_beside_spring() const {
        const std::vector<SpaceVector>& own = shape_->placements[0].points;
        return std::any_of(scene_->shapes.begin(), scene_->shapes.end(), [&](const Shape& other) {
            const std::vector<SpaceVector>& ends = other.placements[0].points;
            return other.form == Form::spring &&
                   std::abs(step(ends[0] + ends[1] - own[0] - own[1])) < 1;
        });
    }

    /// The side of a support that is away from what it holds: below or above, unless that stays
    /// far to one side.
    Pixel to_wall() const {
        Pixel away = 0;
        double count = 0;
        for (const std::size_t k : evenly_chosen(shape_->placements.size(), 25)) {
            const std::vector<SpaceVector>& points = shape_->placements[k].points;
            for (std::size_t i = 1; i < points.size(); ++i, ++count) {
                const Pixel arm = step(points[0] - points[i]);
                away += std::abs(arm) > 0.01 ? heading_of(arm) : 0;
            }
        }
        if (std::abs(away.real()) > 0.93 * count) {
            return away.real() > 0 ? 1 : -1;
        }
        return {0, away.imag() < -0.23 * count ? -1.0 : 1.0};
    }

    void paint_surface(const Placement& at) {
        const Pixel centre = place(at.points[0]);
        const Pixel a = step(at.axes[0]);
        if (at.axes.size() == 1) {
            const double length = std::abs(step(shape_->placements[0].axes[0]));
            add(backdrop, hatched(centre - a, centre + a, 1 + static_cast<int>(length / 6)), "none",
                ink, "1.5");
            return;
        }
        const std::vector<SpaceVector>& sides = shape_->placements[0].axes;
        const double cell = std::max(sides[0].norm(), sides[1].norm()) / 10;
        const auto cells = [cell](const SpaceVector& side) {
            return static_cast<int>(side.norm() / cell + 0.51);
        };
        const Pixel b = step(at.axes[1]);
        const bool is_ground = shape_ == ground_;
        add(is_ground ? 3 * backdrop : backdrop,
            parallelogram(centre, a, b) + grid(centre, a, b, cells(sides[0]), cells(sides[1])),
            is_ground ? "#f6f6f6" : "none", is_ground ? "#ccc" : "#89a", "1");
    }

    /// Each face that can be seen. All six have different tints, so that a half turn shows.
    void paint_box(const Placement& at) {
        const std::string colour = next_colour();
        const double near = nearness(at.points[0]);
        for (std::size_t k = scene_->is_planar ? 2 : 0; k < 3; ++k) {
            const SpaceVector& a = at.axes[(k + 1) % 3];
            const SpaceVector& b = at.axes[(k + 2) % 3];
            const bool is_front = at.axes[k].dot(camera_->eye()) >= 0;
            const double white =
                0.15 + 0.22 * static_cast<double>(k) + (is_front || morphs_ ? 0 : 0.25);
            const SpaceVector middle = at.points[0] + (is_front ? 1 : -1) * at.axes[k];
            add(near, parallelogram(place(middle), step(a), step(b)), paled(colour, white),
                paled(colour, 0), "1");
        }
    }

    /// Its silhouette, and the near halves of its three equators.
    void paint_ellipsoid(const Placement& at) {
        const std::string colour = next_colour();
        const double near = nearness(at.points[0]);
        const Pixel centre = place(at.points[0]);
        add(near, silhouette(centre, {step(at.axes[0]), step(at.axes[1]), step(at.axes[2])}),
            paled(colour, 0.65), paled(colour, 0), "1.5");
        for (std::size_t k = 0; k < 3; ++k) {
            const SpaceVector& a = at.axes[(k + 1) % 3];
            const SpaceVector& b = at.axes[(k + 2) % 3];
            // The angle on the equator at which the normal points most nearly to the eye.
            const double angle = std::atan2(b.unit_or_zero().dot(camera_->eye()) * a.norm(),
                                            a.unit_or_zero().dot(camera_->eye()) * b.norm());
            const double c = std::cos(angle);
            const double s = std::sin(angle);
            add(near, ellipse(centre, step(s * a - c * b), step(c * a + s * b), 2), "none",
                k == 1 ? "#d50" : paled(colour, 0), "1.5");
        }
    }

    void paint_disc(const Placement& at) {
        const std::string colour = next_colour();
        // Of two discs about one centre, the smaller is in front.
        const Pixel a = step(at.axes[0]);
        const double near = nearness(at.points[0]) - (scene_->is_planar ? std::abs(a) / 2000 : 0);
        const Pixel centre = place(at.points[0]);
        add(near, silhouette(centre, {a, step(at.axes[1])}) + line_outline(centre, centre + a),
            paled(colour, 0.7), paled(colour, 0), "2");
    }

    /// In space, what lies within a solid is left out, so that no order of painting can show it.
    void paint_link(const SpaceVector& a, const SpaceVector& b) {
        const auto piece = [&](const SpaceVector& from, const SpaceVector& to) {
            const bool is_seen = morphs_ || std::abs(step(to - from)) > 0.3;
            add_line({from, to}, is_seen ? through({from, to}) : "M0 0", ink, "3.5");
        };
        const auto solid = pierced_.find(shape_);
        if (solid == pierced_.end()) {
            piece(a, b);
            return;
        }
        const auto [in, out] = passage(a, b, *solid->second, frame_);
        piece(a, a + in * (b - a));
        piece(a + out * (b - a), b);
    }

    void paint_pivot(const Placement& at) {
        const Pixel centre = place(at.points[0]);
        std::string axles;
        for (const SpaceVector& axis : at.axes) {
            const Pixel half = 12.0 * camera_->heading(axis);
            axles += line_outline(centre - half, centre + half);
        }
        if (!axles.empty() && scene_->shapes.size() <= most_with_axles) {
            add(nearness(at.points[0]), axles, "none", "#888", "5");
        }
        add(nearness(at.points[0]), circle_outline(centre, 4), "#fff", ink, "1.5");
    }

    /// The shadow on the ground of a light that is straight above.
    void cast_shadow(const Placement& at) {
        const SpaceVector& level = ground_->placements[0].points[0];
        Placement flat;
        std::vector<Pixel> axes;
        for (const SpaceVector& point : at.points) {
            flat.points.push_back(level + (point - level).normal_to(scene_->up));
        }
        axes.reserve(at.axes.size());
        for (const SpaceVector& axis : at.axes) {
            axes.push_back(step(axis.normal_to(scene_->up)));
        }
        const Pixel centre = place(flat.points[0]);
        const auto shade = [&](const std::string& outline, const char* fill, const char* width) {
            add(2 * backdrop, outline, fill, "#d4d4d4", width);
        };
        const Form form = shape_->form;
        if (form == Form::box && !morphs_) {
            shade(hexagon(centre, {axes[0], axes[1], axes[2]}), "#d4d4d4", "2");
        } else if (form == Form::ellipsoid || form == Form::disc) {
            shade(silhouette(centre, axes), "#d4d4d4", "3");
        } else if (form == Form::particle) {
            const SpaceVector along = particle_radius() * level_axis(scene_->up);
            shade(
                ellipse(centre, camera_->heading(along), camera_->heading(scene_->up.cross(along))),
                "#d4d4d4", "1");
        } else if (form >= Form::rope && form <= Form::link) {
            shade(through(flat.points), "none", "3");
        }
    }

    const Scene* scene_;
    const Camera<>* camera_;
    bool morphs_;
    const Shape* ground_ = nullptr;
    /// The solid through which a link passes.
    std::map<const Shape*, const Shape*> pierced_;
    // The frame and the shape at hand, and what has been painted of that frame.
    std::size_t frame_ = 0;
    const Shape* shape_ = nullptr;
    std::size_t solids_ = 0;
    std::size_t tracers_ = 0;
    std::vector<Mark> marks_;
};

} // namespace routh::detail::sketch
