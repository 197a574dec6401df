#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/detail/substitution.hpp>
#include <routh/expression/functions.hpp>
#include <routh/integrate/detail/event_loop.hpp>
#include <routh/nonlinear/detail/attitudes/attitude_chart.hpp>
#include <routh/nonlinear/detail/attitudes/attitudes.hpp>
#include <routh/nonlinear/detail/attitudes/closures.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/geometry/poses.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
void put_on_units(Description& description) {
    Replacement<> units = unit_quaternions(description);
    description = replaced(description, units);
}

/// For each attitude, the nine entries of M in its x, y and z: at the neutral state, and then at
/// one next to it.
ROUTH_ENGINE
std::array<std::vector<Expr>, 2> attitude_masses(const Description& description) {
    Recording recording{description.size, description.constraints.size(), {}, {}, {}};
    Graph& g = recording.graph;
    const std::vector<Id> momenta = gradient(g, {Importer(recording)(description.lagrangian)},
                                             {Graph::one}, Op::velocity, description.size);
    std::vector<Id> blocks;
    for (const Attitude& attitude : description.attitudes) {
        const auto first = static_cast<std::size_t>(attitude.first) + 1;
        ForwardSweeps sweeps(g, {&momenta[first], &momenta[first] + 3});
        for (std::size_t j = 0; j < 3; ++j) {
            blocks = concatenated(std::move(blocks), sweeps.by(Op::velocity, first + j));
        }
    }
    const auto at = [&](double offset) {
        Substitutes with{std::vector<Expr>(description.size, offset),
                         std::vector<Expr>(description.size), offset};
        for (const Attitude& attitude : description.attitudes) {
            std::copy_n(Quaternion<Expr>{1, 0, 0, 0}.begin(), 4, with.q.begin() + attitude.first);
        }
        return substituted(recording, blocks, with);
    };
    return {at(0), at(1)};
}

/// The mean of M_ii over an attitude's x, y and z, which is four times its mean moment of inertia.
/// It is taken from the first of its `attitude_masses` or, if an axis has no inertia there, the
/// second.
ROUTH_ENGINE
Expr inertia_beyond(const Description& description, const Attitude& attitude,
                    const std::array<const Expr*, 2>& blocks) {
    std::optional<Expr> found;
    for (const Expr* const masses : blocks) {
        const Expr mean = (masses[0] + masses[4] + masses[8]) / 3;
        const auto row = [&](std::size_t i) {
            return SpaceVector{probe(masses[i] / mean), probe(masses[3 + i] / mean),
                               probe(masses[6 + i] / mean)};
        };
        const double volume = std::abs(row(0).dot(row(1).cross(row(2))));
        if (!found && is_finite(volume) && probe(mean) != 0) {
            found = mean;
        }
        if (found && (volume > rounding<double>() || !description.constraints.empty())) {
            return *found;
        }
    }
    if (found) {
        fail("what the joint \"", attitude.name,
             "\" carries has no inertia about some axis, as a "
             "particle or a thin rod has none about the line through it; add a body with three "
             "moments, or use a universal joint");
    }
    fail("no mass turns with the joint \"", attitude.name, "\"; add a body beyond it");
}

ROUTH_ENGINE
void finish_attitudes(Description& description) {
    put_on_units(description);
    const auto [neutral, beside] = attitude_masses(description);
    Expr terms;
    std::size_t first = 0;
    for (const Attitude& attitude : description.attitudes) {
        terms += inertia_beyond(description, attitude, {&neutral[first], &beside[first]}) *
                 (attitude.swelling * attitude.swelling) / 2;
        first += 9;
    }
    description.lagrangian += terms;
}

/// Takes the part along each quaternion out of a force.
ROUTH_ENGINE
void drop_radial(const std::vector<Attitude>& attitudes, const double* q, double* force) {
    for (const Attitude& attitude : attitudes) {
        const double* const own = q + attitude.first;
        const double share = overlap(own, force + attitude.first) / overlap(own, own);
        for (Index i = 0; i < 4; ++i) {
            force[attitude.first + i] -= share * own[i];
        }
    }
}

/// Adds to ∂Q/∂q what the turning of the projection in `drop_radial` does to a force Q.
ROUTH_ENGINE
void add_radial_slopes(const Attitude& attitude, const double* all, const double* force,
                       Eigen::MatrixXd& slopes) {
    const double* const q = all + attitude.first;
    const double* const own = force + attitude.first;
    const double square = overlap(q, q);
    const double share = overlap(q, own) / square;
    for (Index j = 0; j < 4; ++j) {
        for (Index i = 0; i < 4; ++i) {
            slopes(attitude.first + i, attitude.first + j) -=
                (i == j ? share : 0) + q[i] * (own[j] - 2 * share * q[j]) / square;
        }
    }
}

