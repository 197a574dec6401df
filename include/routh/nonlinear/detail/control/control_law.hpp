#pragma once

#include <routh/core/state.hpp>

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

namespace routh::detail {

/// A number, an Eigen vector or expression, or a standard container of numbers.
template <class Value>
concept InputValues = std::is_arithmetic_v<Value> || requires(const Value& value) {
    { *value.eval().data() } -> std::convertible_to<double>;
} || requires(const Value& value) {
    { *value.data() } -> std::convertible_to<double>;
    value.size();
};

template <class Function>
concept GivesInputs = std::invocable < Function&,
        const State<double>
&, double > &&InputValues<
                std::remove_cvref_t<std::invoke_result_t<Function&, const State<double>&, double>>>;

template <InputValues Value>
void assign_inputs(const Value& value, std::vector<double>& inputs) {
    if constexpr (std::is_arithmetic_v<Value>) {
        inputs.assign(1, static_cast<double>(value));
    } else if constexpr (requires { value.eval(); }) {
        const auto& plain = value.eval();
        inputs.assign(plain.data(), plain.data() + plain.size());
    } else {
        inputs.assign(value.data(), value.data() + value.size());
    }
}

/// A user's function of (state, time), as one that writes its result to a list.
struct ControlLaw : std::function<void(const State<double>&, double, std::vector<double>&)> {
    ControlLaw() = default;

    template <GivesInputs Function>
    ControlLaw(Function given)
        : function([law = std::move(given)](const State<double>& state, double time,
                                            std::vector<double>& inputs) mutable {
              assign_inputs(law(state, time), inputs);
          }) {}
};

} // namespace routh::detail
