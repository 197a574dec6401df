#pragma once

#include <routh/io/detail/svg/svg_text.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <string>

// What all pictures of mechanisms share. An outline is the data of an SVG path.

namespace routh::detail {

/// x + i y.
using Pixel = std::complex<double>;

/// The size in pixels of a picture of something with this width and height. It is narrow enough for
/// its text to keep 12 pixels when it is shrunk to 335.
struct PictureSize {
    PictureSize(double across, double up) {
        constexpr double margin = 40;
        const double per_pixel = std::max(across / (390 - 2 * margin), up / 420);
        zoom = per_pixel > 1e-300 ? 1 / per_pixel : 1;
        width = std::max(340.0, zoom * across + 2 * margin);
        height = zoom * up + 2 * margin;
    }

    Pixel middle() const { return {width / 2, height / 2}; }

    /// Pixels for each unit of length.
    double zoom;
    double width;
    double height;
};

/// In s: as long as the motion, if that is from 2 to 30 s.
inline double usual_playing_time(double span) {
    return std::clamp(std::abs(span), 2.0, 30.0);
}

inline std::string pixels(const Pixel& pixel) {
    return pixels(pixel.real(), pixel.imag());
}

inline std::string line_outline(const Pixel& a, const Pixel& b) {
    return 'M' + pixels(a) + ' ' + pixels(b);
}

inline std::string circle_outline(const Pixel& centre, double radius) {
    const std::string arc = 'a' + pixels(radius, radius) + " 0 1 0 ";
    return 'M' + pixels(centre - radius) + arc + pixels(2 * radius, 0) + arc +
           pixels(-2 * radius, 0);
}

inline std::string spring_outline(const Pixel& a, const Pixel& b) {
    std::string line = 'M' + pixels(a);
    const Pixel side = a == b ? 0 : Pixel(0, 8) * (b - a) / std::abs(b - a);
    for (int k = 0; k <= 11; ++k) {
        const bool is_end = k == 0 || k == 11;
        line += ' ' + pixels(a + (0.1 + 0.08 * std::clamp(k - 0.5, 0.0, 10.0)) * (b - a) +
                             (is_end ? 0.0 : 2 * (k % 2) - 1) * side);
    }
    return line + ' ' + pixels(b);
}

} // namespace routh::detail
