#pragma once

#include <routh/analysis/detail/balance/branch_follower.hpp>
#include <routh/analysis/detail/balance/follow_balance.hpp>

namespace routh::detail {

ROUTH_ENGINE
Branch follow_balance(const Family& family, const Balance& balance, const Eigen::VectorXd& guess,
                      const ParameterRange& range) {
    return BranchFollower<double>(family, balance, guess, range).follow();
}

} // namespace routh::detail
