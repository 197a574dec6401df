#pragma once

#include <routh/drawing/detail/scene.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>

namespace routh::detail::sketch {

/// An orthographic projection that fits a whole scene into a figure.
template <class...>
class Camera {
public:
    /// `view` points to the eye. If it is zero, the usual direction is taken.
    Camera(const Scene& scene, const Xyz& view) {
        const Xyz level = level_axis(scene.up);
        const Xyz behind = scene.up.cross(level);
        const Xyz usual =
            scene.is_planar ? Xyz{0, 0, 1} : 0.5 * level - 0.87 * behind + 0.42 * scene.up;
        eye_ = (view.norm() > 0 ? view : usual).unit();
        const Xyz upright = scene.up.normal_to(eye_);
        up_ = (upright.norm() > tolerance::distinct ? upright : behind.normal_to(eye_)).unit();
        right_ = up_.cross(eye_);

        const Interval across = range_along(scene, right_);
        const Interval upward = range_along(scene, up_);
        centre_ = across.middle() * right_ + upward.middle() * up_ +
                  range_along(scene, eye_).middle() * eye_;
        const double per_pixel =
            std::max(across.width() / (figure_width - 2 * margin), upward.width() / 420);
        zoom_ = per_pixel > 0 ? 1 / per_pixel : 1;
        width_ = std::max(340.0, zoom_ * across.width() + 2 * margin);
        height_ = zoom_ * upward.width() + 2 * margin + title_height;
    }

    double width() const { return width_; }
    double height() const { return height_; }
    /// The unit vector that points to the eye.
    const Xyz& eye() const { return eye_; }

    /// The image of a direction, for one pixel to each unit of its length.
    Pixel heading(const Xyz& vector) const { return {vector.dot(right_), -vector.dot(up_)}; }
    /// The image of a displacement.
    Pixel step(const Xyz& vector) const { return zoom_ * heading(vector); }

    Pixel place(const Xyz& point) const {
        return Pixel(width_ / 2, (height_ + title_height) / 2) + step(point - centre_);
    }

    /// How far a point is in front of the scene's middle, in pixels.
    double nearness(const Xyz& point) const { return zoom_ * (point - centre_).dot(eye_); }

private:
    static constexpr double margin = 44;
    static constexpr double title_height = 20;

    Xyz right_;
    Xyz up_;
    Xyz eye_;
    Xyz centre_;
    double zoom_;
    double width_;
    double height_;
};

} // namespace routh::detail::sketch
