#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/affine_steps.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_exponential.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace routh {

struct Exact;

/// A function of time (s) that gives a number.
template <class Function, class Scalar>
concept TimeSignal = std::copy_constructible<Function> &&
    std::convertible_to<std::invoke_result_t<const Function&, const Scalar&>, Scalar>;

/// A function of time (s) that gives an Eigen vector.
template <class Function, class Scalar>
concept TimeVector = std::copy_constructible<Function> &&
    std::convertible_to<std::invoke_result_t<const Function&, const Scalar&>,
                        Eigen::VectorX<Scalar>>;

/// The linear system  M q'' + (C + G) q' + (K + N) q = f + Σ forcings(t),  whose conservative part
/// has the Lagrangian  L = ½ vᵀM v + ½ vᵀG q − ½ qᵀK q + f·q.
///
/// Any consistent units will do; for q in m, M is in kg, C and G in N s/m, K and N in N/m and f in
/// N. A system is an immutable value, cheap to copy and safe to share between threads. It is also
/// an Odeint system for the state x = (q, v).
///
/// In a result of `linearize`, a force is stored with the reactions of rolling and friction that it
/// causes. A system that is reduced from such a one refuses further forces.
///
/// Every function that takes a matrix or a vector throws `Error` if that has the wrong size, is not
/// finite, or lacks the symmetry stated. Asymmetry at the level of rounding is averaged away.
template <Real ScalarType, int N = Eigen::Dynamic>
class LinearLagrangian {
public:
    using Scalar = ScalarType;
    using Matrix = Eigen::Matrix<Scalar, N, N>;
    using Vector = Eigen::Vector<Scalar, N>;
    using DefaultMethod = Exact;
    static constexpr int size_at_compile_time = N;

    /// M q'' + K q = f, with M symmetric positive definite and K symmetric. M is factorised here,
    /// once.
    template <class Mass, class Stiffness, class Force>
    LinearLagrangian(const Eigen::EigenBase<Mass>& mass,
                     const Eigen::EigenBase<Stiffness>& stiffness,
                     const Eigen::EigenBase<Force>& force)
        : terms_(checked_terms(mass, stiffness, force, {})) {}

    /// The same with the force as a list of numbers.
    template <class Mass, class Stiffness>
    LinearLagrangian(const Eigen::EigenBase<Mass>& mass,
                     const Eigen::EigenBase<Stiffness>& stiffness,
                     std::initializer_list<Scalar> force)
        : LinearLagrangian(mass, stiffness, detail::as_vector(force)) {}

    /// M q'' + K q = 0.
    template <class Mass, class Stiffness>
    LinearLagrangian(const Eigen::EigenBase<Mass>& mass,
                     const Eigen::EigenBase<Stiffness>& stiffness)
        : LinearLagrangian(mass, stiffness, Vector::Zero(size_of(mass))) {}

    // There is no move, so that no system is ever left empty.
    LinearLagrangian(const LinearLagrangian&) = default;
    LinearLagrangian& operator=(const LinearLagrangian&) = default;
    ~LinearLagrangian() = default;

    /// A copy with the symmetric damping matrix C in place of the present one.
    template <class Derived>
    [[nodiscard]] LinearLagrangian with_damping(const Eigen::EigenBase<Derived>& damping) const {
        return with_matrix(&Terms::damping, "damping", damping, detail::Mirror::symmetric,
                           "give its skew part to with_gyroscopic, or use from_second_order");
    }

    /// A copy with the skew-symmetric gyroscopic matrix G in place of the present one.
    template <class Derived>
    [[nodiscard]] LinearLagrangian
    with_gyroscopic(const Eigen::EigenBase<Derived>& gyroscopic) const {
        return with_matrix(&Terms::gyroscopic, "gyroscopic", gyroscopic, detail::Mirror::skew,
                           "give its symmetric part to with_damping, or use from_second_order");
    }

    /// A copy with the skew-symmetric circulatory matrix N in place of the present one.
    template <class Derived>
    [[nodiscard]] LinearLagrangian
    with_circulatory(const Eigen::EigenBase<Derived>& circulatory) const {
        return with_matrix(&Terms::circulatory, "circulatory", circulatory, detail::Mirror::skew,
                           "add its symmetric part to the stiffness, or use from_second_order");
    }

    /// A copy with the constant force f in place of the present one.
    template <class Derived>
    [[nodiscard]] LinearLagrangian with_force(const Eigen::EigenBase<Derived>& force) const {
        const Vector checked = detail::checked_vector<Scalar, N>("force", force, size());
        return edited([&](Terms& terms) { terms.force = terms.inputs(checked); });
    }

    /// The same from a list of numbers.
    [[nodiscard]] LinearLagrangian with_force(std::initializer_list<Scalar> force) const {
        return with_force(detail::as_vector(force));
    }

