#pragma once

#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/hooks.hpp>
#include <routh/vibration/detail/mode_count.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// The lowest modes of a model under one support, with each repeated frequency whole, and in the
/// shapes that its damping does not couple.
template <class...>
class ShakenModes {
public:
    /// A `count` of 0 means all.
    ShakenModes(const VibrationModel& model, const std::string& support,
                const std::vector<std::string>& names, Index count) {
        const ModalPorts ports = enough_modes(model, support, names, count);
        const Index found = ports.angular_frequencies.size();
        if (count > found) {
            fail("mode_count is ", count, "; the model has ", found, " modes");
        }
        Index end = 0;
        while (end < (count == 0 ? found : count)) {
            groups.push_back({end, end_of_group(ports.angular_frequencies, end)});
            end = groups.back().end;
        }
        rates = selected_entries(ports.angular_frequencies, indices(end));
        ratios = selected_entries(ports.damping_ratios, indices(end));
        loads = transposed(selected_rows(ports.loads, indices(end)));
        outputs = zeros<double>(ports.outputs.rows(), end);
        for (Index o = 0; o < outputs.rows(); ++o) {
            // A damper's force is in quadrature with a spring's, and counts only by itself.
            bool is_rate = true;
            for (Index j = 0; j < end; ++j) {
                is_rate = is_rate && ports.outputs(o, j).real() == 0;
            }
            for (Index j = 0; j < end; ++j) {
                outputs(o, j) = is_rate ? ports.outputs(o, j).imag() : ports.outputs(o, j).real();
            }
            is_in_quadrature.push_back(is_rate && !all_zero(selected_rows(outputs, {o})));
        }
        for (const IndexSpan& group : groups) {
            if (group.end - group.first > 1 && rates[group.first] > 0) {
                uncouple(ModelAccess::data(model), ports.shapes, group);
            }
        }
    }

    /// The modes of each frequency.
    std::vector<IndexSpan> groups;
    /// ω and ζ.
    Eigen::VectorXd rates;
    Eigen::VectorXd ratios;
    /// −Γ as one row, and a row of values in the shapes for each output.
    Eigen::MatrixXd loads;
    Eigen::MatrixXd outputs;
    /// Whether an output is a velocity or a damper's force.
    std::vector<bool> is_in_quadrature;

private:
    /// Frequencies that agree to six digits count as one, since exported matrices often have few
    /// more.
    static Index end_of_group(const Eigen::VectorXd& all, Index first) {
        Index end = first + 1;
        while (end < all.size() && all[end] - all[end - 1] <= 1e-6 * all[end]) {
            ++end;
        }
        return end;
    }

    /// All of a dense model's modes, and a sparse one's until the last group is known to be whole.
    static ModalPorts enough_modes(const VibrationModel& model, const std::string& support,
                                   const std::vector<std::string>& names, Index count) {
        if (!model.is_sparse()) {
            return modal_ports(model, {support}, names, -1);
        }
        const Index available = massive_count(model);
        if (count == 0 && available > most_implied_modes) {
            fail("the sparse model has ", available,
                 " modes, too many to take all; give mode_count");
        }
        for (Index spare = 2;; spare *= 4) {
            const Index asked = count == 0 ? available : std::min(count + spare, available);
            ModalPorts ports = modal_ports(model, {support}, names, asked);
            if (asked == available || end_of_group(ports.angular_frequencies, count - 1) < asked) {
                return ports;
            }
        }
    }

    /// Turns a group's shapes to the eigenvectors of its matrix of damping ratios. Rayleigh and
    /// modal damping have no entries off its diagonal.
    void uncouple(const ModelData& model, const Eigen::MatrixXd& all_shapes, IndexSpan group) {
        const Index size = group.end - group.first;
        const double rate = rates[group.first];
        const auto shapes = columns_as<Eigen::MatrixXd>(all_shapes, group.first, size);
        const Eigen::MatrixXd drag = moved(view_times(model.whole->damping, shapes, 0), 1 / rate,
                                           view_times(model.hysteresis, shapes, 0));
        Eigen::MatrixXd matrix = mirrored_part(
            scaled(1 / (2 * rate), product(transposed(shapes), drag)), Mirror::symmetric);
        for (Index j = 0; j < size; ++j) {
            matrix(j, j) = ratios[group.first + j];
        }
        const double noise = tolerance::solved * one_norm(matrix);
        for (Index k = 0; k < matrix.size(); ++k) {
            matrix.data()[k] = abs(matrix.data()[k]) <= noise ? 0 : matrix.data()[k];
        }
        const Eigen::MatrixXd turn = jacobi_vectors(matrix);
        const Eigen::MatrixXd diagonal = sandwich(turn, matrix, turn);
        for (Index j = 0; j < size; ++j) {
            ratios[group.first + j] = diagonal(j, j);
        }
        for (Eigen::MatrixXd* rows : {&loads, &outputs}) {
            set_columns(*rows, group.first,
                        product(columns_as<Eigen::MatrixXd>(*rows, group.first, size), turn));
        }
    }
};

} // namespace routh::detail
