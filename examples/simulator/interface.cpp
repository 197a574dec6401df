// All that the page knows of mechanics, as plain C functions for WebAssembly to export.

#include "../stepped_pulley/picture.hpp"

#include <routh/io/plots.hpp>
#include <routh/io/svg.hpp>
#include <routh/linear/energy.hpp>
#include <routh/linear/equilibrium.hpp>
#include <routh/linear/exact.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/models/stepped_pulley.hpp>

#include <algorithm>
#include <exception>
#include <map>
#include <optional>
#include <string>

namespace {

using Arrays = std::map<std::string, Eigen::VectorXd>;

struct Shown {
    pulley::System system;
    routh::State<double, 3> start;
    pulley::Picture picture;
};

// What is handed to the page lasts until the next call.
Arrays arrays;
std::string svg;
std::optional<Shown> shown;

/// Twenty samples in the shortest period, but no more than 20,000 in all.
double plotting_step(double duration, double hertz) {
    return std::max(duration / 20'000, std::min({0.02, duration / 500, 0.05 / hertz}));
}

Arrays results_of(const pulley::System& system, const routh::State<double, 3>& start,
                  double duration, double step, const pulley::Path& fine) {
    Arrays found;
    found["hertz"] = routh::normal_modes(system).frequencies_hz();
    found["mass"] = system.mass().reshaped();
    found["stiffness"] = system.stiffness().diagonal();
    found["force"] = system.force();
    found["minimum"] = fine.positions().colwise().minCoeff();
    found["maximum"] = fine.positions().colwise().maxCoeff();
    try {
        found["rest"] = routh::equilibrium(system);
    } catch (const routh::Error&) {
        found["rest"] = {};
    }

    const auto path = routh::simulate(
        system, start,
        routh::TimeGrid{0, duration, step > 0 ? step : plotting_step(duration, found["hertz"][2])});
    found["time"] = path.times();
    found["x1"] = path.positions().col(0);
    found["x2"] = path.positions().col(1);
    found["phi"] = path.positions().col(2);
    found["predicted"] = pulley::predicted_rotation(system, path);
    for (const routh::Curve& curve : routh::energy_plot(system, path).curves) {
        found[curve.name] = curve.y;
    }

    const auto tenths = routh::simulate(system, start, routh::TimeGrid{0, duration, 0.1});
    Eigen::MatrixXd table(tenths.size(), 7);
    table << tenths.times(), tenths.positions(), tenths.velocities();
    found["table"] = table.transpose().reshaped();
    return found;
}

} // namespace

extern "C" {

/// Returns 1 if the arrays now hold the run's results, and 0 if the values are too far apart for
/// a double. The page has checked their ranges. With a step of 0 the plots get one that suits them.
int pulley_run(double cylinder_mass, double m, double a, double k1, double k2, double g, double x1,
               double x2, double phi, double duration, int velocity_fixed, int gravity_fixed,
               double step, int is_shown) {
    try {
        const pulley::System system = routh::stepped_pulley<double>(
            {cylinder_mass, m, a, k1, k2, g},
            routh::pulley_variant(velocity_fixed != 0, gravity_fixed != 0));
        const routh::State start{Eigen::Vector3d(x1, x2, phi), Eigen::Vector3d::Zero()};
        const auto fine = routh::simulate(system, start, routh::TimeGrid{0, duration, 0.002});
        arrays = results_of(system, start, duration, step, fine);
        if (is_shown != 0) {
            shown.emplace(Shown{system, start, {a, fine}});
        }
        return 1;
    } catch (const std::exception&) {
        return 0;
    }
}

/// Puts the parameters of one of the paper's cases into the array "case".
void pulley_case(int number) {
    const auto [cylinder_mass, m, a, k1, k2, g] = routh::pulley_case(number);
    arrays["case"] = Eigen::Vector<double, 6>{{cylinder_mass, m, a, k1, k2, g}};
}

const double* pulley_array(const char* name) {
    return arrays[name].data();
}

int pulley_array_size(const char* name) {
    return static_cast<int>(arrays[name].size());
}

/// Returns 0 if the picture of the last run that was shown has its wheel enlarged.
int pulley_is_to_scale() {
    return shown && shown->picture.is_to_scale() ? 1 : 0;
}

/// The last run that was shown, at a time, as SVG; nothing if it is too large to draw.
const char* pulley_picture(double time) {
    try {
        const auto& [system, start, picture] = shown.value();
        const auto path =
            routh::simulate(system, start, routh::TimeGrid{0, time, std::max(time, 1.0)});
        routh::Animation still = routh::animation(
            path, [](const auto& state, double /*t*/) { return shown->picture.points(state.q); },
            pulley::Picture::links());
        // Only the last frame is wanted.
        still.times = {still.times.back()};
        still.frames = {still.frames.back()};
        still.title.clear();
        still.view = picture.view;
        svg = routh::to_svg(still);
    } catch (const std::exception&) {
        svg.clear();
    }
    return svg.c_str();
}

} // extern "C"
