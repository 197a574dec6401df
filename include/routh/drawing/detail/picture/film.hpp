#pragma once

#include <routh/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail::sketch {

/// Writes the SVG (SMIL) elements that take an attribute through one value for each frame.
template <class...>
class Film {
public:
    /// The frames' times are evenly spaced, but for the last. With `morphs` the browser passes
    /// smoothly from each value to the next, and otherwise it shows each for an equal time.
    Film(const std::vector<double>& times, double playing_time, bool morphs)
        : timing_(text(" dur=\"", playing_time, R"(s" repeatCount="indefinite")")),
          morphs_(morphs) {
        const double span = times.back() - times.front();
        const auto steps = static_cast<double>(times.size() - 1);
        if (morphs && steps > 1 && std::abs((times[1] - times[0]) * steps / span - 1) > 1e-3) {
            std::vector<std::string> shares;
            shares.reserve(times.size());
            for (const double time : times) {
                shares.push_back(
                    text(std::fixed, std::setprecision(5), std::abs((time - times[0]) / span)));
            }
            timing_ += list("keyTimes", shares);
        }
    }

    /// Nothing, if the value stays as it is. `element` is such as `animate attributeName="d"`.
    std::string changes(const std::string& element, const std::vector<std::string>& values) const {
        std::vector<std::string> fresh;
        std::vector<std::string> shares;
        for (std::size_t k = 0; k < values.size(); ++k) {
            if (k == 0 || values[k] != values[k - 1]) {
                fresh.push_back(values[k]);
                shares.push_back(share(k, values.size()));
            }
        }
        if (fresh.size() < 2) {
            return "";
        }
        const std::string all = list("values", values);
        const std::string few = list("keyTimes", shares) + list("values", fresh);
        return '<' + element + timing_ + (morphs_ ? "" : R"( calcMode="discrete")") +
               (morphs_ || all.size() <= few.size() ? all : few) + "/>";
    }

private:
    /// k / count < 1, to seven decimals.
    static std::string share(std::size_t k, std::size_t count) {
        return k == 0 ? "0"
                      : "0." + std::to_string(10'000'000 + 10'000'000ULL * k / count).substr(1);
    }

    static std::string list(const std::string& name, const std::vector<std::string>& values) {
        std::string words = ' ' + name + "=\"";
        for (const std::string& value : values) {
            words += value + ';';
        }
        words.back() = '"';
        return words;
    }

    std::string timing_;
    bool morphs_;
};

} // namespace routh::detail::sketch
