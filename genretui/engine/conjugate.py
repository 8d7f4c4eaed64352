"""Solves a linear system whose matrix is known only by what it does to a vector."""

from collections.abc import Callable

import numpy as np

from genretui.engine.model import Floats

LinearMap = Callable[[Floats], Floats]
MAX_STEPS = 100


def conjugate_gradients(times: LinearMap, target: Floats, tolerance: float) -> Floats:
    """An x with |times(x) - target| <= tolerance x |target|, for a positive definite `times`."""
    solution = np.zeros_like(target)
    residual, direction = target.copy(), target.copy()
    error = first_error = np.vdot(residual, residual)
    for _ in range(MAX_STEPS):
        if error <= tolerance**2 * first_error:
            break
        product = times(direction)
        curvature = np.vdot(direction, product)
        if curvature <= 0:
            break
        solution += error / curvature * direction
        residual -= error / curvature * product
        error, previous = np.vdot(residual, residual), error
        direction *= error / previous
        direction += residual
    return solution
