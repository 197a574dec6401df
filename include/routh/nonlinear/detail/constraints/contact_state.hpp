#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace routh::detail {

/// What a friction does.
enum class Grip {
    /// Its slip is constrained to zero.
    stuck,
    /// It exerts its static limit, while something else keeps the slip zero.
    straining,
    sliding,
    /// Its contact is open.
    idle,
};

/// One friction within a `ContactState`.
struct FrictionState {
    Index index;
    /// Its rows.
    Index first;
    Index count;
    Grip grip = Grip::stuck;
    /// Below this speed the direction follows the slip by degrees, since to follow it at once
    /// would take endlessly short steps. If it is infinite, it does not follow at all.
    double crawl = 0;

    template <class Vector>
    auto part(Vector& all) const {
        return all.segment(first, count);
    }

    /// Turns its direction toward its slip, but not round. Returns the turn per sideways slip.
    template <class Vector>
    double steer(const Vector& speeds, Vector& all_directions) const {
        auto direction = part(all_directions);
        const double ahead = part(speeds).dot(direction);
        const double reach = ahead < -crawl ? ahead : std::max(ahead, crawl);
        if (reach == 0 || std::isinf(reach)) {
            return 0;
        }
        direction += (part(speeds) - ahead * direction) / reach;
        const double length = direction.norm();
        direction /= length;
        return 1 / (reach * length);
    }

    bool pushes() const { return grip == Grip::sliding || grip == Grip::straining; }
};

/// The equations that hold between two changes of contact.
struct ContactState {
    /// Every constraint holds.
    void reset(const Description& description) {
        const Index count = std::ssize(description.constraints);
        holds.setConstant(count, true);
        directions.setZero(count);
        frictions.clear();
        for (const FrictionLaw& law : description.frictions) {
            frictions.push_back({std::ssize(frictions), law.first, law.count});
        }
    }

    void set(FrictionState& friction, Grip grip) {
        friction.grip = grip;
        friction.part(holds).setConstant(grip == Grip::stuck);
    }

    /// Which rows are constrained to zero.
    Flags holds;
    /// For each friction that pushes, the unit vector against which it does.
    Eigen::VectorXd directions;
    std::vector<FrictionState> frictions;
};

} // namespace routh::detail
