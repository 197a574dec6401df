#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/dense.hpp>

#include <array>
#include <cstddef>

namespace routh::detail {

/// A sum for each of `sample_block` successive samples, which stays in vector registers.
template <Real Scalar>
class SampleBlock {
public:
    EIGEN_ALWAYS_INLINE explicit SampleBlock(const Scalar& offset) {
#pragma GCC unroll 16
        for (std::size_t lane = 0; lane < count; ++lane) {
            sums_[lane] = offset;
        }
    }

    EIGEN_ALWAYS_INLINE void add(const Scalar& factor, const Scalar* samples) {
#pragma GCC unroll 16
        for (std::size_t lane = 0; lane < count; ++lane) {
            sums_[lane] += factor * samples[lane];
        }
    }

    /// Adds Σ_j matrix(row, j) · block j, for blocks that follow each other in memory.
    EIGEN_ALWAYS_INLINE void add_row_times(const Dense<Scalar>& matrix, Index row,
                                           const Scalar* blocks) {
        for (Index j = 0; j < matrix.cols(); ++j) {
            add(matrix(row, j), blocks + j * sample_block);
        }
    }

    EIGEN_ALWAYS_INLINE void write(Scalar* out) const {
#pragma GCC unroll 16
        for (std::size_t lane = 0; lane < count; ++lane) {
            out[lane] = sums_[lane];
        }
    }

private:
    static constexpr auto count = static_cast<std::size_t>(sample_block);
    std::array<Scalar, count> sums_;
};

} // namespace routh::detail
