#include "oracle.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <unsupported/Eigen/MatrixFunctions>

namespace test {
namespace {

using Wide = Eigen::MatrixX<long double>;

Wide widen(const Eigen::MatrixXd& matrix) {
    return matrix.cast<long double>();
}

} // namespace

Eigen::VectorXd oracle_motion(const Eigen::MatrixXd& m, const Eigen::MatrixXd& d,
                              const Eigen::MatrixXd& s, const Eigen::VectorXd& f,
                              const Eigen::VectorXd& start, double time) {
    const Eigen::Index n = m.rows();
    Eigen::MatrixXd right(n, 2 * n + 1);
    right << -s, -d, f;
    Wide rates = Wide::Zero(2 * n + 1, 2 * n + 1);
    rates.block(0, n, n, n).setIdentity();
    rates.middleRows(n, n) = Wide(widen(m).partialPivLu().solve(widen(right)));
    rates *= time;
    Wide x = Wide::Ones(2 * n + 1, 1);
    x.topRows(2 * n) = widen(start);
    const Wide moved = Wide(rates.exp()) * x;
    return moved.topRows(2 * n).cast<double>();
}

Eigen::VectorXd oracle_eigenvalues(const Eigen::MatrixXd& m, const Eigen::MatrixXd& k) {
    return Eigen::GeneralizedSelfAdjointEigenSolver<Wide>(widen(k), widen(m),
                                                          Eigen::EigenvaluesOnly)
        .eigenvalues()
        .cast<double>();
}

} // namespace test
