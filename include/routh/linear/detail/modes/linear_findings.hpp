#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/detail/modes/spectrum.hpp>
#include <routh/linear/detail/reduction/coordinate_split.hpp>
#include <routh/linear/equilibrium.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/stability_report.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <iterator>
#include <optional>
#include <string>
#include <vector>

namespace routh::detail {

/// The linear combinations of coordinates that are invariant under shifts along some directions:
/// one for each coordinate that is `kept`, written out in `texts`.
template <Real Scalar>
struct Invariants {
    Invariants(const Dense<Scalar>& directions, const std::vector<std::string>& names) {
        // Of equal pivots the last coordinate is eliminated, as in `symmetries`.
        const Elimination<Scalar> found(
            transposed(directions), Column<Scalar>::Ones(directions.cols()),
            Column<Scalar>::NullaryExpr(directions.rows(), [](Index i) { return Scalar(i + 1); }));
        kept = found.free_columns();
        const Dense<Scalar> forms = found.null_space();
        for (const Index coordinate : kept) {
            const Index k = std::ssize(texts);
            texts.push_back(name_of(names, coordinate));
            for (const Index other : found.pivot_columns()) {
                append_term(texts.back(), static_cast<double>(forms(other, k)),
                            name_of(names, other));
            }
        }
    }

    std::vector<Index> kept;
    std::vector<std::string> texts;
};

/// Says which variables a verdict covers, given the free directions, and returns the coordinates
/// that stand for them.
template <Real Scalar>
std::vector<Index> list_variables(const Dense<Scalar>& directions,
                                  const std::vector<std::string>& names,
                                  Stability<Scalar>& report) {
    const Invariants<Scalar> invariants(directions, names);
    report.free_directions = directions;
    report.covers = invariants.texts;
    report.drifting.clear();
    for (Index i = 0; i < directions.rows(); ++i) {
        report.covers.push_back(name_of(names, i) + "'");
        if (directions.cols() > 0 && (directions.row(i).array() != 0).any()) {
            report.drifting.push_back(name_of(names, i));
        }
    }
    return invariants.kept;
}

enum class Sign { indefinite, semidefinite, definite };

/// The definiteness of a symmetric matrix, from its eigenvalues relative to the mass, so that it
/// does not depend on the units.
template <Real Scalar>
Sign sign_of(const Dense<Scalar>& matrix, const Dense<Scalar>& mass, bool is_regular = false) {
    if (all_zero(matrix)) {
        return matrix.size() == 0 ? Sign::definite : Sign::semidefinite;
    }
    Coefficients<Scalar, Eigen::Dynamic> terms = terms_of(LinearLagrangian<Scalar>(mass, matrix));
    if (is_regular) {
        terms.rigidity.zero_level = Scalar(0);
    }
    const Scalar least = normal_form(terms).eigenvalues.minCoeff();
    if (least == 0) {
        return Sign::semidefinite;
    }
    return least > 0 ? Sign::definite : Sign::indefinite;
}

/// The stability verdict on a linear system, with the intermediate results from which
/// `BalanceJudge` judges a nonlinear one.
template <Real Scalar>
struct LinearFindings {
    /// The system must be unloaded. If `shifts` is given, the free directions are exactly that many
    /// last coordinates.
    LinearFindings(const LinearLagrangian<Scalar>& system, std::optional<Index> shifts) {
        if (system.size() == 0) {
            report.verdict = Verdict::stable;
            report.reason = "nothing can move";
            return;
        }

        const Dense<Scalar> free =
            shifts ? Dense<Scalar>(identity<Scalar>(system.size()).rightCols(*shifts))
                   : free_directions(system);
        const std::vector<Index> kept = list_variables(free, system.names(), report);
        find_hessians(system, kept, shifts.has_value());
        weigh_energy(system, kept, !shifts);
        const Pencil<Scalar> pencil(terms_of(system));
        report.poles = poles_of(terms_of(system), pencil.form);
        const Spectrum<Scalar> spectrum(pencil, report.poles,
                                        at_fixed_rates != Sign::indefinite ||
                                            at_fixed_momenta == Sign::definite);
        zero_count = spectrum.zero_count;
        decays = true;
        if (damping != Sign::definite || at_fixed_rates != Sign::definite) {
            report.poles = spectrum.poles;
            decays = spectrum.decays();
        }
        const auto [pole, kind] = spectrum.culprit();
        report.instability = kind;
        const char* const remark =
            !shifts && doubtful_count(terms_of(system), pencil.form) > 0 ? doubt_remark : "";
        if (kind == Instability::none) {
            judge_bounded();
            report.reason += remark;
            return;
        }
        report.unstable_mode = {pole, pencil.shape(NullSpaces<Scalar>(pencil).at(pole, 1).col(0))};
        report.reason = kind == Instability::secular
                            ? text("a repeated pole at ", pole.imag(),
                                   " rad/s lacks a mode, so a disturbance grows as a power of time")
                            : text("a mode grows by ", kind, ", at ", pole.real(), "/s");
        report.reason += remark;
    }

