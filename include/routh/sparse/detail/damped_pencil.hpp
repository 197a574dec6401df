#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/sparse/detail/clear_rigid_modes.hpp>
#include <routh/sparse/detail/ordered_schur.hpp>
#include <routh/sparse/detail/shifted_solve.hpp>
#include <routh/sparse/detail/shifted_stiffness.hpp>
#include <routh/sparse/detail/sparse_solves.hpp>
#include <routh/sparse/response.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace routh::detail {

/// Q(s) = s² M + s D + S, with D = C + G and S = K + N, in its first-order form for the state
/// (q, v). The metric is the energy, qᴴK q + vᴴM v, which has no unit of a coordinate in it, and in
/// which lightly damped modes are nearly orthogonal.
///
/// The poles at zero are taken out exactly: q is kept orthogonal to the rigid modes, and the
/// conserved momenta are kept at zero, as they are in every other mode.
template <class Number = double>
class DampedPencil {
public:
    using Vector = Eigen::VectorX<Number>;
    using Matrix = Eigen::MatrixX<Number>;

    explicit DampedPencil(const SparseLagrangian& given)
        : system(given), matrices(SparseAccess::matrices(system)), rigid(system.size(), 0),
          masses_(system.mass().diagonal()), drag_(matrices.velocity_terms->transpose()),
          inertia_(mass_metric(system)), springs_(system.stiffness()) {
        if (matrices.rigid_count.value_or(0) > 0 || !factorise_if_held()) {
            prepare_free_or_unstable();
        }
    }

    Index size() const { return system.size(); }

    /// A real shift at which Q is safely regular, and which is small beside the flexible modes.
    double least_shift() const { return least_shift_; }

    /// The stiffness in the metric: K, with enough of M to make it definite.
    const Sparse& springs() const { return springs_; }

    /// The inverted operator, whose eigenvalues are 1/(s − `shift`). It is empty if Q cannot be
    /// factorised accurately there.
    template <class Scalar>
    std::function<void(const Scalar*, Scalar*)> inverse_at(const Scalar& shift) const {
        using Column = Eigen::VectorX<Scalar>;
        auto solver = solver_at(shift);
        if (!solver) {
            return nullptr;
        }
        return [this, shift, solve = std::move(solver), state = Column(2 * size()),
                load = Column(size())](const Scalar* given, Scalar* result) mutable {
            const Index n = size();
            if (rigid.cols() > 0) {
                std::copy_n(given, 2 * n, state.data());
                remove_rigid(state.data());
                given = state.data();
            }
            // x = −Q⁻¹(M (v + σ q) + D q) and y = q + σ x.
            const Eigen::Map<const Column> q(given, n);
            const Eigen::Map<const Column> v(given + n, n);
            Eigen::Map<Column> x(result, n);
            Eigen::Map<Column> y(result + n, n);
            y = v + shift * q;
            transposed_product(system.mass(), y.data(), x.data());
            transposed_product(drag_, given, load.data());
            load = -load - x;
            x = solve(load);
            y = q + shift * x;
            for (Index i = 0; i < n; ++i) {
                y[i] = masses_[i] > 0 ? y[i] : 0;
            }
            remove_rigid(result);
        };
    }

    /// Writes the metric times a state.
    template <class Scalar>
    void weigh(const Scalar* state, Scalar* result) const {
        transposed_product(springs_, state, result);
        transposed_product(inertia_, state + size(), result + size());
    }

    /// A state with about the same energy in every mode.
    Vector noise(Index seed) const {
        Vector state(2 * size());
        state.head(size()) = factor_.backward(uniform_noise(size(), 2 * seed));
        state.tail(size()) = uniform_noise(size(), 2 * seed + 1);
        for (Index i = 0; i < size(); ++i) {
            state[size() + i] *= masses_[i] > 0 ? 1 / std::sqrt(masses_[i]) : 0;
        }
        remove_rigid(state.data());
        return state;
    }

