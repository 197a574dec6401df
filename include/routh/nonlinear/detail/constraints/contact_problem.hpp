#pragma once

#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_solver.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/numerics/lemke.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The undecided contacts and frictions as a linear complementarity problem, in the form of Stewart
/// and Trinkle. With the responses r = G x + bias, which are affine in the multipliers λ,
///
///     contact     0 ≤ λ ⟂ r ≥ 0
///     friction    λ = Σ β d,    0 ≤ β ⟂ d·r + γ ≥ 0,    0 ≤ γ ⟂ limit − Σ β ≥ 0
///
/// where γ is the speed of slip, and the d are the corners of a polygon in the unit
/// circle. It gains a corner against each slip that is found, until there is one there already.
template <class... None>
class ContactProblem {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;
    using Matrix = Deferred<Eigen::MatrixXd, None...>;

    /// A contact, or a friction with the corners of its polygon.
    struct Member {
        Index first;
        FrictionState* friction = nullptr;
        /// Whether its limit is the kinetic one.
        bool is_released = false;
        std::vector<Vector> corners = {};

        Index count() const { return friction == nullptr ? 1 : friction->count; }
    };

    /// `scales` has the size of each row's response.
    ContactProblem(ConstraintSolver<None...>& solver, ContactState& contacts, Problem problem,
                   const Vector& scales, std::vector<Member> members)
        : solver_(&solver), contacts_(&contacts), problem_(problem), members_(std::move(members)),
          units_(scales), loads_(scales) {
        for (Member& member : members_) {
            const double scale = scales.segment(member.first, member.count()).maxCoeff();
            const double size = solver.row_sizes.segment(member.first, member.count()).maxCoeff();
            const double unit = scale > 0 ? scale : size;
            units_.segment(member.first, member.count()).setConstant(unit);
            loads_.segment(member.first, member.count()).setConstant(unit / (size * size));
            // The method ends in corners, and one that is inside the cone leaves a reserve.
            const double radius = member.count() > 1 ? 0.9 : 1;
            for (Index k = 0; k < member.count(); ++k) {
                member.corners.emplace_back(radius * Vector::Unit(member.count(), k));
                if (member.friction != nullptr) {
                    member.corners.emplace_back(-radius * Vector::Unit(member.count(), k));
                }
            }
        }
    }

    /// Returns whether there is a solution. If so the solver has it, with the members' multipliers
    /// as the `preloads` of a contact state in which none of them holds.
    bool solve() {
        constexpr int most_corners = 30;
        if (!linearise()) {
            return false;
        }
        bool is_solved = false;
        for (int round = 0; round < most_corners && solve_on_polygons(); ++round) {
            is_solved = true;
            if (!add_corners()) {
                break;
            }
        }
        if (is_solved) {
            contacts_->preloads = shares_.cwiseProduct(loads_);
        }
        return is_solved && solver_->solve(*contacts_, problem_);
    }

    /// After `solve`: whether the solver found what the linear model foretold, as it does unless a
    /// law is not linear in the multipliers.
    bool is_met() const {
        return (outputs() - unloaded_ - slopes_.lazyProduct(shares_)).norm() <=
               tolerance::rank * (1 + shares_.norm());
    }

    /// After `solve`: makes the contact state that of the solution. The rows that hold keep their
    /// preloads, so that redundant ones share their load as they do in the solution.
    void adopt() {
        const Vector found = outputs();
        Index place = solver_->count();
        for (const Member& member : members_) {
            const double limit = found[place++];
            if (member.friction == nullptr) {
                contacts_->holds[member.first] = shares_[member.first] > tolerance::solved;
                continue;
            }
            const Vector force = member.friction->part(shares_);
            const Vector slip = member.friction->part(found);
            const bool slips = slip.norm() > tolerance::rank;
            if (!slips && (member.count() > 1 ? limit > tolerance::solved
                                              : force.norm() < limit - tolerance::solved)) {
                contacts_->set(*member.friction, Grip::stuck);
                continue;
            }
            contacts_->set(*member.friction, member.is_released ? Grip::sliding : Grip::straining);
            const Vector way = force.norm() > tolerance::solved ? -force : slip;
            member.friction->part(contacts_->directions) =
                (way.norm() > 0 ? way : member.corners[0]).normalized();
        }
        for (Index i = 0; i < contacts_->preloads.size(); ++i) {
            contacts_->preloads[i] = contacts_->holds[i] ? contacts_->preloads[i] : 0;
        }
    }

private:
    /// Each row's response, and then each member's limit, in the units of the problem.
    Vector outputs() const {
        Vector values = Vector::Zero(solver_->count() + std::ssize(members_));
        Index place = solver_->count();
        for (const Member& member : members_) {
            for (Index i = member.first; i < member.first + member.count(); ++i) {
                values[i] = solver_->response(i) / units_[i];
            }
            if (member.friction != nullptr) {
                values[place] =
                    solver_->limit(*member.friction, member.is_released) / loads_[member.first];
            }
            ++place;
        }
        return values;
    }

