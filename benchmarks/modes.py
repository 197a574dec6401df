"""SciPy's side of modes.cpp. Prints the median CPU seconds, then the numbers that both sides must agree on."""

import statistics
import sys
import time

import numpy as np
from scipy import linalg

SIZE = 400


def gram(rank, seed):
    """A Aᵀ, with the entries of A from SplitMix64."""
    word = np.uint64
    bits = word(seed) + np.arange(1, SIZE * rank + 1, dtype=word) * word(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> word(30))) * word(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> word(27))) * word(0x94D049BB133111EB)
    rows = (((bits ^ (bits >> word(31))) >> word(11)) * 2.0**-52 - 1).reshape(rank, SIZE)
    return rows.T @ rows


def pair_named(name):
    unit = np.eye(SIZE)
    if name == "chain":
        stiffness = 2 * unit - np.eye(SIZE, k=1) - np.eye(SIZE, k=-1)
        stiffness[-1, -1] = 1
        return unit, stiffness
    return gram(SIZE, 1) + SIZE * unit, gram(SIZE - 6, 2) if name == "free" else gram(SIZE, 2) + unit


mass, stiffness = pair_named(sys.argv[1])
times = []
for _ in range(9):
    start = time.process_time()
    squares, shapes = linalg.eigh(stiffness, mass)
    times.append(time.process_time() - start)
print(statistics.median(times), squares @ np.arange(1, SIZE + 1), np.abs(shapes[:, 6:]).sum())
