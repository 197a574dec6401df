#pragma once

// The vibration of linear mechanisms: supports and outputs, random loads, earthquakes and rotors.

#include <routh/detail/prologue.hpp>

#include <routh/io/read_matrices.hpp>
#include <routh/io/read_record.hpp>
#include <routh/linear.hpp>

#include <routh/detail/epilogue.hpp>
