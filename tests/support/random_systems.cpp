#include "random_systems.hpp"

namespace test {

Matrix Random::definite(Eigen::Index size) {
    const Matrix root = matrix(size, size);
    return root * root.transpose() + unit_matrix(size) / 2;
}

Matrix Random::skew(Eigen::Index size) {
    const Matrix any = matrix(size, size);
    return any - any.transpose();
}

System Random::system(Eigen::Index size, Eigen::Index free) {
    Matrix springs = matrix(size - free, size);
    springs.leftCols(size - free) += 2 * unit_matrix(size - free);
    const Matrix mass = definite(size);
    const Matrix load = matrix(size - free, 1);
    return {mass, Matrix(springs.transpose() * springs), Matrix(springs.transpose() * load)};
}

Vector Random::units(Eigen::Index size) {
    return (matrix(size, 1) * 8 * std::log(10.0)).array().exp();
}

System in_units(const System& system, const Vector& units, double second) {
    const auto convert = [&units](const Matrix& matrix, double factor) -> Matrix {
        return matrix.cwiseProduct(units * units.transpose()) * factor;
    };
    return System(convert(system.mass(), 1), convert(system.stiffness(), second * second),
                  Vector(system.force().cwiseProduct(units) * second * second))
        .with_damping(convert(system.damping(), second))
        .with_gyroscopic(convert(system.gyroscopic(), second))
        .with_circulatory(convert(system.circulatory(), second * second));
}

System free_chain(const Vector& masses, const Vector& springs) {
    Matrix stiffness = Matrix::Zero(masses.size(), masses.size());
    for (Eigen::Index i = 0; i < springs.size(); ++i) {
        stiffness.block(i, i, 2, 2) += springs[i] * Matrix{{1, -1}, {-1, 1}};
    }
    return {Matrix(masses.asDiagonal()), stiffness};
}

} // namespace test
