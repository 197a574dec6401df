#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/sparse/sparse_lagrangian.hpp>
#include <routh/vibration/response.hpp>
#include <routh/vibration/transfer.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <concepts>
#include <memory>

// Lets a `VibrationModel` be made from a `SparseLagrangian`.

namespace routh::detail {

ROUTH_ENGINE
std::shared_ptr<const WholeSystem> whole_system_of(const SparseLagrangian& system);

template <std::same_as<SparseLagrangian> System>
struct ModelSource<System> {
    static std::shared_ptr<const ModelData> model(const System& system) {
        return model_of(whole_system_of(system));
    }

    static System system(const ModelData& model) {
        return *std::static_pointer_cast<const System>(held_sparse_system(model));
    }
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/vibration_model.ipp>
#endif

#include <routh/detail/epilogue.hpp>
