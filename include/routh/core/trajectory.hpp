#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <string>
#include <vector>

namespace routh {

/// The most memory that one stored trajectory may take: 4 GiB. Longer runs stream to an observer.
inline constexpr unsigned long long max_trajectory_bytes = 4ULL << 30U;

namespace detail {

template <Real Scalar, int N>
class Recorder;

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
        detail::read_row(samples_, row, sample);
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

    /// The parameters that a `Controller` has set, if any.
    const std::vector<std::string>& input_names() const { return input_names_; }

    /// Their values, with a row for each sample. At a sampling instant it has the new ones.
    Columns inputs() const {
        return Columns(inputs_.data(), static_cast<Eigen::Index>(size_), inputs_.cols(),
                       Eigen::OuterStride<>(samples_.rows()));
    }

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
    std::vector<std::string> input_names_;
    /// It has as many rows as `samples_`, or no columns.
    Eigen::MatrixX<Scalar> inputs_;
};

namespace detail {

/// A system with the inputs that were applied at one sample of a path.
template <class System, Real Scalar, int N>
decltype(auto) at_sample(const System& system, const Trajectory<Scalar, N>& path,
                         std::size_t index) {
    if constexpr (requires(System copy) { copy = copy.with_parameter("", 0.0); }) {
        System changed = system;
        Index column = 0;
        for (const std::string& name : path.input_names()) {
            changed = changed.with_parameter(
                name, static_cast<double>(path.inputs()(static_cast<Index>(index), column++)));
        }
        return changed;
    } else {
        return system; // NOLINT(bugprone-return-const-ref-from-parameter): used at once
    }
}

/// For the verbs that integrate between the samples, where the inputs are not known.
template <Real Scalar, int N>
void require_no_inputs(const char* verb, const Trajectory<Scalar, N>& path, const char* remedy) {
    if (!path.input_names().empty()) {
        fail(verb, " needs the input \"", path.input_names()[0],
             "\" between the samples, and the path has only theirs; ", remedy);
    }
}

} // namespace detail

} // namespace routh

#include <routh/detail/epilogue.hpp>
