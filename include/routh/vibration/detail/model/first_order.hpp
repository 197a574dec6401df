#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/detail/combination_text.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/massless_split.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

// A state-space realisation of a dense model, whose mass may be singular.

namespace routh::detail {

/// x' = a x + b w and outputs = c x + Σ d[k] w^(k).
struct Realisation {
    Eigen::MatrixXd a;
    Eigen::MatrixXd b;
    Eigen::MatrixXd c;
    std::vector<Eigen::MatrixXd> d;
    std::vector<std::string> state_names;
    /// x = from_motion (y, y') − Σ shifts[k] w^(k), for the absolute y, while the integrals of the
    /// inputs are zero.
    Eigen::MatrixXd from_motion;
    std::vector<Eigen::MatrixXd> shifts;
};

template <class...>
void require_real_load(const InputChannel& input) {
    for (const LoadTerm& term : input.whole) {
        if (term.by != TimeOperator{0}) {
            fail(input.name, " is an unbalance or a complex load, which needs a frequency; use "
                             "frequency_response, simulate it under a Harmonic, or give real loads "
                             "in its place");
        }
    }
}

/// Builds a `Realisation`. It works on linear forms: matrices with a column for each state, and
/// then one for each input's w, w', w'', …, where a support's w is its displacement.
template <class...>
class Realiser {
public:
    Realiser(const HeldSystem& held, const Channels& channels)
        : held_(&held), channels_(&channels), split_(split_massless(held)),
          states_(2 * split_.massive.cols() + split_.damped.cols()),
          inputs_(std::ssize(channels.inputs)) {
        for (const OutputChannel& output : channels.outputs) {
            for (const RowTerm& row : output.rows) {
                highest_ = std::max(highest_, row.by.order);
            }
            for (const DirectTerm& term : output.directs) {
                highest_ = std::max(highest_, term.by.order);
            }
        }
        solve_for_rates();
        read_outputs();
        remove_input_rates();
    }

    Realisation finish() {
        std::vector<Index> first_orders;
        Index integrals = 0;
        for (Index j = 0; j < inputs_; ++j) {
            first_orders.push_back(settle(j));
            integrals += input(j).order - first_orders.back();
        }
        const Index size = states_ + integrals;
        Realisation form{zeros<double>(size, size),
                         zeros<double>(size, inputs_),
                         zeros<double>(outputs_.rows(), size),
                         std::vector(orders(), zeros<double>(outputs_.rows(), inputs_)),
                         state_names(),
                         zeros<double>(size, 2 * held_->size),
                         std::vector(2, zeros<double>(size, inputs_))};
        put(columns_as<Eigen::MatrixXd>(rates_, 0, states_), 0, 0, form.a);
        put(columns_as<Eigen::MatrixXd>(outputs_, 0, states_), 0, 0, form.c);
        put(from_motion(), 0, 0, form.from_motion);
        for (Index j = 0; const Index first : first_orders) {
            add_input(j++, first, form);
        }
        while (form.d.size() > 1 && all_zero(form.d.back())) {
            form.d.pop_back();
        }
        return form;
    }

private:
    const InputChannel& input(Index j) const {
        return channels_->inputs[static_cast<std::size_t>(j)];
    }

    /// How many derivatives of an input there are columns for. A load has up to the second.
    std::size_t orders() const { return static_cast<std::size_t>(highest_) + 3; }
    Index column(Index j, Index order) const { return states_ + order * inputs_ + j; }
    Index width() const { return column(0, highest_ + 3); }

    static Eigen::MatrixXd one_column(const Eigen::MatrixXd& matrix, Index j) {
        return columns_as<Eigen::MatrixXd>(matrix, j, 1);
    }

    static void put(const Eigen::MatrixXd& block, Index row, Index first, Eigen::MatrixXd& matrix) {
        for (Index j = 0; j < block.cols(); ++j) {
            std::copy_n(column_of(block, j), block.rows(), column_of(matrix, first + j) + row);
        }
    }

