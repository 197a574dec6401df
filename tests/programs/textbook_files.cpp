// The files of examples/models, against the systems that the textbook program and the library
// build in C++.

#include "support/checks.hpp"
#include "textbook_reference.hpp"
#include "textbook_sheets.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <any>
#include <cmath>
#include <filesystem>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace textbook_files {

using routh::MechanismFile;
using test::State;

const std::filesystem::path models =
    std::filesystem::path(__FILE__).parent_path() / "../../examples/models";

/// What a problem's answers need, where that is not its file as it stands.
struct Setting {
    routh::MechanismFileOptions options;
    double time = 0;
};

const std::map<std::string, Setting> settings{
    {"example_8_4", {{{{"theta", 0.7}, {"theta'", 2}}}, 5}},
    {"example_8_5", {{{{"theta", 0.5}, {"theta'", -2}}}}},
    {"example_8_6_up", {{{{"v0", 1}}}}},
    {"example_8_6_stop", {{{{"mu", 0.5}}}}},
    {"problem_3", {{{{"x", 0.3}, {"x'", 1.2}}}}},
    {"problem_5", {{{{"theta", 0.5}, {"theta'", 2}}}}},
    {"problem_9_resonance", {{{{"theta", 0.5}}}, 0.3}},
    {"problem_9_inverted", {{{{"theta", 0.5}}}, 0.3}},
};

/// These files have further coordinates, which a string ties to those of the C++.
const std::set<std::string> with_a_string_added{"example_8_2", "question_2", "problem_5"};

/// The answers that are for the end of a run, though their names do not say so.
const std::map<std::string, std::string> final_answers{{"speed", "speed_end"},
                                                       {"theta_dot_Q", "theta_dot_end"}};

template <int N = 1>
routh::Lagrangian<> system_of(const textbook::Sheet& sheet) {
    if constexpr (N < 4) {
        if (sheet.shown.type() != typeid(routh::Lagrangian<N>)) {
            return system_of<N + 1>(sheet);
        }
    }
    return routh::detail::of_dynamic_size(std::any_cast<routh::Lagrangian<N>>(sheet.shown));
}

double relative_gap(const test::Matrix& found, const test::Matrix& expected) {
    return test::gap(found, expected) / (1 + expected.norm());
}

/// Calls `check(state, time)` at the file's start, and at seeded states near it that its
/// constraints allow.
template <class Check>
void at_states_of(const MechanismFile& file, const Check& check) {
    std::mt19937 engine(1);
    std::uniform_real_distribution uniform(-1.0, 1.0);
    const auto noise = [&] { return uniform(engine); };
    check(file.start, 0.0);
    for (const double time : {0.1, 0.7, 1.3, 2.9}) {
        State guess = file.start;
        guess.q += 0.1 * test::Vector::NullaryExpr(guess.q.size(), noise);
        guess.v += test::Vector::NullaryExpr(guess.v.size(), noise);
        check(routh::consistent_state(file.system, guess, time), time);
    }
}

void check_same_system(const MechanismFile& file, const routh::Lagrangian<>& expected) {
    const routh::Lagrangian<>& found = file.system;
    REQUIRE(found.names() == expected.names());
    at_states_of(file, [&](const State& state, double time) {
        CHECK(relative_gap(found.mass(state, time), expected.mass(state, time)) < 1e-12);
        CHECK(relative_gap(routh::accelerations(found, state, time),
                           routh::accelerations(expected, state, time)) < 1e-10);
        CHECK(relative_gap(routh::multipliers(found, state, time),
                           routh::multipliers(expected, state, time)) < 1e-10);
        CHECK(relative_gap(routh::constraint_residuals(found, state, time),
                           routh::constraint_residuals(expected, state, time)) < 1e-12);
    });
}

