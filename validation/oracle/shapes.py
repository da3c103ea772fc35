"""Spheres, quads and boxes: where a ray meets one, and which part of a ray lies in its shadow."""
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from .arrays import Array, Indices, dot, length, unit

Span = tuple[Array, Array]


class Rays(NamedTuple):
    """Origins and unit directions, each of shape (n, 3)."""
    origin: Array
    direction: Array

    def take(self, which: slice | Indices) -> "Rays":
        return Rays(self.origin[which], self.direction[which])

    def height(self, point: Array, normal: Array) -> tuple[Array, Array]:
        """(a, b) such that a ray is a + b t above the plane after a distance t."""
        return (self.origin - point) @ normal.T, self.direction @ normal.T

    def crossings(self, point: Array, normals: Array) -> Array:
        """Distances to planes that share a point; not finite where a ray is parallel."""
        a, b = self.height(point, normals)
        with np.errstate(divide="ignore", invalid="ignore"):
            return -a / b


def where_positive(forms: Iterable[tuple[Array, Array]]) -> Span:
    """The range of t on which every a + b t is positive. It is empty unless low < high."""
    low, high = np.array(-np.inf), np.array(np.inf)
    for a, b in forms:
        with np.errstate(divide="ignore", invalid="ignore"):
            root = -a / b
        low = np.maximum(low, np.where(b > 0, root, np.where((b == 0) & (a <= 0), np.inf, -np.inf)))
        high = np.minimum(high, np.where(b < 0, root, np.inf))
    return low, high


@dataclass(frozen=True, eq=False)
class Sphere:
    center: Array
    radius: float

    def distance(self, point: Array) -> float:
        """Negative inside."""
        return float(length(point - self.center)) - self.radius

    def hit(self, rays: Rays) -> Array:
        """Distance along rays that start outside, or infinity."""
        to_center = self.center - rays.origin
        along = dot(to_center, rays.direction)
        half_chord_squared = self.radius**2 - dot(to_center, to_center) + along**2
        hits = (half_chord_squared > 0) & (along > 0)
        return np.where(hits, along - np.sqrt(np.abs(half_chord_squared)), np.inf)

    def shadow(self, rays: Rays, viewpoint: Array) -> Span:
        """The part of each ray that is hidden from the viewpoint.

        The plane of the viewpoint and the ray cuts the sphere in a circle. The shadow lies
        between that circle's two tangents, beyond the chord that joins their points of contact.
        """
        axis = self.center - viewpoint
        offset = rays.origin - viewpoint
        normal = unit(np.cross(offset, rays.direction))
        circle_squared = self.radius**2 - (normal @ axis)**2
        circle = np.sqrt(np.where(circle_squared > 0, circle_squared, 0))  # 0: an empty wedge
        tangent = np.sqrt(axis @ axis - self.radius**2)
        sideways = tangent * np.cross(normal, axis)
        a, b = rays.height(viewpoint, axis)
        c, d = dot(offset, sideways), dot(rays.direction, sideways)
        return where_positive([(a - tangent**2, b), (circle * a + c, circle * b + d),
                               (circle * a - c, circle * b - d)])

    def tangent_planes(self, point: Array, line: Array) -> Array:
        """Normals of the two planes, if any, that hold a line and touch the sphere."""
        line = unit(line)
        across = self.center - point - ((self.center - point) @ line) * line
        if length(across) <= self.radius:
            return np.empty((0, 3))
        sine = self.radius / length(across)
        side = np.sqrt(1 - sine**2) * np.cross(line, across)
        return np.array([sine * across + side, sine * across - side])


@dataclass(frozen=True, eq=False)
class Quad:
    corner: Array
    u: Array
    v: Array

    @property
    def normal(self) -> Array:
        """Its length is the area."""
        return np.cross(self.u, self.v)

    @property
    def corners(self) -> Array:
        offsets: Array = np.array([0 * self.u, self.u, self.u + self.v, self.v])
        return self.corner + offsets

    def distance(self, point: Array) -> float:
        edges = np.column_stack([self.u, self.v])
        return float(length(lsq_linear(edges, point - self.corner, (0, 1), method="bvls").fun))

    def hit(self, rays: Rays) -> Array:
        dual = np.linalg.inv(np.column_stack([self.u, self.v, self.normal]))
        a, b = rays.height(self.corner, dual)
        with np.errstate(divide="ignore", invalid="ignore"):
            t = -a[:, 2] / b[:, 2]
            u, v = a[:, 0] + t * b[:, 0], a[:, 1] + t * b[:, 1]
        return np.where((t > 0) & (u >= 0) & (u <= 1) & (v >= 0) & (v <= 1), t, np.inf)

    def edge_planes(self, viewpoint: Array) -> Array:
        spokes = self.corners - viewpoint
        return np.cross(spokes, np.roll(spokes, -1, axis=0))

    def shadow(self, rays: Rays, viewpoint: Array) -> Span:
        """The part of each ray inside the pyramid of the four edges and beyond the quad."""
        side = np.sign((self.corner - viewpoint) @ self.normal)
        walls = [rays.height(viewpoint, side * normal) for normal in self.edge_planes(viewpoint)]
        return where_positive([*walls, rays.height(self.corner, side * self.normal)])


@dataclass(frozen=True, eq=False)
class Box:
    low: Array
    high: Array

    def contains(self, point: Array) -> bool:
        return bool(np.all((self.low <= point) & (point <= self.high)))

    def span(self, rays: Rays) -> Span:
        return where_positive([rays.height(self.low, axis) for axis in np.eye(3)]
                              + [rays.height(self.high, -axis) for axis in np.eye(3)])

    def edge_planes(self, viewpoint: Array) -> Array:
        corners = np.array(list(product(*zip(self.low, self.high)))) - viewpoint
        return np.array([np.cross(corners[i], corners[i | bit])
                         for i in range(8) for bit in (1, 2, 4) if not i & bit])


Shape = Sphere | Quad


def hits(shapes: Sequence[Shape], rays: Rays) -> Array:
    """Distances, one row per shape, under a first row of infinities that stands for a miss."""
    return np.array([np.full(len(rays.origin), np.inf)] + [shape.hit(rays) for shape in shapes])
