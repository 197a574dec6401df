#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/coupling.hpp>
#include <routh/numerics/pattern.hpp>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// Splits a layout into the connected components that M and some acting rows form. The other rows
/// belong to no part, and the coordinates that no acting row reaches make up one part together.
template <class... None>
class LayoutSplit {
public:
    using Layout = ConstraintLayout<None...>;

    /// If the `model` of a whole system is given, the laws of force and friction join parts too,
    /// and the parts have theirs. Returns false if the parts are those of the last call.
    bool set(const SharedLayout& whole, const Flags& acts, const Model* model = nullptr) {
        if (whole == whole_ && acts == acts_) {
            return false;
        }
        whole_ = nullptr;
        acts_ = acts;
        List<Layout> made = assign_members(*whole, components(*whole, model != nullptr));
        if (model != nullptr) {
            assign_frictions(*whole, made);
        }
        parts_.clear();
        for (Layout& part : made) {
            copy_patterns(*whole, part);
            if (model != nullptr) {
                copy_laws(*whole, *model, part);
            }
            parts_.push_back(std::make_shared<const Layout>(std::move(part)));
        }
        whole_ = whole;
        return true;
    }

    const std::vector<SharedLayout>& parts() const { return parts_; }

private:
    static constexpr Index none = -1;

    /// For each coordinate and then each row, the first member of its component.
    std::vector<std::size_t> components(const Layout& whole, bool with_laws) const {
        const Index n = whole.size();
        const auto members = static_cast<std::size_t>(n + whole.count());
        Partition partition(members);
        const auto join = [&partition](Index a, Index b) {
            partition.join(static_cast<std::size_t>(a), static_cast<std::size_t>(b));
        };
        const auto join_rows = [&](Index a, Index b) {
            join(n + a, n + (acts_[a] && acts_[b] ? b : a));
        };
        for (Index j = 0; j < n; ++j) {
            for (Index k = whole.mass.begin(j); k < whole.mass.end(j); ++k) {
                join(j, whole.mass[k]);
            }
        }
        for (Index i = 0; i < whole.count(); ++i) {
            for (Index k = whole.reach.begin(i); k < whole.reach.end(i) && acts_[i]; ++k) {
                join(n + i, whole.reach[k]);
            }
        }
        if (with_laws) {
            join_by_laws(whole, join, join_rows);
        }
        return partition.groups(members);
    }

    template <class Join, class JoinRows>
    void join_by_laws(const Layout& whole, const Join& join, const JoinRows& join_rows) const {
        const Pattern& slopes = whole.law_slopes;
        for (const Index i : whole.used) {
            for (Index k = slopes.begin(i); k < slopes.end(i) && acts_[i]; ++k) {
                if (slopes[k] < whole.size()) {
                    join(whole.size() + i, slopes[k]);
                } else {
                    join_rows(i, whole.frictions[whole.friction_of(slopes[k])].first);
                }
            }
        }
        for (const auto& [first, count, supports] : whole.frictions) {
            for (Index i = first; i < first + count; ++i) {
                join_rows(first, i);
            }
            for (const Index support : supports) {
                join_rows(first, support);
            }
        }
    }

    /// Makes the parts with their coordinates and rows, and sets `owners_` and `places_`.
    List<Layout> assign_members(const Layout& whole, const std::vector<std::size_t>& roots) {
        const Index n = whole.size();
        const auto root_of = [&roots](Index member) {
            return static_cast<Index>(roots[static_cast<std::size_t>(member)]);
        };
        List<Layout> made;
        owners_.fill(n + whole.count(), none);
        places_.fill(n + whole.count(), none);
        for (Index i = 0; i < whole.count(); ++i) {
            if (!acts_[i]) {
                continue;
            }
            if (owners_[root_of(n + i)] == none) {
                owners_[root_of(n + i)] = made.count();
                made.emplace_back();
            }
            owners_[n + i] = owners_[root_of(n + i)];
            places_[n + i] = made[owners_[n + i]].rows.count();
            made[owners_[n + i]].rows.push_back(i);
        }
        const Index unconstrained = made.count();
        for (Index j = 0; j < n; ++j) {
            owners_[j] = owners_[root_of(j)] == none ? unconstrained : owners_[root_of(j)];
            if (owners_[j] == made.count()) {
                made.emplace_back();
            }
            places_[j] = made[owners_[j]].coordinates.count();
            made[owners_[j]].coordinates.push_back(j);
        }
        return made;
    }

