#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>
#include <routh/io/detail/text/titles.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// A node's number and one of its degrees of freedom, as one number that sorts by both.
using NodeLabel = std::int64_t;

template <class...>
std::optional<NodeLabel> node_label(std::string_view node, std::string_view freedom) {
    const std::optional<Index> number = to_whole_number(node);
    const Index direction = to_whole_number(freedom).value_or(-1);
    if (!number || *number > 999'999'999 || *number < -999'999'999 || direction < 0 ||
        direction > 99) {
        return std::nullopt;
    }
    return NodeLabel{*number} * 100 + direction;
}

/// As "n12.3", for node 12 and its third degree of freedom.
template <class...>
std::string node_name(NodeLabel label) {
    const NodeLabel direction = (label % 100 + 100) % 100;
    return 'n' + std::to_string((label - direction) / 100) + '.' + std::to_string(direction);
}

template <class...>
void sort_labels(std::vector<NodeLabel>& labels) {
    std::sort(labels.begin(), labels.end());
    labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
}

template <class...>
int place_of_label(const std::vector<NodeLabel>& labels, NodeLabel label) {
    return static_cast<int>(std::lower_bound(labels.begin(), labels.end(), label) - labels.begin());
}

/// Reads a list of entries that has no header. A line is "row column value", as CalculiX and
/// Abaqus's COORDINATE format have it, or "node, freedom, node, freedom, value", as Abaqus's
/// MATRIX INPUT has.
template <class... None>
class ListedEntries {
public:
    /// Looks at the first lines, and leaves the file at its start.
    explicit ListedEntries(TextFile& file) : file_(&file) {
        std::optional<Line> line = first_line();
        for (const char candidate : {';', ',', ' '}) {
            if (line && width_ == 0) {
                split(without_comment(line->text), candidate, cells_);
                delimiter_ = candidate;
                width_ =
                    (cells_.size() == 3 || cells_.size() == 5) && has_places() ? cells_.size() : 0;
            }
        }
        is_exported_ = width_ > 0;
        for (; width_ > 0 && line && fitting_ <= most_table_rows; line = next_line()) {
            split(without_comment(line->text), delimiter_, cells_);
            if (cells_.size() != width_ || !has_places()) {
                break;
            }
            ++fitting_;
            const std::size_t letter = cells_.back().find_first_of("eEdD");
            is_exported_ = is_exported_ && letter != std::string_view::npos && letter >= 9;
        }
        is_whole_ = !line;
        file.rewind();
    }

    /// Whether the file can be no table: it is too long for a square one, or it has whole numbers
    /// beside values of eight digits or more with exponents, as only an exporter writes them.
    bool is_certain() const {
        return fitting_ > most_table_rows || (is_exported_ && (is_whole_ || fitting_ > 2));
    }
    bool is_possible() const { return is_certain() || (is_whole_ && fitting_ > 0); }

    /// Keeps the zeros. Returns the labels of the rows, in order, if the list is by nodes.
    std::vector<NodeLabel> read(MatrixEntries& matrix) {
        std::vector<NodeLabel> places;
        DecimalMarks marks;
        NumberWidths widths;
        for (std::optional<Line> line = first_line(); line; line = next_line()) {
            split(without_comment(line->text), delimiter_, cells_);
            require_entry();
            const std::optional<double> value = to_number(cells_.back());
            if (!value) {
                file_->refuse_here(number_fault(cells_.back()));
            }
            marks.note(cells_.back(), line->number);
            widths.note(cells_.back());
            if (width_ == 5) {
                places.push_back(node_label<None...>(cells_[0], cells_[1]).value_or(0));
                places.push_back(node_label<None...>(cells_[2], cells_[3]).value_or(0));
                matrix.entries.push_back({0, 0, *value});
            } else {
                const Index row = index_in(0);
                const Index column = index_in(1);
                const Index size = std::max({row, column, matrix.rows});
                matrix.resize(size, size, *file_, line->number);
                matrix.entries.push_back(
                    {static_cast<int>(row - 1), static_cast<int>(column - 1), *value});
            }
        }
        marks.require_clear(*file_, delimiter_);
        widths.require_whole(*file_);
        return width_ == 5 ? number_nodes(places, matrix) : places;
    }

private:
    /// Of a square table with five columns, and a row that numbers them.
    static constexpr std::size_t most_table_rows = 6;

    std::optional<Line> first_line() const { return skip_titles<None...>(*file_).first; }

    /// Abaqus begins a comment with two stars.
    std::optional<Line> next_line() const {
        std::optional<Line> line = file_->next();
        while (line && (line->text.starts_with("**") ||
                        without_comment(line->text).find_first_not_of(",; \t\"") ==
                            std::string_view::npos)) {
            line = file_->next();
        }
        return line;
    }

    Index index_in(std::size_t cell) const { return to_whole_number(cells_[cell]).value_or(0); }

    bool has_places() const {
        return cells_.size() == 3
                   ? index_in(0) > 0 && index_in(1) > 0
                   : node_label<None...>(cells_[0], cells_[1]) && index_in(1) > 0 &&
                         node_label<None...>(cells_[2], cells_[3]) && index_in(3) > 0;
    }

    void require_entry() const {
        if (cells_.size() != width_ || width_ == 0 || !has_places()) {
            file_->refuse_here("this is no entry, so it is cut off or mistyped; give ",
                               width_ == 5 ? "a node and its degree of freedom for the row, the "
                                             "same for the column,"
                                           : "its row and its column, counted from 1,",
                               " and its value");
        }
    }

    std::vector<NodeLabel> number_nodes(const std::vector<NodeLabel>& places,
                                        MatrixEntries& matrix) const {
        std::vector<NodeLabel> labels = places;
        sort_labels<None...>(labels);
        const auto size = static_cast<Index>(labels.size());
        matrix.resize(size, size, *file_, file_->line());
        for (std::size_t k = 0; k < matrix.entries.size(); ++k) {
            matrix.entries[k].i = place_of_label<None...>(labels, places[2 * k]);
            matrix.entries[k].j = place_of_label<None...>(labels, places[2 * k + 1]);
        }
        return labels;
    }

    TextFile* file_;
    Cells cells_;
    char delimiter_ = ' ';
    /// The cells in a line: 3, 5, or 0 if the first line is no entry.
    std::size_t width_ = 0;
    /// How many of the first lines are entries, and whether those are all.
    std::size_t fitting_ = 0;
    bool is_whole_ = false;
    bool is_exported_ = false;
};

} // namespace routh::detail
