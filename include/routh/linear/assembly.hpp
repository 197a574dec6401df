#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/missing_build.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/combination_text.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

struct AssemblyAccess;

/// A part of an `Assembly` that has a name, or that adds to another matrix than M, C and K.
template <Real Scalar>
struct ListedPart {
    std::string name;
    /// Its displacement d, and the second one of a gyroscopic or circulatory part.
    Column<Scalar> along;
    Column<Scalar> across = {};
    Scalar stiffness = 0;
    /// Its force at q = 0.
    Scalar tension = 0;
    Scalar damping = 0;
    /// The imaginary part of its stiffness.
    Scalar hysteresis = 0;
    Scalar gyroscopic = 0;
    Scalar circulatory = 0;
};

} // namespace detail

/// Builds a `LinearLagrangian` from parts, so that no matrix is multiplied out by hand.
///
/// Each part is given with the displacement d·q that it feels, written as a combination d of the
/// `coordinates()`: `x1 + x2 + 2 * a * phi`. Every `add_…` throws `Error`, and changes nothing, if
/// a number is not finite, a mass, stiffness, damping or gravity is negative, or d has the wrong
/// size. Terms that cancel, such as the torques of two balanced weights, give an exact zero, and so
/// does an entry of d below 1e-15 of the others, such as cos(π/2).
///
/// A spring or a damper may be given a name, by which a `VibrationModel` gives its force. Parts of
/// one name act in parallel. `Error` is thrown if they differ in d, or the name is a coordinate's.
template <Real Scalar = double, int N = Eigen::Dynamic>
class Assembly {
public:
    using Vector = Eigen::Vector<Scalar, N>;
    /// An array, which a structured binding can unpack, if the size is fixed.
    using Coordinates = detail::PerCoordinate<Vector, N>;

    /// One coordinate for each name. Throws `Error` if a name is empty or repeated, or their
    /// number is not N.
    explicit Assembly(std::vector<std::string> names)
        : names_(std::move(names)), mass_(size(), size()), damping_(size(), size()),
          stiffness_(size(), size()), force_(size(), 1) {
        detail::require_names(names_, size());
    }

    /// `Assembly parts{"x", "phi"}` deduces `Assembly<double, 2>`.
    template <std::convertible_to<std::string>... Names>
    requires(sizeof...(Names) > 0) explicit Assembly(const Names&... names)
        : Assembly(std::vector<std::string>{names...}) {}

    /// `size` coordinates named q0, q1, …. Throws `Error` if that is negative or not N.
    template <std::integral Size>
    explicit Assembly(Size size)
        : Assembly(detail::numbered_names<N>(static_cast<Eigen::Index>(size))) {}

    /// The number of coordinates.
    Eigen::Index size() const { return N == Eigen::Dynamic ? std::ssize(names_) : N; }

    /// Their names.
    const std::vector<std::string>& names() const { return names_; }

    /// The unit vector of one coordinate. Throws `Error` unless 0 ≤ index < size().
    Vector coordinate(Eigen::Index index) const {
        detail::require_coordinate(index, size());
        auto unit = detail::filled<Vector>(size(), 1, 0);
        unit[index] = 1;
        return unit;
    }

    /// The unit vectors of all coordinates.
    Coordinates coordinates() const { return detail::all_coordinates<Coordinates>(*this); }

    /// T += ½ mass (d·v)², in kg. Call it once for each direction in which a body moves.
    template <class Derived>
    Assembly& add_mass(const Scalar& mass, const Eigen::EigenBase<Derived>& displacement) {
        return add_square(mass_, "mass", mass, checked("displacement", displacement));
    }

    /// T += ½ inertia (d·v)², in kg m², for a body that turns by d·q.
    template <class Derived>
    Assembly& add_inertia(const Scalar& inertia, const Eigen::EigenBase<Derived>& rotation) {
        return add_square(mass_, "inertia", inertia, checked("rotation", rotation));
    }

    /// U += ½ stiffness (d·q + initial_stretch)², less its value at q = 0, in N/m or N m/rad.
    template <class Derived>
    Assembly& add_spring(const Scalar& stiffness, const Eigen::EigenBase<Derived>& stretch,
                         const Scalar& initial_stretch = 0) {
        const Vector direction = checked("stretch", stretch);
        require_number("initial_stretch", initial_stretch, direction, true);
        add_square(stiffness_, "stiffness", stiffness, direction);
        return add_load(-stiffness * initial_stretch, direction);
    }

