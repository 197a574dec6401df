#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/parameter_range.hpp>

#include <routh/detail/epilogue.hpp>
