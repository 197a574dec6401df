#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/substitution.hpp>
#include <routh/expression/detail/symbolic_ldlt.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/detail/symmetry/test_benches.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Writes down the Routhian for q = Z z + y. With L = L₀ + b·z' + ½ z'ᵀA z' it is
///
///     L₀ − ½ (p − b)ᵀA⁻¹(p − b),      and  z' = A⁻¹(p − b).
template <class...>
class RouthianWriter {
public:
    RouthianWriter(const Dynamics& full, const Directions& symmetries,
                   const std::vector<Index>& kept)
        : full_(&full), symmetries_(&symmetries), kept_(kept), recording_(full.model->recording) {
        with_ = {std::vector<Expr>(recording_.size), std::vector<Expr>(recording_.size),
                 variable(Op::time)};
        for (std::size_t k = 0; k < kept.size(); ++k) {
            with_.q[static_cast<std::size_t>(kept[k])] =
                variable(Op::position, static_cast<Index>(k));
            with_.v[static_cast<std::size_t>(kept[k])] =
                variable(Op::velocity, static_cast<Index>(k));
        }
        for (std::size_t j = 0; j < recording_.size; ++j) {
            if (!all_zero(selected_rows(symmetries.columns, {static_cast<Index>(j)}))) {
                with_.unbounded.push_back(j);
            }
        }
        for (const Index own : symmetries.own) {
            std::string name = "p_" + name_of(full.names, own);
            while (is_among(recording_.parameter_names, name) || is_among(full.names, name)) {
                name.insert(0, "p");
            }
            recording_.parameter_names.push_back(name);
            recording_.parameter_values.push_back(0);
        }
    }

    /// The reduced system, with the momenta, at zero, as its last parameters.
    BoundModel write() {
        const Model& model = *full_->model;
        Description reduced{kept_.size(), solve_for_rates()};
        for (std::size_t k = 0; k < kept_.size(); ++k) {
            const auto j = static_cast<std::size_t>(kept_[k]);
            for (const Expr& force :
                 substituted(recording_, {model.applied[j], model.constraints.laws[j]}, with_)) {
                reduced.loads.push_back({force, variable(Op::velocity, static_cast<Index>(k))});
            }
        }
        for (const auto& [name, value] : model.description.limits) {
            reduced.limits.push_back({name, substituted(value, with_)});
        }
        for (const auto& [kind, value, restitution] : model.description.constraints) {
            reduced.constraints.push_back({kind, substituted(value, with_), restitution});
        }
        for (const auto& [first, count, normal, law] : model.description.frictions) {
            reduced.frictions.push_back(
                {first,
                 count,
                 substituted(normal, with_),
                 {substituted(law.kinetic_coefficient, with_),
                  substituted(law.static_coefficient.value_or(law.kinetic_coefficient), with_)}});
        }
        reduced.pinned = pinned_parameters();
        reduced.engine = model.description.engine;
        if (model.description.attitude_engine != nullptr) {
            model.description.attitude_engine->inherit(reduced, model.description, kept_);
        }
        BoundModel bound{std::make_shared<Model>(std::move(reduced), recording_),
                         full_->parameters,
                         names(),
                         {},
                         full_->breakpoints,
                         &accelerate_unconstrained<Eigen::Dynamic>};
        bound.parameters.resize(recording_.parameter_names.size());
        return bound;
    }

    /// After `write`: z', as a function of the reduced state.
    const std::vector<Expr>& rates() const { return rates_; }
    /// After `write`: whether L is proved to be quadratic in z', and not only sampled.
    bool is_proved() const { return is_proved_; }

private:
    static bool is_among(const std::vector<std::string>& names, const std::string& name) {
        return std::find(names.begin(), names.end(), name) != names.end();
    }

    /// The directional derivative of some outputs, ∂/∂z'_k.
    std::vector<Id> along(const std::vector<Id>& outputs, Index k) {
        Graph& g = recording_.graph;
        return ForwardSweeps(g, outputs).along([&](const Node& leaf) {
            return leaf.op == Op::velocity
                       ? g.constant(symmetries_->columns(static_cast<Index>(leaf.index()), k))
                       : Graph::zero;
        });
    }

