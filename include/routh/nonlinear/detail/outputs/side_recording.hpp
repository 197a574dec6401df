#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>

#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// A graph of its own for further expressions of a system's coordinates and parameters.
template <class...>
class SideRecording {
public:
    explicit SideRecording(const Dynamics& dynamics)
        : SideRecording(dynamics.description(), dynamics.names) {
        const Recording& own = dynamics.model->recording;
        recording.parameter_names = own.parameter_names;
        recording.parameter_values = own.parameter_values;
        parameters = dynamics.parameters;
        for (std::size_t i = 0; i < own.coordinate_names.size(); ++i) {
            if (!own.coordinate_names[i].empty()) {
                recording.coordinate_names[i] = own.coordinate_names[i];
            }
        }
    }

    SideRecording(const Description& description, const std::vector<std::string>& given_names)
        : recording{description.size, description.constraints.size(), {}, {}, {}, given_names},
          names(given_names) {}

    /// Enters a user's expressions, which may hold accelerations. Throws `Error` if one is not of
    /// the system that has this description.
    std::vector<Id> enter(const Description& description, const std::vector<Expr>& expressions) {
        require_own(description, expressions);
        std::vector<Expr> homogeneous = expressions;
        if (!description.attitudes.empty()) {
            Replacement<> units = unit_quaternions(description);
            for (Expr& expression : homogeneous) {
                expression = units(expression);
            }
        }
        Importer import_expr(recording);
        import_expr.allow_accelerations();
        std::vector<Id> entered;
        entered.reserve(homogeneous.size());
        for (const Expr& expression : homogeneous) {
            entered.push_back(import_expr(expression));
        }
        const std::vector<double>& recorded = recording.parameter_values;
        parameters.insert(parameters.end(), recorded.begin() + std::ssize(parameters),
                          recorded.end());
        return entered;
    }

    Recording recording;
    /// The coordinates' names, and the parameters' present values.
    std::vector<std::string> names;
    std::vector<double> parameters;
};

} // namespace routh::detail
