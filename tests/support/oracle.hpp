#pragma once

// Expected values by routes that share nothing with routh: Eigen's own solvers, in long double.

#include <Eigen/Core>

namespace test {

/// x = (q, v) at a time, for M q'' + D q' + S q = f, by the exponential of the augmented matrix.
Eigen::VectorXd oracle_motion(const Eigen::MatrixXd& m, const Eigen::MatrixXd& d,
                              const Eigen::MatrixXd& s, const Eigen::VectorXd& f,
                              const Eigen::VectorXd& start, double time);

/// The ascending ω² of K w = ω² M w.
Eigen::VectorXd oracle_eigenvalues(const Eigen::MatrixXd& m, const Eigen::MatrixXd& k);

} // namespace test
