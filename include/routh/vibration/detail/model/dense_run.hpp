#pragma once

#include <routh/core/state.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/exact/propagator.hpp>
#include <routh/linear/exact.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/first_order.hpp>
#include <routh/vibration/detail/model/normal_run.hpp>
#include <routh/vibration/detail/model/time_run.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <vector>

namespace routh::detail {

/// A bound on the norm of |A| + floor · I once that is balanced, in 1/s. It is the Collatz-Wielandt
/// bound of a positive vector, which a damped power iteration improves.
template <class...>
double balanced_norm(const Eigen::MatrixXd& matrix, double floor) {
    constexpr int rounds = 40;
    const Eigen::MatrixXd sizes = absolute(matrix);
    auto scales = filled<Eigen::VectorXd>(matrix.rows(), 1, 1);
    double bound = 0;
    for (int round = 0; round < rounds; ++round) {
        const Eigen::VectorXd image = moved(times_vector(sizes, scales), floor, scales);
        double largest = floor;
        for (Index i = 0; i < scales.size(); ++i) {
            largest = std::max(largest, image[i] / scales[i]);
        }
        bound = round == 0 ? largest : std::min(bound, largest);
        for (Index i = 0; i < scales.size(); ++i) {
            scales[i] = std::max(geometric_mean(scales[i], image[i] / largest), 1e-150);
        }
    }
    return bound;
}

/// Throws if an output depends on the second derivative of input j, or a higher one.
template <class...>
void require_no_second_rate(const Realisation& form, const Channels& channels, Index j) {
    for (std::size_t k = 2; k < form.d.size(); ++k) {
        for (Index o = 0; const OutputChannel& output : channels.outputs) {
            if (form.d[k](o++, j) != 0) {
                refuse_kinks(output.name, channels.inputs[static_cast<std::size_t>(j)].name);
            }
        }
    }
}

/// sum += sign · Σ matrices[k] w^(k)(time). No derivative is formed that is not needed.
template <class...>
void add_inputs(const std::vector<SignalJet>& jets, const std::vector<Eigen::MatrixXd>& matrices,
                double sign, double time, Eigen::VectorXd& sum) {
    const Index size = sum.size();
    for (Index j = 0; const SignalJet& jet : jets) {
        std::size_t count = matrices.size();
        while (count > 0 && nonzero_span(column_of(matrices[count - 1], j), size).first == size) {
            --count;
        }
        if (count > 0) {
            const Eigen::VectorXd rates = jet(time, static_cast<Index>(count));
            for (std::size_t k = 0; k < count; ++k) {
                add_scaled(sign * rates.data()[k], column_of(matrices[k], j), size, sum.data());
            }
        }
        ++j;
    }
}

/// Runs a dense model by the exponential of its state space.
template <class...>
void run_dense(const HeldSystem& held, TimeRun run, const Exact& method) {
    require_non_negative("forcing_tolerance", method.forcing_tolerance);
    const std::optional<NormalBasis> basis = normal_basis(held);
    if (basis) {
        change_basis(*basis, run);
    }
    const Realisation form =
        realisation_of(basis ? normal_system(held, *basis) : held, run.channels);
    const TimeGrid<double>& grid = run.grid;
    std::vector<Forcing<double>> forcings;
    std::vector<double> breakpoints;
    std::vector<SignalJet> jets;
    for (const InputSignal& signal : run.signals) {
        const Index j = std::ssize(jets);
        if (j > 0) {
            forcings.push_back(forcing_of(zeros<double>(0, 1), signal.value));
        }
        add_breakpoints(signal.breakpoints, breakpoints);
        if (signal.is_sampled) {
            require_no_second_rate(form, run.channels, j);
        }
        jets.push_back(signal_jet(signal, grid));
    }

    Propagator<double> propagator({form.a, form.b, balanced_norm(form.a, 0.125 / abs(grid.step()))},
                                  forcings, breakpoints, method.max_steps,
                                  method.forcing_tolerance);
    propagator.survey(grid.first(), grid.last());
    Eigen::VectorXd x = times_vector(form.from_motion, to_phase_vector(run.start));
    add_inputs(jets, form.shifts, -1, grid.first(), x);
    for (std::size_t sample = 0; sample < grid.size(); ++sample) {
        const double time = grid.time(sample);
        if (sample > 0) {
            const double from = grid.time(sample - 1);
            propagator.advance(x, from, time, sample + 1 < grid.size() ? grid.step() : time - from);
        }
        Eigen::VectorXd outputs = times_vector(form.c, x);
        add_inputs(jets, form.d, 1, time, outputs);
        run.record(outputs);
    }
}

} // namespace routh::detail
