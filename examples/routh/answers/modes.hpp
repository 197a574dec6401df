#pragma once

// Small motions about an operating point.

#include "operating_point.hpp"

#include <routh/analysis/linearize.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/linear/poles.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <iterator>
#include <numbers>
#include <string>
#include <vector>

namespace answers {

using Complex = std::complex<double>;

/// The motion δq = Re(motion e^(pole t)).
struct Mode {
    /// In 1/s. Of an undamped mode it is iω, or 0 if that is free, or positive if it diverges.
    Complex pole;
    /// ζ, for a mode that oscillates. That of an undamped mode w is wᵀC w/2ω, which is exact unless
    /// the damping couples the modes.
    double damping_ratio = 0;
    /// In the `names` of the `Modes`. Its largest entry is 1.
    std::vector<Complex> shape = {};
    /// The same in all of the model's own coordinates.
    std::vector<Complex> motion = {};

    double frequency_hz() const { return pole.imag() / (2 * std::numbers::pi); }
    /// "oscillates", "free", "diverges", "flutters" or "decays".
    std::string kind() const {
        if (pole.real() > 0) {
            return pole.imag() > 0 ? "flutters" : "diverges";
        }
        if (pole.imag() > 0) {
            return "oscillates";
        }
        return pole.real() < 0 ? "decays" : "free";
    }
};

struct Modes {
    /// The model's coordinates. With ball or free joints, those of its linear model.
    std::vector<std::string> names = {};
    /// If so they are the real modes of M and K, by ascending ω². Otherwise there are gyroscopic or
    /// circulatory terms, and they are the complex modes of the whole, one for each of `poles` but
    /// 0.
    bool are_undamped = true;
    bool has_damping = false;
    std::vector<Mode> modes = {};
    /// With the damping, by ascending modulus. Of two conjugates only the upper is listed.
    std::vector<Complex> poles = {};
    /// Sentences.
    std::vector<std::string> notes = {};
};

/// ζ = −Re s/|s|, or 0 at s = 0.
inline double damping_ratio(Complex pole) {
    return pole.real() == 0 ? 0 : -pole.real() / std::abs(pole);
}

/// A matrix times a vector, without what is only the rounding of each sum's terms.
inline std::vector<Complex> lifted(const Eigen::MatrixXd& basis, const std::vector<Complex>& own) {
    std::vector<Complex> whole;
    for (Index i = 0; i < basis.rows(); ++i) {
        Complex sum = 0;
        double size = 0;
        for (Index j = 0; const Complex& entry : own) {
            sum += basis(i, j) * entry;
            size += std::abs(basis(i, j++) * entry);
        }
        whole.push_back(routh::detail::is_rounding(std::abs(sum), size) ? 0 : sum);
    }
    return whole;
}

/// Gives a mode its shape, from one with wᴴM w = 1 in the linear model's coordinates.
inline Mode shaped(Mode mode, std::vector<Complex> own, const Eigen::MatrixXd& mass,
                   const Eigen::MatrixXd& basis, bool shows_own) {
    for (Index i = 0; Complex & entry : own) {
        const double rounding = 1e-12 / std::sqrt(mass(i, i));
        entry = {std::abs(entry.real()) < rounding ? 0 : entry.real(),
                 std::abs(entry.imag()) < rounding ? 0 : entry.imag()};
        ++i;
    }
    mode.motion = lifted(basis, own);
    mode.shape = shows_own ? own : mode.motion;
    Complex largest = 0;
    for (const Complex& entry : mode.shape) {
        largest = std::abs(entry) > (1 + 1e-9) * std::abs(largest) ? entry : largest;
    }
    for (std::vector<Complex>* const entries : {&mode.shape, &mode.motion}) {
        for (Complex& entry : *entries) {
            entry = entry == largest ? 1 : entry / largest;
        }
    }
    return mode;
}

/// Of one of the undamped modes, with wᵀM w = 1.
inline Mode undamped_mode(double square, const std::vector<Complex>& shape,
                          const Eigen::MatrixXd& damping) {
    const double root = std::sqrt(std::abs(square));
    if (square <= 0) {
        return {root};
    }
    double loss = 0;
    for (std::size_t i = 0; const Complex& force : lifted(damping, shape)) {
        loss += force.real() * shape[i++].real();
    }
    return {{0, root}, loss / (2 * root)};
}

/// Throws `routh::Error` if there is no linear model, as at a kink.
inline Modes modes_about(const OperatingPoint& point) {
    using routh::detail::all_zero;
    const routh::LinearLagrangian<double> linear = linear_model(point);
    const Eigen::MatrixXd basis = routh::tangent_basis(point.system, point.state, point.balance);
    const bool shows_own =
        !routh::detail::dynamics_of(point.system).description().attitudes.empty();
    Modes result{shows_own ? linear.names() : point.system.names()};
    if (linear.size() == 0) {
        result.notes.emplace_back("Nothing can move there: the constraints, closed contacts and "
                                  "frictions that stick hold every coordinate.");
        return result;
    }
    result.are_undamped = all_zero(linear.gyroscopic()) && all_zero(linear.circulatory());
    result.has_damping = !all_zero(linear.damping());
    for (const Complex& pole : routh::poles(linear)) {
        if (pole.imag() >= 0) {
            result.poles.push_back(pole);
        }
    }
    if (!result.are_undamped) {
        for (const auto& [pole, shape] : routh::complex_modes(linear)) {
            if (pole.imag() >= 0 && pole != 0.0) {
                result.modes.push_back(shaped({pole, pole.imag() > 0 ? damping_ratio(pole) : 0},
                                              {shape.data(), shape.data() + shape.size()},
                                              linear.mass(), basis, shows_own));
            }
        }
        return result;
    }
    const routh::NormalModes<double> found = routh::normal_modes(linear);
    const Eigen::VectorXd squares = found.squared_angular_frequencies();
    const Eigen::MatrixXd shapes = found.shapes();
    for (Index j = 0; j < squares.size(); ++j) {
        const double* const first = shapes.data() + j * shapes.rows();
        const std::vector<Complex> shape(first, first + shapes.rows());
        result.modes.push_back(shaped(undamped_mode(squares[j], shape, linear.damping()), shape,
                                      linear.mass(), basis, shows_own));
    }
    if (found.doubtful_count() > 0) {
        result.notes.emplace_back("The lowest modes are in doubt, since their stiffness is near "
                                  "the rounding of a much stiffer part.");
    }
    return result;
}

/// The positions of a mode at a phase (rad), for an animation. The amplitude is that of the largest
/// entry of its shape. They obey the constraints to first order, and exactly if they can.
inline Eigen::VectorXd displaced(const OperatingPoint& point, const Mode& mode, double amplitude,
                                 double phase) {
    Eigen::VectorXd q = point.state.q;
    for (Index i = 0; const Complex& entry : mode.motion) {
        q[i++] += amplitude * (entry * std::polar(1.0, phase)).real();
    }
    succeeds([&] { q = routh::consistent_state(point.system, at_rest(q)).q; });
    return q;
}

} // namespace answers
