#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/recursion/articulated_bodies.hpp>
#include <routh/nonlinear/detail/recursion/links.hpp>
#include <routh/nonlinear/detail/recursion/spatial_algebra.hpp>
#include <routh/nonlinear/detail/recursion/symbols.hpp>

#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace routh::detail {

/// The mass matrix of links at rest, and their weights' forces and stiffness, by composite rigid
/// bodies. Each joint's variables must be linear in the coordinates. An attitude has three small
/// turns about the link's own axes, in the places of its x, y and z.
///
/// A freedom shifts the first moment of all that it carries by d = z × h if it turns, or by m u if
/// it slides. Its force is g · d, which a turn about z' nearer the root changes by z' · (d × g).
template <class...>
class RestingLinks {
public:
    struct Coordinate {
        Symbol force = {};
        /// The sizes of the terms behind its force, and behind its diagonal entry of M.
        Symbol force_size = {};
        Symbol mass_size = {};
        /// The angles by which a unit of it turns joints, added up.
        Symbol turning = {};
    };

    /// A term of M and one of ∂R/∂q, each of which belongs at both (i, j) and (j, i).
    struct Coupling {
        Symbol mass = {};
        Symbol slope = {};
    };

    RestingLinks(Graph& graph, const std::vector<TreeLink>& links, const SymbolVector& gravity,
                 std::size_t size)
        : coordinates(size), graph_(&graph), weight_(size_of(gravity)) {
        std::vector<SymbolVector> fields{gravity};
        for (std::size_t i = 1; i < links.size(); ++i) {
            fields.push_back(fields[links[i].parent]);
            for (const Turn& step : links[i].steps) {
                fields[i] = transpose(step.matrix) * fields[i];
            }
        }
        std::vector<Composite> composites(links.size());
        for (std::size_t i = links.size(); i-- > 1;) {
            const TreeLink& link = links[i];
            Composite& own = composites[i];
            own.inertia = own.inertia + link.inertia;
            release(turns_of(link), link, fields[i], own);
            for (std::size_t k = link.steps.size(); k-- > 0;) {
                const Turn& step = link.steps[k];
                own.inertia = turned_inward(step, own.inertia);
                for (Column& column : own.columns) {
                    column = {column.coordinate, step.matrix * column.momentum,
                              step.matrix * column.swing};
                }
            }
            release(travels_of(link), link, fields[link.parent], own);
            join(composites[link.parent], link, own);
        }
    }

    std::vector<Coordinate> coordinates;
    /// By a coordinate, and one that is no farther from the root.
    std::map<std::pair<std::size_t, std::size_t>, Coupling> couplings;

private:
    struct Column {
        std::size_t coordinate;
        /// For a unit rate of the coordinate.
        SpatialVector momentum;
        /// d × g.
        SymbolVector swing;
    };

    struct Composite {
        RigidInertia inertia = {};
        std::vector<Column> columns = {};
        /// Σ m |r|, with r added up offset by offset.
        Symbol lever = {};
        /// What the rounding of the coordinates of travel adds to `TreeLink::carried_moment`.
        Symbol blur = {};
    };

    Symbol size_of(Symbol a) const {
        return std::abs(a.factor()) * Symbol{graph_, graph_->function(Op::abs, a.base())};
    }
    Symbol size_of(const SymbolVector& a) const {
        return size_of(a[0]) + size_of(a[1]) + size_of(a[2]);
    }

    std::vector<Freedom> turns_of(const TreeLink& link) const {
        std::vector<Freedom> freedoms;
        freedoms.reserve(link.rotation.slopes.size());
        for (const auto& [k, slope] : link.rotation.slopes) {
            freedoms.push_back({k, {{{{}, {}, slope}}}});
        }
        for (std::size_t i = 0; i < 3 && link.attitude; ++i) {
            freedoms.push_back({link.attitude->first + 1 + i, {}});
            freedoms.back().motion[i] = {graph_, Graph::one};
        }
        return freedoms;
    }

    static std::vector<Freedom> travels_of(const TreeLink& link) {
        std::vector<Freedom> freedoms;
        for (const auto& [k, direction] : directions_of(link)) {
            freedoms.push_back({k, {{}, direction}});
        }
        return freedoms;
    }

    /// Adds some freedoms of which none carries another.
    void release(const std::vector<Freedom>& freedoms, const TreeLink& link,
                 const SymbolVector& field, Composite& body) {
        const std::size_t carried = body.columns.size();
        for (const auto& [k, motion] : freedoms) {
            const SpatialVector momentum = spatial_inertia(body.inertia) * motion;
            body.columns.push_back({k, momentum, cross(momentum.linear, field)});
            const Symbol turning = size_of(motion.angular);
            const Symbol sliding = size_of(motion.linear);
            Coordinate& own = coordinates[k];
            own = {own.force + inner(field, momentum.linear),
                   own.force_size + weight_ * (turning * body.lever + sliding * link.carried_mass),
                   own.mass_size + turning * turning * (link.carried_moment + body.blur) +
                       sliding * sliding * link.carried_mass,
                   own.turning + turning};
        }
        for (const auto& [k, motion] : freedoms) {
            for (std::size_t j = 0; j < body.columns.size(); ++j) {
                const Column& column = body.columns[j];
                const double share = j < carried ? 1 : 0.5;
                Coupling& sum = couplings[{column.coordinate, k}];
                sum = {sum.mass + share * inner(motion, column.momentum),
                       sum.slope + share * inner(motion.angular, column.swing)};
            }
        }
    }

    void join(Composite& parent, const TreeLink& link, const Composite& child) {
        Symbol travel;
        for (const auto& [k, direction] : directions_of(link)) {
            travel = travel +
                     size_of(direction) * size_of(Symbol{graph_, graph_->leaf(Op::position, k)});
        }
        parent.lever =
            parent.lever + child.lever + link.carried_mass * (size_of(link.offset) + travel);
        parent.blur = parent.blur + child.blur + link.carried_mass * travel * travel;
        parent.inertia = parent.inertia + shifted_inward(link.offset, child.inertia);
        for (const Column& column : child.columns) {
            parent.columns.push_back(
                {column.coordinate, shifted_inward(link.offset, column.momentum), column.swing});
        }
    }

    Graph* graph_;
    Symbol weight_;
};

} // namespace routh::detail
