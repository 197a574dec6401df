"""The errors of a response curve of x'' + 0.05 x' + x + 0.1 x³ = 0.18 cos ωt, by harmonic balance to the 41st harmonic.

Takes each point's ω and amplitude as arguments. Prints the median and the 90th percentile of the amplitudes' relative errors.
"""

import sys

import numpy as np

ORDERS = np.arange(1, 42, 2)
ANGLES = np.arange(256) * 2 * np.pi / 256
WAVES = np.hstack([np.cos(np.outer(ANGLES, ORDERS)), np.sin(np.outer(ANGLES, ORDERS))])
PROJECTION = WAVES.T * 2 / len(ANGLES)


def harmonics(omega, amplitude):
    """The complex harmonics of the solution near an amplitude, by Newton's method from a guess with two of them."""
    third = 0.025 * amplitude**3 / (9 * omega**2 - 1 - 0.075 * amplitude**2)
    phase = np.exp(-1j * np.arctan2(0.05 * omega, 1 - omega**2 + 0.075 * (amplitude - third) * amplitude))
    guess = np.pad([(amplitude - third) * phase, third * phase**3], (0, len(ORDERS) - 2))
    spring, damper = np.diag(1 - (omega * ORDERS) ** 2), np.diag(0.05 * omega * ORDERS)
    linear = np.block([[spring, damper], [-damper, spring]])
    sizes = np.append(guess.real, -guess.imag)
    for _ in range(40):
        x = WAVES @ sizes
        residual = linear @ sizes + PROJECTION @ (0.1 * x**3 - 0.18 * np.cos(ANGLES))
        sizes -= np.linalg.solve(linear + PROJECTION @ (0.3 * x[:, None] ** 2 * WAVES), residual)
    return sizes[: len(ORDERS)] - 1j * sizes[len(ORDERS) :]


def greatest(terms):
    """The maximum of a Fourier series, by Newton's method from its highest sample."""

    def derivative(angle, order):
        return (np.exp(1j * np.multiply.outer(angle, ORDERS)) @ (terms * (1j * ORDERS) ** order)).real

    top = ANGLES[np.argmax(derivative(ANGLES, 0))]
    for _ in range(8):
        top -= derivative(top, 1) / derivative(top, 2)
    return derivative(top, 0)


points = np.array(sys.argv[1:], float).reshape(-1, 2)
print(*np.percentile([abs(amplitude / greatest(harmonics(omega, amplitude)) - 1) for omega, amplitude in points], [50, 90]))
