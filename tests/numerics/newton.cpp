#include "support/checks.hpp"

#include <routh/numerics/newton.hpp>

#include <optional>

namespace test {
namespace {

/// atan x = 0, from which whole Newton steps diverge beyond |x| = 1.39.
struct Arctangent {
    struct Iterate {
        Vector x;
    };

    static Iterate evaluate(const Vector& x) { return {x}; }
    static bool is_root(const Iterate& at) { return std::abs(at.x[0]) < 1e-15; }
    static std::optional<Vector> correction(const Iterate& at) {
        return column({-std::atan(at.x[0]) * (1 + at.x[0] * at.x[0])});
    }
};

struct DampedArctangent : Arctangent {
    static routh::detail::Judgement judge(const Iterate& at, const Vector& /*step*/,
                                          double /*share*/, const Iterate& trial) {
        return std::abs(trial.x[0]) < std::abs(at.x[0]) ? routh::detail::Judgement::take
                                                        : routh::detail::Judgement::halve;
    }
};

TEST_CASE("Newton's method converges fast, keeps to its budget, and reaches further when damped") {
    Arctangent plain;
    Arctangent::Iterate at{column({0.5})};
    int steps = 8;
    CHECK(routh::detail::newton(plain, at, steps));
    // x goes to about −2x³/3: 0.5, −0.08, 3e-4, −3e-11 and 0.
    CHECK(steps == 4);

    at = {column({3})};
    steps = 6;
    CHECK(!routh::detail::newton(plain, at, steps));
    CHECK(steps == 0);

    DampedArctangent damped;
    at = {column({3})};
    steps = 6;
    CHECK(routh::detail::newton(damped, at, steps));
}

} // namespace
} // namespace test
