#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/any_matrix.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/listed_entries.hpp>
#include <routh/io/detail/text/mirror_images.hpp>
#include <routh/io/matrix_file.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// The ways in which one file can be read as a square matrix.
template <class... None>
class SquareReadings {
public:
    enum class Role { mass, stiffness, other };

    struct Reading {
        /// A list does not say how many rows without entries follow its last.
        bool is_list() const { return layout >= MatrixLayout::triangle; }

        MatrixLayout layout;
        MatrixEntries matrix;
        /// Of a list by nodes.
        std::vector<NodeLabel> labels = {};
    };

    /// Throws if there is none.
    SquareReadings(TextFile file, MatrixLayout layout, Role role, bool is_dense)
        : name(file.name()), layout_(layout), role_(role) {
        MatrixEntries table{is_dense};
        if (read_declared_matrix<None...>(file, table)) {
            add_tables(file, std::move(table), false);
            return;
        }
        ListedEntries<None...> list(file);
        const bool is_free = layout == MatrixLayout::automatic;
        const bool is_list = layout >= MatrixLayout::triangle || (is_free && list.is_certain());
        if (!is_list) {
            DelimitedReader(file, file.next(), table).read();
            file.rewind();
        }
        if (is_list || (is_free && list.is_possible() && !is_symmetric(table))) {
            add_list(file, list, is_dense, is_list);
        }
        if (!is_list) {
            add_tables(file, std::move(table), true);
        }
        if (role == Role::mass) {
            prefer([](const Reading& reading) { return is_symmetric(reading.matrix); });
        }
    }

    /// Keeps the readings that pass, if any does.
    template <class Test>
    void prefer(const Test& test) {
        if (readings.size() > 1 && std::any_of(readings.begin(), readings.end(), test)) {
            std::erase_if(readings, [&](const Reading& reading) { return !test(reading); });
        }
    }

    void require_one() const {
        if (readings.size() == 1) {
            return;
        }
        std::string kinds;
        std::string options;
        for (const Reading& reading : readings) {
            const auto [kind, option] = words_for(reading.layout);
            kinds += text(kinds.empty() ? "" : ", or ", kind, " (", reading.matrix.rows, " x ",
                          reading.matrix.rows, ')');
            options += text(options.empty() ? "" : " or ", "MatrixLayout::", option);
        }
        fail(name, " may be ", kinds, "; say which by ", options);
    }

    std::string name;
    std::vector<Reading> readings;

private:
    static std::pair<const char*, const char*> words_for(MatrixLayout layout) {
        switch (layout) {
        case MatrixLayout::numbered_columns:
            return {"a table under the numbers of its columns", "numbered_columns"};
        case MatrixLayout::numbered_rows:
            return {"a table beside the numbers of its rows", "numbered_rows"};
        case MatrixLayout::diagonal: return {"a diagonal", "diagonal"};
        case MatrixLayout::triangle: return {"a list of one triangle's entries", "triangle"};
        case MatrixLayout::entries: return {"a list of entries", "entries"};
        default: return {"a table", "table"};
        }
    }

    /// Asked only of a file that has several readings, and so has few rows or one column.
    static bool is_symmetric(const MatrixEntries& matrix) {
        const auto sum_at = [&](int i, int j) {
            double sum = 0;
            for (const MatrixEntries::Entry& entry : matrix.entries) {
                sum += entry.i == i && entry.j == j ? entry.number : 0;
            }
            return sum;
        };
        return matrix.rows == matrix.columns &&
               std::all_of(matrix.entries.begin(), matrix.entries.end(), [&](const auto& entry) {
                   return entry.i == entry.j ||
                          std::abs(sum_at(entry.i, entry.j) - sum_at(entry.j, entry.i)) <=
                              1e-9 * std::abs(entry.number);
               });
    }

    /// Whether the first row, or else the first column, is 0, 1, … or 1, 2, ….
    static bool counts_up(const MatrixEntries& table, bool is_row) {
        const Index length = is_row ? table.columns : table.rows;
        Index count = 0;
        double first = 0;
        for (const auto& [i, j, value] : table.entries) {
            if ((is_row ? i : j) == 0) {
                first = i + j == 0 ? 1 : first;
                if (value != first + i + j) {
                    return false;
                }
                ++count;
            }
        }
        return count + (first == 0 ? 1 : 0) == length;
    }

    static MatrixEntries without_first(MatrixEntries table, int rows, int columns) {
        std::erase_if(table.entries, [&](const auto& at) { return at.i < rows || at.j < columns; });
        for (MatrixEntries::Entry& entry : table.entries) {
            entry = {entry.i - rows, entry.j - columns, entry.number};
        }
        table.rows -= rows;
        table.columns -= columns;
        table.names.clear();
        return table;
    }

    bool allows(MatrixLayout layout) const {
        return layout_ == layout || layout_ == MatrixLayout::automatic;
    }

    void add_diagonal(const TextFile& file, MatrixEntries line, MatrixLayout layout) {
        for (MatrixEntries::Entry& entry : line.entries) {
            entry.i = entry.j = entry.i + entry.j;
        }
        const Index size = std::max(line.rows, line.columns);
        line.resize(size, size, file, 1);
        readings.push_back({layout, std::move(line)});
    }

    /// pandas heads a Series with a bare 0, and gives each of its values a point.
    static bool is_series(TextFile& file) {
        file.rewind();
        const std::optional<Line> first = file.next();
        const std::optional<Line> second = file.next();
        return second && trimmed(first->text) == "0" &&
               second->text.find('.') != std::string_view::npos;
    }