    /// A copy with the further force `pattern · signal(t)`. List as `breakpoints` the times (s) at
    /// which the signal jumps, so that no method steps over a pulse. A signal that is not finite
    /// throws `Error` when it is evaluated.
    template <class Derived, TimeSignal<Scalar> Signal>
    [[nodiscard]] LinearLagrangian with_forcing(const Eigen::EigenBase<Derived>& pattern,
                                                Signal signal,
                                                const std::vector<Scalar>& breakpoints = {}) const {
        const Vector checked = detail::checked_vector<Scalar, N>("pattern", pattern, size());
        const std::vector<Scalar> times = detail::breakpoints_with(signal, breakpoints);
        return with_patterns(detail::forcing_of(detail::dense(checked), std::move(signal)), times);
    }

    /// A copy with the further force `force(t)`, a vector. Since that may push any coordinate,
    /// none stays cyclic. A result of the wrong size throws `Error` when it is evaluated.
    template <TimeVector<Scalar> Force>
    [[nodiscard]] LinearLagrangian with_forcing(Force force,
                                                const std::vector<Scalar>& breakpoints = {}) const {
        const auto write = [force = std::move(force), count = size()](const Scalar& time,
                                                                      Scalar* values) {
            detail::copy_forcing(force(time).eval(), time, count, values);
        };
        return with_patterns({detail::identity<Scalar>(size()), write}, breakpoints);
    }

    /// A copy with names for its coordinates, used in messages and files. Throws `Error` unless
    /// each coordinate has a name of its own.
    [[nodiscard]] LinearLagrangian with_names(const std::vector<std::string>& names) const {
        detail::require_names(names, size());
        auto terms = std::make_shared<Terms>(*terms_);
        terms->names = names;
        return LinearLagrangian(std::move(terms));
    }

    /// The number of coordinates.
    Eigen::Index size() const { return terms_->mass.rows(); }
    /// The mass matrix M.
    const Matrix& mass() const { return terms_->mass; }
    /// M, asked for as of any system.
    const Matrix& mass(const State<Scalar, N>& /*state*/, const Scalar& /*time*/ = 0) const {
        return mass();
    }
    /// The damping matrix C.
    const Matrix& damping() const { return terms_->damping; }
    /// The gyroscopic matrix G.
    const Matrix& gyroscopic() const { return terms_->gyroscopic; }
    /// The stiffness matrix K.
    const Matrix& stiffness() const { return terms_->stiffness; }
    /// The circulatory matrix N.
    const Matrix& circulatory() const { return terms_->circulatory; }
    /// The constant force f.
    const Vector& force() const { return terms_->force; }
    /// The coordinates' names; q0, q1, … unless given.
    const std::vector<std::string>& names() const { return terms_->names; }
    /// The times at which a forcing may jump, ascending.
    const std::vector<Scalar>& breakpoints() const { return terms_->breakpoints; }
    /// Whether C or G is not zero.
    bool depends_on_velocity() const { return terms_->has_velocity_terms; }
    /// Whether there is a forcing.
    bool depends_on_time() const { return !terms_->forcings.empty(); }

    /// f + Σ forcings(time). Throws `Error` if the time or a forcing is not finite.
    Vector force(const Scalar& time) const {
        detail::require_finite("time", time);
        Vector sum = terms_->force;
        for (const detail::Forcing<Scalar>& forcing : terms_->forcings) {
            detail::add_forcing(forcing, forcing.patterns, time, sum.data());
        }
        return sum;
    }

    /// Writes q'' without checks or allocation. `accelerations` is the checked form.
    EIGEN_ALWAYS_INLINE void accelerate(const Eigen::Map<const Vector>& q,
                                        const Eigen::Map<const Vector>& v, const Scalar& time,
                                        Eigen::Map<Vector> result) const {
        terms_->accelerate(q.data(), v.data(), time, result.data());
    }

    /// The three calls that Odeint's steppers make; see `Ode`.
    template <OdeintVector<Scalar> X, class... Rest>
    void operator()(const X& x, Rest&&... rest) const {
        ode (*this)(x, std::forward<Rest>(rest)...);
    }

private:
    using Terms = detail::Coefficients<Scalar, N>;
    friend struct detail::LinearAccess;

    explicit LinearLagrangian(std::shared_ptr<const Terms> terms) : terms_(std::move(terms)) {}

    template <class Mass>
    static Eigen::Index size_of(const Eigen::EigenBase<Mass>& mass) {
        if (mass.rows() != mass.cols()) {
            detail::fail("mass is ", mass.rows(), " x ", mass.cols(), "; give a square matrix");
        }
        if (N != Eigen::Dynamic && mass.rows() != N) {
            detail::fail("mass is ", mass.rows(), " x ", mass.rows(), "; give a ", N, " x ", N,
                         " matrix, or a system of dynamic size");
        }
        return mass.rows();
    }

