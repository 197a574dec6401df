#pragma once

// Signs of life during long work.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>

namespace command_line {

/// Writes a line to standard error after 1, 2, 4 and 8 s, and then every 10 s, for as long as it
/// lives. It has a thread of its own, since most of the library's work cannot be asked how far it
/// is.
class Progress {
public:
    Progress(const std::string& program, const std::string& task)
        : thread_([this, start = program + ": " + task] { report(start); }) {}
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
                share < 0 ? "still at work" : std::to_string(static_cast<int>(100 * share)) + " %";
            std::fprintf(stderr, "%s: %s after %d s\n", task.c_str(), done.c_str(), seconds);
        }
    }

    std::mutex mutex_;
    std::condition_variable over_;
    bool is_over_ = false;
    std::atomic<double> share_ = -1;
    std::thread thread_;
};

} // namespace command_line