    /// Frees all members, and measures the `outputs` under a unit load on each of their rows.
    bool linearise() {
        for (const Member& member : members_) {
            contacts_->holds[member.first] = false;
            if (member.friction != nullptr) {
                contacts_->set(*member.friction, Grip::idle);
            }
        }
        contacts_->preloads.setZero(solver_->count());
        solver_->factor(contacts_->holds);
        if (!solver_->solve(*contacts_, problem_)) {
            return false;
        }
        unloaded_ = outputs();
        slopes_.setZero(unloaded_.size(), solver_->count());
        for (const Member& member : members_) {
            for (Index i = member.first; i < member.first + member.count(); ++i) {
                contacts_->preloads[i] = loads_[i];
                if (!solver_->solve(*contacts_, problem_)) {
                    return false;
                }
                contacts_->preloads[i] = 0;
                slopes_.col(i) = outputs() - unloaded_;
            }
        }
        return true;
    }

    /// The part of the problem's w that comes from the `outputs`.
    Vector slacks_of(const Vector& values, Index size) const {
        Vector slacks(size);
        Index k = 0;
        Index place = solver_->count();
        for (const Member& member : members_) {
            for (const Vector& corner : member.corners) {
                slacks[k++] = corner.dot(values.segment(member.first, member.count()));
            }
            if (member.friction != nullptr) {
                slacks[k++] = values[place];
            }
            ++place;
        }
        return slacks;
    }

    /// Sets `shares_` by Lemke's method, and returns whether that found a solution.
    bool solve_on_polygons() {
        Index size = 0;
        for (const Member& member : members_) {
            size += std::ssize(member.corners) + (member.friction != nullptr ? 1 : 0);
        }
        Matrix matrix = Matrix::Zero(size, size);
        Index k = 0;
        for (const Member& member : members_) {
            const Index speed = k + std::ssize(member.corners);
            for (const Vector& corner : member.corners) {
                matrix.col(k) = slacks_of(
                    slopes_.middleCols(member.first, member.count()).lazyProduct(corner), size);
                if (member.friction != nullptr) {
                    matrix(speed, k) -= 1;
                    matrix(k, speed) = 1;
                }
                ++k;
            }
            k += member.friction != nullptr ? 1 : 0;
        }
        const Vector offsets = slacks_of(unloaded_, size);
        std::optional<Vector> z = Lemke<None...>(matrix, offsets).solve();
        if (!z) {
            // Bodies that friction can wedge give a ray though there is a solution. A little
            // compliance rules that out, and is allowed if it changes the responses negligibly.
            matrix.diagonal().array() += tolerance::rank / 10;
            z = Lemke<None...>(matrix, offsets).solve();
            if (!z || z->maxCoeff() * tolerance::rank / 10 > tolerance::given) {
                return false;
            }
        }
        shares_.setZero(solver_->count());
        k = 0;
        for (const Member& member : members_) {
            for (const Vector& corner : member.corners) {
                shares_.segment(member.first, member.count()) += (*z)[k++] * corner;
            }
            k += member.friction != nullptr ? 1 : 0;
        }
        return true;
    }

    /// Gives each friction that slips a corner against its slip. Returns whether any was new.
    bool add_corners() {
        const Vector found = unloaded_ + slopes_.lazyProduct(shares_);
        bool any = false;
        for (Member& member : members_) {
            const Vector slip = found.segment(member.first, member.count());
            if (member.count() == 1 || slip.norm() <= tolerance::rank ||
                member.friction->part(shares_).norm() <= tolerance::solved) {
                continue;
            }
            const Vector against = -slip.normalized();
            if (std::none_of(member.corners.begin(), member.corners.end(), [&](const auto& corner) {
                    return (corner - against).norm() < tolerance::distinct;
                })) {
                member.corners.push_back(against);
                any = true;
            }
        }
        return any;
    }

    ConstraintSolver<None...>* solver_;
    ContactState* contacts_;
    Problem problem_;
    std::vector<Member> members_;
    /// The units of each row's response and of its multiplier.
    Vector units_;
    Vector loads_;
    /// The `outputs` are unloaded_ + slopes_ · shares_, where `shares_` is λ in its units.
    Vector unloaded_;
    Matrix slopes_;
    Vector shares_;
};

} // namespace routh::detail
