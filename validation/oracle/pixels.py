"""A quadrature rule over every pixel, cut along the edges that show in the image."""
from typing import NamedTuple

import numpy as np

from .arrays import Array, Indices, dot, length, unit
from .quadrature import Nodes, Pieces, fill, split
from .scene import Scene
from .shapes import Quad, Rays, Sphere


class PixelRule(NamedTuple):
    """Camera rays, with weights that sum to 1 in each pixel. Pixels count along rows."""
    pixel: Indices
    rays: Rays
    weight: Array


def pixel_rule(scene: Scene, light: Array, order: int) -> PixelRule:
    """Integrates along x, cut at each edge, and then along y, cut where an edge meets a side."""
    camera = scene.camera
    planes = _edge_planes(scene, light)

    def crossings(x: Array, y: Array, step: Array) -> Array:
        """How many steps from each image point every edge lies."""
        start = camera.through(x, y)
        lines = Rays(start, np.broadcast_to(step, start.shape))
        return np.column_stack([lines.crossings(np.zeros(3), planes)] + [
            _outline_crossings(shape, camera.position, lines)
            for shape in scene.shapes if isinstance(shape, Sphere)])

    top, left = np.indices((camera.height, camera.width), dtype=float).reshape(2, -1)
    sides = [crossings(x, top, camera.down) for x in (left, left + 1)]
    rows = _unit_rule(sides, order)
    left, y = left[rows.owner], top[rows.owner] + rows.position
    points = _unit_rule([crossings(left, y, camera.right)], order)
    direction = unit(camera.through(left[points.owner] + points.position, y[points.owner]))
    return PixelRule(rows.owner[points.owner],
                     Rays(np.broadcast_to(camera.position, direction.shape), direction),
                     rows.weight[points.owner] * points.weight)


def _unit_rule(cuts: list[Array], order: int) -> Nodes:
    """Rules on [0, 1]. Pieces that end at a cut get the square-root substitution."""
    size = len(cuts[0])
    pieces = split(np.zeros(size), np.ones(size), cuts)
    whole = pieces.high - pieces.low == 1
    rules = [fill(Pieces(pieces.owner[chosen], pieces.low[chosen], pieces.high[chosen]),
                  np.full(chosen.sum(), count), square_root_ends=cut)
             for chosen, count, cut in ((whole, order, False), (~whole, order + 2, True))
             if chosen.any()]
    return Nodes(*(np.concatenate(column) for column in zip(*rules)))


def _edge_planes(scene: Scene, light: Array) -> Array:
    """Normals of the planes through the camera across which radiance jumps or has a kink."""
    camera = scene.camera
    eye, to_light = camera.position, light - camera.position
    planes = [np.empty((0, 3))]
    if abs(to_light @ camera.forward) > 0:
        # The row and column of the light's image, where radiance is singular.
        x, y = camera.project(light)
        if 0 <= x <= camera.width and 0 <= y <= camera.height:
            planes.append(np.cross(to_light, [camera.right, camera.down]))
    if scene.medium.bounds:
        planes.append(scene.medium.bounds.edge_planes(eye))
    for shape in scene.shapes:
        # Each shape's outline, the outline of its shadow, and its highest and lowest rows.
        if isinstance(shape, Quad):
            spokes = shape.corners - eye
            planes += [shape.edge_planes(eye), np.cross(spokes, to_light),
                       np.cross(spokes, camera.right)]
        else:
            planes += [shape.tangent_planes(eye, line) for line in (to_light, camera.right)]
    return np.concatenate(planes)


def _outline_crossings(sphere: Sphere, eye: Array, lines: Rays) -> Array:
    """Where lines of directions cross the cone that touches the sphere; NaN if they do not."""
    axis = sphere.center - eye
    form = np.outer(axis, axis) - (length(axis)**2 - sphere.radius**2) * np.eye(3)
    a = dot(lines.direction @ form, lines.direction)
    b = dot(lines.direction @ form, lines.origin)
    c = dot(lines.origin @ form, lines.origin)
    with np.errstate(divide="ignore", invalid="ignore"):
        q = -b - np.copysign(np.sqrt(b * b - a * c), b)
        return np.column_stack([q / a, c / q])
