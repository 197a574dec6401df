#pragma once

#include <routh/analysis/trial.hpp>
#include <routh/core/system.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/lanes.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/packet.hpp>
#include <routh/numerics/sine.hpp>

#include <Eigen/Core>

#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

namespace routh::detail {

/// The accelerations of several cases of one model, which differ in their parameters and states.
/// Each specialisation has
///
/// - `takes(system)`, whether it can serve that system at all;
/// - `are_alike(a, b)`, whether two systems can share the lanes;
/// - `load(lane, system)`, which sets a lane's parameters;
/// - `inputs()`, where t, q and v are to be put;
/// - `accelerations(margin)`, which lowers a lane's margin to zero or NaN if its solve is in doubt.
///   It is one copy of code, so that equal inputs give equal digits.
template <class System>
class LaneEquations {};

template <int N>
class LaneEquations<Lagrangian<N>> {
public:
    using Lanes = LanesFor<N>;

    static bool takes(const Lagrangian<N>& system) {
        const Dynamics& dynamics = dynamics_of(system);
        return dynamics.route() != Route::sparse && !dynamics.is_constrained() &&
               dynamics.callbacks.empty() && dynamics.breakpoints.empty();
    }

    static bool are_alike(const Lagrangian<N>& a, const Lagrangian<N>& b) {
        return dynamics_of(a).model == dynamics_of(b).model;
    }

    explicit LaneEquations(const Lagrangian<N>& system)
        : tape_(&dynamics_of(system).own_tape()), size_(system.size()),
          is_recursion_(dynamics_of(system).route() == Route::recursion),
          slots_(tape_->slot_count + tape_->outputs.size(), Lanes::Zero()) {}

    Index size() const { return N == Eigen::Dynamic ? size_ : N; }

    void load(Index lane, const Lagrangian<N>& system) {
        Lanes* fixed = slots_.data() + 1 + 3 * size();
        for (const double number : dynamics_of(system).own_numbers()) {
            (*fixed++)[lane] = number;
        }
    }

    Lanes* inputs() { return slots_.data(); }

    EIGEN_DONT_INLINE const Lanes* accelerations(Lanes& margin) {
        Lanes* const outputs = tape_->execute(slots_.data());
        if (is_recursion_) {
            for (auto k = static_cast<std::size_t>(size()); k < tape_->outputs.size(); ++k) {
                margin = margin.min(outputs[k]);
            }
            return outputs;
        }
        solve_by_factors<N>(outputs + size(), outputs, size(),
                            [&margin](const Lanes& pivot, const Lanes& diagonal) {
                                margin = margin.min(pivot - rounding<double>() * diagonal.abs());
                            });
        return outputs;
    }

private:
    const Tape* tape_;
    Index size_;
    /// Whether the tape gives q'' and its margins, and not F and M.
    bool is_recursion_;
    std::vector<Lanes> slots_;
};

// A generated function has thousands of statements, which as Eigen's expressions would take minutes
// to compile. The compiler's own vector of one register costs no more than a `double`.
using LanePacket = PacketOf<double>::Type;

/// The `Math` of a generated class's `routh_solve`, for a `LanePacket`.
template <class Packet>
struct PacketMath {
    static constexpr int width = static_cast<int>(sizeof(Packet) / sizeof(double));
    using Entries = Eigen::Array<double, width, 1>;

    /// From a packet, or a number for all its entries.
    template <class Number>
    static Entries entries_of(const Number& number) {
        const Packet packet = number - Packet{};
        Entries entries;
        std::memcpy(entries.data(), &packet, sizeof packet);
        return entries;
    }

    static Packet packet_at(const double* entries) {
        Packet packet;
        std::memcpy(&packet, entries, sizeof packet);
        return packet;
    }

    template <class Function, class... Numbers>
    static Packet each(const Function& function, const Numbers&... numbers) {
        Entries result;
        [&](const auto&... operands) {
            for (Index k = 0; k < width; ++k) {
                result.data()[k] = function(operands.data()[k]...);
            }
        }(entries_of(numbers)...);
        return packet_at(result.data());
    }

    template <std::size_t Count>
    static void turn(const std::array<Packet, Count>& angles, std::array<Packet, Count>& sines,
                     std::array<Packet, Count>& cosines) {
        for (std::size_t i = 0; i < Count; ++i) {
            const SineAndCosine<Entries> both = sine_and_cosine(entries_of(angles[i]));
            sines[i] = packet_at(both.sine.data());
            cosines[i] = packet_at(both.cosine.data());
        }
    }
};

template <GeneratedSystem System>
requires(System::routh_format >= 2) class LaneEquations<System> {
public:
    static constexpr int count = System::size_at_compile_time;
    using Lanes = LanesFor<count>;

    static bool takes(const System& system) { return system.breakpoints().empty(); }
    static bool are_alike(const System& /*a*/, const System& /*b*/) { return true; }

    explicit LaneEquations(const System& system)
        : fixed_count_(system.routh_fixed().size()), fixed_(fixed_count_ * lane_count / width),
          slots_(1 + 3 * count, Lanes::Zero()) {}

    static constexpr Index size() { return count; }

    void load(Index lane, const System& system) {
        LanePacket* packet = fixed_.data() + static_cast<std::size_t>(lane / width) * fixed_count_;
        for (const double number : system.routh_fixed()) {
            auto entries = Math::entries_of(*packet);
            entries[lane % width] = number;
            *packet++ = Math::packet_at(entries.data());
        }
    }

    Lanes* inputs() { return slots_.data(); }

    EIGEN_DONT_INLINE const Lanes* accelerations(Lanes& margin) {
        Lanes* const outputs = slots_.data() + 1 + 2 * count;
        Lanes least;
        const LanePacket* fixed = fixed_.data();
        for (Index first = 0; first < lane_count; first += width, fixed += fixed_count_) {
            std::array<LanePacket, count> result;
            const Packets q{slots_.data() + 1, first};
            const Packets v{slots_.data() + 1 + count, first};
            const LanePacket own = System::template routh_solve<Math>(
                fixed, q, v, Packets{slots_.data(), first}[0], result);
            std::memcpy(least.data() + first, &own, sizeof own);
            for (std::size_t i = 0; i < result.size(); ++i) {
                std::memcpy(outputs[i].data() + first, &result[i], sizeof own);
            }
        }
        margin = margin.min(least);
        margin += 0.0 * least;
        return outputs;
    }

private:
    using Math = PacketMath<LanePacket>;
    static constexpr int width = Math::width;

    /// One packet of each of a list of lanes.
    struct Packets {
        LanePacket operator[](Index i) const { return Math::packet_at(lanes[i].data() + first); }

        const Lanes* lanes;
        Index first;
    };

    std::size_t fixed_count_;
    /// The class's `routh_fixed` for the first packet of lanes, then for the next.
    std::vector<LanePacket> fixed_;
    /// t, q, v and q''.
    std::vector<Lanes> slots_;
};

/// A `Trial` whose kind of system has `LaneEquations`.
template <class Input>
concept SteppedInLanes = requires(const Input& trial) {
    LaneEquations<decltype(Input::system)>::takes(trial.system);
};

} // namespace routh::detail
