#pragma once

#include <routh/analysis/detail/balance/generic_numbers.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/analysis/detail/balance/passivity_proof.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities/evidence.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/series.hpp>
#include <routh/expression/detail/series_arithmetic.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// Whether the applied forces Q can add no energy near a balance: at the steady rates they have a
/// potential, and the rest of them dissipates. What `PassivityProof` leaves open is sampled, by
/// series along curves that end at the balance, so that no radius is chosen.
template <Real Scalar>
class Passivity {
public:
    /// The columns of `undamped` are the velocities that the linear model does not damp.
    Passivity(const Linearisation<Scalar>& balance, Dense<Scalar> undamped)
        : balance_(&balance), undamped_(std::move(undamped)),
          size_(static_cast<std::size_t>(balance.forces.size())) {}

    Evidence evidence() const {
        const Graph& g = model().recording.graph;
        const std::vector<Id>& applied = model().applied;
        PassivityProof<Scalar> proof(*balance_);
        Evidence found = Evidence::proved;
        if ((g.inputs_of(applied) & input_bit(Op::position)) != 0 && !proof.has_potential()) {
            found = has_potential() ? Evidence::sampled : Evidence::none;
        }
        // One group at a time, or a damper on one body could mask a drive on another.
        std::vector<Index> checked;
        for (std::size_t i = 0; i < size_ && found != Evidence::none; ++i) {
            if ((g[applied[i]].inputs & input_bit(Op::velocity)) != 0 &&
                std::count(checked.begin(), checked.end(), group(i)) == 0) {
                checked.push_back(group(i));
                if (!proof.dissipates(group(i))) {
                    found = dissipates(Evaluator(g, applied), group(i)) ? Evidence::sampled
                                                                        : Evidence::none;
                }
            }
        }
        return found;
    }

private:
    static constexpr std::size_t few_terms = 2;
    static constexpr std::size_t many_terms = 8;

    const Model& model() const { return *balance_->equations.dynamics().model; }
    Point point() const { return balance_->equations.point_of(balance_->forces); }
    Index group(std::size_t i) const { return balance_->equations.group_of(static_cast<Index>(i)); }

    /// Whether ∂Q/∂q is symmetric. If it is analytic, one generic line shows that.
    bool has_potential() const {
        constexpr int lines_through_a_kink = 16;
        Graph g = model().recording.graph;
        ForwardSweeps sweeps(g, model().applied);
        std::vector<Id> entries;
        for (std::size_t j = 0; j < size_; ++j) {
            entries = concatenated(std::move(entries), sweeps.by(Op::position, j));
        }
        const Evaluator jacobian(g, entries);
        const SeriesArithmetic<> arithmetic(many_terms);
        GenericNumbers number;
        for (int left = is_singular_at(jacobian, point()) ? lines_through_a_kink : 1; left > 0;
             --left) {
            Departure line;
            for (std::size_t i = 0; i < size_; ++i) {
                line.q.push_back(Series::monomial(number(), 1));
            }
            const std::vector<Series> slopes = series_along(jacobian, point(), line, many_terms);
            for (std::size_t i = 0; i < size_; ++i) {
                for (std::size_t j = 0; j < i; ++j) {
                    const Series curl =
                        arithmetic.sum(slopes[size_ * j + i], slopes[size_ * i + j], -1);
                    if (!curl.terms.empty() || curl.order <= 0) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /// Whether the power is nowhere positive, on many curves in one group of coordinates.
    bool dissipates(const Evaluator& force, Index chosen) const {
        constexpr std::size_t curves_for_a_coordinate = 48;
        GenericNumbers number;
        for (std::size_t i = 0; i < size_; ++i) {
            for (std::size_t k = 0; k < curves_for_a_coordinate && group(i) == chosen; ++k) {
                const Departure curve = curve_in(chosen, k % 2 == 1, number);
                Series power = power_along(force, curve, few_terms);
                if (power.terms.empty() && !power.is_zero()) {
                    power = power_along(force, curve, many_terms);
                }
                if (power.sign() > 0 || (power.terms.empty() && power.order <= 0)) {
                    return false;
                }
            }
        }
        return true;
    }

    /// A curve on which each position and velocity is zero or has a power of s of its own, so that
    /// each term of the power leads on some curve, whatever the units. If `is_undamped`, the
    /// velocity is one on which the linear damping does no work, and so hides nothing.
    Departure curve_in(Index chosen, bool is_undamped, GenericNumbers& number) const {
        constexpr std::array powers{1.0, 1.0, 2.0, 7.0};
        const auto any_power = [&] { return powers[number.below(powers.size())]; };
        const auto any_change = [&] {
            const double share = number.below(3) == 0 ? 0 : number();
            return Series::monomial(share, any_power());
        };
        const SeriesArithmetic<> arithmetic(many_terms);
        Departure curve{std::vector<Series>(size_), std::vector<Series>(size_)};
        for (std::size_t i = 0; i < size_; ++i) {
            if (group(i) == chosen) {
                curve.q[i] = any_change();
                curve.v[i] = is_undamped ? Series{} : any_change();
            }
        }
        for (Index k = 0; k < undamped_.cols() && is_undamped; ++k) {
            const Series share = any_change();
            for (std::size_t i = 0; i < size_; ++i) {
                const Scalar entry = group(i) == chosen ? undamped_(static_cast<Index>(i), k) : 0;
                curve.v[i] = arithmetic.sum(curve.v[i], share, entry);
            }
        }
        return curve;
    }

    /// (Q(q, v) − Q(q, the steady v)) · δv.
    Series power_along(const Evaluator& force, const Departure& curve, std::size_t depth) const {
        const std::vector<Series> moving = series_along(force, point(), curve, depth);
        const std::vector<Series> steady = series_along(force, point(), {curve.q}, depth);
        const SeriesArithmetic<> arithmetic(depth);
        Series power;
        for (std::size_t i = 0; i < size_; ++i) {
            power = arithmetic.sum(
                power, arithmetic.product(arithmetic.sum(moving[i], steady[i], -1), curve.v[i]));
        }
        return power;
    }

    const Linearisation<Scalar>* balance_;
    Dense<Scalar> undamped_;
    std::size_t size_;
};

} // namespace routh::detail
