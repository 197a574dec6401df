#pragma once

#include "sheet.hpp"

#include <array>

namespace textbook {

void example_8_1(Sheet& sheet);
void example_8_2(Sheet& sheet);
void example_8_3(Sheet& sheet);
void example_8_4(Sheet& sheet);
void example_8_5(Sheet& sheet);
void example_8_6_down(Sheet& sheet);
void example_8_6_up(Sheet& sheet);
void example_8_6_stop(Sheet& sheet);
void question_1(Sheet& sheet);
void question_2(Sheet& sheet);
void question_3(Sheet& sheet);
void question_4(Sheet& sheet);
void question_5(Sheet& sheet);
void problem_1(Sheet& sheet);
void problem_2(Sheet& sheet);
void problem_3(Sheet& sheet);
void problem_4(Sheet& sheet);
void problem_5(Sheet& sheet);
void problem_6(Sheet& sheet);
void problem_7(Sheet& sheet);
void problem_8(Sheet& sheet);
void problem_8_leaving(Sheet& sheet);
void problem_9_resonance(Sheet& sheet);
void problem_9_inverted(Sheet& sheet);
void problem_10(Sheet& sheet);
void problem_11(Sheet& sheet);

// Example 8.1's mechanism, which Problem 1 uses too.
routh::Lagrangian<2> cart_on_wedge();
routh::Assembly<> linear_cart_on_wedge();

// The same with y, the height above the face, held at zero. Example 8.6 adds friction to it.
routh::Mechanism<3> block_on_wedge();

struct Problem {
    const char* id;
    const char* title;
    void (*solve)(Sheet&);
};

inline constexpr std::array<Problem, 26> problems{{
    {"example_8_1", "Cart on a free wedge", example_8_1},
    {"example_8_2", "Three cylinders, three pulleys", example_8_2},
    {"example_8_3", "Motorcycle in a bend", example_8_3},
    {"example_8_4", "Pendulum on an accelerating cart", example_8_4},
    {"example_8_5", "Pendulum with quadratic drag", example_8_5},
    {"example_8_6_down", "Block on a free wedge, sliding down", example_8_6_down},
    {"example_8_6_up", "Block on a free wedge, sliding up", example_8_6_up},
    {"example_8_6_stop", "Block on a free wedge, coming to a stop", example_8_6_stop},
    {"question_1", "Toppling bar", question_1},
    {"question_2", "Atwood's machine", question_2},
    {"question_3", "Particle on a cylinder", question_3},
    {"question_4", "Two coupled coordinates", question_4},
    {"question_5", "Solar orbit", question_5},
    {"problem_1", "The cart and the wedge, with numbers", problem_1},
    {"problem_2", "Block unwinding a pulley", problem_2},
    {"problem_3", "Particle on a parabola", problem_3},
    {"problem_4", "Double pulley", problem_4},
    {"problem_5", "Pendulum on a towed cart", problem_5},
    {"problem_6", "Cart and moving pulley", problem_6},
    {"problem_7", "Block on a fixed slope", problem_7},
    {"problem_8", "Sliding ladder", problem_8},
    {"problem_8_leaving", "Ladder that leaves the wall", problem_8_leaving},
    {"problem_9_resonance", "Pendulum with a driven pivot, slowly", problem_9_resonance},
    {"problem_9_inverted", "Pendulum with a driven pivot, fast", problem_9_inverted},
    {"problem_10", "Diver", problem_10},
    {"problem_11", "Kepler orbit", problem_11},
}};

} // namespace textbook
