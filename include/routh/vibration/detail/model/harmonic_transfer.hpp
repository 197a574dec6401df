#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/detail/harmonic_solver.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace routh::detail {

/// The solver of a dense model, which must outlive it. If `is_synchronous`, G is multiplied by ω.
template <class...>
HarmonicSolve dense_harmonics(const ModelData& model, bool is_synchronous) {
    const HeldSystem* const held = &held_system(model);
    const auto find_rigid = [held] {
        Eigen::MatrixXd none = zeros<double>(held->size, 0);
        try {
            const MassiveSystem bare = undamped_system(*held);
            return all_zero(held->terms.circulatory)
                       ? product(bare.basis,
                                 Structure<LinearLagrangian<double>>::rigid_shapes(bare.system))
                       : none;
        } catch (const Error&) {
            // A massless part that only dampers hold has a response but no modes.
            return none;
        }
    };
    const auto solver = std::make_shared<DenseHarmonics<double>>(
        held->terms.mass, held->terms.damping, held->terms.restoring(), find_rigid);
    return [held, solver, is_synchronous, hysteresis = working_matrix(*held, model.hysteresis)](
               double rate, const Eigen::MatrixXd& loads) {
        solver->set_damping(
            moved(moved(held->terms.damping, is_synchronous ? rate : 1, held->terms.gyroscopic),
                  rate == 0 ? 0 : 1 / abs(rate), hysteresis));
        return solver->solve(rate, loads);
    };
}

/// The transfer matrix of a model, which must outlive it.
///
/// A support is solved for in both forms. Far below the resonances the absolute one loses the
/// digits of a spring's stretch, and far above them the relative one loses those of the motion
/// that gets through. Each output takes the form in which its terms cancel less.
template <class...>
class HarmonicTransfer {
public:
    using Complex = std::complex<double>;

    HarmonicTransfer(const ModelData& model, const std::vector<std::string>& inputs,
                     const std::vector<std::string>& outputs, bool is_synchronous)
        : channels_(channels_of(model, inputs, outputs)), size_(held_system(model).size),
          is_synchronous_(is_synchronous), needs_limit_(model.hysteresis) {
        const HeldSystem& held = held_system(model);
        solve_ = held.sparse
                     ? held.sparse->harmonics(free_block(held, model.hysteresis), is_synchronous)
                     : dense_harmonics(model, is_synchronous);
        for (const InputChannel& input : channels_.inputs) {
            needs_limit_ = needs_limit_ || input.order > 0;
        }
    }

    /// A row for each output and a column for each input, at ω = `rate`.
    Eigen::MatrixXcd at(double rate) const {
        require_finite("an angular frequency", rate);
        const Eigen::MatrixXcd matrix = rate == 0 && needs_limit_ ? static_limit() : solved(rate);
        for (Index i = 0; i < matrix.size(); ++i) {
            if (!is_finite(abs(matrix.data()[i]))) {
                refuse_resonance(rate);
            }
        }
        return matrix;
    }

private:
    /// An output, and the total size of its terms.
    struct Amplitude {
        Complex value = 0;
        double size = 0;

        void add(const Complex& term) {
            value += term;
            size += abs(term.real()) + abs(term.imag());
        }
    };

    /// The limit as ω falls to 0. So far below every pole an entry is a power of ω, which two
    /// frequencies show.
    Eigen::MatrixXcd static_limit() const {
        constexpr double slow = 0x1p-120;
        Eigen::MatrixXcd limit;
        Eigen::MatrixXcd before;
        try {
            limit = solved(slow);
            before = solved(2 * slow);
        } catch (const Error&) {
            refuse_resonance(0.0);
        }
        const auto settled = [](double value, double earlier) {
            return 1.5 * abs(value) < abs(earlier) ? 0 : value;
        };
        for (Index j = 0; j < limit.cols(); ++j) {
            for (Index o = 0; o < limit.rows(); ++o) {
                if (abs(limit(o, j)) > 1.5 * abs(before(o, j))) {
                    fail("at 0 rad/s ", channels_.outputs[static_cast<std::size_t>(o)].name,
                         " is infinite, since the support moves without bound; begin above 0, or "
                         "ask for a relative output");
                }
                limit(o, j) = {settled(limit(o, j).real(), before(o, j).real()),
                               settled(limit(o, j).imag(), before(o, j).imag())};
            }
        }
        return limit;
    }

