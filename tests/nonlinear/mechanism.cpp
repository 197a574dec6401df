#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

namespace test {
namespace {

using Spatial = routh::Frame<3>;

Spatial turned_by(const routh::Mechanism<>& parts) {
    return Spatial{}
        .rotated_z(parts.coordinate(0))
        .rotated_x(parts.coordinate(1))
        .rotated_y(parts.coordinate(2));
}

} // namespace

// Temchenko's body on a string. The reference was integrated apart from routh, to nine decimals.
TEST_CASE("the free motion of a body on a string") {
    routh::Mechanism<> parts{"alpha", "beta", "phi", "psi", "theta"};
    const std::vector<Expr> q = parts.coordinates();
    const Spatial knot(Spatial{}.rotated_z(q[1]).rotated_x(q[0]).point({0, 0, -0.5}),
                       Spatial::Rotation::Identity());
    const Spatial body =
        knot.rotated_z(q[3]).rotated_x(q[2]).rotated_z(q[4]).translated({0, 0, -0.2});
    parts.set_gravity({0, 0, -9.81}).add_body(1, {0.02, 0.02, 0.005}, body);
    const State start{column({0.6, 0.1, 0.5, 0, 0}), column({0, 4, 0.2, 4, 3})};
    const State expected{
        column({0.557062197, 8.177663005, 0.618189752, 8.006632747, 6.396011032}),
        column({-0.034327211, 3.116267727, -0.08416963, 5.528188249, 2.005249657})};
    CHECK(gap(finely(parts.build(), start, 2), expected) < 1e-8);
}

// The benchmark of the EXUDYN project; its attitudes were computed apart from routh, to nine
// decimals.
TEST_CASE("the heavy top, with its frame composed or given by a matrix") {
    for (const bool by_matrix : {false, true}) {
        routh::Mechanism<> parts(3);
        // The top's axis swings through the vertical, so the angles are singular about x instead.
        const Spatial body = Spatial{}
                                 .rotated_x(parts.coordinate(0))
                                 .rotated_z(parts.coordinate(1))
                                 .rotated_y(parts.coordinate(2))
                                 .translated({0, 1, 0});
        const Eigen::Matrix3d tensor = Eigen::Vector3d(0.234375, 0.46875, 0.234375).asDiagonal();
        parts.set_gravity({0, 0, -9.81})
            .add_body(15, tensor, by_matrix ? Spatial(body.origin(), body.rotation()) : body);
        const Path path =
            routh::simulate(parts.build(), State{column({0, 0, 0}), column({0, -4.61538, 150})},
                            Grid{0.0, 1.0, 0.01}, routh::Adaptive{.tolerance = 1e-13});
        const auto attitude = [&path](std::size_t sample) {
            const Vector q = path.state(sample).q;
            const Eigen::Quaterniond turn = Eigen::AngleAxisd(q[0], Eigen::Vector3d::UnitX()) *
                                            Eigen::AngleAxisd(q[1], Eigen::Vector3d::UnitZ()) *
                                            Eigen::AngleAxisd(q[2], Eigen::Vector3d::UnitY());
            return column({turn.w(), turn.x(), turn.y(), turn.z()});
        };
        CHECK(gap(attitude(20), column({-0.708279153, 0.438781088, 0.545728396, 0.089399753})) <
              1e-8);
        CHECK(gap(attitude(23), column({0.044194022, -0.358194688, -0.860624957, 0.359260543})) <
              1e-8);
        CHECK(gap(attitude(100), column({0.732943981, -0.278285719, 0.531824611, -0.320176143})) <
              1e-8);
    }
}

TEST_CASE("a chain of frames, by relative angles, is the chain by absolute ones") {
    routh::Mechanism<> planar(4);
    routh::Mechanism<> spatial(4);
    routh::Frame<2> tip;
    Spatial spatial_tip;
    for (const Expr& angle : planar.coordinates()) {
        tip = tip * routh::Frame<2>{}.rotated(angle).translated({0, -1});
        spatial_tip = spatial_tip.rotated({3, 4, 0}, angle).translated({0, 0, -1});
        planar.add_particle(1, tip.origin());
        spatial.add_particle(1, spatial_tip.origin());
    }
    const State relative = Random(1).state(4);
    const Matrix sums = Matrix::Ones(4, 4).triangularView<Eigen::Lower>();
    const Vector expected = chain_accelerations({sums * relative.q, sums * relative.v});
    CHECK(gap(sums * routh::accelerations(planar.set_gravity({0, -9.81}).build(), relative),
              expected) < 1e-12);
    CHECK(gap(sums * routh::accelerations(spatial.set_gravity({0, 0, -9.81}).build(), relative),
              expected) < 1e-12);
}

TEST_CASE("springs, dampers, forces and torques do their virtual work") {
    routh::Mechanism<> parts{"x", "angle"};
    const routh::Frame<2> body({parts.coordinate(0), 0}, parts.coordinate(1));
    parts.add_body(2, 3, body)
        .add_spring(10, body.origin(), {0, 4}, 1)
        .add_damper(5, body.origin(), {0, 4});
    parts.add_force({0, 7}, body.point({2, 0})).add_torque(1, body).add_damper(4, body.angle());
    const State state{column({3, pi / 3}), column({1, 2})};
    // The spring is 5 long, and its direction has the cosine 0.6.
    CHECK(gap(routh::applied_forces(parts.build(), state), column({-5 * 0.36, 7 + 1 - 8})) < 1e-14);
    CHECK(gap(routh::accelerations(parts.build(), state), column({(-24 - 1.8) / 2, 0})) < 1e-14);

    routh::Mechanism<> gimbal(3);
    const Eigen::Matrix3d tensor{{2, 0.5, 0}, {0.5, 3, 0.25}, {0, 0.25, 4}};
    const Nonlinear turned = gimbal.add_body(0, tensor, turned_by(gimbal))
                                 .add_torque({1, 2, 3}, turned_by(gimbal))
                                 .build();
    CHECK(gap(routh::applied_forces(turned, State{column({pi / 2, 0, 0}), column({0, 0, 0})}),
              column({3, 2, -1})) < 1e-15);
    CHECK(gap(turned.mass(at_rest(3)), Matrix{{4, 0, 0.25}, {0, 2, 0.5}, {0.25, 0.5, 3}}) == 0);
}

TEST_CASE("a rolling sphere under drag, and a damper whose ends pass each other") {
    routh::Mechanism<> parts(1);
    const Expr x = parts.coordinate(0);
    const Spatial sphere = Spatial{}.translated({x, 0, 0}).rotated_y(x);
    parts.add_body(1, 0.4, sphere).add_body(0, Eigen::Vector3d(1, 2, 3).asDiagonal(), sphere);
    parts.add_force(-0.5 * rate(sphere.origin()), sphere.origin()).add_damper(3, 0, x);
    CHECK(gap(routh::accelerations(parts.build(), single(0, 1))[0], -3.5 / 3.4) < 1e-15);
    CHECK_REFUSED("the torque is one number", parts.add_torque(2, sphere));
    CHECK_REFUSED("gravity is one number", parts.set_gravity(-9.81).build());
    const Spatial::Rotation slipped{{cos(x), sin(x), 0}, {sin(x), cos(x), 0}, {0, 0, 1}};
    CHECK_REFUSED("not orthonormal", Spatial(sphere.origin(), slipped));
}

TEST_CASE("a bad mechanism is refused") {
    const routh::Mechanism<> empty{"x", "y"};
    const Expr x = empty.coordinate(0);
    const routh::Mechanism<> whole =
        routh::Mechanism<>(empty).add_particle(parameter("m", 1), {x, empty.coordinate(1)});
    CHECK_REFUSED("no mass moves with y", routh::Mechanism<>(empty).add_particle(1, x).build());
    CHECK_REFUSED("stiffness is -1", routh::Mechanism<>(whole).add_spring(-1, x).build());
    CHECK_REFUSED("mass is -2", whole.build().with_parameter("m", -2));
    CHECK_REFUSED("depends on a velocity",
                  routh::Mechanism<>(whole).add_particle(1, rate(x)).build());
    CHECK_REFUSED("uses coordinate 1",
                  routh::Mechanism<>(1).add_particle(1, empty.coordinate(1)).build());
    CHECK_REFUSED("gravity has a z component",
                  routh::Mechanism<>(whole).set_gravity({0, 0, -1}).build());
    CHECK_REFUSED("gravity has several components",
                  routh::Mechanism<>(whole).add_particle(1, x).set_gravity({0, -1}).build());
    CHECK_REFUSED("the force has several components",
                  routh::Mechanism<>(whole).add_force({0, 1}, x));
    CHECK_REFUSED("4 components", routh::Mechanism<>(whole).set_gravity(Vector::Zero(4)));
    CHECK_REFUSED("give a direction", Spatial{}.rotated({0, 0, 0}, x));
}

TEST_CASE("errors call a part by its name, its kind and its coordinates") {
    using Parts = routh::Mechanism<>;
    const Parts bob = falling_particle();
    const Expr x = bob.coordinate(0);
    const Expr y = bob.coordinate(1);
    CHECK_REFUSED("for the spring on (y) with k, stiffness is -1",
                  Parts(bob).add_spring(parameter("k", 1), y).build().with_parameter("k", -1));
    CHECK_REFUSED("for the particle \"load\" on (x), mass is -2",
                  Parts(bob).add_particle(-2, {x, 0}).named("load").add_spring(1, y).build());
    const Nonlinear held = Parts(bob).add_rod({0, 0}, {x, y}, 1).named("arm").build();
    CHECK_REFUSED("for the rod \"arm\" on (x, y), constraint 0 has the residual -1",
                  finely(held, planar(2, 0), 1));
    CHECK_REFUSED("for the constraint on (y), constraint 1",
                  finely(held.with_holonomic([](const Exprs& q, const Expr&) { return q[1] - 1; }),
                         planar(1, 0), 1));
    CHECK_REFUSED("no part to name", Parts(2).named("nothing"));
}

TEST_CASE("what a part assumes of its arguments is checked") {
    using Parts = routh::Mechanism<>;
    const Parts bob = falling_particle();
    const Expr x = bob.coordinate(0);
    const auto turning = routh::Frame<3>().rotated({1, 1, 0}, x);
    const auto with_tensor = [&](const Matrix& tensor) {
        return Parts(bob).add_body(1, tensor, turning).build();
    };
    CHECK_REFUSED("symmetric", with_tensor(Matrix{{2, 1, 0}, {0, 3, 0}, {0, 0, 4}}));
    CHECK_REFUSED("principal moments", with_tensor(Matrix{{1, -3, 0}, {-3, 1, 0}, {0, 0, 1}}));
    CHECK_REFUSED("principal moments", with_tensor(Matrix{{1, 2, 2}, {2, 1, 2}, {2, 2, 1}}));
    // A thin rod along (1, 1, 1), to five digits. About (1, 1, 0) it has 1/3, and the bob adds 1.
    const Matrix rod = Matrix::Constant(3, 3, -0.33334) + unit_matrix(3);
    CHECK(gap(with_tensor(rod).mass(at_rest(2))(0, 0), 1.33332) < 1e-14);
    CHECK_REFUSED("2 moments", Parts(bob).add_body(1, {1, 2}, turning));
    CHECK_REFUSED("gravity depends on x", Parts(bob).set_gravity({0, -x}).build());
    CHECK_REFUSED("gravity is nan", Parts(bob).set_gravity({0, not_a_number}).build());
    CHECK_REFUSED("reflection", routh::Frame<3>(turning.origin(), -turning.rotation()));

    CHECK_REFUSED("coordinate 0 is both x and r",
                  Parts(bob).add_spring(1, Parts{"r"}.coordinate(0)).build());
    CHECK_REFUSED("x of another mechanism, where this one has q0",
                  Parts(1).add_particle(1, x).build());
    CHECK(Parts{"x"}.add_particle(2, x).build().mass(at_rest(1))(0, 0) == 2);

    CHECK_REFUSED("reads q[2], and q has 2 entries",
                  routh::lagrangian(2, [](const auto& q, const auto& v, const auto&) {
                      return v.squaredNorm() - q[2];
                  }));
    CHECK_REFUSED("reads v[-1]", routh::lagrangian(1, [](const auto&, const auto& v, const auto&) {
                      return v(-1);
                  }));
}

} // namespace test
