#pragma once

#include <routh/core/detail/mass_failure.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// A force that is computed in plain numbers.
struct Callback {
    /// Adds Q to an array.
    std::function<void(const Point&, double*)> add_force;
    /// Adds the columns ∂Q/∂q, then ∂Q/∂v, then ∂Q/∂t. It may be empty.
    std::function<void(const Point&, double*)> add_derivatives;
};

struct ContactState;

/// What the copies of one `Lagrangian` share: a model with values for its parameters.
struct BoundModel {
    std::shared_ptr<const Model> model;
    std::vector<double> parameters;
    std::vector<std::string> names;
    std::vector<Callback> callbacks;
    std::vector<double> breakpoints;
    /// In a simulation's own copy, which contacts are closed and which stick. Otherwise that is
    /// found from each state.
    std::shared_ptr<const ContactState> contacts = nullptr;
};

/// Evaluates a bound model.
class Dynamics : public BoundModel {
public:
    explicit Dynamics(BoundModel bound)
        : BoundModel(std::move(bound)), numbers_(model->dynamics.bind(parameters)),
          restitutions_(model->constraints.checked_restitutions(parameters)) {
        model->check(parameters);
    }

    const ConstraintModel& constraints() const { return model->constraints; }
    bool is_constrained() const { return !restitutions_.empty(); }
    double restitution(Index row) const { return restitutions_[static_cast<std::size_t>(row)]; }

    /// See `ConstraintModel::real_entries`.
    const std::vector<char>& real_entries() const {
        return real_entries_.get([this] {
            return constraints().real_entries(model->recording.graph, model->description.size,
                                              parameters);
        });
    }

    Index size() const { return static_cast<Index>(model->description.size); }

    /// The outputs last until this thread evaluates anything else, a callback included.
    double* run(Model::Outputs kind, const Point& point) const {
        const Bound& bound = others_[static_cast<std::size_t>(kind)].get([&] {
            return Bound{&model->tape(kind), model->tape(kind).bind(parameters)};
        });
        return bound.tape->run(bound.numbers, point, model->description.size);
    }

    /// F without the callbacks, then M.
    EIGEN_ALWAYS_INLINE double* run_dynamics(const Point& point, Index count) const {
        return model->dynamics.run(numbers_, point, static_cast<std::size_t>(count));
    }

    /// What the parameters make of that tape's fixed numbers.
    const std::vector<double>& numbers() const { return numbers_; }

    void add_callbacks(const Point& point, double* sum) const {
        for (const Callback& callback : callbacks) {
            callback.add_force(point, sum);
        }
    }

    /// Overwrites a further force with the accelerations under it and the model's own forces.
    template <int N>
    void accelerate(const Point& point, double* result) const {
        const Index count = N == Eigen::Dynamic ? size() : N;
        double* const outputs = run_dynamics(point, count);
        for (Index i = 0; i < count; ++i) {
            outputs[i] += result[i];
        }
        const bool definite = solve_definite<N>(outputs + count, outputs, count);
        double sum = 0;
        for (Index i = 0; i < count; ++i) {
            sum += outputs[i];
        }
        if (definite && is_finite(sum)) {
            std::copy_n(outputs, count, result);
        } else {
            accelerate_with_care(point, result);
        }
    }

private:
    struct Bound {
        const Tape* tape;
        std::vector<double> numbers;
    };

    template <class Scalar>
    EIGEN_DONT_INLINE void accelerate_with_care(const Point& point, Scalar* result) const {
        const Scalar* const outputs = run_dynamics(point, size());
        for (Index i = 0; i < size(); ++i) {
            result[i] += outputs[i];
        }
        solve_mass_or_stop(outputs + size(), result, point.time, point.q, point.v, names);
    }

    std::vector<double> numbers_;
    std::vector<double> restitutions_;
    std::array<Lazy<Bound>, Model::output_kinds> others_;
    Lazy<std::vector<char>> real_entries_;
};

/// The library's way into a `Lagrangian`.
struct NonlinearAccess {
    template <class System>
    static const Dynamics& dynamics(const System& system) {
        return *system.dynamics_;
    }

    template <class System>
    static auto& shared(System& system) {
        return system.dynamics_;
    }

    template <class System>
    static System make(BoundModel bound) {
        return System(std::move(bound));
    }
};

} // namespace routh::detail
