#pragma once

#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <utility>
#include <vector>

namespace routh::detail {

template <class...>
class RouthianWriter;

/// The implementation of `Reduction` (Routh reduction), at a dynamic size. The full coordinates are
/// q = Z z + y, with z cyclic and y kept. States passed in must have been checked.
class ReducedModel {
public:
    ROUTH_ENGINE
    ReducedModel(const Lagrangian<>& full, const State<double>& first, double time,
                 const std::vector<Index>& untouched);

    ROUTH_ENGINE
    Eigen::VectorXd momenta() const;
    ROUTH_ENGINE
    void set_momenta(const Eigen::VectorXd& values);
    ROUTH_ENGINE
    Eigen::MatrixXd gyroscopic(const State<double>& state, double time) const;
    ROUTH_ENGINE
    State<double> lift(const State<double>& state, double time) const;
    ROUTH_ENGINE
    Trajectory<double> lift(const Trajectory<double>& path) const;

    Directions symmetries;
    std::vector<Index> kept;
    Lagrangian<> reduced;
    State<double> start;
    bool is_proved = false;

private:
    /// Records the Routhian as `reduced`, with the evaluators below.
    ROUTH_ENGINE
    void record(RouthianWriter<> writer);
    /// Outputs of the reduced state. Throws `Error`, with `name`, if one is not finite.
    ROUTH_ENGINE
    Eigen::VectorXd evaluate(const Evaluator& outputs, const State<double>& state, double time,
                             const char* name) const;
    /// q = Z z + y, and its rate.
    ROUTH_ENGINE
    State<double> joined(const State<double>& y, const Eigen::VectorXd& z, double time) const;
    /// y from q.
    ROUTH_ENGINE
    Eigen::VectorXd relative(const Eigen::VectorXd& q) const;

    Lagrangian<> full_;
    /// z', and ∂²R/∂y'∂y.
    Evaluator rates_;
    Evaluator slopes_;
    double start_time_;
    /// z at the start.
    Eigen::VectorXd offset_;
};

/// Gives the library access to the private constructor of `Reduction`.
struct ReductionAccess {
    template <class Reduction>
    static Reduction make(ReducedModel model) {
        return Reduction(std::move(model));
    }
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/symmetry/reduced_model.ipp>
#endif
