#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/io/detail/svg/plot_data.hpp>
#include <routh/io/figures.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <concepts>
#include <iomanip>
#include <iterator>
#include <numbers>
#include <string>
#include <vector>

namespace routh {

/// Poles as points in the complex plane. Those that grow have a curve of their own.
template <std::floating_point Scalar>
Plot pole_plot(const std::vector<std::complex<Scalar>>& poles) {
    Plot plot{"Poles", {"real part", "1/s"}, {"imaginary part", "rad/s"}};
    for (const bool grows : {false, true}) {
        const auto belongs = [grows](const auto& pole) { return (pole.real() > 0) == grows; };
        const Eigen::Index count = std::count_if(poles.begin(), poles.end(), belongs);
        Curve curve{grows ? "growing" : "not growing", Eigen::VectorXd(count),
                    Eigen::VectorXd(count), Stroke::points, grows ? 1 : 0};
        for (Eigen::Index next = 0; const std::complex<Scalar>& pole : poles) {
            if (belongs(pole)) {
                curve.x[next] = static_cast<double>(pole.real());
                curve.y[next++] = static_cast<double>(pole.imag());
            }
        }
        if (count > 0) {
            plot.curves.push_back(curve);
        }
    }
    return plot;
}

/// The same for the poles of `complex_modes`.
template <std::floating_point Scalar>
Plot pole_plot(const std::vector<ComplexMode<Scalar>>& modes) {
    std::vector<std::complex<Scalar>> poles;
    poles.reserve(modes.size());
    for (const ComplexMode<Scalar>& mode : modes) {
        poles.push_back(mode.pole);
    }
    return pole_plot(poles);
}

/// The first `count` shapes of `complex_modes`, without those that have Im s < 0, against the
/// indices of some coordinates; of all, if none is listed. The real part is solid, the imaginary
/// part is dashed, and the largest modulus is 1. Each is named by its damped frequency Im s/2π and
/// its damping ratio −Re s/|s|. Throws `Error` if an index is out of range.
template <std::floating_point Scalar>
Plot mode_shape_plot(const std::vector<ComplexMode<Scalar>>& modes, Eigen::Index count = 4,
                     const std::vector<Eigen::Index>& coordinates = {}) {
    Plot plot{"Mode shapes", {.name = "coordinate", .is_whole = true}, {"amplitude"}};
    for (int drawn = 0; const auto& [s, shape] : modes) {
        if (s.imag() < 0 || drawn >= count) {
            continue;
        }
        const std::vector<Eigen::Index> shown =
            detail::shown_coordinates(coordinates, shape.size());
        // Coordinates that take no part in a mode hold only its rounding.
        Scalar peak = shape.cwiseAbs().maxCoeff() / 1'000'000'000;
        for (const Eigen::Index i : shown) {
            peak = std::max(peak, std::abs(shape[i]));
        }
        const std::string pitch =
            s.imag() == 0
                ? detail::text("s = ", std::setprecision(4), s.real(), " 1/s")
                : detail::text(std::setprecision(4), s.imag() / (2 * std::numbers::pi_v<Scalar>),
                               " Hz, ζ = ", std::setprecision(3), (0 - s.real()) / std::abs(s));
        const Eigen::VectorXd blank = detail::zeros<double>(std::ssize(shown));
        Curve real{detail::text("mode ", drawn + 1, ": ", pitch), blank, blank,
                   shown.size() <= 40 ? Stroke::line_and_points : Stroke::solid, drawn};
        Curve imaginary{"", blank, blank, Stroke::dashed, drawn++};
        bool is_complex = false;
        for (Eigen::Index row = 0; const Eigen::Index i : shown) {
            real.x[row] = imaginary.x[row] = static_cast<double>(i);
            real.y[row] = static_cast<double>(shape[i].real() / peak);
            imaginary.y[row] = static_cast<double>(shape[i].imag() / peak);
            is_complex = std::abs(imaginary.y[row++]) > 1e-6 || is_complex;
        }
        plot.curves.push_back(real);
        if (is_complex) {
            plot.curves.push_back(imaginary);
        }
    }
    return plot;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
