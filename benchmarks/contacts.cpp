// The growth of stacks of contacts, whose target is n², and of separate bodies with contacts, whose
// target is n^1.2. Each result is first checked against its closed form.

#include "growth.hpp"

#include <routh/nonlinear.hpp>

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace contacts {
namespace {

using routh::Expr;
using Index = Eigen::Index;

/// A mechanism at the start, and the accelerations that it must have there.
struct Scene {
    routh::Lagrangian<> system;
    routh::State<double> start;
    Eigen::VectorXd accelerations;
};

routh::State<double> at_rest(Index size) {
    return {Eigen::VectorXd::Zero(size), Eigen::VectorXd::Zero(size)};
}

/// Unit masses that rest on each other, with g = 10. If `is_rough` they can slide too, with μ =
/// 1/2. The middle one is pushed by a force in units of the weight that its lower face carries.
Scene column(Index count, bool is_rough, double right, double up) {
    routh::Mechanism<> parts(2 * count);
    routh::State<double> start = at_rest(2 * count);
    Eigen::VectorXd expected = start.v;
    const Index middle = count / 2;
    const auto carried = static_cast<double>(count - middle);
    Eigen::Vector2<Expr> below(0, -1);
    for (Index i = 0; i < count; ++i) {
        const Eigen::Vector2<Expr> block(parts.coordinate(2 * i), parts.coordinate(2 * i + 1));
        parts.add_particle(1, block).add_one_sided(block[1] - below[1] - 1);
        if (is_rough) {
            parts.add_friction(rate(block[0] - below[0]), parts.multiplier(2 * i), {0.5});
        }
        if (i == middle) {
            parts.add_force({10 * carried * right, 10 * carried * up}, block);
        }
        start.q[2 * i + 1] = static_cast<double>(i);
        expected[2 * i] = i >= middle && right > 0.5 ? 10 * right - 5 : 0;
        expected[2 * i + 1] = i >= middle && up > 1 ? 10 * up - 10 : 0;
        below = block;
    }
    return {parts.set_gravity({0, -10}).build(), start, expected};
}

/// Balls in space that rest on each other's tops, with friction in those planes. If `is_dropped`
/// they all fall onto the floor together, and rebound.
Scene balls(Index count, bool is_dropped) {
    routh::Mechanism<> parts(3 * count);
    routh::State<double> start = at_rest(3 * count);
    Eigen::VectorXd expected = start.v;
    routh::Frame<3> surface;
    for (Index i = 0; i < count; ++i) {
        const Eigen::Vector3<Expr> ball(parts.coordinate(3 * i), parts.coordinate(3 * i + 1),
                                        parts.coordinate(3 * i + 2));
        parts.add_particle(1 + 0.1 * static_cast<double>(i % 7), ball);
        parts.add_contact(ball, surface, {.restitution = 0.5, .friction = routh::Friction{0.5}});
        surface = routh::Frame<3>().translated(ball).translated({0, 0, 1});
        start.q[3 * i + 2] = static_cast<double>(i);
        start.v[3 * i + 2] = is_dropped ? -1 : 0;
        expected[3 * i + 2] = is_dropped ? -10 : 0;
    }
    return {parts.set_gravity({0, 0, -10}).build(), start, expected};
}

/// Planar boxes, each on two rough corners, whose frictions are redundant. They rest on each other
/// if `is_stacked`. Otherwise they are on the floor, and every other one slides.
Scene boxes(Index count, bool is_stacked) {
    routh::Mechanism<> parts(3 * count);
    routh::State<double> start = at_rest(3 * count);
    Eigen::VectorXd expected = start.v;
    routh::Frame<2> surface;
    for (Index i = 0; i < count; ++i) {
        const routh::Frame<2> box({parts.coordinate(3 * i), parts.coordinate(3 * i + 1)},
                                  parts.coordinate(3 * i + 2));
        parts.add_body(1, 1.0 / 6, box);
        for (const double x : {-0.5, 0.5}) {
            parts.add_contact(box.point({x, -0.5}), surface, {.friction = routh::Friction{0.5}});
        }
        start.q[3 * i + 1] = 0.5 + (is_stacked ? static_cast<double>(i) : 0);
        if (is_stacked) {
            surface = box.translated({0, 0.5});
        } else if (i % 2 == 0) {
            start.v[3 * i] = 1;
            expected[3 * i] = -5;
        }
    }
    return {parts.set_gravity({0, -10}).build(), start, expected};
}

/// The same with a `share` of the bodies, the last ones, moving down at the start.
Scene struck(Scene scene, Index coordinates, double share) {
    const Index count = scene.start.v.size() / coordinates;
    for (Index i = 0; static_cast<double>(i) < share * static_cast<double>(count); ++i) {
        scene.start.v[coordinates * (count - 1 - i) + 1] = -1;
    }
    return scene;
}

constexpr double duration = 0.02;

template <class Method>
Eigen::VectorXd mean_accelerations(const Scene& scene) {
    const auto path = routh::simulate(scene.system, scene.start,
                                      routh::TimeGrid{0, duration, duration / 2}, Method{});
    return (path.back().v - path.state(1).v) / (duration / 2);
}

Eigen::VectorXd first_accelerations(const Scene& scene) {
    return routh::accelerations(scene.system, scene.start);
}

void require_right(const Scene& scene, Eigen::VectorXd (*use)(const Scene&)) {
    // An impact comes before the accelerations of the closed form.
    const bool is_struck = scene.start.v.minCoeff() < 0;
    if (!(is_struck && use == &first_accelerations) &&
        !((use(scene) - scene.accelerations).norm() < 1e-7)) {
        throw std::logic_error("a scene of contacts has the wrong accelerations");
    }
}

/// The work is repeated on one system, so it leaves out what is derived on first use.
void add(const std::string& name, const std::function<Scene(Index)>& make, int most = 1000) {
    const auto scenes = std::make_shared<std::map<int, Scene>>();
    using Use = std::pair<const char*, Eigen::VectorXd (*)(const Scene&)>;
    for (const auto& [step, use] : {Use{"/accelerations", first_accelerations},
                                    Use{"/runge_kutta", mean_accelerations<routh::RungeKutta4>},
                                    Use{"/adaptive", mean_accelerations<routh::Adaptive>}}) {
        const auto prepare = [scenes, make, use = use](int count) -> growth::Work {
            if (!scenes->contains(count)) {
                scenes->emplace(count, make(count));
            }
            require_right(scenes->at(count), use);
            return [&scene = scenes->at(count), use] { benchmark::DoNotOptimize(use(scene)); };
        };
        benchmark::RegisterBenchmark(("growth/" + name + step).c_str(), growth::measure, prepare)
            ->Args({most / 10, most})
            ->Iterations(2)
            ->Unit(benchmark::kMillisecond);
    }
}

bool add_all() {
    add("stack", [](Index count) { return column(count, false, 0, 0); });
    add("stack_lifted", [](Index count) { return column(count, false, 0, 2); });
    add("stack_struck", [](Index count) { return struck(column(count, true, 0, 0), 2, 0.5); });
    add("stack_rough", [](Index count) { return column(count, true, 0.25, 0); });
    add("stack_sheared", [](Index count) { return column(count, true, 0.75, 0); });
    add("stack_of_balls", [](Index count) { return balls(count, false); });
    add("stack_dropped", [](Index count) { return balls(count, true); });
    add(
        "stack_of_boxes", [](Index count) { return boxes(count, true); }, 200);
    add("separate_boxes", [](Index count) { return boxes(count, false); });
    add("separate_impacts", [](Index count) { return struck(boxes(count, false), 3, 0.1); });
    return true;
}

[[maybe_unused]] const bool is_registered = add_all();

} // namespace
} // namespace contacts
