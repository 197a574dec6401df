#pragma once

#include <routh/core/error.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace routh::detail {

/// What a binary file is, by its first bytes, and the command that converts it. Empty for any
/// other.
template <class...>
std::string binary_kind(std::string_view start, const std::string& name) {
    // A name that a shell or Python would take for more than a name stays out of the command.
    const bool is_plain =
        !name.starts_with('-') &&
        name.find_first_not_of(
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./") ==
            std::string::npos;
    const std::string file = is_plain ? name : "FILE";
    const auto has = [start](std::string_view part) {
        return start.find(part) != std::string_view::npos;
    };
    const auto convert = [](const char* kind, const std::string& code) {
        return kind + ("; convert it by: python -c \"" + code + '"');
    };
    const bool has_zero = start.find('\0') != std::string_view::npos;
    if (start.starts_with("\x1F\x8B")) {
        return "compressed by gzip; unpack it by: gzip -dk " + file;
    }
    if (start.starts_with("\x93NUMPY")) {
        return convert("a NumPy array (.npy)",
                       "import numpy as n; n.savetxt('" + file + ".txt', n.load('" + file + "'))");
    }
    if (start.starts_with("PK\x03\x04")) {
        if (has("indices.npy") || has("row.npy") || has("offsets.npy") || has("format.npy")) {
            return convert("a SciPy sparse matrix (.npz)",
                           "import scipy.io, scipy.sparse; scipy.io.mmwrite('" + file +
                               ".mtx', scipy.sparse.load_npz('" + file + "'))");
        }
        if (has(".npy")) {
            return convert("a NumPy archive (.npz)",
                           "import numpy as n; [n.savetxt('" + file +
                               ".' + k + '.txt', v) for k, v in n.load('" + file + "').items()]");
        }
        return "a spreadsheet or another zip archive; save the sheet as CSV, or unpack it";
    }
    if (has_zero && start.starts_with("MATLAB 7.3")) {
        return "a MATLAB file (.mat) of version 7.3; convert its matrix K in MATLAB by: load('" +
               file +
               "'); [i, j, v] = find(K); f = fopen('K.txt', 'w'); "
               "fprintf(f, '%d %d %.16e\\n', [i j v]'); fclose(f)";
    }
    // Version 4 has no signature, but begins with a small number in four bytes.
    const bool is_old = name.ends_with(".mat") && start.size() > 20 &&
                        start.substr(0, 4).find(std::string_view("\0\0", 2)) != std::string::npos;
    if (is_old || (has_zero && start.starts_with("MATLAB "))) {
        return convert("a MATLAB file (.mat)",
                       "import scipy.io as s; [s.mmwrite('" + file +
                           ".' + k + '.mtx', v) for k, v in s.loadmat('" + file +
                           "').items() if k[0] != '_' and v.dtype.kind in 'fiu']");
    }
    return "";
}

} // namespace routh::detail
