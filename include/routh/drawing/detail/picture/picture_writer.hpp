#pragma once

#include <routh/drawing/detail/picture/camera.hpp>
#include <routh/drawing/detail/picture/film.hpp>
#include <routh/drawing/detail/picture/painter.hpp>
#include <routh/drawing/detail/samples.hpp>
#include <routh/drawing/detail/scene.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// Writes a scene as SVG that needs no script.
///
/// In space each frame is a still picture of its own, by the painter's algorithm: the nth path
/// shows whichever mark is then the nth farthest. In the plane, or where the budget of bytes leaves
/// too few frames for that to look smooth, the marks keep one order and morph between the frames.
template <class...>
class PictureWriter {
public:
    PictureWriter(const Scene& scene, const Xyz& view, double playing_time)
        : scene_(&scene), camera_(scene, view), playing_time_(playing_time) {
        const std::size_t count = scene.times.size();
        const std::size_t sorted = frames_within_budget(false);
        morphs_ = count > 1 &&
                  (scene.is_planar ||
                   (sorted < count && static_cast<double>(evenly_chosen(count, sorted).size()) <
                                          least_frame_rate * playing_time));
        frames_ = evenly_chosen(count, morphs_ ? frames_within_budget(true) : sorted);
    }

    Picture picture(bool shows_names) const {
        std::vector<double> times;
        times.reserve(frames_.size());
        for (const std::size_t frame : frames_) {
            times.push_back(scene_->times[frame]);
        }
        const Film<> film(times, playing_time_, morphs_);
        Painter<> painter(*scene_, camera_, morphs_);
        std::string elements =
            R"(<g stroke-linecap="round" fill-opacity="0.85">)" + paths(painter, film);
        for (std::size_t k = 0; k < scene_->traces.size(); ++k) {
            elements += painter.trace(k);
        }
        elements +=
            "</g>\n" + (scene_->is_planar ? "" : triad()) + (shows_names ? labels(film) : "");
        return {elements,         camera_.width(),
                camera_.height(), times.size() > 1 ? playing_time_ : 0,
                times.front(),    times.back()};
    }

private:
    static constexpr std::size_t budget = 600'000;
    static constexpr double least_frame_rate = 15;
    static constexpr std::size_t most_labels = 16;

    /// By the length of the outlines that differ between the first frame and some others.
    std::size_t frames_within_budget(bool morphs) const {
        Painter<> painter(*scene_, camera_, morphs);
        const std::vector<Mark> first = painter.marks_at(0);
        std::size_t bytes = 1;
        for (const std::size_t frame : evenly_chosen(scene_->times.size(), 5)) {
            const std::vector<Mark> marks = painter.marks_at(frame);
            std::size_t own = 0;
            for (std::size_t i = 0; i < marks.size(); ++i) {
                const std::string& outline = marks[i].attributes[0];
                own += outline == first[i].attributes[0] ? 0 : outline.size() + (morphs ? 9 : 14);
            }
            bytes = std::max(bytes, own);
        }
        return std::max<std::size_t>(budget / bytes, 12);
    }

    /// The marks' indices from the farthest to the nearest, on average over some frames. What
    /// differs only by rounding keeps its order.
    static std::vector<std::size_t> order_of(const std::vector<Mark>* frames, std::size_t count) {
        std::multimap<long long, std::size_t> sorted;
        for (std::size_t i = 0; i < frames->size(); ++i) {
            double sum = 0;
            for (std::size_t k = 0; k < count; ++k) {
                sum += frames[k][i].nearness;
            }
            sorted.emplace(std::llround(997 * sum / static_cast<double>(count)), i);
        }
        std::vector<std::size_t> order;
        order.reserve(sorted.size());
        for (const auto& entry : sorted) {
            order.push_back(entry.second);
        }
        return order;
    }

