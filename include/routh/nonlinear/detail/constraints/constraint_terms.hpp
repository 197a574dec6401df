#pragma once

#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
#include <routh/nonlinear/detail/constraints/constraint_matrices.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/numerics/pattern.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// The terms of M a = F + Gᵀλ and s' = G a + b at one state, where s is the constraints' speed, and
/// the scales for their tolerances. Coordinates are weighted by their masses, so that no decision
/// depends on the units.
template <class... None>
struct ConstraintTerms : ConstraintMatrices<> {
    /// Takes a state, which `evaluate` then reads.
    void place(const Dynamics& system, const double* positions, const double* rates, double when) {
        dynamics = &system;
        if (const SharedLayout& own = layout_of<None...>(*system.model); layout != own) {
            layout = own;
        }
        q.resize(system.size());
        v.resize(system.size());
        std::copy_n(positions, q.size(), q.data());
        std::copy_n(rates, v.size(), v.data());
        time = when;
    }

    /// Takes the terms of an independent part of other ones, in place of `place` and `evaluate`.
    /// They must outlive each use of these. A part has no q.
    void extract(const ConstraintTerms& from, const SharedLayout& part) {
        dynamics = from.dynamics;
        whole = &from;
        if (layout != part) {
            layout = part;
        }
        using Own = ConstraintTerms;
        for (const auto member : {&Own::v, &Own::force, &Own::weights}) {
            gather((from.*member).data(), part->coordinates, this->*member);
        }
        for (const auto member : {&Own::gaps, &Own::speeds, &Own::biases, &Own::row_sizes}) {
            gather((from.*member).data(), part->rows, this->*member);
        }
        masses.resize(part->mass.entries());
        slopes.resize(part->slopes.entries());
        from.layout->mass.gather(from.masses.data(), part->coordinates, masses.data());
        from.layout->slopes.gather(from.slopes.data(), part->rows, slopes.data());
    }

    /// Its own entries of a vector that has one for each row of the whole system.
    template <class Vector>
    Vector own_rows(const Vector& all) const {
        if (whole == nullptr) {
            return all;
        }
        Vector own;
        gather(all.data(), layout->rows, own);
        return own;
    }

    void evaluate() {
        const double* next = dynamics->run(Outputs::constrained, {q.data(), v.data(), time});
        const auto take = [&next](Eigen::VectorXd& target, Index length) {
            target.resize(length);
            std::copy_n(next, length, target.data());
            next += length;
        };
        take(force, size());
        take(masses, layout->mass.entries());
        has_jerks_ = false;
        for (Eigen::VectorXd* target : {&gaps, &speeds, &biases, &extents, &lengths}) {
            take(*target, count());
        }
        weigh_coordinates(next);
        read_jacobian(next);
    }

    /// The rounding in a gap.
    double noise(Index row) const { return 2 * epsilon<double>() * extents[row]; }

    /// b₃ of `ConstraintModel::jerks`, and then the entries of J in the layout's `reach`.
    void write_jerks(Eigen::VectorXd& jerks) const {
        const ConstraintTerms& all = system_terms();
        const Eigen::VectorXd& values = all.system_jerks();
        const Pattern& reach = all.layout->reach;
        jerks.resize(count() + layout->reach.entries());
        double* next = jerks.data() + count();
        for (Index i = 0; i < count(); ++i) {
            const Index row = in_system(i, &ConstraintLayout<>::rows);
            jerks[i] = values[row];
            for (Index k = reach.begin(row); k < reach.end(row); ++k) {
                *next++ = all.is_void(row) ? 0 : values[all.count() + k];
            }
        }
    }

