#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// How the pieces of a formula are spelled: as plain text, which can be evaluated, or as LaTeX.
struct Notation {
    bool latex = false;
    /// The names that are spelled out letter by letter: in backquotes, or in a typewriter's face.
    std::vector<std::string> spelled_out = {};

    static bool is_invisible(char letter) {
        return static_cast<unsigned char>(letter) <= ' ' || letter == '\x7F';
    }

    std::string number(double value) const {
        std::string digits = text(value);
        const std::size_t exponent = digits.find('e');
        if (latex && exponent != std::string::npos) {
            return text(digits.substr(0, exponent), " \\times 10^{",
                        std::stoi(digits.substr(exponent + 1)), "}");
        }
        return digits;
    }

    /// A name with 0, 1 or 2 time derivatives. In LaTeX, "theta1" and "m_A" get subscripts.
    std::string symbol(const std::string& name, std::size_t derivatives = 0) const {
        const bool is_spelled_out =
            std::find(spelled_out.begin(), spelled_out.end(), name) != spelled_out.end();
        if (!latex) {
            return (is_spelled_out ? '`' + visible(name) + '`' : name) +
                   std::string(derivatives, '\'');
        }
        const std::size_t cut = is_spelled_out
                                    ? name.size()
                                    : std::min(name.find_first_of("_0123456789", 1), name.size());
        const std::string index = name.substr(name[cut] == '_' ? cut + 1 : cut);
        std::string base = is_spelled_out ? "\\texttt{" + escaped(visible(name), " ") + "}"
                                          : word(name.substr(0, cut));
        if (derivatives > 0) {
            base = (derivatives == 1 ? "\\dot{" : "\\ddot{") + base + "}";
        }
        return index.empty() ? base : base + "_{" + word(index) + "}";
    }

    std::string bracket(const std::string& inner) const {
        return latex ? "\\left(" + inner + "\\right)" : "(" + inner + ")";
    }

    std::string power(const std::string& base, int exponent) const {
        if (exponent == 1) {
            return base;
        }
        return latex ? text(base, "^{", exponent, "}") : text(base, "^", exponent);
    }

    std::string product(const std::vector<std::string>& factors) const {
        return factors.empty() ? "1" : list(factors, latex ? " " : "*");
    }

    std::string fraction(const std::vector<std::string>& above,
                         const std::vector<std::string>& below) const {
        if (below.empty()) {
            return product(above);
        }
        if (latex) {
            return "\\frac{" + product(above) + "}{" + product(below) + "}";
        }
        return product(above) + "/" + (below.size() > 1 ? bracket(product(below)) : below[0]);
    }

    /// Appends coefficient · Π above / Π below to a sum, with its sign.
    void append_term(std::string& all, double coefficient, std::vector<std::string> above,
                     std::vector<std::string> below = {}) const {
        const double size = std::abs(coefficient);
        const int denominator = denominator_of(size);
        if (const std::string digits = number(size * denominator); digits != "1") {
            above.insert(above.begin(), digits);
        }
        if (denominator != 1) {
            below.insert(below.begin(), text(denominator));
        }
        const char* const minus = all.empty() ? "-" : " - ";
        const char* const plus = all.empty() ? "" : " + ";
        all += (coefficient < 0 ? minus : plus) + fraction(above, below);
    }

    /// The symbol of a force on a coordinate that is known only by its values.
    std::string force_symbol(const std::string& coordinate) const {
        return latex ? "Q_{" + symbol(coordinate) + "}" : "Q_" + symbol(coordinate);
    }

    /// Equations, one below the other.
    std::string block(const std::vector<std::string>& lines) const {
        return latex ? "\\begin{aligned}\n" + list(lines, " \\\\\n") + "\n\\end{aligned}\n"
                     : list(lines, "\n") + "\n";
    }

    static std::string list(const std::vector<std::string>& items, const char* separator) {
        std::string all;
        for (const std::string& item : items) {
            all += all.empty() ? item : separator + item;
        }
        return all;
    }

private:
    /// 3 for 4/3; 1 for a number that has a short decimal form, or is no simple fraction.
    static int denominator_of(double size) {
        const auto is_whole = [](double value) {
            return is_rounding(value - std::round(value), value);
        };
        for (int denominator = 3; denominator <= 24 && !is_whole(size * 1e4); ++denominator) {
            if (is_whole(size * denominator) && size < 100) {
                return denominator;
            }
        }
        return 1;
    }

    /// A Greek letter's command, a letter or a number as it is, and anything else as upright text.
    static std::string word(const std::string& name) {
        constexpr std::string_view greek =
            " alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
            "sigma tau "
            "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ";
        if (name.find(' ') == std::string::npos &&
            greek.find(" " + name + " ") != std::string_view::npos) {
            return "\\" + name;
        }
        const std::string safe = escaped(name, "");
        const bool is_plain =
            safe.size() == 1 || safe.find_first_not_of("0123456789") == std::string::npos;
        return is_plain ? safe : "\\text{" + safe + "}";
    }

    /// With TeX's special characters, and any `further` ones, given by their codes. A control
    /// character, which could end the formula, becomes a blank.
    static std::string escaped(const std::string& name, const std::string& further) {
        const std::string special = "#$%&_{}\\^~" + further;
        std::string safe;
        for (const char letter : name) {
            if (special.find(letter) != std::string::npos) {
                safe += text("{\\char", static_cast<int>(letter), "}");
            } else {
                safe += is_invisible(letter) ? ' ' : letter;
            }
        }
        return safe;
    }

    /// With control characters, backquotes and backslashes as octal escapes.
    static std::string visible(const std::string& name) {
        std::string shown;
        for (const char letter : name) {
            if ((is_invisible(letter) && letter != ' ') || letter == '`' || letter == '\\') {
                shown += text('\\', letter / 64, letter / 8 % 8, letter % 8);
            } else {
                shown += letter;
            }
        }
        return shown;
    }
};

} // namespace routh::detail
