#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

namespace routh::detail {

/// What attitudes add to a system, as function pointers that a `Description` receives with its
/// first attitude. A program without any therefore does not compile them.
struct AttitudeEngine {
    /// Ends a mechanism's description: gives each |q| an inertia, and applies `on_units`.
    void (*finish)(Description&);
    /// Applies `unit_quaternions` to the whole description.
    void (*on_units)(Description&);
    /// A callback without its force along each quaternion, which would only change the length.
    Callback (*tangential)(const Description&, const Callback&);
    /// Makes a simulation's rules check and normalise the quaternions too.
    void (*add_rules)(const SharedDynamics&, Rules<double>&);
    Supervise<double> supervise;
};

} // namespace routh::detail
