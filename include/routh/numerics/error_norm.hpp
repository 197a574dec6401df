#pragma once

#include <routh/core/scalar.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// The norm by which the adaptive methods judge a step's local error e of x = (q, v):
///
///     max_i |e_i| / (tolerance · (size_i + s_i))
///
/// The method gives size_i, the present size of that entry. The floor s_i is the size of all
/// positions (or all rates) so far, converted into entry i's unit by the weights, and at most 1.
template <Real Scalar>
class ErrorNorm {
public:
    /// `weights` has √M_ii for each coordinate. Without it all weigh the same.
    explicit ErrorNorm(const Scalar& tolerance, std::vector<Scalar> weights = {})
        : tolerance_(tolerance), weights_(std::move(weights)) {}

    const Scalar& tolerance() const { return tolerance_; }

    /// Raises the floors to a position and a rate that a coordinate has reached.
    void note(Index coordinate, const Scalar& position, const Scalar& rate) {
        positions_.note(position, weight(coordinate));
        rates_.note(rate, weight(coordinate));
    }

    /// For the 2 · `count` entries of e, with size_i = `size_of(i)`. A NaN counts as infinite.
    template <class Size>
    Scalar operator()(const Scalar* error, Index count, const Size& size_of) const {
        Scalar worst = 0;
        for (Index i = 0; i < 2 * count; ++i) {
            const Scalar floor =
                i < count ? positions_.floor(weight(i)) : rates_.floor(weight(i - count));
            const Scalar share = abs(error[i]) / (size_of(i) + floor);
            worst = share >= 0 ? std::max(worst, share) : std::numeric_limits<Scalar>::infinity();
        }
        return worst / tolerance_;
    }

private:
    /// The largest entry so far, as it is and times √mass.
    struct Peak {
        void note(const Scalar& value, const Scalar& weight) {
            plain = std::max<Scalar>(plain, abs(value));
            weighted = std::max<Scalar>(weighted, abs(value) * weight);
        }

        Scalar floor(const Scalar& weight) const {
            const Scalar limit = plain == 0 ? Scalar(1) : std::min(plain, Scalar(1));
            return weighted > 0 && weighted < limit * weight ? Scalar(weighted / weight) : limit;
        }

        Scalar plain = 0;
        Scalar weighted = 0;
    };

    Scalar weight(Index coordinate) const {
        return weights_.empty() ? Scalar(1) : weights_[static_cast<std::size_t>(coordinate)];
    }

    Scalar tolerance_;
    std::vector<Scalar> weights_;
    Peak positions_;
    Peak rates_;
};

} // namespace routh::detail
