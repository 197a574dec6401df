// All that the page knows of mechanics: the answers of the program `routh`, as JSON. Their types
// are in answers.d.ts. A run or a response curve writes the share that it has done to the standard
// output.

#include "../../routh/answers/conserved.hpp"
#include "../../routh/answers/modes.hpp"
#include "../../routh/answers/response.hpp"
#include "../../routh/answers/run.hpp"
#include "../../routh/answers/verdict.hpp"
#include "json.hpp"
#include "pictures.hpp"

#include <routh/formats/mechanism_file.hpp>
#include <routh/io/detail/text/csv_rows.ipp>
#include <routh/nonlinear/equations.hpp>

#include <cstddef>
#include <cstdio>
#include <exception>
#include <new>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace workbench {
namespace {

constexpr std::size_t most_samples = 200'001;
constexpr std::size_t most_numbers = 5'000'000;
constexpr std::size_t most_animated_modes = 12;
constexpr Eigen::Index most_charts = 4;

Json described(const routh::FileParameter& parameter) {
    const auto same = [](double end) { return end; };
    return Json::object({{"name", parameter.name},
                         {"value", parameter.value},
                         {"range", parameter.range ? Json::list(*parameter.range, same) : Json()},
                         {"isInDegrees", parameter.is_in_degrees},
                         {"isWhole", parameter.is_whole},
                         {"remark", parameter.remark},
                         {"line", parameter.line},
                         {"column", parameter.column},
                         {"length", parameter.length}});
}

Json special_point(const answers::MarkedPoint& marked) {
    const auto same = [](double amplitude) { return amplitude; };
    return Json::object({{"kind", marked.mark},
                         {"value", marked.point->value},
                         {"amplitudes", Json::list(marked.point->amplitudes, same)}});
}

Json parts_of(answers::Complex number) {
    return Json::object({{"real", number.real()}, {"imaginary", number.imag()}});
}

/// One text's model. What several answers need is computed once.
class Bench {
public:
    explicit Bench(const std::string& text)
        : text_(text), model_(routh::read_mechanism(std::istringstream(text), {}, "text")) {}

    const std::string& text() const { return text_; }
    /// The last motion's columns, one after the other.
    const std::vector<double>& table() const { return table_; }

    Json answer(std::string_view question) {
        using Answer = Json (Bench::*)();
        for (const auto& [name, member] : {std::pair<const char*, Answer>{"model", &Bench::model},
                                           {"motion", &Bench::motion},
                                           {"picture", &Bench::picture},
                                           {"equations", &Bench::equations},
                                           {"conserved", &Bench::conserved},
                                           {"verdict", &Bench::verdict},
                                           {"modes", &Bench::modes},
                                           {"response", &Bench::response}}) {
            if (question == name) {
                return (this->*member)();
            }
        }
        routh::detail::fail("there is no question \"", question, '"');
    }

private:
    Json model() {
        return Json::object({{"title", model_.title},
                             {"description", model_.description},
                             {"parameters", Json::list(model_.parameters, described)},
                             {"duration", model_.duration.value_or(10)},
                             {"warnings", model_.warnings}});
    }

    Json motion() {
        const answers::Run& found = run();
        table_.clear();
        table_.reserve(found.rows.size() * found.columns.size());
        for (std::size_t k = 0; k < found.columns.size(); ++k) {
            for (const answers::Row& row : found.rows) {
                table_.push_back(row[k]);
            }
        }
        const routh::TimeGrid<>& grid = found.path->grid();
        const bool is_ended = found.failure.empty() && found.last[0] != grid.last();
        return Json::object(
            {{"names", found.columns},
             {"csvHeader", answers::csv_header(model_)},
             {"coordinateCount", static_cast<int>(model_.system.size())},
             {"sampleCount", static_cast<int>(found.rows.size())},
             {"step", grid.step()},
             {"method", answers::method_in_words({})},
             {"endedBy",
              is_ended && !found.happenings.empty() ? found.happenings.back().subject : ""},
             {"failure", found.failure},
             {"warnings", found.warnings}});
    }

    Json picture() {
        const routh::Trajectory<double>& path = *run().path;
        const Json whole = motion_picture(model_.system, path, model_.traces);
        return Json::object(
            {{"picture", whole},
             {"closeUp", whole.is_null() ? whole : close_up_picture(model_.system, path)}});
    }

    // NOLINTNEXTLINE(readability-make-member-function-const): it shares a table with the others.
    Json equations() { return Json::object({{"latex", routh::equations_latex(model_.system)}}); }

    Json conserved() {
        const answers::Conserved found = answers::conserved_by(model_);
        const auto named = [](const answers::Momentum& momentum) {
            return Json::object({{"name", momentum.name}, {"value", momentum.value}});
        };
        return Json::object({{"momenta", Json::list(found.momenta, named)},
                             {"energy", found.energy ? Json(*found.energy) : Json()},
                             {"notes", found.notes}});
    }

