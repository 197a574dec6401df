// What leans on the compiler or the standard library: the whole include, the reading and writing of
// numbers, and the sweeps' threads.

#ifdef _WIN32
// Qt's macros, and all of windows.h's.
#define signals public
#define slots
#define emit
#include <windows.h>

#include <rpc.h>
#include <rpcndr.h>
#endif

#include <routh/routh.hpp>
#include <routh/vibration.hpp>

#include <sstream>
#include <vector>

int main() {
    std::istringstream file("2.5e1,-0.1\n-.1,4\n");
    const Eigen::MatrixXd stiffness = routh::read_named_matrix(file).values;
    std::ostringstream written;
    routh::write_csv(written, routh::Table{{"k"}, {{stiffness(0, 1)}}});

    // m q'' = −25 q with m = 1, from q = 1.
    routh::Mechanism parts{"x"};
    const auto [x] = parts.coordinates();
    const auto spring = parts.add_particle(1, x).add_spring(stiffness(0, 0), x).build();
    const routh::State start{Eigen::Vector<double, 1>(1), Eigen::Vector<double, 1>(0)};
    const auto ends = routh::sweep(std::vector{0.3}, [&](double time) {
        return routh::simulate(spring, start, routh::TimeGrid{0, time, 0.1}).back().q[0];
    });
    return written.str() == "k\n-0.1\n" && std::abs(ends[0] - std::cos(1.5)) < 1e-8 ? 0 : 1;
}
