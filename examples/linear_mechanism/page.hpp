#pragma once

// What the program draws.

#include "model.hpp"

#include <routh/io/plots.hpp>
#include <routh/io/table.hpp>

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
    routh::Plot first =
        is_sweep ? routh::Plot{"Frequency response", {"frequency", "Hz"}, {"amplitude", "", true}}
                 : routh::Plot{"Time history", {"time", "s"}, {"coordinate"}};
    routh::Plot phases{"Phase", first.x, {"phase", "rad"}};
    for (std::size_t j = 1; j < table.columns.size() && first.curves.size() < 7;
         j += is_sweep ? 2 : 1) {
        const std::string name =
            table.columns[j].substr(0, is_sweep ? table.columns[j].rfind('_') : std::string::npos);
        first.curves.push_back({name, x, column_of(table, j)});
        if (is_sweep) {
            phases.curves.push_back({name, x, column_of(table, j + 1)});
        }
    }
    page.figures.emplace_back(first);
    if (is_sweep) {
        page.figures.emplace_back(phases);
    }
    return page;
}

} // namespace linear_mechanism
