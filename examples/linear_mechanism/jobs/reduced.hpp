#pragma once

// --reduce and --reduced: a small model in a folder of CSV files.

#include "../job.hpp"

#include <routh/io/read_matrix.hpp>

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace linear_mechanism {

/// The matrices, f, the base's motion on the model's own coordinates with the whole mass, and then
/// the given coordinates: a row for each of its own, and a last one for the base's motion.
inline Names reduced_files(const std::string& folder) {
    Names files;
    for (const char* name : {"mass", "stiffness", "damping", "gyroscopic", "structural_damping",
                             "force", "base", "basis"}) {
        files.push_back((std::filesystem::path(folder) / name).string() + ".csv");
    }
    return files;
}

inline routh::Projection<double> projection_of(const Job& job) {
    const Options& options = job.options;
    const Model& model = job.model;
    const Progress progress("reducing");
    if (!options.boundary.empty()) {
        std::vector<Eigen::Index> boundary;
        for (const std::string& name : model.matrices.names.expanded(options.boundary)) {
            boundary.push_back(model.matrices.names.place_of(name));
        }
        const Eigen::Index inner =
            std::max<Eigen::Index>(model.massive_count() - std::ssize(boundary), 0);
        return routh::craig_bampton(*model.sparse, boundary,
                                    std::min<Eigen::Index>(options.mode_count(), inner));
    }
    // The static response stays exact for the force, the base and the named loads.
    std::vector<Eigen::VectorXd> patterns{model.matrices.force};
    if (job.structure.has_direction) {
        patterns.push_back(job.structure.base.momenta);
    }
    for (const Names& use : options.loads) {
        patterns.emplace_back(job.structure.lift.transpose() *
                              job.vectors.on(job.structure.given, use[1]));
    }
    std::erase_if(patterns, [](const Eigen::VectorXd& pattern) { return pattern.isZero(0); });
    Eigen::MatrixXd loads(model.matrices.size(), patterns.size());
    for (Eigen::Index j = 0; const Eigen::VectorXd& pattern : patterns) {
        loads.col(j++) = pattern;
    }
    return routh::truncate_modes(*model.sparse, model.mode_count(), loads);
}

inline void reduce(const Job& job, Findings& found) {
    const Structure& structure = job.structure;
    if (job.options.speed) {
        throw routh::Error(
            "a reduced model keeps G at 1 rad/s; give --speed with --reduced instead");
    }
    const routh::Projection<double> projection = projection_of(job);
    const routh::LinearLagrangian<double> system =
        with_modal_damping(projection.system(), job.options);
    const Eigen::MatrixXd& basis = projection.basis();
    const auto projected = [&](const Sparse& matrix, double mirror) {
        const Eigen::MatrixXd product = basis.transpose() * (matrix * basis);
        return Eigen::MatrixXd((product + mirror * product.transpose()) / 2);
    };
    const Names& names = system.names();
    const Names files = reduced_files(job.options.reduce);
    auto file = files.begin();
    for (const Eigen::MatrixXd& matrix : std::vector<Eigen::MatrixXd>{
             system.mass(), system.stiffness() + system.circulatory(),
             system.damping() + system.gyroscopic(), projected(structure.matrices.gyroscopic, -1),
             projected(structure.matrices.structural, 1) +
                 job.options.loss_factor * system.stiffness()}) {
        found.files.emplace_back(*file++, table_of("coordinate", names, names, matrix));
    }
    found.files.emplace_back(*file++, table_of("coordinate", names, {"force"}, system.force()));

    // The base's motion by its nearest in the model: M⁻¹ times its momenta, through the modes.
    const Eigen::MatrixXd shapes =
        routh::normal_modes(routh::LinearLagrangian<double>(system.mass(), system.stiffness()))
            .shapes();
    const Eigen::VectorXd own =
        shapes * (shapes.transpose() * (basis.transpose() * structure.base.momenta));
    found.files.emplace_back(*file++, table_of("coordinate", names, {"base"}, own));
    found.files.back().second.rows.push_back({"whole_mass", structure.base.mass});
    Eigen::MatrixXd rows(basis.cols() + 1, structure.given.size());
    rows << (structure.lift * basis).transpose(), structure.base.given.transpose();
    Names labels = names;
    labels.emplace_back("base");
    found.files.emplace_back(*file, table_of("coordinate", labels, structure.given.all(), rows));
}

inline Structure read_reduced(const Options& options, Vectors& vectors) {
    const Names files = reduced_files(options.reduced);
    const routh::MatrixSet<Sparse> set = matrices_in({files.begin(), files.begin() + 5}, options);
    const auto [rows, given] = routh::read_named_matrix<Sparse>(files[7]);
    const Eigen::Index size = set.mass.rows();
    if (rows.rows() != size + 1 || std::ssize(given) != rows.cols() ||
        std::ssize(set.names) != size) {
        throw routh::Error(files[7] + " does not go with " + files[0] +
                           "; write the model again by --reduce");
    }
    const NameList names(set.names);
    Structure structure{
        {set.mass, set.others[0], set.stiffness, set.others[1], set.others[2],
         vectors.on(names, files[5]), names,
         skew_part(set.stiffness).nonZeros() + skew_part(set.others[0]).nonZeros() == 0},
        NameList(given),
        rows.topRows(size).transpose()};
    if (!options.force.empty()) {
        structure.matrices.force =
            structure.lift.transpose() * vectors.on(structure.given, options.force);
    }
    Base& base = structure.base;
    base.given = Eigen::MatrixXd(rows.bottomRows(1)).transpose();
    NameList entries = names;
    entries.add("whole_mass");
    const Eigen::VectorXd motion = vectors.on(entries, files[6]);
    base.own = motion.head(size);
    base.momenta = set.mass * base.own;
    base.mass = motion[motion.size() - 1];
    structure.has_direction = true;
    return structure;
}

} // namespace linear_mechanism
