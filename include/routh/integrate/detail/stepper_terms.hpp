#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/mass_failure.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/numerics/packed_ldlt.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

// What routh's own steppers ask of a system beyond its accelerations.

namespace routh::detail {

/// Keeps a mass matrix, and solves with it without allocating.
template <Real Scalar>
class MassSolver {
public:
    /// From the lower triangle.
    void set(const Scalar* lower, Index size) {
        lower_.assign(lower, lower + triangle_size(size));
        size_ = size;
    }

    /// Overwrites b with M⁻¹ b. The other arguments are for the error if that cannot be done.
    void solve(Scalar* b, const Scalar& time, const Scalar* q, const Scalar* v,
               const std::vector<std::string>& names) {
        if (lower_.empty()) {
            return;
        }
        factors_ = lower_;
        solution_.assign(b, b + size_);
        if (solve_definite<Eigen::Dynamic>(factors_.data(), solution_.data(), size_) &&
            all_finite(solution_)) {
            std::copy(solution_.begin(), solution_.end(), b);
        } else {
            solve_mass_or_stop(lower_.data(), b, time, q, v, names);
        }
    }

    /// Overwrites each column b of a matrix with M⁻¹ b.
    void solve_columns(Eigen::MatrixX<Scalar>& columns, const Scalar& time, const Scalar* q,
                       const Scalar* v, const std::vector<std::string>& names) {
        for (Index j = 0; j < columns.cols(); ++j) {
            solve(columns.data() + j * size_, time, q, v, names);
        }
    }

private:
    Index size_ = 0;
    /// Empty for the identity.
    std::vector<Scalar> lower_;
    std::vector<Scalar> factors_;
    std::vector<Scalar> solution_;
};

/// p, p' and ∂p/∂v at a state.
template <Real Scalar>
struct CanonicalTerms {
    Eigen::VectorX<Scalar> momenta;
    Eigen::VectorX<Scalar> forces;
    MassSolver<Scalar> mass;
};

/// The Jacobian [∂a/∂q, ∂a/∂v, ∂a/∂t] at a state, and a workspace for the solves with M.
template <Real Scalar>
struct Slopes {
    Eigen::MatrixX<Scalar> columns;
    MassSolver<Scalar> mass;
};

/// Specialised for each kind of system that has `canonical` or `slopes` to give.
template <class System>
struct StepperTerms {};

template <GeneratedSystem System>
struct StepperTerms<System> {
    static constexpr Index size = System::size_at_compile_time;

    static void canonical(const System& system, const double* q, const double* v, double time,
                          CanonicalTerms<double>& terms) {
        const auto outputs = system.canonical_terms(q, v, time);
        std::copy_n(outputs.data(), size, terms.momenta.data());
        std::copy_n(outputs.data() + size, size, terms.forces.data());
        terms.mass.set(outputs.data() + 2 * size, size);
    }

    static void slopes(const System& system, const double* q, const double* v, double time,
                       const double* a, Slopes<double>& terms) {
        std::copy_n(system.residual_slopes(q, v, time, a).data(), terms.columns.size(),
                    terms.columns.data());
        terms.mass.set(system.forces_and_mass(q, v, time).data() + size, size);
        terms.mass.solve_columns(terms.columns, time, q, v, system.names());
    }
};

/// Specialised for the steppers that take only some kinds of system. `check<System>()` stops the
/// compiler with the reason; its result's type says whether the system fits.
template <class Stepper>
struct StepperFit {
    template <class System>
    static std::true_type check();
};

/// The system in what Odeint hands to a stepper: itself, an adaptor, or `std::ref` of either.
template <class Wrapped>
const auto& unwrapped(const Wrapped& wrapped) {
    if constexpr (requires { wrapped.system(); }) {
        return wrapped.system();
    } else if constexpr (requires { wrapped.get(); }) {
        return unwrapped(wrapped.get());
    } else {
        return wrapped;
    }
}

/// The time at which to evaluate that system, for a time of the stepper's.
template <class Wrapped, Real Scalar>
Scalar system_time(const Wrapped& wrapped, const Scalar& time) {
    if constexpr (requires { wrapped.time(time); }) {
        return wrapped.time(time);
    } else {
        return time;
    }
}

/// −1 if the system's time runs against the stepper's, and otherwise 1.
template <Real Scalar, class Wrapped>
Scalar time_direction(const Wrapped& wrapped) {
    if constexpr (requires { wrapped.direction(); }) {
        return wrapped.direction();
    } else {
        return 1;
    }
}

} // namespace routh::detail
