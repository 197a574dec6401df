#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities/constants.hpp>
#include <routh/expression/detail/identities/leaves.hpp>
#include <routh/numerics/split_mix.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace routh::detail {

/// Evaluates expressions at a seeded series of test points. Every other point lies about the places
/// that the expressions name, and the rest about zero.
template <class...>
class Sampler {
public:
    /// The points after which each scale has been used about both.
    static constexpr std::size_t round = 24;

    Sampler(const Graph& graph, const std::vector<Id>& outputs, const Leaves& leaves)
        : graph_(&graph), leaves_(&leaves), order_(graph.needed_by(outputs)),
          evaluate_(graph, order_), places_(first_outcome()),
          numbers_(first_outcome() + leaves.outcomes), values_(graph.size()) {
        find_places(constants_in(graph, outputs, leaves));
    }

    /// The nodes that the outputs need, ascending.
    const std::vector<Id>& order() const { return order_; }

    /// Their values, by `Id`, at the next point. One that cannot be trusted is NaN.
    const std::vector<Measured>& next() {
        draw();
        const std::vector<Measured> found = at_this_point(evaluate_);
        for (std::size_t i = 0; i < order_.size(); ++i) {
            const Node node = (*graph_)[order_[i]];
            values_[order_[i]] = has_operands(node) && keeps_digits(node, found[i])
                                     ? found[i]
                                     : Measured{std::numeric_limits<double>::quiet_NaN(), 0};
        }
        return values_;
    }

    /// Other outputs at the last point. `further` are the multipliers after the outcomes.
    std::vector<Measured> at_this_point(const Evaluator& outputs,
                                        const std::vector<double>& further = {}) const {
        std::vector<double> all = numbers_;
        all.insert(all.end(), further.begin(), further.end());
        const std::size_t size = leaves_->coordinates;
        const double* const x = all.data();
        return outputs(
            {x, x + size, x[3 * size], x + 2 * size, leaves_->parameters.data(), x + 3 * size + 1});
    }

    /// A random number from 0 to 1.
    double share() { return static_cast<double>(random() % 1'000'003) / 1'000'003; }

private:
    std::size_t random() { return static_cast<std::uint32_t>(split_mix(0, draws_++)); }

    /// Where a variable matters, and over what distance.
    struct Place {
        double centre = 0;
        double width = 1;
    };

    /// factor · (x − centre)^power + offset, for the variable x in a slot of `numbers_`.
    struct PowerLaw {
        std::size_t slot;
        double centre = 0;
        double power = 1;
        double factor = 1;
        double offset = 0;

        PowerLaw times(double number) const {
            return {slot, centre, power, factor * number, offset * number};
        }

        PowerLaw plus(double number) const {
            return power == 1 && offset == 0
                       ? PowerLaw{slot, centre - number / factor, 1, factor}
                       : PowerLaw{slot, centre, power, factor, offset + number};
        }

        /// The distance from the centre at which the power is as large as the offset, or else 1.
        double width() const {
            return std::pow(std::abs((offset == 0 ? 1 : offset) / factor), 1 / power);
        }
    };

    std::size_t first_outcome() const {
        return 3 * leaves_->coordinates + 1 + leaves_->multipliers;
    }

    /// `numbers_` has q, v, a, t, the multipliers and the outcomes.
    std::size_t slot_of(const Node& leaf) const {
        const auto kind =
            static_cast<std::size_t>(leaf.op) - static_cast<std::size_t>(Op::position);
        return leaf.op == Op::multiplier ? 3 * leaves_->coordinates + 1 + leaf.index()
                                         : kind * leaves_->coordinates + leaf.index();
    }

    std::optional<PowerLaw> law_of(const Node& node,
                                   const std::vector<std::optional<PowerLaw>>& laws,
                                   const std::vector<Measured>& constants) const {
        if (operand_count(node.op) == 0 && moves(node) && !leaves_->is_outcome(node)) {
            return PowerLaw{slot_of(node)};
        }
        const auto [a, b, c] = node.operands;
        const std::optional<PowerLaw>& law = laws[a] ? laws[a] : laws[b];
        const Id other = laws[a] ? b : a;
        if (law && !moves((*graph_)[other])) {
            switch (node.op) {
            case Op::add: return law->plus(constants[other].value);
            case Op::scale: return law->times(node.number);
            case Op::multiply: return law->times(constants[other].value);
            default: return std::nullopt;
            }
        }
        const std::optional<PowerLaw>& second = laws[other];
        if (node.op != Op::multiply || !law || !second || law->slot != second->slot ||
            law->centre != second->centre || law->offset != 0 || second->offset != 0) {
            return std::nullopt;
        }
        return PowerLaw{law->slot, law->centre, law->power + second->power,
                        law->factor * second->factor};
    }

