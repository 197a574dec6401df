#pragma once

// The command line. See docs/structures/linear-mechanism.md.

#include "../command_line.hpp"
#include "console.hpp"

#include <CLI/CLI.hpp>

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

namespace linear_mechanism {

using Numbers = std::vector<double>;
/// The words of each use of an option that may be repeated.
using Uses = std::vector<Names>;

/// An empty name stands for a file that is not given.
struct Options {
    std::string mass, stiffness, damping, gyroscopic, force, reduced;
    Uses layouts;
    Names names;
    std::optional<Eigen::Index> rigid;
    std::optional<double> speed;

    Uses parts, ties;
    Names junctions, held, supports;
    std::string base;

    Numbers rayleigh, rayleigh_ratios, modal_ratios;
    double loss_factor = 0;
    std::string structural;

    std::optional<int> modes;
    bool is_damped = false;
    std::optional<double> near;
    Numbers band;
    std::string shapes, participation, reduce;
    Names boundary;
    bool has_equations = false;
    bool has_latex = false;

    Names outputs;
    std::string quantity = "displacement";
    bool is_relative = false;
    Uses loads;
    Names unbalance;
    std::optional<int> truncate;
    std::optional<int> points;
    std::string csv, html;

    std::optional<double> duration, step;
    std::string start, start_velocity, energy;
    Uses harmonics, records;
    std::string base_record;
    double record_step = 0;
    int record_column = 0;
    double scale = 1;
    double gravity = 9.80665;

    Numbers sweep;
    std::string input;

    Uses densities, noises, delays;
    std::string covariance;

    std::optional<double> spectrum_ratio;
    Numbers periods;
    bool has_peaks = false;
    bool has_missing_mass = false;
    std::string design_spectrum;

    Numbers campbell;
    Numbers orders = {1};
    Uses orbits;

    int mode_count() const { return modes.value_or(10); }
    bool is_random() const { return !densities.empty() || !noises.empty(); }
    bool selects_modes() const { return is_damped || near || !band.empty(); }
};

inline double number_in(const std::string& word, const char* flag) {
    if (const std::string fault = command_line::finite_number(word); !fault.empty()) {
        throw routh::Error(flag + (": " + fault));
    }
    return std::strtod(word.c_str(), nullptr);
}

/// Declares the options, a group at a time.
class CommandLine {
public:
    CommandLine(CLI::App& app, Options& options) : app_(&app), to_(&options) {
        matrices();
        connections();
        damping();
        modes();
        ports();
        motion();
        records();
        frequencies();
        earthquakes();
        rotors();
    }

    /// Checks the number of words in each use of a repeated option.
    void check() const {
        for (const Repeated& option : repeated_) {
            for (const Names& use : *option.uses) {
                if (use.size() < option.least || use.size() > option.most) {
                    throw routh::Error(option.flag + " takes " + option.words);
                }
            }
        }
    }

private:
    struct Repeated {
        std::string flag;
        std::string words;
        const Uses* uses;
        std::size_t least;
        std::size_t most;
    };

    void group(const char* title) { app_->option_defaults()->group(title); }

    template <class Value>
    CLI::Option* add(const char* flag, Value& value, const char* words, const char* help) {
        return app_->add_option(flag, value, help)->option_text(words);
    }

    CLI::Option* file(const char* flag, std::string& name, const char* help,
                      const char* words = "FILE") {
        return add(flag, name, words, help)->check(command_line::file_name);
    }

    template <class Value>
    CLI::Option* number(const char* flag, Value& value, const char* words, const char* help) {
        return add(flag, value, words, help)->check(command_line::finite_number);
    }

    CLI::Option* toggle(const char* name, bool& value, const char* help) {
        return app_->add_flag(name, value, help)->option_text(" ");
    }

    CLI::Option* repeated(const char* flag, Uses& uses, const char* words, std::size_t least,
                          std::size_t most, const char* help) {
        repeated_.push_back({flag, words, &uses, least, most});
        return add(flag, uses, words, help);
    }

