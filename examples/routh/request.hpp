#pragma once

// What the command line asks for, and the ways in which the program can end.

#include "answers/run.hpp"
#include "answers/words.hpp"

#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/mechanism_file.hpp>
#include <routh/formats/urdf_options.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace program {

using answers::counted;
using answers::joined;
using answers::shown;
using answers::State;
using answers::text;
using Eigen::Index;
using routh::detail::in_quotes;
using Names = std::vector<std::string>;

/// The exit codes.
enum class Status {
    success = 0,
    failed = 1,
    bad_command_line = 2,
    bad_file = 3,
    cannot_write = 4,
    not_stable = 5,
    interrupted = 130,
};

/// Ends the program with a message.
class Failure : public std::runtime_error {
public:
    Failure(Status status, const std::string& message)
        : std::runtime_error(message), status_(status) {}
    Status status() const { return status_; }

private:
    Status status_;
};

[[noreturn]] inline void refuse(const std::string& message) {
    throw Failure(Status::bad_command_line, message);
}

/// The options of all commands. Numbers have been read, and names not yet checked.
struct Request {
    std::string file;
    Names assignments;
    routh::UrdfOptions urdf;
    /// Files to write, or "-" for standard output.
    std::string csv;
    std::string html;
    std::string out;
    std::string events;
    std::string mat;
    std::string residuals;

    answers::RunSettings run;

    std::string about = "either";
    Names held;
    Names accelerating;
    std::optional<double> time;
    Names ranges;
    std::optional<double> period;
    bool requires_stable = false;
    bool lists_poles = false;
    std::size_t mode_count = 0;
    Names inputs;
    Names outputs;

    Names varied;
    std::size_t points = 0;
    std::string measure = "frequencies";

    /// Periods to simulate before an orbit is sought.
    std::size_t settling = 0;
    bool holds_period = false;
    std::size_t cycles = 1;
    std::string coordinate;

    std::string data;
    Names unknowns;
    Names columns;
    Names sigmas;
    bool grows_windows = true;

    bool is_latex = false;
    std::string class_name;
};

/// A number as a mechanism's file would have it, such as 0.5, pi/2 or 30deg.
inline double number_in(const std::string& word, const std::string& option) {
    if (word.empty()) {
        refuse(option + ": a number is missing");
    }
    try {
        return routh::detail::value_of_text(word);
    } catch (const routh::MechanismFileError& error) {
        refuse(option + ": " + in_quotes(word) + " is not a number: " + error.reason());
    }
}

inline bool has(const Names& names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

/// `the nearest names are "a", "b" and "c"`.
inline std::string nearest(const std::string& wanted, const Names& names) {
    struct Named {
        std::string name;
    };
    std::vector<Named> known;
    known.reserve(names.size());
    for (const std::string& name : names) {
        known.push_back({name});
    }
    return routh::detail::nearest_names(wanted, known);
}

/// The place of a name that an option gives. `kind` says what the names are.
inline Index place_of(const std::string& name, const Names& names, const std::string& option,
                      const std::string& kind) {
    if (!has(names, name)) {
        refuse(option + ": there is no " + kind + " " + in_quotes(name) + "; " +
               nearest(name, names));
    }
    return std::find(names.begin(), names.end(), name) - names.begin();
}

inline std::string trimmed(const std::string& word) {
    const std::size_t first = word.find_first_not_of(" \t");
    return first == std::string::npos
               ? ""
               : word.substr(first, word.find_last_not_of(" \t") + 1 - first);
}

/// "name=a:b:c" in its parts. Without "=" there are no values.
struct Assignment {
    std::string name;
    std::vector<double> values = {};
};

inline Assignment assignment_in(const std::string& word, const std::string& option) {
    std::size_t mark = word.find('=');
    Assignment result{trimmed(word.substr(0, mark))};
    while (mark != std::string::npos) {
        const std::size_t first = mark + 1;
        mark = word.find(':', first);
        result.values.push_back(
            number_in(word.substr(first, mark - first), option + " " + result.name));
    }
    return result;
}

} // namespace program
