#pragma once

// The text of a .routh or URDF file, and the model that it gives for any values.

#include "request.hpp"

#include <routh/formats/mechanism_file.hpp>
#include <routh/formats/urdf.hpp>
#include <routh/nonlinear/constraints.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace program {

using Model = routh::MechanismFile;
using Values = std::vector<std::pair<std::string, double>>;

/// Puts a value in place of any earlier one of that name.
inline void assign(Values& values, const std::string& name, double value) {
    std::erase_if(values, [&](const auto& earlier) { return earlier.first == name; });
    values.emplace_back(name, value);
}

inline const routh::FileParameter* parameter_named(const Model& model, const std::string& name) {
    const auto found = std::find_if(model.parameters.begin(), model.parameters.end(),
                                    [&](const auto& parameter) { return parameter.name == name; });
    return found == model.parameters.end() ? nullptr : &*found;
}

/// What a parameter's `is_built_in` means, as a clause.
inline std::string built_in_words(const routh::FileParameter& parameter) {
    return "an axis, a count, a string's length or another parameter is computed from " +
           parameter.name + " = " + shown(parameter.value) + ", and stays as it is";
}

/// The coordinates, and then their rates as x'.
inline Names state_names(const routh::Lagrangian<>& system) {
    Names names = system.names();
    for (const std::string& name : system.names()) {
        names.push_back(name + "'");
    }
    return names;
}

/// A name as a list spells it, or else as it is given. As in a file, q[3] is q_3 and x′ is x'; as
/// in the CSV, so is x_rate.
inline std::string spelt_as_in(const std::string& given, const Names& names) {
    std::string name = given;
    std::erase_if(name, [](char letter) { return letter == ']' || letter == ' '; });
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return letter == '[' || letter == ','; }, '_');
    for (const std::string_view suffix : {"_rate", "′", "’"}) {
        if (!has(names, name) && name.ends_with(suffix)) {
            name.replace(name.size() - suffix.size(), suffix.size(), "'");
        }
    }
    return has(names, name) && !has(names, given) ? name : given;
}

/// One of some names, in any of those spellings.
inline std::string known_name(const std::string& given, const Names& names,
                              const std::string& option, const std::string& kind) {
    std::string known = spelt_as_in(given, names);
    place_of(known, names, option, kind);
    return known;
}

/// The name of a parameter, a coordinate or a rate.
inline std::string settable_name(const Model& model, const std::string& name,
                                 const std::string& option) {
    Names names = state_names(model.system);
    for (const routh::FileParameter& parameter : model.parameters) {
        names.push_back(parameter.name);
    }
    return known_name(name, names, option, "parameter, coordinate or rate");
}

class ModelSource {
public:
    explicit ModelSource(const Request& request)
        : name_(request.file == "-" ? "standard input" : request.file),
          text_(text_of(request.file)) {
        if (is_xml(request.file, text_)) {
            robot_ = as_bad_file([&] { return robot_in_text(request.urdf); });
        } else if (const routh::UrdfOptions& urdf = request.urdf; urdf.floating_base ||
                                                                  urdf.damping || urdf.friction ||
                                                                  urdf.limits || !urdf.mimic) {
            refuse("--floating-base, --damping, --friction, --limits and --no-mimic are for URDF "
                   "files, and " +
                   name_ + " is none");
        }
        for (const std::string& word : request.assignments) {
            const Assignment given = assignment_in(word, "--set");
            if (given.name.empty() || given.values.size() != 1) {
                refuse("--set " + word + ": give a name and one value, as in --set l=0.5");
            }
            assign(values_, given.name, given.values[0]);
        }
    }

    const std::string& name() const { return name_; }

    /// The model under --set. A fault is the file's if the file has it without those values too.
    Model model() {
        try {
            return with({});
        } catch (const routh::Error&) {
            const Values given = std::exchange(values_, {});
            const Model plain = as_bad_file([&] { return with({}); });
            for (const auto& [name, value] : given) {
                assign(values_, settable_name(plain, name, "--set"), value);
            }
        }
        try {
            return with({});
        } catch (const routh::Error& error) {
            refuse("with the values of --set: " + answers::in_plain_words(error.what()));
        }
    }