    /// Sets the forms of y and x', in the absolute form.
    void solve_for_rates() {
        const Index massive = split_.massive.cols();
        const Eigen::MatrixXd restoring = held_->terms.restoring();
        const Eigen::MatrixXd damping = plus(held_->terms.damping, held_->terms.gyroscopic);
        Eigen::MatrixXd force = zeros<double>(held_->size, width());
        for (Index j = 0; j < inputs_; ++j) {
            for (const LoadTerm& term : input(j).absolute) {
                add_scaled(1.0, term.pattern.data(), held_->size,
                           column_of(force, column(j, term.by.order)));
            }
        }
        const auto response = [&force](const Eigen::MatrixXd& inverse,
                                       const Eigen::MatrixXd& shapes) {
            return clean_product(inverse, clean_product(transposed(shapes), force));
        };
        const auto resist = [&force](const Eigen::MatrixXd& matrix, const Eigen::MatrixXd& motion) {
            force = clean_sum(force, -1, clean_product(matrix, motion));
        };
        Eigen::MatrixXd velocity = zeros<double>(held_->size, width());
        put(split_.massive, 0, massive, velocity);
        position_ = zeros<double>(held_->size, width());
        put(split_.massive, 0, 0, position_);
        put(split_.damped, 0, 2 * massive, position_);
        resist(restoring, position_);
        resist(damping, velocity);

        const Eigen::MatrixXd deflection =
            clean_product(split_.sprung, response(split_.compliance, split_.sprung));
        position_ = plus(std::move(position_), deflection);
        resist(restoring, deflection);
        const Eigen::MatrixXd creep = response(split_.mobility, split_.damped);
        resist(damping, clean_product(split_.damped, creep));

        rates_ = zeros<double>(states_, width());
        put(identity<double>(massive), 0, massive, rates_);
        put(response(held_->terms.inverse_mass, split_.massive), massive, 0, rates_);
        put(creep, 2 * massive, 0, rates_);
    }

    /// The time derivative of a form.
    Eigen::MatrixXd derivative(const Eigen::MatrixXd& form) const {
        Eigen::MatrixXd shifted = zeros<double>(form.rows(), width());
        put(columns_as<Eigen::MatrixXd>(form, states_, width() - column(0, 1)), 0, column(0, 1),
            shifted);
        return clean_sum(clean_product(columns_as<Eigen::MatrixXd>(form, 0, states_), rates_), 1,
                         shifted);
    }

    /// Sets the outputs' form, by Horner's rule in d/dt.
    void read_outputs() {
        const Index count = std::ssize(channels_->outputs);
        outputs_ = zeros<double>(count, width());
        for (int order = highest_; order >= 0; --order) {
            Eigen::MatrixXd weights = zeros<double>(count, held_->size);
            Eigen::MatrixXd directs = zeros<double>(count, width());
            for (Index o = 0; const OutputChannel& output : channels_->outputs) {
                for (const RowTerm& row : output.rows) {
                    for (const auto& [i, weight] : row.weights) {
                        weights(o, i) += row.by.order == order ? weight : 0;
                    }
                }
                for (const DirectTerm& term : output.directs) {
                    directs(o, column(static_cast<Index>(term.input), 0)) +=
                        term.by.order == order ? term.absolute : 0;
                }
                ++o;
            }
            outputs_ = clean_sum(derivative(outputs_), 1,
                                 clean_sum(clean_product(weights, position_), 1, directs));
        }
    }

    /// Replaces x by x − shift · w_j^(order).
    void shift_states(const Eigen::MatrixXd& shift, Index j, Index order) {
        for (Eigen::MatrixXd* form : {&rates_, &outputs_}) {
            put(clean_sum(one_column(*form, column(j, order)), 1,
                          clean_product(columns_as<Eigen::MatrixXd>(*form, 0, states_), shift)),
                0, column(j, order), *form);
        }
        put(clean_sum(one_column(rates_, column(j, order + 1)), -1, shift), 0, column(j, order + 1),
            rates_);
        add_scaled(1.0, shift.data(), states_, column_of(shifts_, column(j, order) - states_));
    }

    /// Shifts the states until x' has no w' or w''.
    void remove_input_rates() {
        shifts_ = zeros<double>(states_, 2 * inputs_);
        for (Index j = 0; j < inputs_; ++j) {
            for (Index order = 1; order >= 0; --order) {
                if (const Eigen::MatrixXd shift = one_column(rates_, column(j, order + 1));
                    !all_zero(shift)) {
                    shift_states(shift, j, order);
                }
            }
        }
    }

