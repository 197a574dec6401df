#include "robots.hpp"

#include <utility>

namespace test::robots {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    CHECK(text.find(from) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// From Latin-1.
std::string as_utf16(const std::string& text, bool is_big_endian) {
    std::string wide = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char letter : text) {
        wide += is_big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    }
    return wide;
}

std::string repeated(const std::string& text, std::size_t count) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) {
        all += text;
    }
    return all;
}

/// Bare links in a row, from "base" to "l<count>".
std::string chain(std::size_t count, const std::string& type) {
    std::string all;
    for (std::size_t i = 1; i <= count; ++i) {
        const std::string name = "l" + std::to_string(i);
        all += bare_link(name) + joint(name, type, i == 1 ? "base" : "l" + std::to_string(i - 1),
                                       name, "<origin xyz='1 0 0'/>");
    }
    return all;
}

} // namespace

TEST_CASE("a file reads the same however an editor or an exporter has saved it") {
    const std::string plain = contents(quirks_file());
    const auto with = [&](const std::string& from, const std::string& to) {
        return replaced(plain, from, to);
    };
    const auto adding = [&](const std::string& block) {
        return with("</robot>", block + "</robot>");
    };
    const Vector q = column({0.1, 0.2, 0.3});
    const Matrix expected = pose_of(from_text(plain), "slider", q);
    const std::vector<std::string> texts{
        "\xEF\xBB\xBF" + plain,
        "\n  " + plain + "\n\n<!-- the end -->",
        with("\n", "\r\n"),
        with("\n", "\r"),
        as_utf16(with("\n", "\r\n"), false),
        as_utf16(plain, true),
        as_utf16(plain, false).substr(2),
        with("\"1.0\"", R"("1.0" encoding="utf-16")"),
        with("Written", "Gr\xF6\xDF"
                        "e <b> & 'c"),
        with("\"", "'"),
        with("=", " =\n "),
        with("<robot ",
             "<!DOCTYPE robot [<!ELEMENT robot ANY><!ENTITY unused 'x'>]><?model x?><robot "),
        with("<robot ", "<robot xmlns:xacro='http://www.ros.org/wiki/xacro' version='1.0' "),
        with("<child link=\"arm\"/>", "<child\n link=\"&#97;r&#x6D;\" sensor:x='a > b'></child >"),
        with("\"0 0.1 0.5\"", "\"\t-0\n  +.1\r\n 5.E-1 \""),
        with("\"0 3 4\"", "\"+0.0e+00 3. 4000E-003\""),
        with("\"prismatic\"", "\"prismatic \""),
        adding("<gazebo reference='arm'><plugin filename='${HOME}/a.so'><joint>j</joint><link "
               "name='x'/>"
               "<parameters>$(find arm)/a.yaml</parameters><![CDATA[<link name='y'> ]] ${a}]]>"
               "<sensor:camera name='c'/></plugin></gazebo>"),
        adding(
            "<ros2_control name='c' type='system'><joint name='weld'><param name='min'>-1</param>"
            "</joint></ros2_control>"),
        with("<link name=\"base\"/>", "<link\n    name=\"base\">\n<inertial/><visual><origin "
                                      "xyz='' /><geometry><mesh\n filename="
                                      "\"package://a/meshes/R&amp;D.STL\" /></geometry><material "
                                      "name=\"\"/></visual></link>")};
    for (const std::string& text : texts) {
        CAPTURE(text);
        const routh::Robot robot = from_text(text);
        CHECK(robot.links.size() == 6);
        CHECK(robot.warnings.empty());
        CHECK(gap(pose_of(robot, "slider", q), expected) == 0);
    }
}

TEST_CASE("names come in UTF-8") {
    const std::string latin = "<robot><link name='Fu\xDF &lt;1&gt;'/></robot>";
    const std::string name = "Fu\xC3\x9F <1>";
    CHECK(from_text("<?xml version='1.0' encoding='ISO-8859-1'?>" + latin).links[0].name == name);
    CHECK(from_text(as_utf16(latin, false)).links[0].name == name);
    CHECK(robot_of(bare_link("/a b") + joint("/a b", "fixed", "base", "/a b")).links[1].name ==
          "/a b");
    CHECK_REFUSED("has a name that is not UTF-8", from_text(latin));
}

