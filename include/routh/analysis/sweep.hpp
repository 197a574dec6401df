#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/detail/sweep/sweep_run.hpp>
#include <routh/analysis/sweep_options.hpp>
#include <routh/analysis/sweep_result.hpp>
#include <routh/core/error.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace routh {

/// `Cases`, or any other list with `size()` and `[]`, such as a `std::vector` of states.
template <class List>
concept CaseList = requires(const List& list, std::size_t index) {
    { list.size() } -> std::convertible_to<std::size_t>;
    list[index];
};

/// What a function gives for one of a list's cases.
template <class Function, class List>
using CaseResult = std::remove_cvref_t<std::invoke_result_t<
    const Function&,
    const std::remove_cvref_t<decltype(std::declval<const List&>()[std::size_t{}])>&>>;

/// A function that gives a value for each of a list's cases.
template <class Function, class List>
concept CaseFunction = std::move_constructible<CaseResult<Function, List>>;

inline namespace ROUTH_DETAIL_THREADING {

/// `function(case)` for each case: a peak, a frequency, a verdict. A case that throws is listed as
/// a failure, and the others go on. The results depend neither on the threads nor on the range.
///
/// Under OpenMP the function is called from several threads at once. Throws `Error` if an option is
/// out of range, or the results would take more than `max_sweep_bytes`.
template <CaseList List, CaseFunction<List> Function>
SweepResult<CaseResult<Function, List>> sweep(const List& cases, const Function& function,
                                              const SweepOptions& options = {}) {
    detail::SweepRun<CaseResult<Function, List>> run(static_cast<std::size_t>(cases.size()),
                                                     options);
    return run.finish(1, [&](std::size_t index, std::size_t /*count*/) {
        run.attempt(index, [&] {
            const auto& one = cases[index];
            run.value(index).emplace(function(one));
        });
    });
}

} // namespace ROUTH_DETAIL_THREADING
} // namespace routh

#include <routh/detail/epilogue.hpp>
