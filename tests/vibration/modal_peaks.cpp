#include "support/checks.hpp"

#include <routh/vibration.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace test::modal_combination {
namespace {

using routh::DesignSpectrum;
using routh::modal_peaks;
using Model = routh::VibrationModel;
using Names = std::vector<std::string>;

/// Two storeys, and a light mast that is tuned near their first mode.
Model frame_with_mast() {
    routh::Assembly<> parts{"ground", "first", "roof", "mast"};
    const auto q = parts.coordinates();
    parts.add_mass(2, q[1]).add_mass(1, q[2]).add_mass(0.02, q[3]);
    parts.add_spring("shear", 400, q[1] - q[0])
        .add_spring(200, q[2] - q[1])
        .add_spring(1.6, q[3] - q[2]);
    return Model(parts).with_support("ground").with_output("drift", q[3] - q[2]);
}

DesignSpectrum plateau() {
    return {{0, 0.2, 0.5, 2}, {4, 10, 10, 2.5}};
}

TEST_CASE("each output is combined from its own modal peaks, with unequal damping") {
    // SciPy 1.18's eigh, and Der Kiureghian's formula in NumPy.
    const Names outputs{"drift", "shear", "mast''"};
    const Vector cqc = column({0.59549504168, 22.44456194942, 47.6396033343});
    const Model frame = frame_with_mast();
    const auto peaks =
        modal_peaks(frame, "ground''", plateau(), outputs, {.damping_ratios = {0.02, 0.07, 0.04}});
    CHECK(gap(peaks.periods, column({0.71875892476, 0.61460283739, 0.31389673954})) < 1e-10);
    CHECK(gap(peaks.cqc, cqc) < 1e-9);
    CHECK(gap(peaks.srss, column({0.6708182707, 21.50371254852, 53.66546165621})) < 1e-9);
    CHECK(gap(peaks.absolute_sum, column({0.95574065824, 28.40797391256, 76.45925265898})) < 1e-9);
    CHECK(gap(peaks.by_mode.col(1),
              peaks.effective_masses.cwiseProduct(peaks.pseudo_accelerations)) < 1e-12);
    CHECK(gap(peaks.mass_share, 1) < 1e-14);
    CHECK(gap(routh::modal_peaks_plot(peaks).curves.at(0).y, peaks.cqc) == 0);
    CHECK(routh::modal_peaks_plot(peaks).x.name == "output 1: drift, 2: shear, 3: mast''");

    const Model damped = frame.with_modal_damping(column({0.02, 0.07, 0.04}));
    CHECK(gap(modal_peaks(damped, "ground", plateau(), outputs).cqc, cqc) < 1e-9);
    CHECK(gap(modal_peaks(damped, "ground", plateau(), {"ground.reaction"}).cqc[0], cqc[1]) < 1e-9);
    const auto two = modal_peaks(damped, "ground''", plateau(), outputs,
                                 {.mode_count = 2, .missing_mass = true});
    CHECK(gap(two.mass_share, 1 - 0.10947063372) < 1e-10);
    CHECK(gap(two.cqc, column({0.59553373175, 22.17128918892, 47.64269853971})) < 1e-9);
}

TEST_CASE("the peak of one mode under a record is that of its time history") {
    const routh::SampledSignal<double> pulse(column({0, 0.02, 0.04}), column({0, 1, 0}));
    const double rate = 2 * pi / 0.05;
    const Model model =
        Model(oscillator(rate * rate).with_names({"x"})).with_base("ground", column({1}));
    const auto peaks = modal_peaks(model, "ground''", pulse, {"x''", "x.relative'", "x.relative"});
    CHECK(gap(peaks.cqc.cwiseProduct(column({1, rate, rate * rate})),
              Vector::Constant(3, 1.504856)) < 5e-7);
    CHECK_REFUSED("is a displacement", modal_peaks(model, "ground", pulse, {"x"}));
    CHECK_REFUSED("is a velocity", modal_peaks(model, "ground'", pulse, {"x"}));
    CHECK_REFUSED("rate of an acceleration", modal_peaks(model, "ground''", pulse, {"x'''"}));
    CHECK_REFUSED(
        "relative acceleration",
        modal_peaks(model.with_output("sum", {{"x.relative'", 2}}), "ground''", pulse, {"sum'"}));
    CHECK_REFUSED("set missing_mass", modal_peaks(model, "ground''", pulse, {"ground''"}));
    CHECK(modal_peaks(model, "ground''", pulse, {"ground''"}, {.missing_mass = true}).cqc[0] == 1);
    CHECK_REFUSED("0.05 for 5 %", modal_peaks(model, "ground''", pulse, {"x"}, {0, {5}}));
}

TEST_CASE("a repeated frequency gives the same peaks in any axes") {
    const DesignSpectrum code([](double /*period*/, double ratio) { return 1 / (0.05 + ratio); });
    for (const double angle : {0.0, 0.4, pi / 4}) {
        const Vector along = column({std::cos(angle), std::sin(angle)});
        const Vector across = column({-along[1], along[0]});
        const auto mast = [&](const Matrix& damping) {
            return Model(System(unit_matrix(2), 100 * unit_matrix(2)).with_damping(damping))
                .with_base("ground", along)
                .with_output("along", along)
                .with_output("across", across);
        };
        const auto round = modal_peaks(mast(unit_matrix(2)), "ground''", code, {"along", "across"},
                                       {.mode_count = 1});
        CHECK(round.periods.size() == 2);
        CHECK(gap(round.srss, column({0.1, 0})) < 1e-14);
        CHECK(gap(round.absolute_sum, column({0.1, 0})) < 1e-14);
        CHECK(gap(round.cqc, column({0.1, 0})) < 1e-14);

        const Model braced = mast(3 * along * along.transpose() + across * across.transpose());
        CHECK(gap(modal_peaks(braced, "ground''", code, {"along", "across"}).cqc,
                  column({0.05, 0})) < 1e-14);
        CHECK_REFUSED("share a frequency", modal_peaks(braced, "ground''", code, {"along"},
                                                       {.damping_ratios = {0.02, 0.05}}));
    }
}

TEST_CASE("modal combination refuses what it cannot estimate") {
    const Model frame = frame_with_mast();
    const routh::ModalPeakOptions usual{.damping_ratios = {0.05}};
    CHECK_REFUSED("has no damping", modal_peaks(frame, "ground", plateau(), {"drift"}));
    CHECK_REFUSED("outside the design spectrum",
                  modal_peaks(frame, "ground", {{0.4, 2}, {1, 1}}, {"drift"}, usual));
    CHECK_REFUSED("no support", modal_peaks(frame, "roof", plateau(), {"drift"}, usual));
    CHECK_REFUSED("relative acceleration",
                  modal_peaks(frame, "ground", plateau(), {"roof.relative''"}, usual));
    CHECK_REFUSED("mode_count is -1", modal_peaks(frame, "ground", plateau(), {"drift"}, {-1}));
    CHECK_REFUSED("damping_ratios has 2",
                  modal_peaks(frame, "ground", plateau(), {"drift"}, {0, {0.1, 0.1}}));

    const Model loose(System(unit_matrix(2), diagonal({0, 400})).with_names({"x", "y"}));
    CHECK_REFUSED("rigid mode", modal_peaks(loose.with_base("ground", column({1, 1})), "ground",
                                            plateau(), {"y"}, usual));
    const auto held =
        modal_peaks(loose.with_base("ground", column({0, 1})), "ground", plateau(), {"y"}, usual);
    CHECK(gap(held.cqc[0], 10 / 400.0) < 1e-15);
}

} // namespace
} // namespace test::modal_combination
