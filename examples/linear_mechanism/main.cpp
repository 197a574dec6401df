// Modes, stability and responses of a mechanism from files. See
// docs/structures/linear-mechanism.md.

#include "destinations.hpp"
#include "jobs/campbell.hpp"
#include "jobs/modes.hpp"
#include "jobs/motion.hpp"
#include "jobs/random.hpp"
#include "jobs/reduced.hpp"
#include "jobs/spectrum.hpp"
#include "jobs/sweep.hpp"
#include "page.hpp"
#include "parts.hpp"
#include "report.hpp"

#include <CLI/CLI.hpp>

#include <cstddef>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

namespace {

using namespace linear_mechanism;

/// An option that would have no effect is a mistake.
void require_purpose(const Options& options) {
    const auto require = [](bool holds, const char* message) {
        if (!holds) {
            throw routh::Error(message);
        }
    };
    const bool is_response =
        options.duration || !options.sweep.empty() || options.is_random() || options.has_peaks;
    const bool has_table = is_response || options.spectrum_ratio || !options.campbell.empty() ||
                           options.selects_modes();
    const bool is_kept = !options.csv.empty() || !options.html.empty() || !options.energy.empty();
    require(is_kept || !(options.duration || !options.sweep.empty()),
            "--simulate and --sweep need --csv or --html");
    require(is_kept || !options.spectrum_ratio, "--response-spectrum needs --csv or --html");
    require(has_table || options.csv.empty(),
            "--csv needs --simulate or --sweep, or another job that gives a table; see --help");
    require(options.base_record.empty() || options.duration || options.spectrum_ratio ||
                options.has_peaks,
            "--base-record needs --simulate, --response-spectrum or --peaks");
    require(options.delays.empty() || options.is_random(),
            "--delayed needs --psd or --white-noise");
    require(options.unbalance.empty() || !options.sweep.empty() ||
                (options.duration && options.speed),
            "--unbalance needs --sweep, or --simulate with --speed");
    require(is_response || !options.truncate,
            "--truncate is for a response; --reduce writes a smaller model");
    require(!options.reduced.empty() ||
                (options.mass.empty() && options.stiffness.empty() && options.spectrum_ratio) ||
                (!options.mass.empty() && !options.stiffness.empty()),
            options.mass.empty() ? "--mass is required; run with --help for more information"
                                 : "--stiffness is required");
    require(options.band.empty() || (options.band[0] >= 0 && options.band[0] <= options.band[1]),
            "--band takes the lower frequency first, and none below 0");
    if ((options.loss_factor > 0 || !options.structural.empty()) && !is_response &&
        options.reduce.empty()) {
        note("The modes leave out the structural damping, which acts in --sweep, --psd and "
             "--peaks.");
    }
}

/// A ratio of 1 or more is nearly always meant as a percentage.
void require_fractions(const Options& options) {
    const auto check = [](const char* flag, double ratio) {
        if (ratio > 1) {
            throw routh::Error(flag + (" takes a fraction up to 1, and not " + cell_text(ratio)) +
                               "; for 5 %, give 0.05");
        }
        if (ratio == 1) {
            note("Warning: " + std::string(flag) + " 1 is 100 %; for 1 %, give 0.01.");
        }
    };
    for (const double ratio : options.modal_ratios) {
        check("--modal-damping", ratio);
    }
    for (std::size_t k = 1; k < options.rayleigh_ratios.size(); k += 2) {
        check("--rayleigh-ratios", options.rayleigh_ratios[k]);
    }
    check("--response-spectrum", options.spectrum_ratio.value_or(0));
    if (options.loss_factor > 1) {
        note("Warning: --loss-factor is a fraction; for 5 %, give 0.05.");
    }
}

void report(const Job& job) {
    const bool has_report = !takes_standard_output(job.options);
    if (has_report) {
        job.model.dense ? print_dense(job.model, job.options.mode_count())
                        : print_sparse(job.model, job.options);
    } else {
        warn_without_report(job.model);
    }
    warn_of_rounding(job.model, has_report);
}

void print_equations(const Job& job, Findings& found) {
    const Model& model = job.model;
    const auto text = [&](const auto& system) {
        return job.options.has_latex ? routh::equations_latex(system)
                                     : routh::equations_text(system);
    };
    // Only the dense form has modal damping, and only the sparse one the massless coordinates.
    const std::string equations =
        model.dense && !job.options.modal_ratios.empty() ? text(*model.dense) : text(*model.sparse);
    std::fprintf(takes_standard_output(job.options) ? stderr : stdout, "\n%s\n", equations.c_str());
    found.figures.emplace_back(routh::Note{"Equations", equations + '\n'});
}

/// The last table that is found goes to --csv.
void do_jobs(const Job& job, Findings& found) {
    const Options& options = job.options;
    if (options.has_equations || options.has_latex) {
        print_equations(job, found);
    }
    if (options.is_damped) {
        damped_modes(job, found);
    } else if (options.selects_modes() || !options.shapes.empty() ||
               !options.participation.empty()) {
        undamped_modes(job, found);
    }
    if (!options.reduce.empty()) {
        reduce(job, found);
    }
    if (options.duration) {
        Motion(job).run(found);
    } else if (options.is_random()) {
        random_vibration(job, found);
    } else if (!options.sweep.empty()) {
        sweep(job, found);
    } else if (options.has_peaks) {
        modal_peaks(job, found);
    } else if (!options.campbell.empty()) {
        campbell(job, found);
    }
}

void finish(const Options& options, const Job* job, Findings& found) {
    if (options.spectrum_ratio) {
        record_spectrum(options, found);
    }
    print_summaries(options, found);
    command_line::write_page(options.html, [&] { return page_of(job, found); });
    write_tables(options, found);
}

void run(const Options& options) {
    require_purpose(options);
    require_fractions(options);
    require_free_destinations(options);
    Findings found;
    if (options.mass.empty() && options.reduced.empty()) {
        finish(options, nullptr, found);
        return;
    }
    Vectors vectors;
    const Structure structure = options.reduced.empty() ? Parts(options, vectors).structure()
                                                        : read_reduced(options, vectors);
    const Model model(structure, options);
    const Job job{options, vectors, structure, model};
    report(job);
    do_jobs(job, found);
    finish(options, &job, found);
}

/// The library's remedies name its functions, for which the program has options.
std::string with_our_options(std::string message) {
    for (const auto& [theirs, ours] : std::vector<std::pair<const char*, const char*>>{
             {"give damping_ratios, such as {0.05}", "give --modal-damping, such as 0.05"},
             {"use modal_damping", "use --modal-damping"},
             {"use the whole model in poles, state_space and the responses",
              "leave out --truncate"},
             {"set missing_mass", "give --missing-mass"},
             {"truncate_modes", "--truncate"},
             {"with_rigid_modes", "--rigid"},
             {"with_names", "--names or a header"},
             {"in the option `at` or `ties`", "by --join-at or --tie"}}) {
        message = replaced(message, theirs, ours);
    }
    return message;
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run("linear_mechanism", [&] {
        CLI::App app{
            "Analyses M q'' + C q' + K q = f from files: its modes and stability, and any one "
            "response. Frequencies are in Hz, and speeds in rpm.",
            "linear_mechanism"};
        app.footer(help_footer);
        app.get_formatter()->column_width(36);
        Options options;
        const CommandLine line(app, options);
        CLI11_PARSE(app, argc, argv);
        line.check();
        try {
            run(options);
        } catch (const routh::Error& error) {
            throw routh::Error(with_our_options(error.what()));
        }
        return 0;
    });
}
