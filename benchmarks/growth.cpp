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

using Eigen::Index;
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
    for (Index i = 0; i < system.size(); ++i) {
        start.q[i] = 0.1 * std::sin(static_cast<double>(i));
    }
    return {system, start};
}

Scene springs(Index count) {
    routh::Mechanism<> parts(count);
    Expr last = 0;
    for (const Expr& x : parts.coordinates()) {
        parts.add_particle(1, x).add_spring(100, x - last).add_damper(0.1, x - last);
        last = x;
    }
    return plucked(parts.build());
}

/// A bar with a tridiagonal mass matrix, a hardening stiffness and a parameter for each element.
Scene bar_from_function(Index count) {
    return plucked(routh::lagrangian(count, [&](const auto& q, const auto& v, const Expr&) {
        Expr sum = v[0] * v[0] / 2 - 50 * q[0] * q[0];
        for (Index i = 1; i < count; ++i) {
            const Expr stretch = q[i] - q[i - 1];
            sum += (v[i] * v[i] + v[i] * v[i - 1] + v[i - 1] * v[i - 1]) / 6 -
                   routh::parameter("k" + std::to_string(i), 100) * (cosh(stretch) - 1);
        }
        return sum;
    }));
}

Scene springs_from_text(Index count) {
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
Scene cart(Index count) {
    routh::Mechanism<> parts(count + 1);
    const auto q = coordinates_of(parts);
    parts.set_gravity({0, -9.81}).add_particle(static_cast<double>(count), {q[0], 0});
    for (Index i = 1; i <= count; ++i) {
        parts.add_particle(1 + 0.1 * static_cast<double>(i % 7), {q[0] + sin(q[i]), -cos(q[i])});
    }
    return plucked(parts.build());
}

std::string part_name(Index i) {
    return "part" + std::to_string(i);
}

/// The angle of a rope's or a chain's part below the horizontal.
double droop(Index i) {
    return 0.8 + 0.3 * std::sin(static_cast<double>(i));
}

/// The start of a rope of particles at (x, y), on rods of unit length.
routh::State<double> drooping_rope(Index count) {
    routh::State<double> start{Eigen::VectorXd(2 * count), Eigen::VectorXd::Zero(2 * count)};
    Eigen::Vector2d end(0, 0);
    for (Index i = 0; i < count; ++i) {
        start.q[2 * i] = end[0] += std::cos(droop(i));
        start.q[2 * i + 1] = end[1] -= std::sin(droop(i));
    }
    return start;
}

Scene rope(Index count) {
    routh::Mechanism<> parts(2 * count);
    const auto q = coordinates_of(parts);
    parts.set_gravity({0, -9.81});
    Eigen::Vector2<Expr> last(0, 0);
    for (Index i = 0; i < count; ++i) {
        const Eigen::Vector2<Expr> next(q[2 * i], q[2 * i + 1]);
        parts.add_particle(1, next).add_rod(last, next, 1).named(part_name(i));
        last = next;
    }
    return {parts.build(), drooping_rope(count)};
}

Scene rope_from_function(Index count) {
    const auto particles = [&](const auto& q, const auto& v, const Expr&) {
        Expr sum = v.squaredNorm() / 2;
        for (Index i = 0; i < count; ++i) {
            sum -= 9.81 * q[2 * i + 1];
        }
        return sum;
    };
    const auto rods = [&](const auto& q, const Expr&) {
        std::vector<Expr> gaps{q[0] * q[0] + q[1] * q[1] - 1};
        for (Index i = 2; i < 2 * count; i += 2) {
            gaps.push_back(pow(q[i] - q[i - 2], 2) + pow(q[i + 1] - q[i - 1], 2) - 1);
        }
        return Eigen::VectorX<Expr>(Eigen::Map<Eigen::VectorX<Expr>>(gaps.data(), count));
    };
    return {routh::lagrangian(2 * count, particles).with_holonomic(rods), drooping_rope(count)};
}

Scene rope_from_text(Index count) {
    std::istringstream text("n = " + std::to_string(count) + R"(
coordinate q[1..2*n]
gravity([0, -9.81])
last = [0, 0]
for i in 1..n
    start q[2*i - 1] = 0.6*i, q[2*i] = -0.8*i
    particle(1, [q[2*i - 1], q[2*i]])
    rod(last, [q[2*i - 1], q[2*i]], 1)
    last = [q[2*i - 1], q[2*i]]
end
)");
    return {routh::read_mechanism(text).system, drooping_rope(count)};
}

/// Free planar bodies, pinned end to end.
Scene pinned_links(Index count) {
    routh::Mechanism<> parts(3 * count);
    const auto q = coordinates_of(parts);
    parts.set_gravity({0, -9.81});
    routh::State<double> start{Eigen::VectorXd(3 * count), Eigen::VectorXd::Zero(3 * count)};
    Eigen::Vector2<Expr> last(0, 0);
    Eigen::Vector2d end(0, 0);
    for (Index i = 0; i < count; ++i) {
        const auto link = routh::Frame<2>({q[3 * i], q[3 * i + 1]}, q[3 * i + 2]);
        parts.add_body(1, 1.0 / 12, link).add_pin(link.point({-0.5, 0}), last).named(part_name(i));
        last = link.point({0.5, 0});
        const Eigen::Vector2d along(std::cos(droop(i)), -std::sin(droop(i)));
        start.q.segment<3>(3 * i) << end + along / 2, -droop(i);
        end += along;
    }
    return {parts.build(), start};
}

/// Bodies on free joints in space, pinned end to end and held out level.
Scene spatial_links(Index count) {
    routh::Mechanism<> parts;
    parts.set_gravity({0, 0, -9.81});
    Eigen::Vector3<Expr> last(0, 0, 0);
    for (Index i = 0; i < count; ++i) {
        const auto link = parts.free_joint("link" + std::to_string(i), routh::Frame<3>());
        parts.add_body(1, {0.01, 0.08, 0.09}, link)
            .add_pin(link.point({-0.5, 0, 0}), last)
            .named(part_name(i));
        last = link.point({0.5, 0, 0});
    }
    const routh::Lagrangian<> system = parts.build();
    routh::State<double> start = routh::neutral_state(system);
    for (Index i = 0; i < count; ++i) {
        start.q[7 * i] = static_cast<double>(i) + 0.5;
    }
    return {system, start};
}

/// The planar links again, each on a revolute joint.
Scene jointed_links(Index count) {
    routh::Mechanism<> parts;
    parts.set_gravity({0, -9.81});
    routh::Frame<2> end;
    for (Index i = 0; i < count; ++i) {
        const auto link = parts.revolute_joint(part_name(i), end);
        parts.add_body(1, 1.0 / 12, link.translated({0.5, 0}));
        end = link.translated({1, 0});
    }
    return plucked(parts.build());
}

template <class Method>
void run(const Scene& scene, const Method& method) {
    benchmark::DoNotOptimize(
        routh::simulate(scene.system, scene.start, routh::TimeGrid{0, 0.02, 0.002}, method));
}

void make_consistent(const Scene& scene) {
    routh::State<double> guess = scene.start;
    for (Index i = 0; i < guess.q.size(); ++i) {
        guess.q[i] += 0.01 * std::sin(static_cast<double>(i));
        guess.v[i] += std::cos(static_cast<double>(i));
    }
    benchmark::DoNotOptimize(routh::consistent_state(scene.system, guess));
}

void find_reaction(const Scene& scene) {
    benchmark::DoNotOptimize(routh::reaction(scene.system, part_name(0))(scene.start));
}

/// Each use is the system's first, and so includes all that it derives on demand.
using Uses = std::vector<std::pair<std::string, void (*)(const Scene&)>>;

const Uses of_constraints{{"consistent_state", make_consistent},
                          {"multipliers", [](const Scene& at) {
                               benchmark::DoNotOptimize(routh::multipliers(at.system, at.start));
                           }}};

const Uses of_named_parts{of_constraints[0], of_constraints[1], {"reaction", find_reaction}};

const Uses of_explicit_steps{
    {"accelerations",
     [](const Scene& at) { benchmark::DoNotOptimize(routh::accelerations(at.system, at.start)); }},
    {"energy",
     [](const Scene& at) { benchmark::DoNotOptimize(routh::energy(at.system, at.start)); }},
    {"adaptive", [](const Scene& at) { run(at, routh::Adaptive{}); }},
    {"runge_kutta", [](const Scene& at) { run(at, routh::RungeKutta4{}); }}};

const Uses of_whole_equations{
    {"print", [](const Scene& at) { benchmark::DoNotOptimize(routh::equations_text(at.system)); }},
    {"gauss_legendre", [](const Scene& at) { run(at, routh::GaussLegendre<4>{}); }},
    {"stiff", [](const Scene& at) { run(at, routh::Stiff{1e-6}); }}};

/// From a tenth of `most` parts to that many.
void add(const std::string& model, Scene (*make)(Index), const std::vector<Uses>& lists,
         int most = 1000) {
    const auto add_one = [&](const std::string& step, const std::function<Work(int)>& prepare) {
        benchmark::RegisterBenchmark(("growth/" + model + "/" + step).c_str(), measure, prepare)
            ->Args({most / 10, most})
            ->Iterations(3)
            ->Unit(benchmark::kMillisecond);
    };
    add_one("record", [=](int count) { return [=] { make(count); }; });
    for (const Uses& uses : lists) {
        for (const auto& entry : uses) {
            add_one(entry.first, [make, use = entry.second](int count) {
                return [use, scene = make(count)] { use(scene); };
            });
        }
    }
}

bool add_all() {
    add("springs", springs, {of_explicit_steps, of_whole_equations});
    add("bar_function", bar_from_function, {of_explicit_steps, of_whole_equations});
    add("cart", cart, {of_explicit_steps, of_whole_equations});
    add("rope", rope, {of_explicit_steps, of_whole_equations, of_named_parts});
    add("rope_function", rope_from_function,
        {of_explicit_steps, of_whole_equations, of_constraints});
    add("links", pinned_links, {of_explicit_steps, of_whole_equations, of_named_parts});
    add("spatial_links", spatial_links, {of_explicit_steps, of_whole_equations, of_named_parts});
    add("jointed_links", jointed_links, {of_explicit_steps, {of_named_parts[2]}});
    // Its mass matrix is full.
    add("jointed_links_whole", jointed_links, {of_whole_equations}, 100);
    // A file may have 300 coordinates.
    add("springs_text", springs_from_text, {of_explicit_steps, of_whole_equations}, 300);
    add("rope_text", rope_from_text, {of_explicit_steps, of_whole_equations, of_constraints}, 150);
    return true;
}

[[maybe_unused]] const bool is_registered = add_all();

} // namespace
} // namespace growth
