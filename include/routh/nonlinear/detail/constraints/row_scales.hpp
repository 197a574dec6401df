#pragma once

#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/numerics/pattern.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

namespace routh::detail {

/// The connected components of the coordinates, which M and the rows that can exert a force join.
/// Rounding spreads within a component, and never beyond it.
template <class...>
class CoupledGroups {
public:
    /// Of `touching` only the one-sided rows are read. A friction acts while a support of it does.
    void set(const ConstraintTerms<>& terms, const Flags& touching) {
        size_ = terms.size();
        parents_.resize(static_cast<std::size_t>(size_ + terms.count()));
        std::iota(parents_.begin(), parents_.end(), 0);
        terms.for_masses([this](Index i, Index j, double mass) {
            if (i > j && mass != 0) {
                join(i, j);
            }
        });
        acts_.resize(terms.count());
        for (Index i = 0; i < terms.count(); ++i) {
            acts_[i] = terms.kind(i) != ConstraintKind::one_sided || touching[i];
        }
        for (const auto& friction : terms.layout->frictions) {
            bool is_pressed = friction.supports.empty();
            for (const Index support : friction.supports) {
                if (acts_[support]) {
                    is_pressed = true;
                    join(size_ + friction.first, size_ + support);
                }
            }
            for (Index i = friction.first; i < friction.first + friction.count; ++i) {
                acts_[i] = is_pressed;
                join(size_ + i, size_ + friction.first);
            }
        }
        terms.for_slopes([this](Index row, Index column, double slope) {
            if (acts_[row] && slope != 0) {
                join(size_ + row, column);
            }
        });
        // A parent comes before its children, so one pass leads each member to its root.
        for (Index& parent : parents_) {
            parent = parents_[parent];
        }
    }

    /// A group's index is below the number of coordinates and rows.
    Index of_coordinate(Index coordinate) const { return parents_[coordinate]; }
    Index of_row(Index row) const { return parents_[size_ + row]; }

private:
    Index root(Index member) {
        while (parents_[member] != member) {
            parents_[member] = parents_[parents_[member]];
            member = parents_[member];
        }
        return member;
    }

    void join(Index a, Index b) {
        const Index first = root(a);
        const Index second = root(b);
        parents_[std::max(first, second)] = std::min(first, second);
    }

    Index size_ = 0;
    /// A disjoint-set forest of the coordinates, and then the rows.
    List<Index> parents_;
    Flags acts_;
};

/// For each row, the sizes against which the rounding of a solve in its group is measured. They are
/// in the row's own units, those of c, s and s'.
template <class... None>
class RowScales {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;

    /// `further` is the callbacks' force, or empty.
    void set(const ConstraintTerms<None...>& terms, const Flags& touching,
             const Vector& further = {}) {
        groups.set(terms, touching);
        terms.size_speeds(speeds);
        gaps = terms.extents;
        accelerations = terms.biases.cwiseAbs();
        for (Vector* sizes : {&gaps, &speeds, &accelerations}) {
            largest_.setZero(terms.size() + terms.count());
            for (Index i = 0; i < terms.count(); ++i) {
                double& largest = largest_[groups.of_row(i)];
                largest = std::max(largest, (*sizes)[i] / terms.row_sizes[i]);
            }
            if (sizes == &accelerations) {
                add_forces(terms, further);
            }
            for (Index i = 0; i < terms.count(); ++i) {
                (*sizes)[i] = largest_[groups.of_row(i)] * terms.row_sizes[i];
            }
        }
    }

    /// Keeps the larger of each scale.
    void raise_to(const RowScales& other) {
        if (gaps.size() == 0) {
            *this = other;
        }
        gaps = gaps.cwiseMax(other.gaps);
        speeds = speeds.cwiseMax(other.speeds);
        accelerations = accelerations.cwiseMax(other.accelerations);
    }

    CoupledGroups<> groups;
    Vector gaps;
    Vector speeds;
    /// A typical multiplier is this over the square of the row's size.
    Vector accelerations;

private:
    /// Adds F, the callbacks' force, and the limits of the frictions whose normal force is known.
    void add_forces(const ConstraintTerms<None...>& terms, const Vector& further) {
        for (Index j = 0; j < terms.size(); ++j) {
            largest_[groups.of_coordinate(j)] +=
                (std::abs(terms.force[j]) + (j < further.size() ? std::abs(further[j]) : 0)) *
                terms.weights[j];
        }
        const auto& supports = terms.dynamics->constraints().supports;
        if (std::none_of(supports.begin(), supports.end(),
                         [](const auto& rows) { return rows.empty(); })) {
            return;
        }
        const Vector unloaded = Vector::Zero(terms.count());
        const double* limits =
            terms.size() +
            terms.dynamics->run(Outputs::laws, {terms.q.data(), terms.v.data(), terms.time, nullptr,
                                                nullptr, unloaded.data()});
        for (const FrictionLaw& friction : terms.dynamics->description().frictions) {
            largest_[groups.of_row(friction.first)] +=
                std::abs(*limits++) * terms.row_sizes[friction.first];
        }
    }

    /// For each group, in the metric of the masses.
    Vector largest_;
};

} // namespace routh::detail
