#include "support/checks.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <locale>
#include <random>
#include <sstream>
#include <string>

namespace test {
namespace {

namespace fs = std::filesystem;

std::string csv_of(const System& system, const Path& path) {
    std::ostringstream stream;
    routh::write_csv(stream, system, path);
    return stream.str();
}

std::string contents(const fs::path& file) {
    std::ostringstream stream;
    stream << std::ifstream(file).rdbuf();
    return stream.str();
}

/// A falling unit mass, and an empty folder to write it to.
struct Fall {
    Fall() { fs::create_directory(folder); }
    Fall(const Fall&) = delete;
    Fall& operator=(const Fall&) = delete;
    ~Fall() {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }

    System system = oscillator(0, 0, 2).with_names({"x"});
    Path path = routh::simulate(system, single(0, 0), Grid{0.0, 1.0, 0.5});
    std::string table = "t,x,x_rate,kinetic_energy,potential_energy,energy\n"
                        "0,0,0,0,0,0\n0.5,0.25,1,0.5,-0.5,0\n1,1,2,2,-2,0\n";
    fs::path folder =
        fs::temp_directory_path() / ("routh-csv-" + std::to_string(std::random_device{}()));
};

struct DecimalComma : std::numpunct<char> {
protected:
    char do_decimal_point() const override { return ','; }
};

} // namespace

TEST_CASE_FIXTURE(Fall, "a CSV has time, coordinates, rates and energies, in any locale") {
    const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
    const std::string written = csv_of(system, path);
    std::locale::global(before);
    CHECK(written == table);
}

TEST_CASE("a CSV's numbers read back exactly") {
    const System system = oscillator(3);
    const Path path = routh::simulate(system, single(1e-7 / 3, 0.7), Grid{0.0, 5.0, 0.1});
    std::istringstream lines(csv_of(system, path));
    std::string line;
    std::getline(lines, line);
    std::size_t row = 0;
    for (; std::getline(lines, line); ++row) {
        std::istringstream fields(line);
        for (const double expected : {path.time(row), path.state(row).q[0], path.state(row).v[0]}) {
            std::string field;
            std::getline(fields, field, ',');
            CHECK(std::stod(field) == expected);
        }
    }
    CHECK(row == 51);
}

TEST_CASE_FIXTURE(Fall, "a name stays one field of text") {
    const auto header = [this](const std::string& name) {
        return csv_of(system.with_names({name}), path);
    };
    CHECK(header("a,\"b\"").starts_with(R"(t,"a,""b""","a,""b""_rate",)"));
    CHECK(header("=1+1").starts_with(R"(t,"'=1+1","'=1+1_rate",)"));
    CHECK(header("\t@x").starts_with("t,\"'\t@x\","));
    CHECK(header("x1 - x3").starts_with(R"(t,"x1 - x3",)"));
    CHECK(header("φ").starts_with("t,φ,φ_rate,"));
    CHECK(header(" ").starts_with(R"(t," "," _rate",)"));
}

TEST_CASE("no two columns of a CSV have one name") {
    const System system =
        System(unit_matrix(4), unit_matrix(4)).with_names({"t", "t_2", "t_rate", "energy"});
    CHECK(csv_of(system, routh::simulate(system, at_rest(4), Grid{0.0, 1.0, 1.0}))
              .starts_with("t,t_3,t_2,t_rate,energy_2,t_rate_2,t_2_rate,t_rate_rate,energy_rate,"
                           "kinetic_energy,potential_energy,energy\n"));
}

TEST_CASE_FIXTURE(Fall, "a file is replaced whole or not at all") {
    const fs::path file = folder / "fall.csv";
    std::ofstream(file) << "earlier";
    CHECK_REFUSED("path has 1 coordinates",
                  routh::write_csv(file, System(unit_matrix(2), unit_matrix(2)), path));
    CHECK(contents(file) == "earlier");
    routh::write_csv(file, system, path);
    CHECK(contents(file) == table);
    CHECK(std::distance(fs::directory_iterator(folder), fs::directory_iterator()) == 1);
}

TEST_CASE_FIXTURE(Fall, "a link is written through") {
    fs::create_symlink(folder / "target.csv", folder / "link.csv");
    routh::write_csv(folder / "link.csv", system, path);
    CHECK(fs::is_symlink(folder / "link.csv"));
    CHECK(contents(folder / "target.csv") == table);
}

TEST_CASE_FIXTURE(Fall, "a file that cannot be written is named, with the cause") {
    CHECK_REFUSED("fall.csv\": No such file",
                  routh::write_csv(folder / "no" / "fall.csv", system, path));
    CHECK_REFUSED("Is a directory", routh::write_csv(folder, system, path));
    if (fs::exists("/dev/full")) {
        CHECK_REFUSED("No space left", routh::write_csv("/dev/full", system, path));
    }
    std::ofstream closed;
    CHECK_REFUSED("the stream has failed", routh::write_csv(closed, system, path));
}

} // namespace test
