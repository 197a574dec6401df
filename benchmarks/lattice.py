"""SciPy's side of lattice.cpp. Prints the CPU time of one task, then the numbers that both sides must agree on."""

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


def pole_sums(mass, damping, stiffness, shift, scale, count):
    """Of the poles nearest to the shift, those with Im s > 0: the sums of their real and imaginary parts.

    eigs gets the inverse of the first-order form, for which only the n x n quadratic is factorised.
    The velocities are scaled to the size of the displacements. At a real shift the arithmetic is real,
    and the conjugates come too.
    """
    n = mass.shape[0]
    factors = factorise(stiffness + shift * damping + shift**2 * mass if shift else stiffness)
    by_position, by_velocity = (-damping - shift * mass).tocsr(), -scale * mass

    def inverse(state):
        x = factors.solve(by_position @ state[:n] + by_velocity @ state[n:])
        return np.concatenate([x, (state[:n] + shift * x) / scale])

    operator = linalg.LinearOperator((2 * n, 2 * n), inverse, dtype=type(shift))
    poles = shift + 1 / linalg.eigs(operator, count, tol=1e-10)[0]
    poles = poles[poles.imag > 1e-6]  # rounding splits a rigid mode's double pole
    return poles.real.sum(), poles.imag.sum()


def band_sums(mass, stiffness, low=0.5, high=0.5025, count=24):
    """eigsh is told how many modes the band has, which routh has to find out."""
    shift = (low**2 + high**2) / 2
    inverse = linalg.LinearOperator(mass.shape, factorise(stiffness - shift * mass).solve, dtype=float)
    squares = linalg.eigsh(stiffness, count, mass, sigma=shift, OPinv=inverse, tol=1e-10)[0]
    return squares.sum(), count


def lattice(width, height):
    return sparse.kronsum(chain(width), chain(height), "csr")


def twins(block, pattern):
    return sparse.kron(pattern, block, "csr")


size = 100_000
mass, held, plane = sparse.identity(size, format="csr"), lattice(400, 250), lattice(250, 200)
planes = twins(plane, sparse.identity(2))
dampers = 1e-5 * mass + 5e-3 * held + sparse.diags(2e-3 * (np.arange(size) % 97 == 0))
spin = twins(sparse.diags(np.linspace(0.002, 0.01, size // 2)) + 0.1 * plane, sparse.csr_matrix([[0.0, 1], [-1, 0]]))
drag = 5e-3 * planes + spin
free = held - sparse.diags(held @ np.ones(size))
line = chain(size).tocsr()
tasks = [
    lambda: (tenth_square(mass, held), 1),
    lambda: (length_after_steps(mass, held), 1),
    lambda: pole_sums(mass, dampers, held, 0.0, 0.03, 20),
    lambda: pole_sums(mass, dampers, held, 0.2j, 0.2, 10),
    lambda: pole_sums(mass, drag, planes, 0.0, 0.03, 20),
    lambda: pole_sums(mass, drag, planes, 0.2j, 0.2, 10),
    lambda: band_sums(mass, held),
    lambda: pole_sums(mass, 5e-3 * free, free, 1e-3, 0.03, 20),
    lambda: pole_sums(mass, 1e-6 * mass + 5e-3 * line, line, 0.0, 2e-4, 20),
]
start = time.process_time()
results = tasks[int(sys.argv[1])]()
print(time.process_time() - start, *results)
