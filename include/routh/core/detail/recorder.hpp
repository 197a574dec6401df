#pragma once

#include <routh/core/error.hpp>
#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/numerics/sample_block.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <iterator>
#include <new>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The observer that fills a trajectory.
template <Real Scalar, int N>
class Recorder {
public:
    Recorder(const TimeGrid<Scalar>& grid, Index coordinate_count) : path_(grid) {
        const double bytes = 2.0 * static_cast<double>(grid.size()) *
                             static_cast<double>(coordinate_count) * sizeof(Scalar);
        if (bytes > static_cast<double>(max_trajectory_bytes)) {
            refuse(bytes, "a trajectory holds at most 4 GiB");
        }
        try {
            path_.samples_.resize(whole_blocks(static_cast<Index>(grid.size())),
                                  2 * coordinate_count);
        } catch (const std::bad_alloc&) {
            refuse(bytes, "the memory is not there");
        }
    }

    void operator()(const State<Scalar, N>& state, const Scalar& time) {
        path_.last_time_ = time;
        const auto row = static_cast<Index>(path_.size_++);
        for (Index i = 0; i < state.q.size(); ++i) {
            path_.samples_(row, i) = state.q[i];
            path_.samples_(row, state.q.size() + i) = state.v[i];
        }
    }

    /// Makes room for a controller's inputs.
    void name_inputs(const std::vector<std::string>& names) {
        path_.input_names_ = names;
        path_.inputs_.resize(path_.samples_.rows(), std::ssize(names));
    }

    /// Keeps the inputs of the last sample.
    void note_inputs(const Scalar* values) {
        for (Index k = 0; k < path_.inputs_.cols(); ++k) {
            path_.inputs_(static_cast<Index>(path_.size_) - 1, k) = values[k];
        }
    }

    void on_event(const Occurrence<Scalar>& occurrence) { path_.events_.push_back(occurrence); }

    /// For methods that write whole blocks of rows themselves, and then call `keep_written`.
    Eigen::MatrixX<Scalar>& samples() { return path_.samples_; }

    /// Takes the first `count` rows for samples, with `start` itself in place of the first.
    void keep_written(const State<Scalar, N>& start, std::size_t count) {
        path_.size_ = 0;
        (*this)(start, path_.grid_.time(count - 1));
        path_.size_ = count;
    }

    /// A copy of the samples so far, in `double` and of dynamic size.
    [[gnu::cold]] Trajectory<double> so_far() const {
        Trajectory<double> copy{TimeGrid<double>(path_.grid_)};
        copy.size_ = path_.size_;
        copy.last_time_ = static_cast<double>(path_.last_time_);
        copy.samples_ = in_double<Eigen::MatrixXd>(path_.samples_, static_cast<Index>(copy.size_));
        copy.input_names_ = path_.input_names_;
        copy.inputs_ = in_double<Eigen::MatrixXd>(path_.inputs_, static_cast<Index>(copy.size_));
        const auto widened = [](const State<Scalar>& state) {
            return State<double>{in_double<Eigen::VectorXd>(state.q, state.q.size()),
                                 in_double<Eigen::VectorXd>(state.v, state.v.size())};
        };
        for (const Occurrence<Scalar>& one : path_.events_) {
            copy.events_.push_back({static_cast<double>(one.time), one.kind, one.index,
                                    widened(one.before), widened(one.after), one.is_jump});
        }
        return copy;
    }

    Trajectory<Scalar, N> finish() { return std::move(path_); }

    /// The same samples under another compile-time size.
    template <int M>
    static Trajectory<Scalar, N> resized(Trajectory<Scalar, M> path) {
        Trajectory<Scalar, N> same(path.grid_);
        same.samples_.swap(path.samples_);
        same.size_ = path.size_;
        same.last_time_ = path.last_time_;
        same.events_.swap(path.events_);
        same.input_names_.swap(path.input_names_);
        same.inputs_.swap(path.inputs_);
        return same;
    }

private:
    template <class Target, class Plain>
    static Target in_double(const Plain& matrix, Index rows) {
        Target copy;
        copy.resize(rows, matrix.cols());
        for (Index j = 0; j < copy.cols(); ++j) {
            for (Index i = 0; i < rows; ++i) {
                copy(i, j) = static_cast<double>(matrix(i, j));
            }
        }
        return copy;
    }

    [[noreturn]] void refuse(double bytes, const char* reason) const {
        fail("the time grid is too large to store: its ", path_.grid_.size(), " samples need ",
             ceil(bytes / (1U << 30U)), " GiB, and ", reason,
             "; use a larger step or a shorter duration, or stream the samples to an observer");
    }

    Trajectory<Scalar, N> path_;
};

/// A path with each state, and those of its events, taken to `size` other coordinates by
/// `convert(state, time)`.
template <Real Scalar, int N, class Convert>
Trajectory<Scalar> converted_in_time(const Trajectory<Scalar, N>& path, Index size,
                                     const Convert& convert) {
    Recorder<Scalar, Eigen::Dynamic> recorder(path.grid(), size);
    for (std::size_t i = 0; i < path.size(); ++i) {
        recorder(convert(path.state(i), path.time(i)), path.time(i));
    }
    for (const Occurrence<Scalar>& one : path.events()) {
        recorder.on_event({one.time, one.kind, one.index, convert(one.before, one.time),
                           convert(one.after, one.time), one.is_jump});
    }
    return recorder.finish();
}

/// The same by `convert(state)`.
template <Real Scalar, int N, class Convert>
Trajectory<Scalar> converted(const Trajectory<Scalar, N>& path, Index size,
                             const Convert& convert) {
    return converted_in_time(
        path, size, [&convert](const auto& state, const Scalar&) { return convert(state); });
}

} // namespace routh::detail