    /// A column of stiffnesses is no diagonal unless the user says so: it may be a chain's springs.
    void add_diagonals(TextFile& file, const MatrixEntries& table, bool is_delimited) {
        const bool is_line = std::min(table.rows, table.columns) == 1;
        if (is_line && (table.rows != table.columns || layout_ == MatrixLayout::diagonal) &&
            allows(MatrixLayout::diagonal)) {
            add_diagonal(file, table, MatrixLayout::diagonal);
        }
        if (is_delimited && table.columns == 1 && table.rows > 2 &&
            allows(MatrixLayout::numbered_columns) && is_series(file)) {
            add_diagonal(file, without_first(table, 1, 0), MatrixLayout::numbered_columns);
        }
        if (is_delimited && table.columns == 2 && table.rows > 1 &&
            allows(MatrixLayout::numbered_rows) && counts_up(table, false) &&
            !is_symmetric_pair(table)) {
            require_no_decimal_commas(file, table.rows);
            add_diagonal(file, without_first(table, 0, 1), MatrixLayout::numbered_rows);
        }
    }

    /// The lines "0,5" and "1,5" are two numbers, or two rows with their numbers.
    void require_no_decimal_commas(TextFile& file, Index rows) const {
        file.rewind();
        const std::string_view all = file.text_from(&file.next().value().text.front());
        if (layout_ == MatrixLayout::automatic &&
            all.find_first_of(".;\t") == std::string_view::npos &&
            std::count(all.begin(), all.end(), ',') >= rows) {
            fail(name,
                 " may be one column with decimal commas, or a diagonal beside the numbers of "
                 "its rows; write decimal points, or give MatrixLayout::numbered_rows");
        }
    }

    static bool is_symmetric_pair(const MatrixEntries& table) {
        return table.rows == 2 && is_symmetric(table);
    }

    void add_tables(TextFile& file, MatrixEntries table, bool is_delimited) {
        const Index rows = table.rows;
        const Index columns = table.columns;
        if (role_ == Role::mass || layout_ == MatrixLayout::diagonal) {
            add_diagonals(file, table, is_delimited);
        }
        const bool may_be_numbered = is_delimited && table.names.empty();
        if (may_be_numbered && rows == columns + 1 && allows(MatrixLayout::numbered_columns) &&
            counts_up(table, true)) {
            readings.push_back({MatrixLayout::numbered_columns, without_first(table, 1, 0)});
        }
        if (may_be_numbered && columns == rows + 1 &&
            (rows > 1 || layout_ != MatrixLayout::automatic) &&
            allows(MatrixLayout::numbered_rows) && counts_up(table, false)) {
            readings.push_back({MatrixLayout::numbered_rows, without_first(table, 0, 1)});
        }
        if (rows == columns && rows > 0 && (allows(MatrixLayout::table) || !is_delimited) &&
            (readings.empty() || rows > 1)) {
            readings.insert(readings.begin(), {MatrixLayout::table, std::move(table)});
        }
        if (readings.empty()) {
            refuse_shape(rows, columns);
        }
    }

    [[noreturn]] void refuse_shape(Index rows, Index columns) const {
        const std::string shape = text(name, " is ", rows, " x ", columns);
        if (layout_ != MatrixLayout::automatic) {
            fail(shape, ", which cannot be ", words_for(layout_).first,
                 " of a square matrix; give another layout, or none");
        }
        if (std::min(rows, columns) == 1) {
            fail(shape,
                 "; give a square matrix, or MatrixLayout::diagonal if this is its diagonal");
        }
        fail(shape, "; give a square matrix. See that it is not cut off, that a list of entries "
                    "counts from 1, and that a single column has decimal points");
    }

    void add_list(TextFile& file, ListedEntries<None...>& list, bool is_dense, bool is_certain) {
        Reading reading{layout_, {is_dense}};
        try {
            reading.labels = list.read(reading.matrix);
            complete(file, reading);
        } catch (const Error&) {
            if (is_certain) {
                throw;
            }
            return;
        }
        readings.push_back(std::move(reading));
    }

    /// A list in which no entry has its mirror image is one triangle of a symmetric matrix.
    void complete(const TextFile& file, Reading& reading) const {
        MatrixEntries& matrix = reading.matrix;
        if (matrix.entries.empty()) {
            file.refuse_here("the file holds no entries; give one in each line");
        }
        const bool has_pair = entry_with_mirror_image<None...>(matrix) != nullptr;
        if (has_pair && layout_ == MatrixLayout::triangle) {
            fail(name, " has entries together with their mirror images; give one triangle, or "
                       "MatrixLayout::entries");
        }
        const auto is_last = [&](const auto& at) {
            return at.i == at.j && at.i + 1 == matrix.rows;
        };
        if (role_ != Role::other && layout_ == MatrixLayout::automatic &&
            std::none_of(matrix.entries.begin(), matrix.entries.end(), is_last)) {
            file.refuse_here("the last row has entries but none on the diagonal, so the file seems "
                             "cut off; if it is whole, say so by MatrixLayout::",
                             has_pair ? "entries" : "triangle");
        }
        matrix.drop_zeros();
        if (has_pair || layout_ == MatrixLayout::entries) {
            reading.layout = MatrixLayout::entries;
        } else {
            reading.layout = MatrixLayout::triangle;
            add_mirror_images<None...>(matrix, 1);
        }
    }

    MatrixLayout layout_;
    Role role_;
};

} // namespace routh::detail
