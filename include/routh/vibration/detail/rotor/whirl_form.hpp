#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/campbell_diagram.hpp>
#include <routh/vibration/detail/listed_system.hpp>

#include <algorithm>
#include <complex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace routh::detail {

/// The coordinates of each orbit, as an entry's row and column.
template <class... None>
Nonzeros orbit_coordinates(const std::vector<OrbitAxes>& orbits,
                           const std::vector<std::string>& names) {
    std::unordered_map<std::string_view, Deferred<Index, None...>> places;
    for (const std::string& name : names) {
        places.emplace(name, &name - names.data());
    }
    const auto place_of = [&](const std::string& name) {
        return places.contains(name) ? places[name] : index_of_coordinate(names, name);
    };
    Nonzeros pairs;
    for (const auto& [x, y] : orbits) {
        if (x == y) {
            fail("an orbit has \"", x, "\" twice; give two coordinates at right angles");
        }
        pairs.push_back({place_of(x), place_of(y), 1});
    }
    return pairs;
}

/// The Hermitian form Σ weight · 2 Im(w_x conj w_y) of a shape w, over pairs of coordinates. Each
/// term is in proportion to the signed area of an orbit, which is positive if x turns toward y.
/// The pairs are the user's orbits, weighted by √(M_xx M_yy), or else the entries of G.
template <class... None>
class WhirlForm {
public:
    using Complex = Deferred<std::complex<double>, None...>;
    using Shape = Eigen::VectorX<Complex>;

    WhirlForm(const ListedSystem& system, const Nonzeros& orbits)
        : has_orbits_(!orbits.empty()), pairs_(orbits), masses_(diagonal_of(system.mass, system)),
          stiffnesses_(diagonal_of(system.stiffness, system)) {
        for (const Nonzero& entry : system.gyroscopic) {
            if (!has_orbits_ && entry.i < entry.j) {
                pairs_.push_back(entry);
            }
        }
    }

    bool is_empty() const { return pairs_.empty(); }

    /// The form between two shapes of one pole.
    Complex operator()(const Shape& a, const Shape& b, const Complex& pole) const {
        Complex sum = 0;
        for (const Nonzero& pair : pairs_) {
            sum += weight_of(pair, pole) *
                   (std::conj(a[pair.i]) * b[pair.j] - std::conj(a[pair.j]) * b[pair.i]);
        }
        return {-sum.imag(), sum.real()};
    }

    /// What the form's terms would add up to if all orbits were circles of one sense. It is zero if
    /// the shape hardly moves the pairs, beside the coordinate that it moves most.
    double scale(const Shape& shape, const Complex& pole) const {
        const auto energy = [&](Index i) { return inertia(i, pole) * std::norm(shape[i]); };
        double largest = 0;
        for (Index i = 0; i < shape.size(); ++i) {
            largest = std::max(largest, energy(i));
        }
        double sum = 0;
        bool is_moved = false;
        for (const Nonzero& pair : pairs_) {
            const double own = energy(pair.i) + energy(pair.j);
            const double unit = geometric_mean(inertia(pair.i, pole), inertia(pair.j, pole));
            is_moved = is_moved || own > tolerance::distinct * tolerance::distinct * largest;
            sum += unit > 0 ? abs(weight_of(pair, pole)) * own / unit : 0;
        }
        return is_moved ? sum : 0;
    }

    Whirl whirl_of(const Shape& shape, const Complex& pole) const {
        const double size = pole.imag() > 0 ? scale(shape, pole) : 0;
        if (size == 0) {
            return Whirl::unknown;
        }
        double forward = 0;
        double backward = 0;
        for (const Nonzero& pair : pairs_) {
            const double area =
                2 * weight_of(pair, pole) * (shape[pair.i] * std::conj(shape[pair.j])).imag();
            (area > 0 ? forward : backward) += abs(area);
        }
        // The entries of a shaft element's G have both signs, so only their sum has a meaning.
        if ((has_orbits_ ? forward + backward : abs(forward - backward)) <=
            (has_orbits_ ? tolerance::negligible : tolerance::rank) * size) {
            return Whirl::planar;
        }
        if (has_orbits_ &&
            std::min(forward, backward) > tolerance::distinct * (forward + backward)) {
            return Whirl::mixed;
        }
        return forward > backward ? Whirl::forward : Whirl::backward;
    }

private:
    static Column<double> diagonal_of(const Nonzeros& matrix, const ListedSystem& system) {
        Column<double> diagonal = zeros<double>(system.force.size());
        for (const Nonzero& entry : matrix) {
            diagonal[entry.i] += entry.i == entry.j ? abs(entry.number) : 0;
        }
        return diagonal;
    }

    /// M_ii, which gives all amplitudes one unit; for a massless coordinate, K_ii/|s|².
    double inertia(Index i, const Complex& pole) const {
        return masses_[i] > 0 ? masses_[i] : stiffnesses_[i] / std::norm(pole);
    }

    double weight_of(const Nonzero& pair, const Complex& pole) const {
        return has_orbits_ ? geometric_mean(inertia(pair.i, pole), inertia(pair.j, pole))
                           : pair.number;
    }

    bool has_orbits_;
    Nonzeros pairs_;
    Column<double> masses_;
    Column<double> stiffnesses_;
};

} // namespace routh::detail
