// Reads the folder ROUTH_DATA_DIR; docs/contributing.md says what it holds. The frequencies are
// from dense solves that were refined in extended precision, and the fingerprints from SciPy's
// reader.

#include "support/lattices.hpp"

#include <cstdlib>
#include <filesystem>

namespace test {
namespace {

std::filesystem::path data_file(const char* folder, const std::string& name) {
    const char* const root = std::getenv("ROUTH_DATA_DIR");
    return std::filesystem::path(root == nullptr ? "" : root) / folder / (name + ".mtx");
}

/// By the sparse route, and by the dense one up to the thousand coordinates that it serves.
std::vector<routh::NormalModes<double>> modes_of(const std::string& mass,
                                                 const std::string& stiffness, int count) {
    const Sparse m = routh::read_sparse_matrix(data_file("pairs", mass));
    const Matrix k = routh::read_matrix(data_file("pairs", stiffness));
    const bool is_regular = m.diagonal().minCoeff() > 0;
    std::vector found{routh::normal_modes(Large(m, k.sparseView()), count)};
    if (k.rows() <= 1000) {
        found.push_back(routh::normal_modes(
            is_regular ? System(Matrix(m), k) : routh::condense(m, k).system(), count));
    }
    return found;
}

TEST_CASE("four structures of the Harwell-Boeing collection" * doctest::test_suite("public_data") *
          doctest::skip()) {
    const std::vector<std::pair<std::string, std::vector<double>>> pairs{
        {"01",
         {5.222115039, 8.347082748, 8.80467125, 12.47603419, 16.06878784, 21.0402967, 21.29477068,
          22.58833874, 68.23519465, 71.37991631}},
        {"02",
         {6.577614587, 6.621914233, 7.03233301, 23.78393936, 23.8883192, 34.9632599, 51.90545135,
          63.37069141, 65.10177978, 68.91048571}},
        {"04",
         {6.577614588, 6.621914234, 7.032333012, 23.78393935, 23.8883192, 34.9632599, 51.90545135,
          63.37069142, 65.10177978, 68.91048571}},
        {"08",
         {2.626918843, 4.259346148, 4.259385689, 4.259385689, 9.207940025, 9.207954906, 9.207954906,
          9.248611309, 9.541973852, 9.666711926}},
    };
    for (const auto& [number, rates] : pairs) {
        for (const auto& modes : modes_of("bcsstm" + number, "bcsstk" + number, 10)) {
            CHECK(gap(modes.angular_frequencies().cwiseQuotient(
                          Eigen::Map<const Vector>(rates.data(), 10)),
                      Vector::Ones(10)) < 1e-9);
        }
    }
}

TEST_CASE("a free rotor has exactly six rigid modes" * doctest::test_suite("public_data") *
          doctest::skip()) {
    const Vector hertz =
        column({104.6370105508, 104.6370105509, 187.8240870049, 212.3297012436, 224.5521059336,
                238.6879124937, 284.2047165301, 284.2047165317, 394.5717065176, 394.5717065288});
    for (const auto& modes : modes_of("rotor_M", "rotor_K", 16)) {
        CHECK(modes.rigid_count() == 6);
        CHECK(gap(modes.frequencies_hz().tail(10), hertz) < 1e-8);
    }
}

TEST_CASE("the samples of Matrix Market" * doctest::test_suite("public_data") * doctest::skip()) {
    struct Sample {
        const char* name;
        Eigen::Index rows, columns;
        /// The Frobenius norm, and Σ i j² A_ij.
        double norm, sum;
    };
    const std::vector<Sample> files{
        {"2col_array", 3, 2, 41.1096095822, 580},
        {"array_skew-symmetric", 3, 3, 83.7735041645, -506},
        {"array_skew-symmetric_general", 3, 3, 83.7735041645, -506},
        {"array_symmetric", 3, 3, 83.8570211729, 1946},
        {"array_symmetric_general", 3, 3, 83.8570211729, 1946},
        {"coordinate_skew_symmetric_row", 3, 3, 31.6227766017, -180},
        {"coordinate_skew_symmetric_row_general", 3, 3, 31.6227766017, -180},
        {"coordinate_symmetric_row", 3, 3, 43.5889894354, 1530},
        {"coordinate_symmetric_row_general", 3, 3, 43.5889894354, 1530},
        {"eye3_array", 3, 3, 1.73205080757, 36},
        {"matrix_array_integer_general", 3, 2, 41.3279566395, 630},
        {"matrix_array_real_general", 3, 2, 41.3279566395, 630},
        {"matrix_coordinate_integer_general", 3, 3, 1.73205080757, 36},
        {"nist_ex1", 5, 5, 377.560223839, -8898.595},
        {"nist_ex1_freeformat", 5, 5, 377.560223839, -8898.595},
        {"nist_ex1_more_freeformat", 5, 5, 377.560223839, -8898.595},
        {"permissive_banner_one_percent_eye3", 3, 3, 1.73205080757, 36},
        {"permissive_lines_indented", 1, 1, 1, 1},
        {"row_3by4", 3, 4, 5.47722557505, 100},
        {"windows_lineendings_nist_ex1_more_freeformat", 5, 5, 377.560223839, -8898.595},
    };
    for (const auto& [name, rows, columns, norm, sum] : files) {
        const Matrix matrix = routh::read_matrix(data_file("format", name));
        REQUIRE((matrix.rows() == rows && matrix.cols() == columns));
        const auto counting = [](Eigen::Index n) -> Vector {
            return Vector::LinSpaced(n, 1, static_cast<double>(n));
        };
        CHECK(gap(matrix.norm(), norm) +
                  gap(counting(rows).dot(matrix * counting(columns).cwiseAbs2()), sum) <
              1e-8);
    }
    CHECK_REFUSED("a pattern file", routh::read_matrix(data_file("format", "eye3_pattern")));
    CHECK_REFUSED("complex",
                  routh::read_matrix(data_file("format", "matrix_coordinate_complex_general")));
    CHECK_REFUSED("only zeros on its diagonal",
                  routh::read_matrix(data_file("format", "matrix_coordinate_real_skew-symmetric")));
}

} // namespace
} // namespace test
