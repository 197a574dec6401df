#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/detail/rotor/rotor_modes.hpp>
#include <routh/vibration/detail/rotor/whirl_form.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <tuple>
#include <utility>
#include <vector>

namespace routh::detail {

/// A rotor's modes at one speed, with Im s ≥ 0, and the matching of earlier modes to them. Poles
/// that agree to eight digits form a cluster, within which any combination of shapes is a shape.
template <class... None>
class RotorSpectrum {
public:
    using Complex = Deferred<std::complex<double>, None...>;
    using Shape = Eigen::VectorX<Complex>;

    /// The largest cost of a match that is trusted: a MAC of 0.9, or poles within a factor of 1.9.
    static constexpr double trusted_cost = 0.1;

    /// A mode that is being followed.
    struct Branch {
        Complex pole;
        Shape shape;
        /// The cost of the match that gave it, and the least that another cluster would have had.
        double cost = 0;
        double rival_cost = 2;

        bool is_trusted() const { return cost < trusted_cost && 4 * cost <= rival_cost; }
    };
    using Branches = std::vector<Branch>;

    RotorSpectrum(RotorModes found, const Nonzeros& orbits)
        : form(found.system, orbits), is_complete_(found.is_complete),
          mass_(std::move(found.system.mass)) {
        for (auto& [pole, shape] : found.modes) {
            if (pole.imag() >= 0) {
                add_mode(pole, std::move(shape));
            }
        }
    }

    /// The branches that begin here, by ascending |s|. A cluster is split into pure whirls.
    Branches first_branches() {
        for (std::size_t k = 0; k < modes_.size(); ++k) {
            if (modes_[k].cluster == k && modes_[k].pole.imag() > 0) {
                split_by_whirl(k);
            }
        }
        // There are up to 2n real poles, and n branches. Repeated shapes are the last to get one.
        std::vector<char> is_chosen(modes_.size(), is_complete_ ? 0 : 1);
        Index left = is_complete_ && !modes_.empty() ? modes_[0].shape.size() : 0;
        for (int pass = 0; pass < 4; ++pass) {
            for (std::size_t k = 0; k < modes_.size() && left > 0; ++k) {
                if (const int rank = priority(modes_[k]);
                    (rank == 2 && modes_[k].is_repeat ? 3 : rank) == pass) {
                    is_chosen[k] = 1;
                    --left;
                }
            }
        }
        Branches branches;
        for (std::size_t k = 0; k < modes_.size(); ++k) {
            if (is_chosen[k] != 0) {
                branches.push_back({modes_[k].pole, modes_[k].shape});
            }
        }
        return branches;
    }

    /// The `earlier` branches, continued to this speed. Pairs are chosen greedily by their cost:
    /// 1 − MAC of the shape with the cluster, plus the poles' squared relative distance. Of a
    /// partial spectrum, the modes that are left over become further branches; and since it has no
    /// spare poles for where two real ones become a complex pair, the first `followed` branches may
    /// share a mode there.
    Branches continued(const Branches& earlier, std::size_t followed) const {
        std::vector<std::vector<Complex>> overlaps;
        std::vector<std::vector<double>> costs;
        std::vector<std::tuple<int, double, std::size_t, std::size_t>> pairs;
        for (std::size_t b = 0; b < earlier.size(); ++b) {
            overlaps.push_back(overlaps_of(earlier[b].shape));
            costs.push_back(costs_of(earlier[b].pole, overlaps[b]));
            for (std::size_t k = 0; k < modes_.size(); ++k) {
                // Within a cluster, the pole whose own shape is nearest is preferred.
                pairs.emplace_back(priority(modes_[k]),
                                   costs[b][k] - tolerance::negligible * std::norm(overlaps[b][k]),
                                   b, k);
            }
        }
        std::sort(pairs.begin(), pairs.end());
        Branches later = earlier;
        for (Branch& branch : later) {
            branch.cost = lost;
        }
        std::vector<const Shape*> taken(modes_.size());
        for (const auto& [rank, key, b, k] : pairs) {
            const bool may_share = !is_complete_ && b < followed &&
                                   (earlier[b].pole.imag() == 0 || modes_[k].pole.imag() == 0);
            if (later[b].cost == lost && (taken[k] == nullptr || may_share)) {
                later[b] = {modes_[k].pole, nearest_shape(k, overlaps[b], taken), costs[b][k]};
                taken[k] = &later[b].shape;
                for (std::size_t other = 0; other < modes_.size(); ++other) {
                    if (modes_[other].cluster != modes_[k].cluster) {
                        later[b].rival_cost = std::min(later[b].rival_cost, costs[b][other]);
                    }
                }
            }
        }
        for (std::size_t k = 0; k < modes_.size() && !is_complete_; ++k) {
            if (taken[k] == nullptr) {
                later.push_back({modes_[k].pole, modes_[k].shape, 2});
            }
        }
        return later;
    }

