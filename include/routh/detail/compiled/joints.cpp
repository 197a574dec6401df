// The part of routh::compiled with joints and attitudes.

#include <routh/nonlinear/detail/attitudes/angular_momenta.ipp>
#include <routh/nonlinear/detail/attitudes/attitudes.ipp>
#include <routh/nonlinear/detail/geometry/poses.ipp>
#include <routh/nonlinear/detail/geometry/rolling.ipp>
#include <routh/nonlinear/detail/geometry/tree_joints.ipp>
#include <routh/nonlinear/detail/model/rewriting.ipp>

namespace routh::detail {

using Name = const std::string&;
using Axis = const Eigen::Vector3d&;
using MaybeExpr = const std::optional<Expr>&;
template Pose pose_of(const Frame<2>&);
template Pose pose_of(const Frame<3>&);
template Frame<2> frame_of(const Pose&);
template Frame<3> frame_of(const Pose&);
template Frame<2> marked(Description&, const Frame<2>&);
template Frame<3> marked(Description&, const Frame<3>&);
template Frame<2> add_revolute(PartList&, Name, const Frame<2>&, Axis, MaybeExpr);
template Frame<3> add_revolute(PartList&, Name, const Frame<3>&, Axis, MaybeExpr);
template Frame<2> add_prismatic(PartList&, Name, const Frame<2>&, Axis, MaybeExpr);
template Frame<3> add_prismatic(PartList&, Name, const Frame<3>&, Axis, MaybeExpr);
template Frame<2> add_free(PartList&, Name, const Frame<2>&);
template Frame<3> add_free(PartList&, Name, const Frame<3>&);
template Frame<2> add_rolling_disc(PartList&, Name, const Frame<2>&, const Expr&);
template Frame<3> add_rolling_disc(PartList&, Name, const Frame<3>&, const Expr&);

} // namespace routh::detail
