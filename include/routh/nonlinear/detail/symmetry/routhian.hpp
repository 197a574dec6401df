#pragma once

#include <routh/core/error.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/detail/substitution.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/description.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/null_directions.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>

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
        for (const Index own : symmetries.own) {
            std::string name = "p_" + name_of(full.names, own);
            while (std::count(recording_.parameter_names.begin(), recording_.parameter_names.end(),
                              name) > 0) {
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
        BoundModel bound{std::make_shared<Model>(std::move(reduced), recording_),
                         full_->parameters,
                         names(),
                         {},
                         full_->breakpoints};
        bound.parameters.resize(recording_.parameter_names.size());
        return bound;
    }

    /// After `write`: z', as a function of the reduced state.
    const std::vector<Expr>& rates() const { return rates_; }

private:
    /// The change of some outputs with z'_k.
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
        const auto count = static_cast<std::size_t>(symmetries_->count());
        std::vector<Id> momenta;
        momenta.reserve(count);
        for (Index k = 0; k < symmetries_->count(); ++k) {
            momenta.push_back(along({full_->model->lagrangian}, k)[0]);
        }
        std::vector<std::vector<Expr>> mass;
        for (Index k = 0; k < symmetries_->count(); ++k) {
            const std::vector<Id> row = along(momenta, k);
            require_constant(row);
            mass.push_back(substituted(recording_, row, with_));
        }
        std::vector<Expr> rest = substituted(recording_, momenta, with_);
        Expr routhian = substituted(recording_, {full_->model->lagrangian}, with_)[0];
        for (std::size_t k = 0; k < count; ++k) {
            rest[k] =
                parameter(recording_.parameter_names[full_->parameters.size() + k], 0) - rest[k];
        }
        // LDLᵀ, from the last direction to the first.
        for (std::size_t k = count; k-- > 0;) {
            routhian -= rest[k] * rest[k] / (2 * mass[k][k]);
            for (std::size_t i = 0; i < k; ++i) {
                rest[i] -= mass[k][i] / mass[k][k] * rest[k];
                for (std::size_t j = 0; j <= i; ++j) {
                    mass[i][j] -= mass[k][i] / mass[k][k] * mass[k][j];
                }
            }
        }
        for (std::size_t k = 0; k < count; ++k) {
            for (std::size_t i = 0; i < k; ++i) {
                rest[k] -= mass[k][i] * rates_[i];
            }
            rates_.push_back(rest[k] / mass[k][k]);
            for (std::size_t j = 0; j < recording_.size; ++j) {
                with_.v[j] +=
                    symmetries_->columns(static_cast<Index>(j), static_cast<Index>(k)) * rates_[k];
            }
        }
        return routhian;
    }

    void require_constant(const std::vector<Id>& masses) {
        for (Index k = 0; k < symmetries_->count(); ++k) {
            const std::vector<Id> slopes = along(masses, k);
            if (const TestBench bench = bench_for(*full_, recording_.graph, slopes);
                !bench.vanish(bench.outputs)) {
                fail("L is not quadratic in the rate of ",
                     name_of(full_->names, symmetries_->own[static_cast<std::size_t>(k)]),
                     ", so the Routhian has no closed form; use the full system, as stability and "
                     "steady_motion can");
            }
        }
    }

    /// Those of which another value would break a symmetry or turn it.
    std::vector<std::pair<std::size_t, double>> pinned_parameters() const {
        const auto breaks = [this](std::size_t first, std::size_t end) {
            BoundModel changed = *full_;
            for (std::size_t i = first; i < end; ++i) {
                double& value = changed.parameters[i];
                value = value == 0 ? 0.37 : value * (0.9 - 0.3 / static_cast<double>(i + 2));
            }
            const Directions found = symmetries_of(changed, {});
            const Eigen::MatrixXd& wanted = symmetries_->columns;
            const Eigen::MatrixXd rebuilt =
                found.columns.lazyProduct(wanted(found.own, Eigen::seqN(0, wanted.cols())));
            return !((rebuilt - wanted).array().abs() <= 1e-12 * wanted.array().abs()).all();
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
            const bool is_relative = (symmetries_->columns.row(j).array() != 0).any();
            result.push_back(name_of(full_->names, j) + (is_relative ? "_rel" : ""));
        }
        return result;
    }

    const Dynamics* full_;
    const Directions* symmetries_;
    std::vector<Index> kept_;
    Recording recording_;
    Substitutes with_;
    std::vector<Expr> rates_;
};

} // namespace routh::detail
