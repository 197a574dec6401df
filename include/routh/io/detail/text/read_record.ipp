#pragma once

#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/record_reader.hpp>
#include <routh/io/read_record.hpp>

#include <filesystem>
#include <istream>
#include <string>

namespace routh::detail {

ROUTH_ENGINE
Record record_in(const std::filesystem::path& file, const RecordOptions& options) {
    return RecordReader<>(TextFile(file), options).read();
}

ROUTH_ENGINE
Record record_in(std::istream& stream, const RecordOptions& options, const std::string& name) {
    return RecordReader<>(TextFile(stream, name), options).read();
}

} // namespace routh::detail
