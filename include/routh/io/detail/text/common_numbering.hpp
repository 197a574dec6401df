#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/listed_entries.hpp>
#include <routh/io/detail/text/square_readings.hpp>
#include <routh/io/matrix_file.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// Chooses one reading of each file of a structure, and gives all the same rows and columns.
template <class... None>
class CommonNumbering {
public:
    using File = SquareReadings<None...>;
    using Reading = typename File::Reading;

    /// The first file is the mass, and the second the stiffness.
    void add(TextFile file, MatrixLayout layout, bool is_dense) {
        const auto role = static_cast<typename File::Role>(std::min<std::size_t>(files_.size(), 2));
        files_.emplace_back(std::move(file), layout, role, is_dense);
    }

    /// Takes the names from CalculiX's list of "node.direction", one for each row. It repeats a
    /// name where it has expanded a beam's or a shell's node into several.
    void name_rows(TextFile file) {
        std::vector<NodeLabel> labels;
        while (const std::optional<Line> line = file.next()) {
            const std::string_view word = trimmed(line->text);
            const std::size_t point = word.find('.');
            const std::optional<NodeLabel> label =
                point == std::string_view::npos
                    ? std::nullopt
                    : node_label<None...>(word.substr(0, point), word.substr(point + 1));
            if (!label) {
                file.refuse_here(excerpt(word),
                                 " names no row; write its node and direction as 12.3");
            }
            if (std::ssize(labels) == max_matrix_size) {
                file.refuse_here("there are more rows than the limit of ", max_matrix_size);
            }
            labels.push_back(*label);
        }
        std::vector<NodeLabel> distinct = labels;
        sort_labels<None...>(distinct);
        std::vector<Index> uses(distinct.size());
        for (const NodeLabel label : labels) {
            const Index use =
                ++uses[static_cast<std::size_t>(place_of_label<None...>(distinct, label))];
            names.push_back(node_name<None...>(label) + (use > 1 ? '_' + std::to_string(use) : ""));
        }
        namer_ = file.name();
    }

    void settle() {
        choose_readings();
        join_nodes();
        find_size();
        for (File& file : files_) {
            MatrixEntries& matrix = file.readings[0].matrix;
            if (matrix.is_dense && size_ > max_dense_entries / size_) {
                fail(file.name, " is one of matrices of ", size_, " x ", size_,
                     ", and the limit for a dense one is ", max_dense_entries,
                     " entries; read them as sparse matrices");
            }
            matrix.rows = matrix.columns = size_;
            take_names(file.name, matrix.names);
        }
    }

    std::size_t count() const { return files_.size(); }
    const std::string& name(std::size_t file) const { return files_[file].name; }
    const Reading& reading(std::size_t file) const { return files_[file].readings[0]; }

    std::vector<std::string> names;

private:
    /// Square tables of one size are just that. Otherwise the files that are clear give the size.
    void choose_readings() {
        const bool are_tables = std::all_of(files_.begin(), files_.end(), [&](const File& file) {
            return file.readings[0].layout == MatrixLayout::table &&
                   file.readings[0].matrix.rows == reading(0).matrix.rows;
        });
        auto size = static_cast<Index>(names.size());
        for (const File& file : files_) {
            if (file.readings.size() == 1 || are_tables) {
                size = std::max(size, file.readings[0].matrix.rows);
            }
        }
        for (File& file : files_) {
            if (are_tables) {
                file.readings.erase(file.readings.begin() + 1, file.readings.end());
            }
            file.prefer([size](const Reading& one) {
                return one.matrix.rows == size || (one.is_list() && one.matrix.rows < size);
            });
            file.require_one();
        }
    }

    /// Lists by nodes get a row for each degree of freedom that any of them has.
    void join_nodes() {
        std::vector<NodeLabel> all;
        for (const File& file : files_) {
            all.insert(all.end(), file.readings[0].labels.begin(), file.readings[0].labels.end());
        }
        sort_labels<None...>(all);
        for (File& file : files_) {
            Reading& own = file.readings[0];
            if (own.labels.empty()) {
                continue;
            }
            if (std::ssize(all) > max_matrix_size) {
                fail(file.name, " and the files with it have more rows than the limit of ",
                     max_matrix_size);
            }
            for (MatrixEntries::Entry& entry : own.matrix.entries) {
                entry.i =
                    place_of_label<None...>(all, own.labels[static_cast<std::size_t>(entry.i)]);
                entry.j =
                    place_of_label<None...>(all, own.labels[static_cast<std::size_t>(entry.j)]);
            }
            own.matrix.rows = static_cast<Index>(all.size());
            for (const NodeLabel label : all) {
                own.matrix.names.push_back(node_name<None...>(label));
            }
        }
    }

    /// A list by row numbers grows to the size of the rest. Any other file has a size of its own.
    void find_size() {
        const auto grows = [](const Reading& one) { return one.is_list() && one.labels.empty(); };
        size_ = static_cast<Index>(names.size());
        std::string sizer = namer_;
        for (const File& file : files_) {
            if (size_ == 0 && !grows(file.readings[0])) {
                size_ = file.readings[0].matrix.rows;
                sizer = file.name;
            }
        }
        const bool is_open = size_ == 0;
        for (const File& file : files_) {
            const Index own = file.readings[0].matrix.rows;
            if (is_open) {
                size_ = std::max(size_, own);
            } else if (own > size_ || (own < size_ && !grows(file.readings[0]))) {
                fail(file.name, " is ", own, " x ", own, "; give ", size_, " x ", size_,
                     ", to go with ", sizer, ". See that neither is cut off");
            }
        }
    }

    void take_names(const std::string& file, const std::vector<std::string>& own_names) {
        if (names.empty()) {
            names = own_names;
            namer_ = file;
        }
        const auto [own, other] =
            std::mismatch(own_names.begin(), own_names.end(), names.begin(), names.end());
        if (own != own_names.end() && other != names.end()) {
            fail(file, " has \"", *own, "\" where ", namer_, " has \"", *other,
                 "\"; give all files the same coordinates, in one order");
        }
    }

    std::vector<File> files_;
    /// The file from which the names are.
    std::string namer_;
    Index size_ = 0;
};

} // namespace routh::detail
