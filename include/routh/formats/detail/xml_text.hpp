#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/urdf_options.hpp>
#include <routh/io/detail/text/line_reader.hpp>

#include <boost/locale/utf.hpp>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <iterator>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace routh::detail {

inline constexpr std::string_view xml_spaces = " \t\r\n";

/// The text of an XML file, converted to UTF-8 from UTF-16 or a declared Latin-1, and its lines.
template <class...>
class XmlText {
public:
    XmlText(std::istream& stream, std::string name) : name_(std::move(name)) {
        load(stream);
        if (text_.starts_with("\xFF\xFE") || text_.starts_with(std::string_view("<\0", 2))) {
            convert_utf16(false);
        } else if (text_.starts_with("\xFE\xFF") || text_.starts_with(std::string_view("\0<", 2))) {
            convert_utf16(true);
        } else if (declares_latin1()) {
            convert_latin1();
        }
        for (std::size_t i = 0; i < text_.size(); ++i) {
            if (text_[i] == '\0') {
                refuse(i, other_encoding);
            }
            if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) {
                line_ends_.push_back(static_cast<std::uint32_t>(i));
            }
        }
    }

    const std::string& name() const { return name_; }
    const std::string& characters() const { return text_; }

    /// The number of the line that holds a character, from 1.
    std::ptrdiff_t line(std::size_t offset) const {
        return std::lower_bound(line_ends_.begin(), line_ends_.end(), offset) - line_ends_.begin() +
               1;
    }

    /// How a message about a character begins.
    std::string place(std::size_t offset) const {
        return text(name_, ", line ", line(offset), ": ");
    }

    template <class... Parts>
    [[noreturn]] void refuse(std::size_t offset, Parts... parts) const {
        fail(place(offset), parts...);
    }

private:
    static constexpr const char* other_encoding =
        "this is not text in UTF-8 or UTF-16; save it as UTF-8";

    void load(std::istream& stream) {
        std::string chunk(std::size_t{1} << 14U, '\0');
        while (stream) {
            stream.read(chunk.data(), std::ssize(chunk));
            text_.append(chunk, 0, static_cast<std::size_t>(stream.gcount()));
            if (text_.size() > max_urdf_bytes) {
                fail(
                    name_, " is larger than ", max_urdf_bytes >> 20U,
                    " MiB, the most that is read; leave out its <visual> and <collision> elements");
            }
        }
        if (stream.bad() || !stream.eof()) {
            fail("cannot read ", name_, ": ",
                 std::generic_category().message(errno == 0 ? EIO : errno));
        }
    }

    void convert_utf16(bool is_big_endian) {
        namespace utf = boost::locale::utf;
        std::u16string units;
        for (std::size_t i = 0; i + 1 < text_.size(); i += 2) {
            const unsigned high = static_cast<unsigned char>(text_[is_big_endian ? i : i + 1]);
            const unsigned low = static_cast<unsigned char>(text_[is_big_endian ? i + 1 : i]);
            units += static_cast<char16_t>(high << 8U | low);
        }
        text_.clear();
        for (auto next = units.cbegin(); next != units.cend();) {
            const utf::code_point letter = utf::utf_traits<char16_t>::decode(next, units.cend());
            // A zero is refused later, with its line.
            utf::utf_traits<char>::encode(utf::is_valid_codepoint(letter) ? letter : 0,
                                          std::back_inserter(text_));
        }
    }

    bool declares_latin1() const {
        const std::string declaration =
            text_.starts_with("<?xml") ? lower_case(text_.substr(0, text_.find('>'))) : "";
        const auto has = [&](const char* word) {
            return declaration.find(word) != std::string::npos;
        };
        return has("8859-1\"") || has("8859-1'") || has("latin1") || has("latin-1") || has("1252");
    }

    /// Windows-1252 is the same from 0xA0 on. The bytes below that stay, and are refused in a name.
    void convert_latin1() {
        for (const char byte : std::exchange(text_, {})) {
            if (const unsigned letter = static_cast<unsigned char>(byte); letter >= 0xA0) {
                boost::locale::utf::utf_traits<char>::encode(letter, std::back_inserter(text_));
            } else {
                text_ += byte;
            }
        }
    }

    std::string name_;
    std::string text_;
    std::vector<std::uint32_t> line_ends_;
};

} // namespace routh::detail
