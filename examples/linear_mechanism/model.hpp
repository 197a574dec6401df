#pragma once

// Picks the dense or the sparse form of a mechanism, and reports on it.

#include "input.hpp"

#include <routh/sparse.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace linear_mechanism {

inline constexpr double two_pi = 2 * std::numbers::pi;

/// A small mechanism has a dense form, without its massless coordinates. One whose matrices are
/// symmetric has a sparse one.
struct Model {
    static constexpr Eigen::Index most_dense = 400;
    static constexpr Eigen::Index most_unsymmetric = 1500;

    explicit Model(const Input& input) {
        const Progress progress("Checking the matrices");
        if (!(is_symmetric(input.stiffness) && is_symmetric(input.damping)) &&
            input.size() <= most_unsymmetric) {
            require_both_triangles(input.stiffness);
            dense = routh::from_second_order(Eigen::MatrixXd(input.mass),
                                             Eigen::MatrixXd(input.damping),
                                             Eigen::MatrixXd(input.stiffness))
                        .with_force(input.force)
                        .with_names(input.names);
            return;
        }
        sparse = routh::SparseLagrangian(input.mass, input.stiffness, input.force)
                     .with_damping(input.damping)
                     .with_names(input.names);
        const Eigen::ArrayXd masses = input.mass.diagonal();
        const bool damps_massless =
            ((masses == 0) && (Eigen::ArrayXd(input.damping.diagonal()) != 0)).any();
        if (input.size() <= most_dense && !damps_massless) {
            condensed = routh::condense(input.mass, input.stiffness,
                                        {Eigen::MatrixXd(input.damping), input.force, input.names});
            dense = condensed->system();
        }
    }

    std::optional<routh::LinearLagrangian<double>> dense;
    std::optional<routh::Projection<double>> condensed;
    std::optional<routh::SparseLagrangian> sparse;

private:
    static bool is_symmetric(const Sparse& matrix) {
        return (matrix - Sparse(matrix.transpose())).norm() <= 1e-13 * matrix.norm();
    }

    /// Exporters often store one, which would pass for a circulatory force.
    static void require_both_triangles(const Sparse& matrix) {
        if (!is_symmetric(matrix) && matrix.rows() > 2 &&
            (Sparse(matrix.triangularView<Eigen::StrictlyLower>()).nonZeros() == 0 ||
             Sparse(matrix.triangularView<Eigen::StrictlyUpper>()).nonZeros() == 0)) {
            throw routh::Error("the stiffness has only one triangle; give both, or mark a Matrix "
                               "Market file as symmetric");
        }
    }
};

/// A row for each pair of complex poles, and for each real one.
inline void print_poles(const routh::Stability<>& report, Eigen::Index count) {
    std::printf("\n%5s %17s %17s %14s\n", "pole", "rad/s", "Hz", "damping ratio");
    int row = 0;
    for (const std::complex<double>& pole : report.poles) {
        const double rate = std::abs(pole);
        if (pole.imag() >= 0 && rate > 0 && row < count) {
            std::printf("%5d %17.10g %17.10g %14.6g%s\n", ++row, rate, rate / two_pi,
                        0 - pole.real() / rate, pole.imag() == 0 ? "  real" : "");
        }
    }
}

template <class System>
void print_modes(const System& system, const routh::NormalModes<double>& modes) {
    const Eigen::VectorXd squares = modes.squared_angular_frequencies();
    const bool has_ratios = system.depends_on_velocity() && squares[0] >= 0;
    const Eigen::VectorXd ratios =
        has_ratios ? routh::damping_ratios(system, modes) : Eigen::VectorXd(0 * squares);
    std::printf("\n%5s %17s %17s %14s\n", "mode", "rad/s", "Hz", has_ratios ? "damping ratio" : "");
    for (Eigen::Index j = 0; j < squares.size(); ++j) {
        const double rate = std::sqrt(std::abs(squares[j]));
        if (squares[j] < 0) {
            std::printf("%5td  diverges, at %.10g/s\n", j + 1, rate);
        } else if (has_ratios && rate > 0) {
            std::printf("%5td %17.10g %17.10g %14.6g\n", j + 1, rate, rate / two_pi, ratios[j]);
        } else {
            std::printf("%5td %17.10g %17.10g%s\n", j + 1, rate, rate / two_pi,
                        rate == 0 ? "  rigid" : "");
        }
    }
}

