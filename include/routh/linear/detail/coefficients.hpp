#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/linear/detail/input_map.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/large_products.hpp>
#include <routh/numerics/small_inverse.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// What is known of a system's rigid modes beyond what its matrices show.
template <Real Scalar>
struct Rigidity {
    /// If the user has declared their count: the zero level at which `Elimination` finds so many.
    std::optional<Scalar> zero_level;
    /// If the system stands for a larger one: how many modes the rounding of that leaves in doubt.
    Index doubtful_count = 0;
};

/// What the copies of one `LinearLagrangian` share.
template <Real Scalar, int N>
struct Coefficients {
    using Matrix = Eigen::Matrix<Scalar, N, N>;
    using Vector = Eigen::Vector<Scalar, N>;
    /// Whether plain loops over the matrices, which the compiler can unroll, are the fastest way.
    static constexpr bool is_small = N != Eigen::Dynamic && N <= 8;

    Coefficients() = default;

    /// M q'' + C q' + K q = f, for finite, symmetric matrices. Throws `Error` unless M is positive
    /// definite. Without `labels` the coordinates are numbered.
    Coefficients(const Matrix& m, const Matrix& c, const Matrix& k, const Vector& f,
                 std::vector<std::string> labels)
        : mass(m), damping(c), gyroscopic(filled<Matrix>(m.rows(), m.rows(), 0)), stiffness(k),
          circulatory(gyroscopic), force(f), names(std::move(labels)) {
        invert_mass();
        if (names.empty()) {
            names = default_names(m.rows());
        }
        solve_for_accelerations();
    }

    /// Sets `inverse_mass`. A refusal is in terms of `names`, if there are any.
    void invert_mass() {
        if constexpr (is_small) {
            if (invert_definite(mass, inverse_mass)) {
                return;
            }
        }
        inverse_mass = copy_as<Matrix>(sized_inverse_of_mass<N>(dense(mass), names));
    }

    /// Derives the members below `inverse_mass` from those above it.
    void solve_for_accelerations() {
        has_velocity_terms = !all_zero(damping) || !all_zero(gyroscopic);
        has_further_terms = has_velocity_terms || !forcings.empty();
        by_position = against(stiffness, circulatory);
        by_velocity = has_velocity_terms ? against(damping, gyroscopic) : damping;
        if constexpr (is_small) {
            unforced = filled<Vector>(N, 1, 0);
            add_response(inverse_mass, force.data(), unforced.data());
        } else {
            unforced = copy_as<Vector>(response_to(dense(force)));
        }
        if (!all_finite(by_position) || (has_velocity_terms && !all_finite(by_velocity)) ||
            !all_finite(unforced)) {
            fail("the accelerations overflow the scalar type, because the mass is so small beside "
                 "the stiffness, damping or force; choose other units or a wider type");
        }
        by_signal.clear();
        for (const Forcing<Scalar>& forcing : forcings) {
            by_signal.push_back(response_to(forcing.patterns));
        }
    }

    /// M⁻¹ forces.
    Dense<Scalar> response_to(const Dense<Scalar>& forces) const {
        if constexpr (N == Eigen::Dynamic) {
            return sized_product<N>(inverse_mass, forces);
        } else {
            return sized_product<N>(dense(inverse_mass), forces);
        }
    }

    /// −M⁻¹ (symmetric + skew).
    Matrix against(const Matrix& symmetric, const Matrix& skew) const {
        if constexpr (is_small) {
            Matrix result;
            for (Index j = 0; j < N; ++j) {
                for (Index i = 0; i < N; ++i) {
                    Scalar entry = 0;
                    for (Index k = 0; k < N; ++k) {
                        entry -= inverse_mass(i, k) * (symmetric(k, j) + skew(k, j));
                    }
                    result(i, j) = entry;
                }
            }
            return result;
        } else {
            return copy_as<Matrix>(
                response_to(scaled(Scalar(-1), plus(dense(symmetric), dense(skew)))));
        }
    }

