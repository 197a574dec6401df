#pragma once

#include <routh/core/detail/lazy.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/expression/detail/tape_compiler.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/nonlinear/detail/constraints/constraint_queries.hpp>
#include <routh/nonlinear/detail/model/model_derivatives.hpp>
#include <routh/nonlinear/detail/outputs/output_model.hpp>
#include <routh/nonlinear/detail/outputs/side_recording.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The graph of an output, and a tape for each `OutputKind` that has been asked for.
///
/// The tapes are laid out for 2n coordinates. The acceleration leaves from n on stand for q'''.
template <class... None>
class OutputModel {
public:
    /// `dynamics` is null for a mechanism that has not been built.
    OutputModel(SharedDynamics dynamics, SideRecording<None...> side,
                const Description& description, const std::vector<Expr>& entries,
                std::vector<std::string> names)
        : dynamics_(std::move(dynamics)), side_(std::move(side)), names_(std::move(names)),
          values_(side_.enter(description, entries)) {}

    std::size_t size() const { return side_.recording.size; }
    std::size_t entry_count() const { return values_.size(); }
    OutputNodes nodes() const { return {&side_.recording, &values_, &side_.parameters}; }

    /// A matrix is given column after column.
    std::vector<double> read(OutputKind what, GivenState at) const {
        at.check(side_.names);
        const Program& program =
            programs_[static_cast<std::size_t>(what)].get([&] { return compiled(what); });
        if (program.needs_jerks && at.has_accelerations) {
            refuse(what, "needs the rates of the accelerations, which the given ones do not tell; "
                         "leave them out, or ask for a lower derivative");
        }
        if (!dynamics_ &&
            (program.needs_multipliers || (program.needs_accelerations && !at.has_accelerations))) {
            refuse(what, "depends on the forces; make the output from the system that build() "
                         "gives, or give the accelerations");
        }
        require_no_input_rates(what, program, at);
        const SharedDynamics dynamics = at.with_inputs(dynamics_);
        Column<double> multipliers;
        if (program.needs_multipliers) {
            multipliers =
                reactions_at(*dynamics, {as_column(at.q), as_column(at.v)}, at.time).multipliers;
        }
        for (std::vector<double>* const half : {&at.q, &at.v, &at.a}) {
            half->resize(2 * size());
        }
        if (program.needs_accelerations && !at.has_accelerations) {
            dynamics->accelerate(at.q.data(), at.v.data(), at.time, at.a.data());
        }
        if (program.needs_jerks) {
            add_jerks(at);
        }
        std::vector<double> rebound;
        if (!at.inputs.empty()) {
            rebound = program.tape.bind(
                at.with_inputs(side_.recording.parameter_names, side_.parameters));
        }
        double* const results = program.tape.run(
            at.inputs.empty() ? program.numbers : rebound,
            {at.q.data(), at.v.data(), at.time, at.a.data(), nullptr, multipliers.data()},
            2 * size());
        for (std::size_t i = 0; i < program.tape.outputs.size(); ++i) {
            results[i] += 0; // −0 becomes 0.
            if (!is_finite(results[i])) {
                fail(title(what, i % entry_count()), " is ", results[i], " at t = ", at.time,
                     "; give a state at which it is defined and does not overflow");
            }
        }
        return {results, results + program.tape.outputs.size()};
    }

private:
    struct Program {
        Tape tape;
        std::vector<double> numbers;
        bool needs_accelerations = false;
        bool needs_jerks = false;
        bool needs_multipliers = false;
    };

    std::string title(OutputKind what, std::size_t entry) const {
        constexpr std::array leads{"", "the rate of ", "the acceleration of ", "the Jacobian of ",
                                   "the Jacobian of "};
        return text(leads[static_cast<std::size_t>(what)], '"', names_[entry], '"');
    }

    [[noreturn]] void refuse(OutputKind what, const char* why, std::size_t entry = 0) const {
        fail(title(what, entry), " ", why);
    }

    /// Throws if a derivative along a controlled path needs the rate of an input.
    void require_no_input_rates(OutputKind what, const Program& program,
                                const GivenState& at) const {
        if (what == OutputKind::value || at.inputs.empty()) {
            return;
        }
        const Graph& g = side_.recording.graph;
        for (const auto& [name, value] : at.inputs) {
            bool is_needed = program.needs_jerks;
            for (const Id id : g.needed_by(values_)) {
                is_needed = is_needed || (g[id].op == Op::parameter &&
                                          side_.recording.parameter_names[g[id].index()] == name);
            }
            if (is_needed) {
                fail(title(what, 0), " needs the rate of the input \"", name,
                     "\", which the path does not have; ask for a lower derivative");
            }
        }
    }

    void require_derivable(OutputKind what) const {
        for (std::size_t i = 0; i < entry_count(); ++i) {
            const unsigned inputs = side_.recording.graph[values_[i]].inputs;
            if (what != OutputKind::value && (inputs & input_bit(Op::multiplier)) != 0) {
                refuse(what,
                       "is not available, since that holds a multiplier; ask for its value, and "
                       "give the other entries an output of their own",
                       i);
            }
            if (what > OutputKind::rate && (inputs & input_bit(Op::acceleration)) != 0) {
                refuse(what,
                       "is not available, since that holds an acceleration; make the output of the "
                       "position or the velocity",
                       i);
            }
        }
    }

