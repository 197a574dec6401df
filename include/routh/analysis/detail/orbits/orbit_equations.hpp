#pragma once

#include <routh/analysis/detail/orbits/orbit_energy.hpp>
#include <routh/analysis/detail/orbits/orbit_scales.hpp>
#include <routh/analysis/detail/orbits/shooting.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/least_squares.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The equations of multiple shooting, as a curve for `CurveFollower`.
///
/// The motion from each node must end on the next. Further rows fix a forced orbit's period, a free
/// one's phase, and a conservative one's energy. Each conserved quantity makes one row redundant,
/// and each symmetry leaves a direction free, so the steps are damped least-squares solutions.
template <Real Scalar>
class OrbitEquations : public Shooting<Scalar> {
    using Base = Shooting<Scalar>;

public:
    using Vector = Column<Scalar>;
    using Matrix = Dense<Scalar>;
    using Base::closure, Base::cycles, Base::node_count, Base::node_entries, Base::period,
        Base::shot, Base::step_tolerance, Base::value, Base::width;

    /// The residual and the Jacobian are not here, but in the last `shot`.
    struct Iterate {
        Vector x;
    };

    static constexpr const char* noun = "orbit";
    static constexpr Scalar shortest_step = 10 * tolerance::negligible;
    static constexpr bool is_square = false;

    OrbitEquations(const Lagrangian<>& given, OrbitOptions settings, std::string name)
        : Base(given, std::move(settings), std::move(name)), scales(given.size()) {}

    /// `OrbitScales::measure` on the shot from u.
    bool rescale(const Vector& u, Scalar memory) {
        const Shot<Scalar>& found = shot(u);
        return scales.measure(*this, u, found.lowest, found.highest, memory);
    }

    /// The most by which the motion from one node magnifies a scaled change of it.
    Scalar growth(const Vector& u) {
        Scalar largest = 0;
        for (const Matrix& map : shot(u).maps) {
            for (Index j = 0; j < width(); ++j) {
                largest = std::max(largest, scales.relative(column_of(map, j)) * scales[j]);
            }
        }
        return largest;
    }

    /// The norm of the scaled residual.
    Scalar miss(const Vector& u) {
        const Shot<Scalar>& found = shot(u);
        Scalar sum = 0;
        for (Index k = 0; k < found.misses.size(); ++k) {
            const Scalar share = found.misses(k) / scales[k % width()];
            sum += share * share;
        }
        conditions(u,
                   [&sum](const Vector& row) { sum += row[row.size() - 1] * row[row.size() - 1]; });
        return sqrt(sum);
    }

    /// The `miss` that the integration's error and rounding may leave: that of a hundred steps, or
    /// of ten that the motion magnifies.
    Scalar noise(const Vector& u) {
        return std::max<Scalar>(100, 10 * growth(u)) * (step_tolerance + scales.rounding);
    }

    typename EnergyGradient<Scalar>::Terms energy_terms(const Scalar* x,
                                                        const EnergyPart<Scalar>& part) {
        return energy_gradient_(*this, x, part);
    }

    /// The most that the energy at x changes when one entry changes by its scale.
    Scalar energy_scale(const Scalar* x, const EnergyPart<Scalar>& part = {}) {
        const Vector by_state = energy_terms(x, part).by_state;
        Scalar largest = 0;
        for (Index i = 0; i < width(); ++i) {
            largest = std::max(largest, abs(by_state[i]) * scales[i]);
        }
        return largest;
    }

    /// Takes the `energies` that are to be held from a state.
    void take_energies(const Vector& x) {
        for (EnergyPart<Scalar>& part : energies) {
            part.datum = energy_terms(x.data(), part).energy.value;
        }
    }

    /// The whole energy along a backbone is this plus the parameter.
    Scalar datum() const { return energies.at(0).datum; }

    /// Fixes the phase by putting the first node where a coordinate turns back.
    void start_at_turning_point(Index coordinate) {
        anchor = zeros<Scalar>(width());
        sections = zeros<Scalar>(width(), 1);
        sections(width() / 2 + coordinate, 0) = 1;
    }

