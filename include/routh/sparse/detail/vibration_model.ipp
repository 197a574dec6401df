#pragma once

#include <routh/integrate/simulate.hpp>
#include <routh/linear/detail/harmonic_solver.hpp>
#include <routh/linear/truncation.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/sparse/detail/compiled_verbs.hpp>
#include <routh/sparse/detail/refined_solve.hpp>
#include <routh/sparse/detail/sparse_solves.hpp>
#include <routh/sparse/generalized_alpha.hpp>
#include <routh/sparse/normal_modes.hpp>
#include <routh/sparse/vibration_model.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <algorithm>
#include <complex>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

template <class...>
Sparse sparse_of(const MatrixView& view, Index rows, Index columns) {
    std::vector<Eigen::Triplet<double>> entries;
    view([&entries](Index i, Index j, double value) {
        entries.emplace_back(static_cast<int>(i), static_cast<int>(j), value);
    });
    Sparse matrix(rows, columns);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

/// X for each load, by one factorisation.
template <class Scalar>
Eigen::MatrixXcd harmonic_columns(RefinedSolve<Scalar>&& solver, double rate,
                                  const Eigen::MatrixXd& loads) {
    Eigen::MatrixXcd amplitudes(loads.rows(), loads.cols());
    for (Index j = 0; j < loads.cols(); ++j) {
        const auto x = solver.solution(columns_as<Eigen::VectorXd>(loads, j, 1));
        if (!x) {
            refuse_resonance(rate);
        }
        std::copy_n(x->data(), x->size(), column_of(amplitudes, j));
    }
    return amplitudes;
}

template <class...>
HarmonicSolve sparse_harmonics(const SparseLagrangian& system, const MatrixView& hysteresis,
                               bool is_synchronous) {
    const Sparse loss = hysteresis ? sparse_of(hysteresis, system.size(), system.size())
                                   : Sparse(system.size(), system.size());
    // The ordering must allow for the entries of H, which this copy holds at no size that matters.
    const SparseLagrangian ordered =
        hysteresis ? system.with_damping(Sparse(system.damping() + 0x1p-400 * loss)) : system;
    return [=](double rate, const Eigen::MatrixXd& loads) {
        if (!ordered.depends_on_velocity() || rate == 0) {
            return harmonic_columns(RefinedSolve<double>(system, rate), rate, loads);
        }
        const Sparse terms = system.damping() + (is_synchronous ? rate : 1) * system.gyroscopic() +
                             1 / abs(rate) * loss;
        return harmonic_columns(RefinedSolve<std::complex<double>>(ordered, rate, terms), rate,
                                loads);
    };
}

/// The system of some coordinates, with the further damping α M + β K.
template <class...>
SparseLagrangian held_sparse(const SparseLagrangian& system, const std::vector<Index>& free,
                             double alpha, double beta) {
    SparseLagrangian held = system;
    if (std::ssize(free) < system.size()) {
        const auto ones = [&free](const EntryVisitor& visit) {
            for (Index place = 0; const Index coordinate : free) {
                visit(coordinate, place++, 1);
            }
        };
        const Sparse choice = sparse_of(ones, system.size(), std::ssize(free));
        const auto block = [&choice](const Sparse& matrix) -> Sparse {
            return choice.transpose() * matrix * choice;
        };
        held = Structure<SparseLagrangian>::part(system, free)
                   .with_damping(block(system.damping()))
                   .with_gyroscopic(block(system.gyroscopic()))
                   .with_circulatory(block(system.circulatory()));
    }
    if (alpha > 0 || beta > 0) {
        held = held.with_damping(
            Sparse(held.damping() + alpha * held.mass() + beta * held.stiffness()));
    }
    return held;
}

template <class...>
SparseVerbs verbs_of(const SparseLagrangian& system) {
    const auto loaded = [system](const OwnLoads& loads) {
        return SparseAccess::with_loads(system, loads.force, loads.forcings, loads.breakpoints);
    };
    return {[loaded](const OwnLoads& loads) -> std::shared_ptr<const void> {
                return std::make_shared<SparseLagrangian>(loaded(loads));
            },
            [system](const MatrixView& hysteresis, bool is_synchronous) {
                return sparse_harmonics(system, hysteresis, is_synchronous);
            },
            [system](Index count) { return normal_modes(system, count); },
            [system] { return Structure<SparseLagrangian>::free_shapes(system); },
            [loaded, size = system.size()](Index count, const Eigen::MatrixXd& loads) {
                return truncated(loaded({zeros<double>(size), {}, {}}), count, loads);
            },
            [loaded](const OwnLoads& loads, const State<double>& start,
                     const TimeGrid<double>& steps, const SparseVerbs::Observer& observer) {
                simulate(loaded(loads), start, steps, GeneralizedAlpha{}, observer);
            }};
}

ROUTH_ENGINE
std::shared_ptr<const WholeSystem> whole_system_of(const SparseLagrangian& system) {
    const auto view = [](const SparseMatrices::Shared& matrix) -> MatrixView {
        if (matrix->nonZeros() == 0) {
            return {};
        }
        return [matrix](const EntryVisitor& visit) { visit_entries(*matrix, visit); };
    };
    const SparseMatrices& matrices = SparseAccess::matrices(system);
    auto whole = std::make_shared<WholeSystem>();
    whole->mass = view(matrices.mass);
    whole->damping = view(matrices.damping);
    whole->stiffness = view(matrices.stiffness);
    whole->gyroscopic = view(matrices.gyroscopic);
    whole->circulatory = view(matrices.circulatory);
    whole->loads = {system.force(), SparseAccess::forcings(system), system.breakpoints()};
    whole->names = system.names();
    whole->hold = [system](const std::vector<Index>& free, double alpha, double beta) {
        return verbs_of(held_sparse(system, free, alpha, beta));
    };
    return whole;
}

} // namespace routh::detail
