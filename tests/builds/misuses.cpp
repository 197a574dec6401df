// With MISUSE each statement that is marked "refused" must give one error, with those words in it,
// and nothing else may give any. one_error_each.cmake checks that.

#include <routh/routh.hpp>

#include <iostream>

int main() {
    routh::Mechanism parts{"x", "y"};
    const auto [x, y] = parts.coordinates();
    const auto recorded = parts.add_particle(1, {x, y}).build();
    const routh::LinearLagrangian linear{Eigen::Matrix2d::Identity(), Eigen::Matrix2d::Identity()};
    const routh::State start{Eigen::Vector2d(1, 0), Eigen::Vector2d(0, 1)};
    const routh::TimeGrid grid{0, 1, 0.1};
    const routh::Event event{.when = [](const auto& state, double) { return state.q[0]; }};
    std::cout << routh::simulate(recorded, start, grid, event).size()
              << routh::simulate(linear, start, grid).size();
#ifdef MISUSE
    // refused: routh::select
    if (x > 0) {
        return 1;
    }
    // refused: write a - b
    const routh::Event below{.when = [](const auto& state, double) { return state.q[0] < 0; }};

    // refused: call .build(), once however many verbs meet the same parts
    std::cout << routh::equations_text(parts) << routh::simulate(parts, start, grid).back().q
              << routh::normal_modes(routh::linearize(parts, {0, 0})).frequencies_hz();
    routh::write_csv(std::cout, parts, routh::simulate(recorded, start, grid));
    // refused: call .build()
    std::cout << routh::normal_modes(routh::Assembly{"x"}).shapes();
    // refused: call .build()
    routh::stability(routh::Mechanism<>(2), {0, 0}, {});

    // refused: Exact is for a LinearLagrangian, once with and without events
    std::cout << routh::simulate(recorded, start, grid, routh::Exact{}).size()
              << routh::simulate(recorded, start, grid, event, routh::Exact{}).size();
    // refused: Stiff needs the exact derivatives
    std::cout << routh::simulate(linear, start, grid, routh::Stiff{}).size();
    // refused: an ExactStepper is for a LinearLagrangian
    std::cout << routh::simulate(recorded, start, grid, routh::ExactStepper(linear)).size();
    // refused: give the stepper the system's scalar
    std::cout << routh::simulate(linear, start, grid, routh::GaussLegendre<4, float>{}).size();
#endif
}
