#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/detail/attitudes/chart_plan.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/geometry/poses.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/numerics/space_vector.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// One attitude as a function of three angles, by a `ChartPlan`. Two or three angles of tilt are
/// twice Gibbs's vector, 2 tan(θ/2) n, which is regular up to half a turn and takes each steady
/// rotation to a straight line.
template <class...>
class LocalAngles {
public:
    /// The angles are the coordinates from `first` on. They are zero at the quaternion `reference`,
    /// whose entries as parameters are `origin`.
    LocalAngles(const ChartPlan& plan, const Quaternion<double>& reference,
                const Quaternion<Expr>& origin, Index first)
        : first_(first), frame_rate_(plan.frame_rate) {
        std::vector<SpaceVector> taken;
        if (plan.outer) {
            taken.push_back(plan.outer->turned(conjugate(reference)));
            add_turn(*plan.outer, next_angle(taken[0], "_precession"));
            precession = frame;
        }
        add(origin, frame_of<3>(turn_of(origin)));
        if (plan.inner && frame_rate_ != 0) {
            add_turn(*plan.inner, frame_rate_ * variable(Op::time));
        }
        if (plan.outer && plan.inner) {
            const SpaceVector nodes = taken[0].cross(*plan.inner).unit().above(tolerance::solved);
            add_turn(nodes, next_angle(nodes, "_tilt"));
        } else {
            add_tilt(plan.inner ? std::vector{*plan.inner} : taken);
        }
        if (plan.inner) {
            add_turn(*plan.inner, next_angle(*plan.inner, "_spin"));
        }
    }

    /// The angles' rates for an angular velocity in the body's axes, by Cramer's rule.
    SpaceVector rates(const SpaceVector& spin) const {
        const double volume = axes_[0].dot(axes_[1].cross(axes_[2]));
        const auto rate = [&](std::size_t i) {
            return spin.dot(axes_[(i + 1) % 3].cross(axes_[(i + 2) % 3])) / volume;
        };
        return SpaceVector{rate(0), rate(1), rate(2) - frame_rate_}.above(tolerance::negligible *
                                                                          spin.norm());
    }

    /// The turn, as a frame and as a unit quaternion.
    Frame<3> frame;
    Quaternion<Expr> quaternion = {1, 0, 0, 0};
    /// The turn by the outer angle alone.
    Frame<3> precession;
    /// What each angle adds to the joint's name.
    std::vector<std::string> suffixes;

private:
    Expr next_angle(const SpaceVector& axis, const std::string& suffix) {
        axes_.push_back(axis);
        suffixes.push_back(suffix);
        return variable(Op::position, first_ + std::ssize(axes_) - 1);
    }

    void add(const Quaternion<Expr>& factor, const Frame<3>& turn) {
        quaternion = times(quaternion, factor);
        frame = frame * turn;
    }

    void add_turn(const SpaceVector& axis, const Expr& angle) {
        const Expr sine = sin(angle / 2);
        add({cos(angle / 2), axis.x * sine, axis.y * sine, axis.z * sine},
            Frame<3>().rotated({axis.x, axis.y, axis.z}, angle));
    }

    /// About the body's axes, made normal to any axis that is taken and without the nearest to it.
    void add_tilt(std::vector<SpaceVector> taken) {
        const auto share = [&taken](std::size_t i) {
            return SpaceVector::axis(i).within(taken).norm();
        };
        std::size_t skipped = taken.empty() ? 3 : 0;
        for (std::size_t i = 1; i < 3 && !taken.empty(); ++i) {
            skipped = share(i) > share(skipped) ? i : skipped;
        }
        Quaternion<Expr> gibbs{1, 0, 0, 0};
        for (std::size_t i = 0; i < 3; ++i) {
            if (i != skipped) {
                const SpaceVector own = SpaceVector::axis(i);
                const SpaceVector axis = (own - own.within(taken)).unit().above(tolerance::solved);
                taken.push_back(axis);
                const Expr half = next_angle(axis, {'_', 'r', static_cast<char>('x' + i)}) / 2;
                gibbs = {1, gibbs[1] + axis.x * half, gibbs[2] + axis.y * half,
                         gibbs[3] + axis.z * half};
            }
        }
        const Expr shrink = 1 / sqrt(overlap(gibbs.data(), gibbs.data()));
        add({shrink, gibbs[1] * shrink, gibbs[2] * shrink, gibbs[3] * shrink},
            frame_of<3>(turn_of(gibbs)));
    }

    Index first_;
    double frame_rate_;
    /// The axis of each angle, in the body's axes at the reference.
    std::vector<SpaceVector> axes_;
};

} // namespace routh::detail
