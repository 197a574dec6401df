#include "support/random_systems.hpp"

#include <filesystem>
#include <sstream>

namespace test {
namespace {

using Names = std::vector<std::string>;

routh::NamedMatrix<> parsed(const std::string& text) {
    std::istringstream stream(text);
    return routh::read_named_matrix(stream, "k.txt");
}

const std::string market = "%%MatrixMarket matrix ";

TEST_CASE("a number is read to the nearest double, as the compiler reads it") {
    const auto read = [](const std::string& word) {
        return parsed(market + "array real general\n1 1\n" + word + "\n").values(0, 0);
    };
    CHECK(read("0.1") == 0.1);
    CHECK(read("-.5E+03") == -500);
    CHECK(read("12.") == 12);
    CHECK(read("0e999") == 0);
    CHECK(read("4.9406564584124654e-324") == 4.9406564584124654e-324);
    CHECK(read("1.7976931348623157e308") == 1.7976931348623157e308);
    // Just above halfway between two doubles.
    CHECK(read("9007199254740993.0000000000000000000001") == 9007199254740994.0);
    for (const char* word : {".", "-", "1e", "1e+", "1e+-2", "e5", "1.2.3", "1.-2", ".-5", "0x10",
                             "inf", "nan", "1e999", "1e99999999999999999999", "1e-4O0"}) {
        CAPTURE(word);
        CHECK_REFUSED("is not a finite number", read(word));
    }
    for (const char* word : {"1e-400", "-2.5D-999", "1.5-400", "1.5e-9223372036854775808"}) {
        CAPTURE(word);
        CHECK_REFUSED("too small for a double", read(word));
    }
}

TEST_CASE("an array that was typed row by row is not read transposed") {
    const std::string general = market + "array real general\n";
    const std::string symmetric = market + "array real symmetric\n3 3\n";
    for (const std::string& text :
         {general + "2 2\n1 2\n3 4\n", general + "2 3\n1 2 3\n4 5 6\n",
          general + "3 3\n1 2\n3\n4 5\n6\n7 8\n9\n", symmetric + "1\n2 3\n4 5 6\n",
          market + "array real skew-symmetric\n4 4\n1\n2 3\n4 5 6\n"}) {
        CAPTURE(text);
        CHECK_REFUSED("line 2: the values below are laid out as rows", parsed(text));
    }
    CHECK(gap(parsed(general + "2 2\n1 2\n2 4\n").values, Matrix{{1, 2}, {2, 4}}) == 0);
    CHECK(gap(parsed(general + "2 2\n1 2 3 4\n").values, Matrix{{1, 3}, {2, 4}}) == 0);
    CHECK(gap(parsed(general + "2 3\n1 2\n3 4\n5 6\n").values, Matrix{{1, 3, 5}, {2, 4, 6}}) == 0);
    CHECK(gap(parsed(general + "1 2\n1 2\n").values, Matrix{{1, 2}}) == 0);
    CHECK(gap(parsed(symmetric + "1 2 3\n4 5\n6\n").values,
              Matrix{{1, 2, 3}, {2, 4, 5}, {3, 5, 6}}) == 0);
    CHECK(gap(parsed(market + "array real symmetric\n2 2\n1\n2 3\n").values,
              Matrix{{1, 2}, {2, 3}}) == 0);
}

TEST_CASE("a quoted cell may hold line breaks, and a stray quote joins no lines") {
    const Names broken{"first\nfloor", "the \"top\"\n\n# 2"};
    const std::string first = "\"first\r\nfloor\"";
    const std::string top = "\"the \"\"top\"\"\n\n# 2\"";
    const std::string across = first + ',' + top + "\r\n2,0\r\n0,1\r\n";
    const std::string down = first + ";2;0\n" + top + ";0;1";
    for (const std::string& text : {across, down}) {
        CAPTURE(text);
        CHECK(parsed(text).names == broken);
        CHECK(gap(parsed(text).values, diagonal({2, 1})) == 0);
    }
    CHECK_REFUSED("line 4: \"1.O\"", parsed(first + ",roof\n2,0\n0,1.O\n"));
    for (const std::string& title : Names{"A 12\" beam", "\"Unclosed title", "# see \"notes"}) {
        CAPTURE(title);
        const auto read = parsed(title + "\n\"x\",\"y\"\n2,0\n0,1 # 12\"\n");
        CHECK(read.names == Names{"x", "y"});
        CHECK(gap(read.values, diagonal({2, 1})) == 0);
    }
}

TEST_CASE("a matrix is the same however it was saved") {
    const Matrix expected{{2.5, -1}, {-1, 3000}};
    for (const std::string& text : std::vector<std::string>{
             "2.5,-1\n-1,3000",
             "\xEF\xBB\xBF"
             "2.5, -1\r\n-1, 3e3\r\n",
             "2,5;-1\r-1;3000\r", "2,5\t-1\n-1\t3000\n", "  2.5   -1\n\n\t-1 \t 3.0D+03\n",
             "2,5 -1\n-1 3000,0\n",
             "+2.5,\t\xE2\x88\x92"
             "1,\n-1,\t3000,\n,,\n",
             "\"2,5\",\"-1\"\n\"-1\",\"3000\"\n",
             "# K\n% in N/m\n2.5 -1 # first\n// and\n-1 3000 % second\n",
             "Stiffness, run 3, in N/m\n\n2.5,-1\n-1,3000\n", "Stiffness matrix\n2.5 -1\n-1 3000\n",
             "sep=;\n;;\n;2,5;-1\n;-1;3000\n", ",0,1\n0,2.5,-1\n1,-1,3000\n",
             ",101,105\n101,2.5,-1\n105,-1,3000\n",
             market + "array real general\n2 2\n2.5\n-1\n-1\n3000\n",
             "%%matrixmarket MATRIX Array Real Symmetric\r\n%\r\n2 2\r\n.25d1\r\n-1\r\n3000",
             market + "coordinate real symmetric\n2 2 4\n1 1 2\n1 2 -1\n\n2 2 3000\n1 1 0.5\n"}) {
        CAPTURE(text);
        CHECK(gap(parsed(text).values, expected) == 0);
        CHECK(parsed(text).names.empty());
    }
    for (const std::string& text : std::vector<std::string>{
             "x,y\n2.5,-1\n-1,3000\n", "x;2,5;-1\ny;-1;3000\n",
             "Title\n,x,y\nx,2.5,-1\ny,-1,3000\n", "  x y\nx 2.5 -1\ny -1 3000\n",
             "dof,x,y\n1,2.5,-1\n2,-1,3000\n", "x,y\nN/m,N/m\n2.5,-1\n-1,3000\n",
             "\"x\" \"y\"\n\"1\" 2.5 -1\n\"2\" -1 3000\n"}) {
        CAPTURE(text);
        CHECK(gap(parsed(text).values, expected) == 0);
        CHECK(parsed(text).names == Names{"x", "y"});
    }
    CHECK(parsed(",1x,1y\n1x,1,0\n1y,0,1\n").names == Names{"1x", "1y"});
    CHECK(parsed("\xCE\xB8"
                 "1,Mass #2\n1,0\n0,1\n")
              .names == Names{"\xCE\xB8"
                              "1",
                              "Mass #2"});
    CHECK(parsed("l1,l2\n1,0\n0,1\n").names == Names{"l1", "l2"});
    CHECK(parsed("dof;force\na;1,5\nb;2\n").names == Names{"a", "b"});
    CHECK(gap(parsed("force\n1.5\n-2.5-100\n").values, column({1.5, -2.5e-100})) == 0);
    CHECK(gap(parsed(market + "coordinate integer skew-symmetric\n2 2 1\n2 1 -1\n").values,
              Matrix{{0, 1}, {-1, 0}}) == 0);
}

TEST_CASE("a typo is never a header, and the message has the file, the line and the cause") {
    CHECK_REFUSED("k.txt, line 1: \"1.O\" is not", parsed("1.O,2\n3,4\n"));
    CHECK_REFUSED("line 1: \"x\"", parsed("x,2\n3,4\n"));
    CHECK_REFUSED("line 2: \"x\"", parsed("1,2\nx,4\n"));
    for (const char* typo :
         {"l.5", "1e", "--1", "1.2.3", "NaN", "-inf", "2kg", "1e999", "#REF!", "5 %"}) {
        CHECK_REFUSED("line 1", parsed(std::string(typo) + "\n2\n3\n"));
        CHECK_REFUSED("line 2", parsed("a,b\n" + std::string(typo) + ",1\n2,3\n"));
    }
    for (const char* text : {"1OOO\n2\n3\n", "l0\n2\n3\n", "1OOO,2,3", "l0,2,3"}) {
        CHECK_REFUSED("line 1", parsed(text));
    }
    CHECK_REFUSED("line 2", parsed("storey,force\nfirst,\xEF\xBC\x91\xEF\xBC\x90\nroof,2\n"));
    CHECK_REFUSED("line 1: a cell is empty", parsed(",2\n3,4\n"));
    CHECK_REFUSED("line 1", parsed("1\t\n\t2\n"));
    CHECK_REFUSED("thousands", parsed("1,234\t0\n0\t1\n"));
    CHECK_REFUSED("thousands", parsed("1.234,5;0\n0;1\n"));
    CHECK_REFUSED("thousands", parsed("400.000;0\n0;1.500\n"));
    CHECK(parsed("400.000;0.000\n0.000;1.500\n").values(1, 1) == 1.5);
    CHECK_REFUSED("column \"y\" is empty", parsed("x,y\n1,\n2,\n"));
    for (const std::string& value : Names{"", "n/a", "about 5"}) {
        CHECK_REFUSED("line 2", parsed("storey,force\nfirst," + value + "\nroof,2\n"));
    }
    CHECK_REFUSED("one decimal mark", parsed("1.234;0\n0;1,5\n"));
    CHECK_REFUSED("another order", parsed(",x,y\ny,1,2\nx,3,4\n"));
    CHECK_REFUSED("line 2: this is not UTF-8 text; save it as UTF-8", parsed("1\n# M\xFCller\n"));
    CHECK_REFUSED("save it as UTF-8", parsed(std::string("\xFF\xFE"
                                                         "1\0",
                                                         4)));
    CHECK_REFUSED("\"p.5\" is not", parsed("1,2\n3,p.5\n")); // from the fuzzer
    CHECK_REFUSED("no numbers", parsed("# nothing\n"));
    CHECK_REFUSED("cannot read no/such.csv", routh::read_matrix("no/such.csv"));
    CHECK_REFUSED("cannot read", routh::read_matrix("."));
    CHECK_REFUSED("pattern", parsed(market + "coordinate pattern general\n1 1 1\n1 1\n"));
    CHECK_REFUSED("complex", parsed(market + "array complex general\n1 1\n1 0\n"));
    CHECK_REFUSED("count from 1", parsed(market + "coordinate real general\n1 1 1\n0 0 1\n"));
    CHECK_REFUSED("line 4: entry (1, 2) and its mirror",
                  parsed(market + "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n"));
    CHECK_REFUSED("more entries", parsed(market + "array real symmetric\n2 2\n1\n2\n2\n1\n"));
}

TEST_CASE("a file that is cut off, or too large, is refused") {
    const std::string whole =
        market + "coordinate real general\n2 2 3\n1 1 1.2500e+01\n2 1 -2.500e+000\n2 2 3.7500e+02";
    for (std::size_t length = 0; length < whole.size(); ++length) {
        CHECK_REFUSED("k.txt, line", parsed(whole.substr(0, length)));
    }
    CHECK(parsed(whole).values(1, 1) == 375);
    CHECK_REFUSED("cut off", parsed("1,2,3\n4,5,6\n7,8"));
    CHECK_REFUSED("cut off", parsed("1,2\n3\n"));
    CHECK_REFUSED("cut off", parsed("x,y,z\n1,2"));
    CHECK_REFUSED("cut off", parsed(",x,y,z\nx,1,2,3\ny,4,5,6\n"));
    CHECK_REFUSED("promises 25000000", parsed(market + "array real general\n5000 5000\n1\n"));
    CHECK_REFUSED("read_sparse_matrix", parsed(market + "coordinate real general\n9000 9000 0\n"));
    CHECK_REFUSED("limit", parsed(market + "coordinate real general\n4294967297 1 0\n"));
}

TEST_CASE("what is written reads back exactly") {
    const Matrix values = Random(3).matrix(3, 3).cwiseProduct(Random(4).units(9).reshaped(3, 3));
    const Names names{"#1 mass", "=a, \"b\"", "\xCE\xB8"};
    routh::write_matrix("written.csv", values, names);
    CHECK(gap(routh::read_matrix("written.csv"), values) == 0);
    CHECK(routh::read_named_matrix("written.csv").names == names);
    CHECK_REFUSED("is nan", routh::write_matrix("written.csv", column({1, not_a_number})));
    CHECK_REFUSED("read back", routh::write_matrix("written.csv", values, {"1", "2", "3"}));
    CHECK_REFUSED("one row or one column", routh::read_vector("written.csv"));
    routh::write_matrix("written.mtx", values.row(1));
    CHECK(gap(routh::read_vector("written.mtx"), values.row(1).transpose()) == 0);
    routh::write_matrix("written.mtx", values.topRows(2).sparseView());
    CHECK(gap(Matrix(routh::read_sparse_matrix("written.mtx")), values.topRows(2)) == 0);
    std::filesystem::remove("written.csv");
    std::filesystem::remove("written.mtx");
}

} // namespace
} // namespace test
