#pragma once

// What each job is given, and what it finds.

#include "input.hpp"
#include "model.hpp"

#include <routh/io/figures.hpp>
#include <routh/io/table.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace linear_mechanism {

struct Job {
    const Options& options;
    Vectors& vectors;
    const Structure& structure;
    const Model& model;
};

struct Findings {
    /// For --csv.
    routh::Table table;
    /// Small tables for the report and the page, each under its title.
    std::vector<std::pair<std::string, routh::Table>> summaries;
    /// Further tables, each with its file.
    std::vector<std::pair<std::string, routh::Table>> files;
    std::vector<routh::Figure> figures;
    /// Sentences for the page: what drives the mechanism, and how the results are found.
    std::string start;
    std::string method;
};

inline constexpr const char* all_move_with_base =
    "Every coordinate is taken to move with the base; if some are rotations, or lie across its "
    "motion, give --base.";

/// A plot shows no more curves than it has colours.
inline constexpr Eigen::Index most_curves = 7;

inline void require_room(std::size_t rows, std::size_t columns) {
    if (columns > 0 && rows > 10'000'000 / columns) {
        throw routh::Error("the table would have more than 10,000,000 values; take fewer rows, or "
                           "fewer by --output");
    }
}

/// --points values, from the first of a range to its second.
inline Eigen::VectorXd spaced(const Numbers& range, const Options& options) {
    const int count = options.points.value_or(201);
    Eigen::VectorXd values(count);
    for (int k = 0; k < count; ++k) {
        values[k] = range[0] + (range[1] - range[0]) * k / (count - 1);
    }
    return values;
}

/// 1, 2, ….
inline Eigen::VectorXd numbered(Eigen::Index count) {
    return Eigen::VectorXd::LinSpaced(count, 1, static_cast<double>(count));
}

inline routh::Plot with_few_curves(routh::Plot plot) {
    if (std::ssize(plot.curves) > most_curves) {
        plot.curves.erase(plot.curves.begin() + most_curves, plot.curves.end());
    }
    return plot;
}

} // namespace linear_mechanism
