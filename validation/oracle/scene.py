"""The parts of a scene, with the conventions of the scene format."""
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from .arrays import Array, length, unit
from .grid import Grid
from .quadrature import gauss
from .shapes import Box, Quad, Rays, Shape, Span

# Unbounded fog is followed to this optical depth, where exp(-30) = 1e-13 of the light is left.
LAST_OPTICAL_DEPTH = 30.0


class Refusal(Exception):
    """Bad input, or an integral that the oracle does not compute."""


@dataclass(frozen=True, eq=False)
class Camera:
    """A pinhole. `right` and `down` are one pixel long, on the image plane at distance 1."""
    position: Array
    forward: Array
    right: Array
    down: Array
    width: int
    height: int

    def through(self, x: Array, y: Array) -> Array:
        """Directions, not normalised, through image points. (0, 0) is the top left corner."""
        return (self.forward + np.outer(x - self.width / 2, self.right)
                + np.outer(y - self.height / 2, self.down))

    def project(self, points: Array) -> tuple[Array, Array]:
        offset = points - self.position
        depth = offset @ self.forward * self.pixel_area
        return (offset @ self.right / depth + self.width / 2,
                offset @ self.down / depth + self.height / 2)

    @property
    def pixel_area(self) -> float:
        return float(self.right @ self.right)


@dataclass(frozen=True, eq=False)
class Medium:
    sigma_s: Array
    sigma_t: Array
    g: float
    bounds: Box | None
    grid: Grid | None = None

    def phase(self, cosine: Array) -> Array:
        """Henyey-Greenstein, per steradian. The cosine is between directions of travel."""
        base = 1 + self.g**2 - 2 * self.g * cosine
        value: Array = (1 - self.g**2) / (4 * np.pi) / (base * np.sqrt(base))
        return value

    @property
    def reach(self) -> float:
        return LAST_OPTICAL_DEPTH / float(self.sigma_t[self.sigma_s > 0].min())

    @property
    def limits(self) -> list[Box | Grid]:
        """There is fog only inside all of these."""
        return [limit for limit in (self.bounds, self.grid) if limit]

    def contains(self, point: Array) -> bool:
        return all(limit.contains(point) for limit in self.limits)

    def span(self, rays: Rays, stop: Array) -> Span:
        """The part of each ray that is in fog, before the distance `stop`."""
        if not self.limits:
            return np.zeros_like(stop), np.minimum(stop, self.reach)
        low, high = np.zeros_like(stop), stop
        for enters, leaves in (limit.span(rays) for limit in self.limits):
            low, high = np.maximum(low, enters), np.minimum(high, leaves)
        return low, high

    def column(self, rays: Rays, stop: Array) -> Array:
        """The integral of the density up to `stop`. Times sigma_t, it is the optical depth."""
        low, high = self.span(rays, stop)
        if self.grid:
            return self.grid.column(rays, low, high)
        return np.where(low < high, high - low, 0)


@dataclass(frozen=True, eq=False)
class Source:
    """A point light, or one quadrature node of a quad light, which emits as cos(theta)."""
    position: Array
    intensity: Array
    quad: Quad | None = None

    def nodes(self, order: int) -> Iterator["Source"]:
        yield self


@dataclass(frozen=True, eq=False)
class QuadLight:
    quad: Quad
    radiance: Array

    def nodes(self, order: int) -> Iterator[Source]:
        quad = self.quad
        for (u, du), (v, dv) in product(zip(*gauss(order)), repeat=2):
            yield Source(quad.corner + u * quad.u + v * quad.v,
                         self.radiance * length(quad.normal) * du * dv, quad)


@dataclass(frozen=True, eq=False)
class Scene:
    """`shapes` holds all that stops a ray, quad lights included. `glass` maps some to an index."""
    camera: Camera
    medium: Medium
    shapes: list[Shape]
    glass: dict[Shape, float]
    has_mirror: bool
    lights: list[Source | QuadLight]
    transport: str | None

    def shapes_but(self, *excluded: Shape | None) -> list[Shape]:
        return [shape for shape in self.shapes if shape not in excluded]


def pinhole(position: Array, look_at: Array, up: Array, fov: float,
            width: int, height: int) -> Camera:
    if not np.cross(look_at - position, up).any():
        raise Refusal("camera: look_at - position and up must be neither zero nor parallel")
    forward = unit(look_at - position)
    right = unit(np.cross(forward, up)) * 2 * np.tan(np.radians(fov) / 2) / width
    return Camera(position, forward, right, np.cross(forward, right), width, height)
