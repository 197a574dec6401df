#include "pictures.hpp"

#include "../../routh/answers/close_up.hpp"

#include <routh/drawing/detail/draw.ipp>
#include <routh/drawing/drawing.hpp>
#include <routh/io/branch_plots.hpp>
#include <routh/io/detail/svg/svg_animation.hpp>
#include <routh/io/detail/svg/svg_plot.hpp>

#include <optional>
#include <string>

// Emscripten's own copy is compiled without inlining, and would take most of a picture's time. The
// linker prefers this one.
template class std::basic_string<char>;

namespace workbench {
namespace {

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
        if (std::string(error.what()) != routh::detail::sketch::no_parts) {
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
    const std::optional<routh::Animation> found = answers::close_up_animation(system, path);
    return found ? picture_by([&] { return *found; }) : Json();
}

Json mode_picture(const routh::Lagrangian<>& system, const answers::Displacement& displaced) {
    return picture_by([&] { return answers::mode_animation(system, displaced); });
}

std::string response_chart(const routh::OrbitBranch& branch, Eigen::Index coordinate) {
    routh::Plot plot = routh::response_plot(branch, coordinate);
    plot.title.clear();
    return routh::detail::markup_of(plot, routh::detail::Medium::page);
}

} // namespace workbench