    /// How many modes oscillate.
    Index oscillating_count() const {
        return std::count_if(modes_.begin(), modes_.end(),
                             [](const Mode& mode) { return mode.pole.imag() > 0; });
    }

    /// How many modes have a larger |s| than this.
    Index count_above(double size) const {
        return std::count_if(modes_.begin(), modes_.end(), [size](const Mode& mode) {
            return clearly_larger(std::abs(mode.pole), size);
        });
    }

    WhirlForm<None...> form;

private:
    /// The cost of a branch for which no mode was left.
    static constexpr double lost = 3;

    struct Mode {
        Complex pole;
        /// Orthonormal in M to the others of its cluster, unless it repeats them.
        Shape shape;
        /// The index of the cluster's first mode.
        std::size_t cluster;
        bool is_repeat;
    };

    /// aᴴb.
    static Complex inner(const Shape& a, const Shape& b) {
        const Complex* const x = a.data();
        const Complex* const y = b.data();
        double real = 0;
        double imaginary = 0;
        for (Index i = 0, size = a.size(); i < size; ++i) {
            real += x[i].real() * y[i].real() + x[i].imag() * y[i].imag();
            imaginary += x[i].real() * y[i].imag() - x[i].imag() * y[i].real();
        }
        return {real, imaginary};
    }

    static void add(const Complex& factor, const Shape& x, Shape& sum) {
        for (Index i = 0; i < x.size(); ++i) {
            sum[i] += factor * x[i];
        }
    }

    /// M w.
    Shape momentum(const Shape& shape) const {
        auto result = filled<Shape>(shape.size(), 1, 0);
        for (const Nonzero& entry : mass_) {
            result.data()[entry.i] += entry.number * shape.data()[entry.j];
        }
        return result;
    }

    /// One Gram-Schmidt step for a shape of length 1 or less. If too little of it is new, it is
    /// left as it was, and the result is false.
    bool orthonormalise(Shape& shape, const std::vector<const Shape*>& basis) const {
        Shape rest = shape;
        for (const Shape* const other : basis) {
            add(-inner(*other, momentum(rest)), *other, rest);
        }
        const double square = inner(rest, momentum(rest)).real();
        if (!(square > tolerance::distinct)) {
            return false;
        }
        shape = filled<Shape>(rest.size(), 1, 0);
        add(1 / sqrt(square), rest, shape);
        return true;
    }

    /// The modes whose shapes span a cluster.
    std::vector<std::size_t> members_of(std::size_t cluster) const {
        std::vector<std::size_t> members;
        for (std::size_t k = cluster; k < modes_.size(); ++k) {
            if (modes_[k].cluster == cluster && !modes_[k].is_repeat) {
                members.push_back(k);
            }
        }
        return members;
    }

    void add_mode(const Complex& pole, Shape shape) {
        std::size_t cluster = 0;
        while (cluster < modes_.size() &&
               (modes_[cluster].cluster != cluster ||
                std::abs(modes_[cluster].pole - pole) > tolerance::given * std::abs(pole))) {
            ++cluster;
        }
        std::vector<const Shape*> basis;
        for (const std::size_t k : members_of(cluster)) {
            basis.push_back(&modes_[k].shape);
        }
        const bool is_repeat = !basis.empty() && !orthonormalise(shape, basis);
        modes_.push_back({pole, std::move(shape), cluster, is_repeat});
    }

    /// With n branches for all 2n poles, those that oscillate get one first, and then those that
    /// diverge.
    int priority(const Mode& mode) const {
        if (!is_complete_ || mode.pole.imag() > 0) {
            return 0;
        }
        return mode.pole.real() > 0 ? 1 : 2;
    }

