#pragma once

#include <routh/analysis/detail/orbits/nonlinear_size.hpp>
#include <routh/analysis/detail/orbits/shooting.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>
#include <routh/numerics/coupling.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <vector>

namespace routh::detail {

/// The sizes against which an orbit's errors and changes are measured, so that no decision depends
/// on the units, the origin or an uncoupled body.
template <Real Scalar>
class OrbitScales {
public:
    using Vector = Column<Scalar>;

    explicit OrbitScales(Index n) : sizes(zeros<Scalar>(2 * n)), rest_lengths_(zeros<Scalar>(n)) {}

    Scalar operator[](Index i) const { return sizes[i]; }

    /// The largest ratio of a change of x to the sizes.
    Scalar relative(const Scalar* change) const {
        Scalar largest = 0;
        for (Index i = 0; i < sizes.size(); ++i) {
            largest = std::max(largest, abs(change[i]) / sizes[i]);
        }
        return largest;
    }

    Scalar relative(const Vector& change) const { return relative(change.data()); }

    /// Takes the sizes from the bounds of a motion through the first node of u. Each is the largest
    /// among the coordinates that are coupled, converted by the masses, and at least `memory` times
    /// what it was. Returns whether anything moves by more than rounding.
    bool measure(const Shooting<Scalar>& shooting, const Vector& u, const Vector& lowest,
                 const Vector& highest, Scalar memory) {
        constexpr Scalar above_rounding = 1000;
        const Dynamics& dynamics = shooting.dynamics();
        const Index n = dynamics.size();
        period = shooting.period(u);
        const Scalar radian = period / (2 * std::numbers::pi);
        Vector a(n);
        dynamics.accelerate(u.data(), u.data() + n, shooting.time(u, 0), a.data());
        const Point first{u.data(), u.data() + n, shooting.time(u, 0), a.data()};
        Coupling<Scalar> coupling = coupling_at(dynamics, first);
        std::vector<Scalar> lengths(static_cast<std::size_t>(n));
        std::vector<Scalar> speeds = lengths;
        std::vector<Scalar> noise = lengths;
        add_rounding_at(dynamics, first, noise.data());
        for (std::size_t k = 0; k < noise.size(); ++k) {
            const auto i = static_cast<Index>(k);
            lengths[k] = (highest[i] - lowest[i]) / 2;
            speeds[k] = std::max(highest[n + i], -lowest[n + i]);
            noise[k] = epsilon<Scalar>() * abs(u[i]) + radian * radian * noise[k];
        }
        coupling.spread(lengths);
        coupling.spread(speeds);
        coupling.spread(noise);
        groups = coupling.groups;
        moving.clear();
        rounding = 0;
        for (std::size_t k = 0; k < noise.size(); ++k) {
            const auto i = static_cast<Index>(k);
            const Scalar floor = noise[k] / tolerance::negligible;
            const Scalar length = std::max({lengths[k], floor, memory * sizes[i]});
            const Scalar speed = std::max({speeds[k], floor / radian, memory * sizes[n + i]});
            if (length == 0 && rest_lengths_[i] == 0) {
                set_rest_lengths(shooting, u, coupling, coupling.groups[k]);
            }
            sizes[i] = length > 0 ? length : rest_lengths_[i];
            sizes[n + i] = length > 0 && speed > 0 ? speed : sizes[i] / radian;
            rounding = std::max(rounding, noise[k] / sizes[i]);
            if (lengths[k] > above_rounding * noise[k] &&
                std::count(moving.begin(), moving.end(), groups[k]) == 0) {
                moving.push_back(groups[k]);
            }
        }
        return !moving.empty();
    }

    /// Of each entry of x.
    Vector sizes;
    Scalar period = 1;
    /// The rounding of x, as a share of the sizes.
    Scalar rounding = 0;
    /// For each coordinate its group of coupled ones, and the groups that move by more than
    /// rounding.
    std::vector<std::size_t> groups;
    std::vector<std::size_t> moving;

private:
    /// A group of coupled coordinates that rests exactly at zero has no motion to take a length
    /// from. It gets the one at which its forces become nonlinear. If they never do, any will
    /// serve.
    void set_rest_lengths(const Shooting<Scalar>& shooting, const Vector& u,
                          const Coupling<Scalar>& coupling, std::size_t group) {
        const Index n = rest_lengths_.size();
        const Scalar frequency = 2 * std::numbers::pi / period;
        Vector unit = zeros<Scalar>(n);
        for (std::size_t k = 0; k < coupling.groups.size(); ++k) {
            const Scalar weight = coupling.weights[k] > 0 ? coupling.weights[k] : 1;
            unit[static_cast<Index>(k)] = coupling.groups[k] == group ? 1 / weight : 0;
        }
        Scalar size = greatest_nonlinear_size;
        // Friction jumps with the velocity, so the positions are also tried alone.
        for (const Scalar pace : {Scalar(0), frequency}) {
            Vector change(2 * n);
            for (Index i = 0; i < n; ++i) {
                change[i] = unit[i] * (1 + sin(Scalar(i * i)) / 2);
                change[n + i] = pace * change[i];
            }
            const Scalar found = nonlinear_size(shooting.dynamics(), shooting.time(u, 0),
                                                shooting.node(u, 0), change, frequency);
            size = found > least_nonlinear_size ? std::min(size, found) : size;
        }
        for (Index i = 0; i < n; ++i) {
            if (unit[i] > 0) {
                rest_lengths_[i] = unit[i] * (size < greatest_nonlinear_size ? size : 1);
            }
        }
    }

    /// 0 where none has been needed yet.
    Vector rest_lengths_;
};

} // namespace routh::detail
