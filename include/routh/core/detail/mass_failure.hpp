#pragma once

#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/regular_solve.hpp>

#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

inline constexpr const char* singular_mass_remedy =
    "either a motion has no kinetic energy, or the coordinates are singular there, as an azimuth "
    "is on its axis; use ones that are regular";

/// Solves M x = b with pivoting, after `solve_definite` has failed. Throws `SimulationError`,
/// naming the coordinates, if M is singular or a number is not finite.
template <Real Scalar>
void solve_mass_or_stop(const Scalar* lower, Scalar* b, const Scalar& time, const Scalar* q,
                        const Scalar* v, const std::vector<std::string>& names) {
    const Index size = std::ssize(names);
    std::vector<Scalar> row_sums(names.size(), Scalar(0));
    const std::vector<Scalar> ones(names.size(), Scalar(1));
    add_product(from_triangle(lower, size), ones.data(), row_sums.data());
    std::vector<Index> culprits = non_finite<Scalar>(b, row_sums.data(), size);
    if (culprits.empty()) {
        culprits = solve_regular(lower, b, size);
        if (!culprits.empty()) {
            stop_at(time, q, v, names, culprits, "the mass matrix is singular in",
                    singular_mass_remedy);
        }
        culprits = non_finite<Scalar>(b, b, size);
    }
    if (!culprits.empty()) {
        stop_at(time, q, v, names, culprits, "NaN or infinity has entered the equation of",
                "check the roots, logarithms, divisions and forces in it at that state");
    }
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template void solve_mass_or_stop(const double*, double*, const double&, const double*,
                                        const double*, const std::vector<std::string>&);
} // namespace routh::detail
#endif
