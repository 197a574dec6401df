#pragma once

#include <routh/sparse/detail/symmetric_checks.hpp>
#include <routh/sparse/stability.hpp>

#include <vector>

namespace routh {

ROUTH_DECL std::vector<Eigen::Index> cyclic_coordinates(const SparseLagrangian& system) {
    std::vector<Eigen::Index> cyclic;
    for (Eigen::Index i = 0; i < system.size(); ++i) {
        bool is_free = system.stiffness().col(i).nonZeros() == 0 &&
                       system.damping().col(i).nonZeros() == 0 &&
                       system.circulatory().col(i).nonZeros() == 0 && system.force()[i] == 0;
        for (const auto& forcing : detail::SparseAccess::forcings(system)) {
            is_free = is_free && forcing.patterns(i, 0) == 0;
        }
        if (is_free) {
            cyclic.push_back(i);
        }
    }
    return cyclic;
}

ROUTH_DECL Stability<double> stability(const SparseLagrangian& system) {
    constexpr const char* remedy =
        "; look at the poles of complex_modes, or judge a projection, from truncate_modes";
    if (system.circulatory().nonZeros() > 0) {
        detail::fail("circulatory forces may feed any mode, so the energy gives no verdict",
                     remedy);
    }
    const NormalModes<double> modes = normal_modes(detail::SparseAccess::symmetric_part(system), 1);
    const double lowest = modes.squared_angular_frequencies()[0];
    const char* const remark = modes.doubtful_count() > 0 ? detail::doubt_remark : "";
    Stability<double> report;
    if (lowest < 0) {
        if (system.gyroscopic().nonZeros() > 0) {
            detail::fail("the stiffness is negative along the lowest mode, which gyroscopic forces "
                         "may or may not stabilise",
                         remedy);
        }
        report.instability = Instability::divergence;
        report.reason = detail::text("the stiffness is negative along the lowest mode", remark);
        return report;
    }
    if (const auto culprit = detail::negative_coordinate(system.damping())) {
        detail::fail("the damping is negative along some motion of ",
                     detail::name_of(system.names(), *culprit),
                     "; judge a projection, from truncate_modes");
    }
    const detail::Sparse lowered =
        system.damping() - detail::sparse_diagonal(1e-10 * system.damping().diagonal());
    if (lowest == 0) {
        report.verdict = Verdict::neutral;
        report.reason = "nothing restores the rigid modes; apart from them the energy is definite";
    } else if (system.damping().nonZeros() > 0 &&
               detail::SparseAccess::matrices(system).factorise(lowered)) {
        report.verdict = Verdict::asymptotically_stable;
        report.reason = "the energy is definite, and every motion loses some";
    } else {
        report.verdict = Verdict::stable;
        report.reason = "the energy is definite, and cannot grow";
    }
    report.reason += remark;
    return report;
}

} // namespace routh