    /// Z ZᵀM x: the part of x along the rigid modes.
    template <class Column>
    Column rigid_part(const Column& x) const {
        Column part = Column::Zero(size());
        for (Index j = 0; j < rigid.cols(); ++j) {
            part += rigid.col(j) * momenta_.col(j).dot(x);
        }
        return part;
    }

    /// The shape in an eigenvector, which has the rigid part only in its velocity.
    template <class Column>
    Column shape_of(const Column& state, const typename Column::Scalar& pole) const {
        return state.head(size()) + rigid_part(Column(state.tail(size()))) / pole;
    }

    const SparseLagrangian& system;
    const SparseMatrices& matrices;
    /// Z: the null space of S, orthonormal in M.
    Matrix rigid;

private:
    /// Whether K is plainly definite. The last pivot of a large free structure may pass for sound,
    /// so inverse iteration looks for a motion whose energy is near the rounding of its terms.
    bool factorise_if_held() {
        std::optional<Cholesky> factor = matrices.factorise(springs_);
        if (!factor) {
            return false;
        }
        const Vector diagonal = springs_.diagonal();
        Vector x = uniform_noise(size(), 0).cwiseQuotient(diagonal.cwiseSqrt());
        for (int round = 0; round < 2; ++round) {
            x = factor->solve(x.cwiseProduct(diagonal));
            x /= std::sqrt(x.cwiseAbs2().dot(diagonal));
        }
        factor_ = std::move(*factor);
        return x.dot(springs_ * x) > 10 * rounding<double>();
    }

    /// Sets the rigid modes, and makes the metric definite. Returns the size of N on the rigid
    /// modes of K.
    double find_rigid() {
        factor_ = {};
        const ShiftedStiffness shifted(system);
        if (!matrices.rigid_count && system.circulatory().nonZeros() == 0) {
            if (std::optional<Matrix> clear = clear_rigid_modes<Matrix>(system, shifted)) {
                rigid = std::move(*clear);
                springs_ -= shifted.shift * system.mass();
                factor_ = shifted.factor;
                return 0;
            }
        }
        using Modes = Structure<SparseLagrangian>;
        rigid = Modes::free_shapes(system);
        const double circulation =
            on_shapes(system.circulatory(), Modes::rigid_shapes(system)).norm();
        // The shift itself may leave a diverging mode with next to no energy.
        springs_ += (circulation - 4 * shifted.shift) * system.mass();
        factor_ = matrices.factorise(springs_).value_or(shifted.factor);
        return circulation;
    }

    void prepare_free_or_unstable() {
        const double circulation = find_rigid();
        momenta_ = system.mass() * rigid;
        leftover_ = product(transposed(rigid), compensated_product(system.stiffness(), rigid));
        const Matrix damping = on_shapes(*matrices.velocity_terms, rigid);
        double typical = ShiftedStiffness::typical_square(system);
        if (system.stiffness().nonZeros() == 0 && circulation + damping.norm() > 0) {
            typical = circulation + damping.squaredNorm();
        }
        find_conserved(typical);
        // The shift must outweigh the stiffness that rounding has left to the rigid modes.
        least_shift_ = std::sqrt(
            std::max({1e-12 * typical, 100 * leftover_.norm(), 1e-4 * lowest_flexible_square()}));
    }

    static Matrix on_shapes(const Sparse& matrix, const Matrix& shapes) {
        return product(transposed(shapes), Matrix(matrix * shapes));
    }

    /// |ω²| of about the lowest mode that is not rigid, by inverse iteration; or 0.
    double lowest_flexible_square() const {
        if (rigid.cols() >= (masses_.array() > 0).count()) {
            return 0;
        }
        Vector x = noise(0).head(size());
        for (int round = 0; round < 2; ++round) {
            x = factor_.solve(system.mass() * x);
            x -= rigid_part(x);
            x /= std::sqrt(x.dot(system.mass() * x));
        }
        const double square = std::abs(x.dot(system.stiffness() * x));
        // With a singular M nothing may be left but rounding, and that has no mass.
        return square < 1e6 * ShiftedStiffness::typical_square(system) ? square : 0;
    }