    /// A power law that is a sum, or a function's argument, names its centre with its width, and
    /// with the centre's distance from zero.
    void find_places(const std::vector<Measured>& constants) {
        std::vector<std::optional<PowerLaw>> laws(graph_->size());
        for (const Id id : order_) {
            const Node node = (*graph_)[id];
            laws[id] = law_of(node, laws, constants);
            const std::optional<PowerLaw>& law = laws[is_polynomial(node) ? id : node.operands[0]];
            if (!law || (is_polynomial(node) && node.op != Op::add) || !is_finite(law->centre)) {
                continue;
            }
            for (const double width : {law->width(), std::abs(law->centre)}) {
                if (std::isnormal(width)) {
                    places_[law->slot].push_back({law->centre, width});
                }
            }
        }
    }

    void draw() {
        // A negative scale draws values of either sign.
        constexpr std::array scales{1.0,  -1.0, 0.3, -3.0, -0.1, 30.0,
                                    1e-3, -1.0, 1e4, 3.0,  1e8,  -1e-6};
        static_assert(round == 2 * scales.size());
        const double scale = scales[count_ / 2 % scales.size()];
        // The rates are also drawn small, since L may be defined only for bounded ones, and next to
        // zero, which shows the potential alone.
        const std::array paces{1.0, 0.1 / std::max(1.0, scale * scale), 1.0, 1.0, 1e-30};
        const double pace = paces[count_ % paces.size()];
        for (std::size_t i = 0; i < places_.size(); ++i) {
            const std::vector<Place>& named = places_[i];
            const Place place =
                count_ % 2 == 0 || named.empty() ? Place{} : named[random() % named.size()];
            const bool is_rate = i >= leaves_->coordinates && i < 3 * leaves_->coordinates;
            const double step = scale * (scale < 0 ? 2 * share() - 1 : 0.1 + 0.9 * share());
            numbers_[i] = place.centre + place.width * step * (is_rate ? pace : 1);
        }
        for (std::size_t i = places_.size(); i < numbers_.size(); ++i) {
            numbers_[i] = share() < 0.5 ? 0 : 1;
        }
        ++count_;
    }

    /// Whether the operands that a node reads can be trusted.
    bool has_operands(const Node& node) const {
        const auto [a, b, c] = node.operands;
        const Id second = node.op == Op::select && values_[a].value == 0 ? c : b;
        return !std::isnan(values_[a].value) && !std::isnan(values_[second].value);
    }

    /// Whether a result is clear of overflow and underflow, and its rounding is small enough for
    /// the first-order estimate to hold.
    bool keeps_digits(const Node& node, const Measured& result) const {
        // `Evaluator` does not let a decay fall below 1e-100.
        constexpr double least_decay = 1e-99;
        constexpr double least = std::numeric_limits<double>::min() / tolerance::solved;
        const Measured a = values_[node.operands[0]];
        const Measured b = values_[node.operands[1]];
        const auto is_blurred = [](double size, double magnitude) {
            return rounding<double>() * magnitude > tolerance::distinct * std::abs(size);
        };
        if (!is_finite(result.value + result.magnitude)) {
            return false;
        }
        switch (node.op) {
        case Op::scale:
        case Op::quotient: return a.value == 0 || result.magnitude > least;
        case Op::multiply: return a.value == 0 || b.value == 0 || result.magnitude > least;
        case Op::sin:
        case Op::cos: return !is_blurred(1, a.magnitude);
        case Op::exp:
        case Op::sech: return result.value > least_decay && !is_blurred(1, a.magnitude);
        default:
            return is_polynomial(node) || !moves(node) ||
                   (result.magnitude > least && !is_blurred(result.value, result.magnitude));
        }
    }

    const Graph* graph_;
    const Leaves* leaves_;
    std::vector<Id> order_;
    Evaluator evaluate_;
    /// For each slot of `numbers_` but the outcomes.
    std::vector<std::vector<Place>> places_;
    std::vector<double> numbers_;
    std::vector<Measured> values_;
    std::uint64_t draws_ = 0;
    std::size_t count_ = 0;
};

} // namespace routh::detail
