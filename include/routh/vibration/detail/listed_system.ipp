#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/listed_system.hpp>

#include <algorithm>
#include <memory>

namespace routh::detail {

ROUTH_ENGINE
LinearLagrangian<double> dense_system(const ListedSystem& listed) {
    const auto matrix = [size = listed.force.size()](const Nonzeros& entries) {
        Dense<double> result = zeros<double>(size, size);
        for (const Nonzero& entry : entries) {
            result(entry.i, entry.j) = entry.number;
        }
        return result;
    };
    const auto terms = std::make_shared<Coefficients<double, Eigen::Dynamic>>();
    terms->mass = matrix(listed.mass);
    terms->damping = matrix(listed.damping);
    terms->gyroscopic = matrix(listed.gyroscopic);
    terms->stiffness = matrix(listed.stiffness);
    terms->circulatory = matrix(listed.circulatory);
    terms->force = listed.force;
    terms->forcings = listed.forcings;
    terms->breakpoints = listed.breakpoints;
    terms->names = listed.names;
    terms->rigidity = listed.rigidity;
    terms->invert_mass();
    return LinearAccess::unchecked<LinearLagrangian<double>>(terms);
}

ROUTH_ENGINE
Nonzeros summed_nonzeros(Nonzeros terms) {
    const auto is_earlier = [](const Nonzero& a, const Nonzero& b) {
        return a.j != b.j ? a.j < b.j : a.i < b.i;
    };
    std::sort(terms.begin(), terms.end(), is_earlier);
    Nonzeros sums;
    for (auto term = terms.begin(); term != terms.end();) {
        Nonzero sum{term->i, term->j, 0};
        double magnitude = 0;
        for (; term != terms.end() && !is_earlier(sum, *term); ++term) {
            sum.number += term->number;
            magnitude += abs(term->number);
        }
        if (unless_rounding(sum.number, magnitude) != 0) {
            sums.push_back(sum);
        }
    }
    return sums;
}

ROUTH_ENGINE
void add_listed_product(double factor, const Nonzeros& matrix, const double* x, double* sum) {
    for (const Nonzero& entry : matrix) {
        sum[entry.i] += factor * entry.number * x[entry.j];
    }
}

ROUTH_ENGINE
void add_listed_forcings(const ListedSystem& listed, double time, double* sum) {
    for (const Forcing<double>& forcing : listed.forcings) {
        add_forcing(forcing, forcing.patterns, time, sum);
    }
}

} // namespace routh::detail
