#pragma once

// Coordinates by their names on the command line, alone or in sums.

#include "console.hpp"

#include <routh/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace linear_mechanism {

class NameList {
public:
    NameList() = default;
    explicit NameList(const Names& names) {
        for (const std::string& name : names) {
            add(name);
        }
    }

    /// The place of a name, which is appended if it is new.
    Eigen::Index add(const std::string& name) {
        const auto [found, is_new] = places_.emplace(name, size());
        if (is_new) {
            names_.push_back(name);
        }
        return found->second;
    }

    const Names& all() const { return names_; }
    Eigen::Index size() const { return std::ssize(names_); }
    const std::string& operator[](Eigen::Index i) const {
        return names_[static_cast<std::size_t>(i)];
    }
    bool has(const std::string& name) const { return places_.contains(name); }

    Eigen::Index place_of(const std::string& name) const {
        if (!has(name)) {
            throw routh::Error("there is no coordinate \"" + name + "\"; they go from \"" +
                               names_.front() + "\" to \"" + names_.back() + '"');
        }
        return places_.at(name);
    }

    /// The name itself, or else all that fit if a * stands for any text.
    Names matching(const std::string& pattern) const {
        const std::size_t star = pattern.find('*');
        if (has(pattern) || star == std::string::npos) {
            return has(pattern) ? Names{pattern} : Names{};
        }
        Names found;
        for (const std::string& name : names_) {
            if (name.size() + 1 >= pattern.size() && name.starts_with(pattern.substr(0, star)) &&
                name.ends_with(pattern.substr(star + 1))) {
                found.push_back(name);
            }
        }
        return found;
    }

    /// Those of several patterns, each once. A pattern that fits none stays, for its error.
    Names expanded(const Names& patterns) const {
        NameList found;
        for (const std::string& pattern : patterns) {
            const Names own = matching(pattern);
            for (const std::string& name : own.empty() ? Names{pattern} : own) {
                found.add(name);
            }
        }
        return found.all();
    }

private:
    Names names_;
    std::unordered_map<std::string, Eigen::Index> places_;
};

/// A quantity's name, with the primes of its time derivatives, times a factor.
struct Term {
    std::string name;
    std::string primes;
    double factor = 1;
};

/// Reads a sum such as "100*(roof-first) + 0.2*roof'". A name may hold any character, so the
/// longest that is known is taken.
class Sum {
public:
    using Test = std::function<bool(const std::string&)>;

    Sum(std::string text, Test is_known) : text_(std::move(text)), is_known_(std::move(is_known)) {}

    std::vector<Term> terms() {
        // The factor before each bracket that is open, and the first term within it.
        std::vector<std::pair<double, std::size_t>> open{{1, 0}};
        for (double sign = take('-') ? -1 : 1; sign != 0;) {
            const double factor = sign * open.back().first * coefficient();
            if (!name_here() && take('(')) {
                open.emplace_back(factor, terms_.size());
                sign = take('-') ? -1 : 1;
                continue;
            }
            take_name(factor);
            finish(terms_.size() - 1);
            for (; open.size() > 1 && take(')'); open.pop_back()) {
                finish(open.back().second);
            }
            sign = take('-') ? -1.0 : static_cast<double>(take('+'));
        }
        if (place_ < text_.size() || open.size() > 1) {
            refuse();
        }
        return terms_;
    }

private:
    [[noreturn]] void refuse() const {
        throw routh::Error("the output \"" + text_ + "\" is not understood from \"" +
                           text_.substr(place_) + "\" on; write a sum such as 100*(a-b)+2*b'");
    }

    bool take(char sign) {
        place_ = std::min(text_.find_first_not_of(' ', place_), text_.size());
        const bool is_there = place_ < text_.size() && text_[place_] == sign;
        place_ += is_there ? 1 : 0;
        return is_there;
    }

    std::optional<std::string> name_here() {
        take(' ');
        for (std::size_t end = text_.size(); end > place_; --end) {
            if ((end == text_.size() ||
                 std::string_view(" +-*/)'").find(text_[end]) != std::string::npos) &&
                is_known_(text_.substr(place_, end - place_))) {
                return text_.substr(place_, end - place_);
            }
        }
        return std::nullopt;
    }

    std::optional<double> take_number() {
        char* end = nullptr;
        const double value = std::strtod(text_.c_str() + place_, &end);
        const auto length = static_cast<std::size_t>(end - text_.c_str()) - place_;
        if (length == 0 || !std::isfinite(value)) {
            return std::nullopt;
        }
        place_ += length;
        return value;
    }

    double coefficient() {
        double product = 1;
        while (!name_here()) {
            const std::optional<double> value = take_number();
            if (!value) {
                break;
            }
            product *= *value;
            take('*');
        }
        return product;
    }

    /// An unknown name is passed on, for the error that lists the known ones.
    void take_name(double factor) {
        const std::string name = name_here().value_or(
            text_.substr(place_, text_.find_first_of(" +-*/)'", place_) - place_));
        if (name.empty()) {
            refuse();
        }
        place_ += name.size();
        terms_.push_back({name, "", factor});
    }

    /// Applies the primes, factors and divisors that follow to the terms from `first` on.
    void finish(std::size_t first) {
        std::string primes;
        double factor = 1;
        while (take('\'')) {
            primes += '\'';
        }
        for (bool divides = take('/'); divides || take('*'); divides = take('/')) {
            const std::optional<double> value = take_number();
            if (!value || (divides && *value == 0)) {
                refuse();
            }
            factor = divides ? factor / *value : factor * *value;
        }
        for (std::size_t k = first; k < terms_.size(); ++k) {
            terms_[k].primes += primes;
            terms_[k].factor *= factor;
        }
    }

    std::string text_;
    Test is_known_;
    std::size_t place_ = 0;
    std::vector<Term> terms_;
};

} // namespace linear_mechanism
