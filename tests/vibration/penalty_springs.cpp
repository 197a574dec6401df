#include "small_models.hpp"

#include <doctest/doctest.h>

#include <cmath>

namespace test::ports {
namespace {

/// A bar of two elements, with `root` in place of its first coordinate's stiffness.
Model rooted_bar(double root, bool is_lumped, const Matrix& damping = Matrix::Zero(3, 3)) {
    const Matrix mass = is_lumped ? diagonal({3, 6, 3}) : Matrix{{2, 1, 0}, {1, 4, 1}, {0, 1, 2}};
    return {mass, Matrix{{root, -400, 0}, {-400, 600, -200}, {0, -200, 200}}, {.damping = damping}};
}

Model on_support(const Model& model) {
    return model.with_support("g", column({1, 0, 0}));
}

Model on_base(const Model& model) {
    return model.with_base("g", column({1, 1, 1}));
}

double share_missed(const Matrix& values, const Matrix& expected) {
    return (values - expected).cwiseQuotient(expected).cwiseAbs().maxCoeff();
}

Matrix shaken(const Model& model, const std::string& input, const Names& outputs) {
    const Samples pulse(column({0, 0.1, 0.3, 0.4}), column({0, 3, -2, 0}));
    return routh::simulate(model, {{input, pulse}}, outputs, {0.0, 1.0, 0.25}).values.bottomRows(3);
}

TEST_CASE("a coordinate that Abaqus marks by 1e36 is held, and moves with the base") {
    const Names outputs{"q2.relative", "q2''", "g.reaction"};
    const routh::DesignSpectrum level({0, 9}, {2, 2});
    for (const bool is_lumped : {false, true}) {
        const Model plain = on_support(rooted_bar(400, is_lumped)).with_modal_damping(0.05);
        const Model marked = on_base(rooted_bar(1e36, is_lumped)).with_modal_damping(0.05);
        const auto compare = [&](const auto& result) {
            return share_missed(result(marked), result(plain));
        };
        CHECK(compare([&](const Model& m) { return shaken(m, "g''", outputs); }) < 1e-11);
        CHECK(compare([&](const Model& m) {
                  return routh::covariance(m, {{"g''", 1.0}}, {"q2.relative"});
              }) < 1e-11);
        CHECK(compare([&](const Model& m) {
                  return routh::modal_peaks(m, "g''", level, outputs).cqc;
              }) < 1e-11);
        // At rest the base carries the whole mass.
        CHECK(miss(gain(routh::truncate_modes(marked, 1), "g''", "g.reaction", 0), 12) < 1e-12);
        CHECK(marked.system().size() == 2);
    }
    const Model moved = on_support(rooted_bar(1e36, true));
    CHECK(miss(gain(moved, "q2", "g.reaction", 0), -1) < 1e-13);
    CHECK_REFUSED("Abaqus's 1e36", gain(moved, "g", "g.reaction", 1));
}

TEST_CASE("any other penalty spring costs the slow modes no digits, or is refused") {
    const Matrix dampers{{3, -3, 0}, {-3, 4, -1}, {0, -1, 1}};
    for (const double penalty : {1e14, 1e17, 1e20, 1e25, 1e30, 1e40}) {
        for (const int kind : {0, 1, 2, 3, 4, 5}) {
            CAPTURE(penalty);
            CAPTURE(kind);
            const auto damped = [kind, &dampers](double root) {
                if (kind >= 4) {
                    return rooted_bar(root, kind % 2 == 0, dampers);
                }
                const Model bare = rooted_bar(root, kind % 2 == 0);
                return kind < 2 ? bare.with_modal_damping(0.05)
                                : bare.with_rayleigh_damping(0.3, 0.002);
            };
            const Model plain = on_support(damped(400));
            const Model stiff = on_base(damped(penalty));
            const auto compare = [&](const auto& result) {
                return share_missed(result(stiff), result(plain));
            };
            const auto variances = [](const Model& m) {
                return Matrix(routh::covariance(m, {{"q2", 1.0}}, {"q1", "q2"}).diagonal());
            };
            if (kind == 5 && penalty >= 1e30) {
                // The force reaches the penalty's mode, whose damping ratio is below 1e-14.
                CHECK_REFUSED("undamped resonance", variances(stiff));
            } else {
                CHECK(compare(variances) < 1e-6);
            }
            if (penalty >= 1e30) {
                CHECK_REFUSED("make that coordinate a support", shaken(stiff, "q2", {"q2"}));
                CHECK_REFUSED("make that coordinate a support", routh::truncate_modes(stiff, 1));
                continue;
            }
            // Each kink of the pulse rings the penalty's own mode, by its slope over that
            // frequency.
            CHECK(compare([](const Model& m) {
                      return shaken(m, "q2", {"q2", "g.reaction"});
                  }) < 1e-4);
            CHECK(miss(gain(routh::truncate_modes(stiff, 1), "g''", "g.reaction", 0), 12) < 1e-6);
        }
    }
}

} // namespace
} // namespace test::ports
