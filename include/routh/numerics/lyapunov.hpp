#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/triangular_form.hpp>

#include <algorithm>
#include <complex>
#include <concepts>
#include <optional>
#include <vector>

namespace routh::detail {

/// x' = a x + b w and y = c x. The rounding of each entry of b and c is in proportion to its entry
/// of `b_sizes` or `c_sizes`.
template <std::floating_point Scalar>
struct NoisySystem {
    Dense<Scalar> a;
    Dense<Scalar> b;
    Dense<Scalar> c;
    Dense<Scalar> b_sizes;
    Dense<Scalar> c_sizes;
};

/// The stationary covariance of y = C x for x' = A x + B w, where w is white with E[w wᵀ] = I δ(t).
///
/// The poles that do not decay are split off from the Schur form first. An output that does not
/// depend on them has a covariance, by Bartels and Stewart's method on the rest. (Solving for the
/// whole state, as is usual, would fail on a free body even if only its springs are asked about.)
template <std::floating_point Scalar>
class StationaryCovariance {
public:
    using Form = TriangularForm<Scalar>;
    using Complex = typename Form::Complex;
    using Matrix = typename Form::Matrix;

    /// A pole that does not decay, that the noise excites and that an output sees.
    struct Obstacle {
        Index output;
        /// It is exactly imaginary, or zero, if it is so to rounding.
        Complex pole;
    };

    explicit StationaryCovariance(const NoisySystem<Scalar>& system)
        : form_(system.a), t_(form_.triangle()), b_(form_.rows_changed(system.b)),
          c_(form_.columns_changed(system.c)), b_sizes_(zeros<Scalar>(b_.rows(), b_.cols())),
          c_sizes_(zeros<Scalar>(c_.rows(), c_.cols())) {
        for (Index i = 0; i < t_.rows(); ++i) {
            (decays(i) ? stable_ : lasting_).push_back(i);
        }
        if (!lasting_.empty()) {
            measure_sizes(system);
            decouple();
        }
    }

    /// The first output without a variance, and the pole that contributes most to it.
    std::optional<Obstacle> obstacle() const {
        const Scalar slowest = slowest_rate();
        std::optional<Obstacle> found;
        Scalar strongest = 0;
        for (const Index k : lasting_) {
            const Scalar offset = std::max(abs(t_(k, k)), slowest) / 1000;
            const Column<Scalar> seen = lasting_gains(t_(k, k) + offset);
            for (Index o = 0; o < (found ? found->output + 1 : seen.size()); ++o) {
                if (seen[o] > 0 && (!found || o < found->output || seen[o] * offset > strongest)) {
                    found = Obstacle{o, form_.eigenvalue(k)};
                    strongest = seen[o] * offset;
                }
            }
        }
        return found;
    }

    /// C P Cᵀ, if there is no obstacle.
    Dense<Scalar> outputs() const {
        const Matrix p = stable_covariance();
        auto cp = filled<Matrix>(c_.rows(), c_.cols(), 0);
        Dense<Scalar> result = zeros<Scalar>(c_.rows(), c_.rows());
        for (const Index j : stable_) {
            for (const Index k : stable_) {
                for (Index o = 0; o < c_.rows(); ++o) {
                    cp(o, j) += c_(o, k) * p(k, j);
                }
            }
            for (Index o = 0; o < c_.rows(); ++o) {
                for (Index i = 0; i <= o; ++i) {
                    result(i, o) += (cp(i, j) * std::conj(c_(o, j))).real();
                    result(o, i) = result(i, o);
                }
            }
        }
        for (Index o = 0; o < c_.rows(); ++o) {
            result(o, o) = std::max<Scalar>(result(o, o), 0);
        }
        return result;
    }

private:
    bool decays(Index i) const { return form_.side(i) == Form::Side::stable; }

    /// The least |s| of the poles that are not zero, or 1 if there is none.
    Scalar slowest_rate() const {
        Scalar slowest = 0;
        for (Index i = 0; i < t_.rows(); ++i) {
            const Scalar rate = abs(form_.eigenvalue(i));
            slowest = rate > 0 && (slowest == 0 || rate < slowest) ? rate : slowest;
        }
        return slowest == 0 ? 1 : slowest;
    }

