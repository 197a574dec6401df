#pragma once

// Makes one structure of the files: checks each part, and joins, ties and holds them.

#include "input.hpp"
#include "structure.hpp"

#include <routh/vibration/joining.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace linear_mechanism {

/// Says so if it has. Exporters often store one triangle, which must not pass for that.
inline bool has_skew_part(const Sparse& matrix, const std::string& name, const char* meaning) {
    const Sparse skew = matrix - Sparse(matrix.transpose());
    const Eigen::VectorXd scales = matrix.diagonal().cwiseAbs().cwiseSqrt();
    for (Eigen::Index j = 0; j < skew.cols(); ++j) {
        for (Sparse::InnerIterator entry(skew, j); entry; ++entry) {
            if (std::abs(entry.value()) <= 1e-12 * scales[entry.row()] * scales[j]) {
                continue;
            }
            if (matrix.rows() > 2 &&
                (Sparse(matrix.triangularView<Eigen::StrictlyLower>()).nonZeros() == 0 ||
                 Sparse(matrix.triangularView<Eigen::StrictlyUpper>()).nonZeros() == 0)) {
                throw routh::Error("the " + name +
                                   " has only one triangle; give both, or mark "
                                   "a Matrix Market file as symmetric");
            }
            note("The " + name + " is unsymmetric, first in row " +
                 std::to_string(entry.row() + 1) + " and column " + std::to_string(j + 1) +
                 "; its skew part counts as " + meaning + '.');
            return true;
        }
    }
    return false;
}

class Parts {
public:
    Parts(const Options& options, Vectors& vectors) : options_(&options), vectors_(&vectors) {
        add({options.mass, options.stiffness, options.damping, options.gyroscopic,
             options.structural});
        for (Names files : options.parts) {
            files.resize(5);
            add(files);
        }
    }

    Structure structure() {
        Structure whole;
        if (parts_.size() == 1 && options_->ties.empty() && options_->held.empty() &&
            fixed_.empty()) {
            whole = {parts_[0], parts_[0].names, Sparse(parts_[0].size(), parts_[0].size())};
            whole.lift.setIdentity();
            spreads_ = {whole.lift};
        } else {
            connect(whole);
        }
        whole.matrices.force = whole.lift.transpose() * vectors_->on(whole.given, options_->force);
        whole.has_direction = !options_->base.empty();
        Base& base = whole.base;
        base.given = vectors_->on(whole.given, whole.has_direction ? options_->base : "*=1");
        base.own = whole.own_part(base.given);
        Eigen::VectorXd momenta = 0 * base.given;
        for (std::size_t k = 0; k < parts_.size(); ++k) {
            momenta += spreads_[k].transpose() * (parts_[k].mass * (spreads_[k] * base.given));
        }
        base.momenta = whole.lift.transpose() * momenta;
        base.mass = momenta.dot(base.given);
        return whole;
    }

private:
    using Entries = std::vector<Eigen::Triplet<double>>;
    using Joined = routh::Joined<routh::SparseLagrangian>;

    /// Of the first part: the user's, or else those of any file.
    Names chosen_names(Names found, Eigen::Index size) const {
        if (!options_->names.empty()) {
            if (std::ssize(options_->names) != size) {
                throw routh::Error("--names needs one for each of the " + std::to_string(size) +
                                   " coordinates");
            }
            return options_->names;
        }
        for (const std::string& file : {options_->force, options_->start}) {
            found = found.empty() ? vectors_->names_in(file, size) : found;
        }
        return found;
    }

    void add(const Names& files) {
        routh::MatrixSet<Sparse> set = matrices_in(files, *options_);
        const Eigen::Index size = set.mass.rows();
        Names names = parts_.empty() ? chosen_names(set.names, size) : set.names;
        while (std::ssize(names) < size) {
            names.push_back("q" + std::to_string(names.size()));
        }
        const bool is_circulatory = has_skew_part(set.stiffness, "stiffness", "circulatory");
        const bool is_gyroscopic = has_skew_part(set.others[0], "damping", "gyroscopic");
        const Sparse& spin = set.others[1];
        if (symmetric_part(spin).norm() > 1e-12 * spin.norm()) {
            throw routh::Error(files[3] +
                               " is not skew; give both triangles of G, with opposite signs");
        }
        const Matrices& part = parts_.emplace_back(Matrices{
            set.mass, set.others[0], set.stiffness, skew_part(spin), set.others[2],
            Eigen::VectorXd::Zero(size), NameList(names), !is_circulatory && !is_gyroscopic});
        if (part.names.size() < size) {
            throw routh::Error("two coordinates have one name; give each a name of its own");
        }
        for (const Eigen::Index i : set.held) {
            fixed_.push_back(part.names[i]);
        }
        if (!set.held.empty()) {
            note(files[1] + " marks " + std::to_string(set.held.size()) +
                 " of the coordinates as fixed, by 1e36; those are held.");
        }
    }

