// The part of routh::compiled that finds, judges and follows balances.

#include <routh/analysis/detail/balance/find_balance.ipp>
#include <routh/analysis/detail/balance/fixed_momenta.ipp>
#include <routh/analysis/detail/balance/follow_balance.ipp>
#include <routh/analysis/detail/balance/judge_balance.ipp>
#include <routh/analysis/detail/balance/linearize_balance.ipp>
#include <routh/analysis/detail/balance/mode_matching.hpp>
#include <routh/analysis/detail/balance/stability_changes.ipp>
#include <routh/analysis/detail/sweep/cases.ipp>
#include <routh/expression/detail/local_form.ipp>

namespace routh::detail {

template std::vector<ComplexMode<double>> modes_after(const std::vector<ComplexMode<double>>&,
                                                      const LinearLagrangian<double>&);

} // namespace routh::detail
