#pragma once

// --simulate: the outputs in time, and the energy balance.

#include "../page.hpp"
#include "../ports.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <variant>
#include <vector>

namespace linear_mechanism {

class Motion {
public:
    explicit Motion(const Job& job)
        : job_(&job), options_(&job.options), ports_(job, Ports::Form::dense) {
        if (*options_->duration <= 0) {
            throw routh::Error("--simulate must be a positive number of seconds");
        }
        if (options_->loss_factor > 0 || job.structure.matrices.structural.nonZeros() > 0) {
            throw routh::Error("structural damping has no motion in time; give --modal-damping of "
                               "half the loss factor");
        }
        for (const Names& use : options_->harmonics) {
            add_harmonic(use);
        }
        for (const Names& use : options_->records) {
            const double column = use.size() > 2 ? number_in(use[2], "--record") : 0;
            add_record(use[0], use[1], static_cast<int>(std::clamp(column, 0.0, 1e6)));
        }
        if (!options_->base_record.empty()) {
            add_record("base''", options_->base_record, 0);
        }
        if (!options_->unbalance.empty() && options_->speed) {
            add_harmonic({"unbalance", "1", description::words(*options_->speed / 60)});
        }
        if (drives_.empty() && job.structure.matrices.force.isZero(0) && options_->force.empty() &&
            options_->start.empty() && options_->start_velocity.empty()) {
            note("Nothing moves without --force, --start, a record or --harmonic.");
        }
    }

    void run(Findings& found) {
        const double duration = *options_->duration;
        const double step = options_->step.value_or(std::min(duration / 1000, finest_));
        const routh::TimeGrid grid{0.0, duration, step};
        const routh::VibrationModel model = ports_.model();
        require_room(grid.size(), ports_.outputs.size());
        std::vector<routh::Excitation> excitations;
        for (const Drive& drive : drives_) {
            std::visit([&](const auto& signal) { excitations.emplace_back(drive.input, signal); },
                       drive.signal);
        }
        routh::ResponseOptions how;
        how.start = {start_from(options_->start), start_from(options_->start_velocity)};
        how.max_step = model.is_sparse() ? longest_step() : how.max_step;
        Progress progress("simulating");
        how.progress = [&](double time) { progress.reach(time / duration); };
        routh::Response response = routh::simulate(model, excitations, ports_.outputs, grid, how);
        response.names = ports_.labels;

        found.table = table_of("t", response.times, response.names, response.values);
        found.figures.emplace_back(with_few_curves(routh::time_history(response)));
        if (!drives_.empty()) {
            found.summaries.emplace_back("Peaks, among the samples", peaks_of(response));
        }
        if (!options_->energy.empty()) {
            balance(grid, how.start, found);
        }
        found.start = description::words(
            options_->start_velocity.empty() ? "At rest, with " : "With ",
            in_words("q", how.start.q.sparseView(), options_->start),
            options_->start_velocity.empty()
                ? ""
                : " and " + in_words("q′", how.start.v.sparseView(), options_->start_velocity),
            '.', driving_);
        found.method +=
            description::words(model.is_sparse() ? " The motion is by the generalised-α method"
                                                 : " The motion is the exact solution",
                               ", for ", duration, " s, sampled every ", step, " s.");
    }

private:
    struct Drive {
        std::string input;
        std::variant<routh::Harmonic<>, routh::SampledSignal<>> signal;
    };

    void add_harmonic(const Names& use) {
        const double hertz = number_in(use[2], "--harmonic");
        const routh::Harmonic<> signal{number_in(use[1], "--harmonic"), two_pi * hertz,
                                       use.size() > 3 ? number_in(use[3], "--harmonic") : 0};
        drives_.push_back({ports_.input(use[0]), signal});
        finest_ = std::min(finest_, 1 / std::abs(hertz) / 20);
        driving_ += description::words(" The input ", use[0], " is a cosine of amplitude ",
                                       signal.amplitude, " at ", hertz, " Hz.");
    }

    void add_record(const std::string& input, const std::string& file, int column) {
        const routh::SampledSignal<> signal = signal_in(file, *options_, column);
        const std::vector<double>& times = signal.breakpoints();
        drives_.push_back({ports_.input(input), signal});
        finest_ = std::min(finest_,
                           (times.back() - times.front()) / static_cast<double>(times.size() - 1));
        driving_ += description::words(" The input ", input, " follows ", file_name(file),
                                       ", straight between its samples.");
    }

