#pragma once

#include <array>

namespace routh::detail {

/// The coefficients of RODAS (Hairer and Wanner, Solving Ordinary Differential Equations II). Stage
/// i solves (I/(γ h) − J) k_i = f(t + time h, x + Σ advance k) + Σ coupling k / h + drift h ∂f/∂t.
struct RosenbrockStage {
    double time;
    double drift;
    std::array<double, 5> advance;
    std::array<double, 5> coupling;
};

inline constexpr double rodas_gamma = 0.25;
// clang-format off
inline constexpr std::array<RosenbrockStage, 6> rodas{{
    {0, 0.25, {}, {}},
    {0.386, -0.1043, {1.544}, {-5.6688}},
    {0.21, 0.1035, {0.9466785280815826, 0.2557011698983284}, {-2.430093356833875, -0.2063599157091915}},
    {0.63, -0.0362, {3.314825187068521, 2.896124015972201, 0.9986419139977817},
     {-0.1073529058151375, -9.594562251023355, -20.47028614809616}},
    {1, 0, {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950},
     {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160}},
    {1, 0, {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1},
     {8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136, -6.058818238834054}},
}};
// clang-format on

} // namespace routh::detail
