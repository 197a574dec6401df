#include "support/bodies.hpp"

#include <algorithm>
#include <complex>

namespace test {
namespace {

TEST_CASE("the benchmark bicycle, from joints and rolling discs, has its published poles") {
    // Meijaard, Papadopoulos, Ruina and Schwab (2007), with z up and the origin at the rear
    // contact.
    routh::Mechanism<> parts;
    const Space rear = parts.free_joint("rear", Space{});
    const Space fork = parts
                           .revolute_joint("steer", rear.translated({1.1, 0, 0}),
                                           {-std::sin(pi / 10), 0, std::cos(pi / 10)})
                           .translated({-1.1, 0, 0});
    const Space back = parts.revolute_joint("back", rear.translated({0, 0, 0.3}), {0, 1, 0});
    const Space front = parts.revolute_joint("front", fork.translated({1.02, 0, 0.35}), {0, 1, 0});
    parts.add_body(85, Matrix{{9.2, 0, -2.4}, {0, 11, 0}, {-2.4, 0, 2.8}},
                   rear.translated({0.3, 0, 0.9}));
    parts.add_body(4, Matrix{{0.05892, 0, 0.00756}, {0, 0.06, 0}, {0.00756, 0, 0.00708}},
                   fork.translated({0.9, 0, 0.7}));
    parts.add_body(2, {0.0603, 0.12, 0.0603}, back).add_rolling_disc(back, 0.3, {0, 1, 0});
    parts.add_body(3, {0.1405, 0.28, 0.1405}, front).add_rolling_disc(front, 0.35, {0, 1, 0});
    const Nonlinear bicycle = parts.set_gravity({0, 0, -9.81}).build();

    const auto check = [&](double speed, const std::vector<std::complex<double>>& published) {
        State riding = routh::neutral_state(bicycle);
        riding.v[0] = speed;
        riding.v.tail(2) << speed / 0.3, speed / 0.35;
        const auto poles = routh::poles(routh::linearize(bicycle, riding));
        for (const std::complex<double>& pole : published) {
            CHECK(std::any_of(poles.begin(), poles.end(),
                              [&](auto own) { return std::abs(own - pole) < 1e-11; }));
        }
        // The others are those of the place, the heading, the speed and the rolling constraints.
        CHECK(std::count_if(poles.begin(), poles.end(),
                            [](auto own) { return std::abs(own) > 1e-6; }) == 4);
    };
    check(0, {3.13164324790656, -3.13164324790656, 5.53094371765393, -5.53094371765393});
    check(1, {{3.52696170990070, 0.8077402751993}, -3.13423125066578, -7.11008014637442});
    check(5, {{-0.77534188219585, 4.46486771378823}, -0.32286642900409, -14.07838969279820});
}

} // namespace
} // namespace test
