#pragma once

// What the program draws.

#include "../description.hpp"
#include "picture.hpp"
#include "run.hpp"
#include "words.hpp"

#include <routh/io/plots.hpp>

#include <string>

namespace pulley {

inline std::string method_in_words(const std::string& method) {
    if (method == "rk4") {
        return "The classical Runge-Kutta method of order 4, with one step for each sample";
    }
    if (method == "dopri5") {
        return "Adaptive Dormand-Prince steps with a tolerance of 1e-10";
    }
    if (method == "bulirsch_stoer") {
        return "Bulirsch and Stoer's extrapolation with a tolerance of 1e-12";
    }
    return method == "verlet" ? "The velocity Verlet method, with one step for each sample"
                              : "The exact solution of the linear equations, as a sum of modes";
}

inline description::Description description_of(const Settings& settings) {
    using description::words;
    const auto& [cylinder_mass, m, a, k1, k2, g] = settings.parameters;
    const auto& [q, v] = settings.start;
    const std::string rates = v.isZero(0)
                                  ? "At rest"
                                  : words("With the rates x1′ = ", v[0], " m/s, x2′ = ", v[1],
                                          " m/s and φ′ = ", v[2], " rad/s");
    return {words(mechanism_in_words, ' ', in_words(settings.variant).explanation),
            words("M = ", cylinder_mass, " kg, m = ", m, " kg, a = ", a, " m, k1 = ", k1,
                  " N/m, k2 = ", k2, " N/m and g = ", g, " m/s²."),
            words(rates, ", at x1 = ", q[0], " m, x2 = ", q[1], " m and φ = ", q[2], " rad."),
            words(method_in_words(settings.method), ", for ", settings.duration,
                  " s, sampled every ", settings.step, " s.")};
}

inline routh::Page page_of(const Settings& settings, const Run& run) {
    routh::Plot stretches = routh::time_history(run.system, run.path, {0, 1}, "m");
    stretches.title = "Stretches";
    stretches.y.name = "stretch";
    routh::Plot rotation = routh::time_history(run.system, run.path, {2}, "rad");
    rotation.title = "Rotation";
    rotation.y.name = rotation.curves[0].name = "φ";
    rotation.curves[0].colour = 4;
    rotation.curves.push_back({"φ from the momentum", run.path.times(),
                               predicted_rotation(run.system, run.path), routh::Stroke::dotted, 6});
    const Picture picture(settings.parameters.drum_radius, run.path);
    const auto points = [&](const auto& state, double /*t*/) { return picture.points(state.q); };
    routh::Animation motion = routh::animation(run.path, points, Picture::links());
    motion.view = picture.view;
    motion.title += picture.is_to_scale() ? "" : ", with the wheel enlarged";
    return description_of(settings).page(
        std::string("The stepped pulley: ") + in_words(settings.variant).name,
        {stretches, rotation, routh::energy_plot(run.system, run.path), motion});
}

} // namespace pulley
