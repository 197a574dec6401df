#pragma once

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/nonlinear/detail/attitudes/chart_map.hpp>
#include <routh/nonlinear/detail/attitudes/chart_plan.hpp>
#include <routh/nonlinear/detail/attitudes/local_angles.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/chart.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The `Chart` of a system with attitudes. Each attitude's turn is replaced by that of its
/// `LocalAngles`, and the description is recorded again. The quaternions at the state, and any
/// pivot, are parameters and not numbers, so that what cancels among them is known as rounding.
template <class... None>
class AttitudeChart final : public Chart {
public:
    /// The state has unit quaternions.
    AttitudeChart(const Dynamics& system, const State<double>& given,
                  const std::vector<ChartPlan>& plans)
        : Chart(system, given), attitudes_(system.description().attitudes), reference_(given.q),
          callbacks_(system.callbacks), own_parameters_(system.parameters.size()) {
        Recording recording = system.model->recording;
        BoundModel bound = system;
        bound.names.clear();
        for (Index i = 0; i < system.size(); ++i) {
            if (angles_.size() < plans.size() && attitudes_[angles_.size()].first == i) {
                add_attitude(plans[angles_.size()], recording, bound);
                i += 3;
            } else {
                places_.push_back(std::ssize(bound.names));
                positions_.push_back(variable(Op::position, places_.back()));
                bound.names.push_back(name_of(system.names, i));
            }
        }
        Replacement<> replacement = to_angles();
        Description description = replaced(system.description(), replacement);
        description.size = recording.size = bound.names.size();
        description.attitudes.clear();
        description.attitude_engine = nullptr;
        bound.model = std::make_shared<Model>(std::move(description), recording);
        bound.unconstrained = &accelerate_unconstrained<Eigen::Dynamic>;
        map_ = std::make_shared<const ChartMap<>>(std::move(recording), positions_);
        dynamics = with_callbacks(std::move(bound));
        state.q = coordinates(given.q);
        state.v = rates(given.v);
    }

    std::vector<Index> places(const std::vector<Index>& listed) const override {
        std::vector<Index> result;
        for (const Index i : listed) {
            require_coordinate(i, std::ssize(places_));
            result.push_back(places_[static_cast<std::size_t>(i)]);
        }
        for (const Attitude& attitude : attitudes_) {
            const auto is_listed = [&](Index k) {
                return std::count(listed.begin(), listed.end(), attitude.first + k) > 0;
            };
            if (is_listed(0) != is_listed(1) || is_listed(0) != is_listed(2) ||
                is_listed(0) != is_listed(3)) {
                fail("only a part of the quaternion of the joint \"", attitude.name,
                     "\" is listed; list all four of its coordinates, or none");
            }
        }
        return result;
    }

    State<double> lifted(const State<double>& own) const override {
        return map_->state({own.q.data(), own.v.data(), 0, nullptr, dynamics->parameters.data()});
    }

    Eigen::MatrixXd lifted(const Eigen::VectorXd& y,
                           const Eigen::MatrixXd& columns) const override {
        return clean_product(jacobian(y), columns);
    }

    Eigen::VectorXd rates(const Eigen::VectorXd& v) const override {
        Column<double> turning = zeros<double>(dynamics->size());
        for (std::size_t k = 0; k < attitudes_.size(); ++k) {
            const Attitude& attitude = attitudes_[k];
            write(angles_[k].rates(
                      spin_of(quaternion_in(reference_, attitude), quaternion_in(v, attitude))),
                  &turning[first_angle(attitude)]);
        }
        const Column<double> carried = times_vector(jacobian(state.q), turning);
        Column<double> result = plain_entries(v);
        for (const Attitude& attitude : attitudes_) {
            if (attitude.travel_count == 3) {
                const SpaceVector own = SpaceVector::at(&carried[attitude.first - 3]);
                write((SpaceVector::at(&v[attitude.first - 3]) - own)
                          .above(tolerance::negligible * own.norm()),
                      &result[first_angle(attitude) - 3]);
            }
        }
        return moved(result, 1, turning);
    }

    Expr rewritten(const Expr& expr) const override { return to_angles()(expr); }

    SharedDynamics rebound(const SharedDynamics& system) const override {
        BoundModel bound = *dynamics;
        std::copy(system->parameters.begin(), system->parameters.end(), bound.parameters.begin());
        return make_dynamics(std::move(bound));
    }

    Eigen::VectorXd coordinates(const Eigen::VectorXd& q) const override {
        Column<double> y = plain_entries(q);
        for (const Attitude& attitude : attitudes_) {
            const Quaternion<double> origin = quaternion_in(reference_, attitude);
            const Quaternion<double> own = quaternion_in(q, attitude);
            write(own == origin ? SpaceVector{}
                                : spin_of(origin, own) * (1 / overlap(origin.data(), own.data())),
                  &y[first_angle(attitude)]);
        }
        return y;
    }

    std::shared_ptr<const Chart> centred(const Eigen::VectorXd& q) const override {
        auto other = std::make_shared<AttitudeChart>(*this);
        BoundModel bound = *dynamics;
        other->reference_ = q;
        for (std::size_t k = 0; k < attitudes_.size(); ++k) {
            std::copy_n(&q[attitudes_[k].first], 4, &bound.parameters[own_parameters_ + 4 * k]);
        }
        other->dynamics = with_callbacks(std::move(bound));
        other->state.q = plain_entries(q);
        return other;
    }

private:
    static void write(const SpaceVector& vector, double* first) {
        first[0] = vector.x;
        first[1] = vector.y;
        first[2] = vector.z;
    }

    Index first_angle(const Attitude& attitude) const {
        return places_[static_cast<std::size_t>(attitude.first)];
    }

