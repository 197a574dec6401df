#pragma once

// Reads the files: matrices, vectors and records.

#include "names.hpp"
#include "options.hpp"

#include <routh/io/read_matrices.hpp>
#include <routh/io/read_record.hpp>
#include <routh/linear/signals.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace linear_mechanism {

inline std::string replaced(std::string text, const std::string& word, const std::string& by) {
    for (std::size_t at = text.find(word); at != std::string::npos;
         at = text.find(word, at + by.size())) {
        text.replace(at, word.size(), by);
    }
    return text;
}

inline routh::MatrixFile matrix_file(const std::string& file, const Options& options) {
    using Layout = routh::MatrixLayout;
    static const std::map<std::string, Layout> layouts{
        {"table", Layout::table},
        {"numbered_columns", Layout::numbered_columns},
        {"numbered_rows", Layout::numbered_rows},
        {"diagonal", Layout::diagonal},
        {"triangle", Layout::triangle},
        {"entries", Layout::entries}};
    for (const Names& use : options.layouts) {
        if (!layouts.contains(use[1])) {
            throw routh::Error("there is no layout \"" + use[1] + "\"; --help lists them");
        }
        if (std::error_code absent;
            use[0] == file || std::filesystem::equivalent(use[0], file, absent)) {
            return {file, layouts.at(use[1])};
        }
    }
    return file;
}

/// M, K and the others. One whose file is not given is zero.
inline routh::MatrixSet<Sparse> matrices_in(const Names& files, const Options& options) {
    const Progress progress("reading " + files[1]);
    std::vector<routh::MatrixFile> others;
    for (std::size_t k = 2; k < files.size(); ++k) {
        if (!files[k].empty()) {
            others.push_back(matrix_file(files[k], options));
        }
    }
    try {
        auto set = routh::read_matrices<Sparse>(matrix_file(files[0], options),
                                                matrix_file(files[1], options), others);
        for (std::size_t k = 2; k < files.size(); ++k) {
            if (files[k].empty()) {
                set.others.emplace(set.others.begin() + static_cast<std::ptrdiff_t>(k - 2),
                                   set.mass.rows(), set.mass.rows());
            }
        }
        return set;
    } catch (const routh::Error& error) {
        // A message begins with its file, and names the library's option in place of ours.
        const std::string message = error.what();
        std::string file;
        for (const std::string& own : files) {
            file = message.starts_with(own) && own.size() > file.size() ? own : file;
        }
        throw routh::Error(replaced(message, "MatrixLayout::", "--layout " + file + ' '));
    }
}

/// The vectors of the command line. Each file is read once, since it may be a pipe.
class Vectors {
public:
    /// Those that a file gives to so many coordinates, if any.
    Names names_in(const std::string& word, Eigen::Index size) {
        return is_file(word) && std::ssize(file(word).names) == size ? file(word).names : Names{};
    }

    /// From a file or from "name=value,…", where a name alone has the value 1. Zero without either.
    Eigen::VectorXd on(const NameList& coordinates, const std::string& word) {
        if (is_file(word) || (!word.empty() && word.find_first_of("=*,") == std::string::npos &&
                              !coordinates.has(word))) {
            return from_file(coordinates, word);
        }
        Eigen::VectorXd values = Eigen::VectorXd::Zero(coordinates.size());
        std::istringstream items(word);
        for (std::string item; std::getline(items >> std::ws, item, ',');) {
            const std::size_t sign = coordinates.has(item) ? std::string::npos : item.rfind('=');
            const double value =
                sign == std::string::npos ? 1 : number_in(item.substr(sign + 1), word.c_str());
            for (const std::string& name : coordinates.expanded({item.substr(0, sign)})) {
                values[coordinates.place_of(name)] = value;
            }
        }
        return values;
    }

private:
    static bool is_file(const std::string& word) {
        std::error_code absent;
        return std::filesystem::exists(word, absent);
    }

    const routh::NamedMatrix<Sparse>& file(const std::string& name) {
        if (!files_.contains(name)) {
            files_.emplace(name, routh::read_named_matrix<Sparse>(name));
        }
        return files_.at(name);
    }

    Eigen::VectorXd from_file(const NameList& coordinates, const std::string& name) {
        const auto& [values, own_names] = file(name);
        if (std::max(values.rows(), values.cols()) != coordinates.size() ||
            std::min(values.rows(), values.cols()) != 1) {
            throw routh::Error(name + " is " + std::to_string(values.rows()) + " x " +
                               std::to_string(values.cols()) + "; give a row or a column of " +
                               std::to_string(coordinates.size()) +
                               ". See that it is not cut off, that no row numbers the columns, and "
                               "that a single column has decimal points");
        }
        const Names& names = coordinates.all();
        if (const auto [own, other] =
                std::mismatch(own_names.begin(), own_names.end(), names.begin(), names.end());
            own != own_names.end() && other != names.end()) {
            throw routh::Error(name + " has \"" + *own + "\" where the mechanism has \"" + *other +
                               "\"; give all files the same coordinates, in one order");
        }
        return Eigen::MatrixXd(values).reshaped();
    }

    std::map<std::string, routh::NamedMatrix<Sparse>> files_;
};

/// Two columns of a file, or a PEER record.
inline routh::Record columns_in(const std::string& file, const routh::RecordOptions& options = {}) {
    try {
        return routh::read_record(file, options);
    } catch (const routh::Error& error) {
        throw routh::Error(replaced(error.what(), "RecordOptions::", "--record-"));
    }
}

/// Scaled, and in the model's units if it is in g.
inline routh::Record scaled(routh::Record record, const std::string& file, const Options& options) {
    record.values *= options.scale * (record.unit == "g" ? options.gravity : 1);
    if (record.unit == "g") {
        note(file + " is in g, and is multiplied by " + cell_text(options.gravity) +
             "; for other units of length, give --gravity.");
    } else if (!record.unit.empty() && options.scale == 1) {
        note(file + " states the unit " + cell_text(record.unit) +
             "; if the matrices have another, give --scale.");
    }
    return record;
}

inline routh::SampledSignal<> signal_in(const std::string& file, const Options& options,
                                        int column = 0) {
    const routh::RecordOptions how{options.record_step,
                                   column > 0 ? column : options.record_column};
    const routh::Record record = scaled(columns_in(file, how), file, options);
    return {record.times, record.values};
}

} // namespace linear_mechanism
