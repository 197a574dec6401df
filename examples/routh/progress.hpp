#pragma once

// Signs of life during long work, and the request to end it.

#include "request.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <iostream>
#include <mutex>
#include <string>
#include <thread>

namespace program {

/// Writes a line to standard error after 1, 2, 4 and 8 s, and then every 10 s, for as long as it
/// lives. It has a thread of its own, since most of the library's work cannot be asked how far it
/// is.
class Progress {
public:
    explicit Progress(const std::string& task) : thread_([this, task] { report(task); }) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        {
            const std::scoped_lock lock(mutex_);
            is_over_ = true;
        }
        over_.notify_one();
        thread_.join();
    }

    /// The share of the work that is done, where that is known.
    void reach(double share) { share_ = share; }

private:
    void report(const std::string& task) {
        const auto begun = std::chrono::steady_clock::now();
        std::unique_lock lock(mutex_);
        for (int seconds = 1; !over_.wait_until(lock, begun + std::chrono::seconds(seconds),
                                                [this] { return is_over_; });
             seconds += std::min(seconds, 10)) {
            const double share = share_;
            const std::string done =
                share < 0 ? "still at work" : text(static_cast<int>(100 * share), " %");
            std::cerr << text("routh: ", task, ": ", done, " after ", seconds, " s\n");
        }
    }

    std::mutex mutex_;
    std::condition_variable over_;
    bool is_over_ = false;
    std::atomic<double> share_ = -1;
    std::thread thread_;
};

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
