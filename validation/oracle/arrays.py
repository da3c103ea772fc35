"""Array types and vector helpers. Vectors lie along the last axis."""
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]


def dot(a: Array, b: Array) -> Array:
    product: Array = np.einsum("...i,...i->...", a, b)
    return product


def length(a: Array) -> Array:
    return np.sqrt(dot(a, a))


def unit(a: Array) -> Array:
    return a / length(a)[..., None]
