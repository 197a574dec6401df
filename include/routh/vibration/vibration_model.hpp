#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/assembly.hpp>
#include <routh/linear/condensation.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/vibration/detail/model/whole_system.hpp>

#include <Eigen/Core>

#include <complex>
#include <concepts>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

struct ModelAccess;

} // namespace detail

/// factor · the output of that name.
struct OutputTerm {
    std::string name;
    double factor = 1;
};

/// A dense or sparse linear system with supports that move, and with inputs and outputs by name:
///
///     M q'' + (C + G) q' + (K + N + i H) q = loads,  where the supports prescribe some of q.
///
/// | name           | as an input             | as an output                               |
/// |----------------|-------------------------|--------------------------------------------|
/// | a coordinate's | a unit force on it      | its absolute displacement                  |
/// | a support's    | its displacement        | the same                                   |
/// | a load's       | its factor              | the same                                   |
/// | a part's       |                         | its force, positive in tension             |
/// | `s.reaction`   |                         | the force of the support s on the system   |
/// | `x.relative`   |                         | x, less what the supports move it at rest  |
///
/// Each prime after the name of an output or a support is a time derivative, as in "x''".
///
/// A coordinate with Abaqus's marker 1e36 on the diagonal of K is held, and moves with any base.
///
/// It is an immutable value of `double`, cheap to copy and safe to share between threads. M may be
/// singular. Each vector has an entry for each of `names()`. A `with_…` throws `Error` if a size is
/// wrong, a number is not finite, or a new name is empty or taken.
class VibrationModel {
public:
    /// From parts, with their names and their structural damping.
    template <int N>
    explicit VibrationModel(const Assembly<double, N>& parts)
        : data_(detail::dense_model(detail::AssemblyAccess::terms_without_hysteresis(parts),
                                    detail::AssemblyAccess::listed(parts))) {}

    /// From a `LinearLagrangian` or a `SparseLagrangian`, with its forces.
    template <class System>
    requires requires(const System& given) { detail::ModelSource<System>::model(given); }
    explicit VibrationModel(const System& system)
        : data_(detail::ModelSource<System>::model(system)) {}

    /// From dense matrices, as `condense` takes them. Throws as that does for a wrong argument, and
    /// `Error` if there is a `rigid_count`.
    template <class Mass, class Stiffness>
    VibrationModel(const Eigen::EigenBase<Mass>& mass, const Eigen::EigenBase<Stiffness>& stiffness,
                   const FurtherTerms<double>& terms = {})
        : data_(detail::dense_model(detail::checked_terms(mass, stiffness, terms), {})) {
        if (terms.rigid_count) {
            detail::fail("a VibrationModel takes no rigid_count; make it from the system that "
                         "condense or with_rigid_modes gives");
        }
    }

    // There is no move, so that no model is ever left empty.
    VibrationModel(const VibrationModel&) = default;
    VibrationModel& operator=(const VibrationModel&) = default;
    ~VibrationModel() = default;

    /// A copy in which the motion of a coordinate is prescribed. It is held unless it is driven.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_support(const std::string& coordinate) const;

