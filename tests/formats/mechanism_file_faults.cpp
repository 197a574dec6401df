#include "text_files.hpp"

namespace test::text_files {
namespace {

/// Each pair is some statements, which follow `free_particle`, and how their message begins.
void check_faults(const std::vector<std::pair<std::string, std::string>>& cases) {
    for (const auto& each : cases) {
        CAPTURE(each.first.substr(0, 80));
        CHECK(fault_in(free_particle + each.first).substr(0, each.second.size()) == each.second);
    }
}

std::string repeated(const std::string& words, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) {
        all += words;
    }
    return all;
}

} // namespace

TEST_CASE("a fault shows its line, and counts characters") {
    try {
        from_text("theta = 2\r\u03B8\u2081 = 1\r\n\t\u03C9 = \u03B8\u2081 + thetta # note\r\n");
        FAIL("it was read");
    } catch (const routh::MechanismFileError& error) {
        CHECK(std::array{error.line(), error.column(), error.length()} == std::array{3, 11, 6});
        CHECK(error.reason() == "\"thetta\" is not defined; the nearest name is \"theta\"");
        CHECK(error.what() ==
              "m.routh:3:11: " + error.reason() +
                  "\n     \u03C9 = \u03B8\u2081 + thetta # note\n              ^~~~~~");
    }
    CHECK(fault_in("format 2\n$ new syntax") ==
          "1:8: the file has format 2, which is newer than this release of routh; update routh");
    CHECK(fault_in("").starts_with("1:1: the mechanism has no coordinates"));
}

