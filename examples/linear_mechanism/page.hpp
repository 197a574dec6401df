#pragma once

// What the program draws.

#include "model.hpp"

#include <routh/io/plots.hpp>
#include <routh/io/table.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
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

/// With the first seven outputs of a motion's or a sweep's table, if there is one.
inline routh::Page page_of(const Model& model, const routh::Table& table, bool is_sweep) {
    routh::Page page{"A linear mechanism", {modes_plot(model)}};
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
