#pragma once

#include "checks.hpp"

namespace test {

/// Meijaard, Papadopoulos, Ruina and Schwab (2007), at a speed.
inline System bicycle(double v) {
    const Matrix m{{80.81722, 2.31941332208709}, {2.31941332208709, 0.29784188199686}};
    const Matrix c1{{0, 33.86641391492494}, {-0.85035641456978, 1.68540397397560}};
    const Matrix k0{{-80.95, -2.59951685249872}, {-2.59951685249872, -0.80329488458618}};
    const Matrix k2{{0, 76.59734589573222}, {0, 2.65431523794604}};
    return routh::from_second_order(m, v * c1, 9.81 * k0 + v * v * k2);
}

} // namespace test
