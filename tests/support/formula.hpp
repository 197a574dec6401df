#pragma once

#include <cctype>
#include <cmath>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace test {

// NOLINTBEGIN(misc-no-recursion): formulas nest.

/// Reads and evaluates a printed formula, knowing nothing of how routh made it.
class Formula {
public:
    using Values = std::map<std::string, double>;

    static double evaluate(const std::string& text, const Values& values) {
        Formula reader(text, values);
        const double value = reader.sum();
        reader.expect("$");
        return value;
    }

private:
    Formula(const std::string& text, const Values& values) : rest_(text + "$"), values_(&values) {
        std::erase(rest_, ' ');
    }

    bool take(const std::string& sign) {
        const bool found = rest_.starts_with(sign);
        rest_.erase(0, found ? sign.size() : 0);
        return found;
    }

    void expect(const std::string& sign) {
        if (!take(sign)) {
            throw std::invalid_argument("expected " + sign + " at " + rest_);
        }
    }

    double sum() {
        double value = take("-") ? -product() : product();
        while (rest_[0] == '+' || rest_[0] == '-') {
            value += take("+") || !take("-") ? product() : -product();
        }
        return take("<") ? static_cast<double>(value < sum()) : value;
    }

    double product() {
        double value = power();
        while (rest_[0] == '*' || rest_[0] == '/') {
            value *= take("*") || !take("/") ? power() : 1 / power();
        }
        return value;
    }

    double power() {
        const double base = primary();
        return take("^") ? std::pow(base, primary()) : base;
    }

    double primary() {
        std::size_t length = 0;
        if (std::isdigit(rest_[0]) != 0) {
            const double value = std::stod(rest_, &length);
            rest_.erase(0, length);
            return value;
        }
        const std::string name = rest_.substr(0, rest_.find_first_of("+-*/^(),<$"));
        take(name);
        if (!take("(")) {
            return values_->at(name);
        }
        std::vector<double> x{sum()};
        while (take(",")) {
            x.push_back(sum());
        }
        expect(")");
        const Values functions{{"", x[0]},
                               {"sin", std::sin(x[0])},
                               {"cos", std::cos(x[0])},
                               {"exp", std::exp(x[0])},
                               {"sqrt", std::sqrt(x[0])},
                               {"abs", std::abs(x[0])},
                               {"pow", std::pow(x[0], x.back())},
                               {"select", x[0] != 0 ? x[x.size() / 2] : x.back()}};
        return functions.at(name);
    }

    std::string rest_;
    const Values* values_;
};

// NOLINTEND(misc-no-recursion)

} // namespace test