    /// For each row, the sum of the sizes of the terms of G x. An entry of G that changes with q is
    /// known only relative to its whole row, and so counts as large as that.
    void size_products(const Eigen::VectorXd& x, Eigen::VectorXd& sizes) const {
        const Pattern& g = layout->slopes;
        sizes.setZero(count());
        for (Index i = 0; i < count(); ++i) {
            for (Index k = g.begin(i); k < g.end(i); ++k) {
                const Index j = g[k];
                const bool is_vague = layout->varies[k] != 0 && weights[j] > 0;
                sizes[i] +=
                    std::abs(x[j]) * (is_vague ? row_sizes[i] / weights[j] : std::abs(slopes[k]));
            }
        }
    }

    /// The same for s, which has a further term if the constraint is driven.
    void size_speeds(Eigen::VectorXd& sizes) const {
        size_products(v, sizes);
        sizes += speeds.cwiseAbs();
    }

    /// Whether a row is a contact's or a friction's, and so may cease to hold.
    bool can_yield(Index row) const { return is_yielding(kind(row)); }

    /// The constraints that always hold.
    Flags two_sided() const {
        Flags flags(count());
        for (Index i = 0; i < count(); ++i) {
            flags[i] = !can_yield(i);
        }
        return flags;
    }

    /// A row in the user's terms, for a message.
    std::string part_of(Index row) const {
        return describe_constraint(dynamics->description(), static_cast<std::size_t>(row),
                                   dynamics->names);
    }

    /// If a row is not finite, and its part has a usual cause for that: "; " and the cause.
    std::string remark_on(Index row) const {
        const Part* const part =
            part_with_constraint(dynamics->description(), static_cast<std::size_t>(row));
        const bool is_known = part != nullptr && part->remark != nullptr;
        return is_known && !is_finite(gaps[row] + speeds[row] + biases[row])
                   ? text("; ", part->remark)
                   : "";
    }

    /// `stop_at` the state of the whole system, for some of these coordinates.
    [[noreturn]] void blame(std::vector<Index> culprits, const char* fault,
                            const char* remedy) const {
        for (Index& culprit : culprits) {
            culprit = in_system(culprit, &ConstraintLayout<>::coordinates);
        }
        const ConstraintTerms& all = system_terms();
        stop_at(all.time, all.q.data(), all.v.data(), dynamics->names, culprits, fault, remedy);
    }

    const Dynamics* dynamics = nullptr;
    /// The terms of which these are a part, if any.
    const ConstraintTerms* whole = nullptr;
    Eigen::VectorXd q;
    Eigen::VectorXd v;
    double time = 0;
    /// Coordinates that no correction may move.
    std::vector<Index> held;

    /// F, without the callbacks.
    Eigen::VectorXd force;
    /// For each constraint: c (zero if it is on velocities), s and b.
    Eigen::VectorXd gaps;
    Eigen::VectorXd speeds;
    Eigen::VectorXd biases;
    /// The magnitude of the terms that cancel in each gap, which sets its rounding.
    Eigen::VectorXd extents;
    /// That of the terms that are not linear, such as a rod's length. No origin changes it.
    Eigen::VectorXd lengths;
    /// 1/√M_jj, or zero if the coordinate is held.
    Eigen::VectorXd weights;
    /// The norm of each row of G, scaled by `weights`. It includes a curvature term, so that a row
    /// that vanishes at this position keeps the size that it has nearby.
    Eigen::VectorXd row_sizes;

private:
    const ConstraintTerms& system_terms() const {
        const ConstraintTerms* terms = this;
        while (terms->whole != nullptr) {
            terms = terms->whole;
        }
        return *terms;
    }

    /// The index in the whole system of one of these coordinates or rows.
    Index in_system(Index index, List<Index> ConstraintLayout<>::*places) const {
        for (const ConstraintTerms* terms = this; terms->whole != nullptr; terms = terms->whole) {
            index = ((*terms->layout).*places)[index];
        }
        return index;
    }

    /// The outputs of `Outputs::jerks`, which all parts share.
    const Eigen::VectorXd& system_jerks() const {
        if (!has_jerks_) {
            jerks_.setZero(std::max(size(), count() + layout->reach.entries()));
            std::copy_n(dynamics->run(Outputs::jerks, {q.data(), v.data(), time, jerks_.data()}),
                        count() + layout->reach.entries(), jerks_.data());
            has_jerks_ = true;
        }
        return jerks_;
    }

