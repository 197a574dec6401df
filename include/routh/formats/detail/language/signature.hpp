#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/expression/expr.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/source_text.hpp>
#include <routh/formats/detail/language/value.hpp>
#include <routh/formats/detail/near_names.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// The arguments of a call in the order of its signature, as the types that C++ takes.
template <int Dimension, class... None>
struct FileCall {
    using Value = FileValue<None...>;

    bool has(std::size_t i) const { return !values[i].is(ValueKind::nothing); }
    /// Zero if it was left out.
    const Expr& number(std::size_t i) const { return values[i].number(); }
    std::optional<Expr> if_given(std::size_t i) const {
        return has(i) ? std::optional(number(i)) : std::nullopt;
    }
    const std::string& name(std::size_t i) const { return values[i].template as<std::string>(); }
    auto vector(std::size_t i) const { return values[i].template matrix<Dimension>(); }
    auto matrix(std::size_t i) const { return values[i].template matrix<Dimension, Dimension>(); }
    Components point(std::size_t i) const { return components(values[i]); }

    /// The fixed one if it was left out.
    Frame<Dimension> frame(std::size_t i) const {
        return has(i) ? values[i].template as<Frame<Dimension>>() : Frame<Dimension>();
    }

    /// A constant vector, or the fixed axis `otherwise` if it was left out.
    Eigen::Vector<double, Dimension> axis(std::size_t i, std::size_t otherwise = 0) const {
        Eigen::Vector<double, Dimension> numbers;
        for (std::size_t k = 0; k < std::size_t{Dimension}; ++k) {
            const Expr entry =
                has(i) ? values[i].items()[k].number() : Expr(k == otherwise ? 1 : 0);
            numbers.data()[k] = draft.ledger.number(entry, "the axis");
        }
        return numbers;
    }

    static Components components(const Value& value) {
        const std::vector<Expr> e = value.entries();
        if (e.size() == 1) {
            return e[0];
        }
        return e.size() == 2 ? Components(e[0], e[1]) : Components(e[0], e[1], e[2]);
    }

    FileDraft<None...>& draft;
    Deferred<Mechanism<>, None...>& parts;
    const std::vector<Value>& values;
    /// That of the signature.
    const std::string& called;
    Value result = {};
};

/// An argument as the file gives it. The name is empty if it goes by its position.
template <class... None>
struct FileArgument {
    std::string name;
    FileValue<None...> value;
    TextSpan span;
};

/// A `part` and a `setting` are statements, of which the first may have a label. A `joint` gives a
/// frame. A `member` follows a dot, and a `function_or_member` may.
enum class CallRole { part, setting, joint, function, member, function_or_member };

/// One overload of a statement or a function of a mechanism's file.
template <class... None>
class FileSignature {
public:
    using Value = FileValue<None...>;
    using Planar = void (*)(FileCall<2, None...>&);
    using Spatial = void (*)(FileCall<3, None...>&);

    /// Why some arguments do not fit.
    struct Misfit {
        /// Higher if the signature is more likely to be the one that was meant.
        std::size_t likeness;
        std::string reason;
        Deferred<std::optional<TextSpan>, None...> span = {};
    };

    /// `form` is the name, and then each parameter as name:type, with a ? if it is optional. The
    /// types are the letters of `wanted`. One of the two bodies is given.
    FileSignature(CallRole given_role, std::string_view form, Planar planar, Spatial spatial)
        : role(given_role), name(form.substr(0, form.find(' '))), planar_(planar),
          spatial_(spatial) {
        for (std::size_t at = form.find(' '); at < form.size(); at = form.find(' ', at + 1)) {
            const std::size_t colon = form.find(':', at);
            parameters_.push_back({std::string(form.substr(at + 1, colon - at - 1)),
                                   form[colon + 1], form.substr(colon + 2).starts_with('?')});
        }
    }

    /// Such as "(gap, restitution = ...)".
    std::string form() const {
        std::string words;
        for (std::size_t i = role == CallRole::member ? 1 : 0; i < parameters_.size(); ++i) {
            words += (words.empty() ? "" : ", ") + parameters_[i].name +
                     (parameters_[i].is_optional ? " = ..." : "");
        }
        return '(' + words + ')';
    }

