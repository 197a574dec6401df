#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/lazy.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>
#include <routh/sparse/detail/symmetric_checks.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh {

struct GeneralizedAlpha;

namespace detail {

struct SparseAccess;

/// The matrices of a `SparseLagrangian`, and how they are to be treated.
struct SparseTerms {
    using Shared = std::shared_ptr<const Sparse>;

    Shared mass;
    Shared stiffness;
    Shared damping;
    Shared gyroscopic = damping;
    Shared circulatory = damping;
    Factoriser factoriser = nullptr;
    /// The number of rigid modes, if the user has declared it.
    std::optional<Index> rigid_count = std::nullopt;
};

/// What the copies of one `SparseLagrangian` share, with what is found of it on first use.
struct SparseMatrices : SparseTerms {
    explicit SparseMatrices(SparseTerms terms)
        : SparseTerms(std::move(terms)), velocity_terms(sum_of(damping, gyroscopic)),
          position_terms(sum_of(stiffness, circulatory)) {}

    /// C + G and K + N.
    Shared velocity_terms;
    Shared position_terms;
    /// The shapes of the rigid modes, and how many modes are in doubt.
    struct RigidModes {
        Eigen::MatrixXd shapes;
        Index doubtful_count = 0;
    };
    Lazy<RigidModes> rigid_modes;
    Lazy<std::shared_ptr<const EliminationTree>> ordering;
    Lazy<std::optional<Cholesky>> mass_factor;

    /// Whether G = N = 0.
    bool is_symmetric() const { return gyroscopic->nonZeros() + circulatory->nonZeros() == 0; }

    /// For any sum of the matrices.
    ROUTH_ENGINE
    const std::shared_ptr<const EliminationTree>& tree() const;

    std::optional<Cholesky> factorise(const Sparse& sum) const {
        return factoriser ? factoriser(sum) : cholesky_of(tree(), sum);
    }

    /// The size of each coordinate's terms in s² M + s (C + G) + K + N at |s| = `rate`, in the unit
    /// of the diagonal.
    ROUTH_ENGINE
    Eigen::VectorXd term_sizes(double rate) const;

    /// Solves with the sum of a symmetric and a skew matrix. It is empty unless the symmetric one
    /// is definite, which is also what lets the sum be factorised without pivoting.
    ROUTH_ENGINE
    SparseSolver solver_of(const Sparse& symmetric, const Sparse& skew) const;

private:
    static Shared sum_of(const Shared& symmetric, const Shared& skew) {
        return skew->nonZeros() == 0 ? symmetric : std::make_shared<Sparse>(*symmetric + *skew);
    }
};

} // namespace detail

/// The large linear system  M q'' + (C + G) q' + (K + N) q = f + Σ forcings(t),  with sparse
/// matrices of `double`. M may be singular, but not negative. It is an immutable value, in the
/// units of a `LinearLagrangian`, and each function throws as its namesake there does.
class SparseLagrangian {
public:
    using Scalar = double;
    using Matrix = Eigen::SparseMatrix<double>;
    using Vector = Eigen::VectorXd;
    using DefaultMethod = GeneralizedAlpha;
    static constexpr int size_at_compile_time = Eigen::Dynamic;

    /// M q'' + K q = 0. Each matrix has both of its triangles.
    SparseLagrangian(const Matrix& mass, const Matrix& stiffness)
        : matrices_(std::make_shared<detail::SparseMatrices>(Terms{
              checked("mass", mass, mass.rows()), checked("stiffness", stiffness, mass.rows()),
              std::make_shared<Matrix>(mass.rows(), mass.rows())})),
          loads_(std::make_shared<Loads>(Loads{Vector::Zero(mass.rows())})),
          names_(std::make_shared<Names>(detail::default_names(mass.rows()))) {
        if (const auto culprit = detail::negative_coordinate(this->mass())) {
            detail::fail("mass is not positive: some motion of coordinate ", *culprit,
                         " has a negative kinetic energy; check the signs and sizes in its row");
        }
    }

    /// The same from any Eigen expressions, of which the zeros are left out.
    template <detail::AnyEigen Mass, detail::AnyEigen Stiffness>
    SparseLagrangian(const Mass& mass, const Stiffness& stiffness)
        : SparseLagrangian(detail::as_sparse(mass), detail::as_sparse(stiffness)) {}

