#pragma once

#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_solver.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/numerics/echelon.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace routh::detail {

/// Finds the directions d of the frictions that begin to slide in a plane or in space, by Newton's
/// method on the part of each resulting slip r that lies across its d.
template <class... None>
class SlipDirections {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;
    using Matrix = Deferred<Eigen::MatrixXd, None...>;

    /// `scales` has the size of each row's response.
    SlipDirections(ConstraintSolver<None...>& solver, ContactState& contacts, Problem problem,
                   const Vector& scales, std::vector<FrictionState> frictions)
        : solver_(&solver), contacts_(&contacts), problem_(problem), scales_(&scales),
          frictions_(std::move(frictions)) {}

    /// After `factor`: solves in the contact state, and turns its directions until each force lies
    /// along its slip. Returns false if that fails.
    bool solve() {
        constexpr int most_rounds = 60;
        for (int round = 0; solver_->solve(*contacts_, problem_); ++round) {
            if (measure_misfits()) {
                return true;
            }
            if (round == most_rounds || !turn()) {
                break;
            }
        }
        return false;
    }

private:
    /// Sets `misfits_` and `reaches_`, and returns whether all misfits are only rounding.
    bool measure_misfits() {
        bool is_aligned = true;
        misfits_.setZero(solver_->count());
        reaches_.setOnes(solver_->count());
        turning_.setConstant(solver_->count(), false);
        for (const FrictionState& friction : frictions_) {
            const Vector slip = solver_->slip_response(friction);
            const double size = friction.largest(solver_->row_sizes);
            const double braking =
                size * size * std::abs(solver_->limit(friction, friction.grip == Grip::sliding));
            const double noise = tolerance::solved * friction.largest(*scales_);
            if (braking > 0) {
                friction.part(turning_).setConstant(true);
                friction.part(misfits_) = across(friction, slip);
                friction.part(reaches_).setConstant(
                    std::max(slip.norm(), tolerance::rank * braking));
                is_aligned = is_aligned && friction.part(misfits_).norm() <= noise;
            }
        }
        return is_aligned;
    }

    /// One step δ of the directions, from (|r| − ∂r/∂d) δ = misfit, with ∂r/∂d by differences.
    bool turn() {
        const Index count = solver_->count();
        Vector responses(count);
        for (Index i = 0; i < count; ++i) {
            responses[i] = solver_->response(i);
        }
        Matrix slopes = Matrix::Zero(count, count);
        for (const FrictionState& turned : frictions_) {
            for (Index k = 0; k < turned.count && turning_[turned.first]; ++k) {
                const Vector before = turned.part(contacts_->directions);
                const Vector way = across(turned, Vector::Unit(turned.count, k));
                turned.part(contacts_->directions) += tolerance::distinct * way;
                const bool is_solved = solver_->solve(*contacts_, problem_);
                turned.part(contacts_->directions) = before;
                if (!is_solved) {
                    return false;
                }
                for (const FrictionState& friction : frictions_) {
                    const Vector change = across(friction, solver_->slip_response(friction) -
                                                               friction.part(responses));
                    for (Index l = 0; l < friction.count; ++l) {
                        slopes(turned.first + k, friction.first + l) =
                            -change[l] / tolerance::distinct;
                    }
                }
            }
        }
        Vector sizes(count);
        for (Index i = 0; i < count; ++i) {
            slopes(i, i) += reaches_[i];
            sizes[i] = slopes.col(i).norm();
        }
        Echelon<None...> factors;
        factors.start(slopes, turning_, sizes, turning_.template cast<double>());
        factors.reduce();
        Vector step;
        factors.solve(1, misfits_.data(), nullptr, step);
        for (const FrictionState& friction : frictions_) {
            auto direction = friction.part(contacts_->directions);
            const Vector change = across(friction, friction.part(step));
            direction = (direction + change / std::max(1.0, change.norm())).normalized();
        }
        return true;
    }

    Vector across(const FrictionState& friction, const Vector& vector) const {
        const auto direction = friction.part(contacts_->directions);
        return vector - vector.dot(direction) * direction;
    }

    ConstraintSolver<None...>* solver_;
    Deferred<ContactState, None...>* contacts_;
    Problem problem_;
    const Vector* scales_;
    std::vector<FrictionState> frictions_;
    /// The rows of the frictions that exert a force, the slips across their directions, and |r|.
    Deferred<Flags, None...> turning_;
    Vector misfits_;
    Vector reaches_;
};

} // namespace routh::detail
