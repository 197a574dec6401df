#include "text_files.hpp"

#include <routh/integrate/simulate.hpp>
#include <routh/io/named_output.hpp>
#include <routh/nonlinear/constraints.hpp>

#include <cmath>
#include <filesystem>

namespace test::text_files {
namespace {

std::filesystem::path beside_this_file(const char* name) {
    return std::filesystem::path(__FILE__).parent_path() / name;
}

const std::string pendulum = "parameter l = 1\ncoordinate x, y\ngravity([0, -10])\n"
                             "particle(1, [x, y])\narm: rod([0, 0], [x, y], l)\n";

} // namespace

static_assert(routh::NamedOutput<routh::FileOutputs, State>);

TEST_CASE("the stored file of format 1 gives its closed forms") {
    const auto model = routh::read_mechanism(beside_this_file("stored/format_1.routh"));
    const Vector values = model.outputs(model.start);
    REQUIRE(values.size() == 51);
    for (Eigen::Index i = 0; i < values.size(); ++i) {
        const std::string& name = model.outputs.names()[static_cast<std::size_t>(i)];
        CAPTURE(name);
        // The others are the reaction of a pivot, which carries 9 N upward.
        CHECK(gap(values[i], name.ends_with("force_y") ? 9 : 0) < 1e-12);
    }
    CHECK(model.title == "Every statement of format 1");
    CHECK(model.event_names == Names{"bounce", "late", "any"});
    CHECK(model.traces.size() == 1);
    CHECK(model.duration == 2.0);
    CHECK(model.step == 0.125);
    CHECK(model.warnings.empty());
}

TEST_CASE("the cart's file gives the equations of a pendulum on a cart") {
    const auto model = routh::read_mechanism(beside_this_file("../../examples/models/cart.routh"),
                                             {{{"x", 0.1}, {"l", 0.8}}});
    CHECK(model.system.names() == Names{"x", "theta"});
    CHECK(gap(model.start.q, column({0.1, pi / 6})) < 1e-15);
    CHECK(model.start.v == column({0, 1}));
    const double coupling = 0.3 * 0.8 * std::cos(pi / 6);
    const Matrix mass{{2.4, coupling}, {coupling, 0.3 * 0.64}};
    const Vector force = column({-5 + std::sin(0.6) + 0.3 * 0.8 / 2, -0.3 * 9.81 * 0.8 / 2});
    CHECK(gap(mass * routh::accelerations(model.system, model.start, 0.2), force) < 1e-14);
    CHECK(gap(model.outputs(model.start)[0], -0.8 * std::cos(pi / 6)) < 1e-15);
    CHECK(model.system.with_parameter("k", 7).parameter("l") == 0.8);
}

TEST_CASE("a file's heading and parameters are reported") {
    const std::string text = "## Title \n# One\n# two\n\n# no more\n"
                             "parameter \u03B1 = 30 deg in [0, 90] deg  # tilt\n"
                             "parameter n = 2, m = 3, x0 = 0.5, scale = 4\n"
                             "parameter k[1..n] = 2*m\n"
                             "coordinate x = x0\nparticle(m, x)\nspring(k[1] + k[2], x - \u03B1)\n"
                             "output big = scale*x\nduration = 4\nstep = duration/8\n";
    const auto model = from_text(text, {{{"x0", 2}, {"scale", 5}, {"m", 1}, {"k[2]", 7}}});
    CHECK(model.title == "Title");
    CHECK(model.description == "One\ntwo");
    REQUIRE(model.parameters.size() == 7);
    const routh::FileParameter& tilt = model.parameters[0];
    CHECK(gap(tilt.value, pi / 6) < 1e-15);
    CHECK(tilt.range == std::array{0.0, pi / 2});
    CHECK(tilt.is_in_degrees);
    CHECK(tilt.remark == "tilt");
    CHECK(std::array{tilt.line, tilt.column, tilt.length} == std::array{6, 15, 6});
    std::string flags;
    for (const routh::FileParameter& each : model.parameters) {
        flags += std::string(each.is_whole ? "w" : "") + (each.needs_rereading ? "r" : "") +
                 (each.is_built_in ? "b" : "") + (each.length > 0 ? "t " : "- ");
    }
    CHECK(flags == "t wrbt rbt rt rt - - ");
    CHECK(model.system.parameter("k_1") == 2);
    CHECK(model.system.parameter("k_2") == 7);
    CHECK(model.outputs(model.start) == column({10}));
    CHECK(model.duration == 4.0);
    CHECK(model.step == 0.5);
    CHECK_REFUSED("no parameter, coordinate or rate \"scael\"; the nearest names are \"scale\"",
                  from_text(text, {{{"scael", 1}}}));
    CHECK_REFUSED("the value given for m", from_text(text, {{{"m", infinity}}}));
    CHECK_REFUSED("m.routh:7:1", from_text("\n" + pendulum + "spring(l - 1, x)", {{{"l", 0.5}}}));
    CHECK_REFUSED("cannot read none.routh", routh::read_mechanism("none.routh"));
}

TEST_CASE("loops build a chain, whose count is a parameter") {
    const auto model =
        from_text("parameter n = 2\nlast = 0\nfor i in 1..n\n  coordinate q[i] = i^2\n"
                  "  for j in 2..i\n    for k in 1..2\n      force(j, q[i])\n    end\n  end\n"
                  "  link[i]: particle(1, q[i])\n  spring(1, q[i] - last)\n  last = q[i]\nend\n"
                  "start q[n] = 10\noutput v = q[1..n]'",
                  {{{"n", 3}, {"q[1]'", 5}}});
    CHECK(model.system.names() == Names{"q_1", "q_2", "q_3"});
    CHECK(model.start.q == column({1, 4, 10}));
    CHECK(routh::accelerations(model.system, model.start) == column({2, 3 + 4, -6 + 10}));
    CHECK(model.outputs.names() == Names{"v_0", "v_1", "v_2"});
    CHECK(model.outputs(model.start) == column({5, 0, 0}));
}

TEST_CASE("the start keeps what is stated, and the rest obeys the constraints") {
    for (const double side : {-1.0, 1.0}) {
        const State start =
            from_text(pendulum + "start x = 0.6, x' = 2, y near " + std::to_string(side)).start;
        CHECK(start.q[0] == 0.6);
        CHECK(start.v[0] == 2);
        CHECK(gap(start.q[1], 0.8 * side) < 1e-14);
        CHECK(gap(start.v[1], -1.5 * side) < 1e-14);
    }
    CHECK(gap(from_text(pendulum + "start x = -2*y, x near 1", {{{"l", 5}}}).start.q,
              std::sqrt(5) * column({2, -1})) < 1e-14);
    CHECK_REFUSED("the given x = 2 and the rod \"arm\" on (x, y)",
                  from_text(pendulum, {{{"x", 2}}}));
}

TEST_CASE("a string is taut at a start that is given later, also over a massless pulley") {
    const auto model = from_text(
        "coordinate a, b = -1, turn\ngravity([0, -10])\nparticle(3, [-1, a])\nparticle(1, [1, b])\n"
        "rope: string([[-1, a], clockwise(frame([0, 0], turn), 1), [1, b]])\n"
        "start a + b = -3, a' = 1\noutput pull = multiplier(rope), fall = a''");
    CHECK(gap(model.start.q, column({-2, -1, 0})) < 1e-14);
    CHECK(gap(model.start.v, column({1, -1, -1})) < 1e-14);
    CHECK(model.outputs.names() == Names{"pull_0", "pull_1", "fall"});
    CHECK(gap(model.outputs(model.start), column({15, 15, -5})) < 1e-13);
}

TEST_CASE("a file's events have their direction, reset at once, and stop") {
    const auto model = from_text(
        free_particle +
        "start x' = 1, y' = 3\n"
        "event never when x < 0.5 then stop\nevent swap when x > 1 then x' = y', y' = -k*x'\n"
        "event back when y = 2\nevent last when t >= 2 then stop");
    const auto path =
        routh::simulate(model.system, model.start, routh::TimeGrid{0, 5, 1}, model.events);
    Vector times(std::ssize(path.events()));
    std::transform(path.events().begin(), path.events().end(), times.begin(),
                   [](const auto& each) { return each.time; });
    CHECK(gap(times, column({2.0 / 3, 1, 1.5, 2})) < 1e-12);
    CHECK(gap(path.events().back().after.q, column({4, 1})) < 1e-12);
}

TEST_CASE("ordinary words are free as names") {
    for (const char* const word :
         {"g",   "e",     "length",   "mass", "spring", "step",   "duration",    "end",
          "for", "in",    "friction", "body", "start",  "output", "format",      "sin",
          "deg", "plane", "not",      "stop", "near",   "\u03C9", "\u03B8\u2081"}) {
        const std::string name = word;
        CAPTURE(name);
        const std::string use = routh::detail::text("coordinate x\n", name, ": particle(", name,
                                                    ", x)\nspring(1, sin(x))\n");
        for (const std::string& text :
             {routh::detail::text(name, " = 3\n", use),
              routh::detail::text("parameter ", name, " = 3 in [1, 4]\n", use)}) {
            const auto model = from_text(text);
            CHECK(model.system.mass(model.start)(0, 0) == 3);
            CHECK(!(model.duration || model.step));
        }
    }
}

TEST_CASE("a file is read as editors save it") {
    const std::string text =
        "# T\nparameter k = 2 # N/m\ncoordinate x = 0.5\nparticle(1,\n x)\nspring(k, x)\n";
    const auto changed = [&](char old, const std::string& replacement) {
        std::string result;
        for (const char letter : text) {
            result += letter == old ? replacement : std::string(1, letter);
        }
        return result;
    };
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    for (const char letter : text) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    for (const std::string& saved :
         {changed('\n', "\r\n"), changed('\n', "\r"), "\xEF\xBB\xBF" + text, changed(' ', "\t"),
          changed(' ', "\xC2\xA0"), little, big}) {
        CAPTURE(saved);
        const auto model = from_text(saved);
        CHECK(routh::accelerations(model.system, model.start)[0] == -1);
        CHECK(model.title == "T");
        CHECK(model.parameters.at(0).remark == "N/m");
        CHECK(model.parameters.at(0).line == 2);
    }
    const auto pasted = from_text("f = revolute_joint(\u201C\u00B5\u201D, plane)\nbody(1, 2, "
                                  "f)\ntorque(6, f)\nstart \u03BC\u2032 = 4\n"
                                  "output a = \u03BC\u2033 + \u03BC\u2019\u2019 + \u03BC\u2019");
    CHECK(pasted.outputs(pasted.start)[0] == 10);
}

TEST_CASE("a constant is read in the format's syntax") {
    const std::vector<std::pair<const char*, double>> cases{{"pi/2", pi / 2},
                                                            {" 90 deg\n", pi / 2},
                                                            {"-180\u00B0", -pi},
                                                            {"(360/4) deg", pi / 2},
                                                            {"\u22122", -2},
                                                            {"+.5e1", 5},
                                                            {"1.", 1},
                                                            {"-2^2", -4},
                                                            {"2^3^2", 512},
                                                            {"2^-1*6", 3},
                                                            {"8/4/2", 1},
                                                            {"1 - 2 - 3", -4},
                                                            {"2\u00D73\u00B7\u03C0", 6 * pi},
                                                            {"3\u00B2 + 2\u207B\u00B9", 9.5},
                                                            {"1e\u22122", 0.01},
                                                            {"[1, 2, 3][2]", 3},
                                                            {"select(1 \u2264 2, 3, 4)", 3},
                                                            {"[0,0,1].z", 1}};
    for (const auto& each : cases) {
        CAPTURE(std::string(each.first));
        CHECK(routh::detail::value_of_text(each.first) == each.second);
    }
    for (const char* const text : {"", "9,81", "1 000", "1x5", "1#2", "1\n2", "t", "[1, 2]", "1/0",
                                   "1e999", "1.2.3", "nan"}) {
        CHECK_THROWS_AS(routh::detail::value_of_text(text), routh::MechanismFileError);
    }
}

} // namespace test::text_files
