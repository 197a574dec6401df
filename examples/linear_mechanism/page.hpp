#pragma once

// What the program draws.

#include "../description.hpp"
#include "model.hpp"

#include <routh/io/plots.hpp>
#include <routh/io/table.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <filesystem>
#include <string>
#include <variant>

namespace linear_mechanism {

inline Eigen::VectorXd column_of(const routh::Table& table, std::size_t column) {
    return Eigen::VectorXd::NullaryExpr(std::ssize(table.rows), [&](Eigen::Index row) {
        return std::get<double>(table.rows[static_cast<std::size_t>(row)][column]);
    });
}

inline routh::Plot modes_plot(const Model& model) {
    if (model.sparse) {
        return routh::mode_shape_plot(model.modes());
    }
    const auto poles = routh::poles(*model.dense);
    const Eigen::Map<const Eigen::VectorXcd> all(poles.data(), std::ssize(poles));
    return {"Poles",
            {"real part", "1/s"},
            {"imaginary part", "rad/s"},
            {{"", all.real(), all.imag(), routh::Stroke::points}}};
}

inline std::string file_name(const std::string& path) {
    return std::filesystem::path(path).filename().string();
}

/// A small matrix or vector with its numbers, and any other by its file alone.
inline std::string in_words(const char* symbol, const Sparse& values, const std::string& file) {
    using description::words;
    if (file.empty()) {
        return words(symbol, " = 0");
    }
    const Eigen::IOFormat rows(10, Eigen::DontAlignCols, ", ", "; ", "", "", "(", ")");
    return values.rows() > 6 ? words(symbol, " from ", file_name(file))
                             : words(symbol, " = ", Eigen::MatrixXd(values).format(rows), " from ",
                                     file_name(file));
}

/// Of the modes or the poles alone. A motion or a sweep adds to it.
inline description::Description description_of(const Files& files, const Input& input,
                                               const Model& model) {
    using description::words;
    const std::string names = input.size() == 1
                                  ? words("one coordinate q, ", input.names[0])
                                  : words(input.size(), " coordinates q, from ",
                                          input.names.front(), " to ", input.names.back());
    return {words("A linear mechanism, M q″ + C q′ + K q = f, with the mass M, the damping C, the "
                  "stiffness K and the constant force f. It has ",
                  names, '.'),
            words(in_words("M", input.mass, files.mass), ", ",
                  in_words("C", input.damping, files.damping), ", ",
                  in_words("K", input.stiffness, files.stiffness), " and ",
                  in_words("f", input.force.sparseView(), files.force),
                  ". The units are those of the files, with the time in s: for lengths in m they "
                  "are kg, N s/m, N/m and N."),
            "Any small disturbance.",
            model.sparse ? "The lowest modes without damping, from K u = ω² M u."
                         : "The poles, as the eigenvalues of the equations of first order."};
}

/// With the first seven outputs of a motion's or a sweep's table, if there is one.
inline routh::Page page_of(const description::Description& about, const Model& model,
                           const routh::Table& table, bool is_sweep) {
    routh::Page page = about.page("A linear mechanism", {modes_plot(model)});
    if (table.columns.empty()) {
        return page;
    }
    const Eigen::VectorXd x = column_of(table, 0);
    const std::size_t stride = is_sweep ? 2 : 1;
    const std::size_t count = std::min<std::size_t>(7, (table.columns.size() - 1) / stride);
    routh::Plot history{"Time history", {"time", "s"}, {"coordinate"}};
    Eigen::MatrixXcd response(x.size(), count);
    Names names;
    for (std::size_t j = 1; names.size() < count; j += stride) {
        const std::string& name = table.columns[j];
        if (is_sweep) {
            const Eigen::ArrayXcd turns = std::complex<double>(0, 1) * column_of(table, j + 1);
            response.col(std::ssize(names)) = column_of(table, j).array() * turns.exp();
        } else {
            history.curves.push_back({name, x, column_of(table, j)});
        }
        names.push_back(name.substr(0, name.rfind('_')));
    }
    if (is_sweep) {
        page.figures.emplace_back(routh::amplitude_plot(two_pi * x, response, names));
        page.figures.emplace_back(routh::phase_lag_plot(two_pi * x, response, names));
    } else {
        page.figures.emplace_back(history);
    }
    return page;
}

} // namespace linear_mechanism