    /// Returns the Routhian, and leaves the full rates in `with_`.
    Expr solve_for_rates() {
        Graph& g = recording_.graph;
        const Id lagrangian = full_->model->lagrangian;
        // The last direction is eliminated first, so the lists below run backward.
        std::vector<Id> momenta;
        std::vector<Id> excess;
        for (Index k = symmetries_->count(); k-- > 0;) {
            momenta.push_back(along({lagrangian}, k)[0]);
            excess.push_back(g.subtract(
                g.leaf(Op::parameter, full_->parameters.size() + static_cast<std::size_t>(k)),
                momenta.back()));
        }
        std::vector<Id> mass;
        for (Index k = symmetries_->count(); k-- > 0;) {
            const std::vector<Id> column = along(momenta, k);
            require_constant(column);
            mass.insert(mass.end(), column.end() - k - 1, column.end());
        }
        const SymbolicLdlt solve(g, mass, excess);
        Id routhian = lagrangian;
        for (std::size_t j = 0; j < excess.size(); ++j) {
            const Id load = solve.reduced_loads[j];
            routhian =
                g.subtract(routhian, g.divide(g.multiply(load, load), g.scale(2, solve.pivots[j])));
        }
        Expr result = substituted(recording_, {routhian}, with_)[0];
        rates_ = substituted(recording_, solve.solution, with_);
        std::reverse(rates_.begin(), rates_.end());
        for (Index k = 0; k < symmetries_->count(); ++k) {
            for (std::size_t j = 0; j < recording_.size; ++j) {
                with_.v[j] += symmetries_->columns(static_cast<Index>(j), k) *
                              rates_[static_cast<std::size_t>(k)];
            }
        }
        return result;
    }

    /// Throws if these entries of A depend on z', so that L is not quadratic in it.
    void require_constant(const std::vector<Id>& masses) {
        for (Index k = 0; k < symmetries_->count(); ++k) {
            const std::vector<Id> slopes = along(masses, k);
            const TestBench bench = bench_for(*full_, recording_.graph, slopes);
            const Evidence evidence = bench.evidence(bench.outputs);
            is_proved_ = is_proved_ && evidence == Evidence::proved;
            if (evidence == Evidence::none) {
                fail("L is not quadratic in the rate of ",
                     name_of(full_->names, symmetries_->own[static_cast<std::size_t>(k)]),
                     ", so the Routhian has no closed form; use the full system, as stability and "
                     "steady_motion can");
            }
        }
    }

    /// The parameters whose change would break a symmetry or alter its direction, with their
    /// values. They are found by perturbing each and repeating the search for symmetries.
    std::vector<std::pair<std::size_t, double>> pinned_parameters() const {
        const auto breaks = [this](std::size_t first, std::size_t end) {
            BoundModel changed = *full_;
            for (std::size_t i = first; i < end; ++i) {
                double& value = changed.parameters[i];
                // Each by a factor of its own, so that no ratio of two stays.
                value = value == 0 ? 0.37 : value * (0.9 - 0.3 / static_cast<double>(i + 2));
            }
            const Directions found = symmetries_of(changed, {});
            const Dense<double>& wanted = symmetries_->columns;
            const Dense<double> rebuilt = product(found.columns, selected_rows(wanted, found.own));
            return !std::equal(wanted.data(), wanted.data() + wanted.size(), rebuilt.data(),
                               [](double own, double other) {
                                   return abs(other - own) <= tolerance::solved * abs(own);
                               });
        };
        std::vector<std::pair<std::size_t, double>> pinned = full_->model->description.pinned;
        const bool any_does = breaks(0, full_->parameters.size());
        for (std::size_t i = 0; i < full_->parameters.size() && any_does; ++i) {
            if (breaks(i, i + 1)) {
                pinned.emplace_back(i, full_->parameters[i]);
            }
        }
        return pinned;
    }

    std::vector<std::string> names() const {
        std::vector<std::string> result;
        for (const Index j : kept_) {
            const bool is_relative = !all_zero(selected_rows(symmetries_->columns, {j}));
            std::string name = name_of(full_->names, j);
            while (is_relative && (is_among(full_->names, name) || is_among(result, name) ||
                                   is_among(recording_.parameter_names, name))) {
                name += "_rel";
            }
            result.push_back(name);
        }
        return result;
    }

    const Dynamics* full_;
    const Directions* symmetries_;
    std::vector<Index> kept_;
    Recording recording_;
    Substitutes with_;
    std::vector<Expr> rates_;
    bool is_proved_ = true;
};

} // namespace routh::detail