    /// M q'' + K q = f.
    template <class Mass = Matrix, class Stiffness = Matrix, class Derived>
    SparseLagrangian(const Mass& mass, const Stiffness& stiffness,
                     const Eigen::EigenBase<Derived>& force)
        : SparseLagrangian(SparseLagrangian(mass, stiffness).with_force(force)) {}

    // There is no move, so that no system is ever left empty.
    SparseLagrangian(const SparseLagrangian&) = default;
    SparseLagrangian& operator=(const SparseLagrangian&) = default;
    ~SparseLagrangian() = default;

    /// A copy with the damping matrix C in place of the present one.
    [[nodiscard]] SparseLagrangian with_damping(const Matrix& damping) const {
        return with(&Terms::damping, checked("damping", damping, size()));
    }

    /// The same from any Eigen expression.
    template <detail::AnyEigen Damping>
    [[nodiscard]] SparseLagrangian with_damping(const Damping& damping) const {
        return with_damping(detail::as_sparse(damping));
    }

    /// A copy with the skew-symmetric gyroscopic matrix G in place of the present one.
    [[nodiscard]] SparseLagrangian with_gyroscopic(const Matrix& gyroscopic) const {
        return with(&Terms::gyroscopic, checked_skew("gyroscopic", gyroscopic));
    }

    /// The same from any Eigen expression.
    template <detail::AnyEigen Gyroscopic>
    [[nodiscard]] SparseLagrangian with_gyroscopic(const Gyroscopic& gyroscopic) const {
        return with_gyroscopic(detail::as_sparse(gyroscopic));
    }

    /// A copy with the skew-symmetric circulatory matrix N in place of the present one.
    [[nodiscard]] SparseLagrangian with_circulatory(const Matrix& circulatory) const {
        return with(&Terms::circulatory, checked_skew("circulatory", circulatory));
    }

    /// The same from any Eigen expression.
    template <detail::AnyEigen Circulatory>
    [[nodiscard]] SparseLagrangian with_circulatory(const Circulatory& circulatory) const {
        return with_circulatory(detail::as_sparse(circulatory));
    }

    /// A copy with the constant force f in place of the present one.
    template <class Derived>
    [[nodiscard]] SparseLagrangian with_force(const Eigen::EigenBase<Derived>& force) const {
        Loads loads = *loads_;
        loads.force = detail::checked_vector<double, Eigen::Dynamic>("force", force, size());
        return with(std::move(loads));
    }

    /// A copy with the further force `pattern · signal(t)`, which jumps at the `breakpoints` (s).
    template <class Derived, TimeSignal<double> Signal>
    [[nodiscard]] SparseLagrangian with_forcing(const Eigen::EigenBase<Derived>& pattern,
                                                Signal signal,
                                                const std::vector<double>& breakpoints = {}) const {
        Loads loads = *loads_;
        detail::add_breakpoints(detail::breakpoints_with(signal, breakpoints), loads.breakpoints);
        loads.forcings.push_back(detail::forcing_of<double>(
            detail::checked_vector<double, Eigen::Dynamic>("pattern", pattern, size()),
            std::move(signal)));
        return with(std::move(loads));
    }

    /// A copy with names for its coordinates.
    [[nodiscard]] SparseLagrangian with_names(const std::vector<std::string>& names) const {
        detail::require_names(names, size());
        SparseLagrangian copy = *this;
        copy.names_ = std::make_shared<Names>(names);
        return copy;
    }

    /// The number of coordinates.
    Eigen::Index size() const { return mass().rows(); }
    /// The mass matrix M.
    const Matrix& mass() const { return *matrices_->mass; }
    /// The damping matrix C.
    const Matrix& damping() const { return *matrices_->damping; }
    /// The stiffness matrix K.
    const Matrix& stiffness() const { return *matrices_->stiffness; }
    /// The gyroscopic matrix G.
    const Matrix& gyroscopic() const { return *matrices_->gyroscopic; }
    /// The circulatory matrix N.
    const Matrix& circulatory() const { return *matrices_->circulatory; }
    /// The constant force f.
    const Vector& force() const { return loads_->force; }
    /// The coordinates' names; q0, q1, … unless given.
    const std::vector<std::string>& names() const { return *names_; }
    /// The times at which a forcing may jump, ascending.
    const std::vector<double>& breakpoints() const { return loads_->breakpoints; }
    /// Whether C or G is not zero.
    bool depends_on_velocity() const { return matrices_->velocity_terms->nonZeros() > 0; }
    /// Whether there is a forcing.
    bool depends_on_time() const { return !loads_->forcings.empty(); }