    Dense<double> jacobian(const Column<double>& y) const {
        return map_->jacobian({y.data(), y.data(), 0, nullptr, dynamics->parameters.data()});
    }

    /// The entries of a vector that belong to no quaternion, in their places, and zero elsewhere.
    Column<double> plain_entries(const Column<double>& all) const {
        Column<double> own = zeros<double>(dynamics->size());
        for (Index i = 0; i < all.size(); ++i) {
            own[places_[static_cast<std::size_t>(i)]] = all[i];
        }
        for (const Attitude& attitude : attitudes_) {
            write({}, &own[first_angle(attitude)]);
        }
        return own;
    }

    void add_attitude(const ChartPlan& plan, Recording& recording, BoundModel& bound) {
        const Attitude& attitude = attitudes_[angles_.size()];
        const Quaternion<double> reference = quaternion_in(reference_, attitude);
        const auto own_parameter = [&](double value) {
            recording.parameter_names.push_back(text("chart parameter ", bound.parameters.size()));
            recording.parameter_values.push_back(value);
            bound.parameters.push_back(value);
            return parameter(recording.parameter_names.back(), value);
        };
        Quaternion<Expr> origin;
        std::transform(reference.begin(), reference.end(), origin.begin(), own_parameter);
        const Index first = std::ssize(bound.names);
        const LocalAngles<None...>& angles = angles_.emplace_back(plan, reference, origin, first);
        if (plan.centre || plan.pivot.norm() > 0) {
            const auto [x, y, z] = plan.centre.value_or(plan.pivot);
            move_travel(plan, {own_parameter(x), own_parameter(y), own_parameter(z)}, angles,
                        frame_of<3>(turn_of(origin)));
        }
        places_.insert(places_.end(), {first, first, first + 1, first + 2});
        positions_.insert(positions_.end(), angles.quaternion.begin(), angles.quaternion.end());
        for (const std::string& suffix : angles.suffixes) {
            bound.names.push_back(attitude.name + suffix);
        }
    }

    /// Rewrites the last three positions, a free joint's travel r. With y for the same places,
    /// r = centre + R(outer, α) (y − centre), or r = y + (R₀ − R) pivot.
    void move_travel(const ChartPlan& plan, const Triple& place, const LocalAngles<None...>& angles,
                     const Frame<3>& origin) {
        Expr* const travel = &positions_[positions_.size() - 3];
        const auto& [x, y, z] = place;
        const Frame<3>::Vector point(x, y, z);
        const Frame<3>::Vector fixed = plan.centre ? point : origin.direction(point);
        const Frame<3>::Vector turned =
            plan.centre ? angles.precession.direction({travel[0] - x, travel[1] - y, travel[2] - z})
                        : angles.frame.direction(point);
        for (Index i = 0; i < 3; ++i) {
            travel[i] = plan.centre ? fixed[i] + turned[i] : travel[i] + fixed[i] - turned[i];
        }
    }

    Replacement<> to_angles() const {
        Replacement<> replacement([this](const Expr&, const Term& term) -> std::optional<Expr> {
            if (term.op != Op::position && term.op != Op::velocity) {
                return std::nullopt;
            }
            return term.op == Op::position ? positions_[term.index] : rate(positions_[term.index]);
        });
        for (std::size_t k = 0; k < attitudes_.size(); ++k) {
            const Attitude& attitude = attitudes_[k];
            const Pose turn = pose_of(angles_[k].frame);
            const auto replace_each = [&replacement](const auto& terms, const auto& by) {
                for (std::size_t i = 0; i < terms.size(); ++i) {
                    replacement.replace(terms[i], by[i]);
                }
            };
            replace_each(attitude.turn.axes, turn.axes);
            replace_each(attitude.turn.spin, turn.spin);
            replace_each(attitude.unit, angles_[k].quaternion);
            replacement.replace(attitude.swelling, 0);
        }
        return replacement;
    }

    /// Binds the model, with the original's numeric forces in the new coordinates.
    SharedDynamics with_callbacks(BoundModel bound) const {
        bound.callbacks.clear();
        for (const Callback& callback : callbacks_) {
            const auto in_chart = [&](auto member) {
                return [=, map = map_, values = bound.parameters](Point point, double* sum) {
                    point.parameters = values.data();
                    ((*map).*member)(callback, point, sum);
                };
            };
            Callback own{in_chart(&ChartMap<>::add_force), nullptr};
            if (callback.add_derivatives) {
                own.add_derivatives = in_chart(&ChartMap<>::add_derivatives);
            }
            bound.callbacks.push_back(std::move(own));
        }
        return make_dynamics(std::move(bound));
    }

    std::vector<Attitude> attitudes_;
    /// The positions q at which the angles are zero.
    Column<double> reference_;
    std::vector<Callback> callbacks_;
    /// The index of the first of the chart's own parameters.
    std::size_t own_parameters_;
    std::vector<LocalAngles<None...>> angles_;
    /// For each coordinate q, its place in y and its expression. A quaternion's w shares x's place.
    std::vector<Index> places_;
    std::vector<Expr> positions_;
    std::shared_ptr<const ChartMap<>> map_;
};

/// `AttitudeEngine::charts`.
template <class...>
std::vector<ChartMaker> chart_makers(const Dynamics& dynamics, const State<double>& state,
                                     double time, ChartStyle style) {
    std::vector<ChartMaker> makers;
    for (const std::vector<ChartPlan>& plans : chart_plans(dynamics, state, time, style)) {
        makers.emplace_back([&dynamics, state, plans] {
            return std::make_shared<const AttitudeChart<>>(dynamics, state, plans);
        });
    }
    return makers;
}

} // namespace routh::detail
