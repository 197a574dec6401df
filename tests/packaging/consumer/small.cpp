// The least that needs routh's headers, C++20 and Eigen.

#include <routh/core/time_grid.hpp>

int main() {
    return routh::TimeGrid{0, 1, 0.5}.size() == 3 ? 0 : 1;
}
