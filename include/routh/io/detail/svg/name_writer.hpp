#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/film.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/io/detail/svg/svg_text.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// Writes names beside the moving parts of a picture. Each keeps to the side of its part on which
/// it covers least, stays within the picture, and is hidden while it would meet an earlier name.
class NameWriter {
public:
    NameWriter(const PictureSize& size, const Film& film)
        : size_(size), film_(&film), stride_(1 + film.size() / 16), obstacles_(film.size()),
          names_(film.size()) {}

    /// Names keep clear, if they can, of what is within some pixels of a line in one frame.
    void avoid(std::size_t frame, const Pixel& from, const Pixel& to, double reach) {
        if (frame % stride_ == 0) {
            obstacles_[frame].push_back({from, to, {reach, reach}});
        }
    }

    /// `anchors` has a point for each frame, from which the name stands `gap` pixels away. `way`
    /// is the direction in which it must stand, or zero for the best.
    std::string write(const std::string& name, const std::vector<Pixel>& anchors, double gap,
                      Pixel way = 0) {
        const std::vector<std::string> lines = lines_within(name, 160, 3);
        double width = 0;
        for (const std::string& line : lines) {
            width = std::max(width, width_of(line));
        }
        const Pixel half(width / 2 + 1, height_of(lines) / 2);
        way = way == 0.0 ? best_way(anchors, half, gap) : way;
        std::vector<std::string> places;
        std::vector<std::string> displays;
        bool is_ever_shown = false;
        for (std::size_t k = 0; k < anchors.size(); ++k) {
            const Sweep box = sweep_of(anchors, k, half, gap, way);
            const bool is_shown = meetings(box, names_[k]) == 0;
            places.push_back(pixels(box.from));
            displays.emplace_back(is_shown ? "inline" : "none");
            if (is_shown) {
                is_ever_shown = true;
                names_[k].push_back(box);
            }
        }
        return is_ever_shown ? element(lines, half, way.real(), places, displays) : "";
    }

private:
    /// A box with these half sides, whose middle goes along a line.
    struct Sweep {
        Pixel from;
        Pixel to;
        Pixel half;
    };

    /// Whether the line from a to b enters a box about the origin, by separating axes.
    static bool enters(const Pixel& a, const Pixel& b, const Pixel& half) {
        const Pixel middle = (a + b) / 2.0;
        const Pixel run = (b - a) / 2.0;
        return std::abs(middle.real()) < half.real() + std::abs(run.real()) &&
               std::abs(middle.imag()) < half.imag() + std::abs(run.imag()) &&
               std::abs(middle.real() * run.imag() - middle.imag() * run.real()) <=
                   half.real() * std::abs(run.imag()) + half.imag() * std::abs(run.real());
    }

    static int meetings(const Sweep& box, const std::vector<Sweep>& others) {
        int count = 0;
        for (const auto& [from, to, half] : others) {
            count += enters(from - box.from, to - box.to, half + box.half) ? 1 : 0;
        }
        return count;
    }

    /// A name's box, from one frame to the next.
    Sweep sweep_of(const std::vector<Pixel>& anchors, std::size_t frame, const Pixel& half,
                   double gap, const Pixel& way) const {
        const auto middle = [&](const Pixel& anchor) {
            return Pixel(std::clamp(anchor.real() + way.real() * (gap + half.real()), half.real(),
                                    size_.width - half.real()),
                         std::clamp(anchor.imag() + way.imag() * (gap + half.imag()), half.imag(),
                                    size_.height - half.imag()));
        };
        return {middle(anchors[frame]), middle(anchors[std::min(frame + 1, anchors.size() - 1)]),
                half};
    }

    Pixel best_way(const std::vector<Pixel>& anchors, const Pixel& half, double gap) const {
        Pixel best;
        int least = std::numeric_limits<int>::max();
        for (const Pixel& way : {Pixel(1, 0), Pixel(-1, 0), Pixel(0, -1), Pixel(0, 1), Pixel(1, -1),
                                 Pixel(-1, -1), Pixel(1, 1), Pixel(-1, 1)}) {
            int cost = 0;
            for (std::size_t k = 0; k < anchors.size(); k += stride_) {
                const Sweep box = sweep_of(anchors, k, half, gap, way);
                cost += 20 * meetings(box, names_[k]) +
                        meetings({box.from, box.from, half}, obstacles_[k]);
            }
            if (cost < least) {
                least = cost;
                best = way;
            }
        }
        return best;
    }

    /// The lines are flush with the edge of their box that faces the part, and have a white halo.
    std::string element(const std::vector<std::string>& lines, const Pixel& half, double side,
                        const std::vector<std::string>& places,
                        const std::vector<std::string>& displays) const {
        const double edge = std::round(side);
        const char* const flush = edge > 0 ? "start" : "end";
        const std::string style =
            R"( stroke="#fff" stroke-width="3" paint-order="stroke" display=")" + displays[0] + '"';
        return "<g transform=\"translate(" + places[0] + ")\">" +
               film_->changes(R"(animateTransform attributeName="transform" type="translate")",
                              places) +
               svg_lines(pixels(edge * (1 - half.real())), 14 - half.imag(), lines,
                         edge == 0 ? "middle" : flush, style,
                         film_->jumps(R"(animate attributeName="display")", displays)) +
               "</g>\n";
    }

    PictureSize size_;
    const Film* film_;
    /// A side is chosen by every nth frame.
    std::size_t stride_;
    // For each frame, what is best left uncovered, and the names that are shown.
    std::vector<std::vector<Sweep>> obstacles_;
    std::vector<std::vector<Sweep>> names_;
};

} // namespace routh::detail
