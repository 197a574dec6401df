#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/declared_modes.hpp>
#include <routh/linear/detail/modes/mode_rounding.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/sparse/detail/mode_search.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The lowest modes of a sparse system by ascending ω², with the rigid ones at exactly 0.
struct SparseModes {
    /// At least `count` of them, unless fewer have mass.
    SparseModes(const SparseLagrangian& system, Index count) {
        const std::optional<Index> declared = SparseAccess::matrices(system).rigid_count;
        auto [found, hides_one] = search(system, count, declared);
        doubtful_count = hides_one ? 1 : 0;
        const bool has_marginal = std::any_of(found.begin(), found.end(), is_marginal);
        squares.resize(std::ssize(found));
        shapes.resize(system.size(), squares.size());
        for (Index j = 0; j < squares.size(); ++j) {
            const Found mode = std::move(found[static_cast<std::size_t>(j)]);
            squares[j] = mode.quotient;
            shapes.col(j) = mode.shape;
        }
        if (!declared && !has_marginal) {
            return;
        }
        const ModeRounding<double> modes(squares, shapes,
                                         system.stiffness().cwiseAbs() * shapes.cwiseAbs());
        for (const Index j : declared ? declared_modes(modes, *declared) : modes.rigid_modes()) {
            squares[j] = 0;
        }
        doubtful_count += modes.doubtful_count(squares, declared.has_value());
        std::vector<Index> order = indices(squares.size());
        sort_by(order, squares);
        squares = selected_entries(squares, order);
        shapes = selected_columns(shapes, order);
    }

    Eigen::VectorXd squares;
    Eigen::MatrixXd shapes;
    Index doubtful_count = 0;

private:
    using Found = SparseModeSearch::Found;

    static bool is_marginal(const Found& mode) { return mode.square == 0; }

    /// Whether a marginal mode lies above flexible ones. The rounding of a very stiff element then
    /// acts as a support, at which the lower modes have a node, so that they look sound.
    static bool hides_marginal_mode(SparseModeSearch& search, bool is_declared) {
        return !search.found().empty() && search.found().back().square > 0 &&
               search.least_share_beyond() <=
                   (is_declared ? epsilon<double>() : rounding<double>());
    }

    /// The `count` lowest, and as many more as it takes to tell which of them are rigid; and
    /// whether a marginal mode hides above them.
    static std::pair<std::vector<Found>, bool> search(const SparseLagrangian& system, Index count,
                                                      std::optional<Index> declared) {
        // A marginal mode is judged against two flexible ones, which may follow a solid's six.
        constexpr Index neighbours = 2;
        constexpr Index most_further = 6 + neighbours;
        const Index massive = (system.mass().diagonal().array() > 0).count();
        SparseModeSearch search(system);
        const auto number_that = [&search](const auto& test) -> Index {
            return std::count_if(search.found().begin(), search.found().end(), test);
        };
        if (declared) {
            // Diverging modes come first, and the one after the rigid ones is needed to check them.
            Index wanted = 0;
            for (Index needed = std::max(count, *declared + 1);
                 wanted < needed && search.find(std::min(needed, massive));) {
                wanted = needed;
                needed = *declared + 1 + number_that([](const Found& m) { return m.square < 0; });
            }
        } else if (search.find(count) && number_that([](const Found& m) {
                                             return is_marginal(m) && m.quotient != 0;
                                         }) > 0) {
            const Index most = std::min(count + most_further, massive);
            while (number_that([](const Found& m) { return m.square > 0; }) < neighbours &&
                   std::ssize(search.found()) < most &&
                   search.add_modes(std::min(neighbours, most - std::ssize(search.found())))) {
            }
        }
        const bool hides_one = hides_marginal_mode(search, declared.has_value());
        return {std::move(search).take(), hides_one};
    }
};

} // namespace routh::detail
