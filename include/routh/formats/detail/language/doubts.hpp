#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/source_text.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

// Warnings of what a mechanism's file may say, and its writer is unlikely to mean.

namespace routh::detail {

/// A whole number of 10 rad or more is likely to be in degrees.
template <class... None>
void doubt_angle(FileDraft<None...>& draft, const Expr& angle, TextSpan span) {
    const double value = draft.ledger.value_or_nan(angle);
    if (std::abs(value) >= 10 && std::abs(value) <= 360 && value == std::round(value)) {
        draft.warn(span, text("this angle is ", value, " rad; for degrees write ", value, " deg"));
    }
}

/// After a call, with its arguments in the order of its signature.
template <class... None>
void doubt_call(FileDraft<None...>& draft, const std::string& name,
                const std::vector<FileValue<None...>>& values, TextSpan span) {
    const bool takes_angle = name == "sin" || name == "cos" || name == "tan" || name == "frame" ||
                             name.starts_with("rotated");
    if (takes_angle && values.back().is_number()) {
        doubt_angle(draft, values.back().number(), span);
        if (const auto slot = draft.slot_of(values.back()); slot && !slot->first) {
            draft.angles.push_back(slot->second);
        }
    } else if (name == "revolute_joint" && !values.back().is_number()) {
        draft.angles.push_back(draft.mechanism.size() - 1);
    } else if (name == "spring" || name == "damper" || name == "force" || name == "torque") {
        unsigned inputs = 0;
        for (std::size_t i = 1; i < values.size(); ++i) {
            inputs |= draft.ledger.inputs_of(values[i].entries());
        }
        if (name == "spring" && (inputs & input_bit(Op::velocity)) != 0) {
            draft.warn(span,
                       "this spring's stretch holds a rate; a force against a rate is a damper");
        } else if ((inputs & input_bit(Op::position)) == 0) {
            draft.warn(span, text("no coordinate moves what this ", name,
                                  " acts on; its size comes first, and then its place"));
        }
    } else if (name == "gravity" && draft.gravity_span) {
        draft.warn(span, "this gravity replaces the one before, for all masses");
    }
}

/// Before a rate is taken by an apostrophe.
template <class... None>
void doubt_rate(FileDraft<None...>& draft, const FileValue<None...>& value, TextSpan span) {
    if (value.columns() > 0 && (draft.ledger.inputs_of(value.entries()) & moving_inputs) == 0) {
        draft.warn(span,
                   "this matrix is constant, so its rate is zero; the transpose is transpose(...)");
    } else if (value.is_number() && draft.ledger.node_of(value.number()).op == Op::parameter) {
        draft.warn(span, "a parameter is constant, so its rate is zero");
    }
}

/// At the end of the file.
template <class... None>
void doubt_whole(FileDraft<None...>& draft) {
    for (const auto& start : draft.starts) {
        const auto slot = draft.slot_of(start.quantity);
        if (slot && !slot->first &&
            std::count(draft.angles.begin(), draft.angles.end(), slot->second) > 0) {
            doubt_angle(draft, start.target.number(), start.span);
        }
    }
    for (const auto& [name, span] : draft.read_from_one) {
        if (span.end > 0) {
            draft.warn(span,
                       text("the entries of a list count from 0, and nothing reads ", name, "[0]"));
        }
    }
    const auto& masses = draft.parts().masses;
    if (draft.parts().gravity.size() == 2 &&
        std::any_of(masses.begin(), masses.end(),
                    [](const auto& mass) { return mass.second.size() == 3; })) {
        draft.warn(*draft.gravity_span, "gravity has two components, and a mass is in space; give "
                                        "all three, as in [0, 0, -9.81]");
    }
}

} // namespace routh::detail
