// The part of routh::compiled that reads and writes files and figures.

#include <routh/drawing/detail/draw.ipp>
#include <routh/formats/detail/robot.ipp>
#include <routh/formats/detail/urdf.ipp>
#include <routh/io/detail/binary/write_state_space.ipp>
#include <routh/io/detail/svg/page.ipp>
#include <routh/io/detail/svg/plots.ipp>
#include <routh/io/detail/svg/svg.ipp>
#include <routh/io/detail/svg/sweep_cells.ipp>
#include <routh/io/detail/text/csv_rows.ipp>
#include <routh/io/detail/text/matrix_writers.ipp>
#include <routh/io/detail/text/output_file.ipp>
#include <routh/io/detail/text/read_matrices.ipp>
#include <routh/io/detail/text/read_matrix.ipp>
#include <routh/io/detail/text/read_record.ipp>
#include <routh/io/detail/text/table.ipp>

namespace routh {

template NamedMatrix<Eigen::MatrixXd> read_named_matrix(const std::filesystem::path&);
template NamedMatrix<Eigen::MatrixXd> read_named_matrix(std::istream&, const std::string&);
template NamedMatrix<Eigen::SparseMatrix<double>> read_named_matrix(const std::filesystem::path&);
template NamedMatrix<Eigen::SparseMatrix<double>> read_named_matrix(std::istream&,
                                                                    const std::string&);
template MatrixSet<Eigen::MatrixXd> read_matrices(const MatrixFile&, const MatrixFile&,
                                                  const std::vector<MatrixFile>&);
template MatrixSet<Eigen::SparseMatrix<double>> read_matrices(const MatrixFile&, const MatrixFile&,
                                                              const std::vector<MatrixFile>&);

} // namespace routh
