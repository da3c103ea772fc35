"""Chooses the integrals for a transport, and states their error from three refinement levels."""
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import caustic, double, single
from .arrays import Array
from .scene import Refusal, Scene

Integral = Callable[[Scene, int], Array]

TRANSPORTS: dict[str, list[Integral]] = {
    "L V E": [single.film],
    "L V V E": [double.film],
    "L S+ V E": [caustic.film],
    "L S* V E": [caustic.film, single.film],
}
LOWEST_LEVEL = 2
FLOAT32_ROUNDING = 2.0**-24


@dataclass(frozen=True)
class Estimate:
    """One quantity at three successive levels, the finest first."""
    levels: Array

    @property
    def value(self) -> Array:
        finest: Array = self.levels[0]
        return finest

    @property
    def error(self) -> Array:
        """Absolute. The second difference covers two levels that agree by accident."""
        fine, middle, coarse = self.levels
        change: Array = np.maximum(abs(fine - middle), abs(fine - coarse) / 2)
        return change + FLOAT32_ROUNDING * abs(self.value)

    @property
    def relative_errors(self) -> Array:
        """Of every entry that is not black."""
        lit = self.value > 0
        return self.error[lit] / self.value[lit]

    def mean(self) -> "Estimate":
        return Estimate(self.levels.mean(axis=(1, 2)))

    def blocks(self, size: int) -> "Estimate":
        """Sums over square blocks of pixels."""
        sums = self.levels
        for axis in (1, 2):
            sums = np.add.reduceat(sums, np.arange(0, sums.shape[axis], size), axis)
        return Estimate(sums)


def solve(scene: Scene, transport: str | None, level: int) -> Estimate:
    """The film, of shape (height, width, 3) with row 0 at the top."""
    if level < LOWEST_LEVEL:
        raise Refusal(f"the level must be at least {LOWEST_LEVEL}")
    integrals = _integrals(transport)
    # The order of every rule grows by sqrt(2) a level: 1, 2, 3, 4, 6, 8, 11, 16, 23...
    orders = [round(2**((level + 1 - back) / 2)) for back in range(3)]
    films = np.array([sum(integral(scene, order) for integral in integrals) for order in orders])
    if not np.isfinite(films).all():
        raise Refusal("the film is not finite: the scene is degenerate")
    return Estimate(films.reshape(3, scene.camera.height, scene.camera.width, 3))


def _integrals(transport: str | None) -> list[Integral]:
    covered = f'the oracle computes only {", ".join(TRANSPORTS)}'
    if transport is None:
        raise Refusal(f"the scene has no transport, so give --transport; {covered}")
    for name, integrals in TRANSPORTS.items():
        if name.replace(" ", "") == "".join(transport.split()):
            return integrals
    raise Refusal(f'cannot compute "{transport}"; {covered}')
