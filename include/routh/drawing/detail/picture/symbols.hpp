#pragma once

#include <routh/io/detail/svg/outlines.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <string>
#include <vector>

// Outlines in pixels. Each has the same commands whatever its arguments, so that a browser can
// pass smoothly from one frame to the next.

namespace routh::detail::sketch {

/// The unit vector along a step, or along x if that is too short to be seen.
inline Pixel heading_of(const Pixel& step) {
    return std::abs(step) > 0.01 ? step / std::abs(step) : 1;
}

template <class...>
std::string polyline(const std::vector<Pixel>& corners) {
    std::string outline;
    for (const Pixel& corner : corners) {
        outline += (outline.empty() ? 'M' : ' ') + pixels(corner);
    }
    return outline;
}

/// The points centre ± a ± b.
template <class...>
std::string parallelogram(const Pixel& centre, const Pixel& a, const Pixel& b) {
    return 'M' + pixels(centre - a - b) + 'l' + pixels(2.0 * a) + ' ' + pixels(2.0 * b) + ' ' +
           pixels(-2.0 * a) + 'z';
}

/// The points centre ± a ± b ± c, of which the outer six are a zonogon.
template <class...>
std::string hexagon(const Pixel& centre, std::array<Pixel, 3> sides) {
    for (Pixel& side : sides) {
        side *= side.imag() < 0 ? -1 : 1;
    }
    const auto angle = [](const Pixel& side) { return std::abs(std::arg(side)); };
    std::sort(sides.begin(), sides.end(),
              [&](const Pixel& a, const Pixel& b) { return angle(a) < angle(b); });
    const auto [a, b, c] = sides;
    return polyline({centre - a - b - c, centre + a - b - c, centre + a + b - c, centre + a + b + c,
                     centre - a + b + c, centre - a - b + c}) +
           'z';
}

/// centre + a cos s + b sin s from s = 0 on, with a cubic Bézier curve for each quarter of a turn.
template <class...>
std::string ellipse(const Pixel& centre, Pixel a, Pixel b, int quarters = 4) {
    constexpr double handle = 0.5523;
    std::string outline = 'M' + pixels(centre + a) + 'C' + pixels(centre + a + handle * b);
    for (int k = 0; k < quarters; ++k) {
        outline +=
            (k == 0 ? ' ' : 'S') + pixels(centre + b + handle * a) + ' ' + pixels(centre + b);
        const Pixel next = -a;
        a = b;
        b = next;
    }
    return outline;
}

/// The edge of the image of an ellipsoid, whose semi-axes have these images A. Its conjugate radii
/// are the columns of the Cholesky factor of A Aᵀ.
template <class...>
std::string silhouette(const Pixel& centre, const std::vector<Pixel>& axes) {
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (const Pixel& axis : axes) {
        xx += axis.real() * axis.real();
        xy += axis.real() * axis.imag();
        yy += axis.imag() * axis.imag();
    }
    const Pixel first = xx > 0 ? Pixel(xx, xy) / std::sqrt(xx) : 0;
    return ellipse(centre, first, {0, std::sqrt(std::max(0.0, yy - first.imag() * first.imag()))});
}

/// A piston in its cylinder, which may stand some pixels aside.
template <class...>
std::string dashpot(const Pixel& a, const Pixel& b, double aside) {
    const Pixel side = Pixel(0, 6) * heading_of(b - a);
    const auto at = [&](double share) { return a + share * (b - a) + aside / 6 * side; };
    const auto end = [&](double share) { return a + share * (b - a); };
    return polyline({a, end(0.08), at(0.08), at(0.35)}) +
           polyline({at(0.65) + side, at(0.35) + side, at(0.35) - side, at(0.65) - side}) +
           line_outline(at(0.52) + 0.6 * side, at(0.52) - 0.6 * side) +
           polyline({at(0.52), at(0.92), end(0.92), b});
}

/// A line with strokes on its right-hand side, as it is seen, going from a to b.
template <class...>
std::string hatched(const Pixel& a, const Pixel& b, int strokes) {
    const std::string stroke = 'l' + pixels(Pixel(-6, 7) * heading_of(b - a));
    std::string outline = line_outline(a, b);
    for (int k = 1; k <= strokes; ++k) {
        outline += 'M' + pixels(a + (b - a) * (static_cast<double>(k) / strokes)) + stroke;
    }
    return outline;
}

/// A triangle from a point to a wall that lies in the direction of a unit vector.
template <class...>
std::string trestle(const Pixel& point, const Pixel& to_wall) {
    const auto at = [&](double side) { return point + Pixel(14, side) * to_wall; };
    return polyline({at(8), point, at(-8)}) + hatched(at(16), at(-16), 5);
}

/// The lines that divide centre ± a ± b into cells.
template <class...>
std::string grid(const Pixel& centre, const Pixel& a, const Pixel& b, int cells_along_a,
                 int cells_along_b) {
    std::string outline;
    const auto rule = [&](const Pixel& along, const Pixel& across, int cells) {
        for (int k = 1; k < cells; ++k) {
            const Pixel middle = centre + (2.0 * k / cells - 1) * along;
            outline += line_outline(middle - across, middle + across);
        }
    };
    rule(a, b, cells_along_a);
    rule(b, a, cells_along_b);
    return outline;
}

} // namespace routh::detail::sketch
