#include "support/lattices.hpp"

namespace test {
namespace {

TEST_CASE("a matrix or a vector may be any Eigen expression") {
    const Vector masses = column({2, 1});
    const Matrix springs{{3, -1}, {-1, 1}};
    const Sparse lower = Matrix{{3, 0}, {-1, 1}}.sparseView();
    const Eigen::SparseMatrix<double, Eigen::RowMajor> by_rows = springs.sparseView();

    const System dense(masses.asDiagonal(), lower.selfadjointView<Eigen::Lower>(), lower.col(0));
    CHECK(gap(dense.stiffness(), springs) + gap(dense.force(), column({3, -1})) == 0);
    const Large sparse =
        Large(masses.asDiagonal(), lower.selfadjointView<Eigen::Lower>(), masses.array())
            .with_damping(springs.topRows(2));
    CHECK(gap(Matrix(sparse.stiffness()), springs) + gap(Matrix(sparse.damping()), springs) == 0);
    CHECK(gap(Matrix(Large(sparse.mass(), 2 * by_rows).stiffness()), 2 * springs) == 0);

    // If K grows by itself, ω grows by half of itself, and if M does, it falls by that.
    const auto modes = routh::normal_modes(dense);
    const Vector halves = modes.angular_frequencies() / 2;
    CHECK(gap(routh::frequency_derivatives(modes, Matrix::Zero(2, 2), by_rows), halves) < 1e-15);
    CHECK(routh::frequency_derivatives(modes, masses.asDiagonal(),
                                       lower.selfadjointView<Eigen::Lower>())
              .norm() < 1e-15);
    CHECK_REFUSED("stiffness_derivative is not symmetric",
                  routh::frequency_derivatives(modes, Matrix::Zero(2, 2), lower));

    CHECK(gap(routh::project(dense, masses.asDiagonal()).system().mass(), diagonal({8, 1})) == 0);
    CHECK(gap(routh::constrain(dense, by_rows.row(1), springs.block(0, 0, 1, 1)).offset(),
              column({0, 3})) == 0);
    CHECK(routh::SampledSignal(springs.row(1), masses.array())(0) == 1.5);
}

} // namespace
} // namespace test
