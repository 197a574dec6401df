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

inline bool has_inelastic_contact(const routh::Lagrangian<>& system) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    for (Index row = 0; const auto& constraint : dynamics.description().constraints) {
        if (dynamics.restitution(row++) < 1 &&
            constraint.kind == routh::detail::ConstraintKind::one_sided) {
            return true;
        }
    }
    return false;
}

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
    if (result.energy && has_inelastic_contact(model.system)) {
        result.notes.push_back("Until an impact the energy stays at " + shown(*result.energy) +
                               " J.");
        result.energy.reset();
    }
    if (has_resets(model) && (result.energy || !result.momenta.empty())) {
        result.notes.emplace_back("An event that resets the state may change these values.");
    }
    return result;
}

} // namespace answers
