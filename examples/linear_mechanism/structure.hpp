#pragma once

// The matrices of a mechanism, and how its coordinates follow from those that the user knows.

#include "names.hpp"

#include <routh/sparse.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace linear_mechanism {

inline Sparse symmetric_part(const Sparse& matrix) {
    return (matrix + Sparse(matrix.transpose())) / 2;
}

inline Sparse skew_part(const Sparse& matrix) {
    return ((matrix - Sparse(matrix.transpose())) / 2).pruned();
}

/// M q'' + (C + Ω G) q' + (K + i H) q = f.
struct Matrices {
    Eigen::Index size() const { return mass.rows(); }

    /// The same for q = basis y.
    Matrices projected(const Sparse& basis, const Names& own_names) const {
        const Sparse across = basis.transpose();
        const auto both = [&](const Sparse& matrix) -> Sparse { return across * matrix * basis; };
        return {both(mass),       both(damping),  both(stiffness),     both(gyroscopic),
                both(structural), across * force, NameList(own_names), is_symmetric};
    }

    /// Without G and H.
    routh::SparseLagrangian system() const {
        if (is_symmetric) {
            return routh::SparseLagrangian(mass, stiffness, force)
                .with_damping(damping)
                .with_names(names.all());
        }
        return routh::SparseLagrangian(mass, symmetric_part(stiffness), force)
            .with_damping(symmetric_part(damping))
            .with_gyroscopic(skew_part(damping))
            .with_circulatory(skew_part(stiffness))
            .with_names(names.all());
    }

    /// The same, for a mass that is not singular.
    routh::LinearLagrangian<double> dense_system() const {
        return routh::from_second_order(Eigen::MatrixXd(mass), Eigen::MatrixXd(damping),
                                        Eigen::MatrixXd(stiffness))
            .with_force(force)
            .with_names(names.all());
    }

    /// Takes all but G and H from a system.
    template <class System>
    void take(const System& system) {
        const auto sparse = [](const auto& matrix) -> Sparse {
            if constexpr (requires { matrix.sparseView(); }) {
                return matrix.sparseView();
            } else {
                return matrix;
            }
        };
        mass = sparse(system.mass());
        damping = sparse(system.damping()) + sparse(system.gyroscopic());
        stiffness = sparse(system.stiffness()) + sparse(system.circulatory());
        force = system.force();
        names = NameList(system.names());
    }

    Sparse mass;
    Sparse damping;
    Sparse stiffness;
    /// At 1 rad/s.
    Sparse gyroscopic;
    Sparse structural;
    Eigen::VectorXd force;
    NameList names;
    /// Whether C and K are.
    bool is_symmetric = true;
};

/// A rigid motion of the whole by one unit, with the ground.
struct Base {
    /// Of the given coordinates, and of the structure's own.
    Eigen::VectorXd given;
    Eigen::VectorXd own;
    /// M r on its own coordinates, with the mass that couples them to held ones.
    Eigen::VectorXd momenta;
    /// rᵀM r.
    double mass = 0;
};

/// Joined, tied and held. The supports are still among its coordinates.
struct Structure {
    /// Whether a given coordinate is one of its own.
    bool is_own(const std::string& name) const { return matrices.names.has(name); }

    /// The forces on its own coordinates, for a unit force on a given one.
    Eigen::VectorXd weights(const std::string& name) const {
        return lift.transpose() * Eigen::VectorXd::Unit(given.size(), given.place_of(name));
    }

    /// The entries of a vector on the given coordinates that are its own.
    Eigen::VectorXd own_part(const Eigen::VectorXd& values) const {
        Eigen::VectorXd own = Eigen::VectorXd::Zero(matrices.size());
        for (Eigen::Index i = 0; i < own.size(); ++i) {
            own[i] = given.has(matrices.names[i]) ? values[given.place_of(matrices.names[i])] : 0;
        }
        return own;
    }

    Matrices matrices;
    /// The coordinates of the files, or those from which the model was reduced.
    NameList given;
    /// Gives those from its own.
    Sparse lift;
    Base base = {};
    /// Whether the user has said which way the base moves.
    bool has_direction = false;
};

} // namespace linear_mechanism