    /// The same with a name.
    template <class Derived>
    Assembly& add_spring(const std::string& name, const Scalar& stiffness,
                         const Eigen::EigenBase<Derived>& stretch,
                         const Scalar& initial_stretch = 0) {
        Part part = named_part(name, checked("stretch", stretch));
        add_spring(stiffness, stretch, initial_stretch);
        part.stiffness = stiffness;
        part.tension = stiffness * initial_stretch;
        return list(std::move(part));
    }

    /// U −= ½ stiffness (d·q)², for what pushes away from q = 0: a magnet, or the m g l of an
    /// inverted pendulum. The number itself is not negative.
    template <class Derived>
    Assembly& add_negative_spring(const Scalar& stiffness,
                                  const Eigen::EigenBase<Derived>& stretch) {
        const Vector direction = checked("stretch", stretch);
        require_number("the size of a negative stiffness", stiffness, direction);
        add_outer(stiffness_, -stiffness, direction, direction);
        return *this;
    }

    /// The same with a name.
    template <class Derived>
    Assembly& add_negative_spring(const std::string& name, const Scalar& stiffness,
                                  const Eigen::EigenBase<Derived>& stretch) {
        Part part = named_part(name, checked("stretch", stretch));
        add_negative_spring(stiffness, stretch);
        part.stiffness = -stiffness;
        return list(std::move(part));
    }

    /// A spring with structural damping, whose complex stiffness is stiffness (1 + i loss_factor).
    /// That has a meaning only in the frequency response of a `VibrationModel`.
    template <class Derived>
    Assembly& add_hysteretic_spring(const Scalar& stiffness, const Scalar& loss_factor,
                                    const Eigen::EigenBase<Derived>& stretch) {
        return add_lossy({{}, column(checked("stretch", stretch))}, stiffness, loss_factor);
    }

    /// The same with a name.
    template <class Derived>
    Assembly& add_hysteretic_spring(const std::string& name, const Scalar& stiffness,
                                    const Scalar& loss_factor,
                                    const Eigen::EigenBase<Derived>& stretch) {
        return add_lossy(named_part(name, checked("stretch", stretch)), stiffness, loss_factor);
    }

    /// A force −damping (d·v) along d, in N s/m or N m s/rad.
    template <class Derived>
    Assembly& add_damper(const Scalar& damping, const Eigen::EigenBase<Derived>& stretch) {
        return add_square(damping_, "damping", damping, checked("stretch", stretch));
    }

    /// The same with a name.
    template <class Derived>
    Assembly& add_damper(const std::string& name, const Scalar& damping,
                         const Eigen::EigenBase<Derived>& stretch) {
        Part part = named_part(name, checked("stretch", stretch));
        add_damper(damping, stretch);
        part.damping = damping;
        return list(std::move(part));
    }

    /// G += momentum (a bᵀ − b aᵀ): a force −momentum (b·v) along a, and +momentum (a·v) along b.
    /// For a disc that spins about z, it is I_p Ω in kg m²/s, of either sign, and a and b are the
    /// tilts about x and y.
    template <class First, class Second>
    Assembly& add_gyroscopic(const Scalar& momentum, const Eigen::EigenBase<First>& a,
                             const Eigen::EigenBase<Second>& b) {
        return add_skew(&Part::gyroscopic, "momentum", momentum, checked("a", a), checked("b", b));
    }

    /// N += stiffness (a bᵀ − b aᵀ): a force −stiffness (b·q) along a, and +stiffness (a·q) along
    /// b, in N/m and of either sign. It is the cross-coupling of a seal or a fluid bearing.
    template <class First, class Second>
    Assembly& add_circulatory(const Scalar& stiffness, const Eigen::EigenBase<First>& a,
                              const Eigen::EigenBase<Second>& b) {
        return add_skew(&Part::circulatory, "stiffness", stiffness, checked("a", a),
                        checked("b", b));
    }

