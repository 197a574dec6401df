#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/event.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/mechanism.hpp>

#include <Eigen/Core>

#include <array>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// A `parameter` statement of a mechanism's file. Numbers are in SI units and rad.
struct FileParameter {
    std::string name;
    /// The value in force: the file's, or the one that the options give.
    double value = 0;
    /// The lowest and the highest value for sliders and sweeps. Nothing enforces it.
    std::optional<std::array<double, 2>> range = {};
    /// Whether the file gives the value in `deg`.
    bool is_in_degrees = false;
    /// Whether a loop's count or an index uses it.
    bool is_whole = false;
    /// Whether `with_parameter` cannot stand in for reading the file with another value: the system
    /// does not have it, or an axis, a count, the start or another parameter is computed from it.
    bool needs_rereading = false;
    /// Whether the system itself holds a number that was computed from it: an axis, a count, a
    /// string's length or another parameter. A derivative by it then lacks that part.
    bool is_built_in = false;
    /// The comment at the end of its line.
    std::string remark = {};
    /// Where its value stands in the text, with any `deg`: from 1, in characters. The length is 0
    /// if that text is more than one line, or serves several parameters, as in a loop.
    int line = 0;
    int column = 0;
    int length = 0;
};

/// The `output` statements of a mechanism's file, of which there may be none. It is a
/// `NamedOutput`, so CSV files and plots take it. A vector gives name_x, name_y and name_z.
class FileOutputs {
public:
    /// The entries of one statement, at a state and a time.
    using Entries = std::function<Eigen::VectorXd(const State<double>&, double)>;

    FileOutputs() = default;
    FileOutputs(std::vector<std::string> names, std::vector<Expr> expressions,
                std::vector<Entries> statements)
        : names_(std::move(names)), expressions_(std::move(expressions)),
          statements_(std::move(statements)) {}

    /// The number of entries.
    Eigen::Index size() const { return std::ssize(names_); }
    /// A name for each.
    const std::vector<std::string>& names() const { return names_; }
    /// The expression of each. A reaction has none, so its entries are the constant NaN.
    const std::vector<Expr>& expressions() const { return expressions_; }

    /// All entries at a time (s). Throws as an `Output` does.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd operator()(const State<double, M>& state, double time = 0) const {
        const State<double> at{state.q, state.v};
        Eigen::VectorXd all(size());
        Eigen::Index next = 0;
        for (const Entries& statement : statements_) {
            for (const double entry : statement(at, time)) {
                all[next++] = entry;
            }
        }
        return all;
    }

private:
    std::vector<std::string> names_;
    std::vector<Expr> expressions_;
    std::vector<Entries> statements_;
};

/// All that a `.routh` file says.
struct MechanismFile {
    /// The first line of the comment with which the file begins, and the rest of that comment.
    std::string title;
    std::string description;
    /// Its parts, to which more may be added.
    Mechanism<> mechanism;
    /// `mechanism.build()`.
    Lagrangian<> system;
    /// The state at t = 0. It obeys the constraints.
    State<double> start;
    /// In the order of the file.
    std::vector<FileParameter> parameters = {};
    FileOutputs outputs = {};
    /// For `simulate`, and a name for each.
    std::vector<Event> events = {};
    std::vector<std::string> event_names = {};
    /// The points whose paths a picture should show.
    std::vector<Components> traces = {};
    /// How long a run should be, and the time between its samples, in s.
    std::optional<double> duration = {};
    std::optional<double> step = {};
    /// What is doubtful in the file, each as "file:line:column: words".
    std::vector<std::string> warnings = {};
};

struct MechanismFileOptions {
    /// Values in place of the file's, in SI units and rad: of a parameter, or of a coordinate
    /// ("theta") or its rate ("theta'") at the start. All that depends on them follows.
    std::vector<std::pair<std::string, double>> values = {};
};

/// A fault at a place in a mechanism's file. `what()` is "file:line:column: reason", and then that
/// line with a caret under the place.
class MechanismFileError : public Error {
public:
    MechanismFileError(const std::string& message, const std::string& reason, int line, int column,
                       int length)
        : Error(message), reason_(reason), line_(line), column_(column), length_(length) {}

    /// From 1. A column and a length count characters (code points), and a tab is one.
    int line() const { return line_; }
    int column() const { return column_; }
    int length() const { return length_; }
    /// The message without the place.
    std::string reason() const { return reason_.what(); }

private:
    /// An exception holds a text that can be copied without throwing.
    Error reason_;
    int line_;
    int column_;
    int length_;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
