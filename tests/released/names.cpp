// Every name that release 0.1 had in the namespace routh. Add to this file, and never take from it.
//
#include <type_traits>
#include <variant>

// It is linked with manual.cpp, which shows that no header defines a function twice. The macros of
// windows.h and Qt stand before the include, and must still stand after it.

// NOLINTBEGIN
#define near
#define far
#define small char
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define signals public
#define slots
#define emit
// NOLINTEND

#include <routh/routh.hpp>
#ifdef HAS_SPARSE
#include <routh/sparse.hpp>
#endif
#ifdef HAS_CHOLMOD
#include <routh/sparse/cholmod.hpp>
#endif

#if !defined(near) || !defined(far) || !defined(small) || !defined(min) || !defined(max) ||        \
    !defined(signals) || !defined(slots) || !defined(emit)
#error "a macro has not been restored"
#endif
static_assert(ROUTH_VERSION_AT_LEAST(0, 2, 0) &&
              !ROUTH_VERSION_AT_LEAST(ROUTH_VERSION_MAJOR + 1, 0, 0));

namespace released {

using routh::AccelerationDerivatives, routh::Adaptive, routh::Animation, routh::Assembly,
    routh::Balance, routh::BasicEvent, routh::BodyOnStringParameters, routh::Branch, routh::Case,
    routh::CaseFunction, routh::CaseList, routh::CaseResult, routh::Cases, routh::Charge,
    routh::ColourMap, routh::ComplexMode, routh::Components, routh::Condition, routh::Constrainable,
    routh::ConstrainedLinear, routh::Contact, routh::Crossing, routh::Curve, routh::CyclicRelation,
    routh::DampingAt, routh::EnergyAccount, routh::EnergyBalance, routh::Error, routh::Event,
    routh::EventList, routh::Exact, routh::ExactStepper, routh::Expr, routh::Figure, routh::Floquet,
    routh::Fold, routh::Frame, routh::Friction, routh::FurtherTerms, routh::GeneratedSystem,
    routh::GridAxis, routh::Happening, routh::Harmonic, routh::Instability, routh::Lagrangian,
    routh::LinearFamily, routh::LinearLagrangian, routh::LinearMatrices, routh::LinearReduction,
    routh::LinearSystem, routh::Link, routh::MatrixOf, routh::MechanicalSystem, routh::Mechanism,
    routh::ModeSet, routh::ModesAt, routh::NamedCases, routh::NamedMatrix, routh::NonlinearSystem,
    routh::NormalModes, routh::Note, routh::Numeric, routh::Occurrence, routh::Ode,
    routh::OdeintStepper, routh::OdeintVector, routh::Page, routh::ParameterRange,
    routh::PhaseVector, routh::Plot, routh::PlotAxis, routh::PointsFunction, routh::Projection,
    routh::PulleyGains, routh::PulleyParameters, routh::PulleyVariant, routh::RandomAxis,
    routh::ReadableMatrix, routh::Real, routh::Recordable, routh::RecordableOfPositions,
    routh::RecordableWithMultipliers, routh::Reduction, routh::RungeKutta4, routh::SampleObserver,
    routh::SampledSignal, routh::SimulationError, routh::SimulationMethod, routh::Stability,
    routh::StabilityChange, routh::StabilityFunction, routh::State, routh::StateOf,
    routh::StateSpace, routh::Stepping, routh::Stiff, routh::Stroke, routh::SweepFailure,
    routh::SweepOptions, routh::SweepResult, routh::SweptNumbers, routh::SweptSystem,
    routh::SweptVerdicts, routh::SystemWithEnergy, routh::Table, routh::TimeGrid, routh::TimeSignal,
    routh::TimeVector, routh::Trajectory, routh::Trial, routh::TrialFunction, routh::VectorOf,
    routh::Verdict, routh::Waypoint, routh::abs, routh::acceleration_derivatives,
    routh::accelerations, routh::acos, routh::acosh, routh::amplitude_plot, routh::animation,
    routh::applied_forces, routh::asin, routh::asinh, routh::atan, routh::atan2, routh::atanh,
    routh::base_excited, routh::body_on_string, routh::body_on_string_near_vertical, routh::cbrt,
    routh::complex_modes, routh::condense, routh::conserved_momenta, routh::consistent_state,
    routh::constrain, routh::constraint_forces, routh::constraint_residuals, routh::cos,
    routh::cosh, routh::craig_bampton, routh::cyclic_coordinates, routh::damping_ratios,
    routh::default_max_steps, routh::effective_masses, routh::energy, routh::energy_balance,
    routh::energy_plot, routh::equations_latex, routh::equations_text, routh::equilibria,
    routh::equilibrium, routh::erf, routh::evenly_spaced, routh::exp, routh::exp2, routh::expm1,
    routh::fabs, routh::floquet, routh::follow_equilibrium, routh::follow_modes, routh::follow_rate,
    routh::follow_steady_motion, routh::free_directions, routh::frequency_derivatives,
    routh::frequency_response, routh::from_second_order, routh::grid_cases,
    routh::has_unique_multipliers, routh::hypot, routh::jacobi_integral, routh::kinetic_energy,
    routh::lagrangian, routh::lagrangian_value, routh::linearize, routh::listed_cases, routh::log,
    routh::log10, routh::log1p, routh::log2, routh::max, routh::max_dense_entries,
    routh::max_file_bytes, routh::max_generated_operations, routh::max_jumps_per_sample,
    routh::max_matrix_size, routh::max_sweep_bytes, routh::max_trajectory_bytes, routh::min,
    routh::modal_assurance, routh::modal_damping, routh::mode_shape_plot, routh::momenta,
    routh::multipliers, routh::noether_charge, routh::normal_modes, routh::ode, routh::operator!,
    routh::operator!=, routh::operator&&, routh::operator*, routh::operator*=, routh::operator+,
    routh::operator+=, routh::operator-, routh::operator-=, routh::operator/, routh::operator/=,
    routh::operator<, routh::operator<<, routh::operator<=, routh::operator==, routh::operator>,
    routh::operator>=, routh::operator||, routh::parameter, routh::parameter_derivatives,
    routh::participation_factors, routh::periodic_state, routh::phase_lag_plot,
    routh::phase_portrait, routh::poles, routh::potential_energy, routh::pow, routh::power,
    routh::project, routh::pulley_case, routh::pulley_gains, routh::pulley_variant,
    routh::pulley_variants, routh::random_cases, routh::rate, routh::rayleigh_damping,
    routh::read_matrix, routh::read_named_matrix, routh::read_sparse_matrix, routh::read_vector,
    routh::reduce, routh::select, routh::sign, routh::simulate, routh::sin, routh::sinh,
    routh::sqrt, routh::stability, routh::stability_changes, routh::state_space,
    routh::steady_motion, routh::steady_motion_with_momenta, routh::stepped_pulley, routh::sweep,
    routh::sweep_frequencies, routh::sweep_motions, routh::sweep_plot, routh::symmetries,
    routh::tan, routh::tangent_basis, routh::tanh, routh::time_history, routh::to_cpp,
    routh::to_html, routh::to_phase_vector, routh::to_state, routh::to_string, routh::to_svg,
    routh::truncate_modes, routh::varied, routh::write_csv, routh::write_html, routh::write_matrix,
    routh::write_svg;

#ifdef HAS_SPARSE
using routh::GeneralizedAlpha, routh::SparseLagrangian, routh::max_factor_entries,
    routh::max_mode_entries;
#endif
#ifdef HAS_CHOLMOD
using routh::with_cholmod;
#endif

// These were plain functions, and so could be passed on by name.
[[maybe_unused]] constexpr std::tuple plain_functions{
    &parameter,   &to_svg,       &to_html,        &write_html,     &write_svg,
    &read_matrix, &read_vector,  &amplitude_plot, &phase_lag_plot, &evenly_spaced,
    &grid_cases,  &listed_cases, &random_cases,   &body_on_string, &body_on_string_near_vertical};

// These had five members, and four alternatives.
static_assert(
    std::is_same_v<routh::Figure,
                   std::variant<routh::Plot, routh::ColourMap, routh::Animation, routh::Note>>);
[[maybe_unused]] inline double time_of(const routh::Occurrence<double>& occurrence) {
    const auto& [time, kind, index, before, after] = occurrence;
    const auto [own_time, own_kind, own_index, own_before, own_after] = occurrence;
    return time + own_time;
}

} // namespace released
