// Each overload of each statement and function, against the same call in C++.

#include "text_files.hpp"

#include <routh/nonlinear/inertias.hpp>

#include <functional>

namespace test::text_files {
namespace {

using routh::Expr;
using Parts = routh::Mechanism<>;

/// All that a mechanism has been told, with its expressions at one generic state.
std::pair<Names, Vector> contents_of(const Parts& mechanism) {
    const auto& parts = routh::detail::MechanismAccess::parts(mechanism);
    const routh::detail::Description& description = parts.description;
    Names words = parts.names;
    std::vector<Expr> terms{description.lagrangian};
    terms.insert(terms.end(), parts.gravity.entries().begin(), parts.gravity.entries().end());
    for (const auto& part : description.parts) {
        words.push_back(part.kind + (' ' + part.name));
    }
    for (const auto& [mass, position] : parts.masses) {
        terms.insert(terms.end(), position.entries().begin(), position.entries().end());
    }
    for (const auto& [force, speed] : description.loads) {
        terms.insert(terms.end(), {force, speed});
    }
    for (const auto& [kind, value, restitution] : description.constraints) {
        terms.insert(terms.end(), {static_cast<double>(kind), value, restitution});
    }
    for (const auto& [first, count, normal, law] : description.frictions) {
        terms.insert(terms.end(),
                     {normal, law.kinetic_coefficient, law.static_coefficient.value_or(-1)});
    }
    Vector values(std::ssize(terms));
    std::transform(terms.begin(), terms.end(), values.begin(), routh::detail::probe);
    return {words, values};
}

/// Two coordinates, and frames on them in the plane and in space, as text and in C++.
struct Twins {
    Twins() { parts.add_particle(k, {x, y}); }

    void check(const std::string& statements, const std::function<void(Parts&)>& add) const {
        CAPTURE(statements);
        const routh::MechanismFile file =
            from_text(free_particle +
                      "p = [x, 2*y]\n"
                      "a = frame(p, x + y)\n"
                      "b = plane.translated([3, 1]).rotated(y/5)\n"
                      "r = [x, y, x*y]\n"
                      "c = space.translated(r).rotated_x(x).rotated_y(y)\n"
                      "d = space.rotated_z(x/3)\n" +
                      statements);
        Parts twin = parts;
        add(twin);
        const auto [words, values] = contents_of(twin);
        const auto [read_words, read_values] = contents_of(file.mechanism);
        CHECK(read_words == words);
        CHECK(gap(read_values, values) < 1e-13);
    }