// clang-format off
TEST_CASE("slips of typing are named") {
    check_faults({
        {"parameter g = 9,81", R"(4:15: "9,81" may have a decimal comma; write "9.81")"},
        {"gravity([0, -1,62])", R"(4:14: "1,62" may have a decimal comma)"},
        {"gravity([0,-9,81])", R"(4:13: "9,81" may have a decimal comma)"},
        {"force([0,05,1],[x,y])", R"(4:8: "0,05" may have a decimal comma)"},
        {"particle(0,3, [x, y])", R"(4:10: "0,3" may have a decimal comma)"},
        {"particle(0,3,x)", R"(4:14: there are too many arguments (a vector is written [x, y]); particle takes (mass, position). Also, "0,3" may)"},
        {"gravity([0 -9.81])", "4:9: a vector has two entries or more, with commas"},
        {"a = 1 000", "4:7: a comma or an operator is missing between 1 and 000"},
        {"a = 2x", R"(4:6: a * is missing between "2" and "x")"},
        {"a = 2 x", R"(4:7: a * is missing between "2" and "x")"},
        {"a = k sin(x)", R"(4:7: a * is missing between "k" and "sin")"},
        {"a = k(x - 1)", R"(4:6: a * is missing between "k" and "(")"},
        {"a = (x)(y)", "4:8: a * is missing"},
        {"a = k[x, y]", "4:6: a * is missing"},
        {"a = 2 kg", R"(4:7: a * is missing between "2" and "kg"; if that is a unit, convert the number)"},
        {"a = 30 degrees", R"(4:8: a * is missing between "30" and "degrees"; for degrees write deg)"},
        {"a = 1,000", R"(4:5: "1,000" may have a decimal comma; write "1.000" or, for thousands, "1000")"},
        {"a = x_dot", R"(4:5: "x_dot" is not defined; a rate is written x')"},
        {"x'' = -x", "4:1: an equation of motion cannot be given"},
        {"x(0) = 1", "4:1: a file defines no functions; for a value at t = 0 write start x"},
        {"coordinate z, z' = 1", "4:15: a rate is no coordinate"},
        {"a = kx", R"(4:5: "kx" is not defined; for a product write k*x)"},
        {"a = x**2", "4:6: ** is no operator; write a power with ^"},
        {"a = x;", "4:6: a semicolon is not used"},
        {"// note", "4:1: // begins no comment"},
        {"a = {x, y}", "4:5: braces are not used; write a vector as [x, y]"},
        {"parts.add_particle(1, x)", R"(4:1: there is no statement "add_particle"; write particle without the add_)"},
        {"a == 1", "4:1: == only compares"},
        {"start x == 1", R"(4:9: found "==" in place of = and a value)"},
        {"holonomic(x == 1)", R"(4:11: "constraint" is a comparison, and must be a number; for a == b)"},
        {"holonomic(x + y = 1)", R"(4:17: found "=" in place of a comma or ); give a constraint a = b as a - b)"},
        {"a = 1/2 deg", "4:5: it is unclear what is in degrees"},
        {"a = x^2'", "4:5: it is unclear what has the rate"},
        {"spring(k, (x)\nspring(k, y)", "4:7: this ( is never closed"},
        {"spring(k, [x)", "4:13: this ) does not close the [ in line 4, column 11"},
        {"a = x)", "4:6: this ) closes no bracket"},
        {"a = [x\n     y]", R"(4:6: a comma, an operator or a closing bracket is missing after "x")"},
        {"a = x +\ny", "4:8: the line ends too soon; it needs a value"},
        {"a = 5 \u20AC", "4:7: the character \u20AC (U+20AC) has no meaning"},
        {"a = 30\xB0", "4:7: the next character is not UTF-8, so the file is in Latin-1"},
        {std::string("a\0=\0", 4), "4:2: the next character is a control code, so the file is binary, or in UTF-16"},
    });
}

TEST_CASE("wrong names, arguments and values are named") {
    check_faults({
        {"sprng(k, x)", R"(4:1: there is no statement "sprng"; the nearest names are "spring")"},
        {"a = sine(x)", R"(4:5: there is no function "sine"; the nearest names are "sin")"},
        {"a = plane.orgin()", R"(4:11: there is no member "orgin"; the nearest name is "origin")"},
        {"a = z\nz = 1", R"(4:5: "z" is not defined until line 5)"},
        {"a = sin x", R"(4:5: "sin" is not defined; as a function it takes its arguments in brackets)"},
        {"b: spring(k, x)\na = b", R"(5:5: "b" labels a part and has no value)"},
        {"parameter t = 1", R"(4:11: "t" is given, as the time)"},
        {"k = 3", R"(4:1: "k" is a parameter already)"},
        {"x = 1", R"(4:1: "x" is a coordinate already; choose another name, or write start x = ...)"},
        {"a = 1\ncoordinate a", R"(5:12: "a" has a value already)"},
        {"x' = 1", "4:1: a rate cannot be assigned"},
        {"spring(k)", R"(4:1: "stretch" is missing; spring takes (stiffness, stretch) or (stiffness, from, to, length) or)"},
        {"spring(k, x, stifness = 1)", R"(4:14: there is no argument "stifness")"},
        {"spring(k, stiffness = 1)", R"(4:11: "stiffness" is given twice)"},
        {"spring(stiffness = k, x)", "4:23: this argument follows a named one"},
        {"particle(1, plane)", R"(4:13: "position" is a frame in the plane, and must be a vector of 2 or 3)"},
        {"contact([x, y], plane, static_coefficient = 1)", "4:1: static_coefficient goes with one kinetic coefficient"},
        {"b = particle(1, x)", "4:5: particle(...) is a statement and gives no value"},
        {"u: ball_joint(\"a\", space)", "4:4: ball_joint takes no label"},
        {"u = ball_joint(a, space)", "4:16: a joint's name stands in double quotes"},
        {"a = revolute_joint(\"a\", plane)\ntorque(1, a)", "5:1: this name is both a joint's angle and its frame"},
        {"sin(x)", "4:1: this gives a value, and nothing uses it"},
        {"a = [x, y].z", R"(4:5: a vector of 2 has no member "z")"},
        {"a = [x, y][2]", "4:12: there is no entry 2 in a vector of 2; entries count from 0"},
        {"a = [x, y]*[x, y]", "4:5: * cannot join a vector of 2 and a vector of 2; write dot(a, b)"},
        {"a = [x, y]\na[0] = 1", R"(5:1: "a" is a list, whose entries cannot be set)"},
        {"a = x'''", "4:5: this is the rate of an acceleration"},
        {"a = x/0", "4:5: this divides by zero"},
        {"spring(sqrt(-k), x)", "4:8: this argument is not a number"},
        {"force(x'', x)", "4:7: this holds an acceleration"},
        {"particle(1, x')", "4:1: a position, an angle or a stretch here holds a rate"},
        {"parameter a = x", "4:15: a parameter's value changes with the motion"},
        {"parameter a = 1 in [2, 0]", "4:20: the range from 2 to 0 is empty"},
        {"parameter a = 30 deg in [0, 90]", "4:25: the value is in deg, and this range in rad; write [0, 90] deg"},
        {"for i in 1..k/4\nend", "4:13: the loop's last value is 0.5; give a whole number"},
        {"for i in 1..2\nspring(k, x)", "4:1: this loop has no end"},
        {"for i in 1..0\nspring(k, x)", "4:1: this loop has no end"},
        {"end", "4:1: this end has no for"},
        {"for i in 1..2\nb: spring(k, x)\nend", R"(5:1: two parts have the label "b")"},
        {"format 1", "4:1: format belongs before all other statements"},
        {"duration -1", "4:10: the duration is -1"},
        {"output a = reaction(b)", R"(4:12: no part so far has the label "b")"},
        {"b: spring(k, x)\noutput a = multiplier(b)", R"(5:12: the spring "b" has no constraint)"},
        {"output x", R"(4:8: "x" is the name of a column that every run has)"},
        {"output a_x = 1, a = [x, y]", R"(4:17: "a_x" is the name of another output)"},
        {"event a when k < 1", "4:7: this event's condition never changes"},
        {"event a when x < 0 then k = 1", "4:25: an event can stop, or set coordinates and their rates"},
    });
}

TEST_CASE("what the mechanism or its start refuses is placed at its statement") {
    check_faults({
        {"spring(-k, x)", "4:1: for the spring on (x) with k, stiffness is -2"},
        {"spring(k, x)\ngravity(9.81)\nspring(k, y)", "5:1: gravity is one number, where the position has several; give its components, as in [0, -9.81]"},
        {"coordinate z\nspring(k, z)", "4:12: no mass moves with z"},
        {"spring(k, x)\nfor i in 1..3\none_sided(x, i/2)\nspring(k, y)\nend", "6:1: for the contact on (x), the restitution is 1.5"},
        {"holonomic(x)\nlagrangian(multiplier(0))\nspring(k, y)", "5:1: the Lagrangian contains a multiplier"},
        {"f = revolute_joint(\"a\", space, [0, x, 1])", "4:5: the axis changes with the motion"},
        {"string([[x, y], [0, 0]])", "4:1: waypoints 0 and 1 of the string's route overlap where it is taut"},
        {"start k = 1", "4:7: the left side holds no coordinate"},
        {"start x'' = 1", "4:7: a start gives positions and rates"},
        {"start [x, y] = 1", "4:7: the left side is a vector of 2, and the right side a number"},
        {"start x + y near 1", "4:7: near gives a number to a coordinate or a rate"},
        {"holonomic(x^2 + 1)\nspring(k, y)", "4:1: no start was found in which the constraint on (x) holds"},
        {"start x' = 1\nstart y' = 2\nlink: holonomic(x - y)", R"(5:7: no start was found in which "x' = 1" in line 4, "y' = 2" in line 5 and the constraint "link")"},
    });
}

TEST_CASE("a file beyond a limit is refused") {
    const auto loop = [](const std::string& body) { return "a = sin(t)/(1 + t^2)\nfor i in 1..20000\n" + body + "\nend"; };
    check_faults({
        {std::string(300'000, '#'), "1:1: the file is larger than 256 KiB"},
        {std::string(101, 'a'), "4:1: this name has more than 100 bytes"},
        {"a = " + repeated("(", 999) + "x" + repeated(")", 999), "4:69: there are more than 64 open brackets and operators"},
        {"a = " + repeated("-", 999) + "x", "4:69: there are more than 64 open brackets and operators"},
        {"for i in 1..1e9\nend", "4:1: there are more than 20000 turns of all loops"},
        {"for i in 1..999\nfor j in 1..999\nend\nend", "5:1: there are more than 20000 turns of all loops"},
        {"coordinate q[1..299]", "4:12: there are more than 300 coordinates"},
        {"parameter q[1..1e9] = 1", "4:16: there are more than 1000 names in this range"},
        {"string([" + repeated("[x, y], ", 21) + "])", "4:1: there are more than 20 waypoints"},
        {loop("holonomic(x)"), "6:1: there are more than 300 constraints"},
        {loop("potential(x)"), "6:1: there are more than 2000 parts"},
        {loop("output o[i] = x"), "6:15: there are more than 1000 entries in outputs"},
        {loop("a = a*a + sin(a)"), "6:5: this expression is a chain of more than 5000 operations"},
        {loop("a = exp(a)'"), "6:5: the expressions so far have more than 100000 distinct operations"},
    });
    CHECK_REFUSED("more than 500000 steps", from_text(loop("a = space.translated([1, 2, 3])")));
    CHECK_REFUSED("operations times coordinates", from_text("coordinate q[1..300]\n" + loop("a = sin(q[1]*i)")));
}
// clang-format on

TEST_CASE("what is doubtful in a file gives a warning") {
    const auto warnings = [](const std::string& text) {
        return from_text(free_particle + text).warnings;
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {"force([1,5], [x, y])", "4:8: \"1,5\" may have a decimal comma"},
        {"gravity = [0, -9.81]", "4:1: this only defines a name, which nothing uses"},
        {"gravity([0, 1])\ngravity([1, 0])", "5:1: this gravity replaces the one before"},
        {"force(cos(30), x)", "4:7: this angle is 30 rad; for degrees write 30 deg"},
        {"potential(cos(x))\nstart x = 45", "5:7: this angle is 45 rad"},
        {"spring(x, k)", "4:1: no coordinate moves what this spring acts on"},
        {"c = [1, 2, 3]\nfor i in 1..2\nspring(c[i], x)\nend",
         "6:8: the entries of a list count from 0, and nothing reads c[0]"},
        {"a = [[1, 2], [3, 4]]'", "4:5: this matrix is constant"},
        {"a = k'", "4:5: a parameter is constant"},
        {"gravity([0, -1])\nparticle(1, [x, y, 1])",
         "4:1: gravity has two components, and a mass is in space"},
        {"rod([0, 0], [x, y], 5)\nstart x = 3", "2:15: y starts at "},
        {"parameter c = 1", "4:11: nothing uses the parameter \"c\""},
        {"parameter c = 3 in [0,2]\nspring(c, x)", "4:15: this value is outside its range"},
        {"for i in 1..2\nspring(k, x')\nend", "5:1: this spring's stretch holds a rate"}};
    for (const auto& each : cases) {
        CAPTURE(each.first);
        const Names given = warnings(each.first);
        REQUIRE(given.size() == 1);
        CHECK(given[0].starts_with("m.routh:" + each.second));
    }
    CHECK(warnings("force([0,1], [x,0])\nforce([1,2,3], [x,y,0])\nforce([0,0, 2.5], [x,y,0])")
              .empty());
}

} // namespace test::text_files
