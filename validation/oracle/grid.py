"""A trilinear density, and its exact integral along rays."""
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import map_coordinates

from .arrays import Array
from .quadrature import batches, gauss, split
from .shapes import Box, Rays, Span


@dataclass(frozen=True, eq=False)
class Grid:
    """`values[i, j, k]` sits at `origin + axes @ (i, j, k)`. The outermost layer is all zeros."""
    values: Array
    origin: Array
    axes: Array

    def contains(self, point: Array) -> bool:
        return self._box.contains(self._index(point))

    def span(self, rays: Rays) -> Span:
        """The part of each line outside which the density is 0."""
        return self._box.span(self._index_rays(rays))

    def walls(self, rays: Rays) -> Array:
        """Distances to the planes between cells, one row per ray; not finite where parallel."""
        origin, direction = self._index_rays(rays)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.column_stack([
                (np.arange(1, size - 1) - origin[:, i, None]) / direction[:, i, None]
                for i, size in enumerate(self.values.shape)])

    def density(self, rays: Rays, t: Array) -> Array:
        """At distances whose last axis runs over the rays."""
        origin, direction = self._index_rays(rays)
        points = [origin[:, i] + t * direction[:, i] for i in range(3)]
        density: Array = map_coordinates(self.values, points, order=1, mode="nearest")
        return density

    def column_in_cell(self, rays: Rays, low: Array, high: Array) -> Array:
        """The integral of the density where no wall lies between `low` and `high`.

        The density is a cubic there, for which two Gauss nodes are exact.
        """
        nodes, weights = gauss(2)
        width = high - low
        mean = np.tensordot(weights, self.density(rays, low + np.multiply.outer(nodes, width)), 1)
        return mean * width

    def column(self, rays: Rays, low: Array, high: Array) -> Array:
        """The integral of the density over a part of each ray's span; 0 unless low < high."""
        total = np.zeros(len(low))
        for batch in batches(len(low)):
            part = rays.take(batch)
            owner, start, end = split(low[batch], high[batch], [self.walls(part)])
            total[batch] = np.bincount(owner, self.column_in_cell(part.take(owner), start, end),
                                       len(part.origin))
        return total

    @property
    def _box(self) -> Box:
        return Box(np.zeros(3), np.array(self.values.shape) - 1.0)

    def _index(self, points: Array) -> Array:
        index: Array = (points - self.origin) @ np.linalg.inv(self.axes).T
        return index

    def _index_rays(self, rays: Rays) -> Rays:
        """Directions are not normalised again, so distances stay those of the scene."""
        return Rays(self._index(rays.origin), rays.direction @ np.linalg.inv(self.axes).T)