    /// Whether a constraint is identically zero, apart from rounding.
    bool is_void(Index row) const {
        return dynamics->real_entries()[static_cast<std::size_t>(slopes.size() + row)] == 0;
    }

    /// Sets `weights`, given the entries of G. A massless coordinate gets the largest weight with
    /// which it outweighs the others in none of its rows.
    void weigh_coordinates(const double* values) {
        weights.resize(size());
        Index massless = 0;
        for (Index j = 0; j < size(); ++j) {
            const double mass = masses[layout->mass.begin(j)];
            weights[j] = mass > 0 ? 1 / std::sqrt(mass) : 0;
            massless += weights[j] > 0 ? 0 : 1;
        }
        while (massless > 0) {
            const Eigen::VectorXd roots = borrowed_roots(values);
            // Without a neighbour that has a weight, any will do.
            const bool is_alone = all_zero(roots);
            for (Index j = 0; j < size(); ++j) {
                if (weights[j] == 0 && (is_alone || roots[j] > 0)) {
                    weights[j] = is_alone || !is_finite(roots[j]) ? 1 : 1 / roots[j];
                    --massless;
                }
            }
        }
    }

    /// For each coordinate without a weight, the largest |G_ij| over the weighted size of row i.
    Eigen::VectorXd borrowed_roots(const double* values) {
        const auto& entries = dynamics->constraints().entries;
        row_sizes.setZero(count());
        for (std::size_t k = 0; k < entries.size(); ++k) {
            row_sizes[entries[k].row] += std::abs(values[k]) * weights[entries[k].column];
        }
        Eigen::VectorXd roots;
        roots.setZero(size());
        for (std::size_t k = 0; k < entries.size(); ++k) {
            if (const auto [i, j, unused] = entries[k]; weights[j] == 0 && row_sizes[i] > 0) {
                roots[j] = std::max(roots[j], std::abs(values[k]) / row_sizes[i]);
            }
        }
        return roots;
    }

    /// Reads G and the curvatures ∂²c/∂q_j², and from them sets `row_sizes` and adds to `extents`.
    /// Then takes the weights from the held coordinates. They still count a little in a row's size,
    /// or what rounding leaves of the row without them would pass for a constraint.
    void read_jacobian(const double* values) {
        const auto& entries = dynamics->constraints().entries;
        const std::vector<char>& real = dynamics->real_entries();
        slopes.setZero(layout->slopes.entries());
        row_sizes.setZero(count());
        for (const Index j : held) {
            weights[j] *= tolerance::distinct;
        }
        for (std::size_t k = 0; k < entries.size(); ++k) {
            const auto [i, j, unused] = entries[k];
            if (real[entries.size() + static_cast<std::size_t>(i)] == 0) {
                continue;
            }
            const double slope = real[k] != 0 ? values[k] : 0;
            const double bend = std::abs(values[entries.size() + k]) * lengths[i];
            slopes[static_cast<Index>(k)] = slope;
            row_sizes[i] +=
                (slope * slope + (is_finite(bend) ? bend : 0)) * weights[j] * weights[j];
            extents[i] += std::abs(slope * q[j]);
        }
        for (const Index j : held) {
            weights[j] = 0;
        }
        for (Index i = 0; i < count(); ++i) {
            extents[i] += lengths[i];
            row_sizes[i] = row_sizes[i] > 0 ? std::sqrt(row_sizes[i]) : 1;
            if (real[entries.size() + static_cast<std::size_t>(i)] == 0) {
                gaps[i] = speeds[i] = biases[i] = 0;
            }
        }
    }

    mutable Eigen::VectorXd jerks_;
    mutable bool has_jerks_ = false;
};

} // namespace routh::detail
