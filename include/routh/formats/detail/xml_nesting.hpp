#pragma once

#include <routh/formats/detail/xml_text.hpp>
#include <routh/formats/urdf_options.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// An element's name in angle brackets, for a message.
inline std::string in_brackets(std::string_view tag) {
    constexpr std::size_t longest = 60;
    return '<' + std::string(tag.substr(0, longest)) + '>';
}

/// Checks how a file's elements nest, before RapidXML sees it. That parser recurses without a
/// limit, does not say which element is left open, and passes over the entities that a file
/// declares. This pass ends each piece of markup where RapidXML does, so the two count the same
/// depth.
template <class...>
class XmlNesting {
public:
    explicit XmlNesting(const XmlText<>& source) : source_(&source), text_(source.characters()) {}

    void check() {
        for (start_ = text_.find('<'); start_ < text_.size();) {
            start_ = text_.find('<', end_of_markup());
        }
        if (!open_.empty()) {
            source_->refuse(open_.back(), in_brackets(tag_at(open_.back())),
                            " is never closed; the file may have been cut off");
        }
    }

private:
    /// The offset of the last character of the markup that begins at `start_`.
    std::size_t end_of_markup() {
        const std::string_view rest = text_.substr(start_);
        if (rest.starts_with("<!--")) {
            return end_of("-->", start_ + 4);
        }
        if (rest.starts_with("<![CDATA[")) {
            return end_of("]]>", start_ + 9);
        }
        if (rest.starts_with("<?")) {
            return end_of("?>", start_ + 2);
        }
        if (rest.starts_with("<!DOCTYPE") && rest.substr(9, 1).find_first_of(xml_spaces) == 0) {
            return end_of_doctype();
        }
        if (rest.starts_with("<!")) {
            return end_of(">", start_);
        }
        return rest.starts_with("</") ? end_of_closing_tag() : end_of_opening_tag();
    }

    std::size_t end_of(std::string_view mark, std::size_t from) const {
        return unless_cut_off(text_.find(mark, from)) + mark.size() - 1;
    }

    std::size_t unless_cut_off(std::size_t offset) const {
        if (offset >= text_.size()) {
            source_->refuse(start_, "the markup that begins with ", excerpt(first_word()),
                            " has no end; a quote may be missing, or the file cut off");
        }
        return offset;
    }

    std::string_view first_word() const {
        return text_.substr(start_, text_.find_first_of(xml_spaces, start_) - start_);
    }

    /// The name that follows a character.
    std::string_view tag_at(std::size_t offset) const {
        return text_.substr(offset + 1, text_.find_first_of(" \t\r\n/>?", offset + 1) - offset - 1);
    }

    std::size_t end_of_opening_tag() {
        const std::string_view tag = tag_at(start_);
        std::size_t end = unless_cut_off(text_.find_first_of("=>", start_ + 1 + tag.size()));
        while (text_[end] == '=') {
            const std::size_t quote = unless_cut_off(text_.find_first_not_of(xml_spaces, end + 1));
            if (text_[quote] != '"' && text_[quote] != '\'') {
                source_->refuse(
                    end, in_brackets(tag),
                    " has a value that is not in straight quotes; write name=\"value\"");
            }
            const std::size_t last = end_of(text_.substr(quote, 1), quote + 1);
            if (text_.substr(quote, last - quote).find('\n') != std::string_view::npos &&
                text_.substr(quote, last - quote).find('<') != std::string_view::npos) {
                source_->refuse(quote, in_brackets(tag), " has a value without its closing quote");
            }
            end = unless_cut_off(text_.find_first_of("=>", last));
        }
        if (open_.size() == max_urdf_nesting) {
            source_->refuse(start_, in_brackets(tag), " is nested more than ", max_urdf_nesting,
                            " elements deep, the most that is read; check that each is closed");
        }
        if (text_[end - 1] != '/') {
            open_.push_back(start_);
        }
        return end;
    }

    std::size_t end_of_closing_tag() {
        const std::size_t end = end_of(">", start_);
        const std::string closing = in_brackets('/' + std::string(tag_at(start_ + 1)));
        if (open_.empty()) {
            source_->refuse(start_, closing, " closes no element; remove it");
        }
        if (tag_at(start_ + 1) != tag_at(open_.back())) {
            source_->refuse(start_, closing, " comes while ", in_brackets(tag_at(open_.back())),
                            " of line ", source_->line(open_.back()), " is open; close that first");
        }
        open_.pop_back();
        return end;
    }

    std::size_t end_of_doctype() {
        std::size_t end = start_;
        for (std::size_t depth = 0; depth > 0 || text_[end] != '>';) {
            end = unless_cut_off(end + 1);
            depth += text_[end] == '[' ? 1U : 0U;
            depth -= text_[end] == ']' && depth > 0 ? 1U : 0U;
        }
        if (!has_entities_ &&
            text_.substr(start_, end - start_).find("<!ENTITY") != std::string_view::npos) {
            has_entities_ = true;
            refuse_own_entities(end);
        }
        return end;
    }

    void refuse_own_entities(std::size_t from) const {
        for (std::size_t at = text_.find('&', from); at < text_.size();) {
            const std::size_t end = text_.find_first_of("; \t\r\n&#<\"'", at + 1);
            const std::string_view name = text_.substr(at + 1, end - at - 1);
            if (end < text_.size() && text_[end] == ';' && name != "amp" && name != "lt" &&
                name != "gt" && name != "quot" && name != "apos") {
                source_->refuse(at, "the entity ", excerpt(name),
                                " is not expanded; write its text, or run xmllint --noent");
            }
            at = text_.find('&', end);
        }
    }

    const XmlText<>* source_;
    std::string_view text_;
    /// The offset of the present piece of markup.
    std::size_t start_ = 0;
    /// The offsets of the elements that are open there.
    std::vector<std::size_t> open_;
    bool has_entities_ = false;
};

} // namespace routh::detail
