#pragma once

#include <routh/expression/detail/recording.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/recursion/symbols.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

namespace routh::detail {

/// A pose relative to the frame of the joint that carries it.
struct Placement {
    /// The joint's index among the parts. If there is none, the fixed frame is the carrier.
    std::optional<std::size_t> carrier;
    SymbolVector offset = {};
    /// Of a pose in space.
    SymbolMatrix axes = {};
    /// Of a pose in the plane.
    Symbol angle = {};
};

/// Finds placements from the expressions of poses.
///
/// A point that a frame carries is o + R p, which is linear in the frame's markers o and R. Each
/// expression is brought to a linear form in those, and the coefficients are compared with that
/// pattern. So a placement is proved, however the user has written it.
template <class...>
class PlacementFinder {
public:
    /// The arguments must outlive it.
    PlacementFinder(const Description& description, Graph& graph, Importer& importer)
        : description_(&description), graph_(&graph), importer_(&importer) {}

    /// Nothing, unless the point has the form o + R p. The offset p may move.
    std::optional<Placement> of_point(const Triple& point) {
        Placement place;
        return read_vector(point.data(), true, place.carrier, place.offset) ? std::optional(place)
                                                                            : std::nullopt;
    }

    /// The same for a pose, whose axes must also be R E, or its angle the frame's plus another.
    std::optional<Placement> of_pose(const Pose& pose) {
        std::optional<Placement> place = of_point(pose.origin);
        if (!place || (place->carrier && dimension_of(*place->carrier) != pose.dimension)) {
            return std::nullopt;
        }
        if (pose.dimension == 2) {
            const Form form = form_of(pose.angle);
            place->angle = form.weights[constant_entry];
            const bool fits = form.carrier ? is_shifted_angle(form) : form.is_linear;
            return fits && form.carrier == place->carrier ? place : std::nullopt;
        }
        for (std::size_t j = 0; j < 3; ++j) {
            std::optional<std::size_t> carrier;
            if (!read_vector(&pose.axes[3 * j], false, carrier, place->axes[j]) ||
                carrier != place->carrier) {
                return std::nullopt;
            }
        }
        place->axes = transpose(place->axes);
        return place;
    }

private:
    /// The places in `Form::weights`. Three are the origin's and nine the axes', column after
    /// column. In the plane only the first column is used, for the cosine and the sine.
    static constexpr std::size_t origin_entry = 0;
    static constexpr std::size_t axes_entry = 3;
    static constexpr std::size_t angle_entry = 12;
    static constexpr std::size_t constant_entry = 13;
    using Weights = std::array<Symbol, constant_entry + 1>;

    /// A weighted sum of one joint's markers and of 1.
    struct Form {
        bool is_linear = true;
        std::optional<std::size_t> carrier = {};
        Weights weights = {};
    };

    Symbol one() const { return {graph_, Graph::one}; }

    int dimension_of(std::size_t joint) const {
        return description_->parts[joint].poses[0].dimension;
    }

    static bool has_weights(const Form& form, const Weights& expected) {
        return form.is_linear && std::equal(expected.begin(), expected.end(), form.weights.begin(),
                                            [](Symbol a, Symbol b) { return (a - b).is_zero(); });
    }

    bool is_shifted_angle(const Form& form) const {
        Weights expected = {};
        expected[angle_entry] = one();
        expected[constant_entry] = form.weights[constant_entry];
        return has_weights(form, expected);
    }

    /// The weights of row i of R p.
    Weights weights_of_row(std::size_t joint, std::size_t i, const SymbolVector& p) const {
        Weights weights = {};
        if (dimension_of(joint) == 3) {
            for (std::size_t k = 0; k < 3; ++k) {
                weights[axes_entry + 3 * k + i] = p[k];
            }
        } else if (i < 2) {
            weights[axes_entry] = p[i];
            weights[axes_entry + 1] = i == 0 ? -p[1] : p[0];
        }
        return weights;
    }

