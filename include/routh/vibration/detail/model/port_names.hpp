#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// What the name of an input or an output of a model means. A name that exists as it stands is never
// taken apart.

namespace routh::detail {

/// Removes a suffix from a name, and says whether it was there.
inline bool strip_suffix(std::string& name, std::string_view suffix) {
    const bool has = name.ends_with(suffix);
    name.resize(name.size() - (has ? suffix.size() : 0));
    return has;
}

template <class Item>
void append_names(const std::vector<Item>& items, std::vector<std::string>& names) {
    for (const Item& item : items) {
        names.push_back(item.name);
    }
}

/// Some of the names and then of the coordinates, for a message.
template <class...>
std::string choice_text(const std::vector<std::string>& names, const ModelData& model) {
    constexpr std::size_t most_shown = 20;
    std::string list;
    std::vector<std::string> shown;
    for (const std::vector<std::string>* group : {&names, &model.whole->names}) {
        for (std::size_t i = 0; i < group->size() && i <= most_shown; ++i) {
            const std::string& name = (*group)[i];
            if (i == most_shown) {
                list += " ...";
            } else if (std::find(shown.begin(), shown.end(), name) == shown.end()) {
                list += " " + shown.emplace_back(name);
            }
        }
    }
    return list;
}

/// One of the three is set.
struct InputName {
    const ModelSupport* support = nullptr;
    const ModelLoad* load = nullptr;
    Index coordinate = -1;
    int order = 0;
};

/// Throws `Error` if there is no such input.
template <class...>
InputName parse_input(const ModelData& model, const std::string& name) {
    std::string stem = name;
    for (int order = 0; order == 0 || strip_suffix(stem, "'"); ++order) {
        if (const ModelSupport* const support = find_named(model.supports, stem)) {
            if (order > 2) {
                fail("the input ", name, " has ", order,
                     " primes; give a support's displacement, "
                     "its velocity with one, or its acceleration with two");
            }
            return {support, nullptr, -1, order};
        }
        const InputName force{nullptr, find_named(model.loads, stem),
                              find_coordinate(*model.whole, stem)};
        if (force.load != nullptr || force.coordinate >= 0) {
            if (order > 0) {
                fail("the input ", stem,
                     " is a force, and takes no prime; to prescribe a motion, "
                     "declare it by with_support");
            }
            return force;
        }
    }
    std::vector<std::string> names;
    append_names(model.supports, names);
    append_names(model.loads, names);
    fail("there is no input \"", name, "\"; use one of:", choice_text(names, model));
}

struct OutputName {
    Index coordinate = -1;
    const ModelSupport* support = nullptr;
    const ModelLoad* load = nullptr;
    const ModelPart* part = nullptr;
    const ModelOutput* output = nullptr;
    int order = 0;
    bool is_relative = false;
    bool is_reaction = false;

    bool exists() const {
        return coordinate >= 0 || support != nullptr || load != nullptr || part != nullptr ||
               output != nullptr;
    }
};

/// What has exactly this name.
template <class...>
OutputName find_output(const ModelData& model, const std::string& name) {
    return {find_coordinate(*model.whole, name), find_named(model.supports, name),
            find_named(model.loads, name), find_named(model.parts, name),
            find_named(model.outputs, name)};
}

/// Throws `Error` if there is no such output.
template <class...>
OutputName parse_output(const ModelData& model, const std::string& name, bool is_relative = false) {
    std::string stem = name;
    int order = 0;
    bool is_reaction = false;
    OutputName found = find_output(model, stem);
    for (; !found.exists(); found = find_output(model, stem)) {
        if (!is_reaction && strip_suffix(stem, "'")) {
            ++order;
        } else if (!is_reaction && strip_suffix(stem, ".relative")) {
            is_relative = true;
        } else if (!is_reaction && strip_suffix(stem, ".reaction")) {
            is_reaction = true;
        } else {
            std::vector<std::string> names;
            append_names(model.parts, names);
            append_names(model.outputs, names);
            for (const ModelSupport& support : model.supports) {
                names.push_back(support.name + ".reaction");
            }
            fail("there is no output \"", name,
                 "\"; use one of these, with a prime for each "
                 "derivative:",
                 choice_text(names, model));
        }
    }
    if (is_reaction && found.support == nullptr) {
        fail(stem, " is no support, and has no reaction; declare it by with_support");
    }
    if (is_relative && (is_reaction || found.part != nullptr || found.load != nullptr)) {
        fail(name, " is a force; only a motion can be relative");
    }
    found.order = order;
    found.is_relative = is_relative;
    found.is_reaction = is_reaction;
    return found;
}

template <class...>
void require_new_name(const ModelData& model, const std::string& name) {
    if (name.empty() || name.ends_with('\'') || name.ends_with(".relative") ||
        name.ends_with(".reaction") || find_output(model, name).exists()) {
        fail("the name \"", name,
             "\" is empty or taken, or ends in a prime, .relative or .reaction; "
             "give another");
    }
}

} // namespace routh::detail