    /// Writes q''.
    EIGEN_ALWAYS_INLINE void accelerate(const Scalar* q, const Scalar* v, const Scalar& time,
                                        Scalar* result) const {
        for (Index i = 0; i < unforced.size(); ++i) {
            result[i] = unforced[i];
        }
        add_response(by_position, q, result);
        if (has_further_terms) {
            add_further_terms(v, time, result);
        }
    }

    /// A small system is summed entry by entry, so that a stepper's state can stay in registers.
    EIGEN_ALWAYS_INLINE static void add_response(const Matrix& matrix, const Scalar* x,
                                                 Scalar* sum) {
        if constexpr (!is_small) {
            Eigen::Map<Vector>(sum, matrix.rows()).noalias() +=
                matrix * Eigen::Map<const Vector>(x, matrix.rows());
        } else {
            for (Index i = 0; i < N; ++i) {
                Scalar entry = sum[i];
                for (Index j = 0; j < N; ++j) {
                    entry += matrix(i, j) * x[j];
                }
                sum[i] = entry;
            }
        }
    }

    EIGEN_DONT_INLINE void add_further_terms(const Scalar* v, Scalar time, Scalar* sum) const {
        if (has_velocity_terms) {
            add_response(by_velocity, v, sum);
        }
        for (std::size_t i = 0; i < forcings.size(); ++i) {
            add_forcing(forcings[i], by_signal[i], time, sum);
        }
    }

    /// K + N.
    Dense<Scalar> restoring() const { return plus(dense(stiffness), dense(circulatory)); }

    /// Whether every normal mode moves by itself, in the absence of a forcing.
    bool decouples() const { return !has_velocity_terms && all_zero(circulatory); }

    Matrix mass;
    Matrix damping;
    Matrix gyroscopic;
    Matrix stiffness;
    Matrix circulatory;
    Rigidity<Scalar> rigidity;
    Vector force;
    std::vector<Forcing<Scalar>> forcings;
    std::vector<Scalar> breakpoints;
    std::vector<std::string> names;
    /// `force` and `forcings` have been through it already.
    InputMap<Scalar> inputs;
    Matrix inverse_mass;

    // q'' = unforced + by_position q + by_velocity v + Σ by_signal u(t)
    Vector unforced;
    Matrix by_position;
    Matrix by_velocity;
    std::vector<Dense<Scalar>> by_signal;
    bool has_velocity_terms = false;
    /// Whether there are velocity terms or a forcing, so that the common case takes one branch.
    bool has_further_terms = false;
};

/// The constant force, then every forcing's patterns, side by side.
template <Real Scalar, int N>
Dense<Scalar> load_patterns(const Coefficients<Scalar, N>& terms) {
    Index count = 1;
    for (const Forcing<Scalar>& forcing : terms.forcings) {
        count += forcing.patterns.cols();
    }
    Dense<Scalar> loads = zeros<Scalar>(terms.force.size(), count);
    Scalar* next = std::copy_n(terms.force.data(), terms.force.size(), loads.data());
    for (const Forcing<Scalar>& forcing : terms.forcings) {
        next = std::copy_n(forcing.patterns.data(), forcing.patterns.size(), next);
    }
    return loads;
}

/// Gives the library access to the private members of `LinearLagrangian`.
struct LinearAccess {
    template <class System>
    static const auto& shared(const System& system) {
        return system.terms_;
    }

    /// The system of terms that need no further check.
    template <class System>
    static System adopt(std::shared_ptr<const typename System::Terms> terms) {
        return System(std::move(terms));
    }

    /// M q'' + K q = f with names, so that a refusal of the mass can use them.
    template <class System>
    static System
    named(const typename System::Matrix& mass, const typename System::Matrix& stiffness,
          const typename System::Vector& force, const std::vector<std::string>& names) {
        return System(System::checked_terms(mass, stiffness, force, names));
    }

    /// From terms that are known to be sound, up to their `inverse_mass`.
    template <class System, class Terms>
    static System unchecked(std::shared_ptr<Terms> terms) {
        terms->solve_for_accelerations();
        return System(std::shared_ptr<const Terms>(std::move(terms)));
    }

    template <class System, class Edit>
    static System edited(const System& system, const Edit& edit) {
        return system.edited(edit);
    }
};

} // namespace routh::detail
