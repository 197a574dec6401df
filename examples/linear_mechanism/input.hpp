#pragma once

// Reads the files, and makes sure that they belong together.

#include <routh/io/read_matrix.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

namespace linear_mechanism {

using Sparse = Eigen::SparseMatrix<double>;
using Names = std::vector<std::string>;

/// A line on the terminal that says what is being done, and goes when that is done.
class Progress {
public:
    explicit Progress(std::string task) : task_(std::move(task)) { show(task_ + " ..."); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { show(""); }

    void reach(double share) {
        if (const auto percent = static_cast<int>(100 * share);
            std::exchange(percent_, percent) != percent) {
            show(task_ + ": " + std::to_string(percent) + " %");
        }
    }

private:
    static void show(const std::string& line) {
        if (isatty(STDERR_FILENO) != 0) {
            std::fflush(stdout);
            std::fprintf(stderr, "\r\033[K%s", line.c_str());
        }
    }

    std::string task_;
    int percent_ = -1;
};

/// An empty name stands for a file that is not given.
struct Files {
    std::string mass;
    std::string stiffness;
    std::string damping;
    std::string force;
    std::string start;
};

class Input {
public:
    explicit Input(const Files& files) : first_(files.mass) {
        mass = matrix_in(files.mass);
        stiffness = matrix_in(files.stiffness);
        damping = files.damping.empty() ? Sparse(size(), size()) : matrix_in(files.damping);
        force = vector_in(files.force);
        start = vector_in(files.start);
        while (std::ssize(names) < size()) {
            names.push_back("q" + std::to_string(names.size()));
        }
    }

    Eigen::Index size() const { return mass.rows(); }

    Eigen::Index coordinate(const std::string& name) const {
        const auto found = std::find(names.begin(), names.end(), name);
        if (found == names.end()) {
            throw routh::Error("there is no coordinate \"" + name + "\"; they go from \"" +
                               names.front() + "\" to \"" + names.back() + '"');
        }
        return found - names.begin();
    }

    Sparse mass;
    Sparse stiffness;
    Sparse damping;
    Eigen::VectorXd force;
    Eigen::VectorXd start;
    Names names;

private:
    Sparse read(const std::string& file, bool is_vector) {
        const Progress progress("Reading " + file);
        const auto [values, own_names] = routh::read_named_matrix<Sparse>(file);
        const Eigen::Index wanted =
            size() > 0
                ? size()
                : std::max<Eigen::Index>(values.cols() == 1 ? values.rows() : values.cols(), 1);
        if (std::max(values.rows(), values.cols()) != wanted ||
            std::min(values.rows(), values.cols()) != (is_vector ? 1 : wanted)) {
            const std::string count = std::to_string(wanted);
            throw routh::Error(
                file + " is " + std::to_string(values.rows()) + " x " +
                std::to_string(values.cols()) + "; give " +
                (is_vector ? "a row or a column of " + count : count + " x " + count) +
                (size() > 0 ? ", to go with " + first_ : "") +
                ". See that it is not cut off, that no row numbers the columns, and that a single "
                "column has decimal points");
        }
        if (names.empty()) {
            names = own_names;
            namer_ = file;
        } else if (const auto [own, other] = std::mismatch(own_names.begin(), own_names.end(),
                                                           names.begin(), names.end());
                   own != own_names.end() && other != names.end()) {
            throw routh::Error(file + " has \"" + *own + "\" where " + namer_ + " has \"" + *other +
                               "\"; give all files the same coordinates, in one order");
        }
        return values;
    }

    Sparse matrix_in(const std::string& file) { return read(file, false); }

    Eigen::VectorXd vector_in(const std::string& file) {
        if (file.empty()) {
            return Eigen::VectorXd::Zero(size());
        }
        return Eigen::MatrixXd(read(file, true)).reshaped();
    }

    std::string first_;
    std::string namer_;
};

} // namespace linear_mechanism
