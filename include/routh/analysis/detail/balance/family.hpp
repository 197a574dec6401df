#pragma once

#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

#include <functional>
#include <memory>

namespace routh::detail {

/// A system and its steady rates, at one value of a parameter.
struct Member {
    std::shared_ptr<const Dynamics> dynamics;
    Eigen::VectorXd v;
};

using Family = std::function<Member(double)>;

} // namespace routh::detail
