#pragma once

#include <routh/drawing/detail/scene.hpp>
#include <routh/io/detail/svg/outlines.hpp>
#include <routh/numerics/tolerances.hpp>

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
        size_ = {across.width(), upward.width()};
    }

    const PictureSize& size() const { return size_; }
    /// The unit vector that points to the eye.
    const Xyz& eye() const { return eye_; }

    /// The image of a direction, for one pixel to each unit of its length.
    Pixel heading(const Xyz& vector) const { return {vector.dot(right_), -vector.dot(up_)}; }
    /// The image of a displacement.
    Pixel step(const Xyz& vector) const { return size_.zoom * heading(vector); }

    Pixel place(const Xyz& point) const { return size_.middle() + step(point - centre_); }

    /// How far a point is in front of the scene's middle, in pixels.
    double nearness(const Xyz& point) const { return size_.zoom * (point - centre_).dot(eye_); }

private:
    Xyz right_;
    Xyz up_;
    Xyz eye_;
    Xyz centre_;
    PictureSize size_{0, 0};
};

} // namespace routh::detail::sketch
