#pragma once

#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/dense_output_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

// routh does not use these steppers of Odeint's, but it has been released with them, and programs
// may name them without an include of their own. They cost little beside `RungeKutta4`'s.
