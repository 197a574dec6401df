#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <Eigen/Core>

#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The parts of a `Mechanism` so far, whatever its size.
struct PartList {
    /// Makes the coordinates, which carry their names.
    ROUTH_ENGINE
    explicit PartList(const std::vector<std::string>& given_names);

    ROUTH_ENGINE
    Expr add_coordinate(const std::string& name);

    /// Starts a part, to which the constraints and limits from here on belong.
    ROUTH_ENGINE
    void begin(const char* kind, const Components& place = 0.0, const char* remark = nullptr);

    ROUTH_ENGINE
    void name_last(const std::string& name);

    /// Adds to the last part's `numbers`.
    ROUTH_ENGINE
    void note(const std::vector<Expr>& numbers);

    /// Adds to the last part's `points`.
    ROUTH_ENGINE
    void note_point(const Components& point);

    /// Returns the value, which no parameter may make negative.
    ROUTH_ENGINE
    Expr limited(const char* name, const Expr& value);

    ROUTH_ENGINE
    void add_mass(const Expr& mass, const Components& position);

    /// T += ½ inertia spin².
    ROUTH_ENGINE
    void add_spin(const char* name, const Expr& inertia, const Expr& spin);

    /// The kinetic energy of a body in space about its centre, from its moments in its own axes.
    ROUTH_ENGINE
    void add_moments(const Components& moments, const Eigen::Vector3<Expr>& spin);

    /// The same from a tensor, which must be symmetric and positive semidefinite.
    ROUTH_ENGINE
    void add_tensor(const Eigen::Matrix3<Expr>& tensor, const Eigen::Vector3<Expr>& spin);

    /// Adds the weights of the masses, records the system, and checks that each coordinate is its
    /// own and moves a mass or is constrained.
    ROUTH_ENGINE
    SharedDynamics record(Accelerate unconstrained) const;

    std::vector<std::string> names;
    std::vector<Expr> coordinates;
    Description description;
    /// For each part, L as it was before that part.
    std::vector<Expr> earlier_sums;
    std::vector<std::pair<Expr, Components>> masses;
    Components gravity = 0.0;
    /// What `record` throws while no part has added to L, if a file is the reason for that.
    std::string why_massless;
    /// Checks and completes the description before it is recorded. The first joint sets it.
    void (*finish)(Description&, const PartList&) = nullptr;
};

/// Gives the library access to the parts of a `Mechanism`.
struct MechanismAccess {
    template <class Tree>
    static auto& parts(Tree& mechanism) {
        return mechanism.parts_;
    }
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/part_list.ipp>
#endif
