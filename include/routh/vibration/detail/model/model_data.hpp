#pragma once

#include <routh/core/detail/lazy.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/reduction/constraint_split.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/whole_system.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// What the copies of a `VibrationModel` share. Its equations are solved in working coordinates y,
// with x = T y + Σ shape · u for the supports' displacements u. T picks the free coordinates, or
// after `truncate_modes` holds a few shapes.

namespace routh::detail {

/// A vector by its nonzeros.
using Weights = std::vector<std::pair<Index, double>>;

/// The parts of one name. Their force is (stiffness + i hysteresis) d·x + damping d·x' + tension.
struct ModelPart {
    std::string name;
    Weights stretch;
    double stiffness = 0;
    double hysteresis = 0;
    double damping = 0;
    double tension = 0;
};

/// A support or a base. Each vector is per unit of its displacement.
struct ModelSupport {
    std::string name;
    bool is_base = false;
    /// How a support moves its coordinates, or a base all of them.
    Eigen::VectorXd shape;
    /// The mass that couples to a base.
    Eigen::VectorXd coupling;
};

/// The force (real + i imaginary) w^(order) under an input w.
struct ModelLoad {
    std::string name;
    int order = 0;
    Eigen::VectorXd real;
    Eigen::VectorXd imaginary;
};

/// weights · x, plus a sum of earlier outputs.
struct ModelOutput {
    std::string name;
    Weights weights;
    std::vector<std::pair<std::string, double>> terms;
};

/// What a unit displacement of a support does, in all coordinates.
struct SupportMotion {
    /// Its motion of the held coordinates.
    Eigen::VectorXd imposed;
    /// The rigid motion that no spring or damper feels: a base's direction, and otherwise zero.
    Eigen::VectorXd carried;
    /// The quasi-static motion: `imposed`, with the free coordinates in equilibrium.
    Eigen::VectorXd settled;
    /// The free part of `settled` in working coordinates, which is the influence vector.
    Eigen::VectorXd influence;
    /// Whether there is such an equilibrium. If not, the influence vector is zero.
    bool is_static = true;
    /// The share of its terms below which a sum over `settled` is rounding.
    double zero_level = 0;
};

/// The system in working coordinates.
struct HeldSystem {
    std::vector<Index> free;
    /// Each coordinate's place in `free`, or −1.
    std::vector<Index> places;
    /// T, if the model is truncated. Its local shapes, which have no mass, come last.
    Eigen::MatrixXd basis;
    Index size = 0;
    /// Of a sparse model.
    std::optional<SparseVerbs> sparse;
    /// Of a dense one: its matrices, with the Rayleigh and modal damping in C and also by itself.
    Unconstrained<double> terms;
    Eigen::MatrixXd added_damping;
    bool is_massive = false;
};

inline Index place_of(const HeldSystem& held, Index coordinate) {
    return held.places[static_cast<std::size_t>(coordinate)];
}

/// What each column of loads deflects the massless motions while the masses stand still, in all
/// coordinates.
using LocalSolve = std::function<Eigen::MatrixXd(const Eigen::MatrixXd& loads)>;

/// The result of `truncate_modes`.
struct TruncatedSystem {
    HeldSystem held;
    std::vector<SupportMotion> motions;
    /// Empty if every motion has mass.
    LocalSolve local;
};

/// What is found of a model on first use. Copies share it until a support or damping changes.
struct ModelCache {
    Lazy<HeldSystem> held;
    Lazy<std::vector<SupportMotion>> motions;
};

struct ModelData {
    std::shared_ptr<const WholeSystem> whole;
    MatrixView hysteresis = {};
    std::vector<ModelPart> parts = {};
    std::vector<ModelSupport> supports = {};
    std::vector<ModelLoad> loads = {};
    std::vector<ModelOutput> outputs = {};
    /// The Rayleigh and modal damping.
    double alpha = 0;
    double beta = 0;
    Eigen::VectorXd ratios = {};
    std::shared_ptr<const TruncatedSystem> truncation = {};
    std::shared_ptr<const ModelCache> cache = {};

    Index size() const { return std::ssize(whole->names); }
};

template <class...>
Weights nonzeros_of(const Eigen::VectorXd& vector) {
    Weights weights;
    for (Index i = 0; i < vector.size(); ++i) {
        if (vector[i] != 0) {
            weights.emplace_back(i, vector[i]);
        }
    }
    return weights;
}

/// The diagonal of a matrix of some size.
template <class...>
Eigen::VectorXd diagonal_of(const MatrixView& matrix, Index size) {
    Eigen::VectorXd diagonal = zeros<double>(size);
    if (matrix) {
        matrix([&diagonal](Index i, Index j, double value) { diagonal[i] += i == j ? value : 0; });
    }
    return diagonal;
}

/// The item of a list that has a name, or null.
template <class Item>
const Item* find_named(const std::vector<Item>& items, const std::string& name) {
    for (const Item& item : items) {
        if (item.name == name) {
            return &item;
        }
    }
    return nullptr;
}

/// The index of a coordinate, or −1.
template <class...>
Index find_coordinate(const WholeSystem& whole, const std::string& name) {
    const std::vector<Index>& order = whole.by_name.get([&whole] {
        std::vector<Index> sorted = indices(std::ssize(whole.names));
        std::sort(sorted.begin(), sorted.end(), [&whole](Index a, Index b) {
            return name_of(whole.names, a) < name_of(whole.names, b);
        });
        return sorted;
    });
    const auto found = std::partition_point(
        order.begin(), order.end(), [&](Index i) { return name_of(whole.names, i) < name; });
    return found != order.end() && name_of(whole.names, *found) == name ? *found : -1;
}

/// Sums, with the total size of the terms of each, by which its rounding is told.
struct TermSums {
    Eigen::MatrixXd values;
    Eigen::MatrixXd sizes;
};

/// The sums with exact zeros where they are at most `level` of their terms.
template <class...>
Eigen::MatrixXd cleared(TermSums sums, double level) {
    for (Index i = 0; i < sums.values.size(); ++i) {
        double& value = sums.values.data()[i];
        value = abs(value) <= level * sums.sizes.data()[i] && is_finite(value) ? 0 : value;
    }
    return std::move(sums.values);
}

/// A X, or AᵀX, with exact zeros where it is at most `level` of its terms.
template <class...>
Eigen::MatrixXd view_times(const MatrixView& matrix, const Eigen::MatrixXd& x, double level,
                           bool is_transposed = false) {
    TermSums sums{zeros<double>(x.rows(), x.cols()), zeros<double>(x.rows(), x.cols())};
    if (matrix && !all_zero(x)) {
        matrix([&](Index row, Index column, double value) {
            const Index to = is_transposed ? column : row;
            for (Index j = 0; j < x.cols(); ++j) {
                const double term = value * x(is_transposed ? row : column, j);
                sums.values(to, j) += term;
                sums.sizes(to, j) += abs(term);
            }
        });
    }
    return cleared(std::move(sums), level);
}

/// a + factor · b, with exact zeros where the two cancel.
template <class...>
Eigen::MatrixXd clean_sum(const Eigen::MatrixXd& a, double factor, const Eigen::MatrixXd& b) {
    return without_rounding(moved(a, factor, b), moved(absolute(a), abs(factor), absolute(b)));
}

} // namespace routh::detail