/// For a file whose first coordinates are the expected ones. Equal kinetic energies mean equal mass
/// matrices, on the motions that are allowed.
template <class System>
void check_same_motion(const MechanismFile& file, const System& expected) {
    const Eigen::Index size = expected.size();
    REQUIRE(file.system.size() > size);
    REQUIRE(
        std::equal(expected.names().begin(), expected.names().end(), file.system.names().begin()));
    at_states_of(file, [&](const State& state, double time) {
        const State first{state.q.head(size), state.v.head(size)};
        CHECK(test::gap(routh::kinetic_energy(file.system, state),
                        routh::kinetic_energy(expected, first)) < 1e-10);
        CHECK(relative_gap(routh::accelerations(file.system, state, time).head(size),
                           routh::accelerations(expected, first, time)) < 1e-10);
    });
}

/// Each output x as "x" and "x_start" at the start, and as "x_end" after the file's own run.
std::map<std::string, double> answers_of(const MechanismFile& file, double time) {
    const double duration = file.duration.value();
    const auto path = routh::simulate(file.system, file.start, test::Grid{0, duration, duration},
                                      file.events, routh::Adaptive{});
    const double end = path.time(path.size() - 1);
    const test::Vector first = file.outputs(file.start, time);
    const test::Vector last = file.outputs(path.back(), end);
    std::map<std::string, double> answers{{"t_end", end}};
    Eigen::Index i = 0;
    for (const std::string& name : file.outputs.names()) {
        answers[name] = answers[name + "_start"] = first[i];
        answers[name + "_end"] = last[i++];
    }
    return answers;
}

/// Checks those of a problem's references that the file reports, and counts them.
int check_answers(const std::string& id, const std::map<std::string, double>& answers) {
    int count = 0;
    for (const TextbookReference& reference : textbook_references) {
        const std::string name = final_answers.contains(reference.name)
                                     ? final_answers.at(reference.name)
                                     : reference.name;
        if (reference.id == id && answers.contains(name)) {
            CAPTURE(name);
            CHECK(std::abs(answers.at(name) / reference.value - 1) < reference.tolerance);
            ++count;
        }
    }
    return count;
}

TEST_CASE("each problem of the textbook has a file, with the same system and the same answers") {
    int answer_count = 0;
    for (const textbook::Problem& problem : textbook::problems) {
        const std::string id = problem.id;
        CAPTURE(id);
        const std::string stem = id.starts_with("example_8_6") ? "example_8_6" : id;
        const Setting setting = settings.contains(id) ? settings.at(id) : Setting{};
        const MechanismFile file =
            routh::read_mechanism(models / "textbook" / (stem + ".routh"), setting.options);
        CHECK(file.warnings.empty());

        const routh::Lagrangian<> expected = system_of(textbook_sheets().at(id));
        if (with_a_string_added.contains(id)) {
            check_same_motion(file, expected);
        } else {
            check_same_system(file, expected);
        }
        const int count = check_answers(id, answers_of(file, setting.time));
        CHECK(count > 0);
        answer_count += count;
    }
    CHECK(answer_count == 70);
}

TEST_CASE("the pulley's file, whose ropes give the signs, is the corrected stepped pulley") {
    check_same_motion(routh::read_mechanism(models / "pulley.routh"), routh::stepped_pulley());
    check_same_motion(
        routh::read_mechanism(models / "pulley.routh",
                              {{{"M", 7}, {"m", 2}, {"a", 0.6}, {"k1", 45}, {"k2", 11}, {"g", 3}}}),
        routh::stepped_pulley<double>({7, 2, 0.6, 45, 11, 3}));
    // A turn of 1 rad pays out 2a on one side, and takes a in on the other.
    const auto turns = routh::symmetries(routh::read_mechanism(models / "pulley.routh").system);
    REQUIRE(turns.cols() == 1);
    CHECK((turns / turns(2, 0) - Eigen::Vector<double, 5>(0, 0, 1, 2, -1)).norm() < 1e-12);
}

TEST_CASE("the file of the body on a string is the library's, and whirls steadily unless nudged") {
    const auto file = routh::read_mechanism(models / "body_on_string.routh", {{{"nudge", 0}}});
    check_same_system(file, routh::body_on_string());
    CHECK(file.start.q[0] > 0.5);
    CHECK(routh::accelerations(routh::body_on_string(), file.start).norm() < 1e-9);
}

} // namespace textbook_files
