#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/inverse_iteration.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/linear/detail/modes/pencil_inverse.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <optional>
#include <type_traits>
#include <vector>

namespace routh::detail {

/// `Pencil::null_space` at many poles, in n³ steps for them all rather than for each.
template <Real Scalar>
class NullSpaces {
public:
    using Complex = std::complex<Scalar>;

    explicit NullSpaces(const Pencil<Scalar>& pencil)
        : pencil_(pencil), size_(pencil.modal.damping.rows()),
          is_diagonal_(is_diagonal(pencil.modal.damping) && is_diagonal(pencil.modal.stiffness)) {}

    /// The basis may end after `enough` complex dimensions.
    Dense<Scalar> at(const Complex& s, Index enough,
                     const Scalar& tolerance = Pencil<Scalar>::resolution()) {
        // Up to this size an elimination for each pole is as fast.
        constexpr Index largest_eliminated = 12;
        if (size_ <= largest_eliminated) {
            return pencil_.null_space(s, tolerance);
        }
        if (is_diagonal_) {
            return uncoupled(s, tolerance);
        }
        Dense<Scalar> basis = zeros<Scalar>(2 * size_, 0);
        if constexpr (std::floating_point<Scalar>) {
            if (modulus(s) > 0 && inverse_near(modulus(s)).is_usable()) {
                const Dense<Scalar> found =
                    InverseIteration<Scalar>(pencil_, inverse_near(modulus(s)), s)
                        .null_vectors(tolerance, enough);
                for (Index j = 0; j < found.cols(); ++j) {
                    Pencil<Scalar>::extend(basis, found.col(j));
                }
            }
        }
        return basis.cols() > 0 ? basis : pencil_.null_space(s, tolerance);
    }

private:
    /// Boost's numbers have no complex arithmetic, and so no such inverse.
    using Inverse = PencilInverse<std::conditional_t<std::floating_point<Scalar>, Scalar, double>>;

    static bool is_diagonal(const Dense<Scalar>& matrix) {
        for (Index j = 0; j < matrix.cols(); ++j) {
            const IndexSpan span = nonzero_span(column_of(matrix, j), matrix.rows());
            if (span.first < span.end && (span.first != j || span.end != j + 1)) {
                return false;
            }
        }
        return true;
    }

    /// The normal modes whose own equation s solves, or else the one that it comes nearest to.
    Dense<Scalar> uncoupled(const Complex& s, const Scalar& tolerance) const {
        const Scalar a = s.real();
        const Scalar b = s.imag();
        const Scalar rate = modulus(s);
        Column<Scalar> misses = zeros<Scalar>(size_);
        for (Index j = 0; j < size_; ++j) {
            const Scalar& c = pencil_.modal.damping(j, j);
            const Scalar& k = pencil_.modal.stiffness(j, j);
            const Scalar terms = rate * (rate + abs(c)) + 2 * abs(k);
            const Complex value(a * a - b * b + a * c + k, b * (2 * a + c));
            misses[j] = terms > 0 ? Scalar(modulus(value) / terms) : Scalar(0);
        }
        const Scalar limit = std::max<Scalar>(tolerance, misses.minCoeff());
        std::vector<Index> modes;
        for (Index j = 0; j < size_; ++j) {
            if (!(misses[j] > limit)) {
                modes.push_back(j);
            }
        }
        Dense<Scalar> basis = zeros<Scalar>(2 * size_, 2 * std::ssize(modes));
        Index column = 0;
        for (const Index mode : modes) {
            basis(mode, column++) = 1;
            basis(size_ + mode, column++) = 1;
        }
        return basis;
    }

    /// Poles are asked for by ascending modulus, so a new band begins at this one.
    const Inverse& inverse_near(const Scalar& size) requires std::floating_point<Scalar> {
        if (!inverse_ || !inverse_->covers(size)) {
            inverse_.emplace(pencil_, size * (Inverse::band - 1));
        }
        return *inverse_;
    }

    const Pencil<Scalar>& pencil_;
    Index size_;
    bool is_diagonal_;
    std::optional<Inverse> inverse_;
};

/// The poles of a system, in groups of equal ones, each with the basis of `Pencil::null_space`.
template <Real Scalar>
struct Eigenspaces {
    /// The poles must be by ascending modulus.
    Eigenspaces(const Pencil<Scalar>& pencil, const Poles<Scalar>& poles) {
        NullSpaces<Scalar> spaces(pencil);
        Poles<Scalar> leaders;
        const auto group_of = [&leaders](const std::complex<Scalar>& pole) {
            const Scalar reach = Pencil<Scalar>::resolution() * modulus(pole) / 4;
            std::size_t group = 0;
            while (group < leaders.size() && distance(pole, leaders[group]) > reach) {
                ++group;
            }
            return group;
        };
        for (const std::complex<Scalar>& pole : poles) {
            if (groups.emplace_back(group_of(pole)) < leaders.size()) {
                continue;
            }
            const std::size_t mirrored = group_of({pole.real(), -pole.imag()});
            bases.push_back(mirrored < leaders.size() ? conjugate(bases[mirrored])
                                                      : spaces.at(pole, std::ssize(poles)));
            leaders.push_back(pole);
        }
    }

    std::vector<Dense<Scalar>> bases;
    /// For each pole, the index of its basis.
    std::vector<std::size_t> groups;

private:
    static Dense<Scalar> conjugate(Dense<Scalar> basis) {
        for (Index j = 0; j < basis.cols(); ++j) {
            for (Index i = basis.rows() / 2; i < basis.rows(); ++i) {
                basis(i, j) = 0 - basis(i, j);
            }
        }
        return basis;
    }
};

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template class NullSpaces<double>;
extern template struct Eigenspaces<double>;
} // namespace routh::detail
#endif