    /// Turns a cluster's shapes into the eigenvectors of the whirl form, the most backward first.
    /// The Hermitian matrix A + iB is solved as the real one [A −B; B A].
    void split_by_whirl(std::size_t cluster) {
        const std::vector<std::size_t> members = members_of(cluster);
        const Complex pole = modes_[cluster].pole;
        const Index count = std::ssize(members);
        const auto shape = [&](Index a) -> Shape& {
            return modes_[members[static_cast<std::size_t>(a)]].shape;
        };
        double scale = 0;
        for (Index a = 0; a < count; ++a) {
            scale += form.scale(shape(a), pole);
        }
        if (count < 2 || scale == 0) {
            return;
        }
        Dense<double> matrix = zeros<double>(2 * count, 2 * count);
        for (Index a = 0; a < count; ++a) {
            for (Index b = 0; b < count; ++b) {
                const Complex entry = form(shape(a), shape(b), pole) / scale + (a == b ? 2.0 : 0.0);
                matrix(a, b) = matrix(count + a, count + b) = entry.real();
                matrix(count + a, b) = matrix(b, count + a) = entry.imag();
            }
        }
        const Dense<double> vectors = jacobi_vectors(matrix);
        const Dense<double> diagonal = sandwich(vectors, matrix, vectors);
        Column<double> values = zeros<double>(2 * count);
        std::vector<Index> order = indices(2 * count);
        for (const Index j : order) {
            values[j] = diagonal(j, j);
        }
        sort_by(order, values);
        // Each complex eigenvector comes twice, as v and i v.
        std::vector<Shape> pure(members.size());
        std::vector<const Shape*> basis;
        for (auto j = order.begin(); j != order.end() && basis.size() < pure.size(); ++j) {
            Shape& next = pure[basis.size()] = filled<Shape>(shape(0).size(), 1, 0);
            for (Index a = 0; a < count; ++a) {
                add({vectors(a, *j), vectors(count + a, *j)}, shape(a), next);
            }
            if (orthonormalise(next, basis)) {
                basis.push_back(&next);
            }
        }
        for (std::size_t a = 0; a < basis.size(); ++a) {
            modes_[members[a]].shape = pure[a];
        }
    }

    /// The components of a shape, at unit length, along the modes that span the clusters.
    std::vector<Complex> overlaps_of(const Shape& shape) const {
        const Shape image = momentum(shape);
        const double length = sqrt(abs(inner(shape, image).real()));
        std::vector<Complex> overlaps;
        overlaps.reserve(modes_.size());
        for (const Mode& mode : modes_) {
            overlaps.push_back(mode.is_repeat || length == 0 ? Complex(0)
                                                             : inner(mode.shape, image) / length);
        }
        return overlaps;
    }

    std::vector<double> costs_of(const Complex& pole, const std::vector<Complex>& overlaps) const {
        std::vector<double> shares(modes_.size());
        for (std::size_t k = 0; k < modes_.size(); ++k) {
            shares[modes_[k].cluster] += std::norm(overlaps[k]);
        }
        std::vector<double> costs;
        costs.reserve(modes_.size());
        for (const Mode& mode : modes_) {
            const double apart = mode.pole == pole ? 0
                                                   : std::abs(mode.pole - pole) /
                                                         (std::abs(mode.pole) + std::abs(pole));
            costs.push_back(std::max(1 - shares[mode.cluster], 0.0) + apart * apart);
        }
        return costs;
    }

    /// The shape of mode k for a branch with these overlaps. In a cluster it is the branch's
    /// projection, made orthogonal to the shapes that other branches have `taken` there.
    Shape nearest_shape(std::size_t k, const std::vector<Complex>& overlaps,
                        const std::vector<const Shape*>& taken) const {
        const std::vector<std::size_t> members = members_of(modes_[k].cluster);
        if (members.size() < 2) {
            return modes_[k].shape;
        }
        auto shape = filled<Shape>(modes_[k].shape.size(), 1, 0);
        std::vector<const Shape*> basis;
        for (const std::size_t member : members) {
            add(overlaps[member], modes_[member].shape, shape);
            if (taken[member] != nullptr) {
                basis.push_back(taken[member]);
            }
        }
        for (auto spare = members.begin(); !orthonormalise(shape, basis); ++spare) {
            if (spare == members.end()) {
                return modes_[k].shape;
            }
            shape = modes_[*spare].shape;
        }
        return shape;
    }

    bool is_complete_;
    Nonzeros mass_;
    std::vector<Mode> modes_;
};

} // namespace routh::detail
