// The part of routh::compiled that records, prints and reduces a Lagrangian.

#include <routh/core/detail/error.ipp>
#include <routh/core/detail/names.ipp>
#include <routh/core/detail/stop.ipp>
#include <routh/detail/link_check.hpp>
#include <routh/expression/detail/evaluation.ipp>
#include <routh/expression/detail/expr.ipp>
#include <routh/expression/detail/identities.ipp>
#include <routh/expression/detail/probe.ipp>
#include <routh/models/detail/body_on_string.ipp>
#include <routh/nonlinear/detail/export/equation_writer.ipp>
#include <routh/nonlinear/detail/export/header_writer.ipp>
#include <routh/nonlinear/detail/export/recording_reader.ipp>
#include <routh/nonlinear/detail/geometry/frame.ipp>
#include <routh/nonlinear/detail/geometry/joint_equations.ipp>
#include <routh/nonlinear/detail/geometry/strings.ipp>
#include <routh/nonlinear/detail/geometry/vectors.ipp>
#include <routh/nonlinear/detail/model/dynamics.ipp>
#include <routh/nonlinear/detail/model/model_derivatives.ipp>
#include <routh/nonlinear/detail/model/model_hints.ipp>
#include <routh/nonlinear/detail/model/part_list.ipp>
#include <routh/nonlinear/detail/model/parts.ipp>
#include <routh/nonlinear/detail/model/stiff_terms.ipp>
#include <routh/nonlinear/detail/symmetry/noether.ipp>
#include <routh/nonlinear/detail/symmetry/reduced_model.ipp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.ipp>

// Member by member, because Clang 14 would also instantiate those of the other dimension.
template routh::Frame<2>::Frame(const Vector&, const Expr&);
template routh::Frame<3>::Frame(const Vector&, const Rotation&);
template routh::Frame<3> routh::Frame<3>::rotated(const Eigen::Vector3d&, const Expr&) const;
template routh::Frame<2>::Vector routh::Frame<2>::direction(const Vector&) const;
template routh::Frame<2>::Vector routh::Frame<2>::point(const Vector&) const;
template routh::Frame<2>::Vector routh::Frame<2>::velocity_at(const Vector&) const;
template routh::Frame<2> routh::Frame<2>::translated(const Vector&) const;
template routh::Frame<2> routh::Frame<2>::operator*(const Frame&) const;
template routh::Frame<3>::Vector routh::Frame<3>::direction(const Vector&) const;
template routh::Frame<3>::Vector routh::Frame<3>::point(const Vector&) const;
template routh::Frame<3>::Vector routh::Frame<3>::velocity_at(const Vector&) const;
template routh::Frame<3> routh::Frame<3>::translated(const Vector&) const;
template routh::Frame<3> routh::Frame<3>::operator*(const Frame&) const;
template routh::Frame<3>::Vector routh::rotation_vector(const Frame<3>&, const Frame<3>&);

namespace routh::detail {

template <int RouthVersion, int EigenVersion, int HeapAlignment, int MapAlignment,
          int StackAlignment, bool UsesPlainMalloc, std::size_t ContainerSizes>
bool routh_compiled_needs_the_same_version_eigen_and_march_as_this_file() {
    return true;
}

template bool
routh_compiled_needs_the_same_version_eigen_and_march_as_this_file<ROUTH_DETAIL_BUILD_SETTINGS>();

template std::vector<Expr> local_point(const Frame<2>&, const Components&);
template std::vector<Expr> local_point(const Frame<3>&, const Components&);
template std::vector<Expr> misalignment(const Frame<2>&, const Frame<2>&);
template std::vector<Expr> misalignment(const Frame<3>&, const Frame<3>&);
template void add_contact(Description&, const Frame<2>&, const Expr&, const Frame<2>&,
                          const Contact&);
template void add_contact(Description&, const Frame<3>&, const Expr&, const Frame<3>&,
                          const Contact&);

static_assert(most_unrolled_coordinates == 12);
using Read = const double*;
template void accelerate_unconstrained<Eigen::Dynamic>(const Dynamics&, Read, Read, double,
                                                       double*);
template void accelerate_unconstrained<1>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<2>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<3>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<4>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<5>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<6>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<7>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<8>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<9>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<10>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<11>(const Dynamics&, Read, Read, double, double*);
template void accelerate_unconstrained<12>(const Dynamics&, Read, Read, double, double*);

} // namespace routh::detail
