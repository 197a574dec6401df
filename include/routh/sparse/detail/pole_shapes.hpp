#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/detail/modes/mode_choice.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/sparse/detail/damped_pencil.hpp>
#include <routh/sparse/detail/pole_search.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

namespace routh::detail {

/// Turns what the search has found into results: refines each pole, makes the shapes of a repeated
/// one orthogonal, scales them, and tests each mode by its residual.
template <class Number = double>
class PoleShapes {
public:
    using Complex = std::complex<Number>;
    using Shape = Eigen::VectorX<Complex>;
    using Mode = ComplexMode<Number>;

    explicit PoleShapes(const DampedPencil<Number>& pencil)
        : pencil_(&pencil), system_(&pencil.system), masses_(system_->mass().diagonal()),
          dampers_(system_->damping().diagonal().cwiseAbs()),
          springs_(system_->stiffness().diagonal().cwiseAbs()),
          typical_(ShiftedStiffness::typical_square(*system_)) {}

    std::vector<Mode> finished(std::vector<FoundPole> found) const {
        std::vector<Mode> modes;
        modes.reserve(found.size());
        for (FoundPole& each : found) {
            modes.push_back({each.pole == 0.0 ? each.pole : refined(each.pole, each.shape),
                             std::move(each.shape)});
        }
        std::stable_sort(modes.begin(), modes.end(), [](const Mode& a, const Mode& b) {
            return std::tuple(std::abs(a.pole), a.pole.real()) <
                   std::tuple(std::abs(b.pole), b.pole.real());
        });
        for (std::size_t j = 0; j < modes.size(); ++j) {
            separate(modes, j);
            if (modes[j].pole == 0.0 || is_sound(modes[j])) {
                continue;
            }
            const Complex pole = modes[j].pole;
            polish(modes[j]);
            separate(modes, j);
            if (!(std::abs(modes[j].pole - pole) <= tolerance::distinct * std::abs(pole) &&
                  is_sound(modes[j]))) {
                fail(
                    "the mode near the pole ", pole.real(), " + ", pole.imag(),
                    " i does not meet its equation; ask for fewer modes or for those nearer to it, "
                    "or look for stiffnesses or masses that are 1e12 times the others");
            }
        }
        return modes;
    }

private:
    using Sizes = Eigen::VectorX<Number>;

    /// Aᵀw, which is −A w for a skew A.
    static Shape times(const Sparse& matrix, const Shape& w) {
        Shape result(w.size());
        transposed_product(matrix, w.data(), result.data());
        return result;
    }

    /// wᴴAᵀw.
    static Complex quotient(const Sparse& matrix, const Shape& w) {
        Complex sum = 0;
        for (Index j = 0; j < matrix.cols(); ++j) {
            Complex force = 0;
            for (Sparse::InnerIterator entry(matrix, j); entry; ++entry) {
                force += entry.value() * w[entry.index()];
            }
            sum += std::conj(w[j]) * force;
        }
        return sum;
    }

    /// wᴴK w, in twice the precision if its terms cancel far.
    Number strain(const Shape& w) const {
        const Number plain = quotient(system_->stiffness(), w).real();
        if (1e5 * std::abs(plain) >= w.cwiseAbs2().dot(springs_)) {
            return plain;
        }
        Number sum = 0;
        for (Index j = 0; j < w.size(); ++j) {
            CompensatedSum<Number> real;
            CompensatedSum<Number> imaginary;
            for (Sparse::InnerIterator entry(system_->stiffness(), j); entry; ++entry) {
                real.add_product(entry.value(), w[entry.index()].real());
                imaginary.add_product(entry.value(), w[entry.index()].imag());
            }
            sum += real.value() * w[j].real() + imaginary.value() * w[j].imag();
        }
        return sum;
    }

    Shape flexible_part(const Shape& w) const { return w - pencil_->rigid_part(w); }

    /// The root of wᴴQ(s) w = 0 that is nearest to the estimate: Rayleigh's functional. Its real
    /// part is exactly 0 if the energy is conserved, and keeps its digits under light damping.
    Complex refined(const Complex& estimate, const Shape& w) const {
        const Number m = quotient(system_->mass(), w).real();
        const Complex d(quotient(system_->damping(), w).real(),
                        -quotient(system_->gyroscopic(), w).imag());
        const Complex k(strain(flexible_part(w)), -quotient(system_->circulatory(), w).imag());
        const Complex root = std::sqrt(d * d - 4 * m * k);
        const Complex larger = -(d + (std::real(std::conj(d) * root) < 0 ? -root : root)) / 2.0;
        Complex pole = k / larger;
        if (m > 0 && !(std::abs(pole - estimate) <= std::abs(larger / m - estimate))) {
            pole = larger / m;
        }
        // Adding zero turns −0 into 0.
        return {pole.real() + 0.0,
                is_real_pole(estimate) || is_real_pole(pole) ? 0 : std::abs(pole.imag())};
    }

