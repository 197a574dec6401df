#pragma once

// The mechanism with its supports held, in the dense or the sparse form.

#include "options.hpp"
#include "structure.hpp"

#include <routh/sparse.hpp>
#include <routh/vibration.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace linear_mechanism {

/// α and β of C = α M + β K.
inline std::pair<double, double> rayleigh_factors(const Options& options) {
    if (options.rayleigh.empty() && options.rayleigh_ratios.empty()) {
        return {0, 0};
    }
    // With M = diag(1, 0) and K = diag(0, 1), C is diag(α, β).
    const routh::SparseLagrangian probe(Eigen::Matrix2d{{1, 0}, {0, 0}},
                                        Eigen::Matrix2d{{0, 0}, {0, 1}});
    const Numbers& at = options.rayleigh_ratios;
    const Sparse both =
        at.empty()
            ? routh::rayleigh_damping(probe, options.rayleigh[0], options.rayleigh[1])
            : routh::rayleigh_damping(probe, {two_pi * at[0], at[1]}, {two_pi * at[2], at[3]});
    return {both.coeff(0, 0), both.coeff(1, 1)};
}

/// One for each of so many modes.
inline Eigen::VectorXd modal_ratios(const Options& options, Eigen::Index count) {
    const Numbers& ratios = options.modal_ratios;
    Eigen::VectorXd all = Eigen::VectorXd::Constant(count, ratios.empty() ? 0 : ratios.back());
    std::copy_n(ratios.begin(), std::min<Eigen::Index>(std::ssize(ratios), count), all.begin());
    return all;
}

inline routh::LinearLagrangian<double>
with_modal_damping(const routh::LinearLagrangian<double>& system, const Options& options) {
    if (options.modal_ratios.empty()) {
        return system;
    }
    return system.with_damping(system.damping() +
                               routh::modal_damping(system, modal_ratios(options, system.size())));
}

/// With the gyroscopic terms of a speed, in rad/s.
inline Matrices spinning(Matrices matrices, double speed) {
    if (speed != 0 && matrices.gyroscopic.nonZeros() > 0) {
        matrices.damping += speed * matrices.gyroscopic;
        matrices.is_symmetric = false;
    }
    return matrices;
}

/// Every mechanism has a sparse form. A small one also has a dense form, without its massless
/// coordinates, which alone has any modal damping.
class Model {
public:
    static constexpr Eigen::Index most_dense = 400;
    static constexpr Eigen::Index most_unsymmetric = 1500;

    Model(const Structure& structure, const Options& options)
        : is_declared(options.rigid.has_value()), mode_count_(options.mode_count()) {
        const Progress progress("checking the matrices");
        hold_supports(structure, options);
        if (const auto [alpha, beta] = rayleigh_factors(options); alpha > 0 || beta > 0) {
            matrices.damping += alpha * matrices.mass + beta * symmetric_part(matrices.stiffness);
        }
        sparse = matrices.system();
        if (!matrices.is_symmetric && matrices.size() <= most_unsymmetric &&
            massive_count() == matrices.size()) {
            dense = matrices.dense_system();
            dense = options.rigid ? routh::with_rigid_modes(*dense, *options.rigid) : *dense;
        } else if (matrices.is_symmetric && matrices.size() <= most_dense) {
            condense(options.rigid);
        }
        if (options.rigid && (matrices.is_symmetric || !dense)) {
            sparse = routh::with_rigid_modes(*sparse, *options.rigid);
        }
        if (dense) {
            dense = with_modal_damping(*dense, options);
        }
    }

    Eigen::Index massive_count() const { return (matrices.mass.diagonal().array() > 0).count(); }

    /// Whether nothing else keeps it from the dense form.
    bool has_massless_damper() const {
        return !dense && matrices.is_symmetric && matrices.size() <= most_dense;
    }

    /// A small symmetric mechanism with its massless coordinates, and without modal damping.
    routh::VibrationModel whole() const {
        return {Eigen::MatrixXd(matrices.mass),
                Eigen::MatrixXd(matrices.stiffness),
                {Eigen::MatrixXd(matrices.damping)}};
    }

    /// As many as are wanted and exist.
    Eigen::Index mode_count() const {
        return std::min(mode_count_, dense ? dense->size() : massive_count());
    }

    /// The sparse form with M and the symmetric part of K alone.
    routh::SparseLagrangian undamped() const {
        const Sparse none(matrices.size(), matrices.size());
        return matrices.is_symmetric ? *sparse
                                     : sparse->with_gyroscopic(none).with_circulatory(none);
    }

    /// The lowest of that.
    const routh::NormalModes<double>& modes() const {
        if (!modes_) {
            const Progress progress("finding the modes");
            modes_ = routh::normal_modes(undamped(), mode_count());
        }
        return *modes_;
    }

    /// All those of the dense form.
    const routh::NormalModes<double>& dense_modes() const {
        if (!dense_modes_) {
            dense_modes_ = routh::normal_modes(*dense);
        }
        return *dense_modes_;
    }

    /// Shapes of the dense form, with the massless coordinates too.
    Eigen::MatrixXd with_massless(const Eigen::MatrixXd& shapes) const {
        return condensed ? Eigen::MatrixXd(condensed->basis() * shapes) : shapes;
    }

    bool is_declared;
    /// At the rotor's speed, and with Rayleigh's damping.
    Matrices matrices;
    /// Gives the structure's coordinates from these.
    Sparse placing;
    std::optional<routh::LinearLagrangian<double>> dense;
    std::optional<routh::Projection<double>> condensed;
    std::optional<routh::SparseLagrangian> sparse;

private:
    void hold_supports(const Structure& structure, const Options& options) {
        const NameList& names = structure.matrices.names;
        const NameList supports(names.expanded(options.supports));
        for (const std::string& name : supports.all()) {
            names.place_of(name);
        }
        if (supports.size() == names.size()) {
            throw routh::Error("every coordinate is a support; leave one free");
        }
        Names free;
        placing.resize(names.size(), names.size() - supports.size());
        placing.reserve(Eigen::VectorXi::Ones(placing.cols()));
        for (Eigen::Index i = 0; i < names.size(); ++i) {
            if (!supports.has(names[i])) {
                placing.insert(i, std::ssize(free)) = 1;
                free.push_back(names[i]);
            }
        }
        matrices = spinning(supports.size() == 0 ? structure.matrices
                                                 : structure.matrices.projected(placing, free),
                            options.speed.value_or(0) * two_pi / 60);
    }

    /// A dashpot on a massless coordinate leaves the mechanism to the sparse form.
    void condense(std::optional<Eigen::Index> rigid_count) {
        try {
            condensed = routh::condense(matrices.mass, matrices.stiffness,
                                        {Eigen::MatrixXd(matrices.damping), matrices.force,
                                         matrices.names.all(), rigid_count});
            dense = condensed->system();
        } catch (const routh::Error&) {
            if (!(Eigen::ArrayXd(matrices.mass.diagonal()) == 0 &&
                  Eigen::ArrayXd(matrices.damping.diagonal()) != 0)
                     .any()) {
                throw;
            }
        }
    }

    Eigen::Index mode_count_;
    mutable std::optional<routh::NormalModes<double>> modes_;
    mutable std::optional<routh::NormalModes<double>> dense_modes_;
};

} // namespace linear_mechanism
