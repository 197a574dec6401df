#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/expression/detail/tape_compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// Directions in which to differentiate, as columns of (δq, δv), and perhaps δa and δλ below.
struct Tangents {
    const double* columns = nullptr;
    std::size_t count = 0;
    /// From this column on, each also changes one of the chosen parameters by 1.
    std::size_t first_parameter = count;
    /// δt for each column, or null for none.
    const double* delays = nullptr;
};

/// Outputs of a graph and their directional derivatives (forward mode), for several directions at
/// once. One direction costs about two evaluations, however many coordinates there are.
template <class...>
struct TangentTape {
    /// The most directions in one run. More would only lengthen the tape.
    static constexpr std::size_t widest = 8;

    /// The width that serves so many directions in the fewest runs.
    static std::size_t width_for(std::size_t count) {
        const std::size_t runs = (count + widest - 1) / widest;
        return runs == 0 ? 0 : (count + runs - 1) / runs;
    }

    /// For n coordinates, and columns of `column_height` entries. The directions enter as the
    /// acceleration leaves from n on. `checks` are evaluated after the rest, and not
    /// differentiated.
    TangentTape(Graph g, const std::vector<Id>& outputs, std::size_t coordinates,
                std::size_t column_height, const std::vector<std::size_t>& parameters,
                std::size_t directions, bool is_timed = true, const std::vector<Id>& checks = {})
        : n(coordinates), height(column_height), stride(height + 1 + parameters.size()),
          width(directions), count(outputs.size()) {
        std::vector<Id> all = outputs;
        ForwardSweeps sweeps(g, outputs);
        for (std::size_t c = 0; c < width; ++c) {
            const auto input = [&](std::size_t place) {
                return g.leaf(Op::acceleration, n + c * stride + place);
            };
            const auto entry = [&](std::size_t row) {
                return row < height ? input(row) : Graph::zero;
            };
            all = concatenated(std::move(all), sweeps.along([&](const Node& leaf) {
                switch (leaf.op) {
                case Op::position: return entry(leaf.index());
                case Op::velocity: return entry(n + leaf.index());
                case Op::acceleration: return entry(2 * n + leaf.index());
                case Op::multiplier: return entry(3 * n + leaf.index());
                case Op::time: return is_timed ? input(height) : Graph::zero;
                default: break;
                }
                Id sum = Graph::zero;
                for (std::size_t k = 0; k < parameters.size() && leaf.op == Op::parameter; ++k) {
                    sum = parameters[k] == leaf.index() ? g.add(sum, input(height + 1 + k)) : sum;
                }
                return sum;
            }));
        }
        tape = compile(g, concatenated(std::move(all), checks), size());
    }

    /// The number of coordinates for which the tape is laid out.
    std::size_t size() const { return n + width * stride; }

    std::size_t n;
    std::size_t height;
    /// The inputs of one direction: its column, δt and the changes of the parameters.
    std::size_t stride;
    std::size_t width;
    /// The number of outputs.
    std::size_t count;
    Tape tape;
};

/// A `TangentTape` with values for the parameters, and its working memory.
template <class... None>
class BoundTangents {
public:
    using Shared = std::shared_ptr<const TangentTape<None...>>;

    bool is_bound() const { return own_ != nullptr; }

    void bind(Shared own, const std::vector<double>& parameters) {
        own_ = std::move(own);
        const std::vector<double> numbers = own_->tape.bind(parameters);
        slots_.assign(own_->tape.slot_count + own_->tape.outputs.size(), 0);
        multipliers_ = 1 + 3 * own_->size() + numbers.size();
        checks_ = own_->tape.slot_count + (1 + own_->width) * own_->count;
        std::copy(numbers.begin(), numbers.end(), &slots_[1 + 3 * own_->size()]);
    }

    /// Takes each multiplier for `values` from a function of its index.
    template <class Source>
    void set_multipliers(const Source& source) {
        for (std::size_t k = 0; k < own_->tape.multiplier_count; ++k) {
            slots_[multipliers_ + k] = source(k);
        }
    }

    /// The outputs of a tape without directions or accelerations, at x = (q, v). As an argument,
    /// the number of coordinates can be a constant.
    const double* values(const double* x, double time, std::size_t n) {
        double* const slots = slots_.data();
        slots[0] = time;
        for (std::size_t i = 0; i < n; ++i) {
            slots[1 + i] = x[i];
            slots[1 + n + i] = x[n + i];
        }
        return own_->tape.execute(slots);
    }

    /// The outputs, and then their changes in each direction. The caller may overwrite them.
    double* operator()(const Point& point, const Tangents& along) {
        const TangentTape<None...>& own = *own_;
        double* const q = slots_.data() + 1;
        double* const a = q + 2 * own.size();
        slots_[0] = point.time;
        for (std::size_t i = 0; i < own.n; ++i) {
            q[i] = point.q[i];
            q[own.size() + i] = point.v[i];
            a[i] = point.a == nullptr ? 0 : point.a[i];
        }
        if (point.multipliers != nullptr) {
            std::copy_n(point.multipliers, own.tape.multiplier_count, slots_.data() + multipliers_);
        }
        if (along.count <= own.width) {
            return run(along, 0);
        }
        results_.resize((1 + along.count) * own.count);
        for (std::size_t first = 0; first < along.count; first += own.width) {
            const double* const found = run(along, first);
            std::copy_n(found, own.count, results_.data());
            std::copy_n(found + own.count, std::min(own.width, along.count - first) * own.count,
                        results_.data() + (1 + first) * own.count);
        }
        return results_.data();
    }

    /// Whether the tape's `checks` were all positive.
    bool has_passed() const {
        for (std::size_t k = checks_; k < slots_.size(); ++k) {
            if (!(slots_[k] > 0)) {
                return false;
            }
        }
        return true;
    }

private:
    double* run(const Tangents& along, std::size_t first) {
        const TangentTape<None...>& own = *own_;
        double* input = slots_.data() + 1 + 2 * own.size() + own.n;
        for (std::size_t c = first; c < std::min(first + own.width, along.count); ++c) {
            for (std::size_t i = 0; i < own.height; ++i) {
                *input++ = along.columns[c * own.height + i];
            }
            *input++ = along.delays == nullptr ? 0 : along.delays[c];
            for (std::size_t k = 0; k + own.height + 1 < own.stride; ++k) {
                *input++ = c == along.first_parameter + k ? 1 : 0;
            }
        }
        return own.tape.execute(slots_.data());
    }

    Shared own_;
    std::vector<double> slots_;
    std::vector<double> results_;
    /// The slots of the first multiplier, and of the first of the `checks`.
    std::size_t multipliers_ = 0;
    std::size_t checks_ = 0;
};

} // namespace routh::detail
