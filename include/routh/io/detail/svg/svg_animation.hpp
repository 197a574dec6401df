#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/film.hpp>
#include <routh/io/detail/svg/name_writer.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// Writes an animation with SVG's own animation elements (SMIL), so that it needs no script.
class AnimationWriter {
public:
    explicit AnimationWriter(const Animation& animation) : animation_(&animation) {
        require_sound();
        const Eigen::Vector2d& low = animation.view.min();
        const Eigen::Vector2d& high = animation.view.max();
        std::array<double, 2> xs{low[0], high[0]};
        std::array<double, 2> ys{low[1], high[1]};
        const auto include = [&](const Point& point, double reach) {
            xs = {std::min(xs[0], point.real() - reach), std::max(xs[1], point.real() + reach)};
            ys = {std::min(ys[0], point.imag() - reach), std::max(ys[1], point.imag() + reach)};
        };
        for (std::size_t frame = 0; frame < animation.frames.size(); ++frame) {
            for (const Link& link : animation.links) {
                const Point from = point_at(frame, link.from);
                const Point to = point_at(frame, link.to);
                include(from, link.kind == Link::wheel ? std::abs(to - from) : 0);
                include(to, 0);
            }
        }
        if (xs[0] > xs[1] || ys[0] > ys[1]) {
            include(0, 0);
        }
        centre_ = {(xs[0] + xs[1]) / 2, (ys[0] + ys[1]) / 2};
        size_ = {xs[1] - xs[0], ys[1] - ys[0]};
    }

    Picture picture() const {
        const std::vector<double>& times = animation_->times;
        const double playing_time = times.size() > 1 ? usual_playing_time(span()) : 0;
        const Film film(times, playing_time, true);
        NameWriter names(size_, film);
        std::string elements;
        for (const Link& link : animation_->links) {
            std::vector<std::string> outlines;
            for (std::size_t k = 0; k < times.size(); ++k) {
                const auto [from, to, reach] = extent_of(link, k);
                names.avoid(k, from, to, reach);
                outlines.push_back(outline_of(link.kind, pixel(k, link.from), pixel(k, link.to)));
            }
            elements += svg_path(outlines[0], style_of(link.kind),
                                 film.changes(R"(animate attributeName="d")", outlines));
        }
        for (const Link& link : animation_->links) {
            std::vector<Pixel> anchors;
            for (std::size_t k = 0; k < times.size(); ++k) {
                const Extent extent = extent_of(link, k);
                anchors.push_back((extent.from + extent.to) / 2.0);
            }
            elements += link.name.empty()
                            ? ""
                            : names.write(link.name, anchors, extent_of(link, 0).reach + 4);
        }
        return {elements, size_.width, size_.height, playing_time, times.front(), times.back()};
    }

private:
    using Point = Pixel;

    /// A link covers no more than what is within `reach` of a line.
    struct Extent {
        Pixel from;
        Pixel to;
        double reach;
    };

    double span() const { return animation_->times.back() - animation_->times.front(); }

    Point point_at(std::size_t frame, Eigen::Index point) const {
        return {animation_->frames[frame](0, point), animation_->frames[frame](1, point)};
    }

    void require_sound() const {
        const auto& [title, links, times, frames, view, own] = *animation_;
        if (frames.empty() || frames.size() != times.size()) {
            fail("the animation has ", frames.size(), " frames and ", times.size(),
                 " times; give a frame for each time");
        }
        const auto is_drawable = [](const auto& points) {
            return std::all_of(points.data(), points.data() + points.size(),
                               [](double x) { return std::abs(x) < 1e150; });
        };
        const bool is_empty = view.min()[0] > view.max()[0] || view.min()[1] > view.max()[1];
        if (!is_empty && !(is_drawable(view.min()) && is_drawable(view.max()))) {
            fail("the animation's view is not finite; give a finite box, or leave it empty");
        }
        for (std::size_t k = 0; k < frames.size(); ++k) {
            if (!is_drawable(frames[k]) || !std::isfinite(times[k]) ||
                (k > 0 && !((times[k] - times[k - 1]) / span() > 0))) {
                fail("the animation's frame at ", times[k],
                     " s is not finite or is out of order; correct it");
            }
            for (const Link& link : links) {
                if (std::min(link.from, link.to) < 0 ||
                    std::max(link.from, link.to) >= frames[k].cols()) {
                    fail("a link joins the points ", link.from, " and ", link.to,
                         "; use indices below ", frames[k].cols());
                }
            }
        }
    }

    Pixel pixel(std::size_t frame, Eigen::Index point) const {
        return size_.middle() + size_.zoom * std::conj(point_at(frame, point) - centre_);
    }

    Extent extent_of(const Link& link, std::size_t frame) const {
        const Pixel from = pixel(frame, link.from);
        const Pixel to = pixel(frame, link.to);
        switch (link.kind) {
        case Link::mass: return {from, from, 11};
        case Link::support: return {from - Pixel(18, 4), from + Pixel(18, -4), 4};
        case Link::wheel: return {from, from, std::abs(to - from)};
        case Link::spring: return {from, to, 8};
        default: return {from, to, 2};
        }
    }

    static std::string outline_of(Link::Kind kind, const Point& a, const Point& b) {
        switch (kind) {
        case Link::mass: return circle_outline(a, 11);
        case Link::support:
            return 'M' + pixels(a) + "m-22 0h44m-38 0l6 -8m4 8l6 -8m4 8l6 -8m4 8l6 -8";
        case Link::spring: return spring_outline(a, b);
        case Link::wheel: return circle_outline(a, std::abs(b - a)) + line_outline(a, b);
        default: return line_outline(a, b);
        }
    }

    static const char* style_of(Link::Kind kind) {
        switch (kind) {
        case Link::rod: return R"(stroke="#444" stroke-width="4" stroke-linecap="round")";
        case Link::spring: return R"(fill="none" stroke="#009e73" stroke-width="2")";
        case Link::wheel:
            return R"(fill="#56b4e9" fill-opacity="0.25" stroke="#0072b2" stroke-width="2")";
        case Link::mass: return R"(fill="#d55e00" stroke="#fff" stroke-width="1.5")";
        default: return R"(fill="none" stroke="#444" stroke-width="1.5")";
        }
    }

    const Animation* animation_;
    Point centre_;
    PictureSize size_{0, 0};
};

inline Picture picture_of(const Animation& animation) {
    return animation.picture ? *animation.picture : AnimationWriter(animation).picture();
}

inline std::string svg_of(const Animation& animation) {
    const Picture picture = picture_of(animation);
    const double top = animation.title.empty() ? 0 : heading_height(animation.title, picture.width);
    return svg_document(animation.title, picture.width, top + picture.height,
                        "<g transform=\"translate(" + pixels(0, top) + ")\">\n" + picture.elements +
                            "</g>\n");
}

} // namespace routh::detail
