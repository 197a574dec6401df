#pragma once

#include <routh/core/error.hpp>
#include <routh/drawing/detail/draw.hpp>
#include <routh/drawing/detail/picture/picture_writer.hpp>
#include <routh/drawing/detail/shapes/scene_maker.hpp>
#include <routh/io/detail/svg/outlines.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace routh::detail::sketch {

ROUTH_ENGINE
SpaceVector given_direction(const char* name, const Eigen::Vector3d& vector) {
    const SpaceVector direction{vector[0], vector[1], vector[2]};
    if (!direction.is_finite()) {
        fail("the drawing's ", name, " is (", direction.x, ", ", direction.y, ", ", direction.z,
             "); give a finite direction");
    }
    return direction;
}

ROUTH_ENGINE
Animation draw(const Dynamics& dynamics, const Samples& samples, const DrawingOptions& options) {
    const SpaceVector view = given_direction("view", options.view);
    const SpaceVector up = given_direction("up", options.up);
    if (!(options.playing_time >= 0) || !std::isfinite(options.playing_time)) {
        fail("the playing time is ", options.playing_time,
             "; give a positive one, or 0 for the default");
    }
    if (!(options.body_scale > 0) || !std::isfinite(options.body_scale)) {
        fail("body_scale is ", options.body_scale, "; give a positive factor");
    }
    if (samples.count == 0) {
        fail("the path has no samples; give one that simulate has returned");
    }
    const double playing_time =
        options.playing_time > 0
            ? options.playing_time
            : usual_playing_time(samples.times[samples.count - 1] - samples.times[0]);
    // No screen needs more than a hundred frames in a second.
    const auto most_frames =
        static_cast<std::size_t>(std::clamp(100 * playing_time + 1, 2.0, 601.0));

    SceneMaker<> maker(dynamics, samples, evenly_chosen(samples.count, most_frames));
    if (maker.is_empty()) {
        fail(no_parts);
    }
    maker.scale_boxes(options.body_scale);
    for (const Components& point : options.traces) {
        maker.trace(point);
    }
    const Scene scene = maker.scene(up, view.norm() > 0);
    return {.title = samples.count > 1 ? "Motion" : "Mechanism",
            .picture = PictureWriter<>(scene, view, playing_time).picture(options.shows_names)};
}

} // namespace routh::detail::sketch
