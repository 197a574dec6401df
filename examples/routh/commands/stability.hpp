#pragma once

// The command stability.

#include "../answers/response.hpp"
#include "../answers/verdict.hpp"
#include "formulas.hpp"
#include "point.hpp"

#include <routh/analysis/floquet.hpp>
#include <routh/analysis/orbit.hpp>

#include <complex>
#include <string>

namespace program {

/// The CSV, and the exit code that --require-stable asks for.
inline void conclude(Report& report, const Request& request, const answers::Judgement& verdict) {
    report.say({"Verdict: " + verdict.in_words() + "; " + verdict.reason + "."});
    report.say(verdict.notes);
    report.csv = {{"verdict", "conclusive", "growth_rate", "reason"},
                  {{to_string(verdict.verdict), verdict.is_conclusive ? "yes" : "no",
                    verdict.growth_rate + 0.0, verdict.reason}}};
    if (request.requires_stable &&
        (verdict.verdict == routh::Verdict::unstable || !verdict.is_conclusive)) {
        report.status = Status::not_stable;
        report.complaint = "the verdict is " + verdict.in_words();
    }
}

inline void conclude_by_multipliers(Report& report, const Request& request,
                                    const routh::Floquet& found, double period) {
    const double largest = found.multipliers.empty() ? 0 : std::abs(found.multipliers[0]);
    conclude(report, request,
             {found.verdict, found.verdict != routh::Verdict::linearly_stable,
              "the largest multiplier has the modulus " + shown(largest),
              std::log(largest) / period});
    if (found.verdict == routh::Verdict::neutral) {
        report.say({"Nearby motions approach this one, but a shift along it in time remains."});
    }
    routh::Table table{{"multiplier", "real part", "imaginary part", "modulus"}};
    for (const std::complex<double>& multiplier : found.multipliers) {
        table.rows.push_back({static_cast<double>(table.rows.size() + 1), multiplier.real(),
                              multiplier.imag(), std::abs(multiplier)});
    }
    report.tables.emplace_back("Floquet's multipliers", table);
}

/// Of the motion that repeats after --period. A forced one is sought from the start; any other
/// must begin there.
inline Report periodic_stability(const Job& job) {
    const routh::Lagrangian<>& system = job.model.system;
    const double period = *job.request.period;
    routh::OrbitOptions options;
    options.events = answers::resets_of(job.model);
    State start = job.model.start;
    routh::Floquet found;
    if (system.depends_on_time()) {
        const routh::Orbit forced = routh::periodic_orbit(system, start, period, options);
        start = forced.start;
        found = forced.floquet;
    } else {
        found = routh::floquet(system, start, period, options.events);
    }

    Report report{.method = "Floquet's multipliers, from the variational equations of one period."};
    report.say({"About the motion with a period of " + shown(period) + " s from " +
                answers::state_in_words(system, start) + "."});
    conclude_by_multipliers(report, job.request, found, period);
    draw_start(job, report);
    return report;
}

inline Report stability(const Job& job) {
    if (job.request.period) {
        return periodic_stability(job);
    }
    const OperatingPoint point =
        answers::operating_point(job.model, point_settings(job.request, job.model));
    const answers::Judgement verdict = answers::judge(point);
    Report report = report_about(job, point,
                                 "The balance that is nearest to the start is judged by its energy "
                                 "and by the poles of its linear model.");
    conclude(report, job.request, verdict);
    if (point.is_idealised()) {
        report.say({"If they repeat, --period judges that motion."});
    }
    if (!verdict.poles.empty()) {
        report.tables.emplace_back(title_of_poles, table_of_poles(verdict.poles));
    }
    return report;
}

} // namespace program
