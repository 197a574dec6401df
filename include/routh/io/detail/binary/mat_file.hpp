#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <Eigen/Core>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// The bytes of an uncompressed MAT-file of level 5, after MathWorks' "MAT-File Format".
///
/// A header is followed by data elements: a type, a length, and data that are padded to eight
/// bytes. An array is an element made of elements. Numbers are in this machine's byte order, which
/// the header's last two bytes tell.
template <class...>
class MatFile {
public:
    MatFile() : bytes_("MATLAB 5.0 MAT-file, written by routh") {
        constexpr std::size_t text_length = 116;
        constexpr std::size_t subsystem_offset_length = 8;
        bytes_.resize(text_length, ' ');
        bytes_.append(subsystem_offset_length, '\0');
        const std::array<std::uint16_t, 2> version_and_order{0x0100, 'M' * 256 + 'I'};
        bytes_ += raw(version_and_order);
    }

    void add(const std::string& name, const Eigen::MatrixXd& matrix) {
        bytes_ += array(Class::numbers, matrix.rows(), matrix.cols(), name,
                        element(Type::real, raw(matrix)));
    }

    /// Adds a cell array with one column of texts, which are given in UTF-8.
    void add(const std::string& name, const std::vector<std::string>& texts) {
        std::string cells;
        for (const std::string& one : texts) {
            const std::vector<std::uint16_t> units = code_units(one);
            // SciPy reads only the low byte of a plain 16-bit character.
            const bool is_ascii = std::all_of(units.begin(), units.end(),
                                              [](std::uint16_t unit) { return unit < 0x80; });
            cells += array(Class::characters, 1, std::ssize(units), "",
                           element(is_ascii ? Type::uint16 : Type::utf16, raw(units)));
        }
        bytes_ += array(Class::cells, std::ssize(texts), 1, name, cells);
    }

    const std::string& bytes() const { return bytes_; }

private:
    enum class Type {
        int8 = 1,
        uint16 = 4,
        int32 = 5,
        uint32 = 6,
        real = 9,
        array = 14,
        utf16 = 17
    };
    enum class Class { cells = 1, characters = 4, numbers = 6 };

    template <class Numbers>
    static std::string raw(const Numbers& numbers) {
        const auto* const first = reinterpret_cast<const char*>(numbers.data());
        return {first, first + static_cast<std::size_t>(numbers.size()) * sizeof(*numbers.data())};
    }

    /// Two numbers of 32 bits.
    template <class First, class Second>
    static std::string pair(First first, Second second) {
        return raw(
            std::array{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
    }

    static std::string element(Type type, const std::string& data) {
        if (data.size() > static_cast<std::size_t>(std::numeric_limits<std::int32_t>::max())) {
            fail("a variable of a MAT-file holds at most 2 GiB; use write_matrix");
        }
        return pair(type, data.size()) + data + std::string((8 - data.size() % 8) % 8, '\0');
    }

    static std::string array(Class kind, Index rows, Index columns, const std::string& name,
                             const std::string& contents) {
        return element(Type::array, element(Type::uint32, pair(kind, 0)) +
                                        element(Type::int32, pair(rows, columns)) +
                                        element(Type::int8, name) + contents);
    }

    /// UTF-16. What is no character, or needs two units, which SciPy cannot read, becomes U+FFFD.
    static std::vector<std::uint16_t> code_units(const std::string& utf8) {
        std::vector<std::uint16_t> units;
        for (auto next = utf8.begin(); next != utf8.end();) {
            const auto point = boost::locale::utf::utf_traits<char>::decode(next, utf8.end());
            units.push_back(static_cast<std::uint16_t>(point <= 0xFFFF ? point : 0xFFFD));
        }
        return units;
    }

    std::string bytes_;
};

} // namespace routh::detail
