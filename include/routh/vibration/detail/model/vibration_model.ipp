#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/damping_ratio.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/local_shapes.hpp>
#include <routh/vibration/detail/model/model_data.hpp>
#include <routh/vibration/detail/model/port_names.hpp>
#include <routh/vibration/detail/model/support_motion.hpp>
#include <routh/vibration/detail/model/truncated_model.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

ROUTH_ENGINE
std::shared_ptr<const ModelData> model_of(std::shared_ptr<const WholeSystem> whole) {
    return std::make_shared<ModelData>(
        ModelData{.whole = std::move(whole), .cache = std::make_shared<ModelCache>()});
}

/// H = Σ hysteresis · d dᵀ.
template <class...>
MatrixView hysteresis_of(std::vector<ModelPart> parts) {
    return [parts = std::move(parts)](const EntryVisitor& visit) {
        for (const ModelPart& part : parts) {
            for (const auto& [i, left] : part.stretch) {
                for (const auto& [j, right] : part.stretch) {
                    visit(i, j, part.hysteresis * (left * right));
                }
            }
        }
    };
}

ROUTH_ENGINE
std::shared_ptr<const ModelData> dense_model(const Unconstrained<double>& terms,
                                             const std::vector<ListedPart<double>>& parts) {
    const auto view = [](const Eigen::MatrixXd& matrix) {
        if (!all_finite(matrix)) {
            fail("a sum of the parts overflows; choose other units");
        }
        return all_zero(matrix) ? MatrixView() : view_of(matrix);
    };
    auto whole = std::make_shared<WholeSystem>();
    whole->mass = view(terms.mass);
    whole->damping = view(terms.damping);
    whole->gyroscopic = view(terms.gyroscopic);
    whole->stiffness = view(terms.stiffness);
    whole->circulatory = view(terms.circulatory);
    whole->loads = {terms.force, terms.forcings, terms.breakpoints};
    whole->names = terms.names;
    whole->input_map = terms.inputs;
    whole->rigidity = terms.rigidity;

    auto model = std::make_shared<ModelData>(*model_of(std::move(whole)));
    std::vector<ModelPart> lossy;
    for (const ListedPart<double>& part : parts) {
        if (part.hysteresis != 0) {
            lossy.push_back({{}, nonzeros_of(part.along), 0, part.hysteresis});
        }
        if (part.name.empty()) {
            continue;
        }
        auto same = std::find_if(model->parts.begin(), model->parts.end(),
                                 [&](const ModelPart& other) { return other.name == part.name; });
        if (same == model->parts.end()) {
            same = model->parts.insert(same, ModelPart{part.name, nonzeros_of(part.along)});
        }
        same->stiffness += part.stiffness;
        same->hysteresis += part.hysteresis;
        same->damping += part.damping;
        same->tension += part.tension;
    }
    if (!lossy.empty()) {
        model->hysteresis = hysteresis_of(std::move(lossy));
    }
    return model;
}

ROUTH_ENGINE
LinearLagrangian<double> held_dense_system(const ModelData& model) {
    require_viscous(model, "a system");
    const HeldSystem& held = held_system(model);
    if (held.sparse) {
        fail("the model is sparse; ask for system<SparseLagrangian>(), or use truncate_modes");
    }
    OwnLoads loads = working_own_loads(model);
    Unconstrained<double> terms = held.terms;
    terms.force = std::move(loads.force);
    terms.forcings = std::move(loads.forcings);
    terms.breakpoints = std::move(loads.breakpoints);
    return second_order_system(held, std::move(terms)).system;
}

ROUTH_ENGINE
std::shared_ptr<const void> held_sparse_system(const ModelData& model) {
    require_viscous(model, "a system");
    const HeldSystem& held = held_system(model);
    if (!held.sparse) {
        fail("the model is dense; ask for system()");
    }
    return held.sparse->loaded(working_own_loads(model));
}

/// A copy whose held system is found anew.
template <class...>
std::shared_ptr<ModelData> renewed(const ModelData& model) {
    auto copy = std::make_shared<ModelData>(model);
    copy->cache = std::make_shared<ModelCache>();
    return copy;
}

ROUTH_ENGINE
VibrationModel with_local_shapes(const VibrationModel& model,
                                 const std::vector<std::string>& inputs, bool with_own) {
    auto wider = widened_truncation(ModelAccess::data(model), inputs, with_own);
    if (!wider) {
        return model;
    }
    auto copy = renewed(ModelAccess::data(model));
    copy->truncation = std::move(wider);
    return ModelAccess::adopt(std::move(copy));
}

