#pragma once

#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/series.hpp>
#include <routh/expression/detail/series_arithmetic.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// What the higher terms of a potential say of a balance.
enum class Extremum {
    /// The terms that are known do not decide.
    unknown,
    minimum,
    /// The potential falls on at least one side, and no magnetic or Coriolis term acts there.
    none,
};

/// The Lyapunov-Schmidt reduction of a potential whose stiffness is definite but for one
/// coordinate. That one is displaced by ±s, and the other positions and the multipliers are solved
/// for as series in s. The force that is left is the slope of the valley's floor, and its first
/// term decides whether the balance is a minimum (Koiter's criterion).
template <Real Scalar>
class Valley {
public:
    /// The `still` coordinates are held, or stand for symmetries.
    Valley(const Linearisation<Scalar>& balance, Index coordinate, const std::vector<Index>& still)
        : balance_(&balance), coordinate_(coordinate) {
        const Model& model = *balance.equations.dynamics().model;
        Graph g = model.recording.graph;
        const std::vector<Id> residuals = model.residuals(g);
        std::vector<Id> equations;
        for (const Index i : other_coordinates(still, balance.forces.size())) {
            if (i != coordinate) {
                positions_.push_back(i);
                equations.push_back(residuals[static_cast<std::size_t>(i)]);
            }
        }
        for (const Index row : balance.forces.holding) {
            equations.push_back(model.constraints.gaps[static_cast<std::size_t>(row)]);
            is_holonomic_ = is_holonomic_ && binds_positions(model.constraints.kind(row));
        }
        size_ = std::ssize(equations);
        equations.push_back(residuals[static_cast<std::size_t>(coordinate)]);
        equations_ = Evaluator(g, equations);
        momenta_ = Evaluator(g, model.momenta);
    }

    Extremum extremum() const {
        const std::optional<Dense<Scalar>> inverse =
            is_holonomic_ ? inverse_jacobian() : std::nullopt;
        if (!inverse) {
            return Extremum::unknown;
        }
        Extremum found = Extremum::minimum;
        for (const Scalar side : {1.0, -1.0}) {
            Departure floor = nowhere();
            floor.q[static_cast<std::size_t>(coordinate_)] = Series::monomial(side, 1);
            const Scalar push = side * sign_of_force(*inverse, floor);
            if (push > 0 && keeps_momenta(floor)) {
                return Extremum::none;
            }
            found = push < 0 ? found : Extremum::unknown;
        }
        return found;
    }

private:
    /// The terms of each series, which suffice for a potential that begins with s⁸.
    static constexpr std::size_t depth = 9;

    Point point() const { return balance_->equations.point_of(balance_->forces); }

    Departure nowhere() const {
        return {.q = std::vector<Series>(static_cast<std::size_t>(balance_->forces.size())),
                .multipliers = std::vector<Series>(balance_->forces.multipliers.size())};
    }

    /// Unknown k: one of the `positions_`, and then a multiplier.
    Series& unknown(Departure& curve, Index k) const {
        const auto place = static_cast<std::size_t>(k);
        return place < positions_.size()
                   ? curve.q[static_cast<std::size_t>(positions_[place])]
                   : curve.multipliers[static_cast<std::size_t>(
                         balance_->forces.holding[place - positions_.size()])];
    }

    /// A generalised inverse, since constraints may be redundant. There is none if a slope is not
    /// finite.
    std::optional<Dense<Scalar>> inverse_jacobian() const {
        Dense<Scalar> jacobian = zeros<Scalar>(size_, size_);
        for (Index l = 0; l < size_; ++l) {
            Departure line = nowhere();
            unknown(line, l) = Series::monomial(1, 1);
            const std::vector<Series> changes = series_along(equations_, point(), line, depth);
            for (Index k = 0; k < size_; ++k) {
                const Series& change = changes[static_cast<std::size_t>(k)];
                if (change.lowest_power() < 1) {
                    return std::nullopt;
                }
                jacobian(k, l) = change.coefficient_of(1).value;
            }
        }
        const Column<Scalar> weights = pivot_weights(jacobian);
        const Elimination<Scalar> factors(jacobian, weights, weights);
        Dense<Scalar> inverse = identity<Scalar>(size_);
        for (Index l = 0; l < size_; ++l) {
            const Column<Scalar> column = factors.solve(columns_as<Column<Scalar>>(inverse, l, 1));
            std::copy_n(column.data(), size_, column_of(inverse, l));
        }
        return inverse;
    }

