#pragma once

// The pulley's geometry and its momentum's prediction, for the program's page and the simulator.

#include <routh/core/trajectory.hpp>
#include <routh/io/figures.hpp>
#include <routh/linear/linear_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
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

/// The mechanism along one motion, in units that become pixels. The wheel, the springs and the
/// ropes have a legible size whatever the parameters, and the travels share the rest of the height.
class Picture {
public:
    Picture(double drum_radius, const Path& path)
        : a_(drum_radius), least_(path.positions().colwise().minCoeff()),
          most_turn_(path.positions().col(2).maxCoeff()) {
        // The farthest that either mass gets from where all that carries it is shortest, in m.
        double travel = 0;
        for (Eigen::Index i = 0; i < path.positions().rows(); ++i) {
            const auto [upper, lower, rim, drum] = extensions(path.positions().row(i));
            travel = std::max(travel, upper + std::max(rim + lower, drum));
        }
        // At their shortest, the parts from the support down to m take 4 drum radii beside these.
        const double room = height - upper_spring - hanger - lower_spring;
        const double true_radius = room / (4 + travel / a_);
        is_to_scale_ = true_radius >= least_radius;
        radius_ = std::clamp(true_radius, least_radius, 30.0);
        zoom_ = is_to_scale_ ? radius_ / a_ : (room - 4 * radius_) / travel;
        slack_ = (room - 4 * radius_ - zoom_ * travel) / 3;
        view = {Eigen::Vector2d(-2 * radius_, -height), Eigen::Vector2d(2 * radius_, 0)};
    }

    /// Otherwise the wheel is drawn larger than the travels' scale would have it.
    bool is_to_scale() const { return is_to_scale_; }

    /// A positive φ turns the cylinder anticlockwise, which lowers m on the left and raises 2m.
    std::vector<Eigen::Vector2d> points(const Eigen::Vector3d& q) const {
        const auto [upper, lower, rim, drum] = extensions(q);
        const auto length = [this](double shortest, double extension) {
            return shortest + slack_ + zoom_ * extension;
        };
        const double r = radius_;
        const double hook = -length(upper_spring, upper);
        const double axle = hook - hanger - 2 * r;
        const double knot = axle - length(2 * r, rim);
        const double cosine = r * std::cos(q[2]);
        const double sine = r * std::sin(q[2]);
        return {{0, 0},
                {0, hook},
                {0, axle},
                {2 * cosine, axle + 2 * sine},
                {-cosine, axle - sine},
                {-2 * r, axle},
                {-2 * r, knot},
                {-2 * r, knot - length(lower_spring, lower)},
                {r, axle},
                {r, axle - length(2 * r + 20, drum)}};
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
    static constexpr double height = 420;
    static constexpr double least_radius = 18;
    static constexpr double hanger = 8;
    // The springs' shortest lengths.
    static constexpr double upper_spring = 36;
    static constexpr double lower_spring = 48;

    /// By how much k1, k2, the rim's rope and the drum's are longer than at their shortest, in m.
    std::array<double, 4> extensions(const Eigen::Vector3d& q) const {
        return {q[0] - least_[0], q[1] - least_[1], 2 * a_ * (q[2] - least_[2]),
                a_ * (most_turn_ - q[2])};
    }

    double a_;
    Eigen::Vector3d least_;
    double most_turn_;
    bool is_to_scale_;
    /// The drum's.
    double radius_;
    /// Units of the picture for each metre of travel.
    double zoom_;
    /// What a small motion leaves of the height, for each spring and rope.
    double slack_;
};

} // namespace pulley
