// Reads the folder robots/ of ROUTH_DATA_DIR; docs/contributing.md says what it holds. The values
// in its JSON files are from Pinocchio 3.8.0.

#include "robots.hpp"

#include <cstdlib>

namespace test::robots {
namespace {

/// The words of the first value after a key, which is a string or a list, perhaps of lists.
Names words_at(const std::string& json, const std::string& key) {
    const std::size_t found = json.find('"' + key + "\":");
    if (found == std::string::npos) {
        return {};
    }
    std::string words;
    int depth = 0;
    for (std::size_t i = found + key.size() + 3; depth > 0 || (json[i] != ',' && json[i] != '}');
         ++i) {
        depth += static_cast<int>(json[i] == '[') - static_cast<int>(json[i] == ']');
        words += std::string("[],\"").find(json[i]) == std::string::npos ? json[i] : ' ';
    }
    Names all;
    std::istringstream stream(words);
    for (std::string word; stream >> word;) {
        all.push_back(word);
    }
    return all;
}

Reference reference_in(const std::string& json) {
    const auto numbers = [&](const char* key) {
        const Names words = words_at(json, key);
        Vector values(std::ssize(words));
        std::transform(words.begin(), words.end(), values.data(),
                       [](const std::string& word) { return std::stod(word); });
        return values;
    };
    const Names end = words_at(json, "end_frame");
    return {words_at(json, "joint_names"),
            numbers("q"),
            numbers("v"),
            numbers("a"),
            numbers("tau"),
            numbers("mass_matrix_diagonal"),
            numbers("gravity_torques"),
            numbers("inverse_dynamics"),
            numbers("forward_dynamics"),
            numbers("mass_matrix"),
            end.empty() ? "" : end[0],
            numbers("end_position"),
            numbers("end_rotation")};
}

} // namespace

TEST_CASE("four real robots have Pinocchio's dynamics" * doctest::test_suite("public_data") *
          doctest::skip()) {
    const char* const root = std::getenv("ROUTH_DATA_DIR");
    const auto folder = std::filesystem::path(root == nullptr ? "" : root) / "robots";
    for (const std::string name : {"ur5e", "panda", "vx300s", "anymal_c"}) {
        CAPTURE(name);
        const std::string json = contents(folder / (name + ".json"));
        const auto file = folder / (name + ".urdf");
        const bool walks = name == "anymal_c";
        const routh::Robot robot = routh::read_urdf(file, {.floating_base = walks, .mimic = false});
        const Reference expected = reference_in(json);
        REQUIRE(expected.mass.size() * expected.end_rotation.size() > 0);
        CHECK(error_against(robot, expected) < 1e-10);
        if (name == "panda" || name == "vx300s") {
            const Reference geared = reference_in(json.substr(json.find("\"with_mimic\"")));
            CHECK(error_against(routh::read_urdf(file), geared) < 1e-10);
        }
        CHECK(robot.warnings.size() == (walks ? 5 : 0));
    }
}

} // namespace test::robots