    /// U −= mass · gravity · d·q, in kg and m/s², for a mass that sinks by d·q. It adds no inertia.
    template <class Derived>
    Assembly& add_weight(const Scalar& mass, const Scalar& gravity,
                         const Eigen::EigenBase<Derived>& descent) {
        const Vector direction = checked("descent", descent);
        require_number("mass", mass, direction);
        require_number("gravity", gravity, direction);
        return add_load(mass * gravity, direction);
    }

    /// A constant force (N) or torque (N m) of either sign, whose point moves by d·q along it.
    template <class Derived>
    Assembly& add_force(const Scalar& force, const Eigen::EigenBase<Derived>& displacement) {
        const Vector direction = checked("displacement", displacement);
        require_number("force", force, direction, true);
        return add_load(force, direction);
    }

    /// The system of the parts so far. Throws `Error` if some motion carries no mass, or a spring
    /// is hysteretic.
    LinearLagrangian<Scalar, N> build() const {
        const Matrix mass = mass_.value();
        for (Eigen::Index i = 0; i < size(); ++i) {
            if (mass(i, i) == 0) {
                detail::fail("no mass moves with ", detail::name_of(names_, i),
                             "; add a mass or an inertia whose displacement contains it, or if it "
                             "is a junction or a support, use condense or VibrationModel");
            }
            // No other entry is larger, and those of C, K and f show in the accelerations.
            detail::require_finite("the sum of the masses", mass(i, i));
        }
        auto terms = std::make_shared<detail::Coefficients<Scalar, N>>(
            mass, damping_.value(), stiffness_.value(), force_.value(), names_);
        if (!listed_.empty()) {
            add_listed(*terms);
        }
        return detail::LinearAccess::adopt<LinearLagrangian<Scalar, N>>(std::move(terms));
    }

private:
    friend struct detail::AssemblyAccess;
    using Matrix = Eigen::Matrix<Scalar, N, N>;
    using Part = detail::ListedPart<Scalar>;

    /// A sum that remembers how large its terms were.
    template <class Plain>
    struct Tally {
        Tally(Eigen::Index rows, Eigen::Index columns)
            : sum(detail::filled<Plain>(rows, columns, 0)), magnitude(sum) {}

        void add(Eigen::Index row, Eigen::Index column, const Scalar& term) {
            using std::abs;
            sum(row, column) += term;
            magnitude(row, column) += abs(term);
        }

        Plain value() const { return detail::without_rounding(sum, magnitude); }

        Plain sum;
        Plain magnitude;
    };

    template <class Derived>
    Vector checked(const char* name, const Eigen::EigenBase<Derived>& direction) const {
        if (direction.size() != size()) {
            detail::fail(name, " is ", direction.rows(), " x ", direction.cols(),
                         "; give a vector of length ", size(),
                         ", made of this Assembly's own coordinates()");
        }
        using std::abs;
        const auto& values = detail::evaluated<Scalar>(direction);
        Vector given;
        given.resize(size());
        Scalar norm = 0;
        for (Eigen::Index i = 0; i < size(); ++i) {
            given[i] = values.data()[i];
            norm += abs(given[i]);
        }
        // One test of the norm is quicker than one of each entry, which then finds the culprit.
        if (!detail::is_finite(norm) || (values.rows() > 1 && values.cols() > 1)) {
            return detail::checked_vector<Scalar, N>(name, values, size());
        }
        if constexpr (std::floating_point<Scalar>) {
            // cos(π/2) is 6e-17 in `double`, and must not become a spring.
            const Scalar dust = static_cast<Scalar>(1e-15) * norm;
            for (Eigen::Index i = 0; i < size(); ++i) {
                given[i] = abs(given[i]) < dust ? 0 : given[i];
            }
        }
        return given;
    }

    void require_number(const char* name, const Scalar& value, const Vector& direction,
                        bool may_be_negative = false) const {
        if (!detail::is_finite(value) || (value < 0 && !may_be_negative)) {
            refuse_number(name, value, direction);
        }
    }

    /// A part need have no name, so a message tells it by its displacement.
    [[noreturn, gnu::cold]] void refuse_number(const char* name, const Scalar& value,
                                               const Vector& direction) const {
        detail::fail(
            name, " is ", value, " for the part along ",
            detail::combination_text(detail::copy_as<detail::Column<Scalar>>(direction), names_),
            detail::is_finite(value) ? "; give zero or a positive number"
                                     : "; give a finite number");
    }

