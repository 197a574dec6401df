#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <utility>

namespace routh::detail {

/// The matrix P in M q'' + … = P f, by which a generalized force f enters a linear system. It is
/// the identity, unless `linearize` has left reactions in the system that f itself changes: those
/// of rolling constraints, or a friction that depends on a normal force.
template <Real Scalar>
class InputMap {
public:
    InputMap() = default;
    explicit InputMap(Dense<Scalar> matrix) : matrix_(std::move(matrix)) {}

    /// P · forces. Throws if P is not known.
    template <class Plain>
    Plain operator()(const Plain& forces) const {
        if (is_lost_ && !all_zero(forces)) {
            fail("a force would change the reactions of rolling or friction, which this reduced "
                 "system has lost; apply it to the result of linearize, and reduce that");
        }
        return matrix_.size() == 0 ? forces : copy_as<Plain>(clean_product(matrix_, dense(forces)));
    }

    bool is_identity() const { return !is_lost_ && matrix_.size() == 0; }

    /// The map of a system in fewer coordinates. A force on those does not determine P f.
    InputMap reduced() const {
        InputMap result;
        result.is_lost_ = is_lost_ || matrix_.size() > 0;
        return result;
    }

private:
    /// Empty for the identity.
    Dense<Scalar> matrix_;
    bool is_lost_ = false;
};

} // namespace routh::detail
