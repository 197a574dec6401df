#pragma once

#include <routh/core/error.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// Writes the SVG (SMIL) elements that take an attribute through one value for each frame.
class Film {
public:
    /// With `morphs` the browser passes smoothly from each value to the next, at the frames' times.
    /// Otherwise it shows each for an equal time.
    Film(const std::vector<double>& times, double playing_time, bool morphs)
        : timing_(text(" dur=\"", playing_time, R"(s" repeatCount="indefinite")")),
          morphs_(morphs && times.size() > 1) {
        const auto steps = static_cast<double>(times.size() - (morphs_ ? 1 : 0));
        for (std::size_t k = 0; k < times.size(); ++k) {
            const double even = static_cast<double>(k) / steps;
            const double share = morphs_ ? (times[k] - times[0]) / (times.back() - times[0]) : even;
            is_even_ = is_even_ && std::abs(share - even) < 1e-4;
            shares_.push_back(decimal(share));
        }
    }

    std::size_t size() const { return shares_.size(); }

    /// Nothing, if the value stays as it is. `element` is such as `animate attributeName="d"`.
    std::string changes(const std::string& element, const std::vector<std::string>& values) const {
        std::string few = jumps(element, values);
        if (few.empty()) {
            return few;
        }
        const std::string manner = morphs_ ? key_times() : discrete;
        const std::string all = '<' + element + timing_ + manner + list("values", values) + "/>";
        return morphs_ || all.size() <= few.size() ? all : few;
    }

    /// The same for a value that holds until the frame in which it changes.
    std::string jumps(const std::string& element, const std::vector<std::string>& values) const {
        std::vector<std::string> fresh;
        std::vector<std::string> shares;
        for (std::size_t k = 0; k < values.size(); ++k) {
            if (k == 0 || values[k] != values[k - 1]) {
                fresh.push_back(values[k]);
                shares.push_back(shares_[k]);
            }
        }
        return fresh.size() < 2 ? ""
                                : '<' + element + timing_ + discrete + list("keyTimes", shares) +
                                      list("values", fresh) + "/>";
    }

private:
    static constexpr const char* discrete = R"( calcMode="discrete")";

    /// A number from 0 to 1, cut off after seven decimals.
    static std::string decimal(double share) {
        const auto digits = static_cast<long>(1e7 * share);
        return digits % 10'000'000 == 0 ? std::to_string(digits / 10'000'000)
                                        : "0." + std::to_string(10'000'000 + digits).substr(1);
    }

    /// Evenly spaced frames need none.
    std::string key_times() const { return is_even_ ? "" : list("keyTimes", shares_); }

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
    bool is_even_ = true;
    /// When each frame begins, as a share of the playing time.
    std::vector<std::string> shares_;
};

} // namespace routh::detail
