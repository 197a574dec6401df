#include "recorded_links.hpp"

#include <routh/nonlinear/to_cpp.hpp>

#include <iostream>
#include <string>

int main() {
    for (const int count : {2, 3, 5, 10}) {
        std::cout << routh::to_cpp(links::recorded(count), "Links" + std::to_string(count));
    }
}
