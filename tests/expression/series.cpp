#include "support/mechanisms.hpp"

#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/recording.hpp>

namespace test {
namespace {

using routh::detail::Series;

/// f(start + side · s), with the evaluator that gives its plain values.
struct Expanded {
    Expanded(const std::function<Expr(const Expr&)>& f, double start, double side = 1) {
        routh::detail::Recording recording;
        recording.size = 1;
        const auto id = routh::detail::Importer(recording)(
            f(routh::detail::variable(routh::detail::Op::position, 0)));
        plain = routh::detail::Evaluator(recording.graph, {id});
        series = series_along(plain, {&start}, {{Series::monomial(side, 1)}}, 8)[0];
    }

    double sum_at(double s) const {
        double sum = 0;
        for (const Series::Term& term : series.terms) {
            sum += term.coefficient.value * std::pow(s, term.power);
        }
        return sum;
    }

    routh::detail::Evaluator plain;
    Series series;
};

TEST_CASE("the series of each function sums to its value, at regular and singular points") {
    const std::vector<std::function<Expr(const Expr&)>> functions{
        [](auto x) { return sqrt(abs(x)) + cbrt(x) * pow(abs(x), 0.7); },
        [](auto x) { return exp(x) * sin(x) + cos(x) * tan(x); },
        [](auto x) { return sinh(x) * cosh(x) + tanh(x) + expm1(x); },
        [](auto x) { return log(2 + x) + log1p(x) * erf(x) + pow(2 + x, x); },
        [](auto x) { return asin(x) * acos(x) + atan(1 / x); },
        [](auto x) { return asinh(x) + acosh(2 + x) * atanh(x); },
        [](auto x) { return atan2(x, -1 - x) + atan2(x * x, x); },
        [](auto x) { return acos(1 - abs(x)) + max(x, 0) * sign(x); },
        [](auto x) { return (1 - cos(x)) / (x * x) + exp(-1 / (x * x)); }};
    for (std::size_t k = 0; k < functions.size(); ++k) {
        for (const double start : {0.0, 0.4}) {
            for (const double side : {1.0, -1.0}) {
                CAPTURE(k);
                CAPTURE(start);
                CAPTURE(side);
                const Expanded found(functions[k], start, side);
                const double x = start + side * 0.01;
                CHECK(gap(found.sum_at(0.01), found.plain({&x})[0].value) < 1e-10);
            }
        }
    }
}

TEST_CASE("a limit is a number, infinite, or not known") {
    const auto limit = [](const std::function<Expr(const Expr&)>& f) {
        return Expanded(f, 0).series.limit().value;
    };
    CHECK(limit([](auto x) { return (x - sin(x)) / pow(x, 3); }) == doctest::Approx(1.0 / 6));
    CHECK(limit([](auto x) { return x * log(x); }) == 0);
    CHECK(limit([](auto x) { return -1 / sqrt(x); }) == -infinity);
    CHECK(std::isnan(limit([](auto x) { return sin(1 / x); })));
    CHECK(std::isnan(limit([](auto x) { return sqrt(-x); })));
}

} // namespace
} // namespace test