    /// The model under --set and further values. Throws `routh::Error`.
    Model with(const Values& further) const {
        Values values = values_;
        for (const auto& [name, value] : further) {
            assign(values, name, value);
        }
        return robot_ ? robot_with(values)
                      : routh::read_mechanism(std::istringstream(text_), {values}, name_);
    }

private:
    /// Stops just beyond the size that the readers refuse.
    static std::string text_of(const std::string& file) {
        std::ifstream opened;
        errno = 0;
        if (file != "-") {
            opened.open(file, std::ios::binary);
        }
        std::istream& stream = file == "-" ? std::cin : opened;
        std::string all;
        std::array<char, 65536> block{};
        while (stream && all.size() <= routh::max_urdf_bytes) {
            stream.read(block.data(), block.size());
            all.append(block.data(), static_cast<std::size_t>(stream.gcount()));
        }
        if (!stream && !stream.eof()) {
            throw Failure(Status::bad_file,
                          "cannot read " + in_quotes(file) + ": " +
                              std::generic_category().message(errno == 0 ? EIO : errno));
        }
        return all;
    }

    /// By its extension, or else by its first character after any byte-order mark.
    static bool is_xml(const std::filesystem::path& file, const std::string& content) {
        using namespace std::string_view_literals;
        const std::size_t first = content.find_first_not_of(" \t\r\n\0\xEF\xBB\xBF\xFF\xFE"sv);
        return file.extension() == ".urdf" || (file.extension() != ".routh" &&
                                               first != std::string::npos && content[first] == '<');
    }

    template <class Read>
    static Model as_bad_file(const Read& read) {
        try {
            return read();
        } catch (const routh::Error& error) {
            throw Failure(Status::bad_file, answers::in_plain_words(error.what()));
        }
    }

    Model robot_in_text(const routh::UrdfOptions& options) const {
        const routh::Robot robot = routh::read_urdf(std::istringstream(text_), options, name_);
        const routh::Lagrangian<> system = robot.mechanism.build();
        Names in_force;
        for (const auto& [is_on, words] : {std::pair{options.floating_base, "a floating base"},
                                           {options.damping, "the joints' damping"},
                                           {options.friction, "the joints' friction"},
                                           {options.limits, "the joints' limits"},
                                           {!options.mimic, "no joint that mimics another"}}) {
            if (is_on) {
                in_force.emplace_back(words);
            }
        }
        return {.title = robot.name,
                .description = "A robot of " + counted(robot.links.size(), "link") +
                               " under gravity, without motors" +
                               (in_force.empty() ? "" : ", with " + joined(in_force)) + ".",
                .mechanism = robot.mechanism,
                .system = system,
                .start = routh::neutral_state(system),
                .warnings = robot.warnings};
    }

    /// The coordinates that are given keep their values, and the others give way to any limits.
    Model robot_with(const Values& values) const {
        Model robot = *robot_;
        const Index size = robot.system.size();
        const Names names = state_names(robot.system);
        const auto& attitudes = routh::detail::dynamics_of(robot.system).description().attitudes;
        std::vector<Index> held;
        for (const auto& [name, value] : values) {
            if (!has(names, name)) {
                throw routh::Error("there is no coordinate or rate " + in_quotes(name));
            }
            const Index place = place_of(name, names, "--set", "coordinate");
            (place < size ? robot.start.q : robot.start.v)[place % size] = value;
            if (place < size && std::none_of(attitudes.begin(), attitudes.end(),
                                             [&](const auto& one) { return one.has(place); })) {
                held.push_back(place);
            }
        }
        robot.start = routh::consistent_state(robot.system, robot.start, 0, held);
        return robot;
    }

    std::string name_;
    std::string text_;
    Values values_;
    std::optional<Model> robot_;
};

} // namespace program
