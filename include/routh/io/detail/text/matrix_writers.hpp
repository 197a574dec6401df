#pragma once

#include <routh/detail/config.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <filesystem>
#include <string>
#include <vector>

namespace routh::detail {

/// The two forms of `write_matrix`.
ROUTH_ENGINE
void write_dense(const std::filesystem::path& file, const Eigen::MatrixXd& values,
                 const std::vector<std::string>& names);

ROUTH_ENGINE
void write_sparse(const std::filesystem::path& file, const Eigen::SparseMatrix<double>& values);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/matrix_writers.ipp>
#endif
