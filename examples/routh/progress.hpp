#pragma once

// Signs of life during long work, and the request to end it.

#include "../progress.hpp"

#include <atomic>
#include <csignal>

namespace program {

using command_line::Progress;

inline std::atomic<bool> is_interrupted = false;

/// From now on Ctrl-C, or a request to terminate, only sets `is_interrupted`, so that the results
/// so far can be written. A second one ends the program at once.
inline void catch_interrupts() {
    for (const int kind : {SIGINT, SIGTERM}) {
        std::signal(kind, [](int caught) {
            is_interrupted = true;
            std::signal(caught, SIG_DFL);
        });
    }
}

} // namespace program
