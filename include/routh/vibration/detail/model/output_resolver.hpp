#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/fixed_marker.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/channel_terms.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/port_names.hpp>
#include <routh/vibration/detail/model/support_motion.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Builds the channels of outputs from their names.
template <class...>
class OutputResolver {
public:
    /// If `has_constant`, the first input is the constant 1.
    OutputResolver(const ModelData& model, const std::vector<InputChannel>& inputs,
                   bool has_constant)
        : model_(&model), held_(&held_system(model)), inputs_(&inputs),
          has_constant_(has_constant) {}

    OutputChannel resolve(const std::string& name) {
        output_ = {name};
        std::vector<Request> waiting{{name}};
        while (!waiting.empty()) {
            const Request next = std::move(waiting.back());
            waiting.pop_back();
            add_named(next, waiting);
        }
        std::vector<DirectTerm> kept;
        for (DirectTerm term : output_.directs) {
            const SupportMotion* support = (*inputs_)[term.input].support;
            const double level = support != nullptr ? support->zero_level : rounding<double>();
            const double own_level = model_->truncation ? tolerance::rank : rounding<double>();
            term.absolute =
                abs(term.absolute) <= own_level * term.absolute_size ? 0 : term.absolute;
            term.relative = abs(term.relative) <= level * term.relative_size ? 0 : term.relative;
            if (term.absolute != 0 || term.relative != 0) {
                kept.push_back(term);
            }
        }
        output_.directs = std::move(kept);
        return std::move(output_);
    }

private:
    /// What a displacement is measured from: space, the bases, or the supports' static motion.
    enum class Datum { space, base, settled };

    /// factor · a derivative of a named output.
    struct Request {
        std::string name;
        double factor = 1;
        int order = 0;
        bool is_relative = false;
    };

    /// Adds a request, and leaves the outputs that it is a sum of `waiting`.
    void add_named(const Request& request, std::vector<Request>& waiting) {
        const OutputName found = parse_output(*model_, request.name, request.is_relative);
        const double factor = request.factor;
        const int order = request.order + found.order;
        const Datum datum = found.is_relative ? Datum::settled : Datum::space;
        if (found.is_reaction) {
            add_reaction(*found.support, factor, order);
        } else if (found.coordinate >= 0) {
            add_row({{found.coordinate, 1.0}}, factor, {order}, datum);
        } else if (found.part != nullptr) {
            add_part(*found.part, factor, order);
        } else if (found.output != nullptr) {
            add_row(found.output->weights, factor, {order}, datum);
            for (const auto& [term, weight] : found.output->terms) {
                waiting.push_back({term, factor * weight, order, found.is_relative});
            }
        } else if (!found.is_relative) {
            const std::string& own = found.load != nullptr ? found.load->name : found.support->name;
            for (std::size_t j = 0; j < inputs_->size(); ++j) {
                if ((*inputs_)[j].name == own) {
                    add_direct(j, {order}, factor, factor);
                }
            }
        }
    }

    void add_part(const ModelPart& part, double factor, int order) {
        add_row(part.stretch, factor * part.stiffness, {order}, Datum::base);
        add_row(part.stretch, factor * part.hysteresis, {order, TimeOperator::loss}, Datum::base);
        add_row(part.stretch, factor * part.damping, {order + 1}, Datum::base);
        if (has_constant_ && order == 0) {
            add_direct(0, {0}, factor * part.tension, factor * part.tension);
        }
    }

    /// The support's own rows of the equations of motion, less the loads on it.
    void add_reaction(const ModelSupport& support, double factor, int order) {
        const SupportMotion& motion =
            support_motions(*model_)[static_cast<std::size_t>(&support - model_->supports.data())];
        require_own_stiffness(support);
        const auto row = [](const MatrixView& matrix, const Eigen::VectorXd& x) {
            return nonzeros_of(
                copy_as<Eigen::VectorXd>(view_times(matrix, dense(x), rounding<double>(), true)));
        };
        for (const auto& [matrix, by] : elastic_terms(*model_)) {
            add_row(row(*matrix, moved(motion.imposed, -1.0, motion.carried)), factor,
                    {by.order + order, by.kind}, Datum::base);
        }
        add_row(row(model_->whole->mass, motion.imposed), factor, {order + 2}, Datum::space);
        add_row(nonzeros_of(support.coupling), factor, {order + 2}, Datum::space);

        const auto drag =
            copy_as<Eigen::VectorXd>(scaled(-factor, added_drag(*model_, dense(motion.influence))));
        if (!all_zero(drag)) {
            output_.rows.push_back({nonzeros_of(drag), {order + 1}});
        }
        for (std::size_t j = 0; j < inputs_->size(); ++j) {
            const InputChannel& input = (*inputs_)[j];
            if (input.support != nullptr) {
                add_direct(j, {order + 1}, -dot(drag, input.influence), 0);
            }
            for (const LoadTerm& term : input.whole) {
                const double load = dot(motion.imposed, copy_as<Eigen::VectorXd>(term.pattern));
                add_direct(j, {term.by.order + order, term.by.kind}, -factor * load,
                           -factor * load);
            }
        }
    }