    Stability<Scalar> report;
    /// The definiteness of the potential's Hessian K, and of the amended potential's (at fixed
    /// cyclic momenta). Both count as indefinite if damping or circulatory forces can add energy.
    Sign at_fixed_rates = Sign::definite;
    Sign at_fixed_momenta = Sign::definite;
    Sign damping = Sign::definite;
    /// The directions whose momenta are conserved, as columns.
    Dense<Scalar> cyclic;
    /// The number of poles at zero.
    Index zero_count = 0;
    /// Whether there are poles, and all but those at zero decay.
    bool decays = false;

private:
    /// Sets the Hessians in the `kept` coordinates: K, and the amended K + GᵀZ (ZᵀM Z)⁻¹ ZᵀG for
    /// the symmetries Z.
    void find_hessians(const LinearLagrangian<Scalar>& system, const std::vector<Index>& kept,
                       bool are_kept_held) {
        SymmetryConditions<Scalar> conditions(terms_of(system));
        for (const Index coordinate : are_kept_held ? kept : std::vector<Index>{}) {
            conditions.add(Column<Scalar>::Unit(system.size(), coordinate));
        }
        const Dense<Scalar> z = commuting_symmetries(conditions, system.gyroscopic()).null_space();
        const Dense<Scalar> link = clean_product(transposed(z), system.gyroscopic());
        const Dense<Scalar> added =
            mirrored_part(sandwich(link, inverse_of_mass(sandwich(z, system.mass(), z)), link),
                          Mirror::symmetric);
        cyclic = z;
        report.hessian = system.stiffness()(kept, kept);
        report.amended_hessian =
            without_rounding(plus(system.stiffness(), added), absolute(added))(kept, kept);
        is_amended_ = !all_zero(link) && all_zero(clean_product(link, report.free_directions));
    }

    /// K `is_regular` in the `kept` coordinates if all its null space has been left out.
    void weigh_energy(const LinearLagrangian<Scalar>& system, const std::vector<Index>& kept,
                      bool is_regular) {
        damping = sign_of(system.damping(), system.mass());
        at_fixed_rates = at_fixed_momenta = Sign::indefinite;
        if (damping != Sign::indefinite && all_zero(system.circulatory())) {
            const Dense<Scalar> mass = system.mass()(kept, kept);
            at_fixed_rates = sign_of(report.hessian, mass, is_regular);
            at_fixed_momenta = is_amended_ ? sign_of(report.amended_hessian, mass) : at_fixed_rates;
        }
    }

    void judge_bounded() {
        const bool is_proved = at_fixed_momenta == Sign::definite;
        if (decays && zero_count == 0) {
            report.verdict = Verdict::asymptotically_stable;
            report.reason = "every mode decays";
        } else if (!is_proved && !decays) {
            report.verdict = Verdict::linearly_stable;
            report.reason = "no pole grows, but no definite energy holds the motion, and the "
                            "slightest damping may set it free";
        } else if (report.free_directions.cols() > 0) {
            report.verdict = Verdict::neutral;
            report.reason = text("nothing restores the free directions; apart from them ",
                                 is_proved ? "the energy is definite" : "every mode decays");
        } else {
            report.verdict = Verdict::stable;
            report.reason = "the energy is definite, and cannot grow";
        }
    }

    /// Whether the momenta add to the Hessian, and only in the variables that it covers.
    bool is_amended_ = false;
};

/// Constructs `LinearFindings`, as a function that routh::compiled can instantiate.
template <Real Scalar>
LinearFindings<Scalar> findings_of(const LinearLagrangian<Scalar>& system,
                                   std::optional<Index> shifts) {
    return {system, shifts};
}

/// A system without its forces, at a dynamic size.
template <Real Scalar, int N>
LinearLagrangian<Scalar> unloaded(const LinearLagrangian<Scalar, N>& system) {
    return LinearAccess::edited(
               LinearLagrangian<Scalar>(dense(system.mass()), dense(system.stiffness())),
               [&system](auto& terms) { terms.rigidity = terms_of(system).rigidity; })
        .with_damping(dense(system.damping()))
        .with_gyroscopic(dense(system.gyroscopic()))
        .with_circulatory(dense(system.circulatory()))
        .with_names(system.names());
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template LinearFindings<double> findings_of(const LinearLagrangian<double>&,
                                                   std::optional<Index>);
} // namespace routh::detail
#endif
