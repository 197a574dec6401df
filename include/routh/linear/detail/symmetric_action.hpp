#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <type_traits>

namespace routh::detail {

/// What a symmetric argument A does to some vectors X. A may be any Eigen expression, and a sparse
/// or diagonal one is never made dense.
template <Real Scalar>
struct SymmetricAction {
    /// Throws if A X is not finite, or differs from AᵀX.
    template <class Derived>
    SymmetricAction(const char* name, const Eigen::EigenBase<Derived>& given,
                    const Dense<Scalar>& x) {
        const Derived& matrix = given.derived();
        if constexpr (std::derived_from<Derived, Eigen::DiagonalBase<Derived>>) {
            values = matrix * x;
            magnitudes = absolute(values);
        } else if constexpr (requires { matrix.toDense(); }) {
            apply(name, matrix.eval(), x);
        } else if constexpr (requires { matrix.matrix().toDense(); }) {
            // A sparse matrix's selfadjointView.
            apply(name, std::remove_cvref_t<decltype(matrix.matrix().eval())>(matrix), x);
        } else {
            apply(name, Dense<Scalar>(evaluated<Scalar>(given)), x);
        }
        if (!all_finite(values)) {
            fail(name, " has an entry that is not finite, or overflows; give finite numbers");
        }
    }

    /// A X and |A||X|.
    Dense<Scalar> values;
    Dense<Scalar> magnitudes;

private:
    template <class Plain>
    void apply(const char* name, const Plain& matrix, const Dense<Scalar>& x) {
        values = matrix * x;
        magnitudes = matrix.cwiseAbs() * absolute(x);
        // By the work along each vector, since a row of mere rounding need not be symmetric.
        const Dense<Scalar> skew = values - Dense<Scalar>(matrix.transpose() * x);
        const Scalar margin = std::max(static_cast<Scalar>(tolerance::given), rounding<Scalar>());
        if (skew.cwiseProduct(x).cwiseAbs().sum() >
            margin * magnitudes.cwiseProduct(x).cwiseAbs().sum()) {
            fail(name, " is not symmetric; give both triangles, with the same numbers");
        }
    }
};

} // namespace routh::detail
