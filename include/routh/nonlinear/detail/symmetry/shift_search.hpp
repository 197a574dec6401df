#pragma once

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>
#include <routh/nonlinear/detail/symmetry/null_directions.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// Forces with the speeds of their points, whose virtual work is Σ force · (∂speed/∂v) z.
struct Work {
    std::vector<Id> speeds;
    std::vector<Id> forces;
};

/// Finds the constant directions z along which some expressions do not change and some forces do
/// no work. Test points only propose directions, and `TestBench::evidence` decides on each.
template <class...>
class ShiftSearch {
public:
    /// The expressions are nodes of the bench. Its comparisons are kept unchanged too.
    ShiftSearch(TestBench bench, Index size, const std::vector<Id>& invariants,
                std::vector<Work> works = {})
        : bench_(std::move(bench)), size_(size),
          invariants_(concatenated(invariants, bench_.hidden_arguments())),
          works_(std::move(works)) {}

    /// Takes the evidence of a smaller search, which must outlive this one, where it has any.
    void accept_evidence_of(const ShiftSearch& sufficient) { sufficient_ = &sufficient; }

    /// Those in which the `still` coordinates take no part.
    Directions directions(const std::vector<Index>& still) const {
        Directions found = proposed(axes_without(still));
        Kept kept{Dense<double>(size_, 0), still};
        for (Index k = 0; k < found.count(); ++k) {
            const Evidence evidence = evidence_for(found.columns, k);
            found.is_proved.push_back(evidence == Evidence::proved);
            // A proposed combination that has no proof may only be a little off.
            if (evidence >= (found.is_one_coordinate(k) ? Evidence::sampled : Evidence::proved)) {
                kept.add(found, k);
            }
        }
        return kept.columns.cols() == found.count()
                   ? found
                   : searched_again(std::move(kept), found.count());
    }

private:
    /// The directions found so far, and the coordinates that further ones need not or may not move.
    struct Kept {
        Dense<double> columns;
        std::vector<Index> barred;

        void add(const Directions& from, Index k) {
            Dense<double> more(columns.rows(), columns.cols() + 1);
            set_columns(more, 0, columns);
            set_columns(more, columns.cols(), selected_columns(from.columns, {k}));
            columns = std::move(more);
            barred.push_back(from.own[static_cast<std::size_t>(k)]);
        }
    };

    /// The search where the points have missed a term, or cannot settle a direction's digits. It
    /// goes by the terms themselves, and then tries what is left of the axes and the proposals,
    /// until it has the `most` that the points allow.
    Directions searched_again(Kept kept, Index most) const {
        keep_cancelling(kept, false);
        if (kept.columns.cols() < most) {
            keep_cancelling(kept, true);
        }
        if (kept.columns.cols() < most) {
            sifted(NullDirections<>({}, axes_without(kept.barred)).directions(), kept);
            sifted(proposed(axes_without(kept.barred)), kept);
        }
        Directions found = NullDirections<>({}, kept.columns).directions();
        for (Index k = 0; k < found.count(); ++k) {
            found.is_proved.push_back(evidence_for(found.columns, k) == Evidence::proved);
        }
        return found;
    }

    /// Keeps the directions along which like terms cancel. A weak term that is lost in one pass
    /// shows in the next, along whose directions the strong ones have gone.
    void keep_cancelling(Kept& kept, bool multiplies_out) const {
        for (Dense<double> open = axes_without(kept.barred); open.cols() > 0;) {
            const Directions fewer = cancelling(open, multiplies_out);
            open = fewer.count() < open.cols() ? sifted(fewer, kept) : Dense<double>();
        }
    }

    /// Keeps the candidates for which there is evidence, and returns the others.
    Dense<double> sifted(const Directions& candidates, Kept& kept) const {
        std::vector<Index> failed;
        for (Index k = 0; k < candidates.count(); ++k) {
            if (evidence_for(candidates.columns, k) == Evidence::none) {
                failed.push_back(k);
            } else {
                kept.add(candidates, k);
            }
        }
        return selected_columns(candidates.columns, failed);
    }

