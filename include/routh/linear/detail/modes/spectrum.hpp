#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/detail/modes/eigenspaces.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/linear/poles.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Decides on which side of the imaginary axis each pole lies, allowing for its rounding error, and
/// detects defective poles on the axis, which cause secular growth.
template <Real Scalar>
class Spectrum {
public:
    using Complex = std::complex<Scalar>;

    /// If `is_bounded`, the energy has already shown that nothing grows.
    Spectrum(const Pencil<Scalar>& pencil, Poles<Scalar> found, bool is_bounded)
        : poles(found), given_(std::move(found)) {
        const Dense<Scalar> companion = balanced_companion(pencil.modal, pencil.form.rigid_count);
        fastest_ = one_norm(companion);
        zero_count = std::count_if(poles.begin(), poles.end(),
                                   [](const Complex& pole) { return modulus(pole) == 0; });
        NullSpaces<Scalar> spaces(pencil);
        for (Complex& pole : poles) {
            if (pole.imag() != 0) {
                settle(pole, spaces, is_bounded);
            } else if (is_bounded && pole.real() > 0) {
                pole.real(0);
            }
        }
        if (!is_bounded && !secular_ && zero_count > pencil.form.rigid_count) {
            const Column<Scalar> ones = Column<Scalar>::Ones(companion.rows());
            if (std::ssize(Elimination<Scalar>(companion, ones, ones).free_columns()) <
                zero_count - pencil.form.rigid_count) {
                secular_.emplace();
            }
        }
    }

    /// The pole that grows fastest, and how. If none does, any that causes a secular growth.
    std::pair<Complex, Instability> culprit() const {
        Complex worst;
        for (const Complex& pole : poles) {
            if (pole.real() > worst.real() && pole.imag() >= 0) {
                worst = pole;
            }
        }
        if (worst.real() > 0) {
            return {worst, worst.imag() == 0 ? Instability::divergence : Instability::flutter};
        }
        return {secular_.value_or(worst), secular_ ? Instability::secular : Instability::none};
    }

    /// Whether every pole but those at zero decays.
    bool decays() const {
        return std::all_of(poles.begin(), poles.end(), [](const Complex& pole) {
            return pole.real() < 0 || modulus(pole) == 0;
        });
    }

    /// The poles. A real part that is within its rounding error has been set to zero.
    Poles<Scalar> poles;
    Index zero_count = 0;

private:
    /// The poles around one in the upper half-plane. Its conjugate and its nearest neighbours share
    /// the finding, so that a pole of any multiplicity is examined once.
    struct Cluster {
        Complex centre;
        Complex mean;
        bool lacks_a_mode;
    };

    /// The error of a simple pole; see `nonzero_poles`.
    Scalar noise_at(const Scalar& size) const {
        const Scalar slowest = modulus(given_[static_cast<std::size_t>(zero_count)]);
        return rounding<Scalar>() * std::min<Scalar>(fastest_, 1000 * size * (size / slowest));
    }

    /// Puts a pole on the axis if it is within its error of it. Rounding splits a defective double
    /// pole by √ε but leaves the pair's mean accurate, so such a cluster is replaced by its mean.
    void settle(Complex& pole, NullSpaces<Scalar>& spaces, bool is_bounded) {
        const Scalar size = modulus(pole);
        const Scalar reach = 3 * geometric_mean(noise_at(size), size);
        Scalar gap = size;
        Scalar spread = 0;
        Eigen::Vector2<Scalar> sum(0, 0);
        Index count = 0;
        for (const Complex& other : given_) {
            if (const Scalar apart = distance(pole, other); apart <= reach) {
                spread = std::max(spread, apart);
                sum += Eigen::Vector2<Scalar>(other.real(), other.imag());
                ++count;
            } else {
                gap = std::min(gap, apart);
            }
        }
        bool lacks_a_mode = false;
        if (count > 1 && !is_bounded && abs(pole.real()) <= reach && reach < abs(pole.imag())) {
            const Complex upper(pole.real(), abs(pole.imag()));
            auto known =
                std::find_if(clusters_.begin(), clusters_.end(), [&](const Cluster& other) {
                    return distance(upper, other.centre) <= reach / 4;
                });
            if (known == clusters_.end()) {
                const Complex mean(sum[0] / static_cast<Scalar>(count),
                                   abs(sum[1]) / static_cast<Scalar>(count));
                const Index modes =
                    spaces.at(mean, count, 30 * (noise_at(size) + spread) / size).cols() / 2;
                known = clusters_.insert(known, {upper, mean, modes < count});
            }
            lacks_a_mode = known->lacks_a_mode;
            if (lacks_a_mode) {
                const Scalar height = known->mean.imag();
                pole = Complex(known->mean.real(), pole.imag() < 0 ? Scalar(-height) : height);
            }
        }
        const Scalar noise = is_bounded ? noise_at(size) : Scalar(noise_at(size) * size / gap);
        if (abs(pole.real()) <= std::min<Scalar>(noise, abs(pole.imag())) ||
            (is_bounded && pole.real() > 0)) {
            pole.real(0);
            if (lacks_a_mode && pole.imag() > 0) {
                secular_ = pole;
            }
        }
    }

    Poles<Scalar> given_;
    std::vector<Cluster> clusters_;
    Scalar fastest_ = 0;
    std::optional<Complex> secular_;
};

} // namespace routh::detail
