#pragma once

// What stays constant along a model's motion.

#include "operating_point.hpp"

#include <routh/formats/mechanism_file.hpp>
#include <routh/nonlinear/symmetries.hpp>

#include <optional>
#include <string>
#include <vector>

namespace answers {

struct Momentum {
    /// Its symmetry, such as "x", "psi + phi" or "top about its own z".
    std::string name;
    /// At the start, in kg m/s or kg m²/s.
    double value;
};

struct Conserved {
    std::vector<Momentum> momenta = {};
    /// Jacobi's integral p·v − L at the start, in J, if it is conserved.
    std::optional<double> energy = {};
    /// Sentences.
    std::vector<std::string> notes = {};
};

inline Conserved conserved_by(const routh::MechanismFile& model) {
    Conserved result;
    const Eigen::VectorXd values = routh::conserved_momenta(model.system, model.start);
    for (Index k = 0; const std::string& name : routh::symmetry_names(model.system)) {
        result.momenta.push_back({name, values[k++]});
    }
    succeeds([&] { result.energy = routh::jacobi_integral(model.system, model.start); });
    if (!routh::are_symmetries_proved(model.system)) {
        result.notes.emplace_back("Not every symmetry is proved; some rest on test points only.");
    }
    for (const routh::Event& event : model.events) {
        if (event.reset && (result.energy || !result.momenta.empty())) {
            result.notes.emplace_back("An event that resets the state may change these values.");
            break;
        }
    }
    return result;
}

} // namespace answers