    Parts parts{std::vector<std::string>{"x", "y"}};
    Expr k = routh::parameter("k", 2);
    Expr x = parts.coordinate(0);
    Expr y = parts.coordinate(1);
    Eigen::Vector2<Expr> p{x, 2 * y};
    routh::Frame<2> a{p, x + y};
    routh::Frame<2> b = routh::Frame<2>().translated({3, 1}).rotated(y / 5);
    Eigen::Vector3<Expr> r{x, y, x* y};
    routh::Frame<3> c = routh::Frame<3>().translated(r).rotated_x(x).rotated_y(y);
    routh::Frame<3> d = routh::Frame<3>().rotated_z(x / 3);
};

} // namespace

// clang-format off
#define CHECK_TWINS(statements, ...) check(statements, [&](Parts& m) { __VA_ARGS__; })

TEST_CASE_FIXTURE(Twins, "a file's masses and forces are those of C++") {
    CHECK_TWINS("gravity([t, -9.81])\nbob: particle(3, p)", m.set_gravity({m.time(), -9.81}).add_particle(3, p).named("bob"));
    CHECK_TWINS("particle(position = x*y, mass = k)\ninertia(3, y)", m.add_particle(k, x * y).add_inertia(3, y));
    CHECK_TWINS("body(2, 3, a)\nbody(2, 3, c)\nbody(2, [3, 4, 5], d)", m.add_body(2, 3, a).add_body(2, 3, c).add_body(2, {3, 4, 5}, d));
    CHECK_TWINS("body(2, [[4, 1, 0], [1, 5, 0.5], [0, 0.5, 6]], c)", m.add_body(2, Eigen::Matrix3d{{4, 1, 0}, {1, 5, 0.5}, {0, 0.5, 6}}, c));
    CHECK_TWINS("spring(k, x - y)\nspring(3, p, [1, 2], 4)\nspring(5, c, d)", m.add_spring(k, x - y).add_spring(3, p, {1, 2}, 4).add_spring(5, c, d));
    CHECK_TWINS("damper(k, x*y)\ndamper(3, p, [1, 2])\ndamper(5, c, d)", m.add_damper(k, x * y).add_damper(3, p, {1, 2}).add_damper(5, c, d));
    CHECK_TWINS("force([sin(t), x'], p)\nforce(3, y)", m.add_force({sin(m.time()), rate(x)}, p).add_force(3, y));
    CHECK_TWINS("torque(2, x)\ntorque(3, a)\ntorque([1, 2, 3], c)", m.add_torque(2, x).add_torque(3, a).add_torque({1, 2, 3}, c));
    CHECK_TWINS("potential(x^4)\nlagrangian(x*(y^2)')", m.add_potential(pow(x, 4)).add_lagrangian(x * rate(y * y)));
}

TEST_CASE_FIXTURE(Twins, "a file's constraints are those of C++") {
    using routh::Friction;
    using routh::Waypoint;
    const routh::Frame<3> space;
    CHECK_TWINS("holonomic(x - y^2)\nnonholonomic(x' - x*y')", m.add_holonomic(x - y * y).add_nonholonomic(rate(x) - x * rate(y)));
    CHECK_TWINS("one_sided(x)\nwall: one_sided(y, 0.4)\nfriction(x', multiplier(wall), 0.3)\nfriction(p', multiplier(0), [0.1, 0.2])",
                m.add_one_sided(x).add_one_sided(y, 0.4).named("wall"); m.add_friction(rate(x), m.multiplier(1), {0.3}).add_friction({rate(x), rate(2 * y)}, m.multiplier(0), {0.1, 0.2}));
    CHECK_TWINS("pin(p, [1, 2])", m.add_pin(p, {1, 2}));
    CHECK_TWINS("hinge(c, d)\nhinge(c, d, [1, 2, 0])\nuniversal(c, d)", m.add_hinge(c, d).add_hinge(c, d, {1, 2, 0}).add_universal(c, d));
    CHECK_TWINS("weld(a, plane)\nweld(c, d)", m.add_weld(a, routh::Frame<2>()).add_weld(c, d));
    CHECK_TWINS("drive(x, sin(t))\nrod(p, [1, 2], 3)", m.add_drive(x, sin(m.time())).add_rod(p, {1, 2}, 3));
    CHECK_TWINS("slider(p, b)\nslider(a, b)", m.add_slider(p, b).add_slider(a, b));
    CHECK_TWINS("slider(r, d)\nslider(c, d)", m.add_slider(r, d).add_slider(c, d));
    CHECK_TWINS("wheel(a, 2)", m.add_wheel(a, 2));
    CHECK_TWINS("wheel(a, 2, track = b)", m.add_wheel(a, 2, b));
    CHECK_TWINS("rolling(a, [x, 0], b)\nrolling(c, [x, y, 0])", m.add_rolling(a, {x, 0}, b).add_rolling(c, {x, y, 0}));
    CHECK_TWINS("rolling_disc(c, 2, [1, 0, 0], d)", m.add_rolling_disc(c, 2, {1, 0, 0}, d));
    CHECK_TWINS("rolling_sphere(c, 2)", m.add_rolling_sphere(c, 2));
    CHECK_TWINS("rolling_ellipsoid(c, [1, 2, 3], d)", m.add_rolling_ellipsoid(c, {1, 2, 3}, d));
    CHECK_TWINS("string([p, clockwise(b, 0.2), anticlockwise(frame([5, 0]), 0.1), [7, 2]])\nstart x = 0.1",
                m.add_string({p, Waypoint::clockwise(b, 0.2), Waypoint::anticlockwise({{5, 0}, 0}, 0.1), {7, 2}}, {0.1, 0}));
    CHECK_TWINS("string([p, [3, 1]], taut_at = [0.3, 0.1])", m.add_string({p, {3, 1}}, {0.3, 0.1}));
    CHECK_TWINS("tether([p, [1, 1], [2, 0]], 9, 0.5)", m.add_tether({p, {1, 1}, {2, 0}}, 9, 0.5));
    CHECK_TWINS("contact(a, 0.1, b, restitution = 0.5, friction = 0.2, static_coefficient = 0.3)\ncontact(p, b)",
                m.add_contact(a, 0.1, b, {0.5, Friction{0.2, 0.3}}).add_contact(p, b));
    CHECK_TWINS("contact(c, 0.1, d, 0.5)\ncontact(r, space, kinetic_coefficient = 0.2)",
                m.add_contact(c, 0.1, d, {0.5}).add_contact(r, space, {0, Friction{0.2}}));
}

TEST_CASE_FIXTURE(Twins, "a file's joints are those of C++") {
    CHECK_TWINS("body(1, 2, revolute_joint(\"j\", a))\nspring(3, j)", m.add_body(1, 2, m.revolute_joint("j", a)); m.add_spring(3, m.coordinate("j")));
    CHECK_TWINS("body(1, 2, revolute_joint(\"j\", d, [0, 1, 1], angle = 2*x))", m.add_body(1, 2, m.revolute_joint("j", d, {0, 1, 1}, 2 * x)));
    CHECK_TWINS("body(1, 2, prismatic_joint(\"j\", a, [1, 2], t))", m.add_body(1, 2, m.prismatic_joint("j", a, {1, 2}, m.time())));
    CHECK_TWINS("body(1, 2, prismatic_joint(\"j\", d, [1, 2, 3]))", m.add_body(1, 2, m.prismatic_joint("j", d, {1, 2, 3})));
    CHECK_TWINS("body(1, 2, universal_joint(\"j\", d, second = [0, 0, 1]))", m.add_body(1, 2, m.universal_joint("j", d, {1, 0, 0}, {0, 0, 1})));
    CHECK_TWINS("body(1, 2, ball_joint(\"j\", d))\nbody(1, 2, free_joint(\"f\", a))", m.add_body(1, 2, m.ball_joint("j", d)); m.add_body(1, 2, m.free_joint("f", a)));
    CHECK_TWINS("body(1, 2, free_joint(\"j\", d))\nbody(1, 2, rolling_disc(\"w\", b, 3))", m.add_body(1, 2, m.free_joint("j", d)); m.add_body(1, 2, m.rolling_disc("w", b, 3)));
    CHECK_TWINS("body(1, 2, rolling_disc(\"j\", d, 3))\nbody(1, 2, rolling_sphere(\"s\", d, 4))", m.add_body(1, 2, m.rolling_disc("j", d, 3)); m.add_body(1, 2, m.rolling_sphere("s", d, 4)));
    // As in C++, the frame may have the joint's name, which is then the coordinate too.
    CHECK_TWINS("j = revolute_joint(\"j\", a)\nbody(1, 2, j)\nspring(3, j*j)\nparticle(4, (j*b).origin() + j.point([1, 0]))",
                const auto j = m.revolute_joint("j", a); m.add_body(1, 2, j).add_spring(3, pow(m.coordinate("j"), 2)).add_particle(4, (j * b).origin() + j.point({1, 0})));
}

TEST_CASE_FIXTURE(Twins, "a file's functions and members are those of C++") {
    CHECK_TWINS("force(a.direction([1, 2]) + a.velocity_at([3, 4]), (a*b).point([5, 6]))", m.add_force(a.direction({1, 2}) + a.velocity_at({3, 4}), (a * b).point({5, 6})));
    CHECK_TWINS("torque(a.angular_velocity() + a.rotation()[0, 1], b.angle)", m.add_torque(a.angular_velocity()[0] + a.rotation()(0, 1), b.angle()));
    CHECK_TWINS("force(c.angular_velocity() + c.velocity_at([1, 2, 3]), (c*d).rotated([1, 2, 3], y).point([3, 2, 1]))",
                m.add_force(c.angular_velocity() + c.velocity_at({1, 2, 3}), (c * d).rotated({1, 2, 3}, y).point({3, 2, 1})));
    CHECK_TWINS("force(rotation_vector(c, d), frame(r, c.rotation()*d.rotation()).point([1, 2, 3]))",
                m.add_force(routh::rotation_vector(c, d), routh::Frame<3>(r, (c * d).rotation()).point({1, 2, 3})));
    CHECK_TWINS("force(cross(r, [1, 2, 3]), c.rotation().transpose()*[1, 0, 0]/norm(p))",
                m.add_force({3 * y - 2 * x * y, x * y - 3 * x, 2 * x - y}, {c.rotation()(0, 0) / hypot(x, 2 * y), c.rotation()(0, 1) / hypot(x, 2 * y), c.rotation()(0, 2) / hypot(x, 2 * y)}));
    CHECK_TWINS("body(1, box_inertia(1, 2, 3, 4) + 2*ellipsoid_inertia(1, 2, 3, 4) + sphere_inertia(2, 3) + shell_inertia(3, 1), c)",
                m.add_body(1, routh::box_inertia(1, 2, 3, 4) + 2 * routh::ellipsoid_inertia(1, 2, 3, 4) + routh::sphere_inertia(2, 3) + routh::shell_inertia(3, 1), c));
    CHECK_TWINS("body(1, shifted_inertia(tube_inertia(1, 2, 3, 4) + cylinder_inertia(3, 2, 1) + cone_inertia(1, 2, 3), 2, [1, 2, 3]), c)",
                m.add_body(1, routh::shifted_inertia(routh::tube_inertia(1, 2, 3, 4) + routh::cylinder_inertia(3, 2, 1) + routh::cone_inertia(1, 2, 3), 2, {1, 2, 3}), c));
#define CHECK_FUNCTIONS(...) CHECK_TWINS("potential(" #__VA_ARGS__ ")", m.add_potential(__VA_ARGS__))
    CHECK_FUNCTIONS(sin(x) + 2*cos(x) + 3*tan(x) + 4*asin(x) + 5*acos(x) + 6*atan(x) + atan2(x, y));
    CHECK_FUNCTIONS(sinh(x) + 2*cosh(x) + 3*tanh(x) + 4*asinh(x) + 5*acosh(x + 1) + 6*atanh(x) + erf(y));
    CHECK_FUNCTIONS(exp(x) + 2*exp2(x) + 3*expm1(x) + 4*log(x) + 5*log2(x) + 6*log10(x) + log1p(y));
    CHECK_FUNCTIONS(sqrt(x) + 2*cbrt(x) + pow(x, y) + hypot(x, y) + 3*hypot(x, y, k) + abs(-x) + 2*fabs(-y) + sign(-x));
    CHECK_FUNCTIONS(min(x, y) + 2*max(x, y) + select(x < y && !(x >= k), 3, 5) + select(x == y || x > k, 7, 11) + select(x != y && x <= y, 13, 17));
#undef CHECK_FUNCTIONS
}
#undef CHECK_TWINS
// clang-format on

} // namespace test::text_files
