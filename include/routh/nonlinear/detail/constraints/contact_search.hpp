#pragma once

#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_solver.hpp>
#include <routh/nonlinear/detail/constraints/contact_problem.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/slip_directions.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Solves the complementarity problem of contact and friction: finds the contact state in which no
/// contact pulls or penetrates, and no friction leaves its Coulomb cone or drives its slip.
///
/// Three methods are tried in turn, and each ends. A few pivots by Murty's least-index rule settle
/// most cases, and prefer sticking. Lemke's method takes redundant contacts and impacts. Sliding
/// friction can defeat it, so last the contact states are tried one by one. In a large group the
/// first pivots are on the worst fault, since a column of n blocks would otherwise take n of them.
template <class... None>
class ContactSearch {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;

    /// The solver's load and bias must be set. `undecided` marks the one-sided rows that touch and
    /// the first rows of the frictions that may stick. `scales` has the size of each row's
    /// response.
    ContactSearch(ConstraintSolver<None...>& solver, ContactState& contacts, const Flags& undecided,
                  Problem problem, const Vector& scales)
        : solver_(&solver), contacts_(&contacts), problem_(problem), scales_(&scales) {
        for (Index i = 0; i < undecided.size(); ++i) {
            if (undecided[i]) {
                members_.push_back({i, contacts.friction_at(i), problem == Problem::impact});
            }
        }
    }

    /// Whether there is such a contact state. If so the solver has its solution. Unless it
    /// `is_thorough`, the slow last method is left out.
    bool run(bool is_thorough = true) {
        // Solve with the static limits first. Frictions that slip even so get their kinetic limits,
        // and the search is repeated.
        while (pivot_on_worst() || pivot() || solve_as_linear() || (is_thorough && enumerate())) {
            prefer_sticking();
            if (!release()) {
                return true;
            }
        }
        return false;
    }

private:
    using Member = ContactProblem<>::Member;

    /// Switches the member that is most at fault until there is none, or one's turn comes again.
    bool pivot_on_worst() {
        constexpr std::size_t many = 32;
        std::vector<char> has_flipped(members_.size() > many ? members_.size() : 0);
        while (!has_flipped.empty() && solve()) {
            const bool is_shared = solver_->share_grips(*contacts_, problem_);
            double largest = 0;
            std::size_t worst = members_.size();
            for (std::size_t k = 0; k < members_.size(); ++k) {
                if (const double fault = fault_of(members_[k]);
                    fault > 0 && fault >= largest * scale_of(members_[k])) {
                    largest = scale_of(members_[k]) > 0 ? fault / scale_of(members_[k]) : largest;
                    worst = k;
                }
            }
            if (worst == members_.size()) {
                return true;
            }
            if (is_shared || std::exchange(has_flipped[worst], char{1}) != 0) {
                break;
            }
            flip(members_[worst]);
        }
        return false;
    }

    /// Switches the first member at fault until there is none, or the rounds run out.
    bool pivot() {
        for (std::size_t round = 0; round < 4 + 2 * members_.size() && solve(); ++round) {
            const bool is_shared = solver_->share_grips(*contacts_, problem_);
            std::vector<const Member*> faults;
            for (const Member& member : members_) {
                if (is_at_fault(member)) {
                    faults.push_back(&member);
                }
            }
            if (faults.empty()) {
                return true;
            }
            // Frictions that cannot share a load give way together.
            if (is_shared && is_stuck(*faults[0])) {
                std::erase_if(faults, [](const Member* member) { return !is_stuck(*member); });
            } else {
                faults.resize(1);
            }
            for (const Member* member : faults) {
                flip(*member);
            }
        }
        return false;
    }

    /// Lemke's method. Of an impact only the jump matters. A motion needs a contact state, which
    /// the pivots check, and mend where the laws are not linear.
    bool solve_as_linear() {
        ContactProblem<> linear(*solver_, *contacts_, problem_, *scales_, members_);
        if (!linear.solve()) {
            return false;
        }
        if (problem_ == Problem::impact && linear.is_met()) {
            return true;
        }
        linear.adopt();
        return pivot();
    }

    /// Tries each contact open and closed, and each friction stuck and slipping either way.
    bool enumerate() {
        constexpr std::size_t most_states = 20'000;
        contacts_->preloads.resize(0);
        for (std::size_t state = 0; state < most_states; ++state) {
            std::size_t digits = state;
            for (const Member& member : members_) {
                const std::size_t base = member.friction == nullptr ? 2 : 3;
                const std::size_t digit = digits % base;
                digits /= base;
                contacts_->holds[member.first] = digit == 0;
                if (member.friction != nullptr) {
                    contacts_->set(*member.friction, digit == 0 ? Grip::stuck : freed(member));
                    member.friction->part(contacts_->directions)
                        .setConstant((digit == 1 ? 1 : -1) / std::sqrt(member.count()));
                }
            }
            if (digits > 0) {
                break;
            }
            if (is_lawful()) {
                return true;
            }
        }
        return false;
    }

