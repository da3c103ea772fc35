"""A quadrature rule over the rays that one source sends through one branch of the ball."""
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from .arrays import Array, Indices, Mask, length, unit
from .ball import Branch, Complex
from .quadrature import Nodes, Pieces, batches, fill, fill_evenly, split
from .scene import Scene, Source
from .shapes import Rays, Sphere, hits

BISECTIONS = 16
GOLDEN_RATIO = (1 + 5**0.5) / 2
# A camera in fog makes 1 / r^2 singular on the rays that pass through it. Around each, the rule
# is cut at these angles, and its density grows as this power of 1 / (distance from the camera).
LADDER: Array = 0.5 * 0.4**np.arange(10)
CROWDING_POWER = 0.9


class Beams(NamedTuple):
    """Rays that leave the ball, how far each gets, and the power that it carries."""
    rays: Rays
    stop: Array
    power: Array


class Fan:
    """Rays are named by their angle of incidence, and their azimuth from the camera's."""

    def __init__(self, scene: Scene, ball: Sphere, source: Source, branch: Branch):
        self.scene, self.ball, self.source, self.branch = scene, ball, source, branch
        to_camera = scene.camera.position - ball.center
        # QR gives an orthonormal frame even when the camera is on the axis.
        frame = np.linalg.qr(np.column_stack([ball.center - source.position, to_camera]),
                             mode="complete")[0].T
        self.frame: Array = np.array([unit(ball.center - source.position), frame[1], frame[2]])
        self.camera = complex(*(self.frame[:2] @ to_camera))
        in_fog = scene.medium.contains(scene.camera.position)
        self.crowding_range = abs(self.camera) / 2 if in_fog else 0.0

    def beams(self, count: int) -> Iterator[Beams]:
        """About `count` angles of incidence by twice as many azimuths."""
        rings = self._incidences(count)
        for group in batches(len(rings.owner), 256):
            incidence = rings.position[group]
            weight = rings.weight[group] * self.branch.weight(incidence)
            ring, azimuth, step = self._azimuths(incidence, 2 * count)
            for batch in batches(len(ring)):
                yield self._carry(incidence, ring[batch], azimuth[batch],
                                  weight[ring[batch]] * step[batch])

    def _incidences(self, count: int) -> Nodes:
        """Cut where a ring of rays first touches a blocker, and around rays through the camera."""
        def sides(side: Indices, incidence: Array) -> Indices:
            across = self._camera_from_rays(incidence)[side, np.arange(len(side))].imag
            return np.where(across > 0, 1, 0)

        def fates_met(_: Indices, incidence: Array) -> Indices:
            """How often the fate changes around each ring."""
            ring, step = np.indices((len(incidence), count + 1)).reshape(2, -1)
            fates = self._fates(incidence, ring, step * 2 * np.pi / count)
            changes: Indices = np.count_nonzero(np.diff(fates.reshape(-1, count + 1)), axis=1)
            return changes

        cuts = []
        if self.scene.shapes_but(self.ball):
            cuts.append(_changes(fates_met, 1, np.pi / 2, 32))
        if self.crowding_range:
            through_camera = _changes(sides, 2, np.pi / 2, count).reshape(1, -1)
            cuts += [through_camera + step for step in (0, *LADDER, *-LADDER)]
        pieces = split(np.zeros(1), np.full(1, np.pi / 2), cuts)
        miss = self._misses((pieces.low + pieces.high) / 2).min(axis=0)
        return fill(pieces, _counts(pieces, count / (np.pi / 2), miss, self.crowding_range))

    def _azimuths(self, incidence: Array, count: int) -> Nodes:
        """Cut in the camera's plane, and wherever a blocker's edge crosses a ring of rays."""
        rings, misses, off_axis = len(incidence), self._misses(incidence), abs(self.camera.imag)
        cuts = []
        if self.crowding_range:
            near, far = (np.where(2 * off_axis * LADDER > miss[:, None], LADDER, np.nan)
                         for miss in misses)
            cuts = [near, np.pi - far, np.full(rings, np.pi), np.pi + far, 2 * np.pi - near]
        if self.scene.shapes_but(self.ball):
            cuts.append(_changes(partial(self._fates, incidence), rings, 2 * np.pi, 8 + count // 4))
        pieces = split(np.zeros(rings), np.full(rings, 2 * np.pi), cuts)
        from_far = abs((pieces.low + pieces.high) / 2 - np.pi)
        miss = np.hypot(misses[:, pieces.owner], off_axis * np.array([np.pi - from_far, from_far]))
        # A camera on the axis is as far from one azimuth as from another, so none is favoured.
        counts = _counts(pieces, count / (2 * np.pi), miss.min(axis=0),
                         min(self.crowding_range, off_axis))
        # Staggering the rings keeps their rays from lining up in spokes.
        return fill_evenly(pieces, counts, (0.5 + pieces.owner * GOLDEN_RATIO) % 1)

    def _camera_from_rays(self, incidence: Array) -> Complex:
        """Along and across each exit ray: row 0 at azimuth 0, and row 1 at azimuth pi."""
        path = self.branch.path(incidence)
        cameras: Complex = np.array([[self.camera], [self.camera.conjugate()]])
        return (cameras - path.exit_point) / path.exit_direction

    def _misses(self, incidence: Array) -> Array:
        camera = self._camera_from_rays(incidence)
        return np.where(camera.real > 0, abs(camera.imag), abs(camera))

    def _trace(self, incidence: Array, ring: Indices, azimuth: Array) -> tuple[Rays, Array, Rays]:
        path = self.branch.path(incidence)
        cosine, sine = np.cos(azimuth), np.sin(azimuth)

        def revolve(per_ring: Complex) -> Array:
            z = per_ring[ring]
            local: Array = np.column_stack([z.real, z.imag * cosine, z.imag * sine])
            return local @ self.frame

        emitted = revolve(path.emitted)
        return (Rays(np.broadcast_to(self.source.position, emitted.shape), emitted),
                path.to_entry[ring],
                Rays(self.ball.center + revolve(path.exit_point), revolve(path.exit_direction)))

    def _fates(self, incidence: Array, ring: Indices, azimuth: Array) -> Indices:
        """-1 for a ray that is stopped before the ball; else which shape, if any, stops it."""
        arriving, to_entry, leaving = self._trace(incidence, ring, azimuth)
        stopped_by = hits(self.scene.shapes_but(self.ball), leaving).argmin(axis=0)
        return np.where(self._reaches_ball(arriving, to_entry), stopped_by, -1)

    def _reaches_ball(self, arriving: Rays, to_entry: Array) -> Mask:
        blockers = self.scene.shapes_but(self.ball, self.source.quad)
        clear: Mask = hits(blockers, arriving).min(axis=0) > to_entry
        return clear

    def _carry(self, incidence: Array, ring: Indices, azimuth: Array, weight: Array) -> Beams:
        arriving, to_entry, leaving = self._trace(incidence, ring, azimuth)
        if self.source.quad:
            normal = self.source.quad.normal
            weight = weight * (arriving.direction @ normal) / length(normal)
        lit = np.flatnonzero((weight > 0) & self._reaches_ball(arriving, to_entry))
        fog = self.scene.medium.column(arriving.take(lit), to_entry[lit])
        leaving = leaving.take(lit)
        return Beams(leaving, hits(self.scene.shapes_but(self.ball), leaving).min(axis=0),
                     np.outer(weight[lit], self.source.intensity)
                     * np.exp(-np.outer(fog, self.scene.medium.sigma_t)))


def _counts(pieces: Pieces, density: float, miss: Array, within: float) -> Indices:
    """`density` nodes per radian, and more where rays miss the camera by less than `within`."""
    crowding = np.divide(within, np.maximum(miss, 1e-5 * within), out=np.ones_like(miss),
                         where=miss < within)
    wanted = (pieces.high - pieces.low) * density * crowding**CROWDING_POWER
    return np.maximum(4, np.ceil(wanted).astype(int))


def _changes(label: Callable[[Indices, Array], Indices], rows: int, end: float,
             steps: int) -> Array:
    """Where label(row, x) changes on [0, end], by a scan and bisection. NaN pads each row.

    A change that the scan misses is still integrated, only less accurately.
    """
    grid = np.linspace(0, end, steps + 1)
    labels = label(np.repeat(np.arange(rows), steps + 1), np.tile(grid, rows)).reshape(rows, -1)
    changed = labels[:, 1:] != labels[:, :-1]
    row, step = np.nonzero(changed)
    low, high = grid[step], grid[step + 1]
    for _ in range(BISECTIONS if len(row) else 0):
        middle = (low + high) / 2
        same = label(row, middle) == labels[row, step]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    rank = changed.cumsum(axis=1)
    cuts = np.full((rows, rank.max()), np.nan)
    cuts[row, rank[row, step] - 1] = (low + high) / 2
    return cuts