    /// Sets `values` to the arguments in the order of the parameters, unless they do not fit.
    std::optional<Misfit> bind(const std::vector<FileArgument<None...>>& arguments,
                               std::vector<Value>& values) const {
        values.assign(parameters_.size(), {});
        std::optional<Misfit> wrong_type;
        std::size_t fitting = 0;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const auto& [given, value, span] = arguments[i];
            const std::size_t place = given.empty() ? i : place_of(given);
            if (place >= values.size()) {
                return Misfit{
                    fitting,
                    given.empty() ? too_many() : "there is no argument " + in_quotes(given), span};
            }
            const Parameter& parameter = parameters_[place];
            if (!values[place].is(ValueKind::nothing)) {
                return Misfit{fitting, in_quotes(parameter.name) + " is given twice", span};
            }
            values[place] =
                parameter.type == 'F' || parameter.type == 'p' ? value.preferably_frame() : value;
            const std::string missed = wanted(parameter.type, values[place]);
            fitting += missed.empty() ? 1U : 0U;
            if (!missed.empty() && !wrong_type) {
                wrong_type = {0, mistyped(place, values[place], missed), span};
            }
        }
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (values[i].is(ValueKind::nothing) && !parameters_[i].is_optional) {
                return Misfit{fitting + (wrong_type ? 0 : 2),
                              in_quotes(parameters_[i].name) + " is missing"};
            }
        }
        if (wrong_type) {
            wrong_type->likeness = fitting + 2;
        }
        return wrong_type;
    }

    Value call(FileDraft<None...>& draft, const std::vector<Value>& values) const {
        const auto run = [&](auto arguments, auto body) {
            body(arguments);
            return arguments.result;
        };
        return planar_ != nullptr
                   ? run(FileCall<2, None...>{draft, draft.mechanism, values, name}, planar_)
                   : run(FileCall<3, None...>{draft, draft.mechanism, values, name}, spatial_);
    }

    CallRole role;
    std::string name;

private:
    struct Parameter {
        std::string name;
        char type;
        bool is_optional;
    };

    std::size_t place_of(const std::string& given) const {
        // `Friction` has this name for what `Contact` calls its friction.
        const std::string key = given == "kinetic_coefficient" ? "friction" : given;
        std::size_t place = 0;
        while (place < parameters_.size() && parameters_[place].name != key) {
            ++place;
        }
        return place;
    }

    std::string too_many() const {
        const bool takes_vector =
            std::any_of(parameters_.begin(), parameters_.end(),
                        [](const Parameter& each) { return each.type == 'p' || each.type == 'D'; });
        return text("there are too many arguments",
                    takes_vector ? " (a vector is written [x, y])" : "");
    }

    std::string mistyped(std::size_t place, const Value& value, const std::string& missed) const {
        if (role == CallRole::member && place == 0) {
            return text(value.described(), " has no member ", in_quotes(name));
        }
        const bool is_point = value.is_frame() && parameters_[place].type == 'p';
        const char* const advice = is_point ? ", such as the frame's origin()" : "";
        return text(in_quotes(parameters_[place].name), " is ", value.described(), ", and must be ",
                    missed,
                    value.is(ValueKind::condition) ? "; for a == b or a >= b give a - b" : advice);
    }

    /// What a type asks for, or nothing if the value is that.
    std::string wanted(char type, const Value& value) const {
        const std::size_t dimension = planar_ != nullptr ? 2 : 3;
        const auto unless = [](bool fits, const char* words) { return fits ? "" : words; };
        const auto is_vector = [](const Value& v) { return v.length() == 2 || v.length() == 3; };
        const auto is_point = [&](const Value& v) { return v.is_number() || is_vector(v); };
        const auto is_waypoint = [](const Value& v) {
            return v.length() == 2 || v.is(ValueKind::waypoint);
        };
        const bool is_square = value.columns() == dimension && value.items().size() == dimension;
        switch (type) {
        case 'n': return unless(value.is_number(), "a number");
        case 'b': return unless(value.is(ValueKind::condition), "a comparison");
        case 't': return unless(value.is(ValueKind::name), "a name in double quotes");
        case 'p': return unless(is_point(value), "a vector of 2 or 3, or a number");
        case 'u':
            return unless(value.is_number() || value.length() == 2,
                          "a number, or [kinetic, static]");
        case 'v': return unless(value.length() > 0, "a vector");
        case 'w': return unless(is_vector(value), "a vector of 2 or 3");
        case 'x': return unless(value.is_numeric(), "a number, a vector or a matrix");
        case 'm': return unless(value.columns() > 0, "a matrix");
        case 'l': return unless(value.is_list_of(is_point), "a list of points");
        case 'r':
            return unless(value.is_list_of(is_waypoint), "a list of points [x, y] and pulleys");
        case 'D': return value.length() == dimension ? "" : text("a vector of ", dimension);
        case 'M': return is_square ? "" : text("a matrix of ", dimension, " x ", dimension);
        default:
            return dimension == 2 ? unless(value.is(ValueKind::planar), "a frame in the plane")
                                  : unless(value.is(ValueKind::spatial), "a frame in space");
        }
    }

    std::vector<Parameter> parameters_;
    Planar planar_;
    Spatial spatial_;
};

/// Signatures by name, which are added in the `role` that is set. The types D, M and F are a
/// vector, a square matrix and a frame of the signature's dimension.
template <class... None>
struct FileSignatures {
    using Signature = FileSignature<None...>;

    /// In the plane, or with no dimension.
    void add(std::string_view form, typename Signature::Planar body) {
        insert({role, form, body, nullptr});
    }

    void spatial(std::string_view form, typename Signature::Spatial body) {
        insert({role, form, nullptr, body});
    }

    template <class Body>
    void both(std::string_view form, Body body) {
        add(form, body);
        spatial(form, body);
    }

    void insert(const Signature& signature) { by_name[signature.name].push_back(signature); }

    CallRole role = CallRole::part;
    std::map<std::string, std::vector<Signature>> by_name;
};

} // namespace routh::detail