    /// Throws if an input moves a coordinate of the support whose own stiffness was not exported.
    void require_own_stiffness(const ModelSupport& support) const {
        const Eigen::VectorXd springs = diagonal_of(model_->whole->stiffness, model_->size());
        for (const InputChannel& input : *inputs_) {
            for (Index i = 0; input.support != nullptr && i < springs.size(); ++i) {
                if (is_fixed_marker(springs[i]) && !support.is_base && support.shape[i] != 0 &&
                    input.support->imposed[i] != input.support->carried[i]) {
                    fail(output_.name, " needs the stiffness of ", name_of(model_->whole->names, i),
                         ", in whose place K has Abaqus's 1e36; shake the structure by with_base, "
                         "or export it without that boundary condition");
                }
            }
        }
    }

    /// Adds factor · weights · x, for weights on all coordinates.
    void add_row(const Weights& weights, double factor, TimeOperator by, Datum datum) {
        if (factor == 0 || weights.empty()) {
            return;
        }
        const Weights row = working_row(weights, factor);
        if (datum == Datum::settled) {
            require_determinate(row);
        }
        for (std::size_t j = 0; j < inputs_->size(); ++j) {
            const SupportMotion* const motion = (*inputs_)[j].support;
            if (motion == nullptr) {
                continue;
            }
            const Eigen::VectorXd& moving =
                datum == Datum::base ? motion->carried : motion->settled;
            for (const auto& [i, weight] : weights) {
                const double from = datum == Datum::space ? 0 : moving[i];
                const double settled = factor * weight * (motion->settled[i] - from);
                add_direct(j, by,
                           model_->truncation ? settled
                                              : factor * weight * (motion->imposed[i] - from),
                           settled);
            }
            if (model_->truncation) {
                for (const auto& [i, weight] : row) {
                    add_direct(j, by, -weight * motion->influence[i], 0);
                }
            }
        }
        output_.rows.push_back({row, by});
    }

    /// factor · Tᵀ weights.
    Weights working_row(const Weights& weights, double factor) const {
        Weights row;
        for (Index j = 0; j < held_->basis.cols(); ++j) {
            row.emplace_back(j, 0);
            for (const auto& [i, weight] : weights) {
                row.back().second += factor * weight * held_->basis(i, j);
            }
        }
        for (const auto& [i, weight] : weights) {
            if (held_->basis.size() == 0 && place_of(*held_, i) >= 0) {
                row.emplace_back(place_of(*held_, i), factor * weight);
            }
        }
        return row;
    }

    void add_direct(std::size_t input, TimeOperator by, double absolute, double relative) {
        if (absolute == 0 && relative == 0) {
            return;
        }
        auto term = std::find_if(
            output_.directs.begin(), output_.directs.end(),
            [&](const DirectTerm& other) { return other.input == input && other.by == by; });
        if (term == output_.directs.end()) {
            term = output_.directs.insert(term, DirectTerm{input, by});
        }
        term->absolute += absolute;
        term->relative += relative;
        term->absolute_size += abs(absolute);
        term->relative_size += abs(relative);
    }

    /// Throws if the springs leave open where a support takes a relative output's datum.
    void require_determinate(const Weights& row) {
        const auto is_sprung = [](const InputChannel& input) {
            return input.support != nullptr && all_zero(input.support->carried);
        };
        if (std::none_of(inputs_->begin(), inputs_->end(), is_sprung)) {
            return;
        }
        if (!unsprung_) {
            unsprung_ = unsprung_shapes(*held_);
        }
        for (Index j = 0; j < unsprung_->cols(); ++j) {
            const double reach = one_norm(columns_as<Eigen::MatrixXd>(*unsprung_, j, 1));
            double sum = 0;
            double size = 0;
            for (const auto& [i, weight] : row) {
                sum += weight * (*unsprung_)(i, j);
                size += abs(weight) * reach / static_cast<double>(held_->size);
            }
            if (abs(sum) > tolerance::rank * size) {
                fail("no spring ties ", output_.name,
                     " to the supports, so it has no static motion to be relative to; give the "
                     "difference that you mean to with_output");
            }
        }
    }

    const ModelData* model_;
    const HeldSystem* held_;
    const std::vector<InputChannel>* inputs_;
    bool has_constant_;
    OutputChannel output_;
    std::optional<Eigen::MatrixXd> unsprung_;
};

} // namespace routh::detail
