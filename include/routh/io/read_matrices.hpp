#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/io/matrix_file.hpp>
#include <routh/io/read_matrix.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh {

/// The square matrices of one structure, in one numbering.
template <ReadableMatrix Matrix = Eigen::MatrixXd>
struct MatrixSet {
    Matrix mass;
    Matrix stiffness;
    /// In the order in which their files were given.
    std::vector<Matrix> others;
    /// From a header, from Abaqus's nodes or from CalculiX's .dof file; "n12.3" is the third degree
    /// of freedom of node 12. Empty if no file has any.
    std::vector<std::string> names;
    /// The coordinates that Abaqus marks as fixed, by a stiffness of 1e36. The matrices keep them.
    std::vector<Eigen::Index> held;
};

/// Reads M, K and any `others`, such as C, as their tool has exported them. Since they are square
/// and of one size, this also reads what `read_matrix` takes for a plain table of numbers: Abaqus's
/// and CalculiX's lists of entries, tables with numbered rows or columns, and a lumped mass as one
/// column. Throws `Error` as `read_matrix` does, if the files differ in size or in names, and if
/// one can be read in two ways; its `MatrixLayout` then settles that.
template <ReadableMatrix Matrix = Eigen::MatrixXd>
MatrixSet<Matrix> read_matrices(const MatrixFile& mass, const MatrixFile& stiffness,
                                const std::vector<MatrixFile>& others = {});

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/read_matrices.ipp>
#endif

#include <routh/detail/epilogue.hpp>
