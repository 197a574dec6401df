"""SciPy's side of response.cpp: the response curve of x'' + 0.05 x' + x + 0.1 x³ = 0.18 cos ωt, by shooting.

It takes pseudo-arclength steps in (x, x', ω) by the rules of routh's follower, and so has about as many points. Each has its
amplitude and its multipliers. Prints the CPU seconds, the changes of verdict, and ω and the amplitude of each fold and
then of each point.
"""

import math
import time

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

TOLERANCE = 1e-10
FIRST, LAST, STEPS = 0.5, 2.5, 100
ALONG_OMEGA = np.array([0.0, 0.0, 1.0])


def rates(t, y, omega):
    """The motion, and its variations by x, x' and ω."""
    x, v, a, b, c, d, e, f = y.tolist()
    k = 1 + 0.3 * x * x
    return [v, 0.18 * math.cos(omega * t) - 0.05 * v - x - 0.1 * x**3, b, -0.05 * b - k * a, d, -0.05 * d - k * c,
            f, -0.05 * f - k * e - 0.18 * t * math.sin(omega * t)]


def shoot(u):
    """The residual and its Jacobian."""
    period = 2 * math.pi / u[2]
    y = solve_ivp(rates, (0, period), [u[0], u[1], 1, 0, 0, 1, 0, 0], "DOP853", args=(u[2],),
                  rtol=TOLERANCE, atol=TOLERANCE).y[:, -1]
    jacobian = y[2:].reshape(3, 2).T - np.eye(2, 3)
    jacobian[:, 2] -= np.array(rates(period, y, u[2])[:2]) * period / u[2]
    return y[:2] - u[:2], jacobian


def corrected(u, normal):
    """The point in a hyperplane and the Jacobian there, or None."""
    for _ in range(8):
        residual, jacobian = shoot(u)
        u = u - np.linalg.solve(np.vstack([jacobian, normal]), np.append(residual, 0))
        if np.linalg.norm(residual) < 100 * TOLERANCE * np.linalg.norm(u[:2]):
            return u, jacobian
    return None


def tangent(jacobian, normal):
    return np.linalg.solve(np.vstack([jacobian, normal]), ALONG_OMEGA)


def amplitude(u):
    def motion(t, y):
        return [y[1], 0.18 * math.cos(u[2] * t) - 0.05 * y[1] - y[0] - 0.1 * y[0] ** 3]

    run = solve_ivp(motion, (0, 2 * math.pi / u[2]), u[:2], "DOP853", events=lambda t, y: y[1], rtol=TOLERANCE, atol=TOLERANCE)
    return np.ptp(run.y_events[0][:, 0]) / 2


def point(u, jacobian):
    return u[2], amplitude(u), np.abs(np.linalg.eigvals(jacobian[:, :2] + np.eye(2))).max() < 1


def fold_between(u, v, normal):
    def at(share):
        return corrected(u + share * (v - u), normal)

    fold = at(brentq(lambda share: tangent(at(share)[1], normal)[2], 0, 1, xtol=1e-8))[0]
    return [fold[2], amplitude(fold)]


def response_curve():
    u, jacobian = corrected(np.array([0.2, 0, FIRST]), ALONG_OMEGA)
    direction = tangent(jacobian, ALONG_OMEGA)
    points, folds, length, largest = [point(u, jacobian)], [], 0.1, 0
    while u[2] < LAST - 1e-12:
        largest = max(largest, points[-1][1])
        size = max(points[-1][1], largest / 10)
        weights = np.array([size, size * u[2], LAST - FIRST]) ** -2.0
        direction /= math.sqrt(weights @ direction**2)
        normal = weights * direction
        place = round((u[2] - FIRST) / (LAST - FIRST) * STEPS, 9)
        target = FIRST + (LAST - FIRST) / STEPS * (math.floor(place) + 1 if direction[2] > 0 else math.ceil(place) - 1)
        to_target = (target - u[2]) / direction[2]
        found = corrected(u + min(length, to_target) * direction, ALONG_OMEGA if to_target < length else normal)
        onward = None if found is None else tangent(found[1], normal)
        if found is None or weights @ onward**2 > 1 / 0.9**2:
            length = min(length, to_target) / 2
            continue
        if (onward[2] > 0) != (direction[2] > 0):
            folds += fold_between(u, found[0], weights * (found[0] - u))
        u, direction, length = found[0], onward, min(2 * length, 0.1)
        points.append(point(*found))
    return points, folds


start = time.process_time()
points, folds = response_curve()
print(time.process_time() - start, sum(a[2] != b[2] for a, b in zip(points, points[1:])), *folds,
      *(number for own in points for number in own[:2]))