    /// The momentum zᵀ(M v + D q) is conserved for each rigid z with zᵀD Z = 0. The damped ones are
    /// taken out in rounds, so that a strong damper does not hide a weak one on another body.
    void find_conserved(double typical) {
        // C = β K is as far from vanishing on a declared rigid mode as K is.
        const double springs = on_shapes(system.stiffness().cwiseAbs(), absolute(rigid)).norm();
        const double level =
            rounding<double>() + (springs > 0 ? 2 * leftover_.norm() / springs : 0);
        drifts_ = rigid;
        for (Index count = -1; count != drifts_.cols();) {
            count = drifts_.cols();
            const Matrix damping = on_shapes(*matrices.velocity_terms, drifts_);
            const double noise = std::max(
                {level * on_shapes(drag_.cwiseAbs(), absolute(drifts_)).norm(),
                 tolerance::solved * damping.norm(), tolerance::solved * std::sqrt(typical)});
            const Matrix range = spanning_columns(damping, count, noise);
            const Matrix rest = identity<Number>(count) - product(range, transposed(range));
            drifts_ = product(drifts_, spanning_columns(rest, count - range.cols(), 0));
        }
        drift_momenta_ = system.mass() * drifts_;
        drift_drags_ = drag_ * drifts_;
    }

    template <class Scalar>
    void remove_rigid(Scalar* state) const {
        Eigen::Map<Eigen::VectorX<Scalar>> q(state, size());
        Eigen::Map<Eigen::VectorX<Scalar>> v(state + size(), size());
        for (Index j = 0; j < rigid.cols(); ++j) {
            q -= rigid.col(j) * momenta_.col(j).dot(q);
        }
        for (Index j = 0; j < drifts_.cols(); ++j) {
            v -= drifts_.col(j) * (drift_momenta_.col(j).dot(v) + drift_drags_.col(j).dot(q));
        }
    }

    /// Solves with Q(`shift`), less the stiffness of the rigid modes.
    template <class Scalar>
    std::function<Eigen::VectorX<Scalar>(const Eigen::VectorX<Scalar>&)>
    solver_at(const Scalar& shift) const {
        using Column = Eigen::VectorX<Scalar>;
        if constexpr (std::same_as<Scalar, double>) {
            if (shift == 0 && system.circulatory().nonZeros() == 0) {
                return [this](const Column& b) { return factor_.solve(b); };
            }
        }
        typename ShiftedSolve<Scalar>::Correction correction;
        if (rigid.cols() > 0) {
            correction = [this](const Column& x) -> Column {
                const Column amounts = momenta_.transpose().lazyProduct(x);
                return -momenta_.lazyProduct(Column(leftover_.lazyProduct(amounts)));
            };
        }
        const auto solve = std::make_shared<ShiftedSolve<Scalar>>(
            matrices,
            Eigen::SparseMatrix<Scalar>(matrices.position_terms->template cast<Scalar>() +
                                        shift * matrices.velocity_terms->template cast<Scalar>() +
                                        shift * shift * system.mass().template cast<Scalar>()),
            matrices.term_sizes(std::abs(shift)), correction);
        if (!solve->is_accurate()) {
            return nullptr;
        }
        return [solve](const Column& b) { return (*solve)(b); };
    }

    Vector masses_;
    /// Dᵀ.
    Sparse drag_;
    /// The two blocks of the metric, and the factor of the second.
    Sparse inertia_;
    Sparse springs_;
    Cholesky factor_;
    double least_shift_ = 0;
    /// M Z and ZᵀK Z.
    Matrix momenta_;
    Matrix leftover_;
    /// The rigid modes whose momenta are conserved, and M and Dᵀ times them.
    Matrix drifts_;
    Matrix drift_momenta_;
    Matrix drift_drags_;
};

} // namespace routh::detail
