#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// Cuts a system at a part's first pose, which six further coordinates displace: a shift u along
/// the fixed axes, and a turn φ about them. Lagrange's equations for those, at zero, give the force
/// and the torque that it takes to keep the cut closed. They need the pose only to first order.
template <class... None>
class VirtualCut {
public:
    static constexpr std::size_t freedoms = 6;

    /// For each further coordinate, d/dt ∂L/∂v − ∂L/∂q − Q, and the constraints' force Gᵀλ.
    struct Terms {
        std::vector<Id> unbalanced;
        std::vector<Id> constrained;
    };

    VirtualCut(const Description& description, const Part& part)
        : description_(&description), part_(&part) {
        const Pose& pose = part.poses.front();
        const auto extra = [&](std::size_t k) {
            return variable(Op::position, static_cast<Index>(description.size + k));
        };
        const auto displace = [this](const Expr& entry, const Expr& by) {
            if (!entry.constant() && is_marker(*ExprAccess::term(entry))) {
                displaced_.replace(entry, entry + by);
            }
        };
        for (std::size_t i = 0; i < 3; ++i) {
            displace(pose.origin[i], extra(i));
        }
        displace(pose.angle, extra(5));
        for (std::size_t axis = 0; axis < 3 && pose.dimension == 3; ++axis) {
            const Expr* const own = pose.axes.data() + 3 * axis;
            Expr spin;
            for (std::size_t i = 0; i < 3; ++i) {
                const std::size_t j = (i + 1) % 3;
                const std::size_t k = (i + 2) % 3;
                displace(own[i], extra(3 + j) * own[k] - extra(3 + k) * own[j]);
                spin += own[i] * rate(extra(3 + i));
            }
            displace(pose.spin[axis], spin);
        }
    }

    /// Enters the terms into a recording that has room for the further coordinates. Throws `Error`
    /// if nothing is built on the pose.
    Terms record(Recording& recording) {
        Graph& g = recording.graph;
        Importer import_expr(recording);
        bool is_used = false;
        const auto enter = [&](const Expr& expr) {
            // The replacement keeps its results alive for the importer.
            const Expr changed = displaced_(expr);
            is_used = is_used || ExprAccess::term(changed) != ExprAccess::term(expr);
            return import_expr(changed);
        };
        const auto further = [&](const std::vector<Id>& outputs, const std::vector<Id>& weights,
                                 Op kind) {
            const std::vector<Id> all = gradient(g, outputs, weights, kind, recording.size);
            return std::vector<Id>(all.end() - freedoms, all.end());
        };
        const auto rates_of = [&g](const std::vector<Id>& outputs) {
            return ForwardSweeps(g, outputs).along([&g](const Node& leaf) {
                return rate_of_leaf(g, leaf);
            });
        };
        const Id lagrangian = enter(description_->lagrangian);
        std::vector<Id> speeds;
        std::vector<Id> forces;
        for (const Load& load : description_->loads) {
            speeds.push_back(enter(load.speed));
            forces.push_back(import_expr(load.force));
        }
        Terms terms{rates_of(further({lagrangian}, {Graph::one}, Op::velocity)), {}};
        const std::vector<Id> pulls = further({lagrangian}, {Graph::one}, Op::position);
        const std::vector<Id> loads = further(speeds, forces, Op::velocity);
        for (std::size_t k = 0; k < freedoms; ++k) {
            terms.unbalanced[k] = g.subtract(terms.unbalanced[k], g.add(pulls[k], loads[k]));
        }
        speeds.clear();
        forces.clear();
        for (const Constraint& constraint : description_->constraints) {
            const Id value = enter(constraint.value);
            speeds.push_back(binds_positions(constraint.kind) ? rates_of({value})[0] : value);
            forces.push_back(g.leaf(Op::multiplier, forces.size()));
        }
        terms.constrained = further(speeds, forces, Op::velocity);
        if (!is_used) {
            fail("nothing is built on the frame of the ", part_->kind, " \"", part_->name,
                 "\", so it has no reaction; put its bodies on that frame, and ask the system that "
                 "build() gives");
        }
        return terms;
    }

    /// Throws `Error` if a part's place is on no joint's frame, and yet moves with a coordinate of
    /// this joint or of one beyond it. It is then on neither side of the cut.
    void require_sides(const std::vector<std::string>& names) {
        std::vector<Expr> beyond;
        for (const Part& joint : description_->parts) {
            if (joint.is_joint && ExprAccess::term(displaced_(joint.poses[0].origin[0])) !=
                                      ExprAccess::term(joint.poses[0].origin[0])) {
                beyond.insert(beyond.end(), joint.places.begin(), joint.places.end());
            }
        }
        const std::vector<std::size_t> moved = Ingredients(beyond).coordinates;
        for (const Part& other : description_->parts) {
            for (const std::vector<Expr>& place : places_of(other)) {
                const std::vector<std::size_t> used = loose_coordinates(place);
                const auto shared =
                    std::find_first_of(used.begin(), used.end(), moved.begin(), moved.end());
                if (shared != used.end()) {
                    fail("the reaction of the ", part_->kind, " \"", part_->name,
                         "\" is undefined, since a ", other.kind, " is placed by the coordinate ",
                         names[*shared],
                         " and on no joint's frame; place it on the frame that "
                         "carries it");
                }
            }
        }
    }

private:
    static std::vector<std::vector<Expr>> places_of(const Part& part) {
        std::vector<std::vector<Expr>> places;
        for (const Triple& point : part.points) {
            // A force at a single number, such as an angle, is a generalized one.
            if (std::string_view(part.kind) != "force" || point[1].constant() != 0 ||
                point[2].constant() != 0) {
                places.emplace_back(point.begin(), point.end());
            }
        }
        // A joint's first pose is its own moving frame.
        for (std::size_t k = part.is_joint ? 1 : 0; k < part.poses.size(); ++k) {
            const Pose& pose = part.poses[k];
            std::vector<Expr>& place = places.emplace_back(pose.origin.begin(), pose.origin.end());
            place.insert(place.end(), pose.axes.begin(), pose.axes.end());
        }
        return places;
    }

    /// The coordinates of a place, or none if it is built on a joint's frame.
    std::vector<std::size_t> loose_coordinates(const std::vector<Expr>& place) const {
        std::vector<std::size_t> found;
        bool is_carried = false;
        Replacement<> visit([&](const Expr& expr, const Term& term) -> std::optional<Expr> {
            if (term.op == Op::position) {
                found.push_back(term.index);
            }
            is_carried =
                is_carried || (is_marker(term) && description_->parts[term.index].is_joint);
            return is_carried ? std::optional(expr) : std::nullopt;
        });
        for (const Expr& entry : place) {
            visit(entry);
        }
        return is_carried ? std::vector<std::size_t>{} : found;
    }

    const Description* description_;
    const Part* part_;
    Replacement<> displaced_;
};

} // namespace routh::detail
