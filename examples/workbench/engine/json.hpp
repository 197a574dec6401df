#pragma once

// Writes the JSON in which the page gets its answers.

#include <routh/core/error.hpp>

#include <cmath>
#include <initializer_list>
#include <iomanip>
#include <string>
#include <utility>
#include <vector>

namespace workbench {

/// A value, as its text.
class Json {
public:
    Json() = default;
    Json(bool value) : text_(value ? "true" : "false") {}
    Json(int value) : text_(std::to_string(value)) {}
    Json(const char* words) : Json(std::string(words)) {}

    /// What is not finite becomes null.
    Json(double value)
        : text_(std::isfinite(value) ? routh::detail::text(std::setprecision(17), value) : "null") {
    }

    Json(const std::string& words) : text_("\"") {
        for (const char letter : words) {
            const unsigned byte = static_cast<unsigned char>(letter);
            if (byte < ' ' || letter == '"' || letter == '\\') {
                constexpr const char* hex = "0123456789abcdef";
                text_ += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
            } else {
                text_ += letter;
            }
        }
        text_ += '"';
    }

    Json(const std::vector<std::string>& items)
        : Json(list(items, [](const std::string& item) { return item; })) {}

    /// An array of `convert(item)`.
    template <class Range, class Convert>
    static Json list(const Range& items, const Convert& convert) {
        std::string inside;
        for (const auto& item : items) {
            inside += (inside.empty() ? "" : ",") + Json(convert(item)).text_;
        }
        return verbatim('[' + inside + ']');
    }

    static Json object(std::initializer_list<std::pair<const char*, Json>> members) {
        std::string inside;
        for (const auto& [key, value] : members) {
            inside += (inside.empty() ? "" : ",") + Json(key).text_ + ':' + value.text_;
        }
        return verbatim('{' + inside + '}');
    }

    bool is_null() const { return text_ == "null"; }
    const std::string& text() const { return text_; }

private:
    static Json verbatim(std::string text) {
        Json value;
        value.text_ = std::move(text);
        return value;
    }

    std::string text_ = "null";
};

} // namespace workbench
