// The least that needs routh's headers, C++20 and Eigen, and with routh::compiled that library too.

#include <routh/expression/expr.hpp>

int main() {
    return (routh::Expr(2) + 1).constant() == 3.0 && !routh::parameter("k", 1).constant() ? 0 : 1;
}