    Complex factor_of(const TimeOperator& by, double rate) const {
        return value_at(by, rate, is_synchronous_ ? rate : 1);
    }

    /// An output under one input, from its motion y in either form.
    Amplitude amplitude_of(const OutputChannel& output, const Complex* y, std::size_t input,
                           bool is_relative, double rate) const {
        Amplitude sum;
        for (const RowTerm& row : output.rows) {
            const Complex factor = factor_of(row.by, rate);
            for (const auto& [i, weight] : row.weights) {
                sum.add(factor * weight * y[i]);
            }
        }
        for (const DirectTerm& term : output.directs) {
            if (term.input == input) {
                sum.add(factor_of(term.by, rate) * (is_relative ? term.relative : term.absolute));
            }
        }
        return sum;
    }

    Eigen::MatrixXcd solved(double rate) const {
        const Eigen::MatrixXcd motions = motions_at(rate);
        auto matrix = filled<Eigen::MatrixXcd>(std::ssize(channels_.outputs),
                                               std::ssize(channels_.inputs), 0);
        Complex* entry = matrix.data();
        for (std::size_t j = 0; j < channels_.inputs.size(); ++j) {
            const InputChannel& input = channels_.inputs[j];
            const auto amplitude = [&](const OutputChannel& output, bool is_relative) {
                const Index column = 2 * static_cast<Index>(j) + (is_relative ? 1 : 0);
                return amplitude_of(output, column_of(motions, column), j, is_relative, rate);
            };
            for (const OutputChannel& output : channels_.outputs) {
                Amplitude best = amplitude(output, false);
                if (input.support != nullptr) {
                    const Amplitude relative = amplitude(output, true);
                    best = relative.size <= best.size ? relative : best;
                }
                *entry++ = best.value * value_at({-input.order}, rate);
            }
        }
        return matrix;
    }

    /// y for each input, in the absolute form and then in the relative one.
    Eigen::MatrixXcd motions_at(double rate) const {
        // The real and the imaginary part of each load.
        Eigen::MatrixXd loads = zeros<double>(size_, 4 * std::ssize(channels_.inputs));
        Index column = 0;
        for (const InputChannel& input : channels_.inputs) {
            for (const std::vector<LoadTerm>* terms : {&input.absolute, &input.relative}) {
                for (const LoadTerm& term : *terms) {
                    const Complex factor = factor_of(term.by, rate);
                    add_scaled(factor.real(), term.pattern.data(), size_, column_of(loads, column));
                    add_scaled(factor.imag(), term.pattern.data(), size_,
                               column_of(loads, column + 1));
                }
                column += 2;
            }
        }
        std::vector<Index> used = indices(loads.cols());
        std::erase_if(
            used, [&](Index j) { return nonzero_span(column_of(loads, j), size_).first == size_; });
        auto motions = filled<Eigen::MatrixXcd>(size_, loads.cols() / 2, 0);
        const Eigen::MatrixXcd parts = solve_(rate, selected_columns(loads, used));
        for (Index k = 0; const Index j : used) {
            const Complex phase = j % 2 == 0 ? Complex(1, 0) : Complex(0, 1);
            for (Index i = 0; i < size_; ++i) {
                motions(i, j / 2) += phase * parts(i, k);
            }
            ++k;
        }
        return motions;
    }

    Channels channels_;
    Index size_;
    bool is_synchronous_;
    /// Whether a term is divided by ω.
    bool needs_limit_;
    HarmonicSolve solve_;
};

} // namespace routh::detail
