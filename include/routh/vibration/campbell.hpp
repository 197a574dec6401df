#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/parameter_range.hpp>
#include <routh/io/figures.hpp>
#include <routh/vibration/campbell_diagram.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/detail/rotor/rotor_modes.hpp>

#include <Eigen/Core>

#include <concepts>
#include <type_traits>

namespace routh {
namespace detail {

ROUTH_ENGINE
CampbellDiagram tracked_diagram(const RotorSolver& solver, const ParameterRange& speeds,
                                const CampbellOptions& options);

ROUTH_ENGINE
Plot plotted_diagram(const CampbellDiagram& diagram);

} // namespace detail

/// A function of the speed (rad/s) that gives a dense or sparse linear system of `double`.
template <class Function>
concept RotorFamily =
    detail::DoubleLinear<std::remove_cvref_t<std::invoke_result_t<const Function&, double>>>;

/// The modes of `rotor_at(speed)` over rising `speeds`, in rad/s, with their whirl and their
/// critical speeds. The function is also called between the range's values, so neither the branches
/// nor the critical speeds depend on its steps.
///
/// Throws `Error` if a speed is negative, an order is not positive, an orbit names no coordinate,
/// the count is out of range, or the coordinates change with the speed; and as `complex_modes`
/// does.
template <RotorFamily Family>
CampbellDiagram campbell_diagram(const Family& rotor_at, const ParameterRange& speeds,
                                 const CampbellOptions& options = {}) {
    return detail::tracked_diagram(
        [&rotor_at](double speed, Eigen::Index wanted) {
            return detail::rotor_modes(rotor_at(speed), wanted);
        },
        speeds, options);
}

/// The same for M q'' + (C + Ω G) q' + (K + N) q = 0, where the rotor's G is that at Ω = 1 rad/s.
template <detail::DoubleLinear System>
CampbellDiagram campbell_diagram(const System& rotor, const ParameterRange& speeds,
                                 const CampbellOptions& options = {}) {
    const auto rotor_at = [&rotor](double speed) {
        typename System::Matrix gyroscopic = rotor.gyroscopic();
        gyroscopic *= speed;
        return rotor.with_gyroscopic(gyroscopic);
    };
    return campbell_diagram(rotor_at, speeds, options);
}

/// The frequencies against the speed, coloured by their whirl, with a line for each order and a
/// point at each critical speed. Throws `Error` if the diagram's tables differ in size.
template <std::same_as<CampbellDiagram> Diagram>
Plot campbell_plot(const Diagram& diagram) {
    return detail::plotted_diagram(diagram);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/rotor/campbell.ipp>
#endif

#include <routh/detail/epilogue.hpp>
