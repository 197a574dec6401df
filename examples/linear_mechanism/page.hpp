#pragma once

// What the program draws.

#include "../description.hpp"
#include "job.hpp"

#include <routh/io/plots.hpp>

#include <filesystem>
#include <string>

namespace linear_mechanism {

inline routh::Plot modes_plot(const Model& model) {
    if (model.matrices.is_symmetric || !model.dense) {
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

/// What the options add to the files' matrices.
inline std::string changes_in_words(const Options& options) {
    using description::words;
    const auto listed = [](const char* start, const auto& items) {
        std::string list;
        for (const auto& item : items) {
            list += words(list.empty() ? start : ", ", item);
        }
        return list.empty() ? list : list + '.';
    };
    std::string text = listed(" Held: ", options.held) + listed(" Supports: ", options.supports);
    for (const Names& use : options.parts) {
        text +=
            words(" It includes the part in ", file_name(use[0]), " and ", file_name(use[1]), '.');
    }
    for (const Names& use : options.ties) {
        text += words(" Tied: ", use[0], " = ", use.size() > 2 ? use[2] + ' ' : "", use[1], '.');
    }
    if (const auto [alpha, beta] = rayleigh_factors(options); alpha > 0 || beta > 0) {
        text += words(" Rayleigh damping adds ", alpha, " M + ", beta, " K to C.");
    }
    text += listed(" Further damping ratios of the modes: ", options.modal_ratios);
    text += options.loss_factor > 0 ? words(" The loss factor is ", options.loss_factor, '.') : "";
    text += options.structural.empty()
                ? ""
                : words(" The structural damping is from ", file_name(options.structural), '.');
    text += options.gyroscopic.empty()
                ? ""
                : words(" The gyroscopic matrix G is from ", file_name(options.gyroscopic), '.');
    text += options.speed ? words(" The speed is ", *options.speed, " rpm.") : "";
    return text + (options.truncate
                       ? words(" Responses are from the lowest ", *options.truncate, " modes.")
                       : "");
}

/// Of the modes or the poles alone. The jobs add to it.
inline description::Description description_of(const Job& job) {
    using description::words;
    const Options& options = job.options;
    const Matrices& own = job.structure.matrices;
    const auto source = [&](const std::string& file) {
        return file.empty() ? options.reduced : file;
    };
    const std::string names = own.size() == 1 ? words("one coordinate q, ", own.names[0])
                                              : words(own.size(), " coordinates q, from ",
                                                      own.names[0], " to ", own.names.all().back());
    return {words("A linear mechanism, M q″ + C q′ + K q = f, with the mass M, the damping C, the "
                  "stiffness K and the constant force f. It has ",
                  names, '.', changes_in_words(options)),
            words(in_words("M", own.mass, source(options.mass)), ", ",
                  in_words("C", own.damping, source(options.damping)), ", ",
                  in_words("K", own.stiffness, source(options.stiffness)), " and ",
                  in_words("f", own.force.sparseView(), source(options.force)),
                  ". The units are those of the files, with the time in s: for lengths in m they "
                  "are kg, N s/m, N/m and N."),
            "Any small disturbance.",
            job.model.matrices.is_symmetric || !job.model.dense
                ? "The lowest modes without damping, from K u = ω² M u."
                : "The poles, as the eigenvalues of the equations of first order."};
}

/// Without a job, of a record alone.
inline routh::Page page_of(const Job* job, const Findings& found) {
    description::Description about{"Oscillators of one coordinate, on a base that moves.",
                                   "The units are those of the record, with the time in s.", "",
                                   ""};
    about = job != nullptr ? description_of(*job) : about;
    about.start = found.start.empty() ? about.start : found.start;
    about.method += found.method;
    routh::Page page = job != nullptr ? about.page("A linear mechanism", {modes_plot(job->model)})
                                      : about.page("A response spectrum", {});
    page.figures.insert(page.figures.end(), found.figures.begin(), found.figures.end());
    for (const auto& [title, table] : found.summaries) {
        page.figures.emplace_back(routh::Note{title, table_text(table, true)});
    }
    return page;
}

} // namespace linear_mechanism
