#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/recursion/links.hpp>
#include <routh/numerics/space_vector.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Gives the links the frames and inertias in which the recursion takes the fewest operations. No
/// motion changes.
///
/// As in Denavit and Hartenberg's frames, z is a joint's axis and x the normal that it has in
/// common with the next, but the origin stays beside the next joint's, also if the two are nearly
/// parallel. As in Gautier and Khalil's base parameters, what a joint does not move is given to its
/// parent.
template <class...>
class LinkFrames {
public:
    /// The arguments must outlive it.
    LinkFrames(Graph& graph, std::vector<TreeLink>& links)
        : graph_(&graph), links_(&links), children_(links.size()) {
        std::vector<std::size_t> counts(links.size(), 1);
        for (std::size_t i = links.size(); i-- > 1;) {
            std::vector<std::size_t>& siblings = children_[links[i].parent];
            counts[i] += links[i].turns() ? 1U : 0U;
            counts[links[i].parent] += counts[i];
            const bool is_main = siblings.empty() || counts[i] >= counts[siblings[0]];
            siblings.insert(is_main ? siblings.begin() : siblings.end(), i);
        }
    }

    void arrange() {
        for (std::size_t i = links_->size(); i-- > 1;) {
            slide(i);
        }
        for (std::size_t i = 1; i < links_->size(); ++i) {
            align(i);
        }
        for (std::size_t i = links_->size(); i-- > 1;) {
            measure((*links_)[i]);
        }
        for (std::size_t i = links_->size(); i-- > 1;) {
            regroup((*links_)[i]);
            factorise((*links_)[i]);
        }
    }

private:
    /// What a few products leave of a zero among the entries of unit vectors.
    static constexpr double residue = 0x1p-50;

    Symbol number(double value) const { return {graph_, graph_->constant(value)}; }
    SymbolVector symbols(const SpaceVector& a) const {
        return {number(a.x), number(a.y), number(a.z)};
    }

    static std::optional<SpaceVector> numbers(const SymbolVector& a) {
        if (!a[0].constant() || !a[1].constant() || !a[2].constant()) {
            return std::nullopt;
        }
        return SpaceVector{a[0].factor(), a[1].factor(), a[2].factor()};
    }

    /// A constant vector without the residues of its zeros.
    SymbolVector cleaned(const SymbolVector& a) const {
        const std::optional<SpaceVector> own = numbers(a);
        return own && own->is_finite() ? symbols(own->above(residue * own->norm())) : a;
    }

    /// The same for a rotation, whose rows are also given unit length.
    SymbolMatrix cleaned(SymbolMatrix rotation) const {
        for (SymbolVector& row : rotation) {
            const std::optional<SpaceVector> own = numbers(row);
            row = own ? symbols(own->above(residue).unit()) : row;
        }
        return rotation;
    }

    /// Moves a link's origin along its axis, until it is level with that of its main child.
    void slide(std::size_t index) {
        TreeLink& link = (*links_)[index];
        if (!link.axis || children_[index].empty() || !(*links_)[children_[index][0]].turns()) {
            return;
        }
        const SymbolVector axis = symbols(*link.axis);
        const Symbol height = inner(axis, (*links_)[children_[index][0]].offset);
        if (height.constant()) {
            link.offset = link.offset + link.mount * (height * axis);
            for (const std::size_t child : children_[index]) {
                (*links_)[child].offset = (*links_)[child].offset - height * axis;
            }
        }
    }

    /// A direction for x that is normal to a link's axis z.
    SpaceVector normal_for(std::size_t index, const SpaceVector& z) const {
        std::vector<SpaceVector> choices;
        if (!children_[index].empty()) {
            const TreeLink& child = (*links_)[children_[index][0]];
            if (const auto next =
                    numbers(child.mount * symbols(child.axis.value_or(SpaceVector{})))) {
                choices.push_back(z.cross(*next));
            }
            if (const auto offset = numbers(child.offset)) {
                choices.push_back(offset->unit_or_zero());
            }
        }
        choices.push_back(SpaceVector::axis(std::abs(z.x) < 0.75 ? 0 : 1));
        for (const SpaceVector& choice : choices) {
            if (choice.normal_to(z).norm() > 4 * residue) {
                return choice.normal_to(z).unit().normal_to(z).unit();
            }
        }
        return choices.back();
    }

    /// Turns a link's axes so that z is its joint's. One that does not turn takes its parent's.
    void align(std::size_t index) {
        TreeLink& link = (*links_)[index];
        link.offset = cleaned(link.offset);
        if (link.attitude) {
            return;
        }
        // The new axes are its rows.
        SymbolMatrix change = link.mount;
        if (link.axis) {
            const SpaceVector z = *link.axis;
            const SpaceVector x = normal_for(index, z);
            change = cleaned(SymbolMatrix{symbols(x), symbols(z.cross(x)), symbols(z)});
        }
        link.mount = link.axis ? cleaned(link.mount * transpose(change)) : isotropic(number(1));
        link.inertia = turned_inward({change}, link.inertia);
        for (const std::size_t child : children_[index]) {
            (*links_)[child].offset = change * (*links_)[child].offset;
            (*links_)[child].mount = cleaned(change * (*links_)[child].mount);
        }
    }

