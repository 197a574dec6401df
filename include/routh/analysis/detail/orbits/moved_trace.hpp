#pragma once

#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/core/scalar.hpp>

#include <iterator>

namespace routh::detail {

/// Moves a run's trace to a neighbouring motion, to first order. `change` has an entry for each
/// column of the run's slopes. Each sample is taken later by stretch · (t − origin), of which `lag`
/// is only a shift of the whole motion in time.
template <Real Scalar>
void move_trace(FlowResult& run, const Scalar* change, Scalar stretch, Scalar origin, Scalar lag) {
    const Index m = run.start.size();
    const Index stride = 1 + 3 * m / 2;
    const Index samples = std::ssize(run.trace) / stride;
    const Index columns = std::ssize(run.trace_slopes) / (samples * m);
    for (Index k = 0; k < samples; ++k) {
        Scalar* const time = run.trace.data() + k * stride;
        Scalar* const x = time + 1;
        const Scalar* const slopes = run.trace_slopes.data() + k * columns * m;
        const Scalar delay = stretch * (*time - origin);
        *time += delay;
        for (Index i = 0; i < m; ++i) {
            Scalar sum = (delay - lag) * x[i + m / 2];
            for (Index j = 0; j < columns; ++j) {
                sum += slopes[j * m + i] * change[j];
            }
            x[i] += sum;
        }
    }
}

} // namespace routh::detail
