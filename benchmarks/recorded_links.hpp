#pragma once

#include "links.hpp"

#include <routh/nonlinear/mechanism.hpp>

namespace links {

template <int N = Eigen::Dynamic>
routh::Lagrangian<N> recorded(int count) {
    routh::Mechanism<N> parts(count);
    Eigen::Vector2<routh::Expr> tip(0, 0);
    for (int i = 0; i < count; ++i) {
        const routh::Expr angle = parts.coordinate(i);
        tip += length_of(i) * Eigen::Vector2<routh::Expr>(sin(angle), -cos(angle));
        parts.add_particle(mass_of(i), tip);
    }
    return parts.set_gravity({0, -gravity}).build();
}

} // namespace links