    /// Fixes the phase by putting the first node where all coordinates are at rest.
    void start_at_rest() {
        const Index n = width() / 2;
        anchor = zeros<Scalar>(width());
        sections = zeros<Scalar>(width(), n);
        for (Index i = 0; i < n; ++i) {
            sections(n + i, i) = 1;
        }
    }

    // The next members are those that `CurveFollower` asks for.

    /// Extrapolation would magnify the rounding of a free orbit's phase.
    bool extrapolates() const { return is_forced; }

    void expect_error(Scalar distance) { this->expect_root(distance < 100 * step_tolerance); }

    Iterate at(const Vector& u) const { return {u}; }

    Iterate evaluate(Vector u) const {
        if (cycles > 0) {
            u[u.size() - 2] = this->period_at(value(u));
        }
        return {std::move(u)};
    }

    bool is_root(const Iterate& iterate) { return miss(iterate.x) <= noise(iterate.x); }

    /// The root after one more step of Newton's method, if that is too short to shoot again for.
    Vector accepted(const Iterate& root, const Vector& normal) {
        constexpr Scalar longest_in_noise = 1000;
        const Vector step = solve(root, normal, 0);
        this->expect_root(false);
        if (!(sqrt(dot(across(step), step)) <= longest_in_noise * noise(root.x))) {
            return root.x;
        }
        const Vector u = evaluate(moved(root.x, 1, step)).x;
        this->reuse_shot_for(u);
        return u;
    }

    /// The metric is the mean square over the nodes, plus the squares of T and p, all scaled.
    Vector across(Vector direction) const {
        const Index nodes = node_entries(direction);
        const auto count = Scalar(node_count(direction));
        for (Index j = 0; j < nodes; ++j) {
            direction[j] /= count * scales[j % width()] * scales[j % width()];
        }
        direction[nodes] = 0;
        direction[nodes + 1] /= scales.period * scales.period;
        direction[nodes + 2] /= span * span;
        return direction;
    }

    Scalar move(Vector step) const {
        step[step.size() - 1] = 0;
        return sqrt(dot(across(step), step));
    }

    Vector solve(const Iterate& iterate, const Vector& normal, Scalar advance,
                 Scalar damping = tolerance::negligible) {
        const Vector& u = iterate.x;
        const Index size = u.size();
        const bool is_newton = advance == 0;
        // All the steps from one guess keep to the same phase condition.
        const Shot<Scalar>& found = shot(u);
        if (!is_newton || u[0] != next_iterate_ || heading_.size() != node_entries(u)) {
            heading_ = found.rates;
        }
        // What is fixed gets a unit of 0, and so stays exactly as it is.
        Vector unit = units(u);
        const bool holds_value = std::count(normal.data(), normal.data() + size - 1, 0) == size - 1;
        unit[size - 1] = holds_value && is_newton ? 0 : span;
        unit[size - 2] = holds_period ? 0 : unit[size - 2];

        DampedLeastSquares<Scalar> problem(size, damping);
        Vector scaled(size + 1);
        const auto add = [&](const Vector& row, Scalar right) {
            for (Index j = 0; j < size; ++j) {
                scaled[j] = row[j] * unit[j];
            }
            scaled[size] = right;
            problem.add(scaled.data());
        };
        const auto add_equation = [&](const Vector& row) { add(row, is_newton ? -row[size] : 0); };
        matchings(found, add_equation);
        conditions(u, add_equation);
        if (const Scalar length = scaled_norm(normal, unit, size); length > 0) {
            add(normal / length, advance / length);
        }
        Vector step = problem.solution();
        for (Index j = 0; j < size; ++j) {
            step[j] *= unit[j];
        }
        // Newton's method squares the error.
        this->expect_root(is_newton && move(step) < sqrt(10 * step_tolerance));
        next_iterate_ = is_newton ? u[0] + step[0] : std::numeric_limits<Scalar>::quiet_NaN();
        return step;
    }

