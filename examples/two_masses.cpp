#include <iostream>
#include <routh/linear.hpp> // or <routh/routh.hpp> for nonlinear models too

int main() {
    routh::Assembly parts{"x1", "x2"}; // two masses hang in a chain of springs
    const auto [x1, x2] = parts.coordinates();
    parts.add_mass(2.0, x1).add_weight(2.0, 9.81, x1).add_spring(300.0, x1);
    parts.add_mass(1.0, x2).add_weight(1.0, 9.81, x2).add_spring(100.0, x2 - x1);
    const auto chain = parts.build();

    const routh::State rest{Eigen::Vector2d::Zero(), Eigen::Vector2d::Zero()};
    const auto path = routh::simulate(chain, rest, routh::TimeGrid{0.0, 10.0, 0.01});
    std::cout << routh::normal_modes(chain).frequencies_hz().transpose() << " Hz\n"
              << path.back().q.transpose() << " m after 10 s\n";
}