    /// Whether three expressions are R p, or o + R p if they are a point.
    bool read_vector(const Expr* entries, bool is_point, std::optional<std::size_t>& carrier,
                     SymbolVector& p) {
        const Form first = form_of(entries[0]);
        carrier = first.carrier;
        const auto dimension = static_cast<std::size_t>(carrier ? dimension_of(*carrier) : 0);
        const Weights& own = first.weights;
        p = {own[axes_entry], dimension == 2 ? -own[axes_entry + 1] : own[axes_entry + 3],
             own[axes_entry + 6]};
        for (std::size_t i = 0; i < 3; ++i) {
            const Form form = form_of(entries[i]);
            Weights expected = {};
            if (!carrier) {
                p[i] = expected[constant_entry] = form.weights[constant_entry];
            } else if (i < dimension) {
                expected = weights_of_row(*carrier, i, p);
                expected[origin_entry + i] = is_point ? one() : Symbol{};
            }
            if (!has_weights(form, expected) || (i < dimension && form.carrier != carrier)) {
                return false;
            }
        }
        return true;
    }

    /// The place in `weights` of a marker of a joint's moving frame.
    std::optional<std::size_t> entry_of(const Term& term) const {
        if (!is_marker(term) || term.index >= description_->parts.size() ||
            !description_->parts[term.index].is_joint) {
            return std::nullopt;
        }
        const Pose& pose = description_->parts[term.index].poses[0];
        for (std::size_t k = 0; k < axes_entry + pose.axes.size(); ++k) {
            if (ExprAccess::term(k < axes_entry ? pose.origin[k] : pose.axes[k - axes_entry]) ==
                &term) {
                return k;
            }
        }
        return ExprAccess::term(pose.angle) == &term ? std::optional(angle_entry) : std::nullopt;
    }

    Form unmarked(const Expr& expr) {
        Form form;
        form.weights[constant_entry] = {graph_, (*importer_)(expr)};
        return form;
    }

    /// The form of a constant, or of a term that has been visited.
    Form known(const Expr& expr) {
        return expr.constant() ? unmarked(expr) : forms_.at(ExprAccess::term(expr));
    }

    Form form_of(const Expr& expr) {
        // A loop, since recursion would overflow the stack on a sum of very many terms.
        std::vector<const Expr*> pending{&expr};
        while (!pending.empty()) {
            const Expr& next = *pending.back();
            const Term* const term = ExprAccess::term(next);
            const std::size_t waiting = pending.size();
            if (term != nullptr && !forms_.contains(term)) {
                // Any other marker hides a frame's motion, and is no part of a placement.
                for (const Expr& operand : term->operands) {
                    if (!is_marker(*term) && !operand.constant() &&
                        !forms_.contains(ExprAccess::term(operand))) {
                        pending.push_back(&operand);
                    }
                }
                if (pending.size() > waiting) {
                    continue;
                }
                forms_[term] = is_marker(*term) ? of_marker(*term) : combined(next, *term);
            }
            pending.pop_back();
        }
        return known(expr);
    }

    Form of_marker(const Term& term) const {
        const std::optional<std::size_t> entry = entry_of(term);
        Form form{entry.has_value(), term.index};
        form.weights[entry.value_or(0)] = one();
        return form;
    }

    Form combined(const Expr& expr, const Term& term) {
        const Form a = known(term.operands[0]);
        const Form b = known(term.operands[1]);
        if (!a.carrier && !b.carrier && !known(term.operands[2]).carrier) {
            return unmarked(expr);
        }
        Form result{a.is_linear && b.is_linear, a.carrier.value_or(b.carrier.value_or(0))};
        if (term.op == Op::add && (!a.carrier || !b.carrier || a.carrier == b.carrier)) {
            for (std::size_t k = 0; k < result.weights.size(); ++k) {
                result.weights[k] = a.weights[k] + b.weights[k];
            }
        } else if (term.op == Op::multiply && (!a.carrier || !b.carrier)) {
            const Symbol factor = (a.carrier ? b : a).weights[constant_entry];
            for (std::size_t k = 0; k < result.weights.size(); ++k) {
                result.weights[k] = factor * (a.carrier ? a : b).weights[k];
            }
        } else if ((term.op == Op::sin || term.op == Op::cos) && is_shifted_angle(a)) {
            const Id shift = a.weights[constant_entry].id;
            const Symbol cosine{graph_, graph_->function(Op::cos, shift)};
            const Symbol sine{graph_, graph_->function(Op::sin, shift)};
            result.weights[axes_entry] = term.op == Op::cos ? cosine : sine;
            result.weights[axes_entry + 1] = term.op == Op::cos ? -sine : cosine;
        } else {
            result.is_linear = false;
        }
        return result;
    }

    const Description* description_;
    Graph* graph_;
    Importer* importer_;
    std::unordered_map<const Term*, Form> forms_;
};

} // namespace routh::detail
