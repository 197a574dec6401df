#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/lazy.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/linear/assembly.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/linear/detail/reduction/constraint_split.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/linear/projection.hpp>

#include <Eigen/Core>

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// What a `VibrationModel` is made from. A sparse system lies behind functions, so that nothing here
// needs Eigen's sparse module.

namespace routh::detail {

using EntryVisitor = std::function<void(Index row, Index column, double value)>;

/// Shows a visitor the nonzeros of a matrix. Those at one place add up, and an empty view has none.
using MatrixView = std::function<void(const EntryVisitor&)>;

/// Solves (K + N + i H − ω² M + i ω (C + G)) X = loads, for an ω in rad/s that is not 0 unless H
/// is.
using HarmonicSolve = std::function<Eigen::MatrixXcd(double rate, const Eigen::MatrixXd& loads)>;

/// The forces on a system: a constant one, and those that vary in time.
struct OwnLoads {
    Eigen::VectorXd force;
    std::vector<Forcing<double>> forcings;
    std::vector<double> breakpoints;
};

/// The verbs of a `SparseLagrangian`, as the sparse layer supplies them.
struct SparseVerbs {
    using Observer = std::function<void(const State<double>&, double)>;

    /// The `SparseLagrangian` itself, under some loads.
    std::function<std::shared_ptr<const void>(const OwnLoads&)> loaded;
    /// The solver for a structural damping H, and if it is synchronous, for ω G in place of G.
    std::function<HarmonicSolve(const MatrixView&, bool is_synchronous)> harmonics;
    std::function<NormalModes<double>(Index count)> modes;
    std::function<Eigen::MatrixXd()> rigid_shapes;
    std::function<Projection<double>(Index count, const Eigen::MatrixXd& loads)> truncated;
    /// Takes one step for each interval of the grid.
    std::function<void(const OwnLoads&, const State<double>&, const TimeGrid<double>&,
                       const Observer&)>
        run;
};

/// M x'' + (C + G) x' + (K + N) x = loads, in all coordinates, those of the supports included.
struct WholeSystem {
    MatrixView mass;
    MatrixView damping;
    MatrixView gyroscopic;
    MatrixView stiffness;
    MatrixView circulatory;
    OwnLoads loads;
    std::vector<std::string> names;
    InputMap<double> input_map;
    Rigidity<double> rigidity;
    /// Set for a sparse system: its verbs with all but some coordinates held, and with the further
    /// damping α M + β K.
    std::function<SparseVerbs(const std::vector<Index>& free, double alpha, double beta)> hold;
    /// The coordinates in the order of their names.
    Lazy<std::vector<Index>> by_name;
};

struct ModelData;

/// The model of a system whose mass may be singular, with the named and hysteretic `parts`.
ROUTH_ENGINE
std::shared_ptr<const ModelData> dense_model(const Unconstrained<double>& terms,
                                             const std::vector<ListedPart<double>>& parts);

ROUTH_ENGINE
std::shared_ptr<const ModelData> model_of(std::shared_ptr<const WholeSystem> whole);

/// The system with its supports held.
ROUTH_ENGINE
LinearLagrangian<double> held_dense_system(const ModelData& model);

/// The same for a sparse model, as a `SparseLagrangian`.
ROUTH_ENGINE
std::shared_ptr<const void> held_sparse_system(const ModelData& model);

/// Specialised for each kind of system that a model can be made from and give back.
template <class System>
struct ModelSource {};

template <DenseLinear System>
requires std::same_as<typename System::Scalar, double>
struct ModelSource<System> {
    static std::shared_ptr<const ModelData> model(const System& system) {
        return dense_model(AssemblyAccess::terms(system), {});
    }

    static auto
    system(const ModelData& model) requires std::same_as<System, LinearLagrangian<double>> {
        return held_dense_system(model);
    }
};

/// Shows a visitor the nonzeros of a plain dense or sparse matrix.
template <class Matrix>
void visit_entries(const Matrix& matrix, const EntryVisitor& visit) {
    for (Index j = 0; j < matrix.outerSize(); ++j) {
        for (Eigen::InnerIterator<Matrix> entry(matrix, j); entry; ++entry) {
            if (entry.value() != 0) {
                visit(entry.row(), entry.col(), entry.value());
            }
        }
    }
}

/// A view that owns a copy of a matrix, which stays sparse if it is so.
template <class Derived>
MatrixView view_of(const Eigen::EigenBase<Derived>& given) {
    const auto owning = [](auto plain) -> MatrixView {
        return [matrix = std::make_shared<decltype(plain)>(std::move(plain))](
                   const EntryVisitor& visit) { visit_entries(*matrix, visit); };
    };
    if constexpr (requires { given.derived().toDense(); }) {
        return owning(typename Derived::PlainObject(given.derived()));
    } else {
        return owning(Eigen::MatrixXd(evaluated<double>(given)));
    }
}

} // namespace routh::detail
