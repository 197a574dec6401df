#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/io/detail/fixed_marker.hpp>
#include <routh/io/detail/text/any_matrix.hpp>
#include <routh/io/detail/text/common_numbering.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/read_matrices.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

template <class Matrix, class Numbering>
MatrixSet<Matrix> matrix_set_of(Numbering& files) {
    files.settle();
    MatrixSet<Matrix> set;
    set.others.resize(files.count() - 2);
    for (std::size_t k = 0; k < files.count(); ++k) {
        Matrix& first_two = k == 0 ? set.mass : set.stiffness;
        if (!fill_matrix(k < 2 ? first_two : set.others[k - 2], files.reading(k).matrix)) {
            fail(files.name(k), ": ", infinite_sum);
        }
    }
    for (Eigen::Index i = 0; i < set.stiffness.rows() && files.reading(1).is_list(); ++i) {
        if (is_fixed_marker(set.stiffness.coeff(i, i))) {
            set.held.push_back(i);
        }
    }
    set.names = std::move(files.names);
    return set;
}

} // namespace detail

template <ReadableMatrix Matrix>
MatrixSet<Matrix> read_matrices(const MatrixFile& mass, const MatrixFile& stiffness,
                                const std::vector<MatrixFile>& others) {
    constexpr bool is_dense = std::same_as<Matrix, Eigen::MatrixXd>;
    detail::Deferred<detail::CommonNumbering<>, Matrix> files;
    files.add(detail::TextFile(mass.path), mass.layout, is_dense);
    files.add(detail::TextFile(stiffness.path), stiffness.layout, is_dense);
    for (const MatrixFile& other : others) {
        files.add(detail::TextFile(other.path), other.layout, is_dense);
    }
    for (std::filesystem::path file : {stiffness.path, mass.path}) {
        const std::string kind = detail::lower_case(file.extension().string());
        file.replace_extension(kind == file.extension().string() ? ".dof" : ".DOF");
        if (std::error_code absent; (kind == ".sti" || kind == ".mas") && files.names.empty() &&
                                    std::filesystem::exists(file, absent)) {
            files.name_rows(detail::TextFile(file));
        }
    }
    return detail::matrix_set_of<Matrix>(files);
}

} // namespace routh
