#pragma once

#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/detail/xml_file.hpp>
#include <routh/io/detail/text/number_text.hpp>
#include <routh/nonlinear/frame.hpp>

#include <boost/locale/utf.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// The largest number that is read. Products of a few such, as in an inertia, stay finite.
inline constexpr double largest_urdf_number = 1e20;

/// A URDF file's attributes as names, numbers and frames.
template <class...>
class UrdfValues {
public:
    explicit UrdfValues(const XmlFile<>& file) : file_(&file) {}

    /// A name, which must be given.
    std::string name(XmlElement element, const char* key) const {
        namespace utf = boost::locale::utf;
        const std::string_view word = attribute(element, key).value_or("");
        if (word.empty()) {
            file_->refuse(element, "has no ", key, "; add ", key, "=\"...\"");
        }
        for (const char* next = word.data(); next != word.data() + word.size();) {
            const utf::code_point letter =
                utf::utf_traits<char>::decode(next, word.data() + word.size());
            if (!utf::is_valid_codepoint(letter) || letter == 0) {
                file_->refuse(element, "has a ", key, " that is not UTF-8; save the file as UTF-8");
            }
        }
        return std::string(word);
    }

    std::optional<double> number(XmlElement element, const char* key) const {
        const std::vector<double> values = numbers(element, key, 1);
        return values.empty() ? std::nullopt : std::optional(values[0]);
    }

    /// A limit. Exporters write "inf" or a huge number for none, and both give an infinity.
    std::optional<double> bound(XmlElement element, const char* key) const {
        const std::vector<double> values = numbers(element, key, 1, true);
        return values.empty() ? std::nullopt : std::optional(values[0]);
    }

    /// The unit vector of an `<axis>`.
    Eigen::Vector3d axis(XmlElement element) const {
        const std::vector<double> given = numbers(element, "xyz", 3);
        if (given.empty()) {
            return {1, 0, 0};
        }
        const double length = std::hypot(given[0], given[1], given[2]);
        if (length < std::numeric_limits<double>::min()) {
            file_->refuse(element, "is zero; give a direction, or make the joint fixed");
        }
        return {given[0] / length, given[1] / length, given[2] / length};
    }

    /// The constant frame of an `<origin>`: R = Rz(yaw) Ry(pitch) Rx(roll), or a quaternion.
    Frame<3> origin(XmlElement element) const {
        const std::vector<double> xyz = numbers(element, "xyz", 3);
        const std::vector<double> rpy = numbers(element, "rpy", 3);
        const std::vector<double> turn = numbers(element, "quat_xyzw", 4);
        Frame<3> moved = xyz.empty() ? Frame<3>() : Frame<3>().translated({xyz[0], xyz[1], xyz[2]});
        if (turn.empty()) {
            return rpy.empty() ? moved
                               : moved.rotated_z(rpy[2]).rotated_y(rpy[1]).rotated_x(rpy[0]);
        }
        if (!rpy.empty()) {
            file_->refuse(element, "has both rpy and quat_xyzw; remove one");
        }
        const double sine = std::hypot(turn[0], turn[1], turn[2]);
        if (sine >= std::numeric_limits<double>::min()) {
            return moved.rotated({turn[0], turn[1], turn[2]}, 2 * std::atan2(sine, turn[3]));
        }
        if (turn[3] == 0) {
            file_->refuse(element, "has a quat_xyzw of zero; write \"0 0 0 1\" for no rotation");
        }
        return moved;
    }

    /// Refuses a file that has an element of xacro, or one of its `${...}` in an attribute. The
    /// name of a mesh's file may hold anything, since it is never opened.
    void require_expanded() const {
        for (XmlElement each = file_->root(); each != nullptr; each = XmlFile<>::following(each)) {
            const std::string_view tag = XmlFile<>::tag(each);
            const bool is_old_xacro =
                each->parent() == file_->root() && (tag == "include" || tag == "macro");
            if (tag.starts_with("xacro:") || is_old_xacro) {
                refuse_xacro(each, "");
            }
            for (const auto* at = each->first_attribute(); at != nullptr;
                 at = at->next_attribute()) {
                if (std::string_view(at->value()).find("${") != std::string_view::npos &&
                    std::string_view(at->name()) != "filename") {
                    refuse_xacro(each, at->value());
                }
            }
        }
    }

private:
    [[noreturn]] void refuse_xacro(XmlElement element, std::string_view value) const {
        file_->refuse(element, value.empty() ? "" : "has " + excerpt(value) + ", which ",
                      "is xacro and not URDF; expand the file first, by: xacro ", file_->name(),
                      " > robot.urdf");
    }

    std::optional<std::string_view> attribute(XmlElement element, const char* key) const {
        const std::optional<std::string_view> value = file_->attribute(element, key);
        if (value && value->find("$(") != std::string_view::npos) {
            refuse_xacro(element, *value);
        }
        return value;
    }

    /// None if the attribute is left out, and otherwise `count` numbers.
    std::vector<double> numbers(XmlElement element, const char* key, std::size_t count,
                                bool is_bound = false) const {
        const std::optional<std::string_view> given = attribute(element, key);
        const std::string_view list = given.value_or("");
        std::vector<double> values;
        std::size_t start = list.find_first_not_of(xml_spaces);
        while (start < list.size() && values.size() <= count) {
            const std::size_t end = list.find_first_of(xml_spaces, start);
            const std::string_view word = list.substr(start, end - start);
            const std::optional<double> value = parsed(word, is_bound);
            if (!value) {
                file_->refuse(element, "has ", key, "=", excerpt(list), ", where ", fault(word));
            }
            values.push_back(*value);
            start = list.find_first_not_of(xml_spaces, end);
        }
        if (given && values.size() != count) {
            file_->refuse(element, "has ", key, "=", excerpt(list), "; give ",
                          count == 1 ? "one number" : text(count, " numbers with spaces between"));
        }
        return values;
    }

    static std::optional<double> parsed(std::string_view word, bool is_bound) {
        const double infinity = std::numeric_limits<double>::infinity();
        const bool is_negative = word.starts_with('-');
        const std::string_view digits = word.substr(is_negative || word.starts_with('+') ? 1 : 0);
        std::optional<double> size =
            digits.starts_with('-') ? std::nullopt : to_plain_number(digits);
        if (size ? *size > largest_urdf_number : is_infinity(digits)) {
            size = is_bound ? std::optional(infinity) : std::nullopt;
        }
        return size && is_negative ? -*size : size;
    }

    /// The largest `double` counts too, since it overflows when it is rounded up in print.
    static bool is_infinity(std::string_view word) {
        const std::string lower = lower_case(word);
        return lower == "inf" || lower == "infinity" ||
               (lower.starts_with("1.") && (lower.ends_with("e+308") || lower.ends_with("e308")));
    }

    static std::string fault(std::string_view word) {
        if (word.find(',') != std::string_view::npos) {
            return "a comma is not allowed; write a decimal point, and spaces between numbers";
        }
        if (const auto value = to_plain_number(word.substr(word.starts_with('+') ? 1 : 0));
            value && std::abs(*value) > largest_urdf_number) {
            return text(excerpt(word), " is beyond ", largest_urdf_number, "; give SI units");
        }
        return number_fault(word);
    }

    const XmlFile<>* file_;
};

} // namespace routh::detail
