#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/campbell_diagram.hpp>
#include <routh/vibration/detail/rotor/run_up.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

namespace routh::detail {

/// −Re s/|s|, and 0 for s = 0.
template <class Complex>
double damping_ratio_of(const Complex& pole) {
    return pole.real() == 0 ? 0 : -pole.real() / std::abs(pole);
}

/// Finds the zeros of each branch's detuning Im s − order · speed, from the stations of a run-up.
template <class... None>
class CriticalSearch {
public:
    using Station = typename RunUp<None...>::Station;

    CriticalSearch(RunUp<None...>& run, std::vector<double> orders)
        : run_(&run), orders_(std::move(orders)) {}

    /// Takes the next station, and searches back to the one before it.
    void visit(const Station& station) {
        if (recent_.size() == 3) {
            recent_.erase(recent_.begin());
        }
        recent_.push_back(station);
        for (const double order : orders_) {
            for (std::size_t b = 0; b < run_->count() && recent_.size() > 1; ++b) {
                search({b, order});
            }
        }
    }

    std::vector<CriticalSpeed> finish() {
        // Equal speeds, as of a repeated frequency, are in the order of their modes.
        const auto is_earlier = [](const CriticalSpeed& a, const CriticalSpeed& b) {
            return abs(a.speed - b.speed) > tolerance::solved * a.speed
                       ? a.speed < b.speed
                       : std::tie(a.mode, a.order) < std::tie(b.mode, b.order);
        };
        for (auto next = found_.begin(); next != found_.end(); ++next) {
            for (auto at = next; at != found_.begin() && is_earlier(*at, *(at - 1)); --at) {
                std::iter_swap(at, at - 1);
            }
        }
        return std::move(found_);
    }

private:
    /// A branch and the line of an excitation.
    struct Line {
        std::size_t branch;
        double order;
    };

    struct Point {
        double speed;
        double detuning;
    };

    static Point point_of(const Station& station, const Line& line) {
        return {station.speed,
                station.branches[line.branch].pole.imag() - line.order * station.speed};
    }

    /// 1 above the line, −1 below it, and 0 on it, within the rounding of a pole.
    static int side_of(const Point& point, const Line& line) {
        if (abs(point.detuning) <= tolerance::solved * line.order * point.speed) {
            return 0;
        }
        return point.detuning > 0 ? 1 : -1;
    }

    void search(const Line& line) {
        const Station& before = recent_[recent_.size() - 2];
        const Point from = point_of(before, line);
        const Point to = point_of(recent_.back(), line);
        const int first = side_of(from, line);
        const int second = side_of(to, line);
        // A branch that runs along the line, or leaves the origin, has no critical speed there.
        if (first != 0 && second == 0) {
            note(recent_.back(), line);
        } else if (first == 0 && second != 0 && recent_.size() == 2 && from.speed > 0) {
            note(before, line);
        } else if (first * second < 0) {
            locate(from, to, before, line);
        } else if (first != 0 && recent_.size() == 3) {
            if (const Point earlier = point_of(recent_[0], line); side_of(earlier, line) == first) {
                search_dip(earlier, from, to, line);
            }
        }
    }

    /// A branch may cross the line and return between stations. Around a least |detuning|, a golden
    /// section search goes on while the chords' extensions, which bound a convex function, reach 0.
    void search_dip(Point left, Point middle, Point right, const Line& line) {
        const auto may_cross = [&] {
            const double least = abs(middle.detuning);
            const double fall = abs(left.detuning) - least;
            const double rise = abs(right.detuning) - least;
            const double ratio = (right.speed - middle.speed) / (middle.speed - left.speed);
            return fall > 0 && rise >= 0 && least < 2 * std::max(fall * ratio, rise / ratio) &&
                   right.speed - left.speed > tolerance::given * middle.speed;
        };
        while (may_cross()) {
            const bool goes_right = right.speed - middle.speed > middle.speed - left.speed;
            Point& ahead = goes_right ? right : left;
            Point& behind = goes_right ? left : right;
            const Station station =
                run_->at(middle.speed + 0.382 * (ahead.speed - middle.speed), recent_[1]);
            const Point probe = point_of(station, line);
            if (side_of(probe, line) == 0) {
                note(station, line);
                return;
            }
            if (side_of(probe, line) != side_of(middle, line)) {
                locate(middle, probe, station, line);
                locate(probe, ahead, station, line);
                return;
            }
            if (abs(probe.detuning) < abs(middle.detuning)) {
                behind = std::exchange(middle, probe);
            } else {
                ahead = probe;
            }
        }
    }

    /// The Illinois form of regula falsi between two points on either side of the line, and then
    /// bisection. It ends at a jump too, which is no critical speed.
    void locate(Point other, Point last, const Station& nearby, const Line& line) {
        Station best = nearby;
        for (int step = 0; step < 80; ++step) {
            const double share = step < 20 ? last.detuning / (last.detuning - other.detuning) : 0.5;
            const double speed = last.speed + share * (other.speed - last.speed);
            Station station = run_->at(speed, nearby);
            const Point next = point_of(station, line);
            if (abs(next.detuning) <= abs(point_of(best, line).detuning)) {
                best = std::move(station);
            }
            if (abs(next.detuning) <= 4 * epsilon<double>() * line.order * speed ||
                speed == last.speed || speed == other.speed) {
                break;
            }
            if ((next.detuning > 0) == (last.detuning > 0)) {
                other.detuning /= 2;
            } else {
                other = last;
            }
            last = next;
        }
        if (abs(point_of(best, line).detuning) <= tolerance::distinct * line.order * best.speed) {
            note(best, line);
        }
    }

    void note(const Station& station, const Line& line) {
        const auto& branch = station.branches[line.branch];
        found_.push_back({station.speed, line.order, static_cast<Index>(line.branch),
                          station.form.whirl_of(branch.shape, branch.pole),
                          damping_ratio_of(branch.pole), branch.shape});
    }

    RunUp<None...>* run_;
    std::vector<double> orders_;
    /// The last three stations.
    std::vector<Station> recent_;
    std::vector<Deferred<CriticalSpeed, None...>> found_;
};

} // namespace routh::detail