    Eigen::VectorXd start_from(const std::string& word) const {
        const Structure& structure = job_->structure;
        const Eigen::VectorXd given = job_->vectors.on(structure.given, word);
        const Eigen::VectorXd own = structure.own_part(given);
        const Eigen::VectorXd lifted = structure.lift * own;
        for (Eigen::Index i = 0; i < given.size(); ++i) {
            // A follower that is left at 0 follows.
            if (given[i] != 0 && std::abs(lifted[i] - given[i]) > 1e-9 * std::abs(given[i])) {
                throw routh::Error(word + " gives \"" + structure.given[i] +
                                   "\" a value that it cannot have, "
                                   "since it is held, tied or reduced away; leave it at 0");
            }
        }
        return own;
    }

    /// Twenty in the period of the highest listed mode, and of each harmonic input.
    double longest_step() const {
        const double fastest =
            std::sqrt(job_->model.modes().squared_angular_frequencies().cwiseAbs().maxCoeff());
        if (*options_->duration * std::max(fastest, 0.3 / finest_) > 3e6) {
            throw routh::Error(
                "following the highest listed mode and the inputs would take ten million steps; "
                "simulate a shorter time, or list fewer --modes");
        }
        return std::min(two_pi / fastest / 20, finest_);
    }

    static routh::Table peaks_of(const routh::Response& response) {
        routh::Table table{{"output", "peak", "t"}};
        for (const std::string& name : response.names) {
            const auto values = response.values.col(std::ssize(table.rows));
            Eigen::Index sample = 0;
            values.cwiseAbs().maxCoeff(&sample);
            table.rows.push_back({name, values[sample], response.times[sample]});
        }
        return table;
    }

    /// `weights` turn the structure's forces into the system's.
    template <class System>
    System driven(System system, const Sparse& weights) const {
        for (const Drive& drive : drives_) {
            const std::optional<Eigen::VectorXd> pattern = ports_.pattern_of(drive.input);
            if (!pattern) {
                throw routh::Error("--energy takes forces and --base-record, and not the input " +
                                   drive.input);
            }
            const Eigen::VectorXd own = weights.transpose() * *pattern;
            std::visit([&](const auto& signal) { system = system.with_forcing(own, signal); },
                       drive.signal);
        }
        return system;
    }

    /// Of the motion relative to the base.
    void balance(const routh::TimeGrid<double>& grid, const routh::State<double>& whole,
                 Findings& found) const {
        const Model& model = job_->model;
        const routh::State<double> start{model.placing.transpose() * whole.q,
                                         model.placing.transpose() * whole.v};
        const auto record = [&](const routh::Trajectory<double>& path,
                                const routh::EnergyBalance& sums) {
            Eigen::MatrixXd values(sums.energy.size(), 3);
            values << sums.energy, sums.work, sums.error;
            const Eigen::VectorXd times = path.times();
            found.files.emplace_back(options_->energy,
                                     table_of("t", times, {"energy", "work", "error"}, values));
            found.figures.emplace_back(routh::energy_plot(path, sums));
        };
        if (options_->truncate || (!model.dense && !options_->modal_ratios.empty())) {
            throw routh::Error("--energy is that of the whole model; for a smaller one, use "
                               "--reduce and --reduced");
        }
        if (model.dense) {
            const Eigen::Index size = model.dense->size();
            const Sparse basis =
                model.with_massless(Eigen::MatrixXd::Identity(size, size)).sparseView();
            const auto system = driven(*model.dense, model.placing * basis);
            const auto path = routh::simulate(
                system, model.condensed ? model.condensed->project(start) : start, grid);
            record(path, routh::energy_balance(system, path));
        } else {
            note("The work is summed over the samples, so the balance's error falls as the square "
                 "of --step.");
            const auto system = driven(*model.sparse, model.placing);
            const auto path = routh::simulate(system, start, grid,
                                              routh::GeneralizedAlpha{.max_step = longest_step()});
            record(path, routh::energy_balance(system, path));
        }
    }

    const Job* job_;
    const Options* options_;
    Ports ports_;
    std::vector<Drive> drives_;
    /// The longest spacing of samples that shows every input.
    double finest_ = std::numeric_limits<double>::infinity();
    std::string driving_;
};

} // namespace linear_mechanism
