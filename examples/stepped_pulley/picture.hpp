#pragma once

// The pulley's geometry and its momentum's prediction, for the program's page and the simulator.

#include <routh/core/trajectory.hpp>
#include <routh/io/figures.hpp>
#include <routh/linear/linear_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pulley {

using System = routh::LinearLagrangian<double, 3>;
using Path = routh::Trajectory<double, 3>;

/// φ at each sample from x1 and x2 alone, since the angular momentum (M v)_φ is constant.
inline Eigen::VectorXd predicted_rotation(const System& system, const Path& path) {
    const Eigen::Vector3d row = system.mass().row(2);
    const Eigen::VectorXd swept =
        row.dot(path.front().q) + row.dot(path.front().v) * path.times().array();
    return (swept - path.positions().leftCols(2) * row.head(2)) / row[2];
}

/// Its springs and ropes are made long enough for one motion.
class Picture {
public:
    Picture(double drum_radius, const Path& path) : a_(drum_radius) {
        const Eigen::Vector3d low = path.positions().colwise().minCoeff();
        const Eigen::Vector3d high = path.positions().colwise().maxCoeff();
        const double slack = std::max(a_, (high - low).head(2).sum() / 8);
        upper_spring_ = 2 * a_ + 1.5 * slack - low[0];
        lower_spring_ = 1.5 * slack - low[1];
        rim_rope_ = 1.5 * a_ + 0.5 * slack - 2 * a_ * low[2];
        drum_rope_ = 2 * a_ + 1.5 * slack + a_ * high[2];
        for (Eigen::Index i = 0; i < path.positions().rows();
             i += 1 + path.positions().rows() / 500) {
            for (const Eigen::Vector2d& point : points(path.positions().row(i))) {
                view.extend(point);
            }
        }
        view.extend(Eigen::Vector2d(2 * a_, view.min().y() - slack / 4));
    }

    /// A positive φ turns the cylinder anticlockwise, which lowers m on the left and raises 2m.
    std::vector<Eigen::Vector2d> points(const Eigen::Vector3d& q) const {
        const Eigen::Vector2d centre(0, -upper_spring_ - q[0]);
        const Eigen::Vector2d spoke = a_ * Eigen::Vector2d(std::cos(q[2]), std::sin(q[2]));
        const Eigen::Vector2d rim = centre - Eigen::Vector2d(2 * a_, 0);
        const Eigen::Vector2d drum = centre + Eigen::Vector2d(a_, 0);
        const Eigen::Vector2d down(0, -1);
        const Eigen::Vector2d knot = rim + (rim_rope_ + 2 * a_ * q[2]) * down;
        return {{0, 0},         centre + 2.2 * -a_ * down,
                centre,         centre + 2 * spoke,
                centre - spoke, rim,
                knot,           knot + (lower_spring_ + q[1]) * down,
                drum,           drum + (drum_rope_ - a_ * q[2]) * down};
    }

    static std::vector<routh::Link> links() {
        using routh::Link;
        return {{Link::support, 0},         {Link::spring, 0, 1, "k1"}, {Link::wheel, 2, 3, "M"},
                {Link::wheel, 2, 4},        {Link::rod, 1, 2},          {Link::rope, 5, 6},
                {Link::spring, 6, 7, "k2"}, {Link::mass, 7, 7, "m"},    {Link::rope, 8, 9},
                {Link::mass, 9, 9, "2m"}};
    }

    Eigen::AlignedBox2d view;

private:
    double a_;
    double upper_spring_;
    double lower_spring_;
    double rim_rope_;
    double drum_rope_;
};

} // namespace pulley
