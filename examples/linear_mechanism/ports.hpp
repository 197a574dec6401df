#pragma once

// The inputs and outputs of the command line, as those of a VibrationModel.

#include "job.hpp"

#include <routh/sparse.hpp>
#include <routh/vibration.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace linear_mechanism {

/// Ask for the inputs first, and then for the model, whose truncation is corrected for them.
class Ports {
public:
    /// The dense form has the exact motion, and the sparse one the faster frequency response.
    enum class Form { dense, sparse };

    /// `speed` multiplies G, in rad/s.
    Ports(const Job& job, Form form, std::optional<double> speed = {})
        : job_(&job),
          model_(bare(job, form, speed.value_or(job.options.speed.value_or(0) * two_pi / 60))) {
        const Options& options = job.options;
        const Structure& structure = job.structure;
        for (const std::string& name : structure.matrices.names.expanded(options.supports)) {
            model_ = model_.with_support(name);
            driven_.add(name);
        }
        for (const Names& use : options.loads) {
            add_load(use[0], structure.lift.transpose() * job.vectors.on(structure.given, use[1]));
        }
        if (const Names& use = options.unbalance; !use.empty()) {
            const Eigen::VectorXd along = structure.weights(use[1]);
            model_ = model_.with_unbalance("unbalance", number_in(use[0], "--unbalance"), along,
                                           use.size() > 2 ? structure.weights(use[2])
                                                          : Eigen::VectorXd(0 * along));
            driven_.add("unbalance");
        }
        const Sparse hysteresis =
            structure.matrices.structural +
            options.loss_factor * symmetric_part(structure.matrices.stiffness);
        if (structure.matrices.structural.nonZeros() > 0) {
            model_ = model_.with_structural_damping(hysteresis);
        } else if (options.loss_factor > 0) {
            model_ = model_.with_structural_damping(options.loss_factor);
        }
        if (const auto [alpha, beta] = rayleigh_factors(options); alpha > 0 || beta > 0) {
            model_ = model_.with_rayleigh_damping(alpha, beta);
        }
    }

    /// The model's name for an input of the command line.
    std::string input(const std::string& word) {
        const std::string stem = word.substr(0, word.find_last_not_of('\'') + 1);
        if (stem == "base" && !job_->structure.given.has(stem)) {
            add_base();
        }
        if (driven_.has(stem) || driven_.has(word)) {
            return word;
        }
        return add_load("force on " + word, job_->structure.weights(word));
    }

    std::string add_load(const std::string& name, const Eigen::VectorXd& pattern) {
        if (!patterns_.emplace(name, pattern).second) {
            return name;
        }
        model_ = model_.with_load(name, pattern);
        driven_.add(name);
        return name;
    }

    /// The forces of an input that acts as a load, in coordinates that are relative to the base.
    std::optional<Eigen::VectorXd> pattern_of(const std::string& input) const {
        if (input == "base''" && has_base_) {
            return -job_->structure.base.momenta;
        }
        return patterns_.contains(input) ? std::optional(patterns_.at(input)) : std::nullopt;
    }

    /// With the outputs, the truncation and the modal damping.
    routh::VibrationModel model() {
        add_outputs();
        const Options& options = job_->options;
        const bool is_modal = !options.modal_ratios.empty();
        routh::VibrationModel model = model_;
        if (options.truncate || (is_modal && model.is_sparse())) {
            const Model& held = job_->model;
            const Eigen::Index count =
                std::min<Eigen::Index>(options.truncate.value_or(held.mode_count()),
                                       held.dense ? held.dense->size() : held.massive_count());
            if (!options.truncate) {
                note("Modal damping of a sparse system keeps the lowest " + std::to_string(count) +
                     " modes; give another number by --truncate.");
            }
            const Progress progress("finding the modes");
            model = routh::truncate_modes(model, count);
        }
        return is_modal ? model.with_modal_damping(
                              modal_ratios(options, std::ssize(options.modal_ratios)))
                        : model;
    }

    /// The outputs, as the model and as the user call them.
    Names outputs;
    Names labels;

private:
    /// K without what --rigid has taken out of the condensed system's.
    static Eigen::MatrixXd declared_stiffness(const routh::Projection<double>& condensed,
                                              const Sparse& stiffness) {
        const Eigen::MatrixXd& basis = condensed.basis();
        Eigen::MatrixXd nearest(basis.cols(), basis.rows());
        for (Eigen::Index i = 0; i < basis.rows(); ++i) {
            const Eigen::VectorXd unit = Eigen::VectorXd::Unit(basis.rows(), i);
            nearest.col(i) = condensed.project(routh::State<double>{unit, unit}).q;
        }
        const Eigen::MatrixXd taken =
            basis.transpose() * (stiffness * basis) - condensed.system().stiffness();
        const Eigen::MatrixXd change = nearest.transpose() * taken * nearest;
        return Eigen::MatrixXd(stiffness) - (change + change.transpose()) / 2;
    }

