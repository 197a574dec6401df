#pragma once

#include <routh/detail/prologue.hpp>

#include <Eigen/Core>

#include <string>

namespace routh {

/// A quantity that was sampled in time, such as the ground's acceleration or a measured load.
struct Record {
    /// In s, whatever unit the file states for them. They never fall.
    Eigen::VectorXd times;
    /// As the file has them.
    Eigen::VectorXd values;
    /// That of the values, in lower case, if the file states it. A PEER accelerogram has "g", so
    /// multiply its values by 9.80665 for m/s².
    std::string unit;
    /// "hz", "khz", "rad/s" or "rpm" if the file is a spectrum whose header gives the first column
    /// that unit. `times` then has that column as it is written.
    std::string frequency_unit = {};
};

/// What `read_record` must be told of some files.
struct RecordOptions {
    /// The time between samples in s, for a file that has only values. The first is at t = 0.
    double step = 0;
    /// Which column has the values, if there are several. That of the times is column 1.
    int column = 0;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