    std::vector<Id> derived(Graph& g, OutputKind what) const {
        std::vector<Id> results;
        if (what == OutputKind::by_position || what == OutputKind::by_velocity) {
            ForwardSweeps sweeps(g, values_);
            const Op kind = what == OutputKind::by_position ? Op::position : Op::velocity;
            for (std::size_t j = 0; j < size(); ++j) {
                results = concatenated(std::move(results), sweeps.by(kind, j));
            }
            return results;
        }
        results = values_;
        for (int order = 0; order < static_cast<int>(what); ++order) {
            results = ForwardSweeps(g, results).along([&](const Node& leaf) {
                return leaf.op == Op::acceleration ? g.leaf(leaf.op, size() + leaf.index())
                                                   : rate_of_leaf(g, leaf);
            });
        }
        return results;
    }

    Program compiled(OutputKind what) const {
        require_derivable(what);
        Graph g = side_.recording.graph;
        const std::vector<Id> results = derived(g, what);
        Program program{compile(g, results, 2 * size()), {}};
        program.numbers = program.tape.bind(side_.parameters);
        for (const Id id : g.needed_by(results)) {
            const bool is_acceleration = g[id].op == Op::acceleration;
            program.needs_accelerations |= is_acceleration;
            program.needs_jerks |= is_acceleration && g[id].index() >= size();
            program.needs_multipliers |= g[id].op == Op::multiplier;
        }
        return program;
    }

    /// q''' = (∂a/∂q) v + (∂a/∂v) a + ∂a/∂t.
    void add_jerks(GivenState& at) const {
        const Index n = dynamics_->size();
        Dense<double> columns = zeros<double>(n, 2 * n + 1);
        MassSolver<double> solver;
        differentiate(*dynamics_, Outputs::by_state,
                      {at.q.data(), at.v.data(), at.time, at.a.data()}, solver, columns);
        std::vector<double> flow(at.v.begin(), at.v.begin() + n);
        flow.insert(flow.end(), at.a.begin(), at.a.begin() + n);
        flow.push_back(1);
        add_product(columns, flow.data(), at.a.data() + n);
    }

    SharedDynamics dynamics_;
    SideRecording<None...> side_;
    std::vector<std::string> names_;
    std::vector<Id> values_;
    std::array<Lazy<Program>, 5> programs_;
};

ROUTH_ENGINE
std::vector<std::string> entry_names(const ListShape& shape, const OutputNames& labels) {
    const std::vector<std::string>& given = labels.names;
    if (shape.size == 0) {
        fail("the output has no entries; give at least one expression");
    }
    if (given.size() != 1 && std::ssize(given) != shape.size) {
        fail("the output has ", shape.size, " entries and ", given.size(),
             " names; give one name for each, or one for all");
    }
    if (std::count(given.begin(), given.end(), "") > 0) {
        fail("a name of the output is empty; give it one");
    }
    if (std::ssize(given) == shape.size) {
        return given;
    }
    std::vector<std::string> names;
    for (Index i = 0; i < shape.size; ++i) {
        if (shape.is_matrix) {
            names.push_back(text(given[0], '_', i % shape.rows, '_', i / shape.rows));
        } else {
            names.push_back(shape.has_axes ? text(given[0], '_', "xyz"[i])
                                           : text(given[0], '_', i));
        }
    }
    return names;
}

ROUTH_ENGINE
std::shared_ptr<const OutputModel<>> record_output(const SharedDynamics& dynamics,
                                                   const std::vector<Expr>& entries,
                                                   const std::vector<std::string>& names) {
    return std::make_shared<OutputModel<>>(dynamics, SideRecording<>(*dynamics),
                                           dynamics->description(), entries, names);
}

ROUTH_ENGINE
std::shared_ptr<const OutputModel<>> record_output(const PartList& parts,
                                                   const std::vector<Expr>& entries,
                                                   const std::vector<std::string>& names) {
    return std::make_shared<OutputModel<>>(nullptr, SideRecording<>(parts.description, parts.names),
                                           parts.description, entries, names);
}

ROUTH_ENGINE
OutputNodes nodes_of(const OutputModel<>& model) {
    return model.nodes();
}

ROUTH_ENGINE
Eigen::VectorXd output_values(const OutputModel<>& model, OutputKind what, const GivenState& at) {
    return as_column(model.read(what, at));
}

ROUTH_ENGINE
Eigen::MatrixXd output_slopes(const OutputModel<>& model, OutputKind what, const GivenState& at) {
    const std::vector<double> values = model.read(what, at);
    Dense<double> result =
        zeros<double>(static_cast<Index>(model.entry_count()), static_cast<Index>(model.size()));
    std::copy(values.begin(), values.end(), result.data());
    return result;
}

} // namespace routh::detail
