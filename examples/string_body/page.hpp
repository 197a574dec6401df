#pragma once

// What the program draws.

#include "../description.hpp"
#include "rotations.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace string_body {

/// An angle against the rate: a colour for each side, and dashes where it is unstable.
inline routh::Plot family_plot(const std::vector<Family>& families, const std::string& title,
                               const std::string& name, Eigen::Index coordinate) {
    routh::Plot plot{title, {"ω", "rad/s"}, {name, "rad"}};
    for (const auto& [side, branch] : families) {
        const std::vector<Point>& points = branch.points;
        for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
            const routh::Verdict verdict = points[first].stability.verdict;
            while (end < points.size() && points[end].stability.verdict == verdict) {
                ++end;
            }
            const auto count = static_cast<Eigen::Index>(std::min(end + 1, points.size()) - first);
            routh::Curve curve{
                side + " side, " + to_string(verdict), Eigen::VectorXd(count),
                Eigen::VectorXd(count),
                verdict == routh::Verdict::unstable ? routh::Stroke::dashed : routh::Stroke::solid,
                (side == "same" ? 0 : 1) + (verdict == routh::Verdict::linearly_stable ? 2 : 0)};
            for (Eigen::Index k = 0; k < count; ++k) {
                const Point& point = points[first + static_cast<std::size_t>(k)];
                curve.x[k] = point.value;
                curve.y[k] = point.state.q[coordinate];
            }
            if (std::any_of(plot.curves.begin(), plot.curves.end(),
                            [&](const auto& other) { return other.name == curve.name; })) {
                curve.name.clear();
            }
            plot.curves.push_back(curve);
        }
    }
    return plot;
}

inline routh::Page page_of(const routh::BodyOnStringParameters& body,
                           const routh::ParameterRange& rates,
                           const std::vector<Family>& families) {
    using description::words;
    const description::Description about{
        .model = "A body of revolution hangs by a point of its axis from a taut string, and both "
                 "turn steadily about the vertical at the rate ω. The string is tilted by α from "
                 "the downward vertical and the axis by φ, to the same side or to opposite ones.",
        .values = words("The mass is ", body.mass, " kg, the string is ", body.string_length,
                        " m long, and the centre of mass is ", body.knot_distance,
                        " m from the knot. The central moments of inertia are ",
                        body.transverse_inertia, " kg m² across the axis and ", body.axial_inertia,
                        " kg m² about it. g = ", body.gravity, " m/s²."),
        .start = words("The steady rotations at ω = ", rates.from,
                       " rad/s, sought from a grid of tilts."),
        .method = words("Each family is followed by continuation, down to ", rates.to,
                        " rad/s or until it reaches the vertical. Its stability is judged by the "
                        "energy at constant momenta, and otherwise by the poles.")};
    return about.page("The steady rotations of a body on a string",
                      {family_plot(families, "The string's tilt", "α", 0),
                       family_plot(families, "The axis's tilt", "φ", 2)});
}

} // namespace string_body
