#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/detail/xml_nesting.hpp>
#include <routh/formats/detail/xml_text.hpp>

// The parser within Boost.PropertyTree. Its own `read_xml` drops the places of the elements, and
// takes a second and 50 MB to compile.
#include <boost/property_tree/detail/rapidxml.hpp>

#include <cstddef>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

namespace rapidxml = boost::property_tree::detail::rapidxml;

/// An element of an `XmlFile`. Null stands for one that is left out, which has no attributes and no
/// children.
using XmlElement = const rapidxml::xml_node<char>*;

/// The elements of an XML file, and messages about them. Text and comments are dropped.
template <class...>
class XmlFile {
public:
    XmlFile(std::istream& stream, std::string name)
        : source_(stream, std::move(name)), parsed_(source_.characters()),
          document_(std::make_unique<rapidxml::xml_document<char>>()) {
        XmlNesting<>(source_).check();
        try {
            document_->template parse<rapidxml::parse_no_data_nodes>(parsed_.data());
        } catch (const rapidxml::parse_error& error) {
            const std::size_t offset = offset_of(error.where<char>());
            const std::string_view rest = std::string_view(source_.characters()).substr(offset);
            source_.refuse(offset, "this is not XML: ", error.what(), " at ",
                           excerpt(rest.substr(0, rest.find_first_of("\r\n"))));
        }
        if (root() == nullptr) {
            source_.refuse(0, "there is no element; give a file that has a <robot>");
        }
        if (root()->next_sibling() != nullptr) {
            refuse(root()->next_sibling(), "comes after the end of ", describe(root()),
                   "; give a file with one outermost element");
        }
    }

    const std::string& name() const { return source_.name(); }
    XmlElement root() const { return document_->first_node(); }
    static std::string_view tag(XmlElement element) { return element->name(); }
    std::ptrdiff_t line(XmlElement element) const {
        return source_.line(offset_of(element->name()));
    }

    /// The element that begins next in the file, or null.
    static XmlElement following(XmlElement element) {
        if (element->first_node() != nullptr) {
            return element->first_node();
        }
        while (element->parent() != nullptr && element->next_sibling() == nullptr) {
            element = element->parent();
        }
        return element->parent() == nullptr ? nullptr : element->next_sibling();
    }

    /// The child with this tag, or null. Of several, the first counts and the next is a warning.
    XmlElement child(XmlElement element, const char* child_tag) {
        const XmlElement first = element == nullptr ? nullptr : element->first_node(child_tag);
        if (first != nullptr && first->next_sibling(child_tag) != nullptr) {
            warn(first->next_sibling(child_tag), "is ignored, since there is one in line ",
                 line(first));
        }
        return first;
    }

    std::optional<std::string_view> attribute(XmlElement element, const char* key) const {
        const auto* const found = element == nullptr ? nullptr : element->first_attribute(key);
        if (found == nullptr) {
            return std::nullopt;
        }
        if (found->next_attribute(key) != nullptr) {
            refuse(element, "has ", key, " twice; remove one");
        }
        return std::string_view(found->value(), found->value_size());
    }

    /// Throws a message that begins with the file, the line and the element.
    template <class... Parts>
    [[noreturn]] void refuse(XmlElement element, Parts... parts) const {
        fail(place(element), parts...);
    }

    /// Adds such a message to the `warnings`.
    template <class... Parts>
    void warn(XmlElement element, Parts... parts) {
        warnings.push_back(text(place(element), parts...));
    }

    std::vector<std::string> warnings;

private:
    std::size_t offset_of(const char* character) const {
        return static_cast<std::size_t>(character - parsed_.data());
    }

    std::string place(XmlElement element) const {
        return source_.place(offset_of(element->name())) + describe(element) + ' ';
    }

    /// Such as `the joint "elbow"`, or `<axis> of the joint "elbow"`.
    std::string describe(XmlElement element) const {
        XmlElement owner = element;
        while (owner->parent() != nullptr && owner->parent() != root()) {
            owner = owner->parent();
        }
        const auto* const named = owner->first_attribute("name");
        if (named == nullptr || named->value_size() == 0 ||
            (tag(owner) != "link" && tag(owner) != "joint")) {
            return in_brackets(tag(element));
        }
        return text(owner == element ? "" : in_brackets(tag(element)) + " of ", "the ", tag(owner),
                    " ", in_quotes(named->value()));
    }

    XmlText<> source_;
    /// The copy that the parser changes, and into which the elements point.
    std::string parsed_;
    std::unique_ptr<rapidxml::xml_document<char>> document_;
};

} // namespace routh::detail
