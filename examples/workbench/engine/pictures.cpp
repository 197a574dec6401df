#include "pictures.hpp"

#include "close_up.hpp"

#include <routh/drawing/detail/draw.ipp>
#include <routh/drawing/drawing.hpp>
#include <routh/io/detail/svg/svg_animation.hpp>

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <string>

// Emscripten's own copy is compiled without inlining, and would take most of a picture's time. The
// linker prefers this one.
template class std::basic_string<char>;

namespace workbench {
namespace {

/// A mode at even steps through one period of 2 s, with both ends.
class Period {
public:
    Period(const Displacement& displaced, double amplitude, std::size_t steps) {
        const std::size_t count = steps + 1;
        for (std::size_t k = 0; k < count; ++k) {
            times_.push_back(2 * static_cast<double>(k) / static_cast<double>(steps));
            const Eigen::VectorXd q = displaced(amplitude, std::numbers::pi * times_.back());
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
sketch::Scene scene_of(const routh::Lagrangian<>& system, const Displacement& displaced,
                       double amplitude) {
    const Period period(displaced, amplitude, 4);
    return sketch::SceneMaker<>(routh::detail::dynamics_of(system), period.samples(), {0, 1, 2, 3})
        .scene({}, false);
}

/// How far a shape swings between two opposite phases, over what looks right: 0.3 of the scene's
/// size, and a turn of 0.7 rad.
double swing_of(sketch::Form form, const sketch::Placement& one, const sketch::Placement& other,
                double size) {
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
double amplitude_for(const routh::Lagrangian<>& system, const Displacement& displaced) {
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

template <class Draw>
Json picture_by(const Draw& draw) {
    try {
        routh::Animation animation = draw();
        animation.title.clear();
        const routh::detail::Picture& picture = animation.picture.value();
        return Json::object({{"svg", routh::detail::svg_of(animation)},
                             {"playingTime", picture.playing_time},
                             {"lastTime", picture.last_time}});
    } catch (const routh::Error& error) {
        if (std::string(error.what()) != sketch::no_parts) {
            throw;
        }
        return {};
    }
}

} // namespace

Json motion_picture(const routh::Lagrangian<>& system, const routh::Trajectory<double>& path,
                    const std::vector<routh::Components>& traces) {
    return picture_by([&] { return routh::animation(system, path, {.traces = traces}); });
}

Json close_up_picture(const routh::Lagrangian<>& system, const routh::Trajectory<double>& path) {
    const Eigen::VectorXd times = path.times();
    const auto scene_with = [&](std::size_t frames) {
        const sketch::Samples samples{path.positions().data(), path.positions().outerStride(),
                                      times.data(), path.size()};
        return sketch::SceneMaker<>(routh::detail::dynamics_of(system), samples,
                                    sketch::evenly_chosen(path.size(), frames))
            .scene({}, false);
    };
    if (!needs_close_up(scene_with(30))) {
        return {};
    }
    const sketch::Scene scene = close_up(scene_with(601));
    return picture_by([&] {
        return routh::Animation{.title = "",
                                .picture = sketch::PictureWriter<>(scene, {}, 10).picture(true)};
    });
}

Json mode_picture(const routh::Lagrangian<>& system, const Displacement& displaced) {
    return picture_by([&] {
        const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
        const routh::DrawingOptions options{.shows_names = false};
        sketch::draw(dynamics, Period(displaced, 0, 1).samples(), options); // refuses if no parts
        const Period period(displaced, amplitude_for(system, displaced), 48);
        return sketch::draw(dynamics, period.samples(), options);
    });
}

} // namespace workbench
