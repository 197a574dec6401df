#include "support/checks.hpp"

#include <sstream>

TEST_CASE("a table's numbers read back exactly, and its text stays text") {
    routh::Table table{{"omega", "a, b"}, {{0.1, "=1+1"}, {-1e-300, ""}}};
    std::ostringstream stream;
    routh::write_csv(stream, table);
    CHECK(stream.str() == "omega,\"a, b\"\n0.1,\"'=1+1\"\n-1e-300,\n");
    table.rows.push_back({1.0});
    CHECK_REFUSED("row 2 has 1 cells", routh::write_csv(stream, table));
}

TEST_CASE("a table's row of one empty cell is no empty line") {
    std::ostringstream stream;
    routh::write_csv(stream, routh::Table{{"remark"}, {{""}, {"ok"}}});
    CHECK(stream.str() == "remark\n\"\"\nok\n");
}
