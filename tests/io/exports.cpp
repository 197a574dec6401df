#include "support/checks.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace test::exports {
namespace {

using Layout = routh::MatrixLayout;
using Texts = std::vector<std::string>;

Matrix chain() {
    return Matrix{{3500.5, -1500.25, 0}, {-1500.25, 2500.75, -1000.5}, {0, -1000.5, 1000.5}};
}

Matrix parsed(const std::string& text, const std::string& name = "k.txt") {
    std::istringstream stream(text);
    return routh::read_named_matrix(stream, name).values;
}

/// A file that lasts as long as this does.
struct Saved {
    Saved(const char* name, const std::string& text) : path(name) {
        std::ofstream(path, std::ios::binary) << text;
    }
    Saved(const Saved&) = delete;
    Saved& operator=(const Saved&) = delete;
    ~Saved() { std::filesystem::remove(path); }

    std::filesystem::path path;
};

routh::MatrixSet<> both(const std::string& mass, const std::string& stiffness,
                        Layout mass_layout = Layout::automatic, Layout layout = Layout::automatic) {
    const Saved m("export.mas", mass);
    const Saved k("export.sti", stiffness);
    return routh::read_matrices({m.path, mass_layout}, {k.path, layout});
}

const std::string lumped = "2\n1.5\n1\n";
const std::string calculix = "1 1  3.5005000000000e+03\n1 2 -1.5002500000000e+03\n"
                             "2 2  2.5007500000000e+03\n2 3 -1.0005000000000e+03\n"
                             "3 3  1.0005000000000e+03\n";
const std::string abaqus = "1,1, 1,1,  3.500500000000000e+03\n2,1, 1,1, -1.500250000000000e+03\n"
                           "2,1, 2,1,  2.500750000000000e+03\n3,1, 2,1, -1.000500000000000e+03\n"
                           "3,1, 3,1,  1.000500000000000e+03\n";
// As scipy.io.hb_write has it: each value is a column narrower than the format says.
const std::string scipy =
    "Default title                                                           0       \n"
    "             5             1             1             3\n"
    "RUA                        3             3             7             0\n"
    "(40I2)          (40I2)          (3E25.16)           \n 1 3 6 8\n 1 2 1 2 3 2 3\n"
    "  3.5005000000000000E+03 -1.5002500000000000E+03 -1.5002500000000000E+03\n"
    "  2.5007500000000000E+03 -1.0005000000000000E+03 -1.0005000000000000E+03\n"
    "  1.0005000000000000E+03\n";

std::string boeing(const std::string& type, const std::string& format, const std::string& values) {
    return "# A chain\n 4 1 1 2 0\n" + type + " 3 3 5 0\n(80I1)          (80I1)          " +
           format + "\n1356\n12233\n" + values;
}

TEST_CASE("Harwell-Boeing is read by its Fortran formats") {
    for (const std::string& text : Texts{
             scipy,
             boeing("RSA", "(1P,3D12.5)",
                    " 3.50050D+03-1.50025D+03 2.50075D+03\n-1.00050D+03 1.00050D+03"),
             boeing("rsa", "(3E10.6)",
                    ".350050E+4-.150025+4.250075E+4\r\n-.10005E+4.100050E+4\r\n"),
             boeing("RSA", "(3E13.6)",
                    " 0.350050E 04-0.150025E 04 0.250075E 04\n-0.100050E 04 0.100050E 04\n"),
             boeing("RSA", "(1P5F8.1)", " 35005.0-15002.5 25007.5-10005.0 10005.0\n"),
             boeing("RSA", "(5(1X,ES12.5))", " 3.5005e3 -1.50025e3 2.50075e3 -1.0005e3 1.0005e3\n"),
             // One number to a line, and a right-hand side.
             "\n17 4 5 5 3\nRSA 3 3 5 0\n(I14) (I14) (d25.15) (d25.15)\nF 1 "
             "3\n1\n3\n5\n6\n1\n2\n2\n3\n3\n"
             "0.35005D+04\n-0.150025D+04\n0.250075D+04\n-0.10005D+04\n0.10005D+04\n0.\n0.\n1.\n"}) {
        CAPTURE(text);
        CHECK(gap(parsed(text), chain()) == 0);
    }
    const std::string head = "Skew\n3 1 1 1\n";
    CHECK(gap(parsed(head + "iza 2 2 1 0\n(3I2) (1I2) (1I3)\n 1 2 2\n 2\n -7\n"),
              Matrix{{0, 7}, {-7, 0}}) == 0);
    CHECK(gap(parsed(head + "RRA 2 1 1\n(3I2) (1I2) (1F3.0)\n 1 2\n 2\n 7\n"), column({0, 7})) ==
          0);

    const std::string values = "1. 2. 3. 4. 5.\n";
    CHECK_REFUSED("line 3: the entries are complex", parsed(boeing("CSA", "(5F3.0)", values)));
    CHECK_REFUSED("pattern", parsed(boeing("PSA", "", "")));
    CHECK_REFUSED("assembled", parsed(boeing("RSE", "(5F3.0)", values)));
    CHECK_REFUSED("zeros on its diagonal", parsed(boeing("RZA", "(5F3.0)", values)));
    CHECK_REFUSED("line 4: the format \"(5A4)\"", parsed(boeing("RSA", "(5A4)", values)));
    CHECK_REFUSED("no decimal point", parsed(boeing("RSA", "(5F3.1)", " 10 20 30 40 50\n")));
    CHECK_REFUSED("more than the 5 entries", parsed(boeing("RSA", "(5F3.0)", values + values)));
    CHECK_REFUSED("mirror image", parsed(std::string(scipy).replace(scipy.find("RUA"), 3, "RSA")));
    CHECK_REFUSED("pointer 2 is 9",
                  parsed(head + "RUA 2 2 1\n(3I2) (1I2) (1I3)\n 1 9 2\n 2\n 7\n"));
    CHECK_REFUSED("row 3 is outside",
                  parsed(head + "RUA 2 2 1\n(3I2) (1I2) (1I3)\n 1 2 2\n 3\n 7\n"));
    CHECK_REFUSED("promises 999999999", parsed(head + "RUA 2 2 999999999\n(3I2) (1I2) (1I3)\n"));
    CHECK_REFUSED("limit", parsed(head + "RUA 20000000 2 1\n(3I2) (1I2) (1I3)\n"));
    for (std::size_t length = scipy.find("(40"); length + 1 < scipy.size(); ++length) {
        CAPTURE(length);
        CHECK_REFUSED("k.txt, line", parsed(scipy.substr(0, length)));
    }
}

TEST_CASE("a structure's matrices are read as their tools write them") {
    for (const std::string& text : Texts{
             calculix, abaqus, scipy,
             "1 1 3500.5\n1 2 -1500.25\n2 1 -1500.25\n2 2 2500.75\n2 3 -1000.5\n3 2 -1000.5\n3 3 "
             "1000.5",
             "row;column;value\r\n1;1;3500,5\r\n2;1;-1500,25\r\n;;\r\n2;2;2500,75\r\n2;3;-1000,"
             "5\r\n3;3;1000,5",
             "** K\n*MATRIX INPUT, NAME=K\n" + abaqus,
             "1,1,1,1,3500.5\n2,1,1,1,-1500.25\n2,1,2,1,2500.75\n3,1,2,1,-1000.5\n3,1,3,1,1000.5\n",
             "0,1,2\n3500.5,-1500.25,0.0\n-1500.25,2500.75,-1000.5\n0.0,-1000.5,1000.5\n",
             "0,3500.5,-1500.25,0.0\n1,-1500.25,2500.75,-1000.5\n2,0.0,-1000.5,1000.5\n"}) {
        CAPTURE(text);
        CHECK(gap(both(lumped, text).stiffness, chain()) == 0);
    }
    for (const std::string& text :
         Texts{lumped, "2,1.5,1", "0\n2.0\n1.5\n1.0\n", "0,2.0\n1,1.5\n2,1.0\n",
               ",0\n0,2.0\n1,1.5\n2,1.0\n", "1 1 2\n2 2 1.5\n3 3 1\n",
               "%%MatrixMarket matrix array real general\n3 1\n" + lumped}) {
        CAPTURE(text);
        CHECK(gap(both(text, calculix).mass, diagonal({2, 1.5, 1})) == 0);
    }
    CHECK(both(lumped, abaqus).names == Texts{"n1.1", "n2.1", "n3.1"});
    CHECK(both("floor,mass\na,2\nb,1.5\nc,1\n", calculix).names == Texts{"a", "b", "c"});
    // Alone, a file of numbers is a table.
    CHECK(parsed(calculix).rows() == 5);
}

TEST_CASE("rows without entries keep their place in each matrix") {
    const auto by_rows = both("2 2  1.5000000000000e+00\n", calculix);
    CHECK(gap(by_rows.mass, diagonal({0, 1.5, 0})) == 0);
    CHECK(both("1\n1\n1\n1\n", calculix).stiffness.rows() == 4);

    const auto by_nodes =
        both("10,2, 10,2,  5.000000000000000e+00\n9,6, 9,6,  7.000000000000000e+00\n",
             "-1,1, -1,1,  3.000000000000000e+00\n10,2, -1,1, -1.000000000000000e+00\n"
             "2,1, 2,1,  1.000000000000000e+36\n10,2, 10,2,  4.000000000000000e+00\n");
    CHECK(by_nodes.names == Texts{"n-1.1", "n2.1", "n9.6", "n10.2"});
    CHECK(gap(by_nodes.mass, diagonal({0, 0, 7, 5})) == 0);
    CHECK(gap(by_nodes.stiffness,
              Matrix{{3, 0, 0, -1}, {0, 1e36, 0, 0}, {0, 0, 0, 0}, {-1, 0, 0, 4}}) == 0);
    CHECK(by_nodes.held == std::vector<Eigen::Index>{1});

    const Saved rows("export.dof", "7.1\n7.2\n12.3\n12.3\n");
    const auto named = both("1 1  2.0000000000000e+00\n", calculix);
    CHECK(named.names == Texts{"n7.1", "n7.2", "n12.3", "n12.3_2"});
    CHECK(gap(named.mass, diagonal({2, 0, 0, 0})) == 0);
    CHECK_REFUSED("is 3 x 3; give 4 x 4, to go with export.dof", both(lumped, calculix));
}

TEST_CASE("a file that can be read in two ways is refused with the layout that settles it") {
    const std::string units = "1,0,0\n0,1,0\n0,0,1\n";
    const std::string either = "1 1 2.0\n2 2 1.5\n";
    CHECK_REFUSED("export.mas may be a list of one triangle's entries (2 x 2), or a table beside",
                  both(either, "2,-1\n-1,1\n"));
    CHECK_REFUSED("MatrixLayout::triangle or MatrixLayout::numbered_rows",
                  both(either, "2,-1\n-1,1\n"));
    CHECK(gap(both(either, "2,-1\n-1,1\n", Layout::triangle).mass, diagonal({2, 1.5})) == 0);
    CHECK(gap(both(either, "2,-1\n-1,1\n", Layout::numbered_rows).mass, Matrix{{1, 2}, {2, 1.5}}) ==
          0);

    // Tables of whole numbers stay tables.
    CHECK(both("4 1 1\n1 4 1\n1 1 4\n", "1 2 3\n3 2 1\n3 3 9\n").stiffness(1, 0) == 3);
    CHECK(both(units, "1 1 5\n1 2 6\n3 3 7\n", {}, Layout::entries).stiffness(1, 0) == 0);
    CHECK(both(units, "1 1 5\n1 2 6\n3 3 7\n", {}, Layout::triangle).stiffness(1, 0) == 6);

    CHECK_REFUSED("MatrixLayout::diagonal if this is its diagonal", both(units, lumped));
    CHECK(gap(both(units, lumped, {}, Layout::diagonal).stiffness, diagonal({2, 1.5, 1})) == 0);
    CHECK_REFUSED("decimal commas", both("0,5\n1,5\n2,5\n", units));
    CHECK_REFUSED("is 3 x 3; give 4 x 4", both("0\n2\n3\n4\n", units));
    CHECK_REFUSED("is 3 x 3, which cannot be a diagonal", both(units, units, Layout::diagonal));
    CHECK_REFUSED("is 2 x 3; give a square", both(units, "5,1,0\n1,5,1\n"));
}

TEST_CASE("a list of entries that is cut off, mistyped or too large is refused") {
    CHECK_REFUSED("seems cut off", both(lumped, calculix.substr(0, calculix.find("3 3"))));
    CHECK_REFUSED("seems cut off", both(lumped, calculix.substr(0, calculix.size() - 2)));
    CHECK_REFUSED("line 6: this is no entry", both(lumped, calculix + "3 4\n"));
    CHECK_REFUSED("line 6: this is no entry",
                  both(lumped, abaqus + "*MATRIX, TYPE=MASS\n" + abaqus));
    CHECK_REFUSED("\"1.O000000000e+00\" is not", both(lumped, calculix + "4 4 1.O000000000e+00\n"));
    CHECK_REFUSED("limit is 10000000", both(lumped, "1 20000000  1.0000000000000e+00\n"));
    CHECK_REFUSED("dense", both(lumped, "9000 9000  1.0000000000000e+00\n"));
}

TEST_CASE("a binary file is named for what it is, with the line that converts it") {
    using namespace std::string_literals;
    CHECK_REFUSED("k.gz is compressed by gzip; unpack it by: gzip -dk k.gz",
                  parsed("\x1F\x8B\x08", "k.gz"));
    CHECK_REFUSED("n.load('k.npy')", parsed("\x93NUMPY\x01\0"s, "k.npy"));
    CHECK_REFUSED("NumPy archive (.npz)", parsed("PK\x03\x04\0K.npy"s));
    CHECK_REFUSED("load_npz", parsed("PK\x03\x04\0indices.npy"s));
    CHECK_REFUSED("save the sheet as CSV", parsed("PK\x03\x04\0xl/workbook.xml"s));
    CHECK_REFUSED("loadmat('k.mat')", parsed("MATLAB 5.0 MAT-file\0"s, "k.mat"));
    CHECK_REFUSED("loadmat('k.mat')", parsed(std::string(30, '\0'), "k.mat"));
    CHECK_REFUSED("version 7.3", parsed("MATLAB 7.3 MAT-file\0"s));
    CHECK_REFUSED("gzip -dk FILE", parsed("\x1F\x8B\x08", "a; b.gz"));
    CHECK(parsed("MATLAB 5.0 wrote this\n1,2\n3,4\n")(1, 1) == 4);
}

} // namespace
} // namespace test::exports
