#pragma once

#include <routh/core/error.hpp>
#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace routh {

/// The most memory that one stored trajectory may take: 4 GiB. Longer runs stream to an observer.
inline constexpr unsigned long long max_trajectory_bytes = 4ULL << 30U;

namespace detail {

template <Real Scalar, int N>
class Recorder;

/// Stored columns are padded to a multiple of this many samples, so that vector stores are aligned
/// and need no remainder loop.
inline constexpr Index sample_block = 16;

constexpr Index whole_blocks(Index samples) {
    return (samples + sample_block - 1) / sample_block * sample_block;
}

} // namespace detail

/// A sampled motion, as `simulate` returns it. If an event has stopped it, its last sample is at
/// that event.
template <Real Scalar, int N = Eigen::Dynamic>
class Trajectory {
public:
    /// A view with a row for each sample and a column for each coordinate. It is valid while its
    /// trajectory lives.
    using Columns = Eigen::Map<const Eigen::MatrixX<Scalar>, 0, Eigen::OuterStride<>>;

    /// The number of samples.
    std::size_t size() const { return size_; }
    /// The number of coordinates.
    Eigen::Index coordinate_count() const { return samples_.cols() / 2; }
    /// The grid that was asked for.
    const TimeGrid<Scalar>& grid() const { return grid_; }

    /// The time of a sample, in s. Throws `Error` unless index < size().
    Scalar time(std::size_t index) const {
        require_sample(index);
        return index + 1 == size_ ? last_time_ : grid_.time(index);
    }

    /// The state at a sample. Throws `Error` unless index < size().
    State<Scalar, N> state(std::size_t index) const {
        require_sample(index);
        const Eigen::Index count = coordinate_count();
        const auto row = static_cast<Eigen::Index>(index);
        State<Scalar, N> sample;
        sample.q.resize(count);
        sample.v.resize(count);
        for (Eigen::Index i = 0; i < sample.q.size(); ++i) {
            sample.q[i] = samples_(row, i);
            sample.v[i] = samples_(row, count + i);
        }
        return sample;
    }

    /// The state at the first sample. Throws `Error` if there is none.
    State<Scalar, N> front() const { return state(0); }
    /// The state at the last sample. Throws `Error` if there is none.
    State<Scalar, N> back() const { return state(size_ - 1); }

    /// Every t.
    Eigen::VectorX<Scalar> times() const {
        Eigen::VectorX<Scalar> all(size_);
        for (std::size_t i = 0; i < size_; ++i) {
            all[static_cast<Eigen::Index>(i)] = time(i);
        }
        return all;
    }

    /// Every q: `positions().col(0).maxCoeff()` is the peak of the first coordinate.
    Columns positions() const { return columns(0); }
    /// Every v.
    Columns velocities() const { return columns(coordinate_count()); }

    /// The events, impacts and changes of contact, in the order in which they happened.
    const std::vector<Occurrence<Scalar>>& events() const { return events_; }

private:
    template <Real, int>
    friend class detail::Recorder;

    explicit Trajectory(const TimeGrid<Scalar>& grid) : grid_(grid) {}

    void require_sample(std::size_t index) const {
        if (index >= size_ || samples_.rows() == 0) {
            detail::fail("sample ", index,
                         " is past the end of the trajectory; use an index below ", size_);
        }
    }

    Columns columns(Eigen::Index first) const {
        return Columns(samples_.data() + first * samples_.rows(), static_cast<Eigen::Index>(size_),
                       coordinate_count(), Eigen::OuterStride<>(samples_.rows()));
    }

    TimeGrid<Scalar> grid_;
    Eigen::MatrixX<Scalar> samples_;
    std::size_t size_ = 0;
    Scalar last_time_ = 0;
    std::vector<Occurrence<Scalar>> events_;
};

namespace detail {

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

    void on_event(const Occurrence<Scalar>& occurrence) { path_.events_.push_back(occurrence); }

    /// For methods that write whole blocks of rows themselves, and then `count` them.
    Eigen::MatrixX<Scalar>& samples() { return path_.samples_; }
    void count(std::size_t written) {
        path_.size_ += written;
        path_.last_time_ = path_.grid_.time(path_.size_ - 1);
    }

    /// A copy of the samples so far, in `double` and of dynamic size.
    Trajectory<double> so_far() const {
        Trajectory<double> copy{TimeGrid<double>(path_.grid_)};
        copy.size_ = path_.size_;
        copy.last_time_ = static_cast<double>(path_.last_time_);
        copy.samples_ = in_double<Eigen::MatrixXd>(path_.samples_, static_cast<Index>(copy.size_));
        const auto widened = [](const State<Scalar>& state) {
            return State<double>{in_double<Eigen::VectorXd>(state.q, state.q.size()),
                                 in_double<Eigen::VectorXd>(state.v, state.v.size())};
        };
        for (const auto& [time, kind, index, before, after] : path_.events_) {
            copy.events_.push_back(
                {static_cast<double>(time), kind, index, widened(before), widened(after)});
        }
        return copy;
    }

    Trajectory<Scalar, N> finish() { return std::move(path_); }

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

/// A path with each state, and those of its events, taken to `size` other coordinates.
template <Real Scalar, int N, class Convert>
Trajectory<Scalar> converted(const Trajectory<Scalar, N>& path, Index size,
                             const Convert& convert) {
    Recorder<Scalar, Eigen::Dynamic> recorder(path.grid(), size);
    for (std::size_t i = 0; i < path.size(); ++i) {
        recorder(convert(path.state(i)), path.time(i));
    }
    for (const auto& [time, kind, index, before, after] : path.events()) {
        recorder.on_event({time, kind, index, convert(before), convert(after)});
    }
    return recorder.finish();
}

} // namespace detail
} // namespace routh
