#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/noisy_number.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/rest_terms.hpp>
#include <routh/nonlinear/detail/recursion/rest_tapes.hpp>
#include <routh/nonlinear/detail/recursion/tree_inverse.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// `RestTapes` at a system's parameter values, and with its names.
struct BoundRestTapes {
    const RestTapes* tapes;
    std::vector<double> link_numbers;
    std::vector<NoisyNumber> remainder_numbers = {};
    std::vector<std::string> names = {};
};

/// Null if the system has no such tapes.
template <class...>
std::shared_ptr<const BoundRestTapes> bind_rest_tapes(const Dynamics& dynamics) {
    const Model& model = *dynamics.model;
    const RestTapes* const tapes =
        model.rest_tapes.get([&model] { return RestRecorder<>(model).record(); }).get();
    if (tapes == nullptr) {
        return nullptr;
    }
    BoundRestTapes bound{tapes, tapes->links.bind(dynamics.parameters)};
    for (const auto& [value, magnitude] :
         tapes->remainder.fixed({.parameters = dynamics.parameters.data()})) {
        bound.remainder_numbers.push_back({value, magnitude * magnitude});
    }
    // The factor of an instruction that only adds is exact.
    bound.remainder_numbers[1].variance = 0;
    for (const std::size_t k : tapes->sources) {
        bound.names.push_back(dynamics.names[k]);
        for (const Attitude& attitude : model.description.attitudes) {
            if (const auto index = static_cast<Index>(k); attitude.has(index)) {
                bound.names.back() = attitude.name + "_r" + "wxyz"[index - attitude.first];
            }
        }
    }
    return std::make_shared<BoundRestTapes>(std::move(bound));
}

/// Linearises a tree of joints from its `RestTapes`. It decides nothing that is in doubt: each step
/// returns false instead, and the general `Linearisation` then refines the state, or refuses it.
template <class...>
class RestLinearisation {
public:
    /// The arguments must outlive it.
    RestLinearisation(const BoundRestTapes& bound, RestTerms& terms)
        : bound_(&bound), terms_(&terms), n_(std::ssize(bound.names)) {
        thread_local std::vector<double> memory;
        memory.assign(static_cast<std::size_t>(n_ * (3 * n_ + 3)), 0);
        forces_ = memory.data();
        force_sizes_ = forces_ + n_;
        root_masses_ = force_sizes_ + n_;
        mass_sizes_ = root_masses_ + n_;
        stiffness_sizes_ = mass_sizes_ + n_ * n_;
        damping_sizes_ = stiffness_sizes_ + n_ * n_;
        terms.names = &bound.names;
        terms.mass = zeros<double>(n_, n_);
        terms.inverse_mass = terms.mass;
        terms.stiffness = terms.mass;
        terms.damping = terms.mass;
        terms.by_input = zeros<double>(n_, std::ssize(terms.inputs));
    }

    /// Whether the point is an equilibrium to rounding, at which all is smooth and M is regular.
    bool run(const Point& point, std::size_t size) {
        if (!add_links(point, size) || !add_remainder(point, size)) {
            return false;
        }
        for (Index i = 0; i < n_; ++i) {
            if (!is_rounding(forces_[i], force_sizes_[i]) || !is_finite(force_sizes_[i])) {
                return false;
            }
        }
        Dense<double>& mass = terms_->mass;
        for (Index j = 0; j < n_; ++j) {
            for (Index i = 0; i < n_; ++i) {
                const double terms = mass_sizes_[i + n_ * j] + root_masses_[i] * root_masses_[j];
                mass(i, j) = is_rounding(mass(i, j), terms) ? 0 : mass(i, j);
            }
        }
        clean(terms_->stiffness, stiffness_sizes_, terms_->circulatory);
        if (is_damped_) {
            clean(terms_->damping, damping_sizes_, terms_->gyroscopic);
        } else if (terms_->is_split) {
            terms_->gyroscopic = terms_->damping;
        }
        double* const factors = mass_sizes_;
        std::copy_n(mass.data(), mass.size(), factors);
        return invert_from_leaves(factors, root_masses_, terms_->inverse_mass);
    }

private:
    using Block = RestTapes::Block;

    /// The sizes of the links' terms leave out the rounding of the angles, which `rounding` covers
    /// up to this many radians.
    static constexpr double largest_angle = 16;

    bool add_links(const Point& point, std::size_t size) {
        const Tape& tape = bound_->tapes->links;
        const double* const coordinates = tape.run(bound_->link_numbers, point, size);
        const double* const end = coordinates + tape.outputs.size();
        if (std::count_if(coordinates, end, [](double x) { return !is_finite(x); }) > 0) {
            return false;
        }
        const double* next = coordinates;
        for (Index i = 0; i < n_; ++i, next += 4) {
            forces_[i] = next[0];
            force_sizes_[i] = next[1];
            root_masses_[i] = std::sqrt(next[2]);
        }
        double* const mass = terms_->mass.data();
        double* const stiffness = terms_->stiffness.data();
        for (const auto& [i, j] : bound_->tapes->pairs) {
            const double terms = force_sizes_[i] * coordinates[4 * j + 3];
            for (const Index place : {i + n_ * j, j + n_ * i}) {
                mass[place] += next[0];
                stiffness[place] -= next[1];
                stiffness_sizes_[place] += terms;
            }
            next += 2;
        }
        return std::all_of(next, end, [](double angle) { return abs(angle) < largest_angle; });
    }

