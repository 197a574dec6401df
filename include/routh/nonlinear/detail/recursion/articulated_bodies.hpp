#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/recursion/links.hpp>
#include <routh/nonlinear/detail/recursion/spatial_algebra.hpp>
#include <routh/nonlinear/detail/recursion/symbols.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// An unknown, and the motion S that a unit of it gives to a link relative to its parent.
struct Freedom {
    std::size_t unknown;
    SpatialVector motion;
};

/// The equations of a tree of links, for unknown accelerations z.
struct TreeEquations {
    /// For each link, the freedoms along its parent's axes, and those in its own.
    std::vector<std::vector<Freedom>> travels;
    std::vector<std::vector<Freedom>> turns;
    /// See `bias_forces`.
    std::vector<SpatialVector> biases;
    /// The mass matrix of all but the links, by rows, and the force on each unknown.
    std::vector<std::map<std::size_t, Symbol>> mass;
    std::vector<Symbol> forces;
    /// The unknowns. The other indices are unused.
    std::vector<std::size_t> unknowns;
};

/// Solves the equations of a tree by Gaussian elimination from its leaves inward.
///
/// A subtree needs the force I a + Σ U z + p at its root, where a is the root's acceleration and z
/// the unknowns that are still pending. If each is eliminated at its own joint, this is
/// Featherstone's articulated-body algorithm. If all wait, I stays a rigid body's, and it is the
/// composite-rigid-body algorithm with a sparse LDLᵀ, which is shorter near the leaves. An unknown
/// that moves several links, as under a gear, waits until the subtree has them all.
template <class...>
class ArticulatedBodies {
public:
    /// A branch stays rigid until `patience` unknowns are pending. The links must outlive it.
    ArticulatedBodies(Graph& graph, const std::vector<TreeLink>& links, TreeEquations equations,
                      std::size_t patience)
        : solution(equations.forces.size()), graph_(&graph), links_(&links),
          equations_(std::move(equations)), patience_(patience), uses_(solution.size()),
          sizes_(solution.size()), pivots_(solution.size()), is_eliminated_(solution.size()),
          bodies_(links.size()), events_(links.size()) {
        for (std::size_t i = 0; i < links.size(); ++i) {
            for (const auto* freedoms : {&equations_.travels[i], &equations_.turns[i]}) {
                for (const Freedom& freedom : *freedoms) {
                    ++uses_[freedom.unknown];
                }
            }
        }
        for (const std::size_t k : equations_.unknowns) {
            const Symbol own = equations_.mass[k][k];
            sizes_[k] = {graph_, graph_->function(Op::abs, own.id)};
            // One that is coupled outside the tree waits until the end.
            uses_[k] += equations_.mass[k].size() > 1 ? 1U : 0U;
        }
    }

    /// False if so many unknowns are coupled that a factorisation in numbers is faster.
    bool solve() {
        const auto is_coupled = [](const auto& row) { return row.size() > 1; };
        if (std::cmp_greater(
                std::count_if(equations_.mass.begin(), equations_.mass.end(), is_coupled),
                most_shared)) {
            return false;
        }
        for (std::size_t i = links_->size(); i-- > 1;) {
            if (!pass_inward(i)) {
                return false;
            }
        }
        for (const std::size_t k : equations_.unknowns) {
            if (is_eliminated_[k] == 0) {
                eliminate(0, k);
            }
            pivots.push_back(pivots_[k]);
            diagonal.push_back(sizes_[k].id);
        }
        std::vector<SpatialVector> accelerations;
        accelerations.reserve(links_->size());
        for (std::size_t i = 0; i < links_->size(); ++i) {
            accelerations.push_back(
                pass_outward(i, i == 0 ? SpatialVector{} : accelerations[(*links_)[i].parent]));
        }
        return true;
    }

    /// z.
    std::vector<Symbol> solution;
    /// The pivots in the order of the unknowns, and the size of the terms behind each.
    std::vector<Id> pivots;
    std::vector<Id> diagonal;

private:
    static constexpr std::size_t most_shared = 12;

    struct Pending {
        std::size_t unknown;
        /// U.
        SpatialVector force = {};
        /// How many of its freedoms are in the subtree.
        std::size_t uses = 0;
    };