    Json verdict() {
        const answers::Judgement found = answers::judge(point());
        return Json::object({{"point", point().in_words()},
                             {"pointNotes", point().notes},
                             {"verdict", found.in_words()},
                             {"reason", found.reason},
                             {"notes", found.notes}});
    }

    Json modes() {
        const answers::Modes found = answers::modes_about(point());
        std::size_t count = 0;
        const auto shown = [&](const answers::Mode& mode) {
            return Json::object(
                {{"kind", mode.kind()},
                 {"hertz", mode.frequency_hz()},
                 {"growthRate", mode.pole.real()},
                 {"dampingRatio", mode.damping_ratio},
                 {"shape", Json::list(mode.shape, parts_of)},
                 {"picture", ++count > most_animated_modes ? Json() : picture_of(mode)}});
        };
        return Json::object({{"point", point().in_words()},
                             {"pointNotes", point().notes},
                             {"names", found.names},
                             {"leaveOutDamping", found.are_undamped && found.has_damping},
                             {"modes", Json::list(found.modes, shown)},
                             {"notes", found.notes}});
    }

    Json response() {
        const routh::FileParameter* const frequency = answers::frequency_of(model_);
        if (frequency == nullptr) {
            return Json::object({{"curve", Json()}});
        }
        const routh::OrbitBranch branch = answers::response(
            [&](double value) {
                return routh::read_mechanism(std::istringstream(text_),
                                             {{{frequency->name, value}}}, "text");
            },
            {frequency->name, answers::range_of_frequency(*frequency)},
            [](double share) {
                std::printf("%.3f\n", share);
                return true;
            });
        std::vector<answers::MarkedPoint> points = answers::points_in_order(branch);
        std::erase_if(points, [](const answers::MarkedPoint& one) { return one.mark.empty(); });
        std::vector<std::string> charts;
        for (Eigen::Index i = 0; i < std::min(model_.system.size(), most_charts); ++i) {
            charts.push_back(response_chart(branch, i));
        }
        return Json::object(
            {{"curve", Json::object({{"parameter", branch.parameter},
                                     {"unit", std::string(branch.is_in_hertz ? "Hz" : "rad/s")},
                                     {"summary", answers::branch_in_words(branch)},
                                     {"names", branch.names},
                                     {"charts", charts},
                                     {"points", Json::list(points, special_point)},
                                     {"stopped", answers::with_short_numbers(
                                                     answers::in_plain_words(branch.stopped))}})}});
    }

    /// Null if the mode cannot be drawn; the page then shows its shape as bars.
    Json picture_of(const answers::Mode& mode) {
        Json drawn;
        answers::succeeds([&] {
            drawn = mode_picture(model_.system, [&](double amplitude, double phase) {
                return answers::displaced(point(), mode, amplitude, phase);
            });
        });
        return drawn;
    }

    const answers::Run& run() {
        if (!run_) {
            const routh::TimeGrid<> grid = answers::grid_of(model_, {});
            const std::size_t most =
                std::min(most_samples, most_numbers / answers::column_names(model_).size());
            if (grid.size() > most) {
                routh::detail::fail("the run would have ", grid.size(),
                                    " samples, and this page can hold ", most,
                                    "; lengthen the step or shorten the duration");
            }
            double reported = 0;
            run_ = answers::run(model_, {}, [&](const answers::Row& row) {
                if (const double share = row[0] / grid.last(); share >= reported + 0.005) {
                    std::printf("%.3f\n", reported = share);
                }
                return true;
            });
        }
        return *run_;
    }

    const answers::OperatingPoint& point() {
        if (!point_) {
            point_ = answers::operating_point(model_);
        }
        return *point_;
    }

    std::string text_;
    routh::MechanismFile model_;
    std::optional<answers::Run> run_;
    std::optional<answers::OperatingPoint> point_;
    std::vector<double> table_;
};

std::optional<Bench> bench;

Json answer(std::string_view question, const std::string& text) {
    try {
        if (!bench || bench->text() != text) {
            bench.emplace(text);
        }
        return bench->answer(question);
    } catch (const routh::MechanismFileError& error) {
        return Json::object({{"error", answers::in_plain_words(error.reason())},
                             {"line", error.line()},
                             {"column", error.column()},
                             {"length", error.length()}});
    } catch (const std::bad_alloc&) {
        bench.reset();
        return Json::object({{"error", "this needs more memory than the page can have"}});
    } catch (const std::exception& error) {
        return Json::object({{"error", answers::in_plain_words(error.what())}});
    }
}

} // namespace
} // namespace workbench

// What these return lasts until the next question.
extern "C" {

const char* workbench_answer(const char* question, const char* text, std::size_t size) {
    static workbench::Json last;
    last = workbench::answer(question, {text, size});
    return last.text().c_str();
}

/// The numbers of the answer "motion".
const double* workbench_table() {
    return workbench::bench->table().data();
}

} // extern "C"