    const NoisyNumber* run_remainder(const Point& point, std::size_t size) const {
        const Tape& tape = bound_->tapes->remainder;
        thread_local std::vector<NoisyNumber> slots;
        slots.resize(std::max(slots.size(), tape.slot_count + tape.outputs.size()));
        for (std::size_t i = 0; i < size; ++i) {
            slots[1 + i] = {point.q[i], point.q[i] * point.q[i]};
        }
        std::copy(bound_->remainder_numbers.begin(), bound_->remainder_numbers.end(),
                  &slots[1 + 3 * size]);
        return tape.execute(slots.data());
    }

    bool add_remainder(const Point& point, std::size_t size) {
        const RestTapes& tapes = *bound_->tapes;
        const NoisyNumber* const outputs = run_remainder(point, size);
        for (std::size_t k = 0; k < tapes.remainder.outputs.size(); ++k) {
            const double value = outputs[k].value;
            const double terms = std::sqrt(std::max(outputs[k].variance, value * value));
            // A variance can overflow or underflow where the value does not.
            if (!(abs(value) <= 2 * terms) || !is_finite(terms)) {
                return false;
            }
            if (k < tapes.entries.size()) {
                add(tapes.entries[k], value, terms);
            } else if (abs(value) <= tolerance::given * terms) {
                return false;
            }
        }
        return true;
    }

    void add(const RestTapes::Entry& entry, double value, double terms) {
        const auto& [block, i, j] = entry;
        const auto add_to = [place = i + n_ * j, terms](double* sums, double* sizes, double term) {
            sums[place] += term;
            sizes[place] += terms;
        };
        const std::vector<std::size_t>& inputs = terms_->inputs;
        switch (block) {
        case Block::force: add_to(forces_, force_sizes_, value); break;
        case Block::mass: add_to(terms_->mass.data(), mass_sizes_, value); break;
        case Block::by_position: add_to(terms_->stiffness.data(), stiffness_sizes_, -value); break;
        case Block::by_velocity:
            add_to(terms_->damping.data(), damping_sizes_, -value);
            is_damped_ = true;
            break;
        default:
            if (const auto input =
                    std::find(inputs.begin(), inputs.end(), static_cast<std::size_t>(j));
                input != inputs.end()) {
                terms_->by_input(i, input - inputs.begin()) = unless_rounding(value, terms);
            }
        }
        if (block == Block::mass && i == j) {
            root_masses_[i] = std::sqrt(root_masses_[i] * root_masses_[i] + terms);
        }
    }

    /// Makes zeros of what is only rounding, and splits off the skew part if that is asked for.
    void clean(Dense<double>& matrix, const double* sizes, Dense<double>& skew) const {
        double* const values = matrix.data();
        if (!terms_->is_split) {
            for (Index k = 0; k < matrix.size(); ++k) {
                values[k] = is_rounding(values[k], sizes[k]) ? 0 : values[k];
            }
            return;
        }
        skew = zeros<double>(n_, n_);
        for (Index j = 0; j < n_; ++j) {
            for (Index i = 0; i <= j; ++i) {
                const double terms = sizes[i + n_ * j] + sizes[j + n_ * i];
                const double own = matrix(i, j);
                const double mirror = matrix(j, i);
                matrix(i, j) = matrix(j, i) = unless_rounding(own + mirror, terms) / 2;
                if (!is_rounding(own - mirror, terms)) {
                    skew(i, j) = (own - mirror) / 2;
                    skew(j, i) = (mirror - own) / 2;
                }
            }
        }
    }

    const BoundRestTapes* bound_;
    RestTerms* terms_;
    Index n_;
    bool is_damped_ = false;
    /// R, and the sizes of the terms behind each entry of it and of the matrices.
    double* forces_;
    double* force_sizes_;
    double* mass_sizes_;
    double* stiffness_sizes_;
    double* damping_sizes_;
    /// The root of the size of each M_ii. Two of them give the size of the links' part of M_ij.
    double* root_masses_;
};

/// `Articulation::linearize`.
template <class...>
bool linearize_tree(const Dynamics& dynamics, const double* q, RestTerms& terms) {
    if (dynamics.model->route != Route::recursion || !dynamics.callbacks.empty()) {
        return false;
    }
    const BoundRestTapes* const bound =
        dynamics.rest_tapes.get([&dynamics] { return bind_rest_tapes(dynamics); }).get();
    const auto is_plain = [bound](std::size_t k) { return bound->tapes->is_plain_input[k] != 0; };
    if (bound == nullptr || !std::all_of(terms.inputs.begin(), terms.inputs.end(), is_plain)) {
        return false;
    }
    // The tapes do not depend on a quaternion's length, but one that is far from 1 is an error.
    for (const Attitude& attitude : dynamics.model->description.attitudes) {
        if (!(abs(overlap(q + attitude.first, q + attitude.first) - 1) < tolerance::distinct)) {
            return false;
        }
    }
    // No tape reads v, so q stands in for it.
    return RestLinearisation<>(*bound, terms).run({q, q}, dynamics.model->description.size);
}

} // namespace routh::detail
