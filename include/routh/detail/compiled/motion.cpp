// The part of routh::compiled that solves constraints, and simulates a Lagrangian.

#include <routh/integrate/detail/event_loop.hpp>
#include <routh/nonlinear/detail/compiled_methods.hpp>
#include <routh/nonlinear/detail/constraints/constraint_engine.ipp>
#include <routh/nonlinear/detail/constraints/constraint_queries.ipp>
#include <routh/nonlinear/detail/model/energy_balance.ipp>

namespace routh::detail {

template void supervise(Flow<double>, Rules<double>, const std::vector<Event>&,
                        const TimeGrid<double>&, const std::vector<std::string>&,
                        const State<double>&, const Outlet<double>&);
template struct Simulation<Lagrangian<>, Adaptive>;
template struct Simulation<Lagrangian<>, RungeKutta4>;
template struct Simulation<Lagrangian<>, Stiff<>>;
template struct Simulation<Lagrangian<>, GaussLegendre<2>>;
template struct Simulation<Lagrangian<>, GaussLegendre<4>>;
template struct Simulation<Lagrangian<>, GaussLegendre<6>>;

} // namespace routh::detail
