#pragma once

#include <routh/core/scalar.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// One step of Dormand and Prince's method 8(5,3) for y' = f(y, t), with its continuous extension
/// of order 7 (Hairer, Nørsett and Wanner, Solving Ordinary Differential Equations I, II.10). At a
/// tolerance of 1e-10 it takes about a third of the evaluations of the pair 5(4).
template <class...>
class Dop853 {
public:
    /// The stages of a step. The next is f at its end, and three more serve the extension.
    static constexpr std::size_t stage_count = 12;

    /// y has an even number of entries.
    explicit Dop853(std::size_t size)
        : start(size), end(size), size_(size), rates_(16 * size), terms_(7 * size), trial_(size),
          none_(size) {}

    /// The part of the step at which a stage is taken.
    static double node(std::size_t stage) { return nodes[stage]; }

    /// f at a stage, which the caller fills in.
    double* rate(std::size_t stage) { return rates_.data() + stage * size_; }

    /// y at a stage, from the rates of the earlier ones. That of `stage_count` is `end`.
    const double* argument(std::size_t stage) {
        double* const y = stage == stage_count ? end.data() : trial_.data();
        const Row& row = weights[stage];
        const bool is_split = stage > 1 && size_ <= most_split;
        combine(row, first_used[stage], is_split ? stage - 1 : stage, start.data(), y);
        if (is_split) {
            // The newest rates are read singly, as they were just written. A wide load would wait
            // until they reach the cache, and the stages of a small system could not overlap.
            const volatile double* const newest = rate(stage - 1);
            const double weight = length * row[stage - 1];
            for (std::size_t i = 0; i < size_; ++i) {
                y[i] += weight * newest[i];
            }
        }
        return y;
    }

    /// The error estimates of the orders 5 and 3. That of the step is e₅²/√(e₅² + e₃²/100).
    void estimate(double* fifth, double* third) const {
        combine(estimates[0], 5, stage_count, none_.data(), fifth);
        combine(estimates[1], 5, stage_count, none_.data(), third);
    }

    /// Prepares `read`, once all 16 rates are there.
    void extend() {
        for (std::size_t k = 0; k < 4; ++k) {
            combine(extension[k], 5, 16, none_.data(), &terms_[(3 + k) * size_]);
        }
        for (std::size_t i = 0; i < size_; ++i) {
            const double change = terms_[i] = end[i] - start[i];
            terms_[size_ + i] = length * rate(0)[i] - change;
            terms_[2 * size_ + i] = 2 * change - length * (rate(0)[i] + rate(stage_count)[i]);
        }
    }

    /// Takes Euler's step instead, and prepares `read`.
    void go_straight() {
        std::fill(terms_.begin(), terms_.end(), 0.0);
        for (std::size_t i = 0; i < size_; ++i) {
            terms_[i] = length * rate(0)[i];
            end[i] = start[i] + terms_[i];
        }
    }

    /// The first entries of y at a part of the step.
    void read(double part, std::size_t count, double* y) const {
        for (std::size_t i = 0; i < count; ++i) {
            double sum = 0;
            for (std::size_t k = 7; k-- > 0;) {
                sum = (sum + terms_[k * size_ + i]) * (k % 2 == 0 ? part : 1 - part);
            }
            y[i] = start[i] + sum;
        }
    }

    /// The derivative by the time of one entry of what `read` gives.
    double slope(double part, std::size_t i) const {
        double sum = 0;
        double change = 0;
        for (std::size_t k = 7; k-- > 0;) {
            const double factor = k % 2 == 0 ? part : 1 - part;
            sum += terms_[k * size_ + i];
            change = change * factor + (k % 2 == 0 ? sum : -sum);
            sum *= factor;
        }
        return change / length;
    }

    std::vector<double> start;
    std::vector<double> end;
    /// Negative for a step backward.
    double length = 0;

private:
    using Row = std::array<double, 16>;

    /// The greatest size at which that pays.
    static constexpr std::size_t most_split = 24;

    /// base + length · Σ row_j f_j, over stage 0 and those from `first` to before `last`.
    void combine(const Row& row, std::size_t first, std::size_t last, const double* base,
                 double* result) const {
        // A block of sums stays in registers.
        const auto add_up = [&]<std::size_t Width>(std::size_t i, std::array<double, Width> sums) {
            const double* f = rates_.data() + i;
            for (std::size_t k = 0; k < Width; ++k) {
                sums[k] = row[0] * f[k];
            }
            f += first * size_;
            for (std::size_t j = first; j < last; ++j, f += size_) {
                for (std::size_t k = 0; k < Width; ++k) {
                    sums[k] += row[j] * f[k];
                }
            }
            for (std::size_t k = 0; k < Width; ++k) {
                sums[k] = base[i + k] + length * sums[k];
            }
            std::copy(sums.begin(), sums.end(), result + i);
        };
        std::size_t i = 0;
        for (; i + 8 <= size_; i += 8) {
            add_up(i, std::array<double, 8>{});
        }
        for (; i < size_; i += 2) {
            add_up(i, std::array<double, 2>{});
        }
    }

