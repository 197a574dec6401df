#include "support/random_systems.hpp"

#include <filesystem>
#include <iterator>
#include <sstream>

namespace test {
namespace {

using Words = std::vector<std::string>;

/// The text of each label with this anchor.
Words labels(const std::string& svg, const std::string& anchor) {
    Words found;
    const std::string mark = "text-anchor=\"" + anchor + '"';
    for (std::size_t at = svg.find(mark); at != std::string::npos; at = svg.find(mark, at + 1)) {
        const std::size_t first = svg.find('>', at) + 1;
        found.push_back(svg.substr(first, svg.find('<', first) - first));
    }
    return found;
}

/// The pixels of the last curve, with a column for each.
Eigen::Matrix2Xd pixels_of_curve(const std::string& svg) {
    const std::size_t end = svg.rfind(R"(" fill="none" stroke-linecap)");
    const std::size_t first = svg.rfind('"', end - 1) + 1;
    std::string outline = svg.substr(first, end - first);
    std::replace(outline.begin(), outline.end(), 'M', ' ');
    std::istringstream numbers(outline);
    const std::vector<double> all{std::istream_iterator<double>(numbers), {}};
    return Eigen::Map<const Eigen::Matrix2Xd>(all.data(), 2, std::ssize(all) / 2);
}

Words ticks(double low, double high, bool is_logarithmic = false) {
    return labels(
        to_svg(routh::Plot{
            "", {}, {"", "", is_logarithmic}, {{"", column({0, 1}), column({low, high})}}}),
        "end");
}

TEST_CASE("ticks are round, at any scale") {
    CHECK(ticks(0, 7.85) == Words{"0", "1", "2", "3", "4", "5", "6", "7", "8"});
    CHECK(ticks(-0.31, 0.11) == Words{"\xE2\x88\x92"
                                      "0.3",
                                      "\xE2\x88\x92"
                                      "0.2",
                                      "\xE2\x88\x92"
                                      "0.1",
                                      "0", "0.1"});
    CHECK(ticks(0, 1e-9) == Words{"0", "2e-10", "4e-10", "6e-10", "8e-10", "1e-9"});
    CHECK(ticks(1000, 1000.00003) == Words{"1000", "1000.00001", "1000.00002", "1000.00003"});
    CHECK(ticks(0.002, 30, true) == Words{"0.01", "0.1", "1", "10"});
    for (const double value : {0.0, 5.0, -1e299, 1e-310, not_a_number, infinity}) {
        CHECK(ticks(value, value).size() > 2);
        CHECK(ticks(value, 1, true).size() > 1);
    }
}

TEST_CASE("long ticks count from an offset, which a long title keeps") {
    routh::Plot plot{"", {}, {"E", "J"}, {{"", column({0, 1}), column({-1e9, -1e9 + 0.03})}}};
    CHECK(labels(to_svg(plot), "end") == Words{"0", "0.01", "0.02", "0.03"});
    CHECK(labels(to_svg(plot), "middle")[0] == "E (J) + 1000000000");
    plot.y.name = std::string(200, 'E');
    const Words title = labels(to_svg(plot), "middle");
    CHECK(title[1].ends_with("E…"));
    CHECK(title[2] == " (J) + 1000000000");
}

TEST_CASE("a page has fewer ticks where a phone lacks the room") {
    const routh::Plot plot{"", {}, {}, {{"", column({0, 70'000}), column({0, 1})}}};
    CHECK(labels(to_svg(plot), "middle").size() == 8);
    CHECK(labels(routh::to_html({"", {plot}}), "middle") == Words{"0", "20000", "40000", "60000"});
}

TEST_CASE("long names wrap at blanks, or between letters") {
    std::string greek;
    for (int k = 0; k < 80; ++k) {
        greek += "φ";
    }
    const std::string word(50, 'a');
    const Vector one = column({1});
    const Words lines =
        labels(to_svg(routh::Plot{"", {}, {}, {{word + ' ' + word, one, one}, {greek, one, one}}}),
               "start");
    REQUIRE(lines.size() == 4);
    CHECK(lines[0] == word);
    CHECK(lines[1] == word);
    CHECK(lines[2] + lines[3] == greek);
}

TEST_CASE("an overlay can name both its models") {
    const Vector one = column({1});
    const routh::Plot plot{"", {}, {}, {{"x", one, one}, {"", one, one}}};
    CHECK(labels(to_svg(plot.with_overlay("old", plot, "new")), "start") ==
          Words{"x, old", "old", "x, new", "new"});
}

TEST_CASE("a note is a heading, a paragraph, a table or plain lines") {
    const auto gives = [](const std::string& text, const std::string& part) {
        return routh::to_html({"", {routh::Note{"T", text}}}).find(part) != std::string::npos;
    };
    CHECK(gives("", "<main>\n<h2>T</h2>"));
    CHECK(gives("a < b", "<h2>T</h2><p>a &#60; b</p>"));
    CHECK(gives("a\nb", "<pre>a\nb</pre>"));
    CHECK(gives("a\tb\n<\t\n",
                "<tr><th>a</th><th>b</th></tr>\n<tr><td>&#60;</td><td></td></tr>\n</table>"));
    CHECK(labels(to_svg(routh::Note{"", "φ\tb\nlong\tc"}), "start") == Words{"φ     b", "long  c"});
}

TEST_CASE("names at one place take different sides, and one hides while it passes another") {
    using routh::Link;
    const Eigen::Matrix2Xd before{{0, -1}, {0, 0}};
    const routh::Animation still{
        "", {{Link::mass, 0, 0, "a"}, {Link::mass, 0, 0, "b"}}, {0}, {before}};
    CHECK(labels(to_svg(still), "start") == Words{"a"});
    CHECK(labels(to_svg(still), "end") == Words{"b"});

    // The second mass sweeps the whole picture in rows, so its name meets the first on any side.
    routh::Animation sweep{"", {{Link::mass, 0, 0, "a"}, {Link::mass, 1, 1, "b"}}};
    for (int k = -40; k <= 40; ++k) {
        sweep.times.push_back(k);
        const Eigen::Matrix2Xd points{{0, k % 2 == 0 ? -1.0 : 1.0}, {0, k / 40.0}};
        sweep.frames.push_back(points);
    }
    const std::string svg = to_svg(sweep);
    CHECK(svg.find(">a</text>") != std::string::npos);
    CHECK(svg.find(R"(values="inline;none;inline"/></text>)") != std::string::npos);
}

TEST_CASE("a long curve makes a small file that keeps its peaks") {
    const Eigen::Index count = is_slow_build ? 40'000 : 1'000'000;
    const Vector times = Vector::LinSpaced(count, 0, 1);
    Vector noise = Random(1).matrix(count, 1);
    noise[count / 3] = 10;
    noise[count / 3 + 1] = -10;
    for (const bool is_history : {true, false}) {
        const std::string svg = to_svg(routh::Plot{
            "", {}, {}, {{"", is_history ? times : Vector(Random(2).matrix(count, 1)), noise}}});
        CHECK(svg.size() < (is_history ? 40'000 : 400'000));
        // The area goes from 40 to 330, and has a margin of 1/22 at each end.
        CHECK(gap(pixels_of_curve(svg).row(1).minCoeff(), 40 + 290.0 / 22) < 0.06);
        CHECK(gap(pixels_of_curve(svg).row(1).maxCoeff(), 330 - 290.0 / 22) < 0.06);
    }
}

TEST_CASE("the usual plots hold the right numbers") {
    const System system = oscillator(4).with_names({"x"});
    const Path path = simulate(system, single(1, 0), Grid{0, 1, 0.5});
    const Vector angles = column({0, 1, 2});
    const routh::Plot history = time_history(system, path, {}, "m");
    CHECK(gap(history.curves[0].y, angles.array().cos()) < 1e-15);
    CHECK(labels(to_svg(history), "middle")[0] == "x (m)");
    CHECK(history.with_overlay(history, " again").curves[1].colour == 0);
    CHECK(gap(phase_portrait(system, path, 0).curves[0].y, -2 * angles.array().sin()) < 1e-15);
    CHECK(gap(energy_plot(system, path).curves[2].y, Vector::Constant(3, 2)) < 1e-14);
    CHECK(routh::mode_shape_plot(normal_modes(system)).curves[0].name == "mode 1: 0.3183 Hz");
    const Vector rates = column({1, 3});
    const Eigen::MatrixXcd response = routh::frequency_response(system, 0, 0, rates);
    CHECK(gap(routh::amplitude_plot(rates, response).curves[0].y, column({1.0 / 3, 0.2})) < 1e-15);
    CHECK(gap(routh::phase_lag_plot(rates, response).curves[0].y, column({0, 180})) < 1e-12);
    CHECK_REFUSED("no coordinate 1", time_history(system, path, {1}));
    CHECK_REFUSED("3 values of x and 2 of y",
                  to_svg(routh::Plot{"", {}, {}, {{"a", angles, rates}}}));

    const auto points = [](const State& state, double /*t*/) {
        return std::vector<Eigen::Vector2d>{{0, 0}, {state.q[0], 1}};
    };
    routh::Animation moving = animation(path, points, {{routh::Link::spring, 0, 1}});
    CHECK(gap(moving.frames[2](0, 1), std::cos(2)) < 1e-15);
    CHECK(to_svg(moving).find("keyTimes") == std::string::npos);
    moving.times[1] = 0.25;
    CHECK(to_svg(moving).find(R"(keyTimes="0;0.2500000;1")") != std::string::npos);
    CHECK_REFUSED("indices below 2", to_svg(animation(path, points, {{routh::Link::rod, 0, 2}})));
}

TEST_CASE("the plots of a bounce have its corner") {
    // x = cos 2t reaches the wall at t = pi/4, at 2 m/s.
    const System system = oscillator(4);
    const routh::Event wall{.when = [](const auto& state, double /*t*/) { return state.q[0]; },
                            .reset = [](auto& state, double /*t*/) { state.v *= -1; }};
    for (const double way : {1.0, -1.0}) {
        const Path path = simulate(system, single(1, 0), Grid{0, way, 1}, wall);
        CHECK(to_string(path.events().at(0).kind) == "event");
        const routh::Curve history = time_history(system, path).curves[0];
        CHECK(gap(history.x, way * column({0, std::atan(1), std::atan(1), 1})) < 1e-12);
        CHECK(gap(history.y, column({1, 0, 0, -std::cos(2)})) < 1e-12);
        CHECK(gap(phase_portrait(system, path, 0).curves[0].y,
                  way * column({0, -2, 2, 2 * std::sin(2)})) < 1e-12);
    }
}

TEST_CASE("mode shapes can be drawn in some coordinates") {
    // A chain of three between walls has the shapes (1, sqrt 2, 1) and (1, 0, -1).
    const auto modes =
        normal_modes(System(diagonal({1, 1, 1}), Matrix{{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}}));
    const routh::Curve ends = routh::mode_shape_plot(modes, 1, {0, 2}).curves.at(0);
    CHECK(gap(ends.x, column({0, 2})) == 0);
    CHECK(gap(ends.y, column({1, 1})) < 1e-14);
    CHECK(std::abs(routh::mode_shape_plot(modes, 2, {1}).curves[1].y[0]) < 1e-6);
    CHECK_REFUSED("no coordinate 3", routh::mode_shape_plot(modes, 1, {3}));
}

TEST_CASE("a sweep's map has its cases in their places, and its failures blank") {
    const routh::Cases cases = routh::grid_cases({{"k", {1, -1, 0}}, {"c", {0, 1}}});
    const auto judged = routh::sweep(cases, [](const routh::Case& values) {
        if (values.index() == 5) {
            throw routh::Error("no");
        }
        return routh::stability(oscillator(values["k"], values["c"]));
    });
    routh::ColourMap map = sweep_map(cases, judged);
    CHECK(labels(to_svg(map), "start") ==
          Words{"Stability", "no value", "asymptotically stable", "stable", "neutral", "unstable"});
    CHECK(std::isnan(std::exchange(map.values(1, 1), 9)));
    CHECK(gap(map.values, Matrix{{4, 4}, {3, 9}, {1, 0}}) == 0);
    CHECK_REFUSED("its 5 categories", to_svg(map));

    const routh::Cases scattered = routh::random_cases({{"x", 0, 1}, {"y", 0, 1}}, 800, 1);
    const auto xs = routh::sweep(scattered, [](const routh::Case& values) { return values["x"]; });
    const routh::ColourMap binned = sweep_map(scattered, xs);
    CHECK(gap(binned.values.col(5), binned.xs) < 0.05);
    CHECK(sweep_plot(scattered, xs).curves[0].stroke == routh::Stroke::points);
    const auto none =
        routh::sweep(scattered, [](const routh::Case& values) { return values["X"]; });
    CHECK_REFUSED("the cases have no \"X\"", sweep_plot(scattered, none));
}

TEST_CASE("characters that XML forbids become blanks, and others stay") {
    const auto title = [](const std::string& words) {
        const std::string svg = to_svg(routh::Note{"[" + words + "]", ""});
        return svg.substr(svg.find('[') + 1, svg.find(']') - svg.find('[') - 1);
    };
    // U+FFFE, U+FFFF, U+1FFFF, U+FDD0, U+0085 and delete.
    for (const char* forbidden :
         {"\xEF\xBF\xBE", "\xEF\xBF\xBF", "\xF0\x9F\xBF\xBF", "\xEF\xB7\x90", "\xC2\x85", "\x7F"}) {
        CHECK(title(forbidden) == " ");
    }
    CHECK(title("\xED\xA0\x80").empty()); // Half of a surrogate pair.
    CHECK(title("φ\xEF\xBF\xBD\xF0\x9D\x9C\x83") == "φ\xEF\xBF\xBD\xF0\x9D\x9C\x83");
}

TEST_CASE("an animation's view must be finite") {
    routh::Animation still{"", {{routh::Link::mass, 0}}, {0}, {Eigen::Vector2d(0, 0)}};
    still.view = {Eigen::Vector2d(0, 0), Eigen::Vector2d(1, infinity)};
    CHECK_REFUSED("view is not finite", to_svg(still));
}

TEST_CASE("names stay text, and a failure leaves an earlier page whole") {
    const std::string name = "<b a=\"'>&\x01\xFF";
    const Vector one = column({1});
    const routh::Page page{
        name,
        {routh::Plot{name, {name, name}, {name}, {{name, one, one}}},
         routh::ColourMap{name, {name}, {name}, {name}, one, one, 0 * one, {name}},
         routh::Animation{name, {{routh::Link::mass, 0, 0, name}}, {0}, {Eigen::Vector2d(0, 0)}},
         routh::Note{name, name}}};
    const std::string html = to_html(page);
    CHECK(html.find("<b ") == std::string::npos);
    CHECK(html.find_first_of("\x01\xFF") == std::string::npos);
    CHECK(html.find("<h1>&#60;b a=&#34;&#39;&#62;&#38; </h1>") != std::string::npos);
    routh::write_html("page.html", page);
    CHECK_REFUSED("0 frames", routh::write_html("page.html", {"", {routh::Animation{"empty"}}}));
    CHECK(std::filesystem::file_size("page.html") == html.size());
    std::filesystem::remove("page.html");
}

} // namespace
} // namespace test
