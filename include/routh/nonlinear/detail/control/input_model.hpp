#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The indices of the parameters that are named as inputs. Throws unless each can be one.
template <class...>
std::vector<std::size_t> input_places(const Dynamics& dynamics,
                                      const std::vector<std::string>& names) {
    std::vector<std::size_t> places;
    for (const std::string& name : names) {
        places.push_back(dynamics.parameter_index(name));
        if (std::count(places.begin(), places.end(), places.back()) > 1) {
            fail("the input \"", name, "\" is listed twice; list it once");
        }
        for (const auto& [index, value] : dynamics.description().pinned) {
            if (index == places.back()) {
                fail("the input \"", name, "\" must stay ", value,
                     " for the symmetry that was removed; use the full system");
            }
        }
    }
    return places;
}

/// A system recorded again with each input as a further coordinate, after its own. The equations
/// then show u' and u'' wherever an input moves a body or a constraint, or changes a momentum.
template <class...>
struct InputModel {
    InputModel(const Dynamics& system, const std::vector<std::size_t>& places,
               const std::vector<Expr>& expressions = {})
        : dynamics(&system), inputs(places), parameters(system.parameters) {
        Replacement<> replacement([this](const Expr& /*expr*/, const Term& term) {
            std::optional<Expr> coordinate;
            for (Index k = 0; k < std::ssize(inputs) && term.op == Op::parameter; ++k) {
                if (term.name == input_name(k)) {
                    coordinate = variable(Op::position, dynamics->size() + k);
                }
            }
            return coordinate;
        });
        Description wider = replaced(system.description(), replacement);
        wider.size += places.size();
        const Model model(std::move(wider), system.model->recording);
        Recording recording = model.recording;
        Importer import_expr(recording);
        import_expr.allow_accelerations();
        for (const Expr& expression : expressions) {
            outputs.push_back(import_expr(replacement(expression)));
        }
        parameters.insert(parameters.end(),
                          recording.parameter_values.begin() + std::ssize(parameters),
                          recording.parameter_values.end());
        graph = std::move(recording.graph);
        residuals = model.whole_residuals(graph);
        const auto own_end = residuals.begin() + system.size();
        residuals.erase(own_end, own_end + std::ssize(places));
    }

    const std::string& input_name(Index k) const {
        return dynamics->parameter_names()[inputs[static_cast<std::size_t>(k)]];
    }

    /// The index of input k among the coordinates.
    std::size_t coordinate_of(Index k) const {
        return static_cast<std::size_t>(dynamics->size() + k);
    }

    /// The first of the `residuals` that are the constraints' s', and the first that are their s.
    Index first_acceleration() const { return first_speed() - dynamics->constraint_count(); }
    Index first_speed() const { return std::ssize(residuals) - dynamics->constraint_count(); }

    /// The constraint of one of the `residuals` after the forces: a friction's limit, an s' or an
    /// s.
    Index constraint_in(Index row) const {
        if (row >= first_acceleration()) {
            return (row - first_acceleration()) % dynamics->constraint_count();
        }
        const std::vector<FrictionLaw>& frictions = dynamics->description().frictions;
        return frictions[static_cast<std::size_t>(row - dynamics->size()) % frictions.size()].first;
    }

    /// A row of the `residuals` in the user's terms.
    std::string describe(Index row) const {
        if (row < dynamics->size()) {
            return "the equation of " + name_of(dynamics->names, row);
        }
        const Index constraint = constraint_in(row);
        return text("constraint ", constraint, ", ",
                    describe_constraint(dynamics->description(),
                                        static_cast<std::size_t>(constraint), dynamics->names));
    }

    [[noreturn]] void refuse_rate(Index k, const std::string& place) const {
        fail("the rate of the input \"", input_name(k), "\" would enter ", place,
             "; make it a coordinate, and take the force on that as the input");
    }

    const Dynamics* dynamics;
    /// Their indices among the parameters.
    std::vector<std::size_t> inputs;
    /// The system's, and then any that only the outputs have.
    std::vector<double> parameters;
    Graph graph;
    /// The system's own `whole_residuals`.
    std::vector<Id> residuals;
    std::vector<Id> outputs;
};

/// For each parameter, whether it is in the momenta, in a constraint or under a `rate`. If not, its
/// rate cannot enter the equations, and no `InputModel` is needed to tell.
template <class...>
std::vector<char> may_enter_by_rate(const Dynamics& dynamics) {
    const Model& model = *dynamics.model;
    const Graph& g = model.recording.graph;
    std::vector<char> found(dynamics.parameters.size());
    for (const Id id : g.needed_by(concatenated(
             model.momenta, concatenated(model.constraints.gaps, model.constraints.speeds)))) {
        if (g[id].op == Op::parameter) {
            found[g[id].index()] = 1;
        }
    }
    // Two passes that change nothing.
    const std::vector<std::string>& names = dynamics.parameter_names();
    Replacement<> note_parameters([&](const Expr& /*expr*/, const Term& term) {
        for (std::size_t k = 0; k < names.size() && term.op == Op::parameter; ++k) {
            found[k] = term.name == names[k] ? char{1} : found[k];
        }
        return std::nullopt;
    });
    Replacement<> visit_rates([&](const Expr& expr, const Term& term) {
        return term.op == Op::rate ? std::optional(note_parameters(expr)) : std::nullopt;
    });
    replaced(model.description, visit_rates);
    return found;
}

/// Throws if the equations contain an input's rate or acceleration, at any state.
template <class...>
void require_no_input_rates(const Dynamics& dynamics, std::vector<std::size_t> inputs) {
    const std::vector<char> is_suspect = may_enter_by_rate(dynamics);
    std::erase_if(inputs, [&](std::size_t input) { return is_suspect[input] == 0; });
    if (inputs.empty()) {
        return;
    }
    InputModel<> model(dynamics, inputs);
    ForwardSweeps sweeps(model.graph, model.residuals);
    for (Index k = 0; k < std::ssize(inputs); ++k) {
        for (const Op rate : {Op::velocity, Op::acceleration}) {
            const std::vector<Id> slopes = sweeps.by(rate, model.coordinate_of(k));
            for (std::size_t row = 0; row < slopes.size(); ++row) {
                if (slopes[row] != Graph::zero) {
                    model.refuse_rate(k, model.describe(static_cast<Index>(row)));
                }
            }
        }
    }
}

} // namespace routh::detail
