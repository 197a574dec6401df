#pragma once

#include <routh/version.hpp>

#ifndef __cpp_concepts
#error "routh needs C++20; compile with -std=c++20"
#endif

// These let the compiler delete each test for NaN, and reorder sums that are written to cancel.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST) ||              \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "routh: -ffast-math and -Ofast remove the checks for NaN; add -fno-fast-math for this file"
#endif

// A function that is no template is declared in a header and defined in an .ipp file, both times
// after one of two private macros. With ROUTH_SEPARATE_COMPILATION only routh::compiled reads the
// .ipp files. Without it the headers include them, and
//
// - ROUTH_DECL makes a public function inline;
// - ROUTH_ENGINE makes a private function a template without parameters. Compilers instantiate all
//   that an inline function uses even if nobody calls it, and what a template uses only on a call.
#ifdef ROUTH_SEPARATE_COMPILATION
#define ROUTH_DECL
#define ROUTH_ENGINE
#else
#define ROUTH_DECL inline
#define ROUTH_ENGINE template <class...>
#endif
