#pragma once

// Prints a mechanism's modes, cyclic directions and stability.

#include "model.hpp"

#include <routh/vibration.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace linear_mechanism {

/// A row for each pair of complex poles, and for each real one.
inline void print_poles(const std::vector<std::complex<double>>& poles, Eigen::Index count) {
    std::printf("\n%5s %17s %17s %14s\n", "pole", "rad/s", "Hz", "damping ratio");
    if (const auto zeros = std::count(poles.begin(), poles.end(), 0.0); zeros > 0) {
        std::printf("%5s %17d %17d  %td times, of rigid modes\n", "", 0, 0, zeros);
    }
    int row = 0;
    for (const std::complex<double>& pole : poles) {
        const double rate = std::abs(pole);
        if (pole.imag() >= 0 && rate > 0 && row < count) {
            std::printf("%5d %17.10g %17.10g %14.6g%s\n", ++row, rate, rate / two_pi,
                        0 - pole.real() / rate, pole.imag() == 0 ? "  real" : "");
        }
    }
}

template <class System>
void print_modes(const System& system, const routh::NormalModes<double>& modes,
                 const Eigen::VectorXd& modal_ratios) {
    const Eigen::Index count = modal_ratios.size();
    const Eigen::VectorXd squares = modes.squared_angular_frequencies().head(count);
    const bool has_ratios =
        (system.depends_on_velocity() || !modal_ratios.isZero(0)) && squares[0] >= 0;
    const Eigen::VectorXd ratios =
        has_ratios
            ? Eigen::VectorXd(routh::damping_ratios(system, modes).head(count) + modal_ratios)
            : Eigen::VectorXd(0 * squares);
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
inline void print_direction(const Eigen::VectorXd& direction, const Names& names) {
    std::printf("Cyclic direction:");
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

inline void print_cyclic(const Eigen::MatrixXd& directions, const Names& names) {
    std::printf("\n%s", directions.cols() == 0 ? "No cyclic direction\n" : "");
    for (Eigen::Index k = 0; k < directions.cols(); ++k) {
        print_direction(directions.col(k), names);
    }
}

/// The fewest significant digits in which a matrix's first entries can be written.
inline int digits_of(const Sparse& matrix) {
    int digits = 1;
    for (const double entry :
         matrix.coeffs().head(std::min<Eigen::Index>(matrix.nonZeros(), 10'000))) {
        for (std::array<char, 32> text{}; digits < 17; ++digits) {
            std::snprintf(text.data(), text.size(), "%.*e", digits - 1, entry);
            if (std::strtod(text.data(), nullptr) == entry) {
                break;
            }
        }
    }
    return digits;
}

/// How many modes that are not rigid may be so, in a stiffness that was written with few digits.
inline Eigen::Index count_rounded(const Model& model, const routh::NormalModes<double>& modes,
                                  int digits) {
    const Eigen::MatrixXd sizes = model.with_massless(modes.shapes()).cwiseAbs();
    const Eigen::ArrayXd terms =
        sizes.cwiseProduct(model.sparse->stiffness().cwiseAbs() * sizes).colwise().sum();
    const Eigen::ArrayXd squares = modes.squared_angular_frequencies().cwiseAbs();
    return (squares > 0 && squares < std::pow(10.0, 1 - digits) / 2 * terms).count();
}

/// Rounding takes a free structure's rigid modes off zero, to either side, and can hide the lowest
/// mode of one that is held.
inline std::string rounding_warning(const Model& model) {
    if (!model.matrices.is_symmetric || (model.dense && model.dense->size() == 0)) {
        return "";
    }
    const routh::NormalModes<double>& modes = model.dense ? model.dense_modes() : model.modes();
    const int digits = digits_of(model.sparse->stiffness());
    const bool is_short = digits >= 5 && digits <= 14 && !model.is_declared;
    if (const Eigen::Index count = is_short ? count_rounded(model, modes, digits) : 0; count > 0) {
        return "Warning: the stiffness has " + std::to_string(digits) +
               " digits, whose rounding could explain " + std::to_string(count) +
               " of the modes.\nThey may be rigid, and the verdict wrong; export the matrices with "
               "17 digits, or give their number by --rigid N.\n";
    }
    if (modes.doubtful_count() == 0) {
        return "";
    }
    return "Warning: the rounding of the stiffness leaves " +
           std::to_string(modes.doubtful_count()) +
           " of the lowest modes in doubt, as a very short element or a very fine mesh does.\n" +
           (model.is_declared ? "Their frequencies have no reliable digit.\n"
                              : "They have few digits, and may be rigid or not; give the number of "
                                "rigid modes by --rigid N.\n");
}

/// On standard error, and also in a report that goes to a file, which would otherwise lack it.
inline void warn_of_rounding(const Model& model, bool has_report) {
    std::string warning;
    try {
        warning = rounding_warning(model);
    } catch (const routh::Error& error) {
        // A sweep needs no modes, and goes on without them.
        warning = std::string("Warning: the modes could not be checked: ") + error.what() + '\n';
    }
    if (has_report && isatty(STDOUT_FILENO) == 0) {
        std::fputs(warning.c_str(), stdout);
    }
    std::fflush(stdout);
    std::fputs(warning.c_str(), stderr);
}

/// `damping_ratios` is exact only if C w is a multiple of M w.
inline bool couples_modes(const routh::SparseLagrangian& system, const Eigen::MatrixXd& shapes) {
    const Eigen::MatrixXd drags = system.damping() * shapes;
    const Eigen::VectorXd own = shapes.cwiseProduct(drags).colwise().sum();
    const Eigen::MatrixXd rest = drags - system.mass() * shapes * own.asDiagonal();
    return rest.norm() >
           1e-4 * drags.norm() + 1e-13 * (system.damping().cwiseAbs() * shapes.cwiseAbs()).norm();
}

inline void print_verdict(const routh::Stability<>& report) {
    std::printf("Stability: %s; %s\n", to_string(report.verdict).c_str(), report.reason.c_str());
}

inline void print_dense(const Model& model, Eigen::Index count) {
    const Matrices& input = model.matrices;
    const routh::LinearLagrangian<double>& system = *model.dense;
    std::printf("%td coordinates, dense", input.size());
    if (system.size() < input.size()) {
        std::printf("; %td without mass are condensed", input.size() - system.size());
    }
    std::printf("\n");
    const routh::Stability<> report = [&] {
        const Progress progress("finding the modes");
        return routh::stability(system);
    }();
    if (input.is_symmetric && !system.depends_on_velocity() && system.size() > 0) {
        print_modes(system, model.dense_modes(),
                    Eigen::VectorXd::Zero(std::min(count, system.size())));
    } else {
        print_poles(report.poles, count);
    }
    print_cyclic(model.with_massless(routh::symmetries(system)), input.names.all());
    print_verdict(report);
}

inline void print_sparse(const Model& model, const Options& options) {
    const routh::SparseLagrangian& system = *model.sparse;
    std::printf("%td coordinates, sparse\n", system.size());
    const routh::NormalModes<double>& modes = model.modes();
    if (model.has_massless_damper() && !model.is_declared) {
        print_poles(
            routh::poles(model.whole().with_modal_damping(modal_ratios(options, system.size()))),
            options.mode_count());
    } else if (model.matrices.is_symmetric) {
        print_modes(system, modes, modal_ratios(options, modes.shapes().cols()));
        if (couples_modes(system, modes.shapes())) {
            std::printf(
                "Warning: the damping couples the modes. These are the undamped ones, and their\n"
                "ratios are estimates, which hold only while all are small.\n");
        }
    } else {
        const Progress progress("finding the damped modes");
        std::vector<std::complex<double>> poles;
        for (const routh::ComplexMode<double>& mode :
             routh::complex_modes(system, model.mode_count())) {
            poles.push_back(mode.pole);
        }
        print_poles(poles, model.mode_count());
    }
    // The cyclic directions are the rigid modes that no damper or force acts on.
    const Eigen::VectorXd squares = modes.squared_angular_frequencies();
    const auto rigid = routh::project(
        system, modes.shapes().middleCols((squares.array() < 0).count(), modes.rigid_count()));
    Eigen::MatrixXd cyclic = rigid.basis() * routh::symmetries(rigid.system());
    for (Eigen::Index k = 0; k < cyclic.cols(); ++k) {
        cyclic.col(k) /= cyclic.col(k).cwiseAbs().maxCoeff();
    }
    print_cyclic(cyclic, system.names());
    if (squares.maxCoeff() <= 0) {
        std::printf("There may be more; ask for more --modes\n");
    }
    try {
        print_verdict([&] {
            const Progress progress("judging the stability");
            return routh::stability(system);
        }());
    } catch (const routh::Error& error) {
        std::printf("Stability: undecided; %s\n", error.what());
    }
    if (!options.modal_ratios.empty()) {
        std::printf("That verdict leaves out the modal damping\n");
    }
}

/// What the report would have warned of, where a table has taken its place.
inline void warn_without_report(const Model& model) {
    try {
        const Progress progress("judging the stability");
        if (!model.dense && !model.has_massless_damper() && model.matrices.is_symmetric &&
            couples_modes(*model.sparse, model.modes().shapes())) {
            note("Warning: the damping couples the modes, so the undamped ones only estimate its "
                 "ratios; --damped has them.");
        }
        const routh::Stability<> report =
            model.dense ? routh::stability(*model.dense) : routh::stability(*model.sparse);
        if (report.verdict == routh::Verdict::unstable) {
            note("Warning: the mechanism is unstable; " + report.reason);
        }
    } catch (const routh::Error& error) {
        note(std::string("Warning: the stability could not be judged: ") + error.what());
    }
}

} // namespace linear_mechanism