    Joined joined() const {
        std::vector<routh::SparseLagrangian> systems;
        NameList all;
        for (const Matrices& part : parts_) {
            systems.push_back(part.system());
            for (const std::string& name : part.names.all()) {
                all.add(name);
            }
        }
        routh::JoinOptions how{.at = all.expanded(options_->junctions),
                               .held = all.expanded(options_->held)};
        how.held.insert(how.held.end(), fixed_.begin(), fixed_.end());
        for (const Names& use : options_->ties) {
            how.ties.push_back({use[0], use[1], use.size() > 2 ? number_in(use[2], "--tie") : 1});
        }
        return routh::join(systems, how);
    }

    /// Each coordinate of a part is a multiple of one of the whole's, or is held. So the lift of
    /// the vectors (1, 1, …) and (0, 1, …) tells which multiple, and of which.
    static Eigen::MatrixXd probe(const Joined& joined, std::size_t part) {
        const Eigen::Index size = joined.system().size();
        Eigen::MatrixXd probes = Eigen::MatrixXd::Ones(size, 2);
        probes.col(1).setLinSpaced(0, static_cast<double>(size - 1));
        return joined.lift(probes, part);
    }

    /// A name that several parts have, and that is not joined, is given with its part's.
    std::string given_name(const std::vector<Eigen::MatrixXd>& probes, std::size_t part,
                           Eigen::Index i) const {
        const std::string& name = parts_[part].names[i];
        for (std::size_t k = 0; k < parts_.size(); ++k) {
            if (parts_[k].names.has(name) &&
                probes[k].row(parts_[k].names.place_of(name)) != probes[part].row(i)) {
                return "part" + std::to_string(part) + '.' + name;
            }
        }
        return name;
    }

    static Sparse from_entries(Eigen::Index rows, Eigen::Index columns, const Entries& entries) {
        Sparse matrix(rows, columns);
        matrix.setFromTriplets(entries.begin(), entries.end());
        return matrix;
    }

    void connect(Structure& whole) {
        const Joined joined = this->joined();
        Matrices& matrices = whole.matrices;
        matrices.take(joined.system());
        std::vector<Eigen::MatrixXd> probes;
        for (std::size_t k = 0; k < parts_.size(); ++k) {
            probes.push_back(probe(joined, k));
            matrices.is_symmetric = matrices.is_symmetric && parts_[k].is_symmetric;
        }
        Entries lift;
        std::vector<Entries> spreads(parts_.size());
        for (std::size_t k = 0; k < parts_.size(); ++k) {
            for (int i = 0; i < parts_[k].size(); ++i) {
                const Eigen::Index count = whole.given.size();
                const auto place = static_cast<int>(whole.given.add(given_name(probes, k, i)));
                spreads[k].emplace_back(i, place, 1);
                if (const double factor = probes[k](i, 0); place == count && factor != 0) {
                    lift.emplace_back(
                        place, static_cast<int>(std::lround(probes[k](i, 1) / factor)), factor);
                }
            }
        }
        whole.lift = from_entries(whole.given.size(), matrices.size(), lift);
        for (std::size_t k = 0; k < parts_.size(); ++k) {
            spreads_.push_back(from_entries(parts_[k].size(), whole.given.size(), spreads[k]));
        }
        // Only the first part has these.
        const Matrices first = parts_[0].projected(spreads_[0] * whole.lift, {});
        matrices.gyroscopic = skew_part(first.gyroscopic);
        matrices.structural = first.structural;
    }

    const Options* options_;
    Vectors* vectors_;
    std::vector<Matrices> parts_;
    /// For each part, the matrix that picks its coordinates from the given ones.
    std::vector<Sparse> spreads_;
    /// The coordinates that Abaqus has marked.
    Names fixed_;
};

} // namespace linear_mechanism