    struct Body {
        SpatialInertia inertia = {};
        SpatialVector bias = {};
        std::vector<Pending> pending = {};
        bool is_rigid = true;
    };

    /// A step of the inward pass, which the outward pass takes back.
    struct Event {
        enum class Kind { freedom, elimination, turn, shift } kind;
        /// The unknown, or the index of the turn.
        std::size_t index = 0;
        /// S, or U/D.
        SpatialVector vector = {};
        /// With these, z = value − vector · a − Σ coupling · z.
        Symbol value = {};
        std::vector<std::pair<std::size_t, Symbol>> couplings = {};
    };
    using Kind = typename Event::Kind;

    static Pending& pending_in(Body& body, std::size_t unknown) {
        for (Pending& pending : body.pending) {
            if (pending.unknown == unknown) {
                return pending;
            }
        }
        return body.pending.emplace_back(Pending{unknown});
    }

    void add_mass(std::size_t k, std::size_t l, Symbol term) {
        if (!term.is_zero()) {
            const Symbol sum = equations_.mass[k][l] + term;
            equations_.mass[k][l] = sum;
            equations_.mass[l][k] = sum;
        }
    }

    bool pass_inward(std::size_t index) {
        const TreeLink& link = (*links_)[index];
        Body& body = bodies_[index];
        body.inertia = body.inertia + spatial_inertia(link.inertia);
        body.bias = body.bias + equations_.biases[index];
        // A general turn is dear, and an eliminated unknown has nothing left to turn.
        body.is_rigid = body.is_rigid && !link.attitude;
        eliminate_ready(index);
        for (const Freedom& freedom : equations_.turns[index]) {
            release(index, freedom);
        }
        for (std::size_t k = link.steps.size(); k-- > 0;) {
            const Turn& turn = link.steps[k];
            body.inertia = turned_inward(turn, body.inertia);
            move_forces(body, [&turn](const SpatialVector& force) { return turn.matrix * force; });
            events_[index].push_back({Kind::turn, k});
        }
        for (const Freedom& freedom : equations_.travels[index]) {
            release(index, freedom);
        }
        body.inertia = shifted_inward(link.offset, body.inertia);
        move_forces(body, [&link](const SpatialVector& force) {
            return shifted_inward(link.offset, force);
        });
        events_[index].push_back({Kind::shift});
        if (link.parent == 0) {
            // The fixed frame takes any force, and does not accelerate.
            body = {.pending = body.pending, .is_rigid = false};
            move_forces(body, [](const SpatialVector&) { return SpatialVector{}; });
        }
        join(bodies_[link.parent], body);
        if (link.parent == 0) {
            eliminate_ready(0);
        }
        const std::vector<Pending>& all = bodies_[link.parent].pending;
        const auto is_shared = [this](const Pending& one) { return !is_ready(one); };
        return std::cmp_less_equal(std::count_if(all.begin(), all.end(), is_shared), most_shared);
    }

    template <class Move>
    static void move_forces(Body& body, const Move& move) {
        body.bias = move(body.bias);
        for (Pending& pending : body.pending) {
            pending.force = move(pending.force);
        }
    }

    static void join(Body& parent, const Body& child) {
        parent.inertia = parent.inertia + child.inertia;
        parent.bias = parent.bias + child.bias;
        parent.is_rigid = parent.is_rigid && child.is_rigid;
        for (const Pending& own : child.pending) {
            Pending& sum = pending_in(parent, own.unknown);
            sum.force = sum.force + own.force;
            sum.uses += own.uses;
        }
    }

    /// Puts a + S z in place of the acceleration a of a link.
    void release(std::size_t index, const Freedom& freedom) {
        Body& body = bodies_[index];
        const auto& [k, motion] = freedom;
        for (const Pending& other : body.pending) {
            add_mass(k, other.unknown, (other.unknown == k ? 2 : 1) * inner(motion, other.force));
        }
        const SpatialVector force = body.inertia * motion;
        add_mass(k, k, inner(motion, force));
        Pending& own = pending_in(body, k);
        own.force = own.force + force;
        ++own.uses;
        equations_.forces[k] = equations_.forces[k] - inner(motion, body.bias);
        const TreeLink& link = (*links_)[index];
        sizes_[k] = sizes_[k] + inner(motion.angular, motion.angular) * link.carried_moment +
                    inner(motion.linear, motion.linear) * link.carried_mass;
        events_[index].push_back({Kind::freedom, k, motion});
        eliminate_ready(index);
    }

