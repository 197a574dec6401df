#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// The exact motion is computed, and stored columns are padded, in blocks of this many samples, so
/// that vector stores are aligned and need no remainder loop.
inline constexpr Index sample_block = 16;

constexpr Index whole_blocks(Index samples) {
    return (samples + sample_block - 1) / sample_block * sample_block;
}

/// A sum for each of `sample_block` successive samples, which stays in vector registers.
template <Real Scalar>
class SampleBlock {
public:
    // Not `Constant`: Eigen fills that through memory, with narrow stores that stall the wide load
    // after them.
    explicit SampleBlock(const Scalar& offset) : low_(Half::Ones() * offset), high_(low_) {}

    /// Adds factor · samples, in two halves that are small enough for GCC to inline at -O2.
    EIGEN_ALWAYS_INLINE void add(const Scalar& factor, const Scalar* samples) {
        low_ += Eigen::Map<const Half>(samples) * factor;
        high_ += Eigen::Map<const Half>(samples + half) * factor;
    }

    /// Adds Σ_j matrix(row, j) · block j, for blocks that follow each other in memory.
    EIGEN_ALWAYS_INLINE void add_row_times(const Dense<Scalar>& matrix, Index row,
                                           const Scalar* blocks) {
        for (Index j = 0; j < matrix.cols(); ++j) {
            add(matrix(row, j), blocks + j * sample_block);
        }
    }

    EIGEN_ALWAYS_INLINE void write(Scalar* out) const {
        Eigen::Map<Half>{out} = low_;
        Eigen::Map<Half>{out + half} = high_;
    }

    Scalar total() const { return low_.sum() + high_.sum(); }

private:
    static constexpr int half = sample_block / 2;
    using Half = Eigen::Array<Scalar, half, 1>;
    Half low_;
    Half high_;
};

} // namespace routh::detail
