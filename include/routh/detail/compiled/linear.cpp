// The part of routh::compiled that holds the numerics and the linear systems, for double.

#include <routh/core/detail/mass_failure.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/detail/exact/propagator.hpp>
#include <routh/linear/detail/modes/companion.hpp>
#include <routh/linear/detail/modes/linear_findings.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/linear/detail/reduction/static_condensation.hpp>
#include <routh/linear/exact.hpp>
#include <routh/linear/frequency_response.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/linear/poles.hpp>
#include <routh/linear/truncation.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/large_products.hpp>
#include <routh/numerics/matrix_exponential.hpp>
#include <routh/numerics/regular_solve.hpp>

namespace routh {

template std::vector<ComplexMode<double>> complex_modes(const LinearLagrangian<double>&);
template class LinearLagrangian<double>;
template class NormalModes<double>;
template NormalModes<double> normal_modes(const LinearLagrangian<double>&);
template std::vector<std::complex<double>> poles(const LinearLagrangian<double>&);

} // namespace routh

namespace routh::detail {

template void solve_mass_or_stop(const double*, double*, const double&, const double*,
                                 const double*, const std::vector<std::string>&);
template class Propagator<double>;
template Poles<double> eigenvalues_of(const Dense<double>&);
template Poles<double> nonzero_poles(Dense<double>);
template Dense<double> balanced_companion(const ModalMatrices<double>&, Index);
template LinearFindings<double> findings_of(const LinearLagrangian<double>&, std::optional<Index>);
template NormalForm<double> small_normal_form(const Dense<double>&, const Dense<double>&,
                                              const Dense<double>&, const Elimination<double>&);
template ModeRounding<double> rounding_of(const NormalForm<double>&, const Dense<double>&,
                                          decltype(&product<double>));
template Elimination<double> settled_by_modes(Elimination<double>, const Dense<double>&,
                                              const Dense<double>&, FormSolver<double>);
template bool is_clearly_definite(const Dense<double>&);
template NormalForm<double> large_normal_form(const Dense<double>&, const Dense<double>&,
                                              const Dense<double>&, const Dense<double>&,
                                              std::vector<Index>);
template class Pencil<double>;
template class NullSpaces<double>;
template struct Eigenspaces<double>;
template Projection<double> condensed(const Unconstrained<double>&, std::optional<Index>);
template struct Simulation<LinearLagrangian<double>, Exact>;
template struct Simulation<LinearLagrangian<double>, Adaptive>;
template Dense<double> inverse_of_mass(const Dense<double>&, const std::vector<std::string>&);
template Dense<double> product(const Dense<double>&, const Dense<double>&);
template Dense<double> clean_product(const Dense<double>&, const Dense<double>&);
template Dense<double> clean_sandwich(const Dense<double>&, const Dense<double>&,
                                      const Dense<double>&);
template class Elimination<double>;
template class Transition<double>;
template std::vector<Index> solve_regular(const double*, double*, Index);
template Dense<double> large_product(const Dense<double>&, const Dense<double>&, ProductKind);

template class DenseHarmonics<double>;
template Projection<double> projected(const LinearLagrangian<double>&, const Dense<double>&,
                                      const std::vector<std::string>&, std::optional<Index>);
template Projection<double> truncated(const LinearLagrangian<double>&, Index, const Dense<double>&);

} // namespace routh::detail