    /// The change of basis spreads each entry's rounding over its block.
    void measure_sizes(const NoisySystem<Scalar>& system) {
        for (const auto& block : form_.blocks()) {
            for (Index k = 0; const Index state : block.states) {
                const Scalar scale = block.scales[k++];
                for (Index i = block.first; i < block.first + block.scales.size(); ++i) {
                    for (Index j = 0; j < b_.cols(); ++j) {
                        b_sizes_(i, j) = std::max(b_sizes_(i, j), system.b_sizes(state, j) / scale);
                    }
                    for (Index o = 0; o < c_.rows(); ++o) {
                        c_sizes_(o, i) = std::max(c_sizes_(o, i), system.c_sizes(o, state) * scale);
                    }
                }
            }
        }
    }

    /// Removes each entry of T that joins a stable pole to a lasting one, by the similarity
    /// x_i = x̃_i + factor · x̃_j. In this order no entry that was removed comes back.
    void decouple() {
        for (Index j = 0; j < t_.cols(); ++j) {
            for (Index i = j; i-- > 0;) {
                if (decays(i) != decays(j) && t_(i, j) != Complex(0)) {
                    shear(i, j, t_(i, j) / (t_(j, j) - t_(i, i)));
                }
            }
        }
    }

    void shear(Index i, Index j, Complex factor) {
        for (Index k = 0; k < i; ++k) {
            t_(k, j) += t_(k, i) * factor;
        }
        for (Index k = j + 1; k < t_.cols(); ++k) {
            t_(i, k) -= factor * t_(j, k);
        }
        t_(i, j) = 0;
        for (Index k = 0; k < b_.cols(); ++k) {
            b_(i, k) -= factor * b_(j, k);
            b_sizes_(i, k) += abs(factor) * b_sizes_(j, k);
        }
        for (Index o = 0; o < c_.rows(); ++o) {
            c_(o, j) += c_(o, i) * factor;
            c_sizes_(o, j) += c_sizes_(o, i) * abs(factor);
        }
    }

    /// For each output, the largest |C (s − T)⁻¹ B| of the lasting poles over the inputs. It is 0
    /// where its terms cancel.
    Column<Scalar> lasting_gains(Complex s) const {
        const Scalar noise = 1000 * rounding<Scalar>();
        Column<Scalar> gains = zeros<Scalar>(c_.rows());
        for (Index input = 0; input < b_.cols(); ++input) {
            auto x = columns_as<Matrix>(b_, input, 1);
            auto sizes = columns_as<Column<Scalar>>(b_sizes_, input, 1);
            for (auto j = lasting_.rbegin(); j != lasting_.rend(); ++j) {
                x(*j) /= s - t_(*j, *j);
                sizes[*j] /= abs(s - t_(*j, *j));
                for (auto i = j + 1; i != lasting_.rend(); ++i) {
                    x(*i) += t_(*i, *j) * x(*j);
                    sizes[*i] += abs(t_(*i, *j)) * sizes[*j];
                }
            }
            for (Index o = 0; o < c_.rows(); ++o) {
                Complex sum = 0;
                Scalar terms = 0;
                for (const Index j : lasting_) {
                    sum += c_(o, j) * x(j);
                    terms += c_sizes_(o, j) * abs(x(j)) + abs(c_(o, j)) * sizes[j];
                }
                gains[o] = std::max(gains[o], abs(sum) > noise * terms ? abs(sum) : 0);
            }
        }
        return gains;
    }

    /// Solves T P + P Tᴴ + B Bᴴ = 0 among the stable poles, from the last column to the first.
    Matrix stable_covariance() const {
        auto p = filled<Matrix>(t_.rows(), t_.rows(), 0);
        for (std::size_t place = stable_.size(); place-- > 0;) {
            const Index j = stable_[place];
            const auto add = [&](const Complex* x, Index count, Complex factor) {
                for (Index i = 0; factor != Complex(0) && i < count; ++i) {
                    p(i, j) += x[i] * factor;
                }
            };
            for (Index k = 0; k < b_.cols(); ++k) {
                add(column_of(b_, k), p.rows(), std::conj(b_(j, k)));
            }
            for (Index k = j + 1; k < p.cols(); ++k) {
                add(column_of(p, k), p.rows(), std::conj(t_(j, k)));
            }
            for (Index i = p.rows(); i-- > 0;) {
                p(i, j) = decays(i) ? -p(i, j) / (t_(i, i) + std::conj(t_(j, j))) : 0;
                add(column_of(t_, i), i, p(i, j));
            }
        }
        return p;
    }

    Form form_;
    Matrix t_;
    Matrix b_;
    Matrix c_;
    Dense<Scalar> b_sizes_;
    Dense<Scalar> c_sizes_;
    std::vector<Index> stable_;
    std::vector<Index> lasting_;
};

} // namespace routh::detail