    /// Without `names` the coordinates are numbered.
    template <class Mass, class Stiffness, class Force>
    static std::shared_ptr<const Terms> checked_terms(const Mass& mass, const Stiffness& stiffness,
                                                      const Force& force,
                                                      const std::vector<std::string>& names) {
        const Eigen::Index size = size_of(mass);
        return symmetric_terms(detail::checked_matrix<Scalar, N>("mass", mass, size),
                               detail::checked_matrix<Scalar, N>("stiffness", stiffness, size),
                               detail::checked_vector<Scalar, N>("force", force, size), names);
    }

    static std::shared_ptr<const Terms> symmetric_terms(const Matrix& mass, const Matrix& stiffness,
                                                        const Vector& force,
                                                        const std::vector<std::string>& names) {
        using detail::Mirror;
        const Matrix even_mass = detail::checked_mirror("mass", mass, Mirror::symmetric, mass,
                                                        "give the same number for both");
        const Matrix even_stiffness = detail::checked_mirror(
            "stiffness", stiffness, Mirror::symmetric, mass,
            "correct it, or use from_second_order if the forces are circulatory");
        const auto undamped = detail::filled<Matrix>(mass.rows(), mass.rows(), 0);
        return std::make_shared<Terms>(even_mass, undamped, even_stiffness, force, names);
    }

    template <class Edit>
    LinearLagrangian edited(const Edit& edit) const {
        auto terms = std::make_shared<Terms>(*terms_);
        edit(*terms);
        terms->solve_for_accelerations();
        return LinearLagrangian(std::move(terms));
    }

    template <class Derived>
    LinearLagrangian with_matrix(Matrix Terms::*member, const char* name,
                                 const Eigen::EigenBase<Derived>& given, detail::Mirror mirror,
                                 const char* remedy) const {
        const Matrix checked = detail::checked_mirror(
            name, detail::checked_matrix<Scalar, N>(name, given, size()), mirror, mass(), remedy);
        return edited([&](Terms& terms) { terms.*member = checked; });
    }

    LinearLagrangian with_patterns(const detail::Forcing<Scalar>& forcing,
                                   const std::vector<Scalar>& breakpoints) const {
        return edited([&](Terms& terms) {
            terms.forcings.push_back({terms.inputs(forcing.patterns), forcing.signals});
            detail::add_breakpoints(breakpoints, terms.breakpoints);
        });
    }

    std::shared_ptr<const Terms> terms_;
};

template <class Mass, class... Rest>
LinearLagrangian(const Eigen::EigenBase<Mass>&, const Rest&...)
    -> LinearLagrangian<typename Mass::Scalar, Mass::RowsAtCompileTime>;

template <class Mass, class Stiffness>
LinearLagrangian(const Eigen::EigenBase<Mass>&, const Eigen::EigenBase<Stiffness>&,
                 std::initializer_list<typename Mass::Scalar>)
    -> LinearLagrangian<typename Mass::Scalar, Mass::RowsAtCompileTime>;

/// M q'' + D q' + S q = 0 for any D and S, which are split as D = C + G and S = K + N. A part that
/// is only the rounding of the other is dropped. Add a force by `with_force`. Throws as
/// `LinearLagrangian` does.
template <class Mass, class D, class S>
LinearLagrangian<typename Mass::Scalar, Mass::RowsAtCompileTime>
from_second_order(const Eigen::EigenBase<Mass>& mass, const Eigen::EigenBase<D>& damping,
                  const Eigen::EigenBase<S>& stiffness) {
    using Scalar = typename Mass::Scalar;
    using detail::Mirror;
    using detail::significant_part;
    constexpr int size = Mass::RowsAtCompileTime;
    const auto d = detail::checked_matrix<Scalar, size>("damping", damping, mass.rows());
    const auto s = detail::checked_matrix<Scalar, size>("stiffness", stiffness, mass.rows());
    return LinearLagrangian<Scalar, size>(mass, significant_part(s, Mirror::symmetric))
        .with_circulatory(significant_part(s, Mirror::skew))
        .with_damping(significant_part(d, Mirror::symmetric))
        .with_gyroscopic(significant_part(d, Mirror::skew));
}

namespace detail {

/// A `LinearLagrangian`, or a class derived from one.
template <class System>
concept DenseLinear =
    std::derived_from<System,
                      LinearLagrangian<typename System::Scalar, System::size_at_compile_time>>;

template <Real Scalar, int N>
const Coefficients<Scalar, N>& terms_of(const LinearLagrangian<Scalar, N>& system) {
    return *LinearAccess::shared(system);
}

template <Real Scalar, int N>
struct AffineTerms<LinearLagrangian<Scalar, N>> {
    /// The equations for x = (q, v), without any forcing.
    static FirstOrder<Scalar> first_order(const LinearLagrangian<Scalar, N>& system) {
        const Coefficients<Scalar, N>& terms = terms_of(system);
        return first_order_form(dense(terms.by_position), dense(terms.by_velocity),
                                dense(terms.unforced));
    }
};

} // namespace detail
} // namespace routh

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh {
extern template class LinearLagrangian<double>;
} // namespace routh
#endif

#include <routh/detail/epilogue.hpp>