    static routh::VibrationModel bare(const Job& job, Form form, double speed) {
        const Matrices all = spinning(job.structure.matrices, speed);
        const Options& options = job.options;
        const bool may_be_dense = form == Form::dense || !options.modal_ratios.empty() ||
                                  (!all.is_symmetric && all.size() <= 40);
        const bool is_small = job.model.matrices.size() <=
                              (all.is_symmetric ? Model::most_dense : Model::most_unsymmetric);
        if (options.rigid && !options.supports.empty()) {
            note("With --support, --rigid acts on the report alone.");
        }
        const bool has_rigid = options.rigid && options.supports.empty();
        const Eigen::Index rigid = options.rigid.value_or(0);
        if (may_be_dense && is_small && all.is_symmetric && !has_rigid) {
            return {Eigen::MatrixXd(all.mass),
                    Eigen::MatrixXd(all.stiffness),
                    {Eigen::MatrixXd(all.damping), all.force, all.names.all()}};
        }
        if (may_be_dense && all.is_symmetric && job.model.condensed &&
            job.model.dense->size() < all.size()) {
            return {Eigen::MatrixXd(all.mass),
                    declared_stiffness(*job.model.condensed, all.stiffness),
                    {Eigen::MatrixXd(all.damping), all.force, all.names.all()}};
        }
        const bool is_massive = job.model.dense &&
                                job.model.dense->size() == job.model.matrices.size() &&
                                (all.mass.diagonal().array() > 0).all();
        if (may_be_dense && is_small && is_massive) {
            const routh::LinearLagrangian<double> dense = all.dense_system();
            return routh::VibrationModel(has_rigid ? routh::with_rigid_modes(dense, rigid) : dense);
        }
        return routh::VibrationModel(has_rigid ? routh::with_rigid_modes(all.system(), rigid)
                                               : all.system());
    }

    void add_base() {
        if (std::exchange(has_base_, true)) {
            return;
        }
        const Structure& structure = job_->structure;
        if (!job_->options.supports.empty()) {
            throw routh::Error("with --support, drive each support by its name, as --record \"" +
                               driven_[0] + "''\" FILE; or fix them to the base by --hold");
        }
        if (!structure.has_direction) {
            note(all_move_with_base);
        }
        const Base& base = structure.base;
        const Eigen::VectorXd coupling = base.momenta - structure.matrices.mass * base.own;
        model_ = model_.with_base("base", base.own, coupling);
        const double rest = base.mass - base.own.dot(base.momenta + coupling);
        carried_mass_ = std::abs(rest) > 1e-12 * base.mass ? rest : 0;
        driven_.add("base");
    }

    /// A coordinate that is tied, held or reduced away is a sum of those that are left.
    void append(const Term& term, std::vector<routh::OutputTerm>& sum) {
        const Structure& structure = job_->structure;
        const NameList& own = structure.matrices.names;
        const std::string stem = stem_of(term.name);
        if (stem == "base" && !structure.given.has(stem)) {
            add_base();
        }
        const bool is_plain = stem == term.name;
        const bool is_relative =
            is_plain ? job_->options.is_relative : term.name.ends_with(".relative");
        const bool is_given = structure.given.has(stem) && (is_plain || is_relative);
        if (!is_given && !driven_.has(stem) && !own.has(stem)) {
            structure.given.place_of(term.name); // throws
        }
        const std::string ending = is_relative ? ".relative" : "";
        if (term.name == "base.reaction" && has_base_ && carried_mass_ != 0) {
            sum.push_back({"base''" + term.primes, term.factor * carried_mass_});
        }
        if (!is_given || own.has(stem)) {
            sum.push_back({(is_given ? stem + ending : term.name) + term.primes, term.factor});
            return;
        }
        const Eigen::VectorXd weights = structure.weights(stem);
        for (Eigen::Index j = 0; j < own.size(); ++j) {
            if (weights[j] != 0 || j == 0) {
                sum.push_back({own[j] + ending + term.primes, term.factor * weights[j]});
            }
        }
        const double rest =
            structure.base.given[structure.given.place_of(stem)] - weights.dot(structure.base.own);
        if (has_base_ && !is_relative && rest != 0) {
            sum.push_back({"base" + term.primes, term.factor * rest});
        }
    }

    std::string stem_of(const std::string& name) const {
        const bool has_ending = name.ends_with(".relative") || name.ends_with(".reaction");
        return has_ending && !job_->structure.given.has(name) ? name.substr(0, name.rfind('.'))
                                                              : name;
    }

    void add_output(const std::string& word) {
        const Structure& structure = job_->structure;
        const auto is_known = [&](const std::string& name) {
            return structure.given.has(stem_of(name)) || structure.is_own(stem_of(name)) ||
                   driven_.has(stem_of(name)) || stem_of(name) == "base";
        };
        const std::size_t sign = is_known(word) ? std::string::npos : word.find('=');
        const std::string& quantity = job_->options.quantity;
        const std::string primes(
            quantity.starts_with("accel") ? 2 : static_cast<std::size_t>(quantity.ends_with("ity")),
            '\'');
        std::vector<routh::OutputTerm> sum;
        for (Term term : Sum(word.substr(sign + 1), is_known).terms()) {
            term.primes += primes;
            append(term, sum);
        }
        labels.push_back(word.substr(0, sign) + primes);
        if (sum.size() == 1 && sum[0].factor == 1) {
            outputs.push_back(sum[0].name);
        } else {
            outputs.push_back("output " + std::to_string(labels.size()) + " (" + labels.back() +
                              ')');
            model_ = model_.with_output(outputs.back(), sum);
        }
    }

    void add_outputs() {
        const NameList& given = job_->structure.given;
        const Names& words = job_->options.outputs;
        if (words.empty() && given.size() > Model::most_dense) {
            throw routh::Error(
                "there are too many coordinates to write them all; name some by --output");
        }
        for (const std::string& word : words.empty() ? given.all() : words) {
            const Names found = given.matching(word);
            for (const std::string& one : found.empty() ? Names{word} : found) {
                add_output(one);
            }
        }
    }

    const Job* job_;
    routh::VibrationModel model_;
    /// The supports, the base and the loads.
    NameList driven_;
    std::map<std::string, Eigen::VectorXd> patterns_;
    bool has_base_ = false;
    /// What moves with the base and is not in the model: held mass, and that of modes left out.
    double carried_mass_ = 0;
};

} // namespace linear_mechanism
