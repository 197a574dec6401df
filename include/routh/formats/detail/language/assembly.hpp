#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/comments.hpp>
#include <routh/formats/detail/language/doubts.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/file_start.hpp>
#include <routh/formats/detail/language/readings.hpp>
#include <routh/formats/detail/language/statement_reader.hpp>
#include <routh/formats/mechanism_file_types.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// Makes a `MechanismFile` of a text, and gives each `Error` of the library its place there.
template <class... None>
class FileAssembly {
public:
    FileAssembly(std::string_view bytes, const std::string& name)
        : source_(bytes, name), tokens_(source_), in_(source_, tokens_) {}

    FileAssembly(const FileAssembly&) = delete;
    FileAssembly& operator=(const FileAssembly&) = delete;
    ~FileAssembly() = default;

    MechanismFile mechanism(const MechanismFileOptions& options) {
        for (const auto& [name, value] : options.values) {
            require_finite(("the value given for " + name).c_str(), value);
            options_.values.emplace_back(plain_spelling(name), value);
        }
        draft_ = placing([&] { return read(); });
        require_known_options();
        return placing([&] { return finish(); });
    }

    /// The value of a text that is one expression.
    double constant() {
        Draft draft;
        for (const char* const name : {"t", "plane", "space"}) {
            draft.names.erase(name);
        }
        if (in_.peek().ends_statement()) {
            in_.refuse({}, "there is no value; give a number");
        }
        const double value =
            placing([&] { return ExpressionReader<None...>(in_, draft).constant("the value"); });
        while (in_.peek().kind == TokenKind::line_end) {
            in_.take();
        }
        if (in_.peek().kind != TokenKind::file_end) {
            in_.refuse_next("the end of the value");
        }
        if (!tokens_.comments.empty()) {
            in_.refuse(tokens_.comments.begin()->second, "a value has no #");
        }
        return value;
    }

private:
    using Draft = FileDraft<None...>;
    using System = Deferred<Lagrangian<>, None...>;

    static std::string
    replaced(std::string words,
             std::initializer_list<Deferred<std::pair<std::string_view, std::string_view>, None...>>
                 changes) {
        for (const auto& [from, to] : changes) {
            for (std::size_t at = words.find(from); at != std::string::npos;
                 at = words.find(from, at + to.size())) {
                words.replace(at, from.size(), to);
            }
        }
        return words;
    }

    /// An option's name as the file's tokens would give it.
    static std::string plain_spelling(const std::string& name) {
        return replaced(name, {{"[", "_"},
                               {", ", "_"},
                               {",", "_"},
                               {"]", ""},
                               {"\xE2\x80\xB2", "'"},
                               {"\xE2\x80\x99", "'"},
                               {"\xC2\xB5", "\xCE\xBC"},
                               {"\xE2\x84\xA6", "\xCE\xA9"}});
    }

    /// Runs some work, and puts a plain `Error` at the place that is blamed, in the file's words.
    template <class Work>
    auto placing(const Work& work) {
        try {
            return work();
        } catch (const MechanismFileError&) {
            throw;
        } catch (const Error& error) {
            const std::string reason = replaced(
                error.what(),
                {{"{", "["},
                 {"}", "]"},
                 {" by add_", " by "},
                 {"a Frame<2>", "a frame in the plane"},
                 {"a Frame<3>", "a frame in space"},
                 {"for the constraint, ", ""},
                 {"whose position contains it",
                  "whose position contains it, or give L by lagrangian(...)"},
                 {"said to be taut;", "taut, which is at the start unless taut_at is given;"},
                 {"or their names", "or a line such as coordinate x"}});
            in_.refuse(in_.blame, reason, tokens_.decimal_advice_within(in_.blame));
        }
    }

    std::unique_ptr<Draft> read(std::size_t most_parts = std::numeric_limits<std::size_t>::max()) {
        auto draft = std::make_unique<Draft>();
        draft->taut_at = taut_at_;
        in_.position = in_.taken = 0;
        StatementReader<None...>(in_, *draft, options_).read(most_parts);
        return draft;
    }

    void require_known_options() const {
        auto known = draft_->parameters;
        for (const std::string& name : draft_->mechanism.names()) {
            known.insert(known.end(), {{name}, {name + '\''}});
        }
        for (const auto& given : options_.values) {
            const auto is_given = [&](const FileParameter& each) {
                return each.name == given.first;
            };
            if (std::none_of(known.begin(), known.end(), is_given)) {
                fail(source_.name(), " has no parameter, coordinate or rate ",
                     in_quotes(given.first), "; ",
                     draft_->names.contains(given.first)
                         ? "only a name that is declared by parameter can be set"
                         : nearest_names(given.first, known));
            }
        }
    }