template <class...>
Eigen::VectorXd model_vector(const ModelData& model, const char* name,
                             const Eigen::VectorXd& given) {
    return checked_vector<double, Eigen::Dynamic>(name, given, model.size());
}

template <class...>
VibrationModel supported(const ModelData& model, ModelSupport support) {
    if (model.truncation) {
        fail("the modes of a truncated model have their supports already; add ", support.name,
             " before truncate_modes");
    }
    if (!model.whole->input_map.is_identity()) {
        fail("the system holds the reactions of rolling or friction, which the motion of ",
             support.name, " would change; put that motion into the system before linearize");
    }
    if (all_zero(support.shape)) {
        fail(support.name, " moves no coordinate; give a vector that is not zero");
    }
    auto copy = renewed(model);
    copy->supports.push_back(std::move(support));
    return ModelAccess::adopt(std::move(copy));
}

/// Throws unless H is finite, and H x = Hᵀx for an x without any pattern.
template <class...>
void require_symmetric_hysteresis(const MatrixView& matrix, Index size) {
    Eigen::MatrixXd probe = zeros<double>(size, 1);
    matrix([&probe](Index i, Index j, double value) {
        require_finite("an entry of the structural damping", value);
        probe(i, 0) += i == j ? abs(value) : 0;
    });
    for (Index i = 0; i < size; ++i) {
        probe(i, 0) = (2 + sin(static_cast<double>(i))) / (probe(i, 0) > 0 ? sqrt(probe(i, 0)) : 1);
    }
    const MatrixView skew = [&matrix](const EntryVisitor& visit) {
        matrix([&visit](Index i, Index j, double value) {
            visit(i, j, value);
            visit(j, i, -value);
        });
    };
    if (!all_zero(view_times(skew, probe, tolerance::solved))) {
        fail("the structural damping is not symmetric; give both of its triangles");
    }
}

} // namespace detail

