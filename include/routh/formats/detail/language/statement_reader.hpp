#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/detail/language/cursor.hpp>
#include <routh/formats/detail/language/declaration_reader.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/language/expression_reader.hpp>
#include <routh/formats/detail/language/limits.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace routh::detail {

/// Reads the statements of a mechanism's file into a draft. A loop reads its tokens again.
///
/// No word is reserved: a statement whose first name is followed by =, : or an index assigns or
/// labels, whatever that name is.
template <class... None>
class StatementReader {
public:
    StatementReader(TokenCursor<None...>& cursor, FileDraft<None...>& draft,
                    const MechanismFileOptions& options)
        : in_(cursor), draft_(draft), values_(cursor, draft),
          declarations_(cursor, draft, values_, options) {}

    /// Reads to the end, or until there are so many parts.
    void read(std::size_t most_parts) {
        while (in_.peek().kind != TokenKind::file_end) {
            if (in_.peek().kind == TokenKind::line_end) {
                in_.take();
                continue;
            }
            if (draft_.part_spans.size() >= most_parts) {
                return;
            }
            statement();
            if (!in_.peek().ends_statement()) {
                in_.refuse_next("the end of the line");
            }
            draft_.spend(0, in_.taken);
            is_first_ = false;
        }
        if (!loops_.empty()) {
            refuse_endless(loops_.back().span);
        }
    }

private:
    using Declarations = DeclarationReader<None...>;

    struct Loop {
        std::string counter;
        int value;
        int last;
        /// The position of the end of its first line.
        std::size_t body;
        TextSpan span;
        /// What the counter's name meant before.
        std::optional<typename FileDraft<None...>::Binding> hidden;
    };

    static const auto& keywords() {
        static const std::map<std::string, void (Declarations::*)()> all{
            {"parameter", &Declarations::parameters},
            {"coordinate", &Declarations::coordinates},
            {"start", &Declarations::starts},
            {"output", &Declarations::outputs},
            {"event", &Declarations::event},
            {"duration", &Declarations::setting},
            {"step", &Declarations::setting},
            {"format", nullptr},
            {"for", nullptr},
            {"end", nullptr}};
        return all;
    }

    void statement() {
        const auto& first = in_.peek();
        const auto& second = in_.ahead(1);
        in_.blame = first.span;
        if (first.kind != TokenKind::name) {
            in_.refuse_next("a statement; one continues on the next line only inside brackets");
        }
        if (second.is("=") || second.is(":") ||
            (second.is("[") && second.span.begin == first.span.end)) {
            assignment_or_label();
        } else if (!keywords().contains(first.text)) {
            part(CallSite::statement);
        } else if (in_.take().is("for")) {
            begin_loop();
        } else if (first.is("end")) {
            end_loop();
        } else if (first.is("format")) {
            format();
        } else {
            declarations_.is_in_loop = !loops_.empty();
            (declarations_.*keywords().at(first.text))();
        }
    }

    void format() {
        if (!is_first_) {
            fail("format belongs before all other statements");
        }
        if (const int format = values_.whole("the format"); format != 1) {
            fail("the file has format ", format,
                 format > 1 ? ", which is newer than this release of routh; update routh"
                            : "; the first is format 1");
        }
    }

    void assignment_or_label() {
        const std::string name = values_.one_name("a name");
        const TextSpan span = in_.blame;
        if (in_.accept(":")) {
            part(CallSite::labelled);
            in_.blame = span;
            return draft_.label_last(name);
        }
        in_.expect("=", in_.peek().is("'") ? "=; a rate at the start is written start q[1]' = ..."
                                           : "= or :");
        // Finding the step from the duration does not make that a mere name; see FileAssembly.
        const bool keeps_duration = name == "step" && draft_.names.contains("duration") &&
                                    !draft_.names["duration"].is_used;
        const auto value = values_.expression();
        if (keeps_duration) {
            draft_.names["duration"].is_used = false;
        }
        in_.blame = span;
        draft_.define(name, value, NameKind::plain, span);
    }