    /// The unshifted x from (y, y').
    Eigen::MatrixXd from_motion() const {
        const Index massive = split_.massive.cols();
        Eigen::MatrixXd matrix = zeros<double>(states_, 2 * held_->size);
        put(split_.to_massive, 0, 0, matrix);
        put(split_.to_massive, massive, held_->size, matrix);
        put(split_.to_damped, 2 * massive, 0, matrix);
        return matrix;
    }

    /// Makes the states relative to a support whose velocity or acceleration is given, as far as
    /// following it at rest, or at a steady speed, takes no force. Returns the lowest derivative of
    /// its displacement that anything still depends on, or the given one if that is lower.
    Index settle(Index j) {
        const InputChannel& given = input(j);
        for (int order = 0; order < given.order; ++order) {
            if (std::any_of(given.relative.begin(), given.relative.end(),
                            [order](const LoadTerm& term) { return term.by.order <= order; })) {
                break;
            }
            Eigen::MatrixXd motion = zeros<double>(2 * held_->size, 1);
            put(dense(given.influence), order * held_->size, 0, motion);
            shift_states(clean_sum(clean_product(from_motion(), motion), -1,
                                   one_column(shifts_, column(j, order) - states_)),
                         j, order);
            // The relative form has these terms without the rounding of the shift.
            std::fill_n(column_of(rates_, column(j, order)), states_, 0.0);
            for (Index o = 0; const OutputChannel& output : channels_->outputs) {
                double& entry = outputs_(o++, column(j, order));
                entry = 0;
                for (const DirectTerm& term : output.directs) {
                    entry +=
                        std::cmp_equal(term.input, j) && term.by.order == order ? term.relative : 0;
                }
            }
        }
        Index first = 0;
        while (first < given.order && all_zero(one_column(rates_, column(j, first))) &&
               all_zero(one_column(outputs_, column(j, first)))) {
            ++first;
        }
        return first;
    }

    /// Enters an input, with a state for each of its integrals from the derivative `first` on.
    void add_input(Index j, Index first, Realisation& form) const {
        const Index given = input(j).order;
        for (Index order = first; order < given; ++order) {
            const Index state = std::ssize(form.state_names);
            form.state_names.push_back(input(j).name + (order == 0 ? "" : "'"));
            put(one_column(rates_, column(j, order)), 0, state, form.a);
            put(one_column(outputs_, column(j, order)), 0, state, form.c);
            (order + 1 < given ? form.a(state, state + 1) : form.b(state, j)) = 1;
        }
        put(one_column(rates_, column(j, given)), 0, j, form.b);
        for (Index order = given; order < highest_ + 3; ++order) {
            const auto k = static_cast<std::size_t>(order - given);
            put(one_column(outputs_, column(j, order)), 0, j, form.d[k]);
            if (order < 2) {
                put(one_column(shifts_, column(j, order) - states_), 0, j, form.shifts[k]);
            }
        }
    }

    std::vector<std::string> state_names() const {
        std::vector<std::string> names = split_.massive_names;
        for (const std::string& name : split_.massive_names) {
            names.push_back(name.find(' ') == std::string::npos ? name + "'" : "(" + name + ")'");
        }
        names.insert(names.end(), split_.damped_names.begin(), split_.damped_names.end());
        return names;
    }

    const HeldSystem* held_;
    const Channels* channels_;
    MasslessSplit split_;
    Index states_;
    Index inputs_;
    /// The highest derivative in an output.
    int highest_ = 0;
    /// The forms of y, x' and the outputs.
    Eigen::MatrixXd position_;
    Eigen::MatrixXd rates_;
    Eigen::MatrixXd outputs_;
    /// What has been taken from x: a column for each w, and then for each w'.
    Eigen::MatrixXd shifts_;
};

template <class...>
Realisation realisation_of(const HeldSystem& held, const Channels& channels) {
    if (held.sparse) {
        fail("a state space is dense, and the model is sparse; use truncate_modes first");
    }
    for (const InputChannel& input : channels.inputs) {
        require_real_load(input);
    }
    Realisation form = Realiser<>(held, channels).finish();
    if (!all_finite(form.a) || !all_finite(form.b) || !all_finite(form.c)) {
        fail("the state space overflows; choose other units");
    }
    return form;
}

template <class...>
Realisation realisation_of(const ModelData& model, const Channels& channels) {
    require_viscous(model, "a state space");
    return realisation_of(held_system(model), channels);
}

} // namespace routh::detail
