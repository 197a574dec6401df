#pragma once

#include <routh/formats/detail/robot_builder.hpp>
#include <routh/formats/detail/urdf_resistance.hpp>
#include <routh/formats/detail/urdf_tree.hpp>
#include <routh/formats/detail/xml_file.hpp>
#include <routh/formats/urdf.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <istream>
#include <string>
#include <utility>

namespace routh::detail {

ROUTH_ENGINE
Robot robot_in_stream(std::istream& stream, const UrdfOptions& options, const std::string& name) {
    XmlFile<> file(stream, name);
    const UrdfTree<> tree(file, options.mimic);
    Robot robot = RobotBuilder<>(file, tree).build(options.floating_base);
    UrdfResistance<>(file, tree, robot).add(options);
    robot.warnings = std::move(file.warnings);
    return robot;
}

ROUTH_ENGINE
Robot robot_in_file(const std::filesystem::path& file, const UrdfOptions& options) {
    errno = 0;
    std::ifstream stream(file, std::ios::binary);
    return robot_in_stream(stream, options, file.string());
}

} // namespace routh::detail
