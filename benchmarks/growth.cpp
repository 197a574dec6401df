// The growth of each step that a user takes, from 100 to 1,000 parts. The target is n^1.2.

#include "growth.hpp"

#include <routh/formats/mechanism_file.hpp>
#include <routh/routh.hpp>

#include <cmath>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace growth {
namespace {

using routh::Expr;

struct Scene {
    routh::Lagrangian<> system;
    routh::State<double> start;
};

Eigen::VectorX<Expr> coordinates_of(const routh::Mechanism<>& parts) {
    return Eigen::Map<const Eigen::VectorX<Expr>>(parts.coordinates().data(), parts.size());
}

/// Displaced, so that every part moves.
Scene plucked(const routh::Lagrangian<>& system) {
    routh::State<double> start = routh::neutral_state(system);
    for (Eigen::Index i = 0; i < system.size(); ++i) {
        start.q[i] = 0.1 * std::sin(static_cast<double>(i));
    }
    return {system, start};
}

Scene springs(int count) {
    routh::Mechanism<> parts(count);
    Expr last = 0;
    for (const Expr& x : parts.coordinates()) {
        parts.add_particle(1, x).add_spring(100, x - last).add_damper(0.1, x - last);
        last = x;
    }
    return plucked(parts.build());
}

/// A bar with a tridiagonal mass matrix, a hardening stiffness and a parameter for each element.
Scene bar_from_function(int count) {
    return plucked(routh::lagrangian(count, [&](const auto& q, const auto& v, const Expr&) {
        Expr sum = v[0] * v[0] / 2 - 50 * q[0] * q[0];
        for (int i = 1; i < count; ++i) {
            const Expr stretch = q[i] - q[i - 1];
            sum += (v[i] * v[i] + v[i] * v[i - 1] + v[i - 1] * v[i - 1]) / 6 -
                   routh::parameter("k" + std::to_string(i), 100) * (cosh(stretch) - 1);
        }
        return sum;
    }));
}

Scene springs_from_text(int count) {
    std::istringstream text("n = " + std::to_string(count) + R"(
coordinate x[1..n]
last = 0
for i in 1..n
    particle(1, x[i])
    spring(100, x[i] - last)
    last = x[i]
end
)");
    return plucked(routh::read_mechanism(text).system);
}

/// Pendulums on one cart, whose row of the mass matrix is full.
Scene cart(int count) {
    routh::Mechanism<> parts(count + 1);
    const auto q = coordinates_of(parts);
    parts.set_gravity({0, -9.81}).add_particle(count, {q[0], 0});
    for (int i = 1; i <= count; ++i) {
        parts.add_particle(1 + 0.1 * (i % 7), {q[0] + sin(q[i]), -cos(q[i])});
    }
    return plucked(parts.build());
}

/// The angle of a rope's or a chain's part below the horizontal.
double droop(int i) {
    return 0.8 + 0.3 * std::sin(i);
}

/// Particles and rods of unit length.
Scene rope(int count) {
    routh::Mechanism<> parts(2 * count);
    const auto q = coordinates_of(parts);
    parts.set_gravity({0, -9.81});
    routh::State<double> start{Eigen::VectorXd(2 * count), Eigen::VectorXd::Zero(2 * count)};
    Eigen::Vector2<Expr> last(0, 0);
    Eigen::Vector2d end(0, 0);
    for (int i = 0; i < count; ++i) {
        const Eigen::Vector2<Expr> next(q[2 * i], q[2 * i + 1]);
        parts.add_particle(1, next).add_rod(last, next, 1);
        last = next;
        start.q[2 * i] = end[0] += std::cos(droop(i));
        start.q[2 * i + 1] = end[1] -= std::sin(droop(i));
    }
    return {parts.build(), start};
}

/// Free planar bodies, pinned end to end.
Scene pinned_links(int count) {
    routh::Mechanism<> parts(3 * count);
    const auto q = coordinates_of(parts);
    parts.set_gravity({0, -9.81});
    routh::State<double> start{Eigen::VectorXd(3 * count), Eigen::VectorXd::Zero(3 * count)};
    Eigen::Vector2<Expr> last(0, 0);
    Eigen::Vector2d end(0, 0);
    for (int i = 0; i < count; ++i) {
        const auto link = routh::Frame<2>({q[3 * i], q[3 * i + 1]}, q[3 * i + 2]);
        parts.add_body(1, 1.0 / 12, link).add_pin(link.point({-0.5, 0}), last);
        last = link.point({0.5, 0});
        const Eigen::Vector2d along(std::cos(droop(i)), -std::sin(droop(i)));
        start.q.segment<3>(3 * i) << end + along / 2, -droop(i);
        end += along;
    }
    return {parts.build(), start};
}

template <class Method>
void run(const Scene& scene, const Method& method) {
    benchmark::DoNotOptimize(
        routh::simulate(scene.system, scene.start, routh::TimeGrid{0, 0.02, 0.002}, method));
}

/// Each use is the system's first, and so includes all that it derives on demand.
const std::vector<std::pair<std::string, void (*)(const Scene&)>> uses{
    {"accelerations",
     [](const Scene& at) { benchmark::DoNotOptimize(routh::accelerations(at.system, at.start)); }},
    {"energy",
     [](const Scene& at) { benchmark::DoNotOptimize(routh::energy(at.system, at.start)); }},
    {"print", [](const Scene& at) { benchmark::DoNotOptimize(routh::equations_text(at.system)); }},
    {"adaptive", [](const Scene& at) { run(at, routh::Adaptive{}); }},
    {"runge_kutta", [](const Scene& at) { run(at, routh::RungeKutta4{}); }},
    {"gauss_legendre", [](const Scene& at) { run(at, routh::GaussLegendre<4>{}); }},
    {"stiff", [](const Scene& at) { run(at, routh::Stiff{1e-6}); }}};

bool add(const std::string& model, Scene (*make)(int),
         void (*sizes)(benchmark::internal::Benchmark*) = tenfold) {
    const auto add_one = [&](const std::string& step, const std::function<Work(int)>& prepare) {
        benchmark::RegisterBenchmark(("growth/" + model + "/" + step).c_str(), measure, prepare)
            ->Apply(sizes);
    };
    add_one("record", [=](int count) { return [=] { make(count); }; });
    for (const auto& entry : uses) {
        add_one(entry.first, [make, use = entry.second](int count) {
            return [use, scene = make(count)] { use(scene); };
        });
    }
    return true;
}

/// A file may have 300 coordinates.
void within_file_limit(benchmark::internal::Benchmark* entry) {
    entry->Args({30, 300})->Iterations(7)->Unit(benchmark::kMillisecond);
}

[[maybe_unused]] const bool is_registered =
    add("springs", springs) && add("function", bar_from_function) &&
    add("text", springs_from_text, within_file_limit) && add("cart", cart) && add("rope", rope) &&
    add("links", pinned_links);

} // namespace
} // namespace growth
