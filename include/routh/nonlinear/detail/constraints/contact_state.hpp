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

/// A guard fires at this many times the violation that the search for a contact state tolerates, so
/// that the search then sees the violation too.
inline constexpr double guard_margin = 10;

/// The stick-slip state of a friction.
enum class Grip {
    /// Its slip is constrained to zero.
    stuck,
    /// It exerts its static limit, on the edge of the Coulomb cone, while other constraints keep
    /// the slip zero.
    straining,
    sliding,
    /// Its contact is open.
    idle,
};

/// One friction within a `ContactState`.
struct FrictionState {
    Index index;
    /// Its rows are the `count` constraints from `first` on.
    Index first;
    Index count;
    Grip grip = Grip::stuck;
    /// The regularisation speed. Below it the direction of friction follows the slip with a lag,
    /// since following at once would need ever shorter steps. If infinite, the direction is fixed.
    double crawl = 0;
    /// What was left of its slip when that was taken for rest. It does not turn the force.
    Eigen::Vector3d residue = Eigen::Vector3d::Zero();

    /// This friction's segment of a vector that has an entry for each constraint.
    template <class Vector>
    auto part(Vector& all) const {
        return all.segment(first, count);
    }

    double largest(const Eigen::VectorXd& all) const { return part(all).maxCoeff(); }

    /// Turns its direction toward its slip velocity, without reversing it. Returns the angle turned
    /// per unit of sideways slip, which is ±1/|slip| above `crawl`.
    template <class Vector>
    double steer(const Vector& speeds, Vector& all_directions) const {
        auto direction = part(all_directions);
        const auto slip = part(speeds) - residue.head(count);
        const double ahead = slip.dot(direction);
        const double reach = ahead < -crawl ? ahead : std::max(ahead, crawl);
        if (reach == 0 || std::isinf(reach)) {
            return 0;
        }
        direction += (slip - ahead * direction) / reach;
        const double length = direction.norm();
        direction /= length;
        return 1 / (reach * length);
    }

    /// Whether its force is given by Coulomb's law, and is not the reaction of a constraint.
    bool pushes() const { return grip == Grip::sliding || grip == Grip::straining; }
};

/// The active set, which is constant between events: which contacts are closed, and which frictions
/// stick or slide.
struct ContactState {
    /// Makes every constraint active: all contacts closed and all frictions stuck.
    void reset(const Description& description) {
        const Index count = std::ssize(description.constraints);
        holds.setConstant(count, true);
        directions.setZero(count);
        preloads.resize(0);
        frictions.clear();
        for (const FrictionLaw& law : description.frictions) {
            frictions.push_back({std::ssize(frictions), law.first, law.count});
        }
    }

    void set(FrictionState& friction, Grip grip) {
        friction.grip = grip;
        friction.part(holds).setConstant(grip == Grip::stuck);
    }

    /// The friction that begins at a row, or null.
    FrictionState* friction_at(Index row) {
        const auto found =
            std::find_if(frictions.begin(), frictions.end(),
                         [row](const FrictionState& other) { return other.first == row; });
        return found == frictions.end() ? nullptr : &*found;
    }

    /// Which rows are constrained to zero.
    Flags holds;
    /// For each friction that slides or strains, the unit vector of slip, which its force opposes.
    Eigen::VectorXd directions;
    std::vector<FrictionState> frictions;
    /// Multipliers that act whatever the state, or empty for none. Rows that hold add what is
    /// lacking, so redundant ones share their load as nearly like this as they can.
    Eigen::VectorXd preloads;
};

} // namespace routh::detail
