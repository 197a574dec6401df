#pragma once

// The commands that read the model's expressions: equations, generate and symmetries.

#include "../answers/conserved.hpp"
#include "../destinations.hpp"
#include "../report.hpp"

#include <routh/nonlinear/equations.hpp>
#include <routh/nonlinear/to_cpp.hpp>

#include <cctype>
#include <filesystem>
#include <string>

namespace program {

inline void draw_start(const Job& job, Report& report) {
    if (job.wants_page()) {
        report.draw("At the start",
                    [&] { return routh::drawing(job.model.system, job.model.start); });
    }
}

/// Warns of each parameter that stands in the equations by its name and also as a number.
inline void warn_of_fixed_parameters(const Model& model) {
    for (const routh::FileParameter& parameter : model.parameters) {
        if (parameter.is_built_in && has(model.system.parameter_names(), parameter.name)) {
            warn(built_in_words(parameter) + "; for another value, run this again with --set");
        }
    }
}

inline Report equations(const Job& job) {
    warn_of_fixed_parameters(job.model);
    Report report{.method = "Lagrange's equations, by exact differentiation."};
    report.listing = job.request.is_latex ? routh::equations_latex(job.model.system)
                                          : routh::equations_text(job.model.system);
    report.listing += report.listing.ends_with('\n') ? "" : "\n";
    draw_start(job, report);
    report.figures.emplace_back(routh::Note{"Equations of motion", report.listing});
    return report;
}

/// "FourBar" for four_bar.routh, or "Model" if that gives no name.
inline std::string class_name_for(const std::filesystem::path& file) {
    std::string name;
    bool begins_word = true;
    for (const char letter : file.stem().string()) {
        const auto byte = static_cast<unsigned char>(letter);
        if (std::isalnum(byte) != 0) {
            name += begins_word ? static_cast<char>(std::toupper(byte)) : letter;
        }
        begins_word = std::isalnum(byte) == 0;
    }
    return name.empty() || name[0] <= '9' ? "Model" + name : name;
}

inline Report generate(const Job& job) {
    const std::string& given = job.request.class_name;
    const std::string name = given.empty() ? class_name_for(job.request.file) : given;
    try {
        // A system that is never refused tells a bad name from a bad model.
        routh::Mechanism<> trivial{"x"};
        routh::to_cpp(trivial.add_particle(1, trivial.coordinate(0)).build(), name);
    } catch (const routh::Error& error) {
        refuse(text("--class: ", error.what()));
    }
    Report report{.listing = routh::to_cpp(job.model.system, name)};
    warn_of_fixed_parameters(job.model);
    if (!job.model.events.empty()) {
        warn("the header has the equations of motion only, and not the file's events");
    }
    return report;
}

inline Report symmetries(const Job& job) {
    const answers::Conserved conserved = answers::conserved_by(job.model);
    Report report{.method =
                      "A search for the shifts of the coordinates, and the turns of ball and "
                      "free joints, that leave the Lagrangian, the forces and the constraints "
                      "as they are."};
    routh::Table table{{"quantity", "symmetry", "value"}};
    for (const answers::Momentum& momentum : conserved.momenta) {
        table.rows.push_back({"momentum", momentum.name, momentum.value});
    }
    report.say({conserved.momenta.empty()
                    ? "No shift of the coordinates and no turn of a joint conserves a momentum."
                    : text("Symmetries with a conserved momentum: ", table.rows.size(), ".")});
    if (conserved.energy) {
        table.rows.push_back({"energy", "t", *conserved.energy});
    }
    report.say({conserved.energy ? "The energy p·v − L is conserved."
                                 : "The energy is not conserved: the Lagrangian depends on time, "
                                   "or a force, a constraint or an impact can do work."});
    report.say(conserved.notes);
    if (!table.rows.empty()) {
        report.tables.emplace_back("Conserved, with the values at the start", table);
    }
    report.csv = table;
    draw_start(job, report);
    return report;
}

} // namespace program
