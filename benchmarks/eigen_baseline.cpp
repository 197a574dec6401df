// The yardstick for compile time: Eigen's 3 x 3 generalized eigensolver and nothing else.

#include <Eigen/Eigenvalues>

int main() {
    const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::Matrix3d> solver(
        Eigen::Matrix3d::Identity().eval(), Eigen::Matrix3d::Identity().eval());
    return solver.eigenvalues()[0] > 0 ? 0 : 1;
}
