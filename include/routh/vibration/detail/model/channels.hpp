#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/port_names.hpp>
#include <routh/vibration/detail/model/support_motion.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// Some inputs w and outputs of a model, in its working coordinates:
//
//     M y'' + (C + G) y' + (K + N + i H) y = Σ pattern · w^(k)
//     output = Σ weights · y^(k) + Σ factor · w^(k)
//
// For a support, w is its displacement, and there are two forms. In the absolute one y is the
// motion itself, and in the relative one it is what is left after influence · w.

namespace routh::detail {

/// A time derivative, times i for a load's imaginary part, i sgn ω for structural damping, or the
/// speed of a rotor for a gyroscopic term.
struct TimeOperator {
    enum Kind { plain, quadrature, loss, spin };

    int order = 0;
    Kind kind = plain;

    bool operator==(const TimeOperator&) const = default;
};

/// Its value on e^(iωt). The model's G is that at `speed` 1.
template <class...>
std::complex<double> value_at(const TimeOperator& by, double rate, double speed = 1) {
    std::complex<double> value = by.kind == TimeOperator::spin ? speed : 1;
    if (by.kind == TimeOperator::quadrature || by.kind == TimeOperator::loss) {
        value = {0, by.kind == TimeOperator::loss && rate < 0 ? -1.0 : 1.0};
    }
    for (int k = 0; k < abs(by.order); ++k) {
        value *= std::complex<double>(0, by.order > 0 ? rate : -1 / rate);
    }
    return value;
}

struct LoadTerm {
    Eigen::MatrixXd pattern;
    TimeOperator by;
};

struct InputChannel {
    std::string name;
    /// Null for a load.
    const SupportMotion* support = nullptr;
    /// Which derivative of a support's displacement is given.
    int order = 0;
    /// A support's influence vector.
    Eigen::VectorXd influence = {};
    /// A load has only the first. No term is zero.
    std::vector<LoadTerm> absolute = {};
    std::vector<LoadTerm> relative = {};
    /// A load in all coordinates.
    std::vector<LoadTerm> whole = {};
};

struct RowTerm {
    Weights weights;
    TimeOperator by;
};

/// What an input adds to an output by itself, in either form.
struct DirectTerm {
    std::size_t input = 0;
    TimeOperator by;
    double absolute = 0;
    double relative = 0;
    /// The total sizes of the terms of those two.
    double absolute_size = 0;
    double relative_size = 0;
};

struct OutputChannel {
    std::string name;
    std::vector<RowTerm> rows = {};
    std::vector<DirectTerm> directs = {};
};

struct Channels {
    std::vector<InputChannel> inputs;
    std::vector<OutputChannel> outputs;
};

/// The matrices that feel only the motion relative to a base, each with what it multiplies.
template <class...>
std::array<std::pair<const MatrixView*, TimeOperator>, 5> elastic_terms(const ModelData& model) {
    return {{{&model.whole->stiffness, {0}},
             {&model.whole->circulatory, {0}},
             {&model.hysteresis, {0, TimeOperator::loss}},
             {&model.whole->damping, {1}},
             {&model.whole->gyroscopic, {1, TimeOperator::spin}}}};
}

template <class...>
void add_load_term(std::vector<LoadTerm>& terms, const Eigen::MatrixXd& pattern, TimeOperator by) {
    if (!all_zero(pattern)) {
        terms.push_back({pattern, by});
    }
}

template <class...>
InputChannel load_channel(const ModelData& model, const ModelLoad& load) {
    InputChannel channel{load.name};
    add_load_term(channel.whole, dense(load.real), {load.order});
    add_load_term(channel.whole, dense(load.imaginary), {load.order, TimeOperator::quadrature});
    for (const LoadTerm& term : channel.whole) {
        add_load_term(channel.absolute, working_loads(held_system(model), term.pattern), term.by);
    }
    return channel;
}

template <class...>
InputChannel support_channel(const ModelData& model, std::size_t index, int order) {
    const HeldSystem& held = held_system(model);
    const ModelSupport& support = model.supports[index];
    const SupportMotion& motion = support_motions(model)[index];
    InputChannel channel{support.name, &motion, order, motion.influence};
    const auto load = [&](const MatrixView& matrix, const Eigen::VectorXd& x, double level) {
        return scaled(-1.0, working_loads(held, view_times(matrix, dense(x), level)));
    };
    // The absolute form of a truncated model is its relative one, shifted by T · influence.
    const Eigen::VectorXd shift =
        model.truncation
            ? moved(motion.settled, -1.0,
                    copy_as<Eigen::VectorXd>(whole_shapes(held, dense(motion.influence))))
            : motion.imposed;
    for (const auto& [matrix, by] : elastic_terms(model)) {
        Eigen::MatrixXd pull =
            load(*matrix, moved(shift, -1.0, motion.carried), rounding<double>());
        if (model.truncation && motion.is_static && matrix == &model.whole->stiffness) {
            // The shift leaves the local shapes in equilibrium, but for rounding.
            std::fill(pull.data() + held.terms.inverse_mass.rows(), pull.data() + held.size, 0.0);
        }
        add_load_term(channel.absolute, pull, by);
        if (by != TimeOperator{0} || !motion.is_static) {
            add_load_term(
                channel.relative,
                load(*matrix, moved(motion.settled, -1.0, motion.carried), motion.zero_level), by);
        }
    }
    add_load_term(channel.absolute, added_drag(model, dense(motion.influence)), {1});

    const Eigen::MatrixXd coupling = working_loads(held, dense(support.coupling));
    const Eigen::MatrixXd inertia =
        clean_sum(load(model.whole->mass, motion.settled, rounding<double>()), -1, coupling);
    const Eigen::MatrixXd coupled =
        clean_sum(load(model.whole->mass, shift, rounding<double>()), -1, coupling);
    add_load_term(channel.relative, inertia, {2});
    // The shapes of a truncated model have one unit, and span the influence vector but for
    // rounding.
    if (!model.truncation || one_norm(coupled) > tolerance::rank * one_norm(inertia)) {
        add_load_term(channel.absolute, coupled, {2});
    }
    return channel;
}

template <class...>
InputChannel input_channel(const ModelData& model, const std::string& name) {
    const InputName input = parse_input(model, name);
    if (input.support != nullptr) {
        return support_channel(
            model, static_cast<std::size_t>(input.support - model.supports.data()), input.order);
    }
    if (input.load != nullptr) {
        return load_channel(model, *input.load);
    }
    if (place_of(held_system(model), input.coordinate) < 0) {
        fail("a support holds ", name,
             ", so a force on it moves nothing; give that support's name");
    }
    Eigen::VectorXd unit = zeros<double>(model.size());
    unit[input.coordinate] = 1;
    return load_channel(model, {name, 0, model.whole->input_map(unit), {}});
}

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

/// The channels of named inputs and outputs. If `with_own`, the system's own forces come first
/// among the inputs: the constant one, and then each column of each forcing.
template <class...>
Channels channels_of(const ModelData& model, const std::vector<std::string>& inputs,
                     const std::vector<std::string>& outputs, bool with_own = false) {
    Channels channels;
    if (with_own) {
        channels.inputs.push_back(load_channel(model, {{}, 0, model.whole->loads.force, {}}));
        for (const Forcing<double>& forcing : model.whole->loads.forcings) {
            for (Index j = 0; j < forcing.patterns.cols(); ++j) {
                channels.inputs.push_back(load_channel(
                    model, {{}, 0, columns_as<Eigen::VectorXd>(forcing.patterns, j, 1), {}}));
            }
        }
    }
    for (const std::string& name : inputs) {
        channels.inputs.push_back(input_channel(model, name));
    }
    OutputResolver<> resolver(model, channels.inputs, with_own);
    for (const std::string& name : outputs) {
        channels.outputs.push_back(resolver.resolve(name));
    }
    return channels;
}

/// weights · y.
template <class Number>
Number weighted_sum(const Weights& weights, const Number* y) {
    Number sum = 0;
    for (const auto& [i, weight] : weights) {
        sum += weight * y[i];
    }
    return sum;
}

} // namespace routh::detail