    Assembly& add_square(Tally<Matrix>& tally, const char* name, const Scalar& factor,
                         const Vector& direction) {
        require_number(name, factor, direction);
        add_outer(tally, factor, direction, direction);
        return *this;
    }

    /// tally += factor · left rightᵀ.
    template <class Plain>
    EIGEN_ALWAYS_INLINE void add_outer(Tally<Matrix>& tally, const Scalar& factor,
                                       const Plain& left, const Plain& right) const {
        for (Eigen::Index j = 0; j < size(); ++j) {
            if (right[j] == 0) {
                continue;
            }
            for (Eigen::Index i = 0; i < size(); ++i) {
                tally.add(i, j, factor * (left[i] * right[j]));
            }
        }
    }

    static detail::Column<Scalar> column(const Vector& direction) {
        return detail::copy_as<detail::Column<Scalar>>(direction);
    }

    Part named_part(const std::string& name, const Vector& direction) const {
        if (name.empty() || std::find(names_.begin(), names_.end(), name) != names_.end()) {
            detail::fail("a part is named \"", name,
                         "\"; give it a name that is not empty, and that no coordinate has");
        }
        Part part{name, column(direction)};
        for (const Part& other : listed_) {
            if (other.name == name && other.along != part.along) {
                detail::fail("there is a part \"", name, "\" along ",
                             detail::combination_text(other.along, names_),
                             " already; give the one along ",
                             detail::combination_text(part.along, names_), " another name");
            }
        }
        return part;
    }

    Assembly& list(Part part) {
        listed_.push_back(std::move(part));
        return *this;
    }

    Assembly& add_lossy(Part part, const Scalar& stiffness, const Scalar& loss_factor) {
        const auto direction = detail::copy_as<Vector>(part.along);
        require_number("loss_factor", loss_factor, direction);
        add_square(stiffness_, "stiffness", stiffness, direction);
        part.stiffness = stiffness;
        part.hysteresis = stiffness * loss_factor;
        return list(std::move(part));
    }

    Assembly& add_skew(Scalar Part::*kind, const char* name, const Scalar& factor, const Vector& a,
                       const Vector& b) {
        require_number(name, factor, a, true);
        Part part{{}, column(a), column(b)};
        part.*kind = factor;
        return list(std::move(part));
    }

    /// G or N.
    Matrix skew_matrix(Scalar Part::*kind) const {
        Tally<Matrix> tally(size(), size());
        for (const Part& part : listed_) {
            if (part.*kind != 0) {
                add_outer(tally, part.*kind, part.along, part.across);
                add_outer(tally, -(part.*kind), part.across, part.along);
            }
        }
        return detail::mirrored_part(tally.value(), detail::Mirror::skew);
    }

    void require_no_hysteresis() const {
        for (const Part& part : listed_) {
            if (part.hysteresis != 0) {
                detail::fail("the spring along ", detail::combination_text(part.along, names_),
                             " has structural damping, which only a frequency response can have; "
                             "use VibrationModel(parts), or a damper in its place");
            }
        }
    }

    [[gnu::cold]] EIGEN_DONT_INLINE void add_listed(detail::Coefficients<Scalar, N>& terms) const {
        require_no_hysteresis();
        terms.gyroscopic = skew_matrix(&Part::gyroscopic);
        terms.circulatory = skew_matrix(&Part::circulatory);
        terms.solve_for_accelerations();
    }

    Assembly& add_load(const Scalar& factor, const Vector& direction) {
        for (Eigen::Index i = 0; i < size(); ++i) {
            force_.add(i, 0, factor * direction[i]);
        }
        return *this;
    }

    std::vector<std::string> names_;
    Tally<Matrix> mass_;
    Tally<Matrix> damping_;
    Tally<Matrix> stiffness_;
    Tally<Vector> force_;
    std::vector<Part> listed_;
};

template <std::convertible_to<std::string>... Names>
Assembly(const Names&...) -> Assembly<double, static_cast<int>(sizeof...(Names))>;

} // namespace routh

#include <routh/detail/epilogue.hpp>
