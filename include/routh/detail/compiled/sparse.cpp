// The part of routh::compiled for sparse systems. It is left out if Spectra is not found.

#include <routh/sparse/detail/alpha_steps.ipp>
#include <routh/sparse/detail/compiled_verbs.hpp>
#include <routh/sparse/detail/massless.ipp>
#include <routh/sparse/detail/normal_modes.ipp>
#include <routh/sparse/detail/response.ipp>
#include <routh/sparse/detail/sparse_cholesky.ipp>
#include <routh/sparse/detail/sparse_lagrangian.ipp>
#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/detail/stability.ipp>
#include <routh/sparse/detail/supernodal_tree.ipp>
#include <routh/sparse/detail/symmetric_checks.ipp>
#include <routh/sparse/detail/vibration_model.ipp>

namespace routh::detail {

template class SparseLdlt<double>;
template class SparseLdlt<std::complex<double>>;
template struct Simulation<SparseLagrangian, GeneralizedAlpha>;
template Projection<double> projected(const SparseLagrangian&, const Dense<double>&,
                                      const std::vector<std::string>&, std::optional<Index>);
template Projection<double> truncated(const SparseLagrangian&, Index, const Dense<double>&);

} // namespace routh::detail