    /// The sum leaves out the products of different offsets, so that it is constant if they are.
    void measure(TreeLink& link) {
        const SymbolMatrix& tensor = link.inertia.tensor;
        link.carried_mass = link.carried_mass + link.inertia.mass;
        link.carried_moment = link.carried_moment + tensor[0][0] + tensor[1][1] + tensor[2][2];
        TreeLink& parent = (*links_)[link.parent];
        parent.carried_mass = parent.carried_mass + link.carried_mass;
        parent.carried_moment = parent.carried_moment + link.carried_moment +
                                link.carried_mass * inner(link.offset, link.offset);
    }

    /// A joint moves no mass at its origin, and a revolute one no thin rod along its axis either.
    void regroup(TreeLink& link) {
        if (moves(link.offset)) {
            return;
        }
        RigidInertia& own = link.inertia;
        RigidInertia resting{own.mass};
        own.mass = {};
        if (link.axis) {
            resting.first_moment[2] = std::exchange(own.first_moment[2], {});
            resting.tensor[0][0] = resting.tensor[1][1] = std::exchange(own.tensor[1][1], {});
            own.tensor[0][0] = own.tensor[0][0] - resting.tensor[0][0];
        } else if (!link.attitude) {
            resting.first_moment = std::exchange(own.first_moment, {});
            resting.tensor = std::exchange(own.tensor, {});
        }
        RigidInertia& sum = (*links_)[link.parent].inertia;
        sum = sum + shifted_inward(link.offset, turned_inward({link.mount}, resting));
    }

    /// Splits a constant mount into turns about z, x and z. The last joins the joint's own.
    void factorise(TreeLink& link) {
        if (!link.turns()) {
            return;
        }
        Symbol cosine = number(1);
        Symbol sine;
        const std::optional<SpaceVector> x = numbers(column(link.mount, 0));
        const std::optional<SpaceVector> z = numbers(column(link.mount, 2));
        if (x && z) {
            const SpaceVector across = SpaceVector{-z->y, z->x, 0}.above(residue);
            const SpaceVector node = across.norm() > 0 ? across.unit() : SpaceVector::axis(0);
            const SpaceVector tilt = SpaceVector{z->z, across.norm(), 0}.above(residue).unit();
            const SpaceVector last =
                SpaceVector{x->dot(node), x->dot(z->cross(node)), 0}.above(residue).unit();
            link.steps = {turn_about(*graph_, 2, number(node.x), number(node.y)),
                          turn_about(*graph_, 0, number(tilt.x), number(tilt.y))};
            cosine = number(last.x);
            sine = number(last.y);
        } else {
            link.steps = {{link.mount}};
        }
        if (link.attitude) {
            link.steps.push_back(turn_about(*graph_, 2, cosine, sine));
            link.steps.push_back({link.attitude->rotation});
            return;
        }
        const Symbol c{graph_, graph_->function(Op::cos, link.angle.id)};
        const Symbol s{graph_, graph_->function(Op::sin, link.angle.id)};
        link.steps.push_back(turn_about(*graph_, 2, cosine * c - sine * s, sine * c + cosine * s));
    }

    Graph* graph_;
    std::vector<TreeLink>* links_;
    /// The first of a link's children is its main one, which carries the most.
    std::vector<std::vector<std::size_t>> children_;
};

/// Arranges the links' frames, and derives their joints' variables.
template <class...>
void prepare_links(Graph& g, std::vector<TreeLink>& links) {
    LinkFrames<>(g, links).arrange();
    std::vector<Id> values;
    std::vector<JointVariable*> variables;
    for (TreeLink& link : links) {
        for (std::size_t i = 0; i < 4; ++i) {
            if (const Symbol value = i < 3 ? link.offset[i] : link.angle; value.moves()) {
                values.push_back(value.id);
                variables.push_back(i < 3 ? &link.travel[i] : &link.rotation);
            }
        }
    }
    const auto drift = [&g](const Node& leaf) { return drift_of(g, leaf); };
    ForwardSweeps sweeps(g, values);
    const std::vector<Id> rates = sweeps.along(drift);
    const std::vector<Id> biases = ForwardSweeps(g, rates).along(drift);
    for (std::size_t k = 0; k < variables.size(); ++k) {
        *variables[k] = {{&g, rates[k]}, {&g, biases[k]}};
    }
    for (const auto& [row, coordinate, slope] : sweeps.nonzeros(Op::position)) {
        variables[static_cast<std::size_t>(row)]->slopes.emplace_back(coordinate,
                                                                      Symbol{&g, slope});
    }
}

} // namespace routh::detail
