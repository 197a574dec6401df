#pragma once

#include <routh/drawing/detail/picture/camera.hpp>
#include <routh/drawing/detail/picture/painter.hpp>
#include <routh/drawing/detail/samples.hpp>
#include <routh/drawing/detail/scene.hpp>
#include <routh/io/detail/svg/film.hpp>
#include <routh/io/detail/svg/name_writer.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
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
    PictureWriter(const Scene& scene, const SpaceVector& view, double playing_time)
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
        const Film film(times, playing_time_, morphs_);
        Painter<> painter(*scene_, camera_, morphs_);
        std::string elements =
            R"(<g stroke-linecap="round" fill-opacity="0.85">)" + paths(painter, film);
        for (std::size_t k = 0; k < scene_->traces.size(); ++k) {
            elements += painter.trace(k);
        }
        NameWriter names(camera_.size(), film);
        elements += "</g>\n";
        elements += scene_->is_planar ? "" : triad(names);
        elements += shows_names ? labels(names) : "";
        return {elements,
                camera_.size().width,
                camera_.size().height,
                times.size() > 1 ? playing_time_ : 0,
                times.front(),
                times.back()};
    }

private:
    static constexpr std::size_t budget = 600'000;
    static constexpr double least_frame_rate = 15;
    static constexpr std::ptrdiff_t most_labels = 16;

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

    std::string paths(Painter<>& painter, const Film& film) const {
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
    std::string triad(NameWriter& names) const {
        const Pixel corner(38, camera_.size().height - 38);
        std::string elements;
        const auto add = [&](const char* name, const SpaceVector& axis) {
            if (const Pixel heading = camera_.heading(axis); std::abs(heading) > 0.2) {
                const Pixel end = corner + 18.0 * heading;
                elements +=
                    svg_path(line_outline(corner, end), R"(stroke="#777")") +
                    names.write(name, std::vector(frames_.size(), end), 3, heading_of(heading));
            }
        };
        add("x", {1, 0, 0});
        add("y", {0, 1, 0});
        add("z", {0, 0, 1});
        return elements;
    }

    /// Tells the names of a shape that they should not cover: a line, or a small symbol.
    void keep_clear(const Shape& shape, NameWriter& names) const {
        if (has_size(shape.form) || shape.form == Form::tag) {
            return;
        }
        const bool is_line =
            shape.form == Form::rail || (shape.form >= Form::radius && shape.form <= Form::link);
        const bool is_thin = is_line && shape.form != Form::spring && shape.form != Form::damper;
        for (std::size_t k = 0; k < frames_.size(); ++k) {
            const std::vector<SpaceVector>& points = shape.placements[frames_[k]].points;
            const std::size_t step = is_line ? 1 : 0;
            for (std::size_t i = 0; i < (is_line ? points.size() - 1 : 1); ++i) {
                names.avoid(k, camera_.place(points[i]), camera_.place(points[i + step]),
                            is_thin ? 2 : 11);
            }
        }
    }

    /// A crowd of names is left out.
    std::string labels(NameWriter& names) const {
        const std::vector<Shape>& shapes = scene_->shapes;
        const auto is_named = [](const Shape& shape) { return !shape.name.empty(); };
        if (std::count_if(shapes.begin(), shapes.end(), is_named) > most_labels) {
            return "";
        }
        for (const Shape& shape : shapes) {
            keep_clear(shape, names);
        }
        std::string elements;
        for (const Shape& shape : shapes) {
            elements += is_named(shape) ? names.write(shape.name, anchors(shape), 14) : "";
        }
        return elements;
    }

    std::vector<Pixel> anchors(const Shape& shape) const {
        std::vector<Pixel> places;
        places.reserve(frames_.size());
        for (const std::size_t frame : frames_) {
            const std::vector<SpaceVector>& points = shape.placements[frame].points;
            places.push_back(
                camera_.place(points.size() == 1 ? points[0] : 0.5 * (points[0] + points[1])));
        }
        return places;
    }

    const Scene* scene_;
    Camera<> camera_;
    double playing_time_;
    bool morphs_;
    /// The scene's frames that are shown.
    std::vector<std::size_t> frames_;
};

} // namespace routh::detail::sketch
