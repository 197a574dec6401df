#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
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
        : name_(axis.name), unit_(axis.unit.empty() ? "" : " (" + axis.unit + ")"),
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

    /// Fixes the range, widened at each end by the fraction `margin`.
    void settle(double margin) {
        if (low_ > high_) {
            low_ = high_ = 0;
        }
        const double size = std::max(std::abs(low_), std::abs(high_));
        const bool is_level = high_ - low_ <= 1e-12 * size + 1e-290;
        const double room = size < 1e-280 ? 1 : size / 10;
        const double extra = is_level ? room : margin * (high_ - low_);
        low_ -= extra;
        high_ += extra;
    }

    /// Chooses about `count` ticks, or fewer where their labels would meet on an axis of this
    /// length in pixels.
    void choose_ticks(int count, double length, bool is_upright) {
        for (int fewer = count; fewer > 1; --fewer) {
            set_ticks(fewer);
            if (drop_crowded(length, is_upright) == 0 && ticks.size() > 1) {
                return;
            }
        }
        set_ticks(count);
        drop_crowded(length, is_upright);
    }

    /// The quantity with its unit, less any offset that the labels leave out. Of a title that needs
    /// more than `most` lines, only the name is cut short.
    std::vector<std::string> title(double room, std::size_t most) const {
        const std::string name = name_.empty() && !offset_.empty() ? "value" : name_;
        const std::string ending = unit_ + offset_;
        std::vector<std::string> lines = lines_within(name + ending, room, most + 1);
        if (lines.size() > most) {
            lines = lines_within(name, room, ending.empty() ? most : most - 1);
            for (const std::string& line : lines_within(ending, room, 2)) {
                lines.push_back(line);
            }
        }
        return lines;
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

    std::vector<Tick> ticks;
    /// The pixels of its low and its high end.
    double start = 0;
    double end = 1;

private:
    static constexpr const char* minus = "\xE2\x88\x92";

    double level(double value) const { return is_logarithmic_ ? std::log10(value) : value; }

    /// With `digits` significant digits. 0 asks for one digit and an exponent.
    static std::string label_of(double value, int digits) {
        std::string number = digits == 0 ? text(std::scientific, std::setprecision(0), value)
                                         : text(std::setprecision(digits), std::abs(value));
        if (const auto e = number.find('e'); e != std::string::npos) {
            number = number.substr(0, e + 1) + std::to_string(std::stoi(number.substr(e + 1)));
        }
        return (value < 0 ? minus : "") + number;
    }

    void set_ticks(int count) {
        ticks.clear();
        offset_.clear();
        if (is_logarithmic_ && high_ - low_ > 1) {
            add_decades(count);
        } else {
            add_even_ticks(count);
        }
    }

    /// Takes out each tick whose label meets the one before, and returns how many those were.
    std::size_t drop_crowded(double length, bool is_upright) {
        const std::size_t count = ticks.size();
        std::size_t kept = 0;
        double taken = -std::numeric_limits<double>::infinity();
        for (const Tick& tick : ticks) {
            const double half = is_upright ? 10 : width_of(tick.label) / 2 + 6;
            if (const double middle = length * share(tick.value); middle - half >= taken) {
                taken = middle + half;
                ticks[kept++] = tick;
            }
        }
        while (ticks.size() > kept) {
            ticks.pop_back();
        }
        return count - kept;
    }

    /// At multiples of 1, 2 or 5 times a power of ten. Labels that would be too long count from
    /// the first tick.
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
            const double value = static_cast<double>(k) * step;
            ticks.push_back({value, label_of(value, digits)});
        }
        if (widest_label() > 100) {
            const double first = ticks[0].value;
            offset_ = text(' ', first < 0 ? "+" : minus, ' ', label_of(std::abs(first), digits));
            double steps = 0;
            for (Tick& tick : ticks) {
                tick.label = label_of(step * steps++, 6);
            }
        }
    }

    void add_decades(int count) {
        const auto stride = static_cast<int>(std::ceil((high_ - low_) / (count + 2)));
        for (auto k = static_cast<int>(std::floor(low_)); k <= high_; ++k) {
            for (const double factor : {1, 2, 5}) {
                const double at = k + std::log10(factor);
                if (k % stride == 0 && at >= low_ - 1e-9 && at <= high_ + 1e-9 &&
                    (factor == 1 || 2 * (high_ - low_) < count - 1)) {
                    const double value = factor * std::pow(10.0, k);
                    ticks.push_back({value, label_of(value, k < -2 ? 0 : 5)});
                }
            }
        }
    }

    std::string name_;
    std::string unit_;
    std::string offset_;
    bool is_logarithmic_;
    bool is_whole_;
    double low_ = std::numeric_limits<double>::infinity();
    double high_ = -std::numeric_limits<double>::infinity();
};

} // namespace routh::detail
