#pragma once

// The animation of a mode, at an amplitude that suits the mechanism's size.

#include <routh/drawing/detail/draw.hpp>
#include <routh/drawing/detail/shapes/scene_maker.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <numbers>
#include <vector>

namespace answers {

namespace sketch = routh::detail::sketch;

/// A mode's positions at an amplitude and a phase (rad).
using Displacement = std::function<Eigen::VectorXd(double amplitude, double phase)>;

/// A mode at even steps through one period (s), with both ends.
class ModeCycle {
public:
    ModeCycle(const Displacement& displaced, double amplitude, std::size_t steps,
              double period = 2) {
        const std::size_t count = steps + 1;
        for (std::size_t k = 0; k < count; ++k) {
            const double share = static_cast<double>(k) / static_cast<double>(steps);
            times_.push_back(share * period);
            const Eigen::VectorXd q = displaced(amplitude, 2 * std::numbers::pi * share);
            positions_.resize(count * static_cast<std::size_t>(q.size()));
            for (Eigen::Index i = 0; i < q.size(); ++i) {
                positions_[k + count * static_cast<std::size_t>(i)] = q[i];
            }
        }
    }

    sketch::Samples samples() const {
        return {positions_.data(), std::ssize(times_), times_.data(), times_.size()};
    }

private:
    std::vector<double> positions_;
    std::vector<double> times_;
};

/// The shapes at each quarter of the period.
inline sketch::Scene scene_of(const routh::Lagrangian<>& system, const Displacement& displaced,
                              double amplitude) {
    const ModeCycle period(displaced, amplitude, 4);
    return sketch::SceneMaker<>(routh::detail::dynamics_of(system), period.samples(), {0, 1, 2, 3})
        .scene({}, false);
}

/// How far a shape swings between two opposite phases, over what looks right: 0.3 of the scene's
/// size, and a turn of 0.7 rad.
inline double swing_of(sketch::Form form, const sketch::Placement& one,
                       const sketch::Placement& other, double size) {
    double swing = 0;
    const auto include = [&swing](const auto& a, const auto& b, double right) {
        swing = right > 0 ? std::max(swing, (a - b).norm() / right) : swing;
    };
    for (std::size_t i = 0; i < one.points.size(); ++i) {
        include(one.points[i], other.points[i], 0.3 * size);
    }
    for (std::size_t i = 0; i < one.axes.size(); ++i) {
        include(one.axes[i], other.axes[i], 0.7 * one.axes[i].norm());
    }
    if (form == sketch::Form::link) {
        const auto link = one.points[1] - one.points[0];
        include(link, other.points[1] - other.points[0], 0.7 * link.norm());
    }
    return swing;
}

/// The coordinates may have any units, so the amplitude is found from the shapes' motion.
inline double amplitude_for(const routh::Lagrangian<>& system, const Displacement& displaced) {
    const double size = sketch::size_of(scene_of(system, displaced, 0));
    double amplitude = 1e-3;
    for (int trial = 0; trial < 8; ++trial) {
        double swing = 0;
        for (const sketch::Shape& shape : scene_of(system, displaced, amplitude).shapes) {
            const std::vector<sketch::Placement>& at = shape.placements;
            swing = std::max({swing, swing_of(shape.form, at[0], at[2], size),
                              swing_of(shape.form, at[1], at[3], size)});
        }
        if (swing < 1e-12) {
            return 0.3; // nothing that is drawn moves, or the mechanism is one point
        }
        amplitude /= swing;
        if (swing > 0.7 && swing < 1.3) {
            break;
        }
    }
    return amplitude;
}

/// One period (s), played in 2 s, at an amplitude that is plain to see and still looks small.
/// Throws `routh::Error` if no part has a position.
inline routh::Animation mode_animation(const routh::Lagrangian<>& system,
                                       const Displacement& displaced, double period = 2) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    const routh::DrawingOptions options{.playing_time = 2, .shows_names = false};
    sketch::draw(dynamics, ModeCycle(displaced, 0, 1).samples(), options); // refuses if no parts
    const ModeCycle cycle(displaced, amplitude_for(system, displaced), 48, period);
    return sketch::draw(dynamics, cycle.samples(), options);
}

} // namespace answers
