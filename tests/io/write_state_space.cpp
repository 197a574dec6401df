#include "support/checks.hpp"

#include <routh/io/write_state_space.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace mat_files {

using namespace test;
namespace fs = std::filesystem;

template <class Number>
std::vector<Number> numbers_in(const std::string& bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        std::memcpy(&numbers[i], &bytes[i * sizeof(Number)], sizeof(Number));
    }
    return numbers;
}

/// A data element of MathWorks' "MAT-File Format".
struct Element {
    std::uint32_t type;
    std::string data;
};

std::vector<Element> elements_of(std::string bytes) {
    std::vector<Element> elements;
    while (!bytes.empty()) {
        REQUIRE(bytes.size() % 8 == 0);
        const std::vector<std::uint32_t> tag = numbers_in<std::uint32_t>(bytes.substr(0, 8));
        const std::size_t length = tag[1];
        elements.push_back({tag[0], bytes.substr(8, length)});
        bytes = bytes.substr(8 + (length + 7) / 8 * 8);
    }
    return elements;
}

/// The parts of an array, after a check of its class and its dimensions.
std::vector<Element> parts_of(const Element& array, std::uint32_t kind, int rows, int columns) {
    const std::vector<Element> parts = elements_of(array.data);
    REQUIRE(parts.size() >= 3);
    CHECK((array.type == 14 && parts[0].type == 6 && parts[1].type == 5 && parts[2].type == 1));
    CHECK(numbers_in<std::uint32_t>(parts[0].data) == std::vector<std::uint32_t>{kind, 0});
    CHECK(numbers_in<std::int32_t>(parts[1].data) == std::vector<std::int32_t>{rows, columns});
    return {parts.begin() + 3, parts.end()};
}

TEST_CASE("a plant is written as a MAT-file of level 5") {
    routh::Plant plant{Matrix{{0, 1}, {-0.1, 1e-300}},
                       Matrix(2, 0),
                       Matrix{{3, 4}},
                       Matrix(1, 0),
                       {"x", "\xCE\xB8'"},
                       {},
                       {"y0"}};
    const fs::path file =
        fs::temp_directory_path() / ("routh-" + std::to_string(std::random_device{}()) + ".mat");
    routh::write_state_space(file, plant);
    CHECK_REFUSED("end its name in .mat", routh::write_state_space("plant.csv", plant));
    CHECK_REFUSED("cannot write", routh::write_state_space(file / "plant.mat", plant));
    plant.input_names = {"u"};
    CHECK_REFUSED("1 names for InputName", routh::write_state_space(file, plant));
    plant.d.resize(0, 0);
    CHECK_REFUSED("D is 0 x 0; make it 1 x 0", routh::write_state_space(file, plant));
    plant.a(0, 0) = not_a_number;
    CHECK_REFUSED("A is not finite", routh::write_state_space(file, plant));
    std::ostringstream stream;
    stream << std::ifstream(file, std::ios::binary).rdbuf();
    fs::remove(file);

    const std::string bytes = stream.str();
    CHECK(bytes.starts_with("MATLAB 5.0 MAT-file"));
    CHECK(numbers_in<std::uint16_t>(bytes.substr(116, 12)) ==
          std::vector<std::uint16_t>{0, 0, 0, 0, 0x0100, 0x4D49});
    std::map<std::string, Element> arrays;
    for (const Element& array : elements_of(bytes.substr(128))) {
        arrays[elements_of(array.data).at(2).data] = array;
    }
    CHECK(arrays.size() == 7);
    const Element a = parts_of(arrays["A"], 6, 2, 2).at(0);
    CHECK(a.type == 9);
    CHECK(numbers_in<double>(a.data) == std::vector{0.0, -0.1, 1.0, 1e-300});
    CHECK(parts_of(arrays["B"], 6, 2, 0).at(0).data.empty());
    CHECK(numbers_in<double>(parts_of(arrays["C"], 6, 1, 2).at(0).data) == std::vector{3.0, 4.0});
    CHECK(parts_of(arrays["InputName"], 1, 0, 1).empty());
    const std::vector<Element> names = parts_of(arrays["StateName"], 1, 2, 1);
    CHECK(parts_of(names.at(0), 4, 1, 1).at(0).type == 4);
    const Element theta = parts_of(names.at(1), 4, 1, 2).at(0);
    CHECK(theta.type == 17);
    CHECK(numbers_in<std::uint16_t>(theta.data) == std::vector<std::uint16_t>{0x03B8, '\''});
}

} // namespace mat_files
