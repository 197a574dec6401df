#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/description.hpp>
#include <routh/nonlinear/frame.hpp>

#include <optional>

namespace routh {

/// How two surfaces meet, as in `Contact{.restitution = 0.8, .friction = Friction{0.3}}`.
struct Contact {
    /// The share of the speed of approach that an impact gives back.
    Expr restitution = 0;
    std::optional<Friction> friction = std::nullopt;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