ROUTH_ENGINE
VibrationModel VibrationModel::with_support(const std::string& coordinate) const {
    Eigen::VectorXd shape = detail::zeros<double>(size());
    shape[detail::index_of_coordinate(names(), coordinate)] = 1;
    if (detail::find_named(data_->supports, coordinate) != nullptr) {
        detail::fail(coordinate, " is a support already; declare each once");
    }
    return detail::supported(*data_, {coordinate, false, shape, detail::zeros<double>(size())});
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_support(const std::string& name,
                                            const Eigen::VectorXd& shape) const {
    detail::require_new_name(*data_, name);
    return detail::supported(*data_, {name, false, detail::model_vector(*data_, "shape", shape),
                                      detail::zeros<double>(size())});
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_base(const std::string& name, const Eigen::VectorXd& direction,
                                         const Eigen::VectorXd& coupling) const {
    detail::require_new_name(*data_, name);
    return detail::supported(
        *data_, {name, true, detail::model_vector(*data_, "direction", direction),
                 coupling.size() == 0 ? detail::zeros<double>(size())
                                      : detail::model_vector(*data_, "coupling", coupling)});
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_pattern(const std::string& name, int order,
                                            const Eigen::VectorXd& real,
                                            const Eigen::VectorXd& imaginary) const {
    detail::require_new_name(*data_, name);
    auto copy = std::make_shared<detail::ModelData>(*data_);
    const detail::InputMap<double>& map = data_->whole->input_map;
    copy->loads.push_back(
        {name, order, map(real), imaginary.size() > 0 ? map(imaginary) : imaginary});
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_unbalance(const std::string& name, double unbalance,
                                              const Eigen::VectorXd& along,
                                              const Eigen::VectorXd& across) const {
    detail::require_finite("unbalance", unbalance);
    const Eigen::VectorXd none = detail::zeros<double>(size());
    // m e ω² (along − i across) is the pattern of w'' = −ω² w.
    return with_pattern(
        name, 2, detail::moved(none, -unbalance, detail::model_vector(*data_, "along", along)),
        across.size() == 0
            ? across
            : detail::moved(none, unbalance, detail::model_vector(*data_, "across", across)));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_weights(const std::string& name,
                                            const Eigen::VectorXd& weights) const {
    detail::require_new_name(*data_, name);
    auto copy = std::make_shared<detail::ModelData>(*data_);
    copy->outputs.push_back({name, detail::nonzeros_of(weights), {}});
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_output(const std::string& name,
                                           const std::vector<OutputTerm>& terms) const {
    detail::require_new_name(*data_, name);
    detail::ModelOutput output{name, {}, {}};
    for (const OutputTerm& term : terms) {
        detail::require_finite("a term's factor", term.factor);
        detail::parse_output(*data_, term.name);
        output.terms.emplace_back(term.name, term.factor);
    }
    auto copy = std::make_shared<detail::ModelData>(*data_);
    copy->outputs.push_back(std::move(output));
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_structural_damping(double loss_factor) const {
    detail::require_non_negative("loss_factor", loss_factor);
    auto copy = std::make_shared<detail::ModelData>(*data_);
    copy->hysteresis = nullptr;
    if (loss_factor > 0 && data_->whole->stiffness) {
        copy->hysteresis = [whole = data_->whole, loss_factor](const detail::EntryVisitor& visit) {
            whole->stiffness([&](Eigen::Index i, Eigen::Index j, double value) {
                visit(i, j, loss_factor * value);
            });
        };
    }
    for (detail::ModelPart& part : copy->parts) {
        part.hysteresis = loss_factor * part.stiffness;
    }
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_hysteresis(const detail::MatrixView& matrix, Eigen::Index rows,
                                               Eigen::Index columns) const {
    if (rows != size() || columns != size()) {
        detail::fail("the structural damping is ", rows, " x ", columns, "; give a ", size(), " x ",
                     size(), " matrix, a row and a column for each coordinate");
    }
    detail::require_symmetric_hysteresis(matrix, rows);
    auto copy = std::make_shared<detail::ModelData>(*with_structural_damping(0.0).data_);
    matrix([&](Eigen::Index, Eigen::Index, double value) {
        if (value != 0 && !copy->hysteresis) {
            copy->hysteresis = matrix;
        }
    });
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_rayleigh_damping(double alpha, double beta) const {
    detail::require_non_negative("alpha", alpha);
    detail::require_non_negative("beta", beta);
    auto copy = detail::renewed(*data_);
    copy->alpha = alpha;
    copy->beta = beta;
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_modal_damping(const Eigen::VectorXd& ratios) const {
    if (is_sparse()) {
        detail::fail("modal damping needs all the modes, and the model is sparse; use "
                     "truncate_modes first, or with_rayleigh_damping");
    }
    if (ratios.size() == 0 || ratios.size() > size()) {
        detail::fail("ratios has ", ratios.size(), " entries; give 1 to ", size());
    }
    for (const double ratio : ratios) {
        detail::require_damping_ratio("a damping ratio", ratio);
    }
    auto copy = detail::renewed(*data_);
    copy->ratios = ratios;
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
VibrationModel VibrationModel::with_modal_damping(double ratio) const {
    Eigen::VectorXd ratios = detail::zeros<double>(1);
    ratios[0] = ratio;
    return with_modal_damping(ratios);
}

ROUTH_ENGINE
Eigen::Index VibrationModel::size() const {
    return data_->size();
}

ROUTH_ENGINE
const std::vector<std::string>& VibrationModel::names() const {
    return data_->whole->names;
}

ROUTH_ENGINE
std::vector<std::string> VibrationModel::input_names() const {
    std::vector<std::string> list;
    detail::append_names(data_->supports, list);
    detail::append_names(data_->loads, list);
    return list;
}

ROUTH_ENGINE
std::vector<std::string> VibrationModel::output_names() const {
    std::vector<std::string> list;
    detail::append_names(data_->parts, list);
    detail::append_names(data_->outputs, list);
    return list;
}

ROUTH_ENGINE
bool VibrationModel::is_sparse() const {
    return data_->whole->hold && !data_->truncation;
}

ROUTH_ENGINE
VibrationModel truncate_modes(const VibrationModel& model, Eigen::Index count) {
    const detail::ModelData& data = detail::ModelAccess::data(model);
    auto copy = detail::renewed(data);
    copy->truncation = detail::truncation_of(data, count);
    return detail::ModelAccess::adopt(std::move(copy));
}

ROUTH_ENGINE
Eigen::VectorXd equilibrium(const VibrationModel& model) {
    const VibrationModel loaded = detail::with_local_shapes(model, {}, true);
    const detail::ModelData& data = detail::ModelAccess::data(loaded);
    const detail::HeldSystem& held = detail::held_system(data);
    const Eigen::VectorXd force = detail::working_own_loads(data).force;
    const std::optional<Eigen::VectorXd> y =
        detail::all_zero(force) ? force : detail::static_solver(held)(force);
    if (!y) {
        detail::fail("there is no equilibrium: the force pushes along a motion that has no "
                     "stiffness; add a spring or a support there, or balance the force");
    }
    return detail::copy_as<Eigen::VectorXd>(detail::whole_shapes(held, detail::dense(*y)));
}

} // namespace routh
