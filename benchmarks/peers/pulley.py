"""SciPy's side of scipy.cpp: the pulley's 10,001 samples. Prints the seconds, then the last x1."""

import sys
import time

import numpy as np
from scipy import integrate, signal

MASS = np.array([[8.0, 1, 0], [1, 1, 2], [0, 2, 16]])
STIFFNESS = np.diag([20.0, 15, 0])
FORCE = 9.81 * np.array([8.0, 1, 0])
TIMES = np.linspace(0, 20, 10_001)


def first_order():
    zeros = np.zeros((3, 3))
    dynamics = np.block([[zeros, np.eye(3)], [-np.linalg.solve(MASS, STIFFNESS), zeros]])
    return dynamics, np.concatenate([np.zeros(3), np.linalg.solve(MASS, FORCE)])


def solve_ivp():
    dynamics, fall = first_order()
    return integrate.solve_ivp(lambda t, x: dynamics @ x + fall, (0, 20), np.zeros(6), "DOP853", TIMES,
                               rtol=1e-9, atol=1e-9).y[0, -1]


def lsim():
    dynamics, fall = first_order()
    system = dynamics, fall[:, None], np.eye(6), np.zeros((6, 1))
    return signal.lsim(system, np.ones_like(TIMES), TIMES, interp=False)[1][-1, 0]


solve = {"solve_ivp": solve_ivp, "lsim": lsim}[sys.argv[1]]
solve()
start = time.perf_counter()
stretch = solve()
print(time.perf_counter() - start, stretch)