    void part(CallSite site) {
        const auto& name = in_.peek();
        if (name.kind != TokenKind::name) {
            in_.refuse_next("a part, such as particle(...)");
        }
        if (!FileCaller<None...>::exists(name.text, site)) {
            ++in_.position;
            // In C++ a part is added to an object, as in parts.add_spring.
            const auto& member = in_.ahead(1);
            const bool is_cpp = in_.peek().is(".") && (member.text.starts_with("add_") ||
                                                       member.text.starts_with("set_"));
            in_.refuse(name.span,
                       why_no_statement(is_cpp ? member.text : name.text, in_.peek().text));
        }
        values_.call(site);
    }

    std::string why_no_statement(const std::string& name, const std::string& next) const {
        using Caller = FileCaller<None...>;
        const std::string lead = "there is no statement " + in_quotes(name);
        if ((name.starts_with("add_") || name.starts_with("set_")) &&
            Caller::exists(name.substr(4), CallSite::statement)) {
            return text(lead, "; write ", name.substr(4), " without the ", name.substr(0, 4));
        }
        if (next == "==") {
            return "== only compares; to define " + in_quotes(name) + " write a single =";
        }
        if (next == "''" || (next == "'" && in_.ahead(1).is("'"))) {
            return "an equation of motion cannot be given; it follows from the parts, or from "
                   "lagrangian(...)";
        }
        if (name == "constraint") {
            return lead + "; write holonomic(...), nonholonomic(...) or one_sided(...)";
        }
        if (next == "(" && in_.ahead(2).is(")") && in_.ahead(3).is("=")) {
            return text("a file defines no functions; for a value at t = 0 write start ", name,
                        " = ...");
        }
        if (next.starts_with('\'')) {
            return text("a rate cannot be assigned; for its value at the start write start ", name,
                        "' = ...");
        }
        if (next == "." || (next == "(" && Caller::exists(name, CallSite::expression))) {
            return "this gives a value, and nothing uses it; write name = ... before it";
        }
        return lead + draft_.nearest(name, Caller::callable(CallSite::statement), keywords());
    }

    void begin_loop() {
        const TextSpan first = in_.last().span;
        const char* const wanted = "a loop of the form for i in 1..n";
        const auto& counter = in_.take_name(wanted);
        in_.expect("in", wanted);
        const int from = values_.whole("the loop's first value");
        in_.expect("..", wanted);
        const int to = values_.whole("the loop's last value");
        in_.blame = in_.since(first);
        if (to < from) {
            return skip_loop();
        }
        turns_ += static_cast<std::size_t>(to - from) + 1;
        draft_.require_within(turns_, file_limit::loop_turns, "turns of all loops together");
        loops_.push_back({counter.text, from, to, in_.position, in_.blame, {}});
        if (draft_.names.contains(counter.text)) {
            loops_.back().hidden = draft_.names[counter.text];
        }
        in_.blame = counter.span;
        draft_.define(counter.text, Expr(from), NameKind::plain, counter.span);
    }

    void skip_loop() {
        if (!in_.peek().ends_statement()) {
            return; // The caller refuses what follows.
        }
        for (int open = 1; open > 0;) {
            if (in_.peek().kind == TokenKind::file_end) {
                refuse_endless(in_.blame);
            }
            if (in_.take().ends_statement() && (in_.peek().is("for") || in_.peek().is("end"))) {
                const bool is_for = in_.take().is("for");
                open += is_for && in_.peek().kind == TokenKind::name ? 1 : 0;
                open -= !is_for && in_.peek().ends_statement() ? 1 : 0;
            }
        }
    }

    void end_loop() {
        if (loops_.empty()) {
            fail("this end has no for");
        }
        if (!in_.peek().ends_statement()) {
            return; // The caller refuses what follows.
        }
        Loop& loop = loops_.back();
        if (loop.value < loop.last) {
            draft_.names[loop.counter].value = Expr(++loop.value);
            in_.position = loop.body;
            return;
        }
        draft_.names.erase(loop.counter);
        if (loop.hidden) {
            draft_.names[loop.counter] = *loop.hidden;
        }
        loops_.pop_back();
    }

    [[noreturn]] void refuse_endless(TextSpan span) const {
        in_.refuse(span, "this loop has no end; write end on a line after its last statement");
    }

    TokenCursor<None...>& in_;
    FileDraft<None...>& draft_;
    ExpressionReader<None...> values_;
    Declarations declarations_;
    std::vector<Loop> loops_;
    std::size_t turns_ = 0;
    bool is_first_ = true;
};

} // namespace routh::detail
