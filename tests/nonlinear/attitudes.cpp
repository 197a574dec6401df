#include "support/bodies.hpp"

using namespace test;

TEST_CASE("a free body flips as the elliptic functions say") {
    // Jacobi's elliptic functions and a quadrature for the precession.
    const Nonlinear body = free_body({2, 3, 4});
    const Path path = routh::simulate(body, spinning({0.01, 2, 0.01}), Grid{0, 50, 5},
                                      routh::Adaptive{.tolerance = 1e-13});
    CHECK(gap(spin_at(path.state(2)), column({-1.630631685, 0.6744284564, 1.153052404})) < 1e-8);
    CHECK(gap(spin_at(path.back()), column({-0.5729201428, -1.887454197, 0.4051774241})) < 1e-7);
    CHECK(gap(rotation_at(path.back()), Matrix{{-0.4867480155, -0.151284903, -0.8603425176},
                                               {-0.1836574359, -0.9451526892, 0.2701043138},
                                               {-0.854017749, 0.2894810395, 0.4322665985}}) < 1e-7);
}

TEST_CASE("a heavy top passes through the upright by every method, and stays normalised") {
    // The elliptic closed form of cos(theta), with quadratures for the other angles.
    const Matrix rotation{{0.9670465518, -0.192232722, -0.166935758},
                          {0.1693958536, 0.9752950473, -0.1417907457},
                          {0.190068439, 0.1088400265, 0.9757191384}};
    const auto check = [&](const auto& method) {
        const Path path =
            routh::simulate(heavy_top(), spinning({5, 0, 100}), Grid{0, 0.5, 0.1}, method);
        CHECK(gap(spin_at(path.back()), column({1.024509242, 5.647142865, 100})) < 1e-6);
        CHECK(gap(rotation_at(path.back()), rotation) < 1e-7);
        CHECK(gap(path.positions().rowwise().norm(), Vector::Ones(6)) < 1e-15);
    };
    check(routh::Adaptive{});
    check(routh::RungeKutta4{.max_step = 1e-4});
    check(routh::Stepping{routh::GaussLegendre<6>{}, 2e-3});
    check(routh::Stiff{1e-10});
}
