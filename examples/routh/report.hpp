#pragma once

// What a command has found, and its forms as text and as a page.

#include "answers/operating_point.hpp"
#include "model_source.hpp"
#include "progress.hpp"
#include "request.hpp"

#include <routh/drawing/drawing.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/table.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <numbers>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace program {

using Cell = routh::Table::Cell;
using Cells = std::vector<Cell>;

/// All that a command works with.
struct Job {
    const Request& request;
    const ModelSource& source;
    const Model& model;
    Progress& progress;

    bool wants_page() const { return !request.html.empty(); }
};

struct Report {
    /// The result in sentences.
    Names findings = {};
    /// Each with its title.
    std::vector<std::pair<std::string, routh::Table>> tables = {};
    /// Equations or code. If there is any, nothing else is printed.
    std::string listing = {};
    /// What --csv writes, unless the command has written that itself.
    std::optional<routh::Table> csv = {};
    /// These three are for the page.
    std::string method = {};
    std::vector<routh::Figure> figures = {};
    /// Whether the model's values were only a guess. The tables, which replace them, then go first.
    bool is_from_guess = false;
    /// If the work is incomplete or the verdict is refused, all the rest is still written.
    Status status = Status::success;
    std::string complaint = {};

    void say(const Names& sentences) {
        findings.insert(findings.end(), sentences.begin(), sentences.end());
    }

    /// Adds a picture of the mechanism, unless no part has a position to draw.
    void draw(const std::string& title, const std::function<routh::Animation()>& make) {
        answers::succeeds([&] {
            routh::Animation picture = make();
            picture.title = title;
            figures.emplace_back(std::move(picture));
        });
    }
};

/// A CSV column's name as a heading for people.
inline std::string heading(const std::string& column) {
    static constexpr auto headings = std::to_array<answers::Rewording>({
        {"frequency_hz", "frequency (Hz)"},
        {"angular_frequency", "ω (rad/s)"},
        {"growth_rate", "growth rate (1/s)"},
        {"damping_ratio", "damping ratio"},
        {"kinetic_energy", "kinetic energy"},
        {"potential_energy", "potential energy"},
        {"standard_error", "standard error"},
        {"end_time", "end (s)"},
    });
    if (column.starts_with("frequency_") && column.ends_with("_hz") && column.size() > 13) {
        return "frequency " + column.substr(10, column.size() - 13) + " (Hz)";
    }
    if (column.starts_with("about_")) {
        return "about " + column.substr(6);
    }
    for (const auto& [from, to] : headings) {
        if (column == from) {
            return std::string(to);
        }
    }
    return column;
}

