#pragma once

#include <routh/analysis/detail/fitting/fit_source.hpp>
#include <routh/analysis/fit_options.hpp>
#include <routh/analysis/measurements.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// One unknown of a fit.
template <class... None>
struct FitUnknown {
    /// A parameter of the system, an entry of the start, or a parameter of a `FitSource`.
    enum Kind { parameter, start, remade };

    using Runs = Deferred<std::vector<MeasuredRun>, None...>;

    FitUnknown(const std::string& given, const Lagrangian<>& system, const Runs& runs,
               const FitSource& source)
        : name(given), subject(given) {
        for (std::size_t k = 0; k < runs.size(); ++k) {
            if (const std::string suffix = text('@', k); given.ends_with(suffix)) {
                subject.resize(given.size() - suffix.size());
                run = static_cast<Index>(k);
            }
        }
        find_subject(system, source, runs.size());
        const std::size_t first = run < 0 ? 0 : static_cast<std::size_t>(run);
        guess = guess_in(runs[first], system, source);
        for (std::size_t k = 1; k < runs.size() && run < 0; ++k) {
            if (guess_in(runs[k], system, source) != guess) {
                fail(name, " differs between runs 0 and ", k, "; fit ", name, "@0 and ", name, '@',
                     k, " for a value in each, or give all runs one guess");
            }
        }
    }

    bool belongs_to(std::size_t index) const { return run < 0 || std::cmp_equal(run, index); }

    bool overlaps(const FitUnknown& other) const {
        return kind == other.kind && place == other.place &&
               (run < 0 || other.run < 0 || run == other.run);
    }

    void bound(const FitBound& range) {
        if (!(range.lower <= guess && guess <= range.upper)) {
            fail("the guess ", name, " = ", guess, " is not within its bounds, ", range.lower,
                 " to ", range.upper, "; give the lower bound first, and a guess between them");
        }
        lower = std::max(lower, range.lower);
        upper = std::min(upper, range.upper);
    }

    std::string name;
    /// The name without its run.
    std::string subject;
    Kind kind = parameter;
    /// Among the parameters, or in x = (q, v).
    Index place = 0;
    /// Negative if all runs share it.
    Index run = -1;
    double guess = 0;
    double lower = -std::numeric_limits<double>::infinity();
    double upper = std::numeric_limits<double>::infinity();

private:
    void find_subject(const Lagrangian<>& system, const FitSource& source, std::size_t run_count) {
        std::string known;
        const auto is = [&](const std::string& candidate, Kind its_kind, Index its_place) {
            kind = its_kind;
            place = its_place;
            return candidate == subject;
        };
        for (Index i = 0; const auto& given : source.parameters) {
            if (is(given.first, remade, i++)) {
                return;
            }
        }
        for (Index i = 0; const std::string& candidate : system.parameter_names()) {
            known += (i == 0 ? "" : ", ") + candidate;
            if (is(candidate, parameter, i++)) {
                return;
            }
        }
        for (const char* const suffix : {"", "'", "_rate"}) {
            for (Index i = *suffix == 0 ? 0 : system.size(); const auto& one : system.names()) {
                if (is(one + suffix, start, i++)) {
                    return;
                }
            }
        }
        if (name.find('@') != std::string::npos && run < 0) {
            fail("the unknown \"", name, "\" is of no run; give one from @0 to @", run_count - 1);
        }
        fail("there is no parameter or starting value \"", subject, "\" to fit; ",
             known.empty() ? "make it by routh::parameter" : "use one of " + known,
             ", or a start such as ", system.names()[0], " or ", system.names()[0], '\'');
    }

    double guess_in(const typename Runs::value_type& one, const Lagrangian<>& system,
                    const FitSource& source) const {
        if (kind == start) {
            return (place < system.size() ? one.start.q : one.start.v)[place % system.size()];
        }
        double value = kind == remade ? source.parameters[static_cast<std::size_t>(place)].second
                                      : system.parameter(subject);
        for (const auto& setting : one.parameters) {
            value = setting.first == subject ? setting.second : value;
        }
        return value;
    }
};

} // namespace routh::detail
