#pragma once

// The columns of --data, matched with the model's coordinates, rates and outputs.

#include "../answers/forcing.hpp"
#include "../data_file.hpp"
#include "../destinations.hpp"
#include "../report.hpp"

#include <routh/analysis/measurements.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace program {

/// What can be measured: the coordinates, their rates and the outputs.
inline Names measurable_names(const Model& model) {
    Names names = state_names(model.system);
    names.insert(names.end(), model.outputs.names().begin(), model.outputs.names().end());
    return names;
}

/// Some of the file's outputs, by their places.
inline std::vector<routh::Output> outputs_of(const Model& model, const std::vector<Index>& places) {
    std::vector<routh::Output> outputs;
    for (const Index place : places) {
        const auto k = static_cast<std::size_t>(place);
        outputs.push_back(
            routh::output(model.system, model.outputs.expressions()[k], model.outputs.names()[k]));
    }
    return outputs;
}

struct Record {
    routh::Measurements data;
    /// The places of its outputs among the file's.
    std::vector<Index> outputs;
    /// The headings of the columns that are not read.
    Names ignored;
};

/// For each of `measurable_names` that --column lists, its heading; and last that of the time.
inline Names headings_asked(const Job& job) {
    Names names = measurable_names(job.model);
    names.emplace_back("t");
    Names headings(names.size());
    for (const std::string& word : job.request.columns) {
        const std::size_t mark = word.find('=');
        const std::string given = trimmed(word.substr(0, mark));
        const std::string name = known_name(given, names, "--column", "coordinate, rate or output");
        headings[static_cast<std::size_t>(place_of(name, names, "--column", ""))] =
            mark == std::string::npos ? given : trimmed(word.substr(mark + 1));
    }
    return headings;
}

/// The place of the name that a heading spells, if need be in another case, or with spaces for
/// its underscores.
inline std::optional<std::size_t> place_spelt(std::string heading, const Names& names) {
    if (!has(names, heading)) {
        std::replace(heading.begin(), heading.end(), ' ', '_');
    }
    Names lower;
    for (const std::string& name : names) {
        lower.push_back(routh::detail::lower_case(name));
    }
    for (const bool minds_case : {true, false}) {
        const Names& list = minds_case ? names : lower;
        const std::string name =
            spelt_as_in(minds_case ? heading : routh::detail::lower_case(heading), list);
        if (std::count(list.begin(), list.end(), name) == 1) {
            return static_cast<std::size_t>(std::find(list.begin(), list.end(), name) -
                                            list.begin());
        }
    }
    return std::nullopt;
}

/// For each of `measurable_names`, the column that holds it.
inline std::vector<std::optional<std::size_t>>
match_columns(const DataFile& file, const Names& names, const Names& asked) {
    const Names& headings = file.headings();
    std::vector<std::optional<std::size_t>> columns(names.size());
    for (std::size_t k = 0; k < names.size(); ++k) {
        if (!asked[k].empty()) {
            columns[k] = place_of(asked[k], headings, "--column", "column");
        }
    }
    const auto has_none = [&] {
        return std::count(columns.begin(), columns.end(), std::nullopt) == std::ssize(columns);
    };
    const bool is_by_heading = has_none();
    for (std::size_t column = 0; column < headings.size() && is_by_heading; ++column) {
        const std::optional<std::size_t> k = place_spelt(headings[column], names);
        if (k && column != file.time_column()) {
            if (columns[*k]) {
                refuse("--data: two columns stand for " + names[*k] + "; rename one");
            }
            columns[*k] = column;
        }
    }
    if (has_none()) {
        refuse("--data: no heading among " + joined(headings) +
               " is a coordinate, a rate or an output; say what one holds, as in --column " +
               names[0] + "=" + headings.back());
    }
    return columns;
}

