#pragma once

#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/minimum_degree.hpp>
#include <routh/numerics/pattern_ldlt.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace routh::detail {

template <class...>
std::vector<MatrixPlace> places_of(const std::vector<SparseEntry>& entries) {
    std::vector<MatrixPlace> places(entries.size());
    for (std::size_t k = 0; k < places.size(); ++k) {
        places[k] = {static_cast<std::size_t>(entries[k].row),
                     static_cast<std::size_t>(entries[k].column)};
    }
    return places;
}

/// The symbolic factorisation of M, for a model on the sparse route.
template <class... None>
const std::shared_ptr<const PatternLdlt<None...>>& sparse_mass_of(const Model& model) {
    return model.sparse_mass.get([&model] {
        const std::size_t size = model.description.size;
        const std::vector<MatrixPlace> places = places_of<None...>(model.mass);
        return std::make_shared<const PatternLdlt<None...>>(
            size, places, minimum_degree_order<None...>(size, places));
    });
}

/// As `solve_definite`, from the nonzeros of M.
template <class... None>
bool solve_sparse_mass(const Model& model, const double* mass, double* b) {
    const auto& plan = *sparse_mass_of<None...>(model);
    thread_local std::vector<double> work;
    if (work.size() < plan.work_size()) {
        work.resize(plan.work_size());
    }
    const bool is_definite = plan.factor(mass, work.data());
    plan.solve(work.data(), b);
    return is_definite;
}

} // namespace routh::detail