    Dense<double> axes_without(const std::vector<Index>& still) const {
        return selected_columns(identity<double>(size_), other_coordinates(still, size_));
    }

    /// The combinations of some axes that are normal to the gradients at all test points. They
    /// include every true direction, since a value that cannot be trusted is left out.
    Directions proposed(const Dense<double>& axes) const {
        TestBench bench = bench_;
        std::vector<Id> entries;
        const auto add_gradient = [&](const Work& sum, Op leaf) {
            if ((bench.graph.inputs_of(sum.speeds) & input_bit(leaf)) == 0) {
                return;
            }
            const std::vector<Id> slopes = gradient(bench.graph, sum.speeds, sum.forces, leaf,
                                                    static_cast<std::size_t>(size_));
            for (Index i = 0; i < axes.size(); ++i) {
                if (axes.data()[i] != 0) {
                    entries.push_back(slopes[static_cast<std::size_t>(i % size_)]);
                }
            }
        };
        for (const Work& work : works_) {
            add_gradient(work, Op::velocity);
        }
        for (const Id invariant : invariants_) {
            add_gradient({{invariant}, {Graph::one}}, Op::position);
        }
        const auto width = static_cast<std::size_t>(axes.cols());
        const auto is_lost = [](const Measured& entry) { return std::isnan(entry.value); };
        TestBench::Rows rows;
        // A gradient needs as many points as it has entries, and some points are of no use.
        constexpr std::size_t spare_points = 12;
        for (const std::vector<Measured>& values :
             bench.sample(entries, spare_points + 2 * width)) {
            for (std::size_t first = 0; first < values.size(); first += width) {
                std::vector<Measured> row(&values[first], &values[first] + width);
                if (std::none_of(row.begin(), row.end(), is_lost) &&
                    !std::all_of(row.begin(), row.end(), is_noise)) {
                    rows.push_back(std::move(row));
                }
            }
        }
        return NullDirections<>(std::move(rows), axes).directions();
    }

    /// What must vanish for column k: the invariants' derivatives along it, and the works on it.
    std::vector<Id> changes(Graph& g, const Dense<double>& columns, Index k) const {
        const auto along = [&](const std::vector<Id>& outputs, Op kind) {
            return ForwardSweeps(g, outputs).along([&](const Node& leaf) {
                return g.constant(leaf.op == kind ? columns(static_cast<Index>(leaf.index()), k)
                                                  : 0);
            });
        };
        std::vector<Id> result = along(invariants_, Op::position);
        for (const auto& [speeds, forces] : works_) {
            const std::vector<Id> steps = along(speeds, Op::velocity);
            Id work = Graph::zero;
            for (std::size_t i = 0; i < steps.size(); ++i) {
                work = g.add(work, g.multiply(forces[i], steps[i]));
            }
            result.push_back(work);
        }
        return result;
    }

    Evidence own_evidence_for(const Dense<double>& columns, Index k) const {
        TestBench bench = bench_;
        return bench.evidence(changes(bench.graph, columns, k));
    }

    Evidence evidence_for(const Dense<double>& columns, Index k) const {
        const Evidence implied =
            sufficient_ == nullptr ? Evidence::none : sufficient_->own_evidence_for(columns, k);
        return implied != Evidence::none ? implied : own_evidence_for(columns, k);
    }

    /// The combinations of some columns in whose changes like terms cancel.
    Directions cancelling(const Dense<double>& columns, bool multiplies_out) const {
        TestBench bench = bench_;
        std::vector<std::vector<Id>> lists;
        lists.reserve(static_cast<std::size_t>(columns.cols()));
        for (Index k = 0; k < columns.cols(); ++k) {
            lists.push_back(changes(bench.graph, columns, k));
        }
        return NullDirections<>(bench.coefficients(lists, multiplies_out), columns).directions();
    }

    TestBench bench_;
    Index size_;
    std::vector<Id> invariants_;
    std::vector<Work> works_;
    const ShiftSearch* sufficient_ = nullptr;
};

} // namespace routh::detail