    bool is_ready(const Pending& pending) const { return pending.uses == uses_[pending.unknown]; }

    void eliminate_ready(std::size_t index) {
        Body& body = bodies_[index];
        if (body.is_rigid && body.pending.size() < patience_) {
            return;
        }
        for (const Pending& pending : std::vector(body.pending)) {
            if (is_ready(pending)) {
                eliminate(index, pending.unknown);
            }
        }
    }

    void eliminate(std::size_t index, std::size_t k) {
        Body& body = bodies_[index];
        const SpatialVector force = pending_in(body, k).force;
        std::erase_if(body.pending, [k](const Pending& other) { return other.unknown == k; });
        std::map<std::size_t, Symbol> row = std::move(equations_.mass[k]);
        const Symbol pivot = row[k];
        row.erase(k);
        const Symbol inverse{graph_, graph_->reciprocal(pivot.id)};
        // Where a multiple of the pivot is divided by it, the entries that follow cancel exactly.
        const auto over_pivot = [&](Symbol a) {
            return a.base() == pivot.base() && !pivot.is_zero()
                       ? Symbol{graph_, graph_->constant(a.factor() / pivot.factor())}
                       : a * inverse;
        };
        const auto share = [&](Symbol a, Symbol b) {
            return over_pivot(b).constant() ? over_pivot(b) * a : over_pivot(a) * b;
        };
        const Symbol load = equations_.forces[k];
        Event event{Kind::elimination, k, {}, load * inverse};
        for (std::size_t i = 0; i < 6; ++i) {
            event.vector[i] = over_pivot(force[i]);
            body.bias[i] = body.bias[i] + share(force[i], load);
            for (std::size_t j = i; j < 6; ++j) {
                body.inertia.set(i, j, body.inertia.at(i, j) - share(force[i], force[j]));
            }
        }
        for (const auto& [l, coupling] : row) {
            event.couplings.emplace_back(l, over_pivot(coupling));
            equations_.mass[l].erase(k);
            equations_.forces[l] = equations_.forces[l] - share(coupling, load);
            for (auto other = row.find(l); other != row.end(); ++other) {
                add_mass(l, other->first, -share(coupling, other->second));
            }
            SpatialVector& theirs = pending_in(body, l).force;
            for (std::size_t i = 0; i < 6; ++i) {
                theirs[i] = theirs[i] - share(force[i], coupling);
            }
        }
        body.is_rigid = false;
        is_eliminated_[k] = 1;
        pivots_[k] = pivot.id;
        events_[index].push_back(std::move(event));
    }

    /// Takes the part of a parent's acceleration that the unknowns cause, and returns the link's.
    SpatialVector pass_outward(std::size_t index, SpatialVector acceleration) {
        const TreeLink& link = (*links_)[index];
        for (std::size_t k = events_[index].size(); k-- > 0;) {
            const Event& event = events_[index][k];
            if (event.kind == Kind::shift) {
                acceleration = shifted_outward(link.offset, acceleration);
            } else if (event.kind == Kind::turn) {
                acceleration = transpose(link.steps[event.index].matrix) * acceleration;
            } else if (event.kind == Kind::freedom) {
                acceleration = acceleration + solution[event.index] * event.vector;
            } else {
                Symbol value = event.value - inner(event.vector, acceleration);
                for (const auto& [other, coupling] : event.couplings) {
                    value = value - coupling * solution[other];
                }
                solution[event.index] = value;
            }
        }
        return acceleration;
    }

    Graph* graph_;
    const std::vector<TreeLink>* links_;
    TreeEquations equations_;
    std::size_t patience_;
    /// For each unknown, the number of its freedoms, the size of its entry of M, and its pivot.
    std::vector<std::size_t> uses_;
    std::vector<Symbol> sizes_;
    std::vector<Id> pivots_;
    std::vector<char> is_eliminated_;
    std::vector<Body> bodies_;
    std::vector<std::vector<Event>> events_;
};

} // namespace routh::detail
