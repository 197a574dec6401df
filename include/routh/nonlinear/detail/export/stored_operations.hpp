#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/operation.hpp>

#include <string_view>

// The names of the operations in a generated class's recording. Users keep such classes, so no name
// may change.

namespace routh::detail {

constexpr const char* stored_name(Op op) {
    switch (op) {
    case Op::constant: return "number";
    case Op::position: return "q";
    case Op::velocity: return "v";
    case Op::acceleration: return "a";
    case Op::time: return "t";
    case Op::multiplier: return "lambda";
    case Op::parameter: return "parameter";
    case Op::scale: return "scale";
    case Op::rate: return "rate";
    case Op::reciprocal: return "1/";
    case Op::add: return "+";
    case Op::multiply: return "*";
    case Op::quotient: return "quotient";
    case Op::less: return "<";
    case Op::less_equal: return "<=";
    case Op::equal: return "==";
    default: return function_name(op);
    }
}

template <class...>
Op stored_operation(std::string_view name) {
    for (int code = 0; code <= static_cast<int>(Op::select); ++code) {
        if (name == stored_name(static_cast<Op>(code))) {
            return static_cast<Op>(code);
        }
    }
    fail("a generated class has an operation that this release of routh lacks; generate it again");
}

} // namespace routh::detail