    /// 1/√M_ii for a position, and for a constraint what gives its row the size 1.
    Column<Scalar> pivot_weights(const Dense<Scalar>& jacobian) const {
        Column<Scalar> weights = zeros<Scalar>(size_);
        const Index count = std::ssize(positions_);
        for (Index k = 0; k < count; ++k) {
            weights[k] = balance_->forces.weight(positions_[static_cast<std::size_t>(k)]);
        }
        for (Index k = count; k < size_; ++k) {
            Scalar length = 0;
            for (Index l = 0; l < count; ++l) {
                length = hypot(length, jacobian(k, l) * weights[l]);
            }
            weights[k] = length > 0 ? 1 / length : 1;
        }
        return weights;
    }

    /// Bends the curve into the valley's floor, by a chord step on the lowest power that is out of
    /// balance, until the force along it has a term below that. Returns its sign, or 0.
    Scalar sign_of_force(const Dense<Scalar>& inverse, Departure& floor) const {
        for (std::size_t round = 0; round < 2 * depth; ++round) {
            const std::vector<Series> left = series_along(equations_, point(), floor, depth);
            Scalar power = Series::infinity;
            Scalar order = Series::infinity;
            for (auto other = left.begin(); other + 1 != left.end(); ++other) {
                power = std::min(power, other->lowest_power());
                order = std::min(order, other->order);
            }
            if (const Series& force = left.back(); force.lowest_power() < power) {
                const Measured first = force.coefficient_of(force.lowest_power());
                return abs(first.value) > tolerance::rank * first.magnitude ? force.sign() : 0;
            }
            if (power >= order || power <= 0) {
                return 0;
            }
            take_out(left, power, inverse, floor);
        }
        return 0;
    }

    /// Adds −J⁻¹ times the terms of one power to the unknowns.
    void take_out(const std::vector<Series>& left, Scalar power, const Dense<Scalar>& inverse,
                  Departure& floor) const {
        for (Index k = 0; k < size_; ++k) {
            Measured change;
            for (Index l = 0; l < size_; ++l) {
                const Measured term = left[static_cast<std::size_t>(l)].coefficient_of(power);
                change.value -= inverse(k, l) * term.value;
                change.magnitude += abs(inverse(k, l)) * term.magnitude;
            }
            Series& series = unknown(floor, k);
            series = SeriesArithmetic<>(depth).sum(series, {{{power, change}}});
        }
    }

    /// Whether no momentum changes along a curve. One that does, through a term of L that is linear
    /// in the velocities, may hold the system on a falling potential.
    bool keeps_momenta(const Departure& curve) const {
        const std::vector<Series> momenta = series_along(momenta_, point(), curve, depth);
        return std::all_of(momenta.begin(), momenta.end(), [](const Series& p) {
            return p.terms.empty() || (p.terms.size() == 1 && p.terms[0].power == 0);
        });
    }

    const Linearisation<Scalar>* balance_;
    Index coordinate_;
    /// The coordinates that are solved for, and their number with the multipliers'.
    std::vector<Index> positions_;
    Index size_ = 0;
    /// Their forces, the gaps of the constraints that hold, and last the force on `coordinate_`.
    Evaluator equations_;
    Evaluator momenta_;
    bool is_holonomic_ = true;
};

} // namespace routh::detail
