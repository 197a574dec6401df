#pragma once

// What the program draws.

#include "picture.hpp"
#include "run.hpp"

#include <routh/io/plots.hpp>

namespace pulley {

inline routh::Page page_of(const Settings& settings, const Run& run) {
    routh::Plot stretches = routh::time_history(run.system, run.path, {0, 1}, "m");
    stretches.title = "Stretches";
    stretches.y.name = "stretch";
    routh::Plot rotation = routh::time_history(run.system, run.path, {2}, "rad");
    rotation.title = "Rotation";
    rotation.curves[0].colour = 4;
    rotation.curves.push_back({"phi from the momentum", run.path.times(),
                               predicted_rotation(run.system, run.path), routh::Stroke::dotted, 6});
    const Picture picture(settings.parameters.drum_radius, run.path);
    const auto points = [&](const auto& state, double /*t*/) { return picture.points(state.q); };
    return {"The stepped pulley (" + to_string(settings.variant) + ")",
            {stretches, rotation, routh::energy_plot(run.system, run.path),
             routh::animation(run.path, points, Picture::links())}};
}

} // namespace pulley
