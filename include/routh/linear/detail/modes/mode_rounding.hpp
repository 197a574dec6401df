#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace routh::detail {

/// What a verdict of stability adds to its reason while a mode is in doubt.
inline constexpr const char* doubt_remark =
    "; but the rounding of the stiffness leaves in doubt which modes are rigid";

/// Tells rigid modes from flexible ones, by what the rounding of K could do to each.
///
/// An error of one unit in the last place of K's entries moves ω² = wᵀK w by up to ε |w|ᵀ|K||w|. A
/// mode is *marginal* if ω² is within `rounding` of those terms. It is *isolated* if ω² and that
/// error are both far below the flexible modes that strain the same springs. The rigid modes of a
/// free structure are both. The first mode of a clamped beam with one very short element is
/// marginal too, but lies just below the second.
template <Real Scalar>
class ModeRounding {
public:
    /// From each mode's wᵀK w, the shapes W with WᵀM W = I, and |K||W|.
    ModeRounding(Column<Scalar> squares, const Dense<Scalar>& shapes, const Dense<Scalar>& reach)
        : squares_(std::move(squares)), magnitudes_(squares_), nearness_(zeros<Scalar>(size())) {
        const auto terms = [&](Index j, Index k) {
            Scalar sum = 0;
            for (Index i = 0; i < shapes.rows(); ++i) {
                sum += abs(column_of(shapes, j)[i]) * column_of(reach, k)[i];
            }
            return sum;
        };
        for (Index j = 0; j < size(); ++j) {
            magnitudes_[j] = terms(j, j);
        }
        for (Index j = 0; j < size(); ++j) {
            for (Index k = 0; k < size() && is_marginal(j) && magnitudes_[j] > 0; ++k) {
                if (!is_marginal(k)) {
                    const Scalar overlap =
                        terms(j, k) / geometric_mean(magnitudes_[j], magnitudes_[k]);
                    const Scalar height = std::max<Scalar>(abs(squares_[j]), last_digit(j));
                    nearness_[j] =
                        std::max<Scalar>(nearness_[j], overlap * height / abs(squares_[k]));
                }
            }
        }
    }

    Index size() const { return squares_.size(); }
    const Scalar& square(Index mode) const { return squares_[mode]; }

    /// |ω²| as a fraction of its terms.
    Scalar share(Index mode) const {
        return squares_[mode] == 0 ? Scalar(0) : Scalar(abs(squares_[mode]) / magnitudes_[mode]);
    }

    bool is_marginal(Index mode) const { return is_rounding(squares_[mode], magnitudes_[mode]); }

    /// Whether the last digit of K could explain all of ω².
    bool is_lost(Index mode) const { return abs(squares_[mode]) <= last_digit(mode); }

    /// The marginal modes, but for those that are positive, not lost and not isolated.
    std::vector<Index> rigid_modes() const {
        std::vector<Index> rigid;
        for (Index j = 0; j < size(); ++j) {
            if (is_marginal(j) && (is_isolated(j) || squares_[j] <= last_digit(j))) {
                rigid.push_back(j);
            }
        }
        return rigid;
    }

    /// Whether the mode may be rigid or flexible, whichever it is taken for.
    bool is_in_doubt(Index mode) const {
        // What the assembly of a free structure in full precision leaves, in last digits.
        constexpr int assembly_error = 4;
        return is_marginal(mode) &&
               (!is_isolated(mode) || abs(squares_[mode]) > assembly_error * last_digit(mode));
    }

    /// Whether some marginal mode is anything but plainly rigid.
    bool has_close_call() const {
        const std::vector<Index> all = indices(size());
        return std::any_of(all.begin(), all.end(), [this](Index j) {
            return is_in_doubt(j) || (is_marginal(j) && !is_lost(j));
        });
    }

    /// How many of the modes may be rigid or flexible.
    Index doubtful_count() const {
        Index count = 0;
        for (Index j = 0; j < size(); ++j) {
            count += is_in_doubt(j) ? 1 : 0;
        }
        return count;
    }

    /// The same, given the ω² that are reported for them: one that is not zero is also in doubt if
    /// it is marginal. Once the user has declared the rigid modes, only the others that have no
    /// digit left count.
    Index doubtful_count(const Column<Scalar>& reported, bool is_declared) const {
        Index count = 0;
        for (Index j = 0; j < size(); ++j) {
            const bool is_unfounded =
                reported[j] != 0 && (is_declared ? is_lost(j) : is_marginal(j));
            count += is_unfounded || (!is_declared && is_in_doubt(j)) ? 1 : 0;
        }
        return count;
    }

private:
    Scalar last_digit(Index mode) const { return epsilon<Scalar>() * magnitudes_[mode]; }

    bool is_isolated(Index mode) const {
        return nearness_[mode] <= static_cast<Scalar>(tolerance::distinct);
    }

    Column<Scalar> squares_;
    /// |w|ᵀ|K||w|.
    Column<Scalar> magnitudes_;
    /// Of a marginal mode: the largest ratio of its ω² to a flexible one's, times their overlap.
    Column<Scalar> nearness_;
};

} // namespace routh::detail
