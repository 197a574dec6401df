#pragma once

// A view that follows the bodies, for a mechanism that travels so far that they would be specks.

#include <routh/core/trajectory.hpp>
#include <routh/drawing/detail/picture/picture_writer.hpp>
#include <routh/drawing/detail/scene.hpp>
#include <routh/drawing/detail/shapes/scene_maker.hpp>
#include <routh/io/figures.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace answers {

namespace sketch = routh::detail::sketch;
using routh::detail::SpaceVector;

inline bool is_body(const sketch::Shape& shape) {
    using sketch::Form;
    return shape.form == Form::box || shape.form == Form::ellipsoid || shape.form == Form::disc;
}

inline bool has_mass(const sketch::Shape& shape) {
    return is_body(shape) || shape.form == sketch::Form::particle;
}

/// Half of a body's greatest length, and 0 for any other shape.
inline double radius_of(const sketch::Shape& shape) {
    double radius = 0;
    for (const SpaceVector& axis : shape.placements[0].axes) {
        radius = std::max(radius, axis.norm());
    }
    return is_body(shape) ? radius : 0;
}

/// Where the bodies and particles are: the middle of their box in each frame, and the greatest half
/// side of that box.
struct Crowd {
    explicit Crowd(const sketch::Scene& scene) {
        for (std::size_t frame = 0; frame < scene.times.size(); ++frame) {
            std::array<sketch::Interval, 3> box;
            for (const sketch::Shape& shape : scene.shapes) {
                if (has_mass(shape)) {
                    const SpaceVector& centre = shape.placements[frame].points[0];
                    box[0].include(centre.x, radius_of(shape));
                    box[1].include(centre.y, radius_of(shape));
                    box[2].include(centre.z, scene.is_planar ? 0 : radius_of(shape));
                }
            }
            middles.push_back({box[0].middle(), box[1].middle(), box[2].middle()});
            reach = std::max({reach, box[0].width() / 2, box[1].width() / 2, box[2].width() / 2});
        }
    }

    std::vector<SpaceVector> middles;
    double reach = 0;
};

/// Whether the largest body has under a twelfth of the scene's size, and a close-up would at least
/// double it. A lone body would only seem to stand still.
inline bool needs_close_up(const sketch::Scene& scene) {
    double largest = 0;
    int count = 0;
    for (const sketch::Shape& shape : scene.shapes) {
        largest = std::max(largest, 2 * radius_of(shape));
        count += has_mass(shape) ? 1 : 0;
    }
    const double size = sketch::size_of(scene);
    return count > 1 && largest > 0 && 12 * largest < size && 5 * Crowd(scene).reach < size;
}

/// The scene about the middle of its bodies. A line that leads far away is cut short, and what
/// stays behind is left out.
inline sketch::Scene close_up(sketch::Scene scene) {
    using sketch::Form;
    const Crowd crowd(scene);
    const double limit = 1.5 * crowd.reach;
    scene.traces.clear();
    std::erase_if(scene.shapes, [](const sketch::Shape& shape) {
        return shape.form == Form::ground || shape.form == Form::surface ||
               shape.form == Form::rail || shape.form == Form::support ||
               shape.form == Form::tracer || shape.form == Form::tag;
    });
    for (sketch::Shape& shape : scene.shapes) {
        for (std::size_t frame = 0; frame < shape.placements.size(); ++frame) {
            for (SpaceVector& point : shape.placements[frame].points) {
                point = point - crowd.middles[frame];
                const double distance =
                    std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
                point = distance > limit ? limit / distance * point : point;
            }
        }
    }
    return scene;
}

/// A motion in a view that follows the bodies, or nothing if they are large enough without.
inline std::optional<routh::Animation> close_up_animation(const routh::Lagrangian<>& system,
                                                          const routh::Trajectory<double>& path) {
    const Eigen::VectorXd times = path.times();
    const auto maker_with = [&](std::size_t frames) {
        const sketch::Samples samples{path.positions().data(), path.positions().outerStride(),
                                      times.data(), path.size()};
        return sketch::SceneMaker<>(routh::detail::dynamics_of(system), samples,
                                    sketch::evenly_chosen(path.size(), frames));
    };
    if (auto rough = maker_with(30); rough.is_empty() || !needs_close_up(rough.scene({}, false))) {
        return std::nullopt;
    }
    const sketch::Scene scene = close_up(maker_with(601).scene({}, false));
    return routh::Animation{.title = "Close-up, following the bodies",
                            .picture = sketch::PictureWriter<>(scene, {}, 10).picture(true)};
}

} // namespace answers