TEST_CASE("joints that form no tree are refused with their line") {
    const std::string links = body("a") + body("b");
    const auto hinge = [](const char* name, const char* parent, const char* child) {
        return joint(name, "revolute", parent, child);
    };
    const std::string first = hinge("j", "base", "a");
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"(line 3: the link "b" is a second root, beside "base" of line 1)", links + first},
        {"line 4: the joint \"j\" closes a cycle",
         links + hinge("j", "b", "a") + hinge("k", "a", "b")},
        {"line 5: the joint \"k\" closes a cycle", links + first + hinge("k", "b", "b")},
        {"closes a cycle", links + first + hinge("k", "a", "b") + hinge("l", "b", "base")},
        {R"(line 5: the joint "k" gives the link "a" a second parent, after the joint "j" of )"
         "line 4",
         links + first + hinge("k", "b", "a")},
        {R"(line 5: <child> of the joint "k" is "B", and there is no such link; add it, or )"
         "correct "
         "the name: the nearest names are \"b\"",
         links + first + hinge("k", "a", "B")},
        {R"(<parent> of the joint "j" is "world")", links + hinge("j", "world", "a")},
        {"line 4: the link \"a\" has the same name as that of line 2", links + body("a")},
        {"line 5: the joint \"j\" has the same name", links + first + hinge("j", "a", "b")},
        {"line 2: <link> has no name", "<link/>"},
        {"the joint \"j\" has no parent",
         "<joint name='j' type='fixed'><parent>a</parent></joint>"},
        {"the joint \"j\" has no type", "<joint name='j'/>"},
        {R"(the joint "j" has the type "ball")", joint("j", "ball", "base", "a")},
        {"<mimic> of the joint \"j\" cannot",
         joint("j", "planar", "base", "a", "<mimic joint='k'/>")},
        {"<inertial> of the link \"a\" has no mass",
         "<link name='a'><inertial><origin/></inertial></link>"}};
    for (const auto& each : cases) {
        CHECK_REFUSED(each.first.c_str(), robot_of(each.second));
    }
}

TEST_CASE("a bad number is refused with its element") {
    for (const char* const list :
         {"", "1 2", "1 2 3 4", "1, 2, 3", "1 2 nan", "1 2 inf", "1 2 1e999", "1 2 1e21", "1 2 3m",
          "1 2 pi/2", "1 2 +-3", "1 2 0x10", "1 2-3"}) {
        CHECK_REFUSED("r.urdf, line 3: <origin> of the joint \"j\" has xyz=",
                      slider("<origin xyz='" + std::string(list) + "'/>"));
    }
    CHECK_REFUSED("has xyz twice", slider("<origin xyz='0 0 0' xyz='0 0 1'/>"));
    CHECK_REFUSED("both rpy and quat_xyzw", slider("<origin rpy='0 0 0' quat_xyzw='0 0 0 1'/>"));
    CHECK(slider("<origin/>\n<origin xyz='0 0 1'/>").warnings ==
          Names{"r.urdf, line 4: <origin> of the joint \"j\" is ignored, since there is one in "
                "line 3"});
}

TEST_CASE("xacro, other formats and broken XML are refused by name") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"line 2: <xacro:macro> is xacro and not URDF; expand the file first, by: xacro r.urdf",
         "<robot>\n<xacro:macro name='arm'/></robot>"},
        {R"(<mass> of the link "a" has "${m}", which is xacro)",
         "<robot>" + body("a", "${m}") + "</robot>"},
        {"is xacro", "<robot><link name='$(arg prefix)a'/></robot>"},
        {"<robot> has no <link>", "<robot name='r'/>"},
        {"<sdf> is the outermost element", "<sdf><model/></sdf>"},
        {"line 1: there is no element", ""},
        {"line 1: this is not XML", "solid arm"},
        {"line 2: this is not text", std::string("<robot>\n\0", 9)},
        {"line 2: <robot> comes after the end", "<robot/>\r<robot/>"},
        {"line 3: </robot> comes while <link> of line 2 is open",
         "<robot>\r\n<link name='a'>\r\n</robot>"},
        {"line 2: <link> is never closed", "<robot>\n<link name='a'>\n"},
        {"line 2: the markup that begins with \"<link\" has no end", "<robot>\n<link name='a"},
        {"line 1: <link> has a value without its closing",
         "<robot><link name='a/>\n<link name='b'/></robot>"},
        {"not in straight quotes", "<robot><link name=a/></robot>"},
        {"line 2: the entity \"arm\" is not expanded",
         "<!DOCTYPE robot [<!ENTITY arm SYSTEM 'arm.xml'>]><robot><link "
         "name='&amp;'/>\n&arm;</robot>"}};
    for (const auto& each : cases) {
        CHECK_REFUSED(each.first.c_str(), from_text(each.second));
    }
    CHECK_REFUSED("cannot read no-such.urdf: No such file", routh::read_urdf("no-such.urdf"));
    CHECK_REFUSED("cannot read .", routh::read_urdf("."));
}

TEST_CASE("a file past a limit is refused, and a long chain within them is read") {
    for (const char* const opening : {"<a>", "<a b='/>'>", "<a='/x'>", "<!--><b/>--><a>"}) {
        CHECK_THROWS_AS(from_text(repeated(opening, 200000)), routh::Error);
    }
    const std::size_t depth = routh::max_urdf_nesting - 1;
    CHECK(robot_of(repeated("<a>", depth) + repeated("</a>", depth)).links.size() == 1);
    CHECK_REFUSED("line 2: <a> is nested more than 64", robot_of(repeated("<a>", depth + 1)));
    CHECK_REFUSED("r.urdf is larger than 16 MiB",
                  robot_of(std::string(routh::max_urdf_bytes, ' ')));
    CHECK_REFUSED("is past the limit of 5000 links", robot_of(repeated(bare_link("a"), 5000)));
    CHECK_REFUSED("degrees of freedom", robot_of(chain(routh::max_urdf_freedoms + 1, "revolute")));
    CHECK(robot_of(chain(500, "fixed")).frame("l500").origin()[0].constant() == 500);
}

} // namespace test::robots