    void assign_frictions(const Layout& whole, std::vector<Layout>& made) {
        const Index n = whole.size();
        friction_places_.fill(whole.frictions.count(), none);
        for (Index f = 0; f < whole.frictions.count(); ++f) {
            const auto& [first, count, supports] = whole.frictions[f];
            if (!acts_[first]) {
                continue;
            }
            Layout& part = made[static_cast<std::size_t>(owners_[n + first])];
            friction_places_[f] = part.frictions.count();
            part.friction_places.push_back(f);
            part.frictions.push_back({places_[n + first], count, {}});
            for (const Index support : supports) {
                if (acts_[support]) {
                    part.frictions.back().supports.push_back(places_[n + support]);
                }
            }
        }
    }

    void copy_patterns(const Layout& whole, Layout& part) const {
        const auto copy_line = [this](const Pattern& from, Index line, Pattern& to) {
            for (Index k = from.begin(line); k < from.end(line); ++k) {
                to.add(places_[from[k]]);
            }
            to.end_line();
        };
        for (const Index j : part.coordinates) {
            copy_line(whole.mass, j, part.mass);
        }
        for (const Index i : part.rows) {
            part.kinds.push_back(whole.kinds[i]);
            copy_line(whole.slopes, i, part.slopes);
            copy_line(whole.reach, i, part.reach);
            part.varies.insert(part.varies.end(), whole.varies.begin() + whole.slopes.begin(i),
                               whole.varies.begin() + whole.slopes.end(i));
        }
    }

    /// A law's place among those of its part, or `none` if it is of a friction that does not act.
    Index place_of_law(const Layout& whole, const Layout& part, Index law) const {
        if (law < whole.size()) {
            return places_[law];
        }
        const Index friction = friction_places_[whole.friction_of(law)];
        const bool is_static = law >= whole.size() + whole.frictions.count();
        return friction == none ? none
                                : part.size() + friction + (is_static ? part.frictions.count() : 0);
    }

    void copy_laws(const Layout& whole, const Model& model, Layout& part) const {
        const Id* const laws = model.constraints.laws.data();
        const SparseEntry* const slopes = model.constraints.law_slopes.data();
        std::vector<Id> outputs;
        for (const Index j : part.coordinates) {
            outputs.push_back(laws[j]);
        }
        for (const Index start : {whole.size(), whole.size() + whole.frictions.count()}) {
            for (const Index f : part.friction_places) {
                outputs.push_back(laws[start + f]);
            }
        }
        for (Index i = 0; i < part.count(); ++i) {
            const Index row = part.rows[i];
            for (Index k = whole.law_slopes.begin(row); k < whole.law_slopes.end(row); ++k) {
                if (const Index law = place_of_law(whole, part, slopes[k].row); law != none) {
                    part.law_slopes.add(law);
                    outputs.push_back(slopes[k].value);
                }
            }
            part.law_slopes.end_line();
            if (part.is_used(i)) {
                part.used.push_back(i);
            }
        }
        part.laws = Evaluator(model.recording.graph, outputs);
    }

    SharedLayout whole_;
    Flags acts_;
    std::vector<SharedLayout> parts_;
    /// For each coordinate and then each row: its part, and its place there.
    List<Index> owners_;
    List<Index> places_;
    List<Index> friction_places_;
};

} // namespace routh::detail
