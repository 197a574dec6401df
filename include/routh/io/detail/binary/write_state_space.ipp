#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/plant.hpp>
#include <routh/io/detail/binary/mat_file.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/io/write_state_space.hpp>

#include <filesystem>
#include <iterator>
#include <ostream>
#include <string>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
void write_plant(const std::filesystem::path& file, const Plant& plant) {
    if (file.has_extension() && lower_case(file.extension().string()) != ".mat") {
        fail("\"", file.string(),
             "\" would be a MAT-file; end its name in .mat, or write each matrix by write_matrix");
    }
    MatFile<> contents;
    const auto add_matrix = [&](const char* name, const Eigen::MatrixXd& matrix, Index rows,
                                Index columns) {
        if (matrix.rows() != rows || matrix.cols() != columns) {
            fail("the plant's ", name, " is ", matrix.rows(), " x ", matrix.cols(), "; make it ",
                 rows, " x ", columns, ", to agree with the others");
        }
        if (!all_finite(matrix)) {
            fail("an entry of the plant's ", name, " is not finite; give finite numbers");
        }
        contents.add(name, matrix);
    };
    const auto add_names = [&](const char* name, const std::vector<std::string>& names,
                               Index count) {
        if (!names.empty() && std::ssize(names) != count) {
            fail("the plant has ", names.size(), " names for ", name, "; give ", count,
                 ", or none");
        }
        contents.add(name, names);
    };
    const Index states = plant.a.rows();
    add_matrix("A", plant.a, states, states);
    add_matrix("B", plant.b, states, plant.b.cols());
    add_matrix("C", plant.c, plant.c.rows(), states);
    add_matrix("D", plant.d, plant.c.rows(), plant.b.cols());
    add_names("StateName", plant.state_names, states);
    add_names("InputName", plant.input_names, plant.b.cols());
    add_names("OutputName", plant.output_names, plant.c.rows());
    write_file(file, [&](std::ostream& stream) { stream << contents.bytes(); });
}

} // namespace routh::detail
