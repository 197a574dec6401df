#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/packet.hpp>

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

    EIGEN_ALWAYS_INLINE explicit SampleBlock(const Scalar& offset) {
#pragma GCC unroll 8
        for (Packet& packet : packets_) {
            packet = offset - Packet{};
        }
    }

    EIGEN_ALWAYS_INLINE void read(const Scalar* samples) {
#pragma GCC unroll 8
        for (Packet& packet : packets_) {
            packet = load_packet(samples);
            samples += width;
        }
    }

    /// Adds factor · samples.
    EIGEN_ALWAYS_INLINE void add(Scalar factor, const Scalar* samples) {
#pragma GCC unroll 8
        for (Packet& packet : packets_) {
            packet += load_packet(samples) * factor;
            samples += width;
        }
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
#pragma GCC unroll 8
        for (const Packet& packet : packets_) {
            store_packet(packet, out);
            out += width;
        }
    }

private:
    using Packet = typename PacketOf<Scalar>::Type;
    static constexpr std::size_t width = sizeof(Packet) / sizeof(Scalar);
    std::array<Packet, static_cast<std::size_t>(sample_block) / width> packets_;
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