/// One σ for each measured name, or none without --sigma.
inline std::vector<double> sigmas_of(const Request& request, const Names& measured) {
    std::vector<double> sigmas(request.sigmas.empty() ? 0 : measured.size());
    for (const std::string& word : request.sigmas) {
        const Assignment given = assignment_in(word, "--sigma");
        if (given.values.size() != 1 || given.values[0] <= 0) {
            refuse(text("--sigma ", word, ": give a name and a positive value, as in --sigma ",
                        measured[0], "=0.01"));
        }
        const std::string name = known_name(given.name, measured, "--sigma", "measured quantity");
        sigmas[static_cast<std::size_t>(place_of(name, measured, "--sigma", ""))] = given.values[0];
    }
    for (std::size_t k = 0; k < sigmas.size(); ++k) {
        if (sigmas[k] == 0) {
            refuse("--sigma: give one for " + measured[k] + " too");
        }
    }
    return sigmas;
}

inline Names ignored_headings(const DataFile& file, const std::vector<std::size_t>& read) {
    Names ignored;
    for (std::size_t column = 0; const std::string& heading : file.headings()) {
        if (column != file.time_column() && !heading.empty() &&
            std::count(read.begin(), read.end(), column) == 0) {
            ignored.push_back(in_quotes(heading));
        }
        ++column;
    }
    return ignored;
}

/// That of --start-time, or 0 unless the times seem to be a clock's, such as seconds since 1970.
inline double start_time_of(const Request& request, const Eigen::VectorXd& times) {
    const double start = request.time.value_or(0);
    const double length = times[times.size() - 1] - times[0];
    const bool is_far = !request.time && length > 0 && times[0] > 100 * length;
    if (times[0] < start || is_far) {
        refuse(text("--data begins at t = ", shown(times[0], 15),
                    is_far ? ", long after" : ", before", " the start at ", shown(start, 15),
                    "; give --start-time"));
    }
    return start;
}

inline Record record_in(const DataFile& file, const Job& job, const Names& asked) {
    const Names names = measurable_names(job.model);
    const Index size = job.model.system.size();
    Record record;
    Names measured;
    std::vector<std::size_t> read;
    for (Index k = 0; const auto& column : match_columns(file, names, asked)) {
        if (column) {
            read.push_back(*column);
            measured.push_back(names[static_cast<std::size_t>(k)]);
            if (k < 2 * size) {
                (k < size ? record.data.coordinates : record.data.rates).push_back(k % size);
            } else {
                record.outputs.push_back(k - 2 * size);
            }
        }
        ++k;
    }
    record.ignored = ignored_headings(file, read);
    const Eigen::MatrixXd table = file.numbers(read);
    routh::Measurements& data = record.data;
    data.times = std::vector<double>(table.data(), table.data() + table.rows());
    data.values = routh::detail::columns_as<Eigen::MatrixXd>(table, 1, table.cols() - 1);
    data.weights = data.values;
    std::transform(data.values.data(), data.values.data() + data.values.size(), data.weights.data(),
                   [](double value) { return std::isnan(value) ? 0.0 : 1.0; });
    data.sigma = sigmas_of(job.request, measured);
    data.sigma.resize(1, data.sigma.size());
    data.start_time = start_time_of(job.request, data.times);
    if (measured.size() > 1 && job.request.sigmas.empty()) {
        warn("an error of one SI unit counts alike in " + joined(measured) +
             "; weigh them by --sigma");
    }
    return record;
}

inline Record record_of(const Job& job) {
    const std::string& name = job.request.data;
    if (name.empty() || (name == "-" && job.request.file == "-")) {
        refuse("fit: give the measurements in a file of their own, as in --data measured.csv");
    }
    const Names asked = headings_asked(job);
    Record record;
    try {
        using routh::detail::TextFile;
        record = record_in(DataFile(name == "-" ? TextFile(std::cin, "standard input")
                                                : TextFile(std::filesystem::path(name)),
                                    asked.back()),
                           job, asked);
    } catch (const routh::Error& error) {
        throw Failure(Status::bad_file, error.what());
    }
    for (const Index place : record.outputs) {
        const auto k = static_cast<std::size_t>(place);
        if (!answers::holds(job.model.outputs.expressions()[k],
                            {routh::detail::Op::position, routh::detail::Op::velocity,
                             routh::detail::Op::acceleration})) {
            refuse("--data: the output " + job.model.outputs.names()[k] +
                   " is a reaction or does not move, and cannot be fitted to; list the other "
                   "columns by --column");
        }
    }
    record.data.outputs = outputs_of(job.model, record.outputs);
    return record;
}

} // namespace program