    /// Makes shape j orthogonal to the earlier ones of its pole, unless that is defective; real, if
    /// the pole is; of unit length; and positive where it moves most.
    void separate(std::vector<Mode>& modes, std::size_t j) const {
        Mode& mode = modes[j];
        const Number square = std::norm(mode.pole);
        const Number mass = quotient(system_->mass(), mode.shape).real();
        const Sizes sizes = mode.shape.cwiseAbs2();
        const bool has_mass =
            square == 0 ||
            mass > rounding<Number>() * (sizes.dot(masses_) + sizes.dot(springs_) / typical_);
        const Sparse& metric = has_mass ? system_->mass() : pencil_->springs();
        const auto length_of = [&metric](const Shape& w) {
            return std::sqrt(std::abs(quotient(metric, w).real()));
        };
        Shape own = mode.shape;
        for (std::size_t i = j; i-- > 0 && std::norm(modes[i].pole) >= square * (1 - 4e-9);) {
            if (std::norm(modes[i].pole - mode.pole) <= 1e-18 * square) {
                const Shape weighed = times(metric, modes[i].shape);
                own -= modes[i].shape * (weighed.dot(own) / weighed.dot(modes[i].shape));
            }
        }
        if (own != mode.shape && length_of(own) > 1e-3 * length_of(mode.shape)) {
            mode.shape.swap(own);
        }
        const Sizes& weights = has_mass ? masses_ : springs_;
        make_positive(mode.shape, weights);
        if (mode.pole.imag() == 0) {
            mode.shape.imag().setZero();
        }
        mode.shape *= (has_mass ? 1 : std::sqrt(square)) / length_of(mode.shape);
    }

    static void make_positive(Shape& w, const Sizes& weights) {
        Index leader = 0;
        Number best = 0;
        for (Index i = 0; i < w.size(); ++i) {
            if (const Number size = std::sqrt(std::norm(w[i]) * weights[i]);
                clearly_larger(size, best)) {
                leader = i;
                best = size;
            }
        }
        w *= std::conj(w[leader]) / std::abs(w[leader]);
        w[leader].imag(0);
    }

    /// A step of inverse iteration at the mode's own pole, for one that has lost digits to others
    /// much nearer to the shift.
    void polish(Mode& mode) const {
        if (const auto inverse = pencil_->inverse_at(mode.pole * (1 + tolerance::rank))) {
            Shape state(2 * mode.shape.size());
            state.head(mode.shape.size()) = mode.shape;
            state.tail(mode.shape.size()) = mode.pole * mode.shape;
            Shape image(state.size());
            inverse(state.data(), image.data());
            mode.shape = pencil_->shape_of(image, mode.pole);
            mode.pole = refined(mode.pole, mode.shape);
        }
    }

    /// The unbalanced forces may do 1e-6 of the mode's own work, beyond the rounding of the terms.
    bool is_sound(const Mode& mode) const {
        const Complex& s = mode.pole;
        const Shape& w = mode.shape;
        const Shape inertia = s * s * times(system_->mass(), w);
        const Shape drag = s * (times(system_->damping(), w) - times(system_->gyroscopic(), w));
        const Shape pull =
            times(system_->stiffness(), flexible_part(w)) - times(system_->circulatory(), w);
        const Sizes sizes = w.cwiseAbs2();
        const Number residual =
            (inertia + drag + pull).cwiseAbs2().cwiseProduct(sizes).cwiseSqrt().sum();
        const Number work =
            std::abs(w.dot(inertia)) + std::abs(w.dot(drag)) + std::abs(w.dot(pull));
        const Number terms = sizes.dot(springs_) + std::abs(s) * sizes.dot(dampers_);
        return residual <= 1e-6 * work + 1e-11 * terms;
    }

    const DampedPencil<Number>* pencil_;
    const SparseLagrangian* system_;
    /// The sizes of the diagonals of M, C and K.
    Sizes masses_;
    Sizes dampers_;
    Sizes springs_;
    /// A typical ω².
    Number typical_;
};

} // namespace routh::detail
