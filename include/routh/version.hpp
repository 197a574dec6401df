#pragma once

// The release of these headers. CMake reads the project's version from here.

#define ROUTH_VERSION_MAJOR 0
#define ROUTH_VERSION_MINOR 2
#define ROUTH_VERSION_PATCH 0

/// One number that grows with each release: 10203 for 1.2.3.
#define ROUTH_VERSION                                                                              \
    (ROUTH_VERSION_MAJOR * 10000 + ROUTH_VERSION_MINOR * 100 + ROUTH_VERSION_PATCH)

/// Whether this is that release or a later one. It can stand in an `#if`.
#define ROUTH_VERSION_AT_LEAST(major, minor, patch)                                                \
    (ROUTH_VERSION >= (major)*10000 + (minor)*100 + (patch))