    MechanismFile finish() {
        if (draft_->has_stand_in && draft_->mechanism.size() > 0) {
            const auto first =
                FileStart<None...>(source_, *draft_, options_, true).find([&] { return build(); });
            taut_at_.assign(first.q.begin(), first.q.end());
            draft_ = read();
        }
        const System system = build();
        const auto start =
            FileStart<None...>(source_, *draft_, options_, false).find([&] { return system; });
        Deferred<MechanismFile, None...> file{"",     "",    draft_->mechanism,
                                              system, start, draft_->parameters};
        read_heading(source_, tokens_, file.title, file.description);
        FileReadings<None...> readings(system, *draft_, in_.blame);
        file.outputs = readings.outputs();
        for (const auto& trigger : draft_->events) {
            file.events.push_back(readings.event(trigger));
            file.event_names.push_back(trigger.name);
        }
        file.traces = draft_->traces;
        file.duration = setting("duration");
        file.step = setting("step");
        const std::vector<std::string>& kept = system.parameter_names();
        for (FileParameter& each : file.parameters) {
            const unsigned uses = draft_->ledger.uses_of(draft_->names[each.name].value.number());
            each.is_whole = (uses & as_count) != 0;
            // A string's length follows from the start.
            each.is_built_in = (uses & (as_number | as_count)) != 0 ||
                               ((uses & in_start) != 0 && !taut_at_.empty());
            each.needs_rereading =
                uses != 0 || std::count(kept.begin(), kept.end(), each.name) == 0;
        }
        file.warnings = warnings();
        return file;
    }

    System build() {
        try {
            const std::size_t size = draft_->coordinate_spans.size();
            Draft::require_within(draft_->ledger.size() * size, file_limit::derivation,
                                  "operations times coordinates");
            return draft_->mechanism.build();
        } catch (const Error& error) {
            in_.blame = cause_of(error.what());
            throw;
        }
    }

    /// The statement that makes `build` fail for this reason.
    TextSpan cause_of(const std::string& reason) {
        if (draft_->gravity_span &&
            (reason.starts_with("gravity ") || reason.starts_with("a component of gravity"))) {
            return *draft_->gravity_span;
        }
        const std::vector<std::string>& names = draft_->mechanism.names();
        for (std::size_t i = 0; i < names.size(); ++i) {
            const std::string lead = "no mass moves with " + names[i];
            if (reason.starts_with(lead + ';') || reason.starts_with(lead + ' ')) {
                return draft_->coordinate_spans[i];
            }
        }
        if (names.empty() || draft_->part_spans.empty() ||
            reason.starts_with("there are more than")) {
            return names.empty() ? TextSpan{} : draft_->coordinate_spans.back();
        }
        // Bisection for the fewest parts that fail alike.
        std::size_t sound = 0;
        for (std::size_t failing = draft_->part_spans.size(); failing > sound + 1;) {
            const std::size_t middle = (sound + failing) / 2;
            (why_build_fails(middle) == reason ? failing : sound) = middle;
        }
        return draft_->part_spans[sound];
    }

    std::string why_build_fails(std::size_t parts) {
        try {
            read(parts)->mechanism.build();
        } catch (const Error& error) {
            return error.what();
        }
        return {};
    }

    /// From `duration 10`, or from a `duration = 10` or a parameter that serves nothing else.
    std::optional<double> setting(const std::string& name) {
        const auto found = draft_->names.find(name);
        if (!draft_->settings.contains(name) && found != draft_->names.end()) {
            auto& [value, kind, span, is_used] = found->second;
            if (!is_used && span.end > 0 && value.is_number() &&
                !draft_->ledger.moves(value.number())) {
                in_.blame = span;
                draft_->set_time(name,
                                 draft_->ledger.number(value.number(), "the " + name, in_setting));
                is_used = true;
            }
        }
        return draft_->settings.contains(name) ? std::optional(draft_->settings[name])
                                               : std::nullopt;
    }

    std::vector<std::string> warnings() {
        doubt_whole(*draft_);
        for (const auto& [numbers, is_doubtful] : tokens_.tight_commas) {
            if (is_doubtful) {
                draft_->warn(numbers,
                             tokens_.decimal_advice(numbers) +
                                 ", or a space after the comma; it is read as two numbers");
            }
        }
        for (const auto& [name, binding] : draft_->names) {
            if (!binding.is_used && binding.kind == NameKind::parameter) {
                draft_->warn(binding.span, "nothing uses the parameter " + in_quotes(name));
            } else if (!binding.is_used && binding.kind == NameKind::plain &&
                       binding.span.end > 0 &&
                       FileCaller<None...>::exists(name, CallSite::statement)) {
                draft_->warn(binding.span,
                             text("this only defines a name, which nothing uses; the statement is ",
                                  name, "(...)"));
            }
        }
        std::vector<std::string> all;
        for (const auto& [begin, reason] : draft_->warnings) {
            all.push_back(source_.placed({begin, begin}, reason));
        }
        return all;
    }

    SourceText<None...> source_;
    Tokens<None...> tokens_;
    TokenCursor<None...> in_;
    Deferred<MechanismFileOptions, None...> options_;
    Deferred<std::vector<double>, None...> taut_at_;
    std::unique_ptr<Draft> draft_;
};

} // namespace routh::detail
