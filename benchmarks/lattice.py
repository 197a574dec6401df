"""SciPy's side of lattice.cpp. Prints two times, then the numbers that both sides must agree on."""

import sys
import time

import numpy as np
from scipy import sparse
from scipy.sparse import linalg


def chain(size):
    return sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(size, size))


def factorise(matrix):
    return linalg.splu(matrix.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0,
                       options={"SymmetricMode": True})


def tenth_square(mass, stiffness):
    inverse = linalg.LinearOperator(mass.shape, factorise(stiffness).solve, dtype=float)
    return max(linalg.eigsh(stiffness, 10, mass, sigma=0, OPinv=inverse, tol=1e-11)[0])


def length_after_steps(mass, stiffness, h=0.5):
    """By the trapezoidal rule, from rest under a unit force on every mass."""
    factors = factorise(mass + h * h / 4 * stiffness)
    q = np.zeros(mass.shape[0])
    v = q.copy()
    for _ in range(100):
        change = h * factors.solve(1 - stiffness @ (q + h / 2 * v))
        q += h * (v + change / 2)
        v += change
    return np.linalg.norm(q)


width, height = map(int, sys.argv[1:])
matrices = sparse.identity(width * height, format="csr"), sparse.kronsum(chain(width), chain(height), "csr")
times, results = [], []
for work in tenth_square, length_after_steps:
    start = time.perf_counter()
    results.append(work(*matrices))
    times.append(time.perf_counter() - start)
print(*times, *results)
