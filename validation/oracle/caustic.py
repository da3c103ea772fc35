"""L S+ V E: a glass ball's caustic, integrated over light rays and cut at pixel borders.

In these coordinates the caustic's folds and focal line are not singular, and no Jacobian occurs.
"""
from collections.abc import Iterator
from itertools import product

import numpy as np

from .airlight import airlight, visible_pieces
from .arrays import Array, length
from .ball import Branch
from .fan import Beams, Fan
from .quadrature import slow_order, sum_by
from .scene import Refusal, Scene
from .shapes import Sphere, where_positive

# A fan's resolution per unit of order, for the reflection of a point light.
RESOLUTION = 22


def film(scene: Scene, order: int) -> Array:
    ball = the_ball(scene)
    total = np.zeros((scene.camera.height * scene.camera.width, 3))
    for fan, count in _fans(scene, ball, order):
        for beams in fan.beams(count):
            total += _splat(scene, beams, order)
    return total


def the_ball(scene: Scene) -> Sphere:
    ball = next(iter(scene.glass), None)
    if len(scene.glass) != 1 or not isinstance(ball, Sphere) or scene.has_mirror:
        raise Refusal("a caustic needs exactly one glass sphere, and no other glass or mirror")
    if scene.glass[ball] < 1:
        raise Refusal("a caustic needs an ior of at least 1")
    if any(shape.distance(ball.center) < ball.radius for shape in scene.shapes_but(ball)):
        raise Refusal("no other shape may reach into the glass sphere")
    return ball


def _fans(scene: Scene, ball: Sphere, order: int) -> Iterator[tuple[Fan, int]]:
    """One fan for each branch and source, and the resolution that it gets."""
    longest = 3 + order
    for light, chords in product(scene.lights, range(longest + 1)):
        # Energy falls as chords^-4. R is faint too, but it alone lights much of the frame.
        need = 1 if chords < 2 else 1.4 / chords**1.6
        sources = list(light.nodes(slow_order(order * need)))
        for i, source in enumerate(sources):
            branch = Branch(ball.radius, scene.glass[ball],
                            float(length(ball.center - source.position)), chords, chords == longest)
            # Sources get different grids, so that their errors partly cancel and fewer rays do.
            count = RESOLUTION * order * need * (1 + 0.3 * i / len(sources)) / len(sources)**0.4
            yield Fan(scene, ball, source, branch), 4 + int(count)


def _splat(scene: Scene, beams: Beams, order: int) -> Array:
    """The film of some beams. A pixel's importance is 1 / (area cos^3) per steradian."""
    camera = scene.camera
    columns, rows = np.arange(camera.width + 1.0), np.arange(camera.height + 1.0)
    right_of = np.cross(camera.down, camera.through(columns, 0 * columns))
    below = np.cross(camera.through(0 * rows, rows), camera.right)
    enters, leaves = where_positive(beams.rays.height(camera.position, normal) for normal in
                                    (right_of[0], -right_of[-1], below[0], -below[-1]))
    fog_start, fog_end = scene.medium.span(beams.rays, beams.stop)
    low, high = np.maximum(fog_start, enters), np.minimum(fog_end, leaves)
    framed = np.flatnonzero(low < high)
    rays = beams.rays.take(framed)
    borders = rays.crossings(camera.position, np.concatenate([right_of[1:-1], below[1:-1]]))
    pieces = visible_pieces(scene.medium, rays, (low[framed], high[framed]), camera.position,
                            scene.shapes, [borders])
    values = airlight(scene.medium, rays, fog_start[framed], pieces, camera.position,
                      camera.forward, power=-3, least=2, density=np.sqrt(order))
    middle = (pieces.low + pieces.high)[:, None] / 2
    x, y = camera.project(rays.origin[pieces.owner] + middle * rays.direction[pieces.owner])
    # Searching the inner borders keeps a sliver at the frame's edge in the outermost pixel.
    pixel = np.searchsorted(rows[1:-1], y) * camera.width + np.searchsorted(columns[1:-1], x)
    values *= beams.power[framed[pieces.owner]] / camera.pixel_area
    return sum_by(pixel, values, camera.width * camera.height)
