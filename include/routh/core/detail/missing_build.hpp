#pragma once

#include <exception>
#include <initializer_list>
#include <utility>

// An overload of each verb for a `Mechanism` or an `Assembly`, which tells the user to call
// `build()`. It has the result type of the real verb, so that this is the compiler's only error.

namespace routh {
namespace detail {

template <class Parts>
concept Builder = requires(const Parts& parts) {
    typename Parts::Coordinates;
    parts.build();
};

template <class Parts>
[[noreturn]] void refuse_unbuilt() {
    static_assert(!Builder<Parts>, "routh: these are the parts of a system, not the system; call "
                                   ".build() on the Mechanism or the Assembly first");
    std::terminate();
}

/// Takes any argument, also a list in braces, from which no type can be deduced.
struct AnyArgument {
    template <class... Values>
    AnyArgument(const Values&... /*values*/) {}
};

} // namespace detail

#define ROUTH_DETAIL_NEEDS_BUILD(verb)                                                             \
    template <detail::Builder Parts, class... Rest>                                                \
    auto verb(const Parts& parts, Rest&&... rest)                                                  \
        ->decltype(verb(parts.build(), std::forward<Rest>(rest)...)) {                             \
        detail::refuse_unbuilt<Parts>();                                                           \
    }                                                                                              \
    template <detail::Builder Parts>                                                               \
    auto verb(const Parts& parts, std::initializer_list<double> list)                              \
        ->decltype(verb(parts.build(), list)) {                                                    \
        detail::refuse_unbuilt<Parts>();                                                           \
    }                                                                                              \
    template <detail::Builder Parts>                                                               \
    void verb(const Parts&, detail::AnyArgument, detail::AnyArgument = {},                         \
              detail::AnyArgument = {}, detail::AnyArgument = {}, ...) {                           \
        detail::refuse_unbuilt<Parts>();                                                           \
    }

// NOLINTBEGIN(readability-named-parameter, modernize-avoid-variadic-functions): none is ever run
ROUTH_DETAIL_NEEDS_BUILD(acceleration_derivatives)
ROUTH_DETAIL_NEEDS_BUILD(accelerations)
ROUTH_DETAIL_NEEDS_BUILD(accelerations_where)
ROUTH_DETAIL_NEEDS_BUILD(animation)
ROUTH_DETAIL_NEEDS_BUILD(applied_forces)
ROUTH_DETAIL_NEEDS_BUILD(base_excited)
ROUTH_DETAIL_NEEDS_BUILD(campbell_diagram)
ROUTH_DETAIL_NEEDS_BUILD(complex_modes)
ROUTH_DETAIL_NEEDS_BUILD(conserved_momenta)
ROUTH_DETAIL_NEEDS_BUILD(consistent_state)
ROUTH_DETAIL_NEEDS_BUILD(constraint_forces)
ROUTH_DETAIL_NEEDS_BUILD(constraint_residuals)
ROUTH_DETAIL_NEEDS_BUILD(craig_bampton)
ROUTH_DETAIL_NEEDS_BUILD(cyclic_coordinates)
ROUTH_DETAIL_NEEDS_BUILD(damping_ratios)
ROUTH_DETAIL_NEEDS_BUILD(effective_masses)
ROUTH_DETAIL_NEEDS_BUILD(drawing)
ROUTH_DETAIL_NEEDS_BUILD(energy)
ROUTH_DETAIL_NEEDS_BUILD(energy_balance)
ROUTH_DETAIL_NEEDS_BUILD(energy_plot)
ROUTH_DETAIL_NEEDS_BUILD(equations_latex)
ROUTH_DETAIL_NEEDS_BUILD(equations_text)
ROUTH_DETAIL_NEEDS_BUILD(equilibria)
ROUTH_DETAIL_NEEDS_BUILD(equilibrium)
ROUTH_DETAIL_NEEDS_BUILD(floquet)
ROUTH_DETAIL_NEEDS_BUILD(follow_equilibrium)
ROUTH_DETAIL_NEEDS_BUILD(follow_rate)
ROUTH_DETAIL_NEEDS_BUILD(follow_steady_motion)
ROUTH_DETAIL_NEEDS_BUILD(free_directions)
ROUTH_DETAIL_NEEDS_BUILD(frequency_response)
ROUTH_DETAIL_NEEDS_BUILD(has_unique_multipliers)
ROUTH_DETAIL_NEEDS_BUILD(inverse_dynamics)
ROUTH_DETAIL_NEEDS_BUILD(jacobi_integral)
ROUTH_DETAIL_NEEDS_BUILD(kinetic_energy)
ROUTH_DETAIL_NEEDS_BUILD(lagrangian_value)
ROUTH_DETAIL_NEEDS_BUILD(linearize)
ROUTH_DETAIL_NEEDS_BUILD(modal_damping)
ROUTH_DETAIL_NEEDS_BUILD(momenta)
ROUTH_DETAIL_NEEDS_BUILD(multipliers)
ROUTH_DETAIL_NEEDS_BUILD(noether_charge)
ROUTH_DETAIL_NEEDS_BUILD(neutral_state)
ROUTH_DETAIL_NEEDS_BUILD(normal_modes)
ROUTH_DETAIL_NEEDS_BUILD(ode)
ROUTH_DETAIL_NEEDS_BUILD(parameter_derivatives)
ROUTH_DETAIL_NEEDS_BUILD(participation_factors)
ROUTH_DETAIL_NEEDS_BUILD(periodic_state)
ROUTH_DETAIL_NEEDS_BUILD(phase_portrait)
ROUTH_DETAIL_NEEDS_BUILD(poles)
ROUTH_DETAIL_NEEDS_BUILD(potential_energy)
ROUTH_DETAIL_NEEDS_BUILD(power)
ROUTH_DETAIL_NEEDS_BUILD(project)
ROUTH_DETAIL_NEEDS_BUILD(rayleigh_damping)
ROUTH_DETAIL_NEEDS_BUILD(reaction)
ROUTH_DETAIL_NEEDS_BUILD(reduce)
ROUTH_DETAIL_NEEDS_BUILD(simulate)
ROUTH_DETAIL_NEEDS_BUILD(stability)
ROUTH_DETAIL_NEEDS_BUILD(state_space)
ROUTH_DETAIL_NEEDS_BUILD(state_where)
ROUTH_DETAIL_NEEDS_BUILD(steady_motion)
ROUTH_DETAIL_NEEDS_BUILD(steady_motion_with_momenta)
ROUTH_DETAIL_NEEDS_BUILD(symmetries)
ROUTH_DETAIL_NEEDS_BUILD(symmetry_names)
ROUTH_DETAIL_NEEDS_BUILD(tangent_basis)
ROUTH_DETAIL_NEEDS_BUILD(time_history)
ROUTH_DETAIL_NEEDS_BUILD(to_cpp)
ROUTH_DETAIL_NEEDS_BUILD(truncate_modes)
ROUTH_DETAIL_NEEDS_BUILD(varied)
// NOLINTEND(readability-named-parameter, modernize-avoid-variadic-functions)

#undef ROUTH_DETAIL_NEEDS_BUILD

template <class Target, detail::Builder Parts, class Path, class... Outputs>
void write_csv(Target&& /*target*/, const Parts& /*parts*/, const Path& /*path*/,
               const Outputs&... /*outputs*/) {
    detail::refuse_unbuilt<Parts>();
}

} // namespace routh
