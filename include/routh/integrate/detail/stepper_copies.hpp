#pragma once

// Copying an Odeint stepper copies scratch states that it leaves unset. That is harmless, but GCC
// would warn of it in the user's build, so code that copies steppers stands between these two.

#if defined(__GNUC__) && !defined(__clang__)
#define ROUTH_DETAIL_BEGIN_STEPPER_COPIES                                                          \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wuninitialized\"")           \
        _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"")
#define ROUTH_DETAIL_END_STEPPER_COPIES _Pragma("GCC diagnostic pop")
#else
#define ROUTH_DETAIL_BEGIN_STEPPER_COPIES
#define ROUTH_DETAIL_END_STEPPER_COPIES
#endif