    /// The same for several coordinates that move as one, by `shape` times the support's
    /// displacement. Those at which the shape is 0 stay free.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_support(const std::string& name,
                                              const Eigen::VectorXd& shape) const;

    /// A copy on a rigid base that is not among the coordinates, and moves each by `direction`
    /// times its own displacement u. Springs and dampers feel only the motion relative to it, on
    /// which the load is −(M direction + coupling) u''. The `coupling` is that of `base_excited`.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_base(const std::string& name,
                                           const Eigen::VectorXd& direction,
                                           const Eigen::VectorXd& coupling = {}) const;

    /// A copy with an input that applies the force `pattern`. A complex pattern has phases: under
    /// the input e^(iωt) the force is Re(pattern e^(iωt)).
    template <class Derived>
    [[nodiscard]] VibrationModel with_load(const std::string& name,
                                           const Eigen::EigenBase<Derived>& pattern) const {
        using detail::checked_vector;
        if constexpr (std::same_as<typename Derived::Scalar, std::complex<double>>) {
            return with_pattern(
                name, 0,
                checked_vector<double, Eigen::Dynamic>("pattern", pattern.derived().real(), size()),
                checked_vector<double, Eigen::Dynamic>("pattern", pattern.derived().imag(),
                                                       size()));
        } else {
            return with_pattern(
                name, 0, checked_vector<double, Eigen::Dynamic>("pattern", pattern, size()), {});
        }
    }

    /// A copy with an input that applies m e ω² (cos ωt · along + sin ωt · across), the force of an
    /// `unbalance` m e, in kg m, that turns at ω. Without `across` it is a reciprocating mass's.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_unbalance(const std::string& name, double unbalance,
                                                const Eigen::VectorXd& along,
                                                const Eigen::VectorXd& across = {}) const;

    /// A copy with the output weights · q.
    template <class Derived>
    [[nodiscard]] VibrationModel with_output(const std::string& name,
                                             const Eigen::EigenBase<Derived>& weights) const {
        return with_weights(
            name, detail::checked_vector<double, Eigen::Dynamic>("weights", weights, size()));
    }

    /// A copy with a sum of other outputs, such as `{{"left''", 0.5}, {"right''", 0.5}}`.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_output(const std::string& name,
                                             const std::vector<OutputTerm>& terms) const;

    /// A copy with H = loss_factor · K in place of the present structural damping; 0 leaves none.
    /// It has a meaning only in frequency, and the verbs of time refuse it.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_structural_damping(double loss_factor) const;

    /// The same with any symmetric H, dense or sparse. The named springs then count as elastic.
    template <class Derived>
    [[nodiscard]] VibrationModel
    with_structural_damping(const Eigen::EigenBase<Derived>& matrix) const {
        return with_hysteresis(detail::view_of(matrix), matrix.rows(), matrix.cols());
    }

    /// A copy with the damping α M + β K, beside C, of the motion relative to the supports. α is in
    /// 1/s and β in s, and neither is negative.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_rayleigh_damping(double alpha, double beta) const;

    /// A copy with damping, beside C, that gives each mode of the held system its own ratio ζ, from
    /// the lowest up. Further modes take the last. Each is a fraction from 0 to 1, as 0.05 is for 5
    /// %. Throws `Error` if one is not, or for a sparse model.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_modal_damping(const Eigen::VectorXd& ratios) const;

    /// The same with one ratio for all.
    ROUTH_ENGINE
    [[nodiscard]] VibrationModel with_modal_damping(double ratio) const;

    /// The number of coordinates, with those of the supports.
    ROUTH_ENGINE
    Eigen::Index size() const;
    /// Their names.
    ROUTH_ENGINE
    const std::vector<std::string>& names() const;
    /// The names of the supports and bases, and then of the loads.
    ROUTH_ENGINE
    std::vector<std::string> input_names() const;
    /// The names of the parts, and then those given to `with_output`.
    ROUTH_ENGINE
    std::vector<std::string> output_names() const;
    /// Whether it is solved by sparse matrices.
    ROUTH_ENGINE
    bool is_sparse() const;

    /// The system with its supports held, for `normal_modes`, `poles` and the other verbs. A dense
    /// one is without its massless coordinates, and throws as `condense` does. A sparse model gives
    /// `system<SparseLagrangian>()`. Throws `Error` if there is structural damping.
    template <class System = LinearLagrangian<double>>
    requires requires(const detail::ModelData& data) { detail::ModelSource<System>::system(data); }
    System system() const { return detail::ModelSource<System>::system(*data_); }

private:
    friend struct detail::ModelAccess;

    explicit VibrationModel(std::shared_ptr<const detail::ModelData> data)
        : data_(std::move(data)) {}

    /// With the load (real + i imaginary) w^(order), for an input w.
    ROUTH_ENGINE
    VibrationModel with_pattern(const std::string& name, int order, const Eigen::VectorXd& real,
                                const Eigen::VectorXd& imaginary) const;
    ROUTH_ENGINE
    VibrationModel with_weights(const std::string& name, const Eigen::VectorXd& weights) const;
    ROUTH_ENGINE
    VibrationModel with_hysteresis(const detail::MatrixView& matrix, Eigen::Index rows,
                                   Eigen::Index columns) const;

    std::shared_ptr<const detail::ModelData> data_;
};

namespace detail {

struct ModelAccess {
    static const ModelData& data(const VibrationModel& model) { return *model.data_; }

    static VibrationModel adopt(std::shared_ptr<const ModelData> data) {
        return VibrationModel(std::move(data));
    }
};

/// A truncated model with the local shapes of some inputs, and if `with_own`, of the system's own
/// forces. Any other model has them already.
ROUTH_ENGINE
VibrationModel with_local_shapes(const VibrationModel& model,
                                 const std::vector<std::string>& inputs, bool with_own = false);

} // namespace detail

/// A dense model with the same names, in the lowest `count` modes of the held system and a static
/// correction for each support, each named load and the system's own forces. Any load keeps its
/// local deflection of the massless coordinates. Throws as `truncate_modes` of `system()` does, and
/// `Error` if a sparse model's shapes cannot hold that of a massless combination of coordinates.
ROUTH_ENGINE
VibrationModel truncate_modes(const VibrationModel& model, Eigen::Index count);

/// All coordinates at rest under the constant force, with the supports at 0. Of a free structure it
/// is any such position. Throws `Error` if the force pushes where nothing pushes back.
ROUTH_ENGINE
Eigen::VectorXd equilibrium(const VibrationModel& model);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/model/vibration_model.ipp>
#endif

#include <routh/detail/epilogue.hpp>
