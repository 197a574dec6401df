#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <array>
#include <complex>

namespace test {
namespace {

using routh::Verdict;

State rotation(double alpha, double phi, double omega, double apart = 0) {
    return {column({alpha, apart, phi, 0, 0}), column({0, omega, 0, omega, 0})};
}

TEST_CASE("the body on a string has its six reference rotations") {
    // From the two equations of balance and the rotating frame's equations, solved apart from
    // routh.
    struct Case {
        routh::BodyOnStringParameters body;
        double omega, apart, alpha, phi;
        Eigen::Vector3d hessian;
        std::array<std::complex<double>, 3> poles;
        Verdict verdict;
    };
    const routh::BodyOnStringParameters prolate;
    const routh::BodyOnStringParameters oblate{1, 0.5, 0.1, 0.01, 0.018, 9.81};
    const std::vector<Case> cases{
        {prolate,
         4,
         0,
         0.5423496514379915,
         0.5908376987173635,
         {0.4600397742, 1.0234150171, 3.5246146563},
         {{{0.0, 7.069259575}, {0.0, 10.070690094}, {0.0, 15.979158377}}},
         Verdict::stable},
        {prolate,
         8,
         0,
         1.3503190100892646,
         1.37112349144761,
         {6.1209961553, 9.7467194937, 21.669678997},
         {{{0.0, 8.517473258}, {0.0, 24.592335919}, {0.0, 27.712364343}}},
         Verdict::stable},
        {prolate,
         20,
         pi,
         0.40061680713933756,
         1.1758878127583632,
         {-81.8631688426, -14.3987928588, 4.2423685253},
         {{{0.0, 12.448447987}, {0.0, 14.912726899}, {0.0, 23.686764959}}},
         Verdict::linearly_stable},
        {oblate,
         5,
         0,
         0.8489381289610431,
         0.7815312561376011,
         {0.6608541667, 1.2568084772, 4.7941041563},
         {{{0.0, 7.494158414}, {0.0, 13.672917695}, {0.0, 14.555543793}}},
         Verdict::stable},
        {oblate,
         12,
         pi,
         0.164273101354341,
         2.3595253255973936,
         {-30.9290209613, -0.8298078059, -0.6639729318},
         {{{-1.277338858, 6.911319248}, {0.0, 16.492702593}, {1.277338858, 6.911319248}}},
         Verdict::unstable},
        {prolate,
         8,
         pi,
         1.0607419126821307,
         2.1943333909392093,
         {-4.860334153, -4.5343252419, 6.532869112},
         {{{-10.834866549, 4.316332217}, {0.0, 10.036134911}, {10.834866549, 4.316332217}}},
         Verdict::unstable},
    };
    for (const Case& one : cases) {
        CAPTURE(one.alpha);
        const Nonlinear system = routh::body_on_string(one.body);
        const State steady = routh::steady_motion(
            system, rotation(one.alpha + 0.03, one.phi - 0.03, one.omega, one.apart));
        CHECK(gap(steady, rotation(one.alpha, one.phi, one.omega, one.apart)) < 1e-12);
        const routh::Stability<> report = routh::stability(system, steady);
        CHECK(report.verdict == one.verdict);
        CHECK((report.instability == routh::Instability::flutter) ==
              (one.verdict == Verdict::unstable));
        CHECK(gap(routh::normal_modes(System(unit_matrix(3), report.hessian))
                      .squared_angular_frequencies(),
                  one.hessian) < 1e-9);
        CHECK(std::count(report.poles.begin(), report.poles.end(), 0.0) == 4);
        for (const auto& poles : {report.poles, routh::poles(routh::linearize(system, steady))}) {
            for (const std::complex<double>& pole : one.poles) {
                CHECK(std::count_if(poles.begin(), poles.end(), [&](auto found) {
                          return std::abs(found - pole) < 1e-9;
                      }) == 1);
            }
        }
        CHECK(report.drifting == std::vector<std::string>{"beta", "psi", "theta"});
        CHECK(report.covers[1] == "beta - psi");
        CHECK(
            gap(routh::steady_motion_with_momenta(system, steady.q + column({0.01, 0, 0.01, 0, 0}),
                                                  routh::conserved_momenta(system, steady)),
                steady) < 1e-10);
    }
}

TEST_CASE("Temchenko's theorem: every rotation with both on the same side is stable") {
    Random random(1957);
    const auto share = [&random] { return 0.5 + 0.49 * random.number(); };
    for (int found = 0; found < (is_slow_build ? 2 : 150);) {
        // The two equations of balance give ω and A − C for chosen angles.
        const double alpha = share() * pi / 2;
        const double phi = share() * pi / 2;
        routh::BodyOnStringParameters body{5 * share(), 2 * share(), share(), 0, share(), 9.81};
        const double a = body.knot_distance;
        const double radius = body.string_length * std::sin(alpha) + a * std::sin(phi);
        const double square = 9.81 * std::tan(alpha) / radius;
        body.transverse_inertia =
            body.axial_inertia +
            body.mass * a * (9.81 / (square * std::cos(phi)) - radius / std::sin(phi));
        if (2 * body.transverse_inertia > body.axial_inertia) {
            CAPTURE(found);
            CHECK(routh::stability(routh::body_on_string(body),
                                   rotation(alpha, phi, std::sqrt(square)))
                      .verdict == Verdict::stable);
            ++found;
        }
    }
}

TEST_CASE("the vertical is singular in the paper's angles, and regular in the others" *
          doctest::skip(is_slow_build)) {
    CHECK_REFUSED("coordinates are singular",
                  routh::stability(routh::body_on_string(), rotation(0, 0, 2)));
    CHECK_REFUSED("coordinates are singular",
                  routh::linearize(routh::body_on_string(), rotation(0, 0, 2)));
    // (g − ω² l)(M g a − ω² (M a² + A − C)) = ω⁴ M a² l.
    const double sum = 9.81 * (0.055 + 0.1);
    const double threshold =
        std::sqrt((sum - std::sqrt(sum * sum - 4 * 0.0075 * 9.81 * 1.962)) / 0.015);
    const routh::Branch vertical = routh::follow_equilibrium(routh::body_on_string_near_vertical(),
                                                             Vector::Zero(5), "omega", {1, 5, 2});
    REQUIRE(vertical.changes.size() == 1);
    CHECK(gap(vertical.changes[0].value, threshold) < 1e-11);
    const routh::Branch inclined = routh::follow_rate(
        routh::body_on_string(), rotation(1.3, 1.3, 0).q, column({0, 1, 0, 1, 0}), {8, 4, 2});
    CHECK(inclined.changes.empty());
    CHECK(gap(inclined.points.back().state, rotation(0.5423496514379915, 0.5908376987173635, 4)) <
          1e-12);
}

} // namespace
} // namespace test
