#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/numerics/coupling.hpp>

#include <cstddef>
#include <functional>
#include <vector>

// What a system may tell the steppers of its own structure.

namespace routh::detail {

/// One end of a step. The arrays belong to the stepper.
struct StepEnd {
    const double* q;
    const double* v;
    double time;
};

/// Is given the ends of a step that has passed its error test. Returns 1 if the step cannot have
/// passed over a narrow feature of the equations, and otherwise the part of it to take instead.
using FeatureCheck = std::function<double(const StepEnd&, const StepEnd&)>;

/// Specialised for the systems whose equations are recorded, with
///
/// - `coupling(system, q, v, t)`, which returns the `Coupling`;
/// - `add_rounding(system, q, v, t, a, sum)`, which adds the rounding error of each acceleration;
/// - `feature_check(system)`, which is empty if the equations can hide no feature.
template <class System>
struct HintsOf {};

/// A system with dense, constant matrices.
template <class System>
concept HasDenseMatrices = requires(const System& system) {
    system.mass()(0, 0);
    system.circulatory()(0, 0);
};

/// The coupling of a system at a state. If it tells nothing of it, all coordinates form one group.
template <MechanicalSystem System, Real Scalar>
Coupling<Scalar> coupling_of(const System& system, [[maybe_unused]] const Scalar* q,
                             [[maybe_unused]] const Scalar* v,
                             [[maybe_unused]] const Scalar& time) {
    if constexpr (requires { &HintsOf<System>::coupling; }) {
        return HintsOf<System>::coupling(system, q, v, time);
    } else {
        const Index size = system.size();
        const auto count = static_cast<std::size_t>(size);
        Coupling<Scalar> coupling{std::vector<std::size_t>(count), std::vector<Scalar>(count, 1)};
        [[maybe_unused]] const auto weigh = [&](const auto& mass) {
            for (Index i = 0; i < size; ++i) {
                coupling.weights[static_cast<std::size_t>(i)] = sqrt(abs(mass(i, i)));
            }
        };
        if constexpr (HasDenseMatrices<System>) {
            Partition partition(count);
            for (const auto* matrix : {&system.mass(), &system.damping(), &system.gyroscopic(),
                                       &system.stiffness(), &system.circulatory()}) {
                for (std::size_t k = 0; k < count * count; ++k) {
                    if (matrix->data()[k] != 0) {
                        partition.join(k / count, k % count);
                    }
                }
            }
            coupling.groups = partition.groups(count);
            weigh(system.mass());
        } else if constexpr (requires(StateOf<System> state) { system.mass(state, time); }) {
            using Given = Eigen::Map<const VectorOf<System>>;
            weigh(system.mass(StateOf<System>{Given(q, size), Given(v, size)}, time));
        }
        return coupling;
    }
}

} // namespace routh::detail