    void matrices() {
        group("Matrices, as Matrix Market, Harwell-Boeing, Abaqus, CalculiX or delimited text");
        file("--mass", to_->mass, "M, or a lumped mass as one column");
        file("--stiffness", to_->stiffness, "K; it need not be symmetric");
        file("--damping", to_->damping, "C; likewise");
        file("--force", to_->force, "f, a constant force", "VECTOR");
        repeated("--layout", to_->layouts, "FILE KIND", 2, 2,
                 "Where a file is ambiguous: table, numbered_columns, numbered_rows, diagonal, "
                 "triangle or entries");
        add("--names", to_->names, "NAME...", "Of the coordinates [the files', or q0, q1, ...]");
        file("--reduced", to_->reduced, "A model that --reduce wrote, in place of the matrices",
             "FOLDER")
            ->excludes("--mass", "--stiffness", "--damping", "--names");
        add("--rigid", to_->rigid, "N",
            "How many modes are rigid, where rounding leaves that in doubt [as found]")
            ->check(CLI::Range(0, 10'000));
    }

    void connections() {
        group("Connections");
        repeated("--join", to_->parts, "M K [C]", 2, 3,
                 "The files of a further part, joined where it has the same names")
            ->excludes("--reduced");
        add("--join-at", to_->junctions, "NAME...", "Join only at these")->needs("--join");
        repeated("--tie", to_->ties, "A B [RATIO]", 2, 3,
                 "Make the coordinate A equal to RATIO times B")
            ->excludes("--reduced");
        add("--hold", to_->held, "NAME...", "Fix these coordinates to the base")
            ->excludes("--reduced");
        add("--support", to_->supports, "NAME...",
            "Coordinates whose motion is an input; held unless driven")
            ->excludes("--reduced");
        file("--base", to_->base, "How far each coordinate moves with the input \"base\" [1 each]",
             "VECTOR")
            ->excludes("--reduced");
    }

    void damping() {
        group("Damping, beside --damping");
        number("--rayleigh", to_->rayleigh, "ALPHA BETA", "ALPHA M + BETA K, in 1/s and s")
            ->expected(2);
        number("--rayleigh-ratios", to_->rayleigh_ratios, "HZ RATIO HZ RATIO",
               "The same, from the damping ratios at two frequencies")
            ->expected(4)
            ->excludes("--rayleigh");
        number("--modal-damping", to_->modal_ratios, "RATIO...",
               "Of each mode, as 0.05; the last holds for the rest");
        number("--loss-factor", to_->loss_factor, "ETA", "Structural damping, K (1 + i ETA)")
            ->check(CLI::NonNegativeNumber);
        file("--structural-damping", to_->structural, "The same as a matrix H, in K + i H");
    }

    void modes() {
        group("Modes and equations");
        add("--modes", to_->modes, "N",
            "How many to list; a sparse motion's steps resolve these [10]")
            ->check(CLI::Range(1, 10'000));
        toggle("--damped", to_->is_damped, "List the complex modes, with C and G");
        number("--near", to_->near, "HZ", "List those nearest to a frequency")
            ->check(CLI::NonNegativeNumber);
        number("--band", to_->band, "HZ HZ", "List all undamped modes between two frequencies")
            ->expected(2)
            ->excludes("--damped", "--near");
        file("--shapes", to_->shapes, "Write the listed modes' shapes, of unit modal mass");
        file("--participation", to_->participation,
             "Write their participation factors and effective masses, along --base")
            ->excludes("--damped");
        file("--reduce", to_->reduce, "Write a model of the lowest --modes", "FOLDER")
            ->excludes("--support");
        add("--boundary", to_->boundary, "NAME...",
            "Keep these in it, by Craig and Bampton's method")
            ->needs("--reduce");
        toggle("--equations", to_->has_equations, "Print the equations of motion");
        toggle("--latex", to_->has_latex, "The same as LaTeX");
    }

    void ports() {
        group("Inputs and outputs");
        file("--csv", to_->csv, "Where the table of results goes; - is standard output");
        command_line::add_html(*app_, to_->html);
        add("--output", to_->outputs, "OUTPUT...",
            "What is in it [all coordinates, if they are few]");
        add("--quantity", to_->quantity, "KIND",
            "Of each output: displacement, velocity or acceleration; or receptance, mobility or "
            "accelerance")
            ->check(CLI::IsMember({"displacement", "velocity", "acceleration", "receptance",
                                   "mobility", "accelerance"}));
        toggle("--relative", to_->is_relative,
               "Give coordinates relative to the supports and the base");
        repeated("--load", to_->loads, "NAME VECTOR", 2, 2,
                 "Name a pattern of forces, as an input");
        add("--truncate", to_->truncate, "N",
            "Compute responses from the lowest N modes, and a static correction")
            ->check(CLI::Range(1, 2'000));
        add("--points", to_->points, "N", "How many frequencies, periods or speeds [201]")
            ->check(CLI::Range(2, 1'000'000));
    }

    void motion() {
        group("Motion");
        number("--simulate", to_->duration, "SECONDS", "Under --force and the inputs below");
        number("--step", to_->step, "SECONDS",
               "Between samples [a thousandth of the run, or finer for an input]")
            ->needs("--simulate");
        file("--start", to_->start, "The positions from which it is let go [0]", "VECTOR")
            ->needs("--simulate");
        file("--start-velocity", to_->start_velocity, "Its velocities then [0]", "VECTOR")
            ->needs("--simulate");
        repeated("--harmonic", to_->harmonics, "INPUT AMPLITUDE HZ [RAD]", 3, 4,
                 "Drive an input by a cosine")
            ->needs("--simulate");
        repeated("--record", to_->records, "INPUT FILE [COLUMN]", 2, 3,
                 "Drive an input by a record")
            ->needs("--simulate");
        file("--energy", to_->energy, "Write the energy balance")->needs("--simulate");
    }

    void records() {
        group("Records, as PEER's .AT2 or columns of times and values");
        file("--base-record", to_->base_record, "The base's acceleration");
        number("--record-step", to_->record_step, "SECONDS",
               "Between samples, if a file has no times")
            ->check(CLI::PositiveNumber);
        add("--record-column", to_->record_column, "N",
            "That of the values; the times are column 1")
            ->check(CLI::Range(1, 1'000'000));
        number("--scale", to_->scale, "FACTOR",
               "Multiplies each record and the design spectrum [1]");
        number("--gravity", to_->gravity, "G",
               "Multiplies files that state that they are in g [9.80665]")
            ->check(CLI::PositiveNumber);
    }

    void frequencies() {
        group("Frequency response and random vibration");
        number("--sweep", to_->sweep, "HZ HZ", "From one frequency to another")
            ->expected(2)
            ->excludes("--simulate");
        add("--input", to_->input, "INPUT",
            "What drives it, by an amplitude of 1 [--unbalance, or the pattern of --force]")
            ->needs("--sweep");
        repeated("--psd", to_->densities, "INPUT FILE", 2, 2,
                 "Drive an input by a one-sided density, as columns of Hz and values per Hz")
            ->excludes("--simulate", "--input");
        repeated("--white-noise", to_->noises, "INPUT LEVEL [HZ HZ]", 2, 4,
                 "The same by a constant density, perhaps within a band")
            ->excludes("--simulate", "--input");
        repeated("--delayed", to_->delays, "INPUT SECONDS", 2, 2,
                 "A further input that repeats the one random input later, as a rear wheel does");
        file("--covariance", to_->covariance, "Write the outputs' covariance under white noise")
            ->needs("--white-noise")
            ->excludes("--psd", "--delayed");
    }

    void earthquakes() {
        group("Response spectra");
        number("--response-spectrum", to_->spectrum_ratio, "RATIO",
               "That of --base-record, for a damping ratio; needs no matrices")
            ->needs("--base-record")
            ->excludes("--simulate", "--sweep", "--psd", "--white-noise");
        number("--periods", to_->periods, "SECONDS...", "Its periods [from 0.02 to 10]")
            ->needs("--response-spectrum");
        toggle("--peaks", to_->has_peaks,
               "The outputs' peaks under --base-record or --design-spectrum, by CQC and SRSS")
            ->excludes("--simulate", "--sweep", "--psd", "--white-noise", "--response-spectrum",
                       "--truncate");
        file("--design-spectrum", to_->design_spectrum,
             "Columns of periods and pseudo-accelerations")
            ->needs("--peaks")
            ->excludes("--base-record");
        toggle("--missing-mass", to_->has_missing_mass,
               "Add the static response of the modes left out")
            ->needs("--peaks");
    }

    void rotors() {
        group("Rotors");
        file("--gyroscopic", to_->gyroscopic, "G, at a speed of 1 rad/s")->excludes("--reduced");
        number("--speed", to_->speed, "RPM",
               "The speed [0, and in a sweep of --unbalance its frequency]");
        add("--unbalance", to_->unbalance, "ME X [Y]",
            "The input \"unbalance\": mass times radius, turning from the coordinate X toward Y")
            ->expected(2, 3);
        number("--campbell", to_->campbell, "RPM RPM", "Campbell's diagram and the critical speeds")
            ->expected(2)
            ->excludes("--simulate", "--sweep", "--psd", "--white-noise", "--response-spectrum",
                       "--peaks", "--truncate");
        number("--orders", to_->orders, "N...", "The excitations, as multiples of the speed [1]")
            ->needs("--campbell");
        repeated("--orbit", to_->orbits, "X Y", 2, 2,
                 "Judge the whirl by these; the spin turns X toward Y [by G]")
            ->needs("--campbell");
    }

    CLI::App* app_;
    Options* to_;
    std::vector<Repeated> repeated_;
};

inline constexpr const char* help_footer =
    R"help(A VECTOR is a file with one row or column, or names with values: "roof=5,first=1".
An INPUT is a coordinate, for a force on it; a --load; or a --support or "base", for its motion.
An OUTPUT is a coordinate, "roof.relative", "base.reaction", or a sum: "spring=100*(roof-first)".
A prime is a time derivative, as in "base''" or "roof'". In a name, * stands for any text: "*.1".

Examples, in examples/linear_mechanism/samples, where B is
--mass building_mass.csv --stiffness building_stiffness.csv:
  B --shapes shapes.csv --participation -
  B --modal-damping 0.05 --base-record pulse.AT2 --simulate 5 --output drift=roof-first --csv -
  B --loss-factor 0.02 --sweep 0 4 --input roof --quantity accelerance --html response.html
  B --rayleigh 0.5 0.001 --white-noise "base''" 0.01 --relative)help";

} // namespace linear_mechanism
