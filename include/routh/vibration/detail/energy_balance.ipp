#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/energy_balance_result.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/exact/propagator.hpp>
#include <routh/linear/exact.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/energy_balance.hpp>

#include <cstddef>
#include <utility>

namespace routh::detail {

/// aᵀ matrix b.
ROUTH_ENGINE
double listed_form(const Column<double>& a, const Nonzeros& matrix, const Column<double>& b) {
    Column<double> image = zeros<double>(a.size());
    add_listed_product(1, matrix, b.data(), image.data());
    return dot(a, image);
}

/// The balance of a path, where `work(start, from, end, to)` is the work between two states at two
/// times, with no event between them.
template <class Work>
EnergyBalance balance_by(const ListedSystem& system, const Trajectory<double>& path, Work work) {
    if (path.coordinate_count() != system.force.size()) {
        fail("the path has ", path.coordinate_count(), " coordinates; give a motion of this ",
             "system, which has ", system.force.size());
    }
    const auto energy_at = [&system](const State<double>& at) {
        const double squares =
            listed_form(at.v, system.mass, at.v) + listed_form(at.q, system.stiffness, at.q);
        return checked_result("the energy", squares / 2 - dot(system.force, at.q));
    };
    const Column<double> none = zeros<double>(static_cast<Index>(path.size()));
    EnergyBalance balance{none, none, none, none, none};
    const bool is_conservative =
        system.damping.empty() && system.circulatory.empty() && system.forcings.empty();
    State<double> reached;
    double time = path.grid().first();
    double done = 0;
    double jumps = 0;
    const auto advance = [&](const State<double>& end, double to) {
        done += is_conservative || to == time ? 0 : work(reached, time, end, to);
        time = to;
    };
    auto event = path.events().begin();
    for (Index i = 0; i < none.size(); ++i) {
        const double now = path.time(static_cast<std::size_t>(i));
        for (;
             i > 0 && event != path.events().end() && (now - event->time) * path.grid().step() >= 0;
             ++event) {
            // Simultaneous events share their states before and after, so count the jump once.
            if (event->time != time || event->after.q != reached.q || event->after.v != reached.v) {
                advance(event->before, event->time);
                reached = event->after;
                jumps += energy_at(reached) - energy_at(event->before);
            }
        }
        State<double> state = path.state(static_cast<std::size_t>(i));
        advance(state, now);
        reached = std::move(state);
        balance.energy[i] = energy_at(reached);
        balance.work[i] = done;
        balance.jumps[i] = jumps;
        balance.error[i] = balance.energy[i] - balance.energy[0] - done - jumps;
    }
    return balance;
}

/// Along the exact motion, ∫ Q·v dt equals the change of energy. So no quadrature has to resolve
/// the fastest mode. That change is formed from the increments of q and v, which keeps its digits.
ROUTH_ENGINE
EnergyBalance exact_work_balance(const ListedSystem& system, const Trajectory<double>& path,
                                 const Exact& method) {
    require_non_negative("forcing_tolerance", method.forcing_tolerance);
    Propagator<double> motion(terms_of(dense_system(system)), method.max_steps,
                              method.forcing_tolerance);
    if (path.size() > 1) {
        motion.survey(path.time(0), path.time(path.size() - 1));
    }
    const double step = path.grid().step();
    const auto work = [&](const State<double>& start, double from, const State<double>& /*end*/,
                          double to) {
        Column<double> before;
        motion.project(start.q.data(), start.v.data(), before);
        Column<double> after = before;
        const bool is_whole =
            abs(to - from - step) <= 4 * epsilon<double>() * (abs(from) + abs(to));
        motion.advance(after, from, to, is_whole ? step : to - from);
        Column<double> dq = zeros<double>(start.q.size());
        Column<double> dv = dq;
        motion.add_expansion(moved(after, -1.0, before), dq.data(), dv.data());
        return listed_form(dv, system.mass, moved(start.v, 0.5, dv)) +
               listed_form(dq, system.stiffness, moved(start.q, 0.5, dq)) - dot(system.force, dq);
    };
    return balance_by(system, path, work);
}

/// The mean force times the displacement, which the implicit midpoint rule balances exactly.
/// The mean of the forcings is taken piece by piece between their breakpoints.
ROUTH_ENGINE
EnergyBalance sampled_work_balance(const ListedSystem& system, const Trajectory<double>& path) {
    const auto work = [&](const State<double>& start, double from, const State<double>& end,
                          double to) {
        const Column<double> dq = moved(end.q, -1.0, start.q);
        double sum = -listed_form(dq, system.damping, dq) / (to - from) -
                     listed_form(dq, system.circulatory, start.q);
        for (double time = from; time != to;) {
            const Segment<double> piece(time, to, system.breakpoints);
            const double length = piece.end() - time;
            Column<double> middle = zeros<double>(dq.size());
            add_listed_forcings(system, time + length / 2, middle.data());
            sum += dot(middle, dq) * (length / (to - from));
            time = piece.end();
        }
        return sum;
    };
    return balance_by(system, path, work);
}

} // namespace routh::detail