    std::string paths(Painter<>& painter, const Film<>& film) const {
        constexpr std::array names{"d", "fill", "stroke", "stroke-width"};
        std::vector<std::vector<Mark>> marks;
        std::vector<std::vector<std::size_t>> orders;
        for (const std::size_t frame : frames_) {
            marks.push_back(painter.marks_at(frame));
            orders.push_back(order_of(&marks.back(), 1));
        }
        if (morphs_) {
            orders.assign(marks.size(), order_of(marks.data(), marks.size()));
        }
        std::string elements;
        std::vector<std::string> values(marks.size());
        for (std::size_t slot = 0; slot < marks[0].size(); ++slot) {
            std::string changes;
            elements += "<path";
            for (std::size_t a = 0; a < names.size(); ++a) {
                for (std::size_t k = 0; k < marks.size(); ++k) {
                    values[k] = marks[k][orders[k][slot]].attributes[a];
                }
                const std::string name = names[a];
                elements += ' ' + name + "=\"" + values[0] + '"';
                // Browsers animate a paint only among colours.
                std::replace(values.begin(), values.end(), std::string("none"),
                             std::string("#0000"));
                changes += film.changes("animate attributeName=\"" + name + '"', values);
            }
            elements += changes.empty() ? "/>\n" : '>' + changes + "</path>\n";
        }
        return elements;
    }

    /// The fixed frame's axes, in a corner.
    std::string triad() const {
        const Pixel corner(34, camera_.height() - 32);
        std::string elements;
        const auto add = [&](const char* name, const Xyz& axis) {
            if (const Pixel heading = camera_.heading(axis); std::abs(heading) > 0.2) {
                const Pixel end = corner + 17.0 * heading;
                const Pixel label = end + 7.0 * heading_of(heading);
                elements += svg_path(line_outline(corner, end), R"(stroke="#777")") +
                            svg_label(label.real(), label.imag() + 3, name, "middle",
                                      R"( font-size="11" fill="#555")");
            }
        };
        add("x", {1, 0, 0});
        add("y", {0, 1, 0});
        add("z", {0, 0, 1});
        return elements;
    }

    Pixel anchor(const Shape& shape, std::size_t frame) const {
        const std::vector<Xyz>& points = shape.placements[frame].points;
        return camera_.place(points.size() == 1 ? points[0] : 0.5 * (points[0] + points[1]));
    }

    /// Each name stands at the first corner of its shape's anchor where, in the first frame, it
    /// meets no other name and not the figure's edge. A crowd of names is left out.
    std::string labels(const Film<>& film) const {
        std::vector<std::pair<Pixel, double>> taken;
        std::string elements;
        std::size_t count = 0;
        for (const Shape& shape : scene_->shapes) {
            if (shape.name.empty()) {
                continue;
            }
            if (++count > most_labels) {
                return "";
            }
            const double half = std::min(width_of(shape.name), 140.0) / 2;
            for (const Pixel& offset : {Pixel(14 + half, -8), Pixel(-14 - half, -8),
                                        Pixel(14 + half, 18), Pixel(-14 - half, 18)}) {
                const Pixel middle = anchor(shape, 0) + offset;
                const auto meets = [&](const std::pair<Pixel, double>& other) {
                    const Pixel gap = other.first - middle;
                    return std::abs(gap.real()) < half + other.second && std::abs(gap.imag()) < 15;
                };
                if (middle.real() > half && middle.real() + half < camera_.width() &&
                    std::none_of(taken.begin(), taken.end(), meets)) {
                    taken.emplace_back(middle, half);
                    elements += label(shape, offset, film);
                    break;
                }
            }
        }
        return elements;
    }

    std::string label(const Shape& shape, const Pixel& offset, const Film<>& film) const {
        std::vector<std::string> places;
        places.reserve(frames_.size());
        for (const std::size_t frame : frames_) {
            places.push_back(pixels(anchor(shape, frame)));
        }
        const bool is_right = offset.real() > 0;
        return "<g transform=\"translate(" + places[0] + ")\">" +
               film.changes(R"(animateTransform attributeName="transform" type="translate")",
                            places) +
               svg_label(is_right ? 14 : -14, offset.imag(), shape.name, is_right ? "start" : "end",
                         halo, 140) +
               "</g>\n";
    }

    const Scene* scene_;
    Camera<> camera_;
    double playing_time_;
    bool morphs_;
    /// The scene's frames that are shown.
    std::vector<std::size_t> frames_;
};

} // namespace routh::detail::sketch
