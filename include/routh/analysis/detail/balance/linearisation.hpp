#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/exact_balance.hpp>
#include <routh/analysis/detail/balance/generic_numbers.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/series.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Why the forces at a balance have no derivative, where a verdict may still be possible.
enum class Flaw {
    none,
    /// ∂R/∂v is not the same from all sides, or R jumps with v, as dry friction does.
    rough_damping,
    /// Some of ∂R/∂q is not finite.
    infinite_slope,
};

/// The forces and their derivatives at the exact balance next to a given state. On a kink, or where
/// an expression is 0/0, they are limits, which are compared from several sides.
template <Real Scalar>
class Linearisation {
public:
    /// Throws unless the state is a balance that lasts, and the forces and the stiffness have no
    /// jump as q changes.
    Linearisation(const Dynamics& dynamics, const Balance& balance, const Column<Scalar>& q,
                  const Column<Scalar>& v = {})
        : Linearisation(BalanceEquations<Scalar>(dynamics, balance, q, v)) {}

    /// The same with the contact state of some equations.
    explicit Linearisation(BalanceEquations<Scalar> given,
                           LaterSwitches switches = LaterSwitches::sought)
        : equations(std::move(given)), z(exact_balance(equations)),
          forces(equations.forces(z, equations.time(), true)) {
        require_steady(equations, z, forces, switches);
        if (is_singular_at(equations.dynamics().model->measured(), equations.point_of(forces))) {
            take_limits();
        }
        if (const Index row = first_infinite(forces, forces.mass_column(0)); row >= 0) {
            fail("the mass of ", name(row),
                 " is not finite at q; use coordinates that are regular there");
        }
        note(Flaw::infinite_slope, first_infinite(forces, forces.position_column(0)));
        if (sides.empty()) {
            note_dry_friction(first_infinite(forces, forces.velocity_column(0)));
        }
    }

    /// `forces`, or throws if there is a flaw.
    const Forces<Scalar>& smooth_forces() const {
        if (flaw != Flaw::none) {
            fail(flaw_in_words(), ", and so no linear form; ",
                 flaw == Flaw::infinite_slope
                     ? "ask for its stability, or simulate it"
                     : "give the force one side's law, or a damper between coincident points a "
                       "direction");
        }
        return forces;
    }

    std::string flaw_in_words() const {
        return text("the equation of ", name(culprit_), " has ",
                    flaw == Flaw::infinite_slope ? "no finite slope at q"
                                                 : "a kink or a jump in the velocities at q");
    }

    BalanceEquations<Scalar> equations;
    Column<Scalar> z;
    Forces<Scalar> forces;
    Flaw flaw = Flaw::none;
    /// Whether a force jumps with the velocity, or has an infinite slope in it.
    bool has_dry_friction = false;
    /// With `Flaw::rough_damping`, the limits from each side. It is empty if one has a jump.
    std::vector<Forces<Scalar>> sides;

private:
    /// Opposite sides show both branches of any one switch. Further pairs show those that need two
    /// or three switches together, and a limit that depends on the direction.
    static constexpr int pairs_of_sides = 8;

    std::string name(Index coordinate) const {
        return name_of(equations.dynamics().names, coordinate);
    }

    void note(Flaw found, Index coordinate) {
        if (flaw == Flaw::none && coordinate >= 0) {
            flaw = found;
            culprit_ = coordinate;
        }
    }

    void note_dry_friction(Index coordinate) {
        note(Flaw::rough_damping, coordinate);
        has_dry_friction = has_dry_friction || coordinate >= 0;
    }

    /// The first coordinate with an entry of a reduced block that is not finite, or −1.
    static Index first_infinite(const Forces<Scalar>& side, Index first) {
        for (Index k = 0; k < side.basis.cols(); ++k) {
            for (Index l = 0; l < side.basis.cols(); ++l) {
                if (!is_finite(side.reduced(k, l, first)[0])) {
                    return side.free_coordinate(k);
                }
            }
        }
        return -1;
    }

    /// The limits along generic lines that the constraints allow, without those that leave the
    /// domain of the equations.
    std::vector<Forces<Scalar>> limits(bool with_rates) const {
        GenericNumbers number;
        const auto direction = [&] {
            Column<Scalar> shares = forces.reduced_weights();
            for (Index k = 0; k < shares.size(); ++k) {
                shares[k] *= number();
            }
            return times_vector(forces.basis, shares);
        };
        std::vector<Forces<Scalar>> found;
        for (int pair = 0; pair < pairs_of_sides; ++pair) {
            const Column<Scalar> by_q = direction();
            const Column<Scalar> by_v = direction();
            for (const Scalar sign : {1.0, -1.0}) {
                Departure line;
                for (Index i = 0; i < forces.size(); ++i) {
                    line.q.push_back(Series::monomial(sign * by_q[i] / one_norm(by_q), 1));
                    line.v.push_back(
                        Series::monomial(with_rates ? sign * by_v[i] / one_norm(by_v) : 0, 1));
                }
                Forces<Scalar> side = equations.forces(z, equations.time(), true, &line);
                if (const Column<Scalar> left = equations.residual(side);
                    !std::isnan(dot(left, left))) {
                    found.push_back(std::move(side));
                }
            }
        }
        return found;
    }

    /// The first coordinate whose force jumps on a side, or −1.
    Index first_jump(const Forces<Scalar>& side) const {
        const std::vector<Index> left = equations.unbalanced(side, tolerance::solved);
        return left.empty() ? -1 : left[0];
    }

    Index first_kink(const Forces<Scalar>& side, const Forces<Scalar>& other, Index first) const {
        return first_difference<Scalar>(equations, side, other, first, 0);
    }

    void take_limits() {
        const std::vector<Forces<Scalar>> displaced =
            forces.free.empty() ? std::vector<Forces<Scalar>>{} : limits(false);
        if (displaced.empty()) {
            return;
        }
        forces = displaced[0];
        for (const Forces<Scalar>& side : displaced) {
            require_no_kink(first_jump(side));
            require_no_kink(first_kink(side, forces, side.mass_column(0)));
            if (flaw == Flaw::none) {
                note(Flaw::infinite_slope, first_infinite(side, side.position_column(0)));
                forces = flaw == Flaw::none ? forces : side;
            }
        }
        for (const Forces<Scalar>& side : displaced) {
            if (flaw == Flaw::none) {
                require_no_kink(first_kink(side, forces, side.position_column(0)));
            }
        }
        take_limits_of_rates();
    }

    void take_limits_of_rates() {
        sides = limits(true);
        for (const Forces<Scalar>& side : sides) {
            require_no_kink(first_kink(side, sides[0], side.mass_column(0)));
            note_dry_friction(first_jump(side));
            note_dry_friction(first_infinite(side, side.velocity_column(0)));
            note(Flaw::rough_damping, first_kink(side, sides[0], side.velocity_column(0)));
        }
        if (flaw == Flaw::none && !sides.empty()) {
            forces = sides[0];
        }
        if (flaw != Flaw::rough_damping || has_dry_friction) {
            sides.clear();
        }
    }

    void require_no_kink(Index coordinate) const {
        if (coordinate >= 0) {
            fail("the equation of ", name(coordinate),
                 " has a kink or a jump at q, and so no linear form; linearise a system with one "
                 "of its sides only");
        }
    }

    Index culprit_ = -1;
};

} // namespace routh::detail