ROUTH_ENGINE
Callback tangential_callback(const Description& description, const Callback& given) {
    const auto n = static_cast<Index>(description.size);
    const auto force_at = [=](const Point& point) {
        std::vector<double> force(static_cast<std::size_t>(n));
        given.add_force(point, force.data());
        return force;
    };
    Callback result;
    result.add_force = [=, attitudes = description.attitudes](const Point& point, double* sum) {
        std::vector<double> force = force_at(point);
        drop_radial(attitudes, point.q, force.data());
        add_scaled(1.0, force.data(), n, sum);
    };
    if (given.add_derivatives) {
        result.add_derivatives = [=, attitudes = description.attitudes](const Point& point,
                                                                        double* sum) {
            Dense<double> slopes = zeros<double>(n, 2 * n + 1);
            given.add_derivatives(point, slopes.data());
            for (Index j = 0; j < slopes.cols(); ++j) {
                drop_radial(attitudes, point.q, column_of(slopes, j));
            }
            const std::vector<double> force = force_at(point);
            for (const Attitude& attitude : attitudes) {
                add_radial_slopes(attitude, point.q, force.data(), slopes);
            }
            add_scaled(1.0, slopes.data(), slopes.size(), sum);
        };
    }
    return result;
}

ROUTH_ENGINE
void add_attitude_rules(const SharedDynamics& dynamics, Rules<double>& rules) {
    rules.admit = [dynamics, others = rules.admit](const State<double>& state, double time,
                                                   const char* name) {
        require_unit_attitudes(dynamics->description(), state, name);
        if (others) {
            others(state, time, name);
        }
    };
    rules.project = [dynamics, others = rules.project](State<double>& state, double time) {
        if (others) {
            others(state, time);
        }
        normalise_attitudes(dynamics->description(), state);
    };
    rules.resolve = [dynamics, others = rules.resolve](State<double>& state, double time) {
        normalise_attitudes(dynamics->description(), state);
        return others ? others(state, time) : std::vector<Occurrence<double>>{};
    };
}

ROUTH_ENGINE
Attitude attitude_at(const std::string& name, Index first, Index travel_count) {
    Quaternion<Expr> q;
    Quaternion<Expr> v;
    for (std::size_t i = 0; i < 4; ++i) {
        q[i] = variable(Op::position, first + static_cast<Index>(i));
        v[i] = rate(q[i]);
    }
    const Expr square = (q[0] * q[0] + q[1] * q[1]) + (q[2] * q[2] + q[3] * q[3]);
    const Expr shrink = 1 / sqrt(square);
    return {name,
            first,
            travel_count,
            turn_of(q),
            {q[0] * shrink, q[1] * shrink, q[2] * shrink, q[3] * shrink},
            overlap(q.data(), v.data()) / square};
}

ROUTH_ENGINE
void inherit_attitudes(Description& reduced, const Description& full,
                       const std::vector<Index>& kept) {
    for (const Attitude& attitude : full.attitudes) {
        const auto first = std::find(kept.begin(), kept.end(), attitude.first);
        const auto travel = std::find(kept.begin(), first, attitude.first - attitude.travel_count);
        reduced.attitudes.push_back(
            attitude_at(attitude.name, first - kept.begin(),
                        first - travel == attitude.travel_count ? attitude.travel_count : 0));
    }
    // It has the inertia of each |q|, which `unit_quaternions` must not take away.
    reduced.lagrangian = marker(reduced.lagrangian, 0, "Routhian");
    reduced.attitude_engine = full.attitude_engine;
}

ROUTH_ENGINE
const AttitudeEngine& attitude_engine() {
    static constexpr AttitudeEngine engine{
        &finish_attitudes,  &put_on_units,   &tangential_callback, &add_attitude_rules,
        &supervise<double>, &chart_makers<>, &closure_of<>,        &inherit_attitudes};
    return engine;
}

ROUTH_ENGINE
Pose add_attitude(Description& description, Index travel_count) {
    Attitude attitude = attitude_at(description.parts.back().name,
                                    static_cast<Index>(description.size) - 4, travel_count);
    const auto mark = [&description](Expr& entry) { entry = marked(description, entry); };
    std::for_each(attitude.turn.axes.begin(), attitude.turn.axes.end(), mark);
    std::for_each(attitude.turn.spin.begin(), attitude.turn.spin.end(), mark);
    std::for_each(attitude.unit.begin(), attitude.unit.end(), mark);
    mark(attitude.swelling);
    description.attitude_engine = &attitude_engine();
    return description.attitudes.emplace_back(std::move(attitude)).turn;
}

} // namespace routh::detail