    bool is_forced = false;
    bool is_conservative = false;
    bool holds_period = false;
    bool holds_energy = false;
    bool is_backbone = false;
    /// What is held then: the whole energy, or that of each uncoupled part that moves.
    std::vector<EnergyPart<Scalar>> energies;
    /// The conditions c·(x − anchor) = 0 on the first node, as columns c. Without any, a free
    /// orbit's steps are orthogonal to its motion, summed over the nodes.
    Matrix sections;
    Vector anchor;
    OrbitScales<Scalar> scales;
    /// The scale of the parameter.
    Scalar span = 1;

private:
    /// The scale of each entry of u.
    Vector units(Vector u) const {
        for (Index j = 0; j < node_entries(u); j += width()) {
            std::copy_n(scales.sizes.data(), width(), u.data() + j);
        }
        u[u.size() - 3] = 0;
        u[u.size() - 2] = scales.period;
        u[u.size() - 1] = span;
        return u;
    }

    static Scalar scaled_norm(const Vector& row, const Vector& unit, Index size) {
        Scalar sum = 0;
        for (Index j = 0; j < size; ++j) {
            sum += row[j] * unit[j] * row[j] * unit[j];
        }
        return sqrt(sum);
    }

    /// Passes on the equations that join each node's motion to the next node. A row has the
    /// gradient by u and then the residual, both divided by the scale of its entry of x.
    template <class Take>
    void matchings(const Shot<Scalar>& found, const Take& take) const {
        const Index m = width();
        const Index size = found.u.size();
        const Index count = node_count(found.u);
        Vector row(size + 1);
        // The derivatives of a miss by its own node, T, p, and the next node.
        Matrix block(m, 2 * m + 2);
        for (Index k = 0; k < count; ++k) {
            const bool closes = k + 1 == count;
            std::fill_n(block.data(), block.size(), Scalar(0));
            set_columns(block, 0, found.maps[static_cast<std::size_t>(k)]);
            for (Index j = 0; j < m; ++j) {
                block(j, m + 2 + j) = closes ? -closure.signs[j] : -1;
            }
            for (Index j = 0; j < block.cols() && closes; ++j) {
                closure.remove_drift(column_of(block, j));
            }
            for (Index i = 0; i < m; ++i) {
                std::fill_n(row.data(), size + 1, Scalar(0));
                for (Index j = 0; j < m; ++j) {
                    row[k * m + j] += block(i, j) / scales[i];
                    row[(k + 1) % count * m + j] += block(i, m + 2 + j) / scales[i];
                }
                row[size - 2] = block(i, m) / scales[i];
                row[size - 1] = block(i, m + 1) / scales[i];
                row[size] = found.misses(i, k) / scales[i];
                take(row);
            }
        }
    }

    /// The same for the equations of the period, the phase and the energy. Each is divided by the
    /// scaled length of its gradient without the parameter.
    template <class Take>
    void conditions(const Vector& u, const Take& take) {
        const Index size = u.size();
        const Vector unit = units(u);
        Vector row = zeros<Scalar>(size + 1);
        const auto pass = [&] {
            if (const Scalar length = scaled_norm(row, unit, size - 1); length > 0) {
                take(row /= length);
            }
            std::fill_n(row.data(), size + 1, Scalar(0));
        };
        if (cycles > 0) {
            row[size - 2] = value(u);
            row[size - 1] = period(u);
            pass();
        }
        if (!is_forced && sections.cols() == 0 && heading_.size() == node_entries(u)) {
            for (Index j = 0; j < node_entries(u); ++j) {
                row[j] = heading_(j) / (unit[j] * unit[j]);
            }
            pass();
        }
        for (Index k = 0; k < sections.cols(); ++k) {
            for (Index j = 0; j < width(); ++j) {
                row[j] = sections(j, k);
                row[size] += row[j] * (u[j] - anchor[j]);
            }
            pass();
        }
        for (std::size_t k = 0; holds_energy && k < energies.size(); ++k) {
            const auto [energy, by_state, by_parameter] = energy_terms(u.data(), energies[k]);
            const Scalar excess = energy.value - energies[k].datum - (is_backbone ? value(u) : 0);
            std::copy_n(by_state.data(), width(), row.data());
            row[size - 1] = is_backbone ? -1 : by_parameter;
            row[size] = abs(excess) > 2 * epsilon<Scalar>() * energy.magnitude ? excess : 0;
            pass();
        }
    }

    EnergyGradient<Scalar> energy_gradient_;
    /// x' at the nodes, for the phase condition.
    Matrix heading_;
    /// The first entry of Newton's next iterate, by which `solve` tells it from a new guess.
    Scalar next_iterate_ = 0;
};

} // namespace routh::detail
