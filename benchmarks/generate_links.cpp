// Writes a class for each chain of links and each robot whose file is there, and a function that
// visits the robots. A build that only checks the benchmarks leaves the robots out.

#include "recorded_links.hpp"
#ifdef ROBOTS_FOLDER
#include "recorded_robots.hpp"
#endif

#include <routh/nonlinear/to_cpp.hpp>

#include <cstdlib>
#include <iostream>
#include <string>

int main() {
    for (const int count : {2, 3, 5, 10}) {
        std::cout << routh::to_cpp(links::recorded(count), "Links" + std::to_string(count));
    }
    std::string visits;
#ifdef ROBOTS_FOLDER
    setenv("ROUTH_DATA_DIR", ROBOTS_FOLDER, 1);
    for (const std::string robot : robots::names) {
        if (!robots::urdf_of(robot).empty()) {
            std::cout << routh::to_cpp(robots::recorded(robot), "generated::" + robot);
            visits += "    visit(\"" + robot + "\", generated::" + robot + "());\n";
        }
    }
#endif
    std::cout << "template <class Visit>\n"
              << "void visit_generated_robots([[maybe_unused]] const Visit& visit) {\n"
              << visits << "}\n";
}