    /// For each row of the `weights`, the first stage after stage 0 that it uses.
    static constexpr std::array<std::size_t, 16> first_used{1, 1, 1, 2, 2, 3, 3, 3,
                                                            3, 3, 3, 3, 5, 6, 5, 5};

    // clang-format off
    static constexpr Row nodes
        {0, 0.05260015195876773, 0.0789002279381516, 0.1183503419072274, 0.2816496580927726,
         0.3333333333333333, 0.25, 0.3076923076923077, 0.6512820512820513, 0.6,
         0.8571428571428571, 1.0, 1.0, 0.1, 0.2, 0.7777777777777778};
    static constexpr std::array<Row, 16> weights{{
        {},
        {0.05260015195876773},
        {0.0197250569845379, 0.0591751709536137},
        {0.02958758547680685, 0, 0.08876275643042054},
        {0.2413651341592667, 0, -0.8845494793282861, 0.924834003261792},
        {0.037037037037037035, 0, 0, 0.17082860872947386, 0.12546768756682242},
        {0.037109375, 0, 0, 0.17025221101954405, 0.06021653898045596, -0.017578125},
        {0.03709200011850479, 0, 0, 0.17038392571223998, 0.10726203044637328,
         -0.015319437748624402, 0.008273789163814023},
        {0.6241109587160757, 0, 0, -3.3608926294469414, -0.868219346841726, 27.59209969944671,
         20.154067550477894, -43.48988418106996},
        {0.47766253643826434, 0, 0, -2.4881146199716677, -0.590290826836843, 21.230051448181193,
         15.279233632882423, -33.28821096898486, -0.020331201708508627},
        {-0.9371424300859873, 0, 0, 5.186372428844064, 1.0914373489967295, -8.149787010746927,
         -18.52006565999696, 22.739487099350505, 2.4936055526796523, -3.0467644718982196},
        {2.273310147516538, 0, 0, -10.53449546673725, -2.0008720582248625, -17.9589318631188,
         27.94888452941996, -2.8589982771350235, -8.87285693353063, 12.360567175794303,
         0.6433927460157636},
        {0.054293734116568765, 0, 0, 0, 0, 4.450312892752409, 1.8915178993145003,
         -5.801203960010585, 0.3111643669578199, -0.1521609496625161, 0.20136540080403034,
         0.04471061572777259},
        {0.056167502283047954, 0, 0, 0, 0, 0, 0.25350021021662483, -0.2462390374708025,
         -0.12419142326381637, 0.15329179827876568, 0.00820105229563469, 0.007567897660545699,
         -0.008298},
        {0.03183464816350214, 0, 0, 0, 0, 0.028300909672366776, 0.053541988307438566,
         -0.05492374857139099, 0, 0, -0.00010834732869724932, 0.0003825710908356584,
         -0.00034046500868740456, 0.1413124436746325},
        {-0.42889630158379194, 0, 0, 0, 0, -4.697621415361164, 7.683421196062599,
         4.06898981839711, 0.3567271874552811, 0, 0, 0, -0.0013990241651590145,
         2.9475147891527724, -9.15095847217987}}};
    static constexpr std::array<Row, 2> estimates{{
        {0.01312004499419488, 0, 0, 0, 0, -1.2251564463762044, -0.4957589496572502,
         1.6643771824549864, -0.35032884874997366, 0.3341791187130175, 0.08192320648511571,
         -0.022355307863886294},
        {-0.18980075407240762, 0, 0, 0, 0, 4.450312892752409, 1.8915178993145003,
         -5.801203960010585, -0.4226823213237919, -0.1521609496625161, 0.20136540080403034,
         0.02265179219836082}}};
    static constexpr std::array<Row, 4> extension{{
        {-8.428938276109013, 0, 0, 0, 0, 0.5667149535193777, -3.0689499459498917,
         2.38466765651207, 2.117034582445028, -0.871391583777973, 2.2404374302607883,
         0.6315787787694688, -0.08899033645133331, 18.148505520854727, -9.194632392478356,
         -4.436036387594894},
        {10.427508642579134, 0, 0, 0, 0, 242.28349177525817, 165.20045171727028,
         -374.5467547226902, -22.113666853125306, 7.733432668472264, -30.674084731089398,
         -9.332130526430229, 15.697238121770845, -31.139403219565178, -9.35292435884448,
         35.81684148639408},
        {19.985053242002433, 0, 0, 0, 0, -387.0373087493518, -189.17813819516758,
         527.8081592054236, -11.57390253995963, 6.8812326946963, -1.0006050966910838,
         0.7777137798053443, -2.778205752353508, -60.19669523126412, 84.32040550667716,
         11.99229113618279},
        {-25.69393346270375, 0, 0, 0, 0, -154.18974869023643, -231.5293791760455,
         357.6391179106141, 93.40532418362432, -37.45832313645163, 104.0996495089623,
         29.8402934266605, -43.53345659001114, 96.32455395918828, -39.17726167561544,
         -149.72683625798564}}};
    // clang-format on

    std::size_t size_;
    std::vector<double> rates_;
    /// The coefficients of the extension.
    std::vector<double> terms_;
    std::vector<double> trial_;
    std::vector<double> none_;
};

} // namespace routh::detail
