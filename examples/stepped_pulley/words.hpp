#pragma once

// The pulley's four models, as a page tells of them.

#include <routh/models/stepped_pulley.hpp>

namespace pulley {

inline constexpr const char* mechanism_in_words =
    "A uniform cylinder of mass M and radius 2a hangs from a spring k1 and turns freely. A rope "
    "from its rim carries a spring k2 and a mass m. A rope from the other side of its inner drum, "
    "of radius a, carries a mass 2m. x1 and x2 are the springs' stretches, and φ is the rotation "
    "that lowers m.";

struct VariantWords {
    const char* name;
    const char* explanation;
};

inline VariantWords in_words(routh::PulleyVariant variant) {
    switch (variant) {
    case routh::PulleyVariant::paper:
        return {"the paper's model", "This model has both sign errors of a course paper: the mass "
                                     "2m has the wrong velocity, and gravity points up."};
    case routh::PulleyVariant::velocity_fixed:
        return {"the paper's model with the velocity put right",
                "This model keeps one sign error of a course paper: gravity points up, which "
                "mirrors the motion."};
    case routh::PulleyVariant::gravity_fixed:
        return {"the paper's model with gravity put right",
                "This model keeps one sign error of a course paper: the mass 2m has the wrong "
                "velocity, which spoils the frequencies."};
    default:
        return {"the corrected model",
                "This model is the real mechanism, without the two sign errors of a course paper."};
    }
}

} // namespace pulley
