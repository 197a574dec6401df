#pragma once

// The command equilibria.

#include "../answers/verdict.hpp"
#include "point.hpp"

#include <routh/analysis/equilibrium.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace program {

struct Box {
    Eigen::VectorXd low;
    Eigen::VectorXd high;
};

/// One turn of an angle, every attitude, and of any other coordinate 10 to either side of the
/// start, or more to hold the equilibrium nearest to it; unless --range says otherwise.
inline Box box_of(const Job& job, const Eigen::VectorXd& nearest_rest) {
    const Model& model = job.model;
    Box box{model.start.q, model.start.q};
    for (Index i = 0; const Role role : answers::roles_of(model.system, model.start)) {
        const std::string& name = model.system.names()[static_cast<std::size_t>(i)];
        const bool is_given = has(job.request.held, name) || has(job.request.accelerating, name);
        if (role == Role::quaternion && !is_given) {
            box.low[i] = -1;
            box.high[i] = 1;
        } else if (role == Role::angle && !is_given) {
            // A little past π, so that an equilibrium there is found once.
            box.high[i] = 3.1416;
            box.low[i] = box.high[i] - 2 * std::numbers::pi;
        } else if (role == Role::other && !is_given) {
            const double reach = std::max(10.0, 4 * std::abs(nearest_rest[i] - model.start.q[i]));
            box.low[i] -= reach;
            box.high[i] += reach;
        }
        ++i;
    }
    for (const std::string& word : job.request.ranges) {
        const Assignment range = assignment_in(word, "--range");
        const Index i = place_of(range.name, model.system.names(), "--range", "coordinate");
        if (range.values.size() != 2 || range.values[0] > range.values[1]) {
            refuse("--range " + word + ": give the lower and the upper end, as in --range x=-1:2");
        }
        box.low[i] = range.values[0];
        box.high[i] = range.values[1];
    }
    return box;
}

inline std::string box_in_words(const Box& box, const Names& names) {
    Names ranges;
    for (Index i = 0; const std::string& name : names) {
        ranges.push_back(box.low[i] == box.high[i] ? name + " = " + shown(box.low[i])
                                                   : text(shown(box.low[i], 5), " ≤ ", name, " ≤ ",
                                                          shown(box.high[i], 5)));
        ++i;
    }
    return joined(ranges);
}

/// The equilibrium nearest the start. If there is none, the start, with the time dealt with alike.
inline OperatingPoint seed_of(const Job& job) {
    answers::PointSettings settings = point_settings(job.request, job.model);
    settings.about = answers::About::rest;
    OperatingPoint point =
        answers::point_at(job.model, answers::at_rest(job.model.start.q), settings.balance);
    if (!answers::succeeds([&] { point = answers::operating_point(job.model, settings); }) &&
        point.system.depends_on_time()) {
        point.balance.time = job.request.time.value_or(0);
        point.notes.push_back(answers::frozen_in_words(*point.balance.time));
    }
    return point;
}

inline Report equilibria(const Job& job) {
    const Names& names = job.model.system.names();
    OperatingPoint point = seed_of(job);
    const Box box = box_of(job, point.state.q);
    const std::vector<Eigen::VectorXd> found =
        routh::equilibria(point.system, box.low, box.high, point.balance);

    Report report{.method = "Newton's method from 256 or more points of a box, which can miss an "
                            "equilibrium with a very small basin."};
    report.say({text(found.size(), found.size() == 1 ? " equilibrium" : " equilibria", " with ",
                     box_in_words(box, names),
                     found.empty() ? "." : ". Of a line of them, one is listed.")});
    report.say(point.notes);
    if (const auto steady =
            answers::steady_motion_near(point.system, job.model.start, point.balance);
        steady && !answers::is_like_rest(point.system, *steady, point.balance)) {
        report.say({"Near the start there is the steady motion " +
                    answers::state_in_words(point.system, *steady) + "."});
    }
    routh::Table table{{"equilibrium"}};
    table.columns.insert(table.columns.end(), names.begin(), names.end());
    table.columns.insert(table.columns.end(), {"potential_energy", "verdict", "conclusive"});
    const double time = point.balance.time.value_or(0);
    for (const Eigen::VectorXd& q : found) {
        point.state.q = answers::without_rounding(q, box.high);
        const std::size_t number = table.rows.size() + 1;
        Cells& row = table.rows.emplace_back(Cells{static_cast<double>(number)});
        row.insert(row.end(), point.state.q.data(), point.state.q.data() + q.size());
        row.emplace_back(routh::potential_energy(point.system, point.state, time));
        std::optional<answers::Judgement> verdict;
        answers::succeeds([&] { verdict = answers::judge(point); });
        const std::string words = verdict ? to_string(verdict->verdict) : "not judged";
        row.insert(row.end(), {words, verdict && verdict->is_conclusive ? "yes" : "no"});
        if (job.wants_page() && number <= 12) {
            report.draw(text("Equilibrium ", number, ": ", words),
                        [&] { return routh::drawing(point.system, point.state, time); });
        }
    }
    if (!found.empty()) {
        report.tables.emplace_back("Equilibria", table);
    }
    report.csv = table;
    return report;
}

} // namespace program
