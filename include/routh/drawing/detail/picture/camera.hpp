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
    Camera(const Scene& scene, const SpaceVector& view) {
        const SpaceVector level = level_axis(scene.up);
        const SpaceVector behind = scene.up.cross(level);
        const SpaceVector usual =
            scene.is_planar ? SpaceVector{0, 0, 1} : 0.5 * level - 0.87 * behind + 0.42 * scene.up;
        eye_ = (view.norm() > 0 ? view : usual).unit_or_zero();
        const SpaceVector upright = scene.up.normal_to(eye_);
        up_ = (upright.norm() > tolerance::distinct ? upright : behind.normal_to(eye_))
                  .unit_or_zero();
        right_ = up_.cross(eye_);

        const Interval across = range_along(scene, right_);
        const Interval upward = range_along(scene, up_);
        centre_ = across.middle() * right_ + upward.middle() * up_ +
                  range_along(scene, eye_).middle() * eye_;
        size_ = {across.width(), upward.width()};
    }

    const PictureSize& size() const { return size_; }
    /// The unit vector that points to the eye.
    const SpaceVector& eye() const { return eye_; }

    /// The image of a direction, for one pixel to each unit of its length.
    Pixel heading(const SpaceVector& vector) const {
        return {vector.dot(right_), -vector.dot(up_)};
    }
    /// The image of a displacement.
    Pixel step(const SpaceVector& vector) const { return size_.zoom * heading(vector); }

    Pixel place(const SpaceVector& point) const { return size_.middle() + step(point - centre_); }

    /// How far a point is in front of the scene's middle, in pixels.
    double nearness(const SpaceVector& point) const {
        return size_.zoom * (point - centre_).dot(eye_);
    }

private:
    SpaceVector right_;
    SpaceVector up_;
    SpaceVector eye_;
    SpaceVector centre_;
    PictureSize size_{0, 0};
};

} // namespace routh::detail::sketch
