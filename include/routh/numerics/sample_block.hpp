#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <array>
#include <cstddef>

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
    SampleBlock() = default;

    // Not `Constant`: Eigen fills that through memory, with narrow stores that stall the wide load
    // after them.
    explicit SampleBlock(const Scalar& offset) : low_(Half::Ones() * offset), high_(low_) {}

    EIGEN_ALWAYS_INLINE void read(const Scalar* samples) {
        low_ = Eigen::Map<const Half>(samples);
        high_ = Eigen::Map<const Half>(samples + half);
    }

    /// Adds factor · samples, in two halves that are small enough for GCC to inline at -O2.
    EIGEN_ALWAYS_INLINE void add(const Scalar& factor, const Scalar* samples) {
        low_ += Eigen::Map<const Half>(samples) * factor;
        high_ += Eigen::Map<const Half>(samples + half) * factor;
    }

    /// Adds Σ_j factors[j · stride] · block j, for `count` blocks that follow each other in memory.
    EIGEN_ALWAYS_INLINE void add_products(const Scalar* factors, Index stride, Index count,
                                          const Scalar* blocks) {
        for (Index j = 0; j < count; ++j) {
            add(factors[j * stride], blocks + j * sample_block);
        }
    }

    /// The same with the factors from a row of a matrix.
    EIGEN_ALWAYS_INLINE void add_row_times(const Dense<Scalar>& matrix, Index row,
                                           const Scalar* blocks) {
        add_products(matrix.data() + row, matrix.rows(), matrix.cols(), blocks);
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

/// So many blocks of `double` fill eight vector registers. That many independent sums keep two
/// multiply-add units busy.
inline constexpr Index tile_blocks = EIGEN_MAX_STATIC_ALIGN_BYTES >= 64   ? 4
                                     : EIGEN_MAX_STATIC_ALIGN_BYTES >= 32 ? 2
                                                                          : 1;
inline constexpr Index sample_tile = tile_blocks * sample_block;

/// `tile_blocks` successive blocks.
template <Real Scalar>
class SampleTile {
public:
    /// Sets every block to the same samples.
    EIGEN_ALWAYS_INLINE explicit SampleTile(const SampleBlock<Scalar>& first) {
#pragma GCC unroll 4
        for (SampleBlock<Scalar>& block : blocks_) {
            block = first;
        }
    }

    /// Adds factor · samples, for a whole tile of samples.
    EIGEN_ALWAYS_INLINE void add(const Scalar& factor, const Scalar* samples) {
#pragma GCC unroll 4
        for (SampleBlock<Scalar>& block : blocks_) {
            block.add(factor, samples);
            samples += sample_block;
        }
    }

    /// Adds factors[b] · samples to block b, for one block of samples.
    EIGEN_ALWAYS_INLINE void add_multiples(const Scalar* factors, const Scalar* samples) {
#pragma GCC unroll 4
        for (SampleBlock<Scalar>& block : blocks_) {
            block.add(*factors++, samples);
        }
    }

    /// Writes the blocks that hold the first `count` samples.
    EIGEN_ALWAYS_INLINE void write(Scalar* out, Index count) const {
        Index first = 0;
#pragma GCC unroll 4
        for (const SampleBlock<Scalar>& block : blocks_) {
            if (first < count) {
                block.write(out + first);
            }
            first += sample_block;
        }
    }

private:
    std::array<SampleBlock<Scalar>, static_cast<std::size_t>(tile_blocks)> blocks_;
};

} // namespace routh::detail
