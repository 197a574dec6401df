#include "disguises.hpp"

#include <routh/expression/detail/substitution.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <random>

namespace test {

namespace detail = routh::detail;

double Disguise::unit_of(Eigen::Index coordinate) const {
    return std::count(angles.begin(), angles.end(), coordinate) > 0 ? 1 : length;
}

double Disguise::shift_of(Eigen::Index coordinate) const {
    return std::count(angles.begin(), angles.end(), coordinate) > 0 ? 0 : shift;
}

Nonlinear Disguise::operator()(const Nonlinear& system) const {
    const Eigen::Index size = system.size();
    detail::Substitutes old{{}, {}, detail::variable(detail::Op::time) / time};
    for (Eigen::Index i = 0; i < size; ++i) {
        old.q.push_back(detail::variable(detail::Op::position, i) / unit_of(i) - shift_of(i));
        old.v.push_back(detail::variable(detail::Op::velocity, i) * (time / unit_of(i)));
    }
    const double force_unit = mass * length / (time * time);
    const auto as_force = [&](const Expr& force) {
        detail::Recording recording;
        recording.size = old.q.size();
        recording.multiplier_count = static_cast<std::size_t>(system.constraint_count());
        const detail::Id id = detail::Importer(recording)(force);
        const bool is_converted =
            (recording.graph[id].inputs & detail::input_bit(detail::Op::multiplier)) != 0;
        return substituted(force, old) * (is_converted ? 1 : force_unit);
    };

    const detail::Dynamics& dynamics = detail::dynamics_of(system);
    detail::Description changed = dynamics.description();
    changed.lagrangian = substituted(changed.lagrangian, old) * (force_unit * length);
    for (detail::Load& load : changed.loads) {
        load.force = as_force(load.force);
        load.speed = substituted(load.speed, old) * (length / time);
    }
    for (detail::Constraint& constraint : changed.constraints) {
        constraint.value = substituted(constraint.value, old) *
                           (binds_positions(constraint.kind) ? length : length / time);
    }
    for (detail::FrictionLaw& friction : changed.frictions) {
        friction.normal = as_force(friction.normal);
    }

    std::vector<std::string> names = system.names();
    if (bystander_mass > 0) {
        const Expr speed = detail::variable(detail::Op::velocity, size);
        const Expr swing = bystander_frequency * detail::variable(detail::Op::position, size);
        changed.lagrangian += bystander_mass * (speed * speed - swing * swing) / 2;
        names.emplace_back("bystander");
        ++changed.size;
    }

    Nonlinear result = detail::NonlinearAccess::make(
        detail::record_dynamics(changed, names, &detail::accelerate_unconstrained<Eigen::Dynamic>));
    for (const std::string& known : std::vector(result.parameter_names())) {
        result = result.with_parameter(known, system.parameter(known));
    }
    std::vector<double> jumps = system.breakpoints();
    for (double& jump : jumps) {
        jump *= time;
    }
    return result.with_breakpoints(jumps);
}

State Disguise::operator()(const State& state) const {
    const Eigen::Index size = state.q.size();
    State changed = at_rest(size + (bystander_mass > 0 ? 1 : 0));
    changed.v.setConstant(bystander_speed);
    for (Eigen::Index i = 0; i < size; ++i) {
        changed.q[i] = (state.q[i] + shift_of(i)) * unit_of(i);
        changed.v[i] = state.v[i] * unit_of(i) / time;
    }
    return changed;
}

State Disguise::plain(const State& state) const {
    State changed = at_rest(state.q.size() - (bystander_mass > 0 ? 1 : 0));
    for (Eigen::Index i = 0; i < changed.q.size(); ++i) {
        changed.q[i] = state.q[i] / unit_of(i) - shift_of(i);
        changed.v[i] = state.v[i] * time / unit_of(i);
    }
    return changed;
}

std::vector<Disguise> disguises(Bystander bystander, const std::vector<Eigen::Index>& angles,
                                unsigned seed) {
    std::mt19937 random(seed);
    const auto unit = [&random] {
        return std::pow(10.0, static_cast<double>(random() % 18'001) / 1000 - 9);
    };
    const double speed = bystander == Bystander::coasts ? 1 : 0;
    const double frequency = 1 - speed;
    std::vector<Disguise> all{
        {.name = "nanometres", .length = 1e9},
        {.name = "kilometres", .length = 1e-3},
        {.name = "atoms in SI units", .length = 1e-10, .time = 1e-12, .mass = 1e-26},
        {.name = "microseconds and tonnes", .time = 1e6, .mass = 1e-3},
        {.name = "hours and micrograms", .time = 1.0 / 3600, .mass = 1e9},
        {.name = "a far origin", .shift = 1e6},
        {.name = "a heavy bystander",
         .bystander_mass = 1e9,
         .bystander_speed = speed,
         .bystander_frequency = frequency},
        {.name = "a fast bystander",
         .bystander_mass = 1,
         .bystander_speed = 1e9 * speed,
         .bystander_frequency = 1e9 * frequency},
        {.name = "random units", .length = unit(), .time = unit(), .mass = unit()}};
    for (Disguise& disguise : all) {
        disguise.angles = angles;
    }
    return all;
}

} // namespace test
