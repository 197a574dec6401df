#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// Takes an axis's values to pixels, and chooses round ticks.
class Scale {
public:
    struct Tick {
        double value;
        std::string label;
    };

    explicit Scale(const PlotAxis& axis)
        : label(axis.unit.empty() ? axis.name : axis.name + " (" + axis.unit + ")"),
          is_logarithmic_(axis.is_logarithmic), is_whole_(axis.is_whole) {}

    bool shows(double value) const {
        return std::abs(value) < 1e300 && (!is_logarithmic_ || value > 0);
    }

    void include(double value) {
        if (shows(value)) {
            low_ = std::min(low_, level(value));
            high_ = std::max(high_, level(value));
        }
    }

    /// Fixes the range, widened at each end by the fraction `margin`, and chooses about `count`
    /// ticks.
    void settle(double margin, int count) {
        if (low_ > high_) {
            low_ = high_ = 0;
        }
        const double size = std::max(std::abs(low_), std::abs(high_));
        const bool is_level = high_ - low_ <= 1e-12 * size + 1e-290;
        const double room = size < 1e-280 ? 1 : size / 10;
        const double extra = is_level ? room : margin * (high_ - low_);
        low_ -= extra;
        high_ += extra;
        if (is_logarithmic_ && high_ - low_ > 1) {
            add_decades(count);
        } else {
            add_even_ticks(count);
        }
    }

    /// A value's position along the axis, from 0 to 1.
    double share(double value) const { return (level(value) - low_) / (high_ - low_); }
    double operator()(double value) const { return start + (end - start) * share(value); }

    double widest_label() const {
        double widest = 0;
        for (const Tick& tick : ticks) {
            widest = std::max(widest, width_of(tick.label));
        }
        return widest;
    }

    std::string label;
    std::vector<Tick> ticks;
    /// The pixels of its low and its high end.
    double start = 0;
    double end = 1;

private:
    double level(double value) const { return is_logarithmic_ ? std::log10(value) : value; }

    /// Adds a tick with `digits` significant digits. 0 asks for one digit and an exponent.
    void add_tick(double value, int digits) {
        std::string number = digits == 0 ? text(std::scientific, std::setprecision(0), value)
                                         : text(std::setprecision(digits), std::abs(value));
        if (const auto e = number.find('e'); e != std::string::npos) {
            number = number.substr(0, e + 1) + std::to_string(std::stoi(number.substr(e + 1)));
        }
        ticks.push_back({value, (value < 0 ? "\xE2\x88\x92" : "") + number});
    }

    /// At multiples of 1, 2 or 5 times a power of ten.
    void add_even_ticks(int count) {
        const double low = is_logarithmic_ ? std::pow(10.0, low_) : low_;
        const double high = is_logarithmic_ ? std::pow(10.0, high_) : high_;
        const double size = std::max(std::abs(low), std::abs(high));
        const double rough = (high - low) / (high - low < 1e-4 * size ? 3 : count);
        const double decade = std::pow(10.0, std::floor(std::log10(rough)));
        double step = 10 * decade;
        for (const double factor : {5, 2, 1}) {
            step = rough < 1.5 * factor * decade ? factor * decade : step;
        }
        step = is_whole_ ? std::max(step, 1.0) : step;
        const int digits = std::max(6, static_cast<int>(std::log10(size / decade)) + 2);
        for (auto k = std::llround(std::ceil(low / step - 1e-9));
             static_cast<double>(k) <= high / step + 1e-9; ++k) {
            add_tick(static_cast<double>(k) * step, digits);
        }
    }

    void add_decades(int count) {
        const auto stride = static_cast<int>(std::ceil((high_ - low_) / (count + 2)));
        for (auto k = static_cast<int>(std::floor(low_)); k <= high_; ++k) {
            for (const double factor : {1, 2, 5}) {
                const double at = k + std::log10(factor);
                if (k % stride == 0 && at >= low_ - 1e-9 && at <= high_ + 1e-9 &&
                    (factor == 1 || high_ - low_ < 2.5)) {
                    add_tick(factor * std::pow(10.0, k), k < -2 ? 0 : 5);
                }
            }
        }
    }

    bool is_logarithmic_;
    bool is_whole_;
    double low_ = std::numeric_limits<double>::infinity();
    double high_ = -std::numeric_limits<double>::infinity();
};

inline std::string upright_label(double x, const Scale& scale) {
    const double middle = (scale.start + scale.end) / 2;
    return svg_label(x, middle, scale.label, "middle",
                     " transform=\"rotate(-90 " + pixels(x, middle) + ")\"",
                     scale.start - scale.end + 40);
}

/// Two settled scales around a plotting area.
struct Axes {
    void place(double top, double right) {
        x.start = std::max(66.0, 46 + y.widest_label());
        x.end = right;
        y.end = top + 10;
        y.start = y.end + 290;
    }

    double height() const { return y.start + 54; }

    std::string grid() const {
        std::string lines;
        for (const Scale::Tick& tick : x.ticks) {
            lines += "M" + pixels(x(tick.value), y.start) + 'V' + pixels(y.end);
        }
        for (const Scale::Tick& tick : y.ticks) {
            lines += "M" + pixels(x.start, y(tick.value)) + 'H' + pixels(x.end);
        }
        const bool has_zero = y.shows(0) && y.share(0) > 0 && y.share(0) < 1;
        return svg_path(lines, R"(stroke="#e6e6e6")") +
               (has_zero ? svg_path("M" + pixels(x.start, y(0)) + 'H' + pixels(x.end),
                                    R"(stroke="#aaa")")
                         : "");
    }

    std::string frame() const {
        std::string lines = rectangle(x.start, y.end, x.end, y.start);
        std::string labels =
            svg_label((x.start + x.end) / 2, y.start + 43, x.label, "middle", "", x.end - x.start) +
            upright_label(22, y);
        for (const auto& [value, label] : x.ticks) {
            lines += "M" + pixels(x(value), y.start) + "v5";
            labels += svg_label(std::min(x(value), figure_width - width_of(label) / 2),
                                y.start + 21, label, "middle");
        }
        for (const auto& [value, label] : y.ticks) {
            lines += "M" + pixels(x.start, y(value)) + "h-5";
            labels += svg_label(x.start - 9, y(value) + 5, label, "end");
        }
        return svg_path(lines, R"(fill="none" stroke="#555")") + labels;
    }

    Scale x;
    Scale y;
};

} // namespace routh::detail
