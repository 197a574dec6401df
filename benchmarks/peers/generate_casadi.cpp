// Runs Pinocchio's articulated-body algorithm on CasADi's symbols, and writes CasADi's code for
// each robot to the file that is named, with a table of them for casadi.cpp.

#include <pinocchio/autodiff/casadi.hpp>

#include "pinocchio_model.hpp"

#include <pinocchio/algorithm/aba.hpp>

#include <fstream>
#include <iostream>
#include <string>

namespace {

using casadi::SX;

Eigen::VectorX<SX> entries_of(const SX& symbols) {
    Eigen::VectorX<SX> entries(symbols.size1());
    pinocchio::casadi::copy(symbols, entries);
    return entries;
}

casadi::Function recorded_aba(const std::string& robot, const pinocchio::Model& numeric) {
    const pinocchio::ModelTpl<SX> model = numeric.cast<SX>();
    pinocchio::DataTpl<SX> data(model);
    const SX q = SX::sym("q", model.nq);
    const SX v = SX::sym("v", model.nv);
    const SX torques = SX::sym("torques", model.nv);
    pinocchio::aba(model, data, entries_of(q), entries_of(v), entries_of(torques),
                   pinocchio::Convention::LOCAL);
    SX accelerations(model.nv, 1);
    pinocchio::casadi::copy(data.ddq, accelerations);
    return {"aba_" + robot, {q, v, torques}, {accelerations}, casadi::Dict{{"cse", true}}};
}

} // namespace

int main(int argc, char** argv) {
    casadi::CodeGenerator code("casadi_robots");
    std::string table;
    for (const std::string robot : robots::names) {
        if (robots::urdf_of(robot).empty()) {
            continue;
        }
        const pinocchio::Model model = robots::pinocchio_model(robot);
        const casadi::Function aba = recorded_aba(robot, model);
        std::cout << robot << ": " << aba.n_instructions() << " of CasADi's instructions\n";
        code.add(aba);
        table += "{\"" + robot + "\", {aba_" + robot + ", {";
        for (const std::string& joint : robots::joints_of(robot, model)) {
            table += "\"" + joint + "\", ";
        }
        table += "}}},\n";
    }
    std::ofstream file(argc > 1 ? argv[1] : "");
    file << code.dump() << "const std::map<std::string, Generated> generated{\n" << table << "};\n";
    return file.flush() ? 0 : 1;
}