/// As "0.5 a + 1 b", cut short if it is long.
inline void print_direction(const char* title, const Eigen::VectorXd& direction,
                            const Names& names) {
    std::printf("%s:", title);
    int terms = 0;
    for (Eigen::Index i = 0; i < direction.size(); ++i) {
        if (std::abs(direction[i]) > 1e-9 * direction.cwiseAbs().maxCoeff() && ++terms <= 6) {
            const char* const plus = terms == 1 ? "" : "+ ";
            std::printf(" %s%.6g %s", direction[i] < 0 ? "- " : plus, std::abs(direction[i]),
                        names[static_cast<std::size_t>(i)].c_str());
        }
    }
    std::printf("%s\n", terms > 6 ? (" and " + std::to_string(terms - 6) + " more").c_str() : "");
}

inline void print_verdict(const routh::Stability<>& report) {
    std::printf("Stability: %s; %s\n", to_string(report.verdict).c_str(), report.reason.c_str());
}

inline void print_dense(const Model& model, const Input& input, Eigen::Index count) {
    const routh::LinearLagrangian<double>& system = *model.dense;
    std::printf("%td coordinates, dense", input.size());
    if (system.size() < input.size()) {
        std::printf("; %td without mass are condensed", input.size() - system.size());
    }
    std::printf("\n");
    const routh::Stability<> report = [&] {
        const Progress progress("Finding the modes");
        return routh::stability(system);
    }();
    if (model.sparse && !system.depends_on_velocity() && system.size() > 0) {
        print_modes(system, routh::normal_modes(system, std::min(count, system.size())));
    } else {
        print_poles(report, count);
    }
    const Eigen::MatrixXd cyclic = routh::symmetries(system);
    std::printf("\n%s", cyclic.cols() == 0 ? "No cyclic direction\n" : "");
    for (Eigen::Index k = 0; k < cyclic.cols(); ++k) {
        print_direction("Cyclic direction",
                        model.condensed ? Eigen::VectorXd(model.condensed->basis() * cyclic.col(k))
                                        : cyclic.col(k),
                        input.names);
    }
    print_verdict(report);
}

inline void print_sparse(const routh::SparseLagrangian& system, Eigen::Index count) {
    std::printf("%td coordinates, sparse\n", system.size());
    const auto modes = [&] {
        const Progress progress("Finding the modes");
        return routh::normal_modes(system,
                                   std::min(count, (system.mass().diagonal().array() > 0).count()));
    }();
    print_modes(system, modes);
    // The cyclic directions are the rigid modes that no damper or force acts on.
    const Eigen::VectorXd squares = modes.squared_angular_frequencies();
    const auto rigid = routh::project(
        system, modes.shapes().middleCols((squares.array() < 0).count(), modes.rigid_count()));
    const Eigen::MatrixXd cyclic = rigid.basis() * routh::symmetries(rigid.system());
    std::printf("\n%s", cyclic.cols() == 0 ? "No cyclic direction\n" : "");
    for (Eigen::Index k = 0; k < cyclic.cols(); ++k) {
        print_direction("Cyclic direction", cyclic.col(k) / cyclic.col(k).cwiseAbs().maxCoeff(),
                        system.names());
    }
    if (squares.maxCoeff() <= 0) {
        std::printf("There may be more; ask for more --modes\n");
    }
    print_verdict([&] {
        const Progress progress("Judging the stability");
        return routh::stability(system);
    }());
}

} // namespace linear_mechanism