    /// Redundant frictions in a plane can be at their limits only because they oppose each other,
    /// which the least change upsets. So those that do not slip are stuck, if that obeys the laws.
    void prefer_sticking() {
        const ContactState found = *contacts_;
        bool any = false;
        for (const Member& member : members_) {
            if (problem_ == Problem::motion && member.count() > 1 && member.friction->pushes() &&
                !solver_->is_airborne(found, *member.friction) &&
                solver_->slip_response(*member.friction).norm() <=
                    tolerance::negligible * scale_of(member)) {
                contacts_->set(*member.friction, Grip::stuck);
                any = true;
            }
        }
        if (any) {
            contacts_->preloads.resize(0);
        }
        if (any && !is_lawful()) {
            *contacts_ = found;
            is_lawful();
        }
    }

    /// Solves in the present contact state, and returns whether no member is at fault.
    bool is_lawful() {
        if (!solve()) {
            return false;
        }
        solver_->share_grips(*contacts_, problem_);
        return std::none_of(members_.begin(), members_.end(),
                            [this](const Member& member) { return is_at_fault(member); });
    }

    /// Solves in the present contact state, with the directions of the slips that begin.
    bool solve() {
        std::vector<FrictionState> turning;
        for (const Member& member : members_) {
            if (member.count() > 1 && member.friction->pushes()) {
                turning.push_back(*member.friction);
            }
        }
        solver_->factor(contacts_->holds);
        return SlipDirections<None...>(*solver_, *contacts_, problem_, *scales_, std::move(turning))
            .solve();
    }

    static bool is_stuck(const Member& member) {
        return member.friction != nullptr && member.friction->grip == Grip::stuck;
    }

    static Grip freed(const Member& member) {
        return member.is_released ? Grip::sliding : Grip::straining;
    }

    double scale_of(const Member& member) const {
        return scales_->segment(member.first, member.count()).maxCoeff();
    }

    bool is_at_fault(const Member& member) const { return fault_of(member) > 0; }

    /// By how much a contact or a friction violates its law beyond rounding, as a response. An
    /// active row can have a response if it is redundant and the others contradict it.
    double fault_of(const Member& member) const {
        const Index row = member.first;
        const double noise = tolerance::solved * scale_of(member);
        const double overruled = tolerance::given * scale_of(member);
        const double mobility =
            std::pow(solver_->row_sizes.segment(row, member.count()).maxCoeff(), 2);
        if (member.friction == nullptr) {
            const double response = solver_->response(row);
            return contacts_->holds[row] ? std::max(-solver_->multipliers[row] * mobility - noise,
                                                    std::abs(response) - overruled)
                                         : -response - guard_margin * noise;
        }
        const FrictionState& friction = *member.friction;
        if (solver_->is_airborne(*contacts_, friction)) {
            return friction.grip == Grip::stuck ? std::numeric_limits<double>::min() : 0;
        }
        const Vector slip = solver_->slip_response(friction);
        if (friction.grip == Grip::stuck) {
            const double limit = solver_->limit(friction, problem_ == Problem::impact);
            return std::max((friction.part(solver_->multipliers).norm() - limit) * mobility - noise,
                            slip.norm() - overruled);
        }
        return -slip.dot(friction.part(contacts_->directions)) - guard_margin * noise;
    }

    /// One pivot: opens or closes a contact, or sticks or frees a friction.
    void flip(const Member& member) {
        if (contacts_->preloads.size() > 0) {
            contacts_->preloads.segment(member.first, member.count()).setZero();
        }
        if (member.friction == nullptr) {
            contacts_->holds[member.first] = !contacts_->holds[member.first];
        } else if (!is_stuck(member)) {
            contacts_->set(*member.friction, Grip::stuck);
        } else {
            Vector way = solver_->slip_response(*member.friction);
            if (way.norm() <= tolerance::given * scale_of(member)) {
                way = -member.friction->part(solver_->multipliers);
            }
            if (!(way.norm() > 0)) {
                way.setOnes();
            }
            member.friction->part(contacts_->directions) = way.normalized();
            contacts_->set(*member.friction, freed(member));
        }
    }

    /// Changes straining frictions to sliding, if the active rows allow slip. Returns whether any
    /// did.
    bool release() {
        bool any = false;
        for (Member& member : members_) {
            if (member.friction != nullptr && member.friction->grip == Grip::straining &&
                can_slip(member)) {
                contacts_->set(*member.friction, Grip::sliding);
                member.is_released = any = true;
            }
        }
        return any;
    }

    /// Whether a unit force along the slip causes any motion, or the friction slips already.
    bool can_slip(const Member& member) const {
        ConstraintSolver<None...>& solver = *solver_;
        const double size = member.friction->largest(solver.row_sizes);
        const Vector no_bias = Vector::Zero(solver.count());
        Vector push;
        Vector motion;
        Vector unused;
        for (Index i = member.first; i < member.first + member.count(); ++i) {
            push.setZero(solver.size());
            solver.add_row(i, 1 / size, push);
            solver.respond(push, no_bias.data(), false, motion, unused);
            for (Index j = 0; j < solver.size(); ++j) {
                if (std::abs(motion[j]) > tolerance::given * solver.weights[j]) {
                    return true;
                }
            }
        }
        return solver.slip_response(*member.friction).norm() > tolerance::given * scale_of(member);
    }

    ConstraintSolver<None...>* solver_;
    ContactState* contacts_;
    Problem problem_;
    const Vector* scales_;
    std::vector<Member> members_;
};

} // namespace routh::detail
