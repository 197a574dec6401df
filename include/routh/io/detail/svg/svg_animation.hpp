#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <optional>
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
        const double across = xs[1] - xs[0];
        const double up = ys[1] - ys[0];
        centre_ = {(xs[0] + xs[1]) / 2, (ys[0] + ys[1]) / 2};
        zoom_ = std::min((figure_width - 2 * margin) / std::max(across, 1e-290),
                         420 / std::max(up, 1e-290));
        width_ = std::max(340.0, zoom_ * across + 2 * margin);
        height_ = zoom_ * up + 2 * margin + 20;
    }

    std::string svg() const {
        std::string body;
        for (const Link& link : animation_->links) {
            const auto outline = [&](const Point& a, const Point& b) {
                return outline_of(link.kind, a, b);
            };
            body += svg_path(at(link, 0, outline), style_of(link.kind),
                             changes(link, "animate attributeName=\"d\"", outline));
        }
        for (const Link& link : animation_->links) {
            const auto place = [&](const Point& a, const Point& b) {
                const Point beside = link.kind == Link::wheel ? b : (a + b) / 2.0;
                return pixels(beside.real() + 17, beside.imag() + 5);
            };
            if (!link.name.empty()) {
                body +=
                    "<g transform=\"translate(" + at(link, 0, place) + ")\">" +
                    changes(link, R"(animateTransform attributeName="transform" type="translate")",
                            place) +
                    svg_label(0, 0, link.name, "start", halo) + "</g>\n";
            }
        }
        return svg_document(animation_->title, width_, height_, body);
    }

    double playing_time() const { return usual_playing_time(span()); }

private:
    using Point = Pixel;
    static constexpr double margin = 44;

    double span() const { return animation_->times.back() - animation_->times.front(); }

    Point point_at(std::size_t frame, Eigen::Index point) const {
        return {animation_->frames[frame](0, point), animation_->frames[frame](1, point)};
    }

    void require_sound() const {
        const auto& [title, links, times, frames, view, picture] = *animation_;
        if (frames.empty() || frames.size() != times.size()) {
            fail("the animation has ", frames.size(), " frames and ", times.size(),
                 " times; give a frame for each time");
        }
        const auto is_drawable = [](const auto& points) {
            return std::all_of(points.data(), points.data() + points.size(),
                               [](double x) { return std::abs(x) < 1e150; });
        };
        if (!view.isEmpty() && !(is_drawable(view.min()) && is_drawable(view.max()))) {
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

    template <class Write>
    std::string at(const Link& link, std::size_t frame, const Write& write) const {
        const auto pixel = [&](Eigen::Index point) {
            const Point offset = zoom_ * (point_at(frame, point) - centre_);
            return Point(width_ / 2 + offset.real(), (height_ + 20) / 2 - offset.imag());
        };
        return write(pixel(link.from), pixel(link.to));
    }

    /// The element that takes an attribute through the frames, unless it stays as it is.
    template <class Write>
    std::string changes(const Link& link, const char* element, const Write& write) const {
        const std::vector<double>& times = animation_->times;
        const std::string first = at(link, 0, write);
        std::string values = first;
        std::string shares = "0";
        bool moves = false;
        for (std::size_t k = 1; k < times.size(); ++k) {
            const std::string value = at(link, k, write);
            moves = moves || value != first;
            values += ';' + value;
            shares += text(';', std::fixed, std::setprecision(5), (times[k] - times[0]) / span());
        }
        return moves ? text('<', element, " dur=\"", playing_time(),
                            R"(s" repeatCount="indefinite" keyTimes=")", shares, "\" values=\"",
                            values, "\"/>")
                     : "";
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
    double zoom_;
    double width_;
    double height_;
};

inline std::string svg_of(const Animation& animation) {
    const std::optional<Picture>& own = animation.picture;
    return own ? svg_document(animation.title, own->width, own->height, own->elements)
               : AnimationWriter(animation).svg();
}

} // namespace routh::detail
