#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/lyapunov.hpp>
#include <routh/vibration/covariance.hpp>
#include <routh/vibration/detail/hooks.hpp>
#include <routh/vibration/detail/random/normal_states.hpp>

#include <complex>
#include <iomanip>
#include <numbers>
#include <string>
#include <vector>

namespace routh::detail {

template <class...>
[[noreturn]] void refuse_lasting_pole(const std::string& output, std::complex<double> pole) {
    const std::string claim = "the variance of " + output + " is infinite, because ";
    if (pole.real() > 0) {
        fail(claim, "the model is unstable, with a pole of real part ", pole.real(),
             " 1/s; make it stable");
    }
    if (pole.imag() == 0) {
        fail(claim, "it drifts, as a free body or a support's position does; hold the body, or ",
             "ask for a relative motion or a force");
    }
    fail(claim, "of an undamped resonance at ", std::setprecision(6),
         abs(pole.imag()) / (2 * std::numbers::pi), " Hz; damp it");
}

/// Throws if an input or one of its derivatives is part of an output.
template <class...>
void require_no_feedthrough(const FirstOrderModel& form, const std::vector<std::string>& inputs,
                            const std::vector<std::string>& outputs) {
    for (const Eigen::MatrixXd& d : form.d) {
        for (Index k = 0; k < d.size(); ++k) {
            if (d.data()[k] != 0) {
                fail("the variance of ", name_of(outputs, k % d.rows()),
                     " is infinite, because the white noise on ", name_of(inputs, k / d.rows()),
                     " reaches it directly; use random_response with a band that has a highest "
                     "frequency");
            }
        }
    }
}

template <class... None>
Eigen::MatrixXd solved_covariance(const NoisySystem<double>& system,
                                  const std::vector<std::string>& outputs) {
    const StationaryCovariance<Deferred<double, None...>> solver(system);
    if (const auto obstacle = solver.obstacle()) {
        refuse_lasting_pole(name_of(outputs, obstacle->output), obstacle->pole);
    }
    return solver.outputs();
}

ROUTH_ENGINE
Eigen::MatrixXd white_covariance(const VibrationModel& model, const std::vector<WhiteInput>& inputs,
                                 const std::vector<std::string>& outputs) {
    if (inputs.empty() || outputs.empty()) {
        fail("there is no ", inputs.empty() ? "input" : "output", "; give one or more");
    }
    if (has_structural_damping(model)) {
        fail("Lyapunov's equation cannot have structural damping; use random_response with "
             "white_noise");
    }
    std::vector<std::string> names;
    for (const auto& [name, level] : inputs) {
        require_non_negative(("the level of " + name).c_str(), level);
        names.push_back(name);
    }
    const VibrationModel loaded = with_local_shapes(model, names);
    FirstOrderModel form = first_order_of(loaded, names, outputs);
    // Each input is scaled to the intensity 1.
    Eigen::MatrixXd roots = identity<double>(form.b.cols());
    for (Index j = 0; const WhiteInput& input : inputs) {
        roots(j, j) = sqrt(input.level / 2);
        ++j;
    }
    form.b = product(form.b, roots);
    for (Eigen::MatrixXd& d : form.d) {
        d = product(d, roots);
    }
    require_no_feedthrough(form, names, outputs);
    Eigen::MatrixXd result = solved_covariance(in_normal_coordinates(loaded, form), outputs);
    if (!all_finite(result)) {
        fail("the covariance overflows; choose other units");
    }
    return result;
}

} // namespace routh::detail
