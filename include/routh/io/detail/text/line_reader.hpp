#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/text/binary_kinds.hpp>
#include <routh/io/text_file.hpp>

#include <boost/locale/utf.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace routh::detail {

/// Without spaces, tabs and no-break spaces at its ends.
inline std::string_view trimmed(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\xC2\xA0"}) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

/// Converts the ASCII letters only, whatever the locale.
inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lower;
}

/// The start of a word in quotes, for a message.
inline std::string excerpt(std::string_view word) {
    return '"' + std::string(word.substr(0, 40)) + (word.size() > 40 ? "...\"" : "\"");
}

struct Line {
    std::string_view text;
    /// From 1.
    std::size_t number = 0;
};

/// The lines of a file in UTF-8, with any line ends.
class TextFile {
public:
    TextFile(std::istream& stream, std::string name) : name_(std::move(name)) { load(stream); }

    explicit TextFile(const std::filesystem::path& file) : name_(file.string()) {
        std::error_code error;
        if (const auto size = std::filesystem::file_size(file, error); !error) {
            require_size(size);
            bytes_.reserve(size);
        }
        errno = 0;
        std::ifstream stream(file, std::ios::binary);
        load(stream);
    }

    /// The next line that is not blank.
    std::optional<Line> next() {
        while (place_ < bytes_.size()) {
            const char* const first = bytes_.data() + place_;
            const char* const end = std::find_if(first, first + bytes_left(),
                                                 [](char c) { return c == '\n' || c == '\r'; });
            const Line line{{first, static_cast<std::size_t>(end - first)}, ++number_};
            place_ += line.text.size();
            place_ += std::string_view(end, bytes_left()).starts_with("\r\n") ? 2U : 1U;
            require_utf8(line);
            if (!trimmed(line.text).empty()) {
                return line;
            }
        }
        return std::nullopt;
    }

    /// Goes back to before the first line.
    void rewind() {
        place_ = bytes_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        number_ = 0;
    }

    const std::string& name() const { return name_; }

    /// The text from a place in the last line to the end of the file.
    std::string_view text_from(const char* place) const {
        return std::string_view(bytes_).substr(static_cast<std::size_t>(place - bytes_.data()));
    }

    /// Lengthens the last line, over line breaks, to the end of the one that holds `place`.
    void extend(Line& line, const char* place) {
        while (line.text.data() + line.text.size() <= place) {
            const std::string_view further = next().value().text;
            const char* const end = further.data() + further.size();
            const char* const first = line.text.data();
            line.text = {first, static_cast<std::size_t>(end - first)};
        }
    }

    /// The number of the line that was read last.
    std::size_t line() const { return std::max<std::size_t>(number_, 1); }
    std::size_t bytes_left() const { return bytes_.size() - std::min(place_, bytes_.size()); }

    /// Whether the file ends right after a word, as one that has been cut off may.
    bool ends_abruptly() const { return !bytes_.empty() && bytes_.back() > ' '; }

    template <class... Parts>
    [[noreturn]] void refuse(std::size_t line, Parts... parts) const {
        fail(name_, ", line ", line, ": ", parts...);
    }

    template <class... Parts>
    [[noreturn]] void refuse_here(Parts... parts) const {
        refuse(line(), parts...);
    }

private:
    static constexpr const char* other_encoding = "this is not UTF-8 text; save it as UTF-8";

    void load(std::istream& stream) {
        std::array<char, 1U << 14U> chunk{};
        while (stream) {
            stream.read(chunk.data(), chunk.size());
            const std::string_view part(chunk.data(), static_cast<std::size_t>(stream.gcount()));
            require_size(bytes_.size() + part.size());
            if (const std::string kind = bytes_.empty() ? binary_kind(part, name_) : "";
                !kind.empty()) {
                fail(name_, " is ", kind);
            }
            if (const std::size_t zero = part.find('\0'); zero != std::string_view::npos) {
                bytes_ += part.substr(0, zero);
                refuse(static_cast<std::size_t>(std::count(bytes_.begin(), bytes_.end(), '\n')) + 1,
                       other_encoding);
            }
            bytes_ += part;
        }
        if (stream.bad() || !stream.eof()) {
            fail("cannot read ", name_, ": ",
                 std::generic_category().message(errno == 0 ? EIO : errno));
        }
        rewind();
    }

    void require_size(std::size_t size) const {
        if (size > max_file_bytes) {
            fail(name_, " is larger than 1 GiB, the most that is read; build the matrix in code");
        }
    }

    void require_utf8(const Line& line) const {
        namespace utf = boost::locale::utf;
        const char* const end = line.text.data() + line.text.size();
        for (const char* next = line.text.data(); next != end;) {
            if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, end))) {
                refuse(line.number, other_encoding);
            }
        }
    }

    std::string name_;
    std::string bytes_;
    std::size_t place_ = 0;
    std::size_t number_ = 0;
};

} // namespace routh::detail
