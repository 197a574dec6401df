#pragma once

#include <routh/analysis/sweep.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/numerics/lanes.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <utility>

namespace routh::detail {

/// The inputs of a batch of cases, one for each SIMD lane, with null for an unused lane.
template <class Input>
using Batch = std::array<const Input*, lane_count>;

template <class Value>
using BatchResults = std::array<std::optional<Value>, lane_count>;

template <class Value>
std::array<Value, lane_count> in_every_lane(const Value& value) {
    return [&]<std::size_t... Lane>(std::index_sequence<Lane...>) {
        return std::array<Value, lane_count>{(static_cast<void>(Lane), value)...};
    }
    (std::make_index_sequence<lane_count>{});
}

/// Calls `load(lane, input)` for every lane; an unused lane gets another lane's input. Returns
/// false if there is no input at all.
template <class Input, class Load>
bool load_lanes(const Batch<Input>& batch, const Load& load) {
    const Input* spare = nullptr;
    for (const Input* const input : batch) {
        spare = input == nullptr ? spare : input;
    }
    for (std::size_t lane = 0; lane < lane_count && spare != nullptr; ++lane) {
        load(static_cast<Index>(lane), batch[lane] == nullptr ? *spare : *batch[lane]);
    }
    return spare != nullptr;
}

/// Drops the inputs for which `keeps(lane, input)` is false. Returns whether there were any.
template <class Input, class Keeps>
bool keep_only(Batch<Input>& batch, const Keeps& keeps) {
    bool has_dropped = false;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if (batch[lane] != nullptr && !keeps(static_cast<Index>(lane), *batch[lane])) {
            batch[lane] = nullptr;
            has_dropped = true;
        }
    }
    return has_dropped;
}

template <class Input, class Value>
void hand_over(const Batch<Input>& batch, std::array<Value, lane_count>& values,
               BatchResults<Value>& results) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if (batch[lane] != nullptr) {
            results[lane].emplace(std::move(values[lane]));
        }
    }
}

template <int M>
bool is_sound_start(const State<double, M>& start, Index size) {
    return start.q.size() == size && start.v.size() == size && all_finite(start.q) &&
           all_finite(start.v);
}

inline namespace ROUTH_DETAIL_THREADING {

/// Makes each case's input, and offers a batch of them to `together(batch, results)`. What that
/// leaves without a result goes to `alone(input)`.
template <class Value, class List, class Make, class Together, class Alone>
SweepResult<Value> sweep_in_lanes(const List& cases, const Make& make, const Together& together,
                                  const Alone& alone, const SweepOptions& options) {
    using Input = CaseResult<Make, List>;
    SweepRun<Value> run(static_cast<std::size_t>(cases.size()), options);
    return run.finish(lane_count, [&](std::size_t first, std::size_t count) {
        std::array<std::optional<Input>, lane_count> inputs;
        Batch<Input> batch{};
        for (std::size_t lane = 0; lane < count; ++lane) {
            run.attempt(first + lane, [&] {
                const auto& one = cases[first + lane];
                batch[lane] = &inputs[lane].emplace(make(one));
            });
        }
        BatchResults<Value> results;
        bool has_thrown = false;
        try {
            together(batch, results);
        } catch (...) {
            // Each case is then rerun in a batch of its own, which finds the one that threw and
            // gives the others the same digits.
            has_thrown = true;
        }
        for (std::size_t lane = 0; lane < count; ++lane) {
            run.attempt(first + lane, [&] {
                if (batch[lane] == nullptr) {
                    return;
                }
                if (has_thrown) {
                    Batch<Input> single{};
                    single[lane] = batch[lane];
                    together(single, results);
                }
                run.value(first + lane)
                    .emplace(results[lane] ? std::move(*results[lane]) : alone(*batch[lane]));
            });
        }
    });
}

} // namespace ROUTH_DETAIL_THREADING
} // namespace routh::detail