/// With a blank in place of each line end, tab or other control character.
inline std::string on_one_line(std::string words) {
    std::replace_if(
        words.begin(), words.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    return words;
}

/// The headings, and then the rows.
inline std::vector<Names> lines_of(const routh::Table& table) {
    std::vector<Names> lines(1);
    for (const std::string& column : table.columns) {
        lines[0].push_back(on_one_line(heading(column)));
    }
    for (const Cells& row : table.rows) {
        Names& line = lines.emplace_back();
        for (const Cell& cell : row) {
            const double* const number = std::get_if<double>(&cell);
            line.push_back(number != nullptr ? shown(*number)
                                             : on_one_line(std::get<std::string>(cell)));
        }
    }
    return lines;
}

/// A table without those of some columns that hold one value in all rows, and so tell nothing.
inline routh::Table without_dull_columns(routh::Table table,
                                         const std::vector<std::pair<std::string, Cell>>& dull) {
    for (const auto& one : dull) {
        const auto k = std::find(table.columns.begin(), table.columns.end(), one.first) -
                       table.columns.begin();
        const auto is_dull = [&](const Cells& row) {
            return row.begin()[k] == one.second || row.begin()[k] == Cell("");
        };
        if (k < std::ssize(table.columns) &&
            std::all_of(table.rows.begin(), table.rows.end(), is_dull)) {
            table.columns.erase(table.columns.begin() + k);
            for (Cells& row : table.rows) {
                row.erase(row.begin() + k);
            }
        }
    }
    return table;
}

/// As in a run's CSV, a name that an earlier column has gets _2 or the next free number.
inline std::string csv_text(routh::Table table) {
    Names taken;
    for (std::string& column : table.columns) {
        const std::string name = column;
        for (int number = 2; has(taken, column); ++number) {
            column = text(name, '_', number);
        }
        taken.push_back(column);
    }
    std::ostringstream stream;
    routh::write_csv(stream, table);
    return stream.str();
}

/// The number of characters of UTF-8 text.
inline std::size_t width_of(const std::string& words) {
    return static_cast<std::size_t>(std::count_if(
        words.begin(), words.end(), [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; }));
}

/// Aligned columns. A table wider than 100 characters goes on below, with its first column again.
inline std::string aligned(const routh::Table& table) {
    const std::vector<Names> lines = lines_of(table);
    std::vector<std::size_t> widths(table.columns.size());
    for (const Names& line : lines) {
        for (std::size_t k = 0; k < line.size(); ++k) {
            widths[k] = std::max(widths[k], width_of(line[k]));
        }
    }
    std::string all;
    for (std::size_t first = 1, end = 1; first == 1 || first < widths.size(); first = end) {
        std::size_t used = 2 + widths[0];
        while (end < widths.size() && (end == first || used + 2 + widths[end] <= 100)) {
            used += 2 + widths[end++];
        }
        all += first == 1 ? "" : "\n";
        for (const Names& line : lines) {
            all += "  " + line[0] + std::string(widths[0] - width_of(line[0]), ' ');
            for (std::size_t k = first; k < end; ++k) {
                all += std::string(2 + widths[k] - width_of(line[k]), ' ') + line[k];
            }
            all.erase(all.find_last_not_of(' ') + 1);
            all += '\n';
        }
        end = std::max<std::size_t>(end, 2);
    }
    return all;
}

inline std::string as_text(const Report& report) {
    if (!report.listing.empty()) {
        return report.listing;
    }
    std::string all;
    for (const std::string& sentence : report.findings) {
        all += on_one_line(sentence) + '\n';
    }
    for (const auto& [title, table] : report.tables) {
        all += '\n' + title + '\n' + aligned(table);
    }
    return all;
}

/// A note whose cells are parted by tabs is set as a table.
inline routh::Note as_note(const std::string& title, const routh::Table& table) {
    routh::Note note{title, ""};
    for (const Names& line : lines_of(table)) {
        for (const std::string& cell : line) {
            note.text += cell + '\t';
        }
        note.text.back() = '\n';
    }
    return note;
}

inline routh::Note values_of(const Model& model, const std::string& title) {
    routh::Table table{{"parameter", "value", "remark"}};
    for (const routh::FileParameter& parameter : model.parameters) {
        table.rows.push_back({parameter.name,
                              parameter.is_in_degrees
                                  ? shown(parameter.value * 180 / std::numbers::pi) + "°"
                                  : shown(parameter.value, 12),
                              parameter.remark});
    }
    return table.rows.empty() ? routh::Note{"Values", "The model has no parameters."}
                              : as_note(title + ", in SI units", table);
}

/// Such as "particle × 2 (cart, bob), spring", with the first few labels of each kind.
inline std::string parts_in_words(const Model& model) {
    const auto& parts = routh::detail::dynamics_of(model.system).description().parts;
    Names kinds;
    Names items;
    for (const routh::detail::Part& first : parts) {
        if (first.kind == nullptr || has(kinds, first.kind)) {
            continue;
        }
        const std::string& kind = kinds.emplace_back(first.kind);
        std::size_t count = 0;
        Names labels;
        for (const routh::detail::Part& part : parts) {
            if (part.kind != nullptr && part.kind == kind && ++count <= 8 && !part.name.empty()) {
                labels.push_back(count < 8 ? part.name : "…");
            }
        }
        items.push_back((kind == "term" ? "term of the Lagrangian" : kind) +
                        (count > 1 ? text(" × ", count) : "") +
                        (labels.empty() ? "" : " (" + joined(labels) + ")"));
    }
    return joined(items);
}

inline routh::Page as_page(const Job& job, const Report& report) {
    const Model& model = job.model;
    const std::string file = std::filesystem::path(job.source.name()).filename().string();
    const std::string words =
        text(model.description, " The model is read from ", file, ", and has ",
             counted(model.system.names().size(), "coordinate"), " (", joined(model.system.names()),
             "). Its parts: ", parts_in_words(model), ".");
    routh::Page page{model.title.empty() ? file : model.title,
                     {routh::Note{"Model", trimmed(on_one_line(words))},
                      routh::Note{"Start", answers::state_in_words(model.system, model.start) +
                                               ", in SI units and radians. A rate that is not "
                                               "listed is zero."},
                      routh::Note{"Method", report.method}}};
    if (!report.findings.empty()) {
        page.figures.emplace_back(routh::Note{"Result", on_one_line(joined(report.findings, " "))});
    }
    if (!report.complaint.empty()) {
        page.figures.emplace_back(routh::Note{"Warning", on_one_line(report.complaint)});
    }
    std::vector<routh::Figure> tables;
    tables.reserve(report.tables.size());
    for (const auto& [title, table] : report.tables) {
        tables.emplace_back(as_note(title, table));
    }
    const std::vector<routh::Figure> values{
        values_of(model, report.is_from_guess ? "Values before the fit" : "Values")};
    for (const auto* const part : {report.is_from_guess ? &tables : &values, &report.figures,
                                   report.is_from_guess ? &values : &tables}) {
        page.figures.insert(page.figures.end(), part->begin(), part->end());
    }
    return page;
}

} // namespace program
