#pragma once

#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/attitudes/attitudes.hpp>
#include <routh/nonlinear/detail/export/stored_operations.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Records a description whose parameters have these names and values, in this order.
ROUTH_ENGINE
std::shared_ptr<const Model> record_with_parameters(Description description,
                                                    const std::vector<std::string>& names,
                                                    const std::vector<double>& values);

/// Rebuilds a description from a generated class's `routh_record`. Users keep such classes, so each
/// public member must go on taking what it does.
template <class...>
class RecordingReader {
public:
    RecordingReader(std::size_t size, std::vector<std::string> parameter_names,
                    std::vector<double> parameter_values)
        : parameter_names_(std::move(parameter_names)),
          parameter_values_(std::move(parameter_values)) {
        description_.size = size;
    }

    /// `number` is a constant, a factor, or the index of a variable or a parameter.
    void term(const char* name, unsigned a, unsigned b, unsigned c, double number) {
        const Op op = stored_operation(name);
        if (op == Op::constant) {
            terms_.emplace_back(number);
        } else if (op == Op::parameter) {
            const auto index = static_cast<std::size_t>(number);
            terms_.push_back(parameter(parameter_names_.at(index), parameter_values_.at(index)));
        } else if (op == Op::scale) {
            terms_.push_back(number * terms_.at(a));
        } else if (operand_count(op) == 0) {
            terms_.push_back(variable(op, static_cast<Index>(number)));
        } else {
            terms_.push_back(operation(op, terms_.at(a), operand_count(op) > 1 ? terms_.at(b) : 0,
                                       operand_count(op) > 2 ? terms_.at(c) : 0));
        }
    }

    void lagrangian(unsigned value) { description_.lagrangian = terms_.at(value); }

    void load(unsigned force, unsigned speed) {
        description_.loads.push_back({terms_.at(force), terms_.at(speed)});
    }

    /// The other arguments are those of the constraint's `Part`.
    void holonomic(unsigned value, const char* kind, const char* name, const char* remark) {
        add_part(kind, name, remark);
        description_.constrain(ConstraintKind::holonomic, {terms_.at(value)});
    }

    void nonholonomic(unsigned value, const char* kind, const char* name, const char* remark) {
        add_part(kind, name, remark);
        description_.constrain(ConstraintKind::nonholonomic, {terms_.at(value)});
    }

    void attitude(const char* name, Index first, Index travel_count) {
        description_.attitudes.push_back(attitude_at(name, first, travel_count));
        description_.attitude_engine = &attitude_engine();
    }

    std::shared_ptr<const Model> finish() {
        return record_with_parameters(std::move(description_), parameter_names_, parameter_values_);
    }

private:
    void add_part(const char* kind, const char* name, const char* remark) {
        description_.parts.push_back({kind, name, {}, description_.constraints.size(), 0, remark});
    }

    std::vector<std::string> parameter_names_;
    std::vector<double> parameter_values_;
    Description description_;
    std::vector<Expr> terms_;
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/export/recording_reader.ipp>
#endif
