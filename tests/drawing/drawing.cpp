#include "support/bodies.hpp"

#include <routh/drawing/detail/shapes/scene_maker.hpp>
#include <routh/drawing/drawing.hpp>

#include <cctype>
#include <vector>

namespace test::pictures {
namespace {

namespace sketch = routh::detail::sketch;
using routh::Expr;
using routh::detail::SpaceVector;
using sketch::Form;
using Parts = routh::Mechanism<>;
using Plane = routh::Frame<2>;
using Names = std::vector<std::string>;

/// The shapes at some positions, of which each row is a sample.
sketch::Scene scene_of(const Nonlinear& system, const Matrix& positions) {
    const auto count = static_cast<std::size_t>(positions.rows());
    const Vector times = Vector::LinSpaced(positions.rows(), 0, static_cast<double>(count - 1));
    return sketch::SceneMaker<>(routh::detail::dynamics_of(system),
                                {positions.data(), positions.rows(), times.data(), count},
                                sketch::evenly_chosen(count, 601))
        .scene({}, false);
}

/// Where the shapes of one form are at the first time.
std::vector<sketch::Placement> all(const sketch::Scene& scene, Form form) {
    std::vector<sketch::Placement> found;
    for (const sketch::Shape& shape : scene.shapes) {
        if (shape.form == form) {
            found.push_back(shape.placements[0]);
        }
    }
    return found;
}

/// Whether a shape of this form begins with these points.
bool has(const sketch::Scene& scene, Form form, const std::vector<SpaceVector>& points) {
    const auto is_near = [](const SpaceVector& a, const SpaceVector& b) {
        return (a - b).norm() < 1e-9;
    };
    const std::vector<sketch::Placement> found = all(scene, form);
    return std::any_of(found.begin(), found.end(), [&](const sketch::Placement& at) {
        return std::equal(points.begin(), points.end(), at.points.begin(), is_near) ||
               (points.size() == 2 &&
                std::equal(points.rbegin(), points.rend(), at.points.begin(), is_near));
    });
}

SpaceVector along(double angle) {
    return {std::cos(angle), std::sin(angle), 0};
}

bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

Vector numbers_in(const std::string& svg) {
    std::vector<double> numbers;
    for (std::size_t at = 0; at < svg.size(); ++at) {
        if (std::isdigit(static_cast<unsigned char>(svg[at])) != 0) {
            const std::size_t end = svg.find_first_not_of("0123456789.", at);
            numbers.push_back((svg[at - 1] == '-' ? -1 : 1) * std::stod(svg.substr(at, end - at)));
            at = end;
        }
    }
    return Vector::Map(numbers.data(), std::ssize(numbers));
}

TEST_CASE("a cart's pendulum gets its rod, and the cart its rail and its spring") {
    Parts parts(Names{"x", "theta"});
    const Expr x = parts.coordinate(0);
    const Expr theta = parts.coordinate(1);
    const Expr l = routh::parameter("l", 0.5);
    parts.add_particle(2, {x, 0}).add_spring(50, x).add_particle(
        1, {l * sin(theta) + x, -l * cos(theta)});
    const auto scene = scene_of(parts.build().with_parameter("l", 2), Matrix{{3, 0.4}});
    CHECK(scene.is_planar);
    CHECK(all(scene, Form::link).size() == 1);
    CHECK(has(scene, Form::link, {{3, 0, 0}, SpaceVector{3, 0, 0} + 2 * along(0.4 - pi / 2)}));
    CHECK(all(scene, Form::rail).size() == 1);
    CHECK(all(scene, Form::spring).at(0).points[1].x == 3);
}

TEST_CASE("a contact that is given by its gap alone has no shape") {
    Parts parts(Names{"y"});
    parts.add_particle(1, {0, parts.coordinate(0)}).add_one_sided(parts.coordinate(0));
    CHECK(has(scene_of(parts.build(), Matrix::Constant(1, 1, 2)), Form::particle, {{0, 2, 0}}));
}

TEST_CASE("a chain in plain angles shows an elbow that is no part, and rods of their true length") {
    for (const bool is_relative : {true, false}) {
        Parts parts(Names{"b", "a"});
        const Expr a = parts.coordinate(1);
        const Expr b = is_relative ? a + parts.coordinate(0) : parts.coordinate(0);
        parts.add_body(1, 4.0 / 12, Plane({cos(b) + 2 * cos(a), sin(b) + 2 * sin(a)}, b));
        parts.add_body(1, 4.0 / 12, Plane().rotated(a).translated({1, 0}));
        const auto scene = scene_of(parts.build(), Matrix{{is_relative ? 0.7 : 1, 0.3}});
        CHECK(all(scene, Form::link).size() == 3);
        CHECK(has(scene, Form::support, {{0, 0, 0}}));
        CHECK(has(scene, Form::link, {{0, 0, 0}, 2 * along(0.3)}));
        CHECK(has(scene, Form::link, {2 * along(0.3), 2 * along(0.3) + along(1)}));
        CHECK((all(scene, Form::box).at(0).axes[0] - along(1)).norm() < 0.01);
    }
}

TEST_CASE("Euler's angles make one arm, and a changing radius is no rod") {
    Parts top(3);
    const Space body = Space()
                           .rotated_z(top.coordinate(0))
                           .rotated_x(top.coordinate(1))
                           .rotated_z(top.coordinate(2));
    const auto scene =
        scene_of(top.add_body(1, 1, body.translated({1, 2, 3})).build(), Matrix{{0, 0, 0}});
    CHECK(all(scene, Form::link).size() == 1);
    CHECK(has(scene, Form::link, {{0, 0, 0}, {1, 2, 3}}));

    Parts planet(2);
    planet.add_particle(1, Plane().rotated(planet.coordinate(0)).point({planet.coordinate(1), 0}));
    CHECK(has(scene_of(planet.build(), Matrix{{0, 2}}), Form::radius, {{0, 0, 0}, {2, 0, 0}}));
}

TEST_CASE("a rod that an equation keeps is found along the motion, but an orbit is no rod") {
    Parts parts(4);
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(1, {q[0], q[1]}).add_particle(1, {q[2], q[3]});
    Matrix positions(9, 4);
    for (int k = 0; k < 9; ++k) {
        const SpaceVector first = SpaceVector{5, 7, 0} + along(0.1 * k);
        const SpaceVector second = first + 2 * along(1 - 0.2 * k * k);
        positions.row(k) << first.x, first.y, second.x, second.y;
    }
    CHECK(all(scene_of(parts.build(), positions), Form::link).empty());
    parts.add_holonomic(hypot(q[0] - 5, q[1] - 7) - 1)
        .add_holonomic(hypot(q[0] - q[2], q[1] - q[3]) - 2);
    const auto scene = scene_of(parts.build(), positions);
    CHECK(all(scene, Form::link).size() == 2);
    CHECK(has(scene, Form::support, {{5, 7, 0}, {6, 7, 0}}));
    CHECK(has(scene, Form::link, {{6, 7, 0}, SpaceVector{6, 7, 0} + 2 * along(1)}));
}

TEST_CASE("joints carry links, and a body is the box of its inertia") {
    Parts parts;
    const Space upper = parts.revolute_joint("shoulder", Space().translated({0, 0, 1}), {0, 0, 1});
    const Space lower = parts.ball_joint("elbow", upper.translated({2, 0, 0}));
    // A box of 12 kg and 1 x 2 x 3 m, turned by 0.5 rad about x.
    const Eigen::Matrix3d turn = turn_about({1, 0, 0}, 0.5).toRotationMatrix();
    const Eigen::Matrix3d inertia = turn * Vector3d(13, 10, 5).asDiagonal() * turn.transpose();
    parts.add_body(12, inertia, lower.translated({4, 0, 0})).set_gravity({3, 0, -4});
    const auto scene = scene_of(parts.build(), Matrix{{pi / 2, 1, 0, 0, 0}});
    CHECK((scene.up - SpaceVector{-0.6, 0, 0.8}).norm() < 1e-15);
    CHECK(has(scene, Form::support, {{0, 0, 1}}));
    CHECK(has(scene, Form::link, {{0, 0, 1}, {0, 2, 1}}));
    CHECK(has(scene, Form::link, {{0, 2, 1}, {0, 6, 1}}));
    const std::vector<SpaceVector> sides = all(scene, Form::box).at(0).axes;
    CHECK((sides[0] - SpaceVector{0, 0.5, 0}).norm() < 1e-12);
    CHECK((sides[2] - 1.5 * SpaceVector{std::sin(0.5), 0, std::cos(0.5)}).norm() < 1e-12);
}

TEST_CASE("a rolling body has its true shape, and its plane is the ground") {
    Parts parts;
    const Space disc = parts.rolling_disc("disc", Space().translated({0, 0, 5}), 0.3);
    const auto scene = scene_of(parts.add_body(1, {1, 2, 1}, disc).build(), Matrix::Zero(1, 5));
    CHECK(all(scene, Form::box).empty());
    CHECK(all(scene, Form::surface).empty());
    CHECK(gap(all(scene, Form::ground).at(0).points[0].z, 5) < 1e-12);
    const sketch::Placement rim = all(scene, Form::disc).at(0);
    CHECK(gap(rim.points[0].z, 5.3) < 1e-12);
    CHECK(gap(std::abs(rim.axes[0].cross(rim.axes[1]).y), 0.09) < 1e-12);
}

TEST_CASE("a string goes round its pulley, and straight past one that it has left") {
    Parts parts(Names{"y"});
    const Expr y = parts.coordinate(0);
    parts.add_particle(1, {3, y}).add_string(
        {{-3, -1}, routh::Waypoint::clockwise(Plane(), 1), {3, y}}, {-1});
    const auto scene = scene_of(parts.build(), Matrix{{-1}, {1}, {3}, {5}});
    const auto length = [&](std::size_t frame) {
        const auto rope = std::find_if(scene.shapes.begin(), scene.shapes.end(),
                                       [](const auto& shape) { return shape.form == Form::rope; });
        const std::vector<SpaceVector>& line = rope->placements[frame].points;
        CHECK(line.size() == rope->placements[0].points.size());
        double sum = 0;
        for (std::size_t i = 1; i < line.size(); ++i) {
            sum += (line[i] - line[i - 1]).norm();
        }
        return sum;
    };
    // Two tangents of length 3, each at 2 atan(1/3) to the level. The arc is drawn as chords.
    CHECK(gap(length(0), 6 + 4 * std::atan(1.0 / 3)) < 1e-3);
    CHECK(gap(length(3), 6 * std::sqrt(2)) < 1e-12);
}

TEST_CASE("a picture depends on neither the units nor the origin") {
    const auto picture = [](double metre, double kilogram, double shift) {
        Parts parts(Names{"x", "angle"});
        const Space base = Space().translated({parts.coordinate(0), shift, -shift});
        const Space arm = base.rotated({1, 2, 2}, parts.coordinate(1));
        const Space hand = parts.revolute_joint("wrist", arm.translated({metre, 0, 0}), {0, 1, 0});
        const double moment = kilogram * metre * metre / 100;
        parts.set_gravity({0, 0, -metre})
            .add_particle(kilogram, base.origin())
            .add_spring(1, parts.coordinate(0));
        parts.add_body(kilogram, {2 * moment, 3 * moment, 4 * moment},
                       hand.translated({0, 0, 0.4 * metre}));
        const State state{column({shift + 0.3 * metre, 0.5, 0.8}), Vector::Zero(3)};
        return numbers_in(routh::to_svg(routh::drawing(parts.build(), state)));
    };
    const Vector plain = picture(1, 1, 0);
    // Pixels are written to a tenth.
    CHECK(gap(picture(1e9, 1e-3, 0), plain) < 0.11);
    CHECK(gap(picture(1e-10, 1e-26, 0), plain) < 0.11);
    CHECK(gap(picture(1, 1, 1e6), plain) < 0.11);
}

TEST_CASE("an animation plays on a page, from the chosen side, and names stay text") {
    Parts parts;
    const Space arm = parts.revolute_joint("<b>&", Space(), {0, 0, 1});
    const Nonlinear system = parts.add_particle(1, arm.point({1, 0, 0})).build();
    const Path path = routh::simulate(system, single(0, pi / 2), Grid{0, 1, 0.25});
    const std::string html =
        routh::to_html({"", {routh::animation(system, path, {.playing_time = 7})}});
    CHECK(contains(html, R"(data-playing="7" data-first="0" data-last="1")"));
    CHECK(contains(html, ">&#60;b&#62;&#38;</text>"));
    CHECK(!contains(html, "<b>"));
    CHECK(!contains(routh::to_svg(routh::drawing(system, path.back())), "<animate"));
    CHECK(
        !contains(routh::to_svg(routh::animation(system, path, {.shows_names = false})), "&#60;"));

    // From above, the tip goes from the right of the pivot to over it, and y is up the page.
    const std::string above = routh::to_svg(
        routh::animation(system, path, {.traces = {arm.point({1, 0, 0})}, .view = {0, 0, 1}}));
    const std::size_t end = above.find(R"(" fill="none" stroke-width="1.2")");
    const std::size_t first = above.rfind('M', end);
    const Vector trace = numbers_in(above.substr(first, end + 1 - first));
    REQUIRE(trace.size() == 10);
    CHECK(trace[0] - trace[8] > 250);
    CHECK(gap(trace[0] - trace[8], trace[1] - trace[9]) < 0.21);
}

TEST_CASE("a wide picture keeps its text at 12 pixels in a box of 350") {
    Parts parts;
    const Plane arm = parts.revolute_joint("pivot", Plane());
    const std::string svg = routh::to_svg(
        routh::drawing(parts.add_particle(1, arm.point({1, 0})).build(), single(0, 0)));
    const double width = std::stod(svg.substr(svg.find("viewBox=\"0 0 ") + 13));
    CHECK(std::stod(svg.substr(svg.find("font-size=\"") + 11)) * 350 / width >= 12);
}

TEST_CASE("a body's box can be made smaller") {
    const auto picture = [](double inertia, double scale) {
        Parts parts;
        parts.add_body(1, inertia, parts.revolute_joint("pivot", Plane()).translated({1, 0}));
        return numbers_in(
            routh::to_svg(routh::drawing(parts.build(), single(1, 0), {.body_scale = scale})));
    };
    CHECK(gap(picture(0.4, 0.5), picture(0.1, 1)) < 0.11);
}

TEST_CASE("a robot of 80 links makes a small page") {
    Parts parts;
    const Space root = parts.revolute_joint("root", Space(), {0, 0, 1});
    Space link;
    for (int k = 0; k < 80; ++k) {
        const Space parent =
            k % 2 == 0 ? root.rotated_z(k).translated({1, 0, 0}) : link.translated({0.4, 0, 0});
        link =
            parts.revolute_joint("j" + std::to_string(k), parent, {0, 1, 0}, parts.coordinate(0));
        parts.add_body(1, {1e-3, 8e-3, 8e-3}, link.translated({0.2, 0, 0}));
    }
    const Nonlinear robot = parts.build();
    const Path path = routh::simulate(robot, single(0, 0.3), Grid{0, 10, 0.1},
                                      routh::RungeKutta4{.max_step = 0.1});
    CHECK(routh::to_svg(routh::animation(robot, path)).size() < 700'000);
}

TEST_CASE("what cannot be drawn is refused by name") {
    const auto bare = routh::lagrangian(
        1, [](const auto& /*q*/, const auto& v, const auto& /*t*/) { return v[0] * v[0]; });
    const Path path = routh::simulate(bare, single(0, 1), Grid{0, 2, 1});
    CHECK_REFUSED("animation(path, points_of, links)", routh::animation(bare, path));
    CHECK_REFUSED("no parts", routh::animation(oscillator(1), path));
    CHECK_REFUSED("no parts", routh::drawing(oscillator(1), single(0, 0)));

    Parts parts(1);
    const Expr x = parts.coordinate(0);
    CHECK_REFUSED("no parts", routh::animation(parts.add_inertia(1, x).build(), path));
    const Nonlinear bead = parts.add_particle(1, {x, sqrt(1.5 - x)}).named("bead").build();
    const State state = single(0, 0);
    CHECK_REFUSED("particle \"bead\" has no finite position at t = 2",
                  routh::animation(bead, path));
    CHECK_REFUSED("1 coordinates and the system 4", routh::animation(heavy_top(), path));
    CHECK_REFUSED("depends on a velocity", routh::drawing(bead, state, {.traces = {{x, rate(x)}}}));
    CHECK_REFUSED("another mechanism",
                  routh::drawing(bead, state,
                                 {.traces = {Parts().revolute_joint("j", Plane()).point({1, 0})}}));
    CHECK_REFUSED("view is", routh::drawing(bead, state, {.view = {not_a_number, 0, 0}}));
    CHECK_REFUSED("body_scale", routh::drawing(bead, state, {.body_scale = 0}));
    CHECK_REFUSED("playing time", routh::drawing(bead, state, {.playing_time = -1}));
}

} // namespace
} // namespace test::pictures