    /// f + Σ forcings(time).
    Vector force(double time) const {
        detail::require_finite("time", time);
        Vector sum = force();
        for (const detail::Forcing<double>& forcing : loads_->forcings) {
            detail::add_forcing(forcing, forcing.patterns, time, sum.data());
        }
        return sum;
    }

    /// Writes q''. M is factorised on the first call, which throws `Error` if it is singular.
    ROUTH_DECL void accelerate(const Eigen::Map<const Vector>& q, const Eigen::Map<const Vector>& v,
                               double time, Eigen::Map<Vector> result) const;

private:
    friend struct detail::SparseAccess;
    using Names = std::vector<std::string>;
    using Terms = detail::SparseTerms;

    struct Loads {
        Vector force;
        std::vector<detail::Forcing<double>> forcings = {};
        std::vector<double> breakpoints = {};
    };

    static std::shared_ptr<const Matrix> checked(const char* name, const Matrix& matrix,
                                                 Eigen::Index size) {
        return std::make_shared<Matrix>(detail::checked_symmetric(name, matrix, size));
    }

    std::shared_ptr<const Matrix> checked_skew(const char* name, const Matrix& matrix) const {
        return std::make_shared<Matrix>(detail::checked_skew(name, matrix, mass()));
    }

    SparseLagrangian with(Loads loads) const {
        SparseLagrangian copy = *this;
        copy.loads_ = std::make_shared<Loads>(std::move(loads));
        return copy;
    }

    template <class Member>
    SparseLagrangian with(Member Terms::*member, Member value) const {
        Terms terms = static_cast<const Terms&>(*matrices_);
        terms.*member = std::move(value);
        SparseLagrangian copy = *this;
        copy.matrices_ = std::make_shared<detail::SparseMatrices>(std::move(terms));
        return copy;
    }

    std::shared_ptr<const detail::SparseMatrices> matrices_;
    std::shared_ptr<const Loads> loads_;
    std::shared_ptr<const Names> names_;
};

namespace detail {

/// The library's way into a `SparseLagrangian`.
struct SparseAccess {
    static const SparseMatrices& matrices(const SparseLagrangian& system) {
        return *system.matrices_;
    }

    static const std::vector<Forcing<double>>& forcings(const SparseLagrangian& system) {
        return system.loads_->forcings;
    }

    static SparseLagrangian with_loads(const SparseLagrangian& system, const Eigen::VectorXd& force,
                                       const std::vector<Forcing<double>>& forcings,
                                       const std::vector<double>& breakpoints) {
        return system.with({force, forcings, breakpoints});
    }

    static SparseLagrangian with_factoriser(const SparseLagrangian& system, Factoriser factoriser) {
        return system.with(&SparseTerms::factoriser, std::move(factoriser));
    }

    static SparseLagrangian with_rigid_count(const SparseLagrangian& system, Index count) {
        return system.with(&SparseTerms::rigid_count, std::optional(count));
    }

    /// The system without G and N.
    static SparseLagrangian symmetric_part(const SparseLagrangian& system) {
        if (system.matrices_->is_symmetric()) {
            return system;
        }
        const SparseTerms::Shared none = std::make_shared<Sparse>(system.size(), system.size());
        return system.with(&SparseTerms::gyroscopic, none).with(&SparseTerms::circulatory, none);
    }
};

} // namespace detail

/// T = ½ vᵀM v, in J. These three throw `Error` if the state has the wrong size or is not finite.
ROUTH_DECL double kinetic_energy(const SparseLagrangian& system, const State<double>& state,
                                 double /*time*/ = 0);

/// U = ½ qᵀK q − f·q, in J.
ROUTH_DECL double potential_energy(const SparseLagrangian& system, const State<double>& state,
                                   double /*time*/ = 0);

/// T + U, in J.
inline double energy(const SparseLagrangian& system, const State<double>& state,
                     double /*time*/ = 0) {
    return kinetic_energy(system, state) + potential_energy(system, state);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/sparse_lagrangian.ipp>
#endif

#include <routh/detail/epilogue.hpp>
