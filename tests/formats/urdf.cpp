#include "robots.hpp"

#include <clocale>
#include <locale>

namespace test::robots {

// The values are from Pinocchio 3.8.0, and agree with Kane's method in fixed axes to 2e-15.
TEST_CASE("a file of quirks has Pinocchio's dynamics, with and without its mimic") {
    const Reference apart{
        {"z_first", "y_second", "a_flap", "x_slide"},
        column({0.071, 1.802, -0.287, 0.179}),
        column({-0.376, -0.153, 0.546, -0.182}),
        column({0.198, -1.89, -0.459, 0.153}),
        column({-0.681, 1.154, -0.787, -0.186}),
        column({0.44609265276136, 0.21042518679743, 0.0028, 0.3}),
        column({5.508605245492, -2.6143175256157, 0.026958122814217, 0.63288466548564}),
        column({5.9992494530628, -3.058946409194, 0.015747598728509, 0.78143714377083}),
        column({-2.9038288963041, 23.928234814539, -335.82032264051, 1.8711024373541}),
        column({0.44609265276136, -0.2071566767508, 0.00026042342332284, 0.081025026283883,
                -0.2071566767508, 0.21042518679743, 0.0053091117401825, -0.047700476658164,
                0.00026042342332284, 0.0053091117401825, 0.0028, 0, 0.081025026283883,
                -0.047700476658164, 0, 0.3}),
        "slider",
        column({0.076186296375361, 0.041588964078836, 0.47229845400637}),
        column({-0.039241731734792, -0.59040929659506, -0.80614945821763, -0.41243978966057,
                -0.72526945170983, 0.55125097942884, -0.9101392785696, 0.35412015603555,
                -0.21504745684188})};
    const Reference geared{{"z_first", "y_second", "x_slide"},
                           column({0.071, 1.802, 0.179}),
                           column({-0.376, -0.153, -0.182}),
                           column({0.198, -1.89, 0.153}),
                           column({-0.681, 1.154, -0.186}),
                           column({0.44609265276136, 0.21042518679743, 0.3252}),
                           column({5.508605245492, -2.6143175256157, 0.55201029704299}),
                           column({5.9992494530628, -3.058946409194, 0.73419434758531}),
                           column({-10.389563684727, 8.2417712223081, 1.9182335880839})};
    CHECK(error_against(routh::read_urdf(quirks_file(), {.mimic = false}), apart) < 1e-12);
    CHECK(error_against(routh::read_urdf(quirks_file()), geared) < 1e-12);
}

TEST_CASE("a robot lists its links and joints depth first, and suggests near names") {
    const routh::Robot robot = routh::read_urdf(quirks_file());
    Names links;
    links.reserve(robot.links.size());
    for (const routh::RobotLink& link : robot.links) {
        links.push_back(link.name);
    }
    CHECK(robot.name == "quirks");
    CHECK(links == Names{"base", "cross", "arm", "flap", "bracket", "slider"});
    CHECK(robot.links[4].mass == 0.5);
    CHECK(robot.warnings.empty());
    CHECK(robot.joints[2].name == "a_flap");
    CHECK(robot.joints[2].leader == "x_slide");
    CHECK(robot.joint("x_slide").type == routh::RobotJoint::prismatic);
    CHECK(robot.joint("x_slide").lower == -0.2);
    CHECK(robot.joint("z_first").upper == infinity);
    CHECK_REFUSED("no link \"Slidr\"; the nearest names are \"slider\", ", robot.frame("Slidr"));
    CHECK_REFUSED("the link that it moves is \"bracket\"", robot.frame("weld"));
    CHECK_REFUSED("nearest names are \"y_second\"", robot.joint("second"));
}

TEST_CASE("an inertial frame turns the tensor, and not the centre's offset") {
    const auto turned = [](const std::string& turn) {
        return mass_of(robot_of(
            body("a", "2", "<origin xyz='0.1 0.2 0.3' " + turn + "/>" + moments("2", "3", "4")) +
            joint("j", "revolute", "base", "a")))(0, 0);
    };
    CHECK(gap(turned("rpy='0.3 -0.5 0.8'"), 2.8976404219) < 1e-10);
    // A third of a turn about (1, 1, 1) takes z to x.
    CHECK(gap(turned("quat_xyzw='0.5 0.5 0.5 0.5'"), 4.26) < 1e-14);
    CHECK(gap(turned("quat_xyzw='0 0 0 -1'"), 2.26) < 1e-14);
}

TEST_CASE("a link without an inertial has no mass, and a light one keeps its own") {
    const std::string spin = joint("j", "continuous", "base", "a", "<axis xyz='0 0 1'/>");
    const std::string out = joint("w", "fixed", "a", "b", "<origin xyz='1 0 0'/>");
    const std::string wheel = moments("0.2", "0.2", "0.4");
    CHECK(mass_of(robot_of(body("a", "1", wheel) + bare_link("b") + spin + out))(0, 0) == 0.4);
    CHECK(mass_of(robot_of(body("a", "0", wheel) + body("b", "0", wheel) + spin + out))(0, 0) ==
          0.8);
    CHECK(gap(mass_of(robot_of(bare_link("a") + bare_link("b") + body("c", "3", wheel) + spin +
                               out + joint("x", "fixed", "b", "c")))(0, 0),
              3.4) < 1e-15);
    CHECK(mass_of(robot_of(body("a", "1e-9") + joint("j", "prismatic", "base", "a")))(0, 0) ==
          1e-9);
    CHECK(gap(mass_of(
                  robot_of(bare_link("a") + body("b") + spin + joint("s", "prismatic", "a", "b"))),
              diagonal({1, 2})) < 1e-15);
    CHECK_REFUSED("r.urdf, line 5: the joint \"s\" moves no mass",
                  robot_of(body("a") + bare_link("b") + spin + joint("s", "revolute", "a", "b")));
    CHECK_REFUSED("the joint \"s\" moves no mass",
                  robot_of(body("a", "0") + joint("s", "prismatic", "base", "a")));
}

TEST_CASE("a file without any inertia has kinematics, and says why it has no dynamics") {
    routh::Robot robot =
        robot_of(bare_link("a") + bare_link("tip") +
                 joint("j", "revolute", "base", "a", "<axis xyz='0 0 0.01'/>") +
                 joint("w", "fixed", "a", "tip", "<origin xyz='2 0 0'/><axis xyz='0 0 0'/>"));
    CHECK(gap(pose_of(robot, "tip", column({0.3})).col(3),
              column({2 * std::cos(0.3), 2 * std::sin(0.3), 0})) < 1e-15);
    CHECK_REFUSED("r.urdf gives no link an inertia, so no mass moves with the joint \"j\"",
                  robot.mechanism.build());
    robot.mechanism.add_particle(3, robot.frame("tip").origin());
    CHECK(gap(mass_of(robot)(0, 0), 12) < 1e-14);
}

TEST_CASE("an impossible inertia is a warning, unless a moment or the mass is negative") {
    const std::string spin = joint("j", "revolute", "base", "a");
    const routh::Robot robot = robot_of(body("a", "1", moments("3", "1", "1")) + spin);
    REQUIRE(robot.warnings.size() == 1);
    CHECK(robot.warnings[0].starts_with(
        "r.urdf, line 2: <inertia> of the link \"a\" has the principal moments 1, 1 and 3, which "
        "break the triangle inequality"));
    CHECK(mass_of(robot)(0, 0) == 3);
    // A rod along (1, 1, 0), rounded so that a moment is slightly negative, and turned onto y.
    const routh::Robot rod =
        robot_of(body("a", "1",
                      "<origin rpy='0 0 0.7853981633974483'/>"
                      "<inertia ixx='0.5' iyy='0.5' izz='1' ixy='-0.500001' ixz='0' iyz='0'/>") +
                 spin);
    CHECK(rod.warnings.empty());
    CHECK(gap(mass_of(rod)(0, 0), 1.000001) < 1e-14);
    CHECK(robot_of(body("a", "1", "<inertia ixx='1' iyy='1' Izz='1' ixy='0' iyz='0'/>") + spin)
              .warnings.at(0)
              .ends_with("has no ixz, izz, so 0 is taken"));
    CHECK_REFUSED("line 2: <inertia> of the link \"a\" has the principal moments -1, 1 and 3",
                  robot_of(body("a", "1", "<inertia ixx='1' iyy='1' izz='1' ixy='2'/>") + spin));
    CHECK_REFUSED("line 2: <mass> of the link \"a\" is -1", robot_of(body("a", "-1") + spin));
}

TEST_CASE("a chain of mimics has one coordinate, and keeps its offsets") {
    const auto rotors = [](const std::string& on_a) {
        return robot_of(body("lc", "1", moments("3", "3", "3")) +
                        body("lb", "1", moments("2", "2", "2")) + body("la") + bare_link("ld") +
                        joint("c", "revolute", "base", "lc",
                              "<mimic joint='b' multiplier='0.5' offset='0.3'/>") +
                        joint("b", "continuous", "base", "lb",
                              "<mimic joint='a' multiplier='-2' offset='0.1'/>") +
                        joint("a", "revolute", "base", "la", on_a) +
                        joint("d", "fixed", "base", "ld", "<mimic joint='a'/>"));
    };
    const routh::Robot robot = rotors("");
    const auto system = robot.mechanism.build();
    CHECK(system.names() == Names{"a"});
    CHECK(gap(mass_of(robot)(0, 0), 12) < 1e-14);
    CHECK(gap(pose_of(robot, "lb", column({0.2}))(2, 1), std::sin(-0.3)) < 1e-15);
    CHECK(gap(pose_of(robot, "lc", column({0.2}))(2, 1), std::sin(0.15)) < 1e-15);
    CHECK_REFUSED("in a cycle", rotors("<mimic joint='c'/>"));
    CHECK_REFUSED("line 8: <mimic> of the joint \"a\" follows \"a\", and so in a cycle",
                  rotors("<mimic joint='a'/>"));
    CHECK_REFUSED("line 8: <mimic> of the joint \"a\" follows \"e\", and there is no such joint",
                  rotors("<mimic joint='e'/>"));
    CHECK_REFUSED("follows \"d\", which is fixed", rotors("<mimic joint='d'/>"));
}

TEST_CASE("a follower may carry its leader, and have the only mass") {
    const routh::Robot robot =
        robot_of(body("a") + bare_link("b") +
                 joint("first", "prismatic", "base", "a", "<mimic joint='second'/>") +
                 joint("second", "prismatic", "a", "b"));
    CHECK(mass_of(robot)(0, 0) == 2);
    CHECK(pose_of(robot, "b", column({0.25}))(0, 3) == 0.5);
}

TEST_CASE("an axis is x unless it is given, and only its direction counts") {
    const auto fall = [](const std::string& axis) {
        const auto system = slider(axis).mechanism.build();
        CHECK(gap(system.mass(at_rest(1))(0, 0), 2) < 1e-15);
        return routh::accelerations(system, at_rest(1))[0];
    };
    CHECK(fall("") == 0);
    CHECK(gap(fall("<axis xyz='0 3 4'/>"), -7.848) < 1e-14);
    CHECK(gap(fall("<axis xyz='0 0 -1'/><limit lower='0' upper='1'/>"), 9.81) < 1e-14);
    CHECK_REFUSED("line 3: <axis> of the joint \"j\" is zero", slider("<axis xyz='0 0 0'/>"));
}

TEST_CASE("a planar joint moves across its axis, and a floating one freely") {
    const routh::Robot planar = robot_of(
        body("a") + body("b") + joint("p", "planar", "base", "a", "<axis xyz='0 3 4'/>") +
        joint("f", "floating", "base", "b", "<origin xyz='0 0 1' rpy='1.5707963267948966 0 0'/>"));
    const auto system = planar.mechanism.build();
    CHECK(system.names() ==
          Names{"f_x", "f_y", "f_z", "f_qw", "f_qx", "f_qy", "f_qz", "p_x", "p_y", "p_angle"});
    // The plane's y is (0, 0.8, -0.6), and the floating joint's y is up.
    CHECK(gap(routh::accelerations(system, routh::neutral_state(system)),
              column({0, -9.81, 0, 0, 0, 0, 0, 0, 0.6 * 9.81, 0})) < 1e-14);
    const Vector q = column({1, 2, 3, 1, 0, 0, 0, 2, 5, pi / 2});
    CHECK(gap(pose_of(planar, "b", q).col(3), column({1, -3, 3})) < 1e-14);
    CHECK(gap(pose_of(planar, "a", q).col(3), column({2, 4, -3})) < 1e-14);
    CHECK(gap(pose_of(planar, "a", q).col(0), column({0, 0.8, -0.6})) < 1e-14);
    CHECK_REFUSED("the joint \"p\" has the coordinate \"p_x\"",
                  robot_of(body("a") + body("b") + joint("p", "planar", "base", "a") +
                           joint("p_x", "revolute", "a", "b")));
}

TEST_CASE("a floating base comes first, and falls with all that it carries") {
    const auto flyer = from_text("<robot>" + body("hull") + body("a") + body("b") +
                                     joint("base", "revolute", "hull", "a", "<mimic joint='k'/>") +
                                     joint("k", "revolute", "a", "b") + "</robot>",
                                 {.floating_base = true})
                           .mechanism.build();
    CHECK(flyer.names().front() == "floating_base_x");
    CHECK(gap(routh::accelerations(flyer, routh::neutral_state(flyer)),
              column({0, 0, -9.81, 0, 0, 0, 0, 0})) < 1e-14);
    CHECK(robot_of(body("a") + joint("j", "fixed", "base", "a"), {.floating_base = true})
              .mechanism.names()[3] == "base_qw");
    CHECK(robot_of(body("a") + joint("j", "floating", "base", "a"), {.floating_base = true})
              .mechanism.size() == 7);
}

TEST_CASE("damping, friction and limits act only if they are asked for") {
    const std::string given =
        "<axis xyz='0 0 -1'/><limit lower='0' upper='1' effort='1' velocity='1'/>"
        "<dynamics damping='4' friction='21.62'/>";
    const auto run = [&](const routh::UrdfOptions& options, double speed) {
        return routh::simulate(slider(given, options).mechanism.build(), single(0, speed),
                               Grid{0, 1, 0.125});
    };
    CHECK(gap_from(run({}, 0), [](double t) { return 4.905 * t * t; }) < 1e-8);
    CHECK(gap_from(run({.damping = true}, 0),
                   [](double t) { return 4.905 * (t + std::expm1(-2 * t) / 2); }) < 1e-8);
    // Friction exceeds the weight by 2 N, so from 0.5 m/s the slider stops at 0.5 s, and stays.
    CHECK(gap_from(run({.friction = true}, 0.5),
                   [](double t) { return t < 0.5 ? t * (1 - t) / 2 : 0.125; }) < 1e-8);
    const Path stopped = run({.limits = true}, 0);
    CHECK(gap_from(stopped, [](double t) { return std::min(4.905 * t * t, 1.0); }) < 1e-8);
    const auto is_impact = [](const auto& event) { return event.kind == routh::Happening::impact; };
    const auto impact = std::find_if(stopped.events().begin(), stopped.events().end(), is_impact);
    REQUIRE(impact != stopped.events().end());
    CHECK(gap(impact->time, std::sqrt(2 / 9.81)) < 1e-8);
}

TEST_CASE("a follower's damping, friction and limits act on its leader") {
    const auto pair = [](const std::string& limit, const routh::UrdfOptions& options) {
        return robot_of(body("a") + body("b") +
                            joint("j", "prismatic", "base", "a", "<limit lower='-1' upper='1'/>") +
                            joint("k", "prismatic", "base", "b",
                                  "<mimic joint='j' multiplier='-2' offset='0.2'/>"
                                  "<dynamics damping='3' friction='5'/>" +
                                      limit),
                        options);
    };
    // M = 2 + 4 · 2, and the force is 4 · 3 v + 2 · 5.
    const auto resisted = pair("", {.damping = true, .friction = true}).mechanism.build();
    CHECK(gap(routh::accelerations(resisted, single(0, 1))[0], -2.2) < 1e-14);
    const auto stopped =
        pair("<limit lower='-0.4' upper='9'/>", {.limits = true}).mechanism.build();
    CHECK(gap(routh::constraint_residuals(stopped, single(0, 0)), column({1, 0.3})) < 1e-15);
    CHECK(pair("<limit lower='5' upper='9'/>", {.limits = true})
              .warnings.at(0)
              .ends_with("no range"));
}

TEST_CASE("limits that are equal hold a joint, and those that are absent do not") {
    const auto count = [](const std::string& type, const std::string& limit) {
        return robot_of(body("a") + joint("j", type, "base", "a", "<limit " + limit + "/>"),
                        {.limits = true})
            .mechanism.constraint_count();
    };
    CHECK(count("continuous", "lower='-1' upper='1'") == 0);
    CHECK(count("revolute", "effort='inf' velocity='-1'") == 0);
    CHECK(count("revolute", "lower='-1.79769e+308' upper='1.8e308'") == 0);
    CHECK(count("revolute", "lower='-INF' upper='2'") == 1);
    const routh::Robot held =
        slider("<axis xyz='0 0 1'/><limit lower='0' upper='0'/>", {.limits = true});
    CHECK(held.warnings.size() == 1);
    CHECK(gap(routh::accelerations(held.mechanism.build(), at_rest(1))[0], 0) < 1e-14);
    CHECK(slider("<limit lower='1' upper='-1'/><dynamics damping='-1'/>").warnings.empty());
    CHECK_REFUSED("<limit> of the joint \"j\" goes from 1 to -1",
                  count("revolute", "lower='1' upper='-1'"));
    CHECK_REFUSED("<dynamics> of the joint \"j\" has -1",
                  slider("<dynamics damping='-1'/>", {.damping = true}));
}

TEST_CASE("numbers do not depend on the locale") {
    struct Comma : std::numpunct<char> {
    protected:
        char do_decimal_point() const override { return ','; }
    };
    const std::locale before = std::locale::global({std::locale::classic(), new Comma});
    // This has an effect only where such a locale is installed.
    static_cast<void>(std::setlocale(LC_ALL, "de_DE.UTF-8"));
    const routh::Robot robot =
        robot_of(body("a", "2.5", "<origin xyz='0.75 0 0'/>" + moments("0.125", "0.125", "0.125")) +
                 joint("j", "revolute", "base", "a", "<axis xyz='0 0 1'/>"));
    std::locale::global(before);
    CHECK(gap(mass_of(robot)(0, 0), 1.53125) < 1e-15);
    CHECK_REFUSED("value=\"2,5\", where a comma is not allowed", robot_of(body("a", "2,5")));
}

} // namespace test::robots
