#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <cstring>
#include <type_traits>

// The compiler's own vector of one register, or a single number where there is none. It compiles
// much faster than Eigen's expressions on fixed arrays.

namespace routh::detail {

template <Real Scalar>
struct PacketOf {
    using Type = Scalar;
};

#if defined(__GNUC__) && defined(EIGEN_VECTORIZE) && EIGEN_MAX_STATIC_ALIGN_BYTES > 0
template <>
struct PacketOf<double> {
    using Type = double __attribute__((vector_size(EIGEN_IDEAL_MAX_ALIGN_BYTES)));
};

template <>
struct PacketOf<float> {
    using Type = float __attribute__((vector_size(EIGEN_IDEAL_MAX_ALIGN_BYTES)));
};
#endif

/// The packet that begins at `entries`, which need not be aligned.
template <Real Scalar>
EIGEN_ALWAYS_INLINE typename PacketOf<Scalar>::Type load_packet(const Scalar* entries) {
    if constexpr (std::is_same_v<typename PacketOf<Scalar>::Type, Scalar>) {
        return *entries;
    } else {
        typename PacketOf<Scalar>::Type packet;
        std::memcpy(&packet, entries, sizeof packet);
        return packet;
    }
}

template <Real Scalar>
EIGEN_ALWAYS_INLINE void store_packet(typename PacketOf<Scalar>::Type packet, Scalar* entries) {
    if constexpr (std::is_same_v<typename PacketOf<Scalar>::Type, Scalar>) {
        *entries = packet;
    } else {
        std::memcpy(entries, &packet, sizeof packet);
    }
}

} // namespace routh::detail
