#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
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

    template <class Vector>
    double largest(const Vector& all) const {
        return part(all).maxCoeff();
    }

    /// Turns its direction toward its slip velocity, without reversing it. Returns the angle turned
    /// per unit of sideways slip, which is ±1/|slip| above `crawl`.
    template <class Vector>
    double steer(const Vector& speeds, Vector& all_directions) const {
        auto direction = part(all_directions);
        const auto slip =
            part(speeds) - Deferred<const Eigen::Vector3d&, Vector>(residue).head(count);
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

    /// Takes over all but the places of another.
    void move_as(const FrictionState& other) {
        grip = other.grip;
        crawl = other.crawl;
        residue = other.residue;
    }

    /// Whether its force is given by Coulomb's law, and is not the reaction of a constraint.
    bool pushes() const { return grip == Grip::sliding || grip == Grip::straining; }
};

/// The active set, which is constant between events: which contacts are closed, and which frictions
/// stick or slide.
struct ContactState {
    /// Makes every constraint active: all contacts closed and all frictions stuck.
    template <class... None>
    void reset(const Description& description) {
        reset<Deferred<std::vector<FrictionLaw>, None...>>(std::ssize(description.constraints),
                                                           description.frictions);
    }

    /// The same for `count` rows, and frictions that each have a `first` row and a `count`.
    template <class Frictions>
    void reset(Index count, const Frictions& given) {
        holds.setConstant(count, true);
        directions.setZero(count);
        preloads.resize(0);
        frictions.clear();
        for (const auto& friction : given) {
            frictions.push_back({std::ssize(frictions), friction.first, friction.count});
        }
    }

    /// Becomes the state of a part, from that of the whole.
    template <class Layout>
    void extract(const ContactState& whole, const Layout& part) {
        reset(part.count(), part.frictions);
        gather(whole.holds.data(), part.rows, holds);
        gather(whole.directions.data(), part.rows, directions);
        if (whole.preloads.size() > 0) {
            gather(whole.preloads.data(), part.rows, preloads);
        }
        for (FrictionState& friction : frictions) {
            const auto place = static_cast<std::size_t>(part.friction_places[friction.index]);
            friction.move_as(whole.frictions[place]);
        }
    }

    /// The reverse: takes in the state of a part.
    template <class Layout>
    void insert(const ContactState& own, const Layout& part) {
        scatter(own.holds, part.rows, holds);
        scatter(own.directions, part.rows, directions);
        if (own.preloads.size() > 0) {
            if (preloads.size() == 0) {
                preloads.setZero(holds.size());
            }
            scatter(own.preloads, part.rows, preloads);
        }
        for (const FrictionState& friction : own.frictions) {
            frictions[static_cast<std::size_t>(part.friction_places[friction.index])].move_as(
                friction);
        }
    }

    void set(FrictionState& friction, Grip grip) {
        friction.grip = grip;
        std::fill_n(holds.data() + friction.first, friction.count, grip == Grip::stuck);
    }

    /// The rows that hold, and those of the frictions that slide or strain.
    Flags acting_rows() const {
        Flags acts = holds;
        for (const FrictionState& friction : frictions) {
            std::fill_n(acts.data() + friction.first, friction.count, friction.grip != Grip::idle);
        }
        return acts;
    }

    /// The friction that begins at a row, or null.
    FrictionState* friction_at(Index row) {
        const auto found =
            std::partition_point(frictions.begin(), frictions.end(),
                                 [row](const FrictionState& other) { return other.first < row; });
        return found == frictions.end() || found->first != row ? nullptr : &*found;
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
