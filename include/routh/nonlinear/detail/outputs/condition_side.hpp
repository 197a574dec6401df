#pragma once

#include <routh/core/error.hpp>
#include <routh/nonlinear/expr_list.hpp>
#include <routh/nonlinear/frame.hpp>

#include <concepts>
#include <initializer_list>

namespace routh::detail {

template <class Rotation>
concept EigenRotation = requires(const Rotation& rotation) {
    rotation.toRotationMatrix();
};

template <class Pose>
concept EigenPose = requires(const Pose& pose) {
    pose.linear();
    pose.translation();
};

/// One side of a `StateCondition`.
struct ConditionSide {
    template <std::convertible_to<ExprList> Value>
    ConditionSide(const Value& given) : value(given) {}

    ConditionSide(std::initializer_list<ExprList> list) : value(list) {}

    template <int Dimension>
    ConditionSide(const Frame<Dimension>& frame)
        : value{frame.rotation(), frame.origin()}, pose_dimension(Dimension) {}

    template <EigenPose Pose>
    ConditionSide(const Pose& pose)
        : value{pose.linear(), pose.translation()}, pose_dimension(Pose::Dim) {}

    template <EigenRotation Rotation>
    ConditionSide(const Rotation& rotation) : value(matrix_of(rotation)) {}

    template <class Rotation>
    static auto matrix_of(const Rotation& rotation) {
        if constexpr (requires { rotation.normalized(); }) {
            if (!(rotation.norm() > 0)) {
                fail("a condition's quaternion has the length ", rotation.norm(),
                     "; give a rotation");
            }
            return rotation.normalized().toRotationMatrix();
        } else {
            return rotation.toRotationMatrix();
        }
    }

    ExprList value;
    /// 2 or 3 for a pose, whose entries are its axes and then its origin. Otherwise 0.
    int pose_dimension = 0;
};

struct ConditionSides {
    ConditionSide quantity;
    ConditionSide target;
};

} // namespace routh::detail
