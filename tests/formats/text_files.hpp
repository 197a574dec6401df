#pragma once

#include "support/checks.hpp"

#include <routh/formats/mechanism_file.hpp>

#include <sstream>
#include <string>
#include <vector>

namespace test::text_files {

using Names = std::vector<std::string>;

inline routh::MechanismFile from_text(const std::string& text,
                                      const routh::MechanismFileOptions& options = {}) {
    return routh::read_mechanism(std::istringstream(text), options, "m.routh");
}

/// Three lines, so that what follows begins in line 4.
inline const std::string free_particle = "parameter k = 2\ncoordinate x, y\nparticle(k, [x, y])\n";

/// "line:column: reason", or nothing if the text is read.
inline std::string fault_in(const std::string& text) {
    try {
        from_text(text);
    } catch (const routh::MechanismFileError& error) {
        return std::to_string(error.line()) + ':' + std::to_string(error.column()) + ": " +
               error.reason();
    }
    return {};
}

} // namespace test::text_files
