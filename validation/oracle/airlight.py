"""The integral along a ray of one scattering event towards, or from, a viewpoint.

It is reciprocal: single scattering uses camera rays and a light as the viewpoint, and the
caustic uses light rays and the camera.
"""
from collections.abc import Sequence

import numpy as np

from .arrays import Array, Indices, dot, length
from .quadrature import Pieces, by_count, gauss, split
from .scene import Medium
from .shapes import Rays, Shape, Span


def visible_pieces(medium: Medium, rays: Rays, span: Span, viewpoint: Array,
                   occluders: Sequence[Shape], cuts: Sequence[Array] = ()) -> Pieces:
    """The parts of each span that the viewpoint sees, cut so that the integrand is smooth."""
    shadows = [shape.shadow(rays, viewpoint) for shape in occluders]
    cuts = [*cuts, *(np.where(low < high, end, np.nan) for low, high in shadows
                     for end in (low, high))]
    if medium.bounds and not medium.bounds.contains(viewpoint):
        # The fog's depth has a kink where the leg changes the face by which it leaves the box.
        cuts.append(rays.crossings(viewpoint, medium.bounds.edge_planes(viewpoint)))
    if medium.grid:
        cuts.append(medium.grid.walls(rays))
    owner, start, end = split(*span, cuts)
    middle = (start + end) / 2
    seen = np.ones(len(owner), bool)
    for low, high in shadows:
        seen &= (middle <= low[owner]) | (middle >= high[owner])
    return Pieces(owner[seen], start[seen], end[seen])


def airlight(medium: Medium, rays: Rays, fog_start: Array, pieces: Pieces, viewpoint: Array,
             axis: Array, power: int, least: int, density: float) -> Array:
    """Per piece and channel, the integral of sigma_s phase Tr cos^power / r^2 dt.

    r is the distance to the viewpoint and the cosine is taken there, against `axis`. Tr covers
    the ray from `fog_start` on, and the leg to the viewpoint. With h the ray's closest approach,
    t = nearest + h sinh(u) gives r = h cosh(u) and dt / r^2 = du / r, which is smooth for any h.
    A piece gets `least` nodes, and more in proportion to `density` and to its extent. In a
    grid, it must lie within one cell.
    """
    offset = rays.origin - viewpoint
    nearest = -dot(offset, rays.direction)
    foot = offset + nearest[:, None] * rays.direction
    owner = pieces.owner
    h = length(foot)[owner]
    first = np.arcsinh((pieces.low - nearest[owner]) / h)
    width = np.arcsinh((pieces.high - nearest[owner]) / h) - first
    optical_depth = medium.sigma_t.max() * (pieces.high - pieces.low)
    if medium.grid:
        optical_depth *= medium.grid.values.max()
    extent = width / (1 - abs(medium.g)) + np.sqrt(optical_depth)
    foot_height, climb = foot @ axis, rays.direction @ axis
    result = np.empty((3, len(owner)))
    for count, chosen in by_count(least + (density * extent).astype(int)):
        nodes, weights = gauss(count)
        ray = owner[chosen]
        u = first[chosen] + nodes[:, None] * width[chosen]
        along, r = h[chosen] * np.sinh(u), h[chosen] * np.cosh(u)
        value = medium.phase(-along / r) * width[chosen] / r
        if power:
            value *= (r / (foot_height[ray] + along * climb[ray]))**-power
        if medium.grid:
            lines, t, start = rays.take(ray), along + nearest[ray], pieces.low[chosen]
            value *= medium.grid.density(lines, t)
            legs = ((foot[ray] + along[..., None] * lines.direction) / r[..., None]).reshape(-1, 3)
            fog = (medium.column(lines, start) + medium.grid.column_in_cell(lines, start, t)
                   + medium.column(Rays(np.broadcast_to(viewpoint, legs.shape), legs),
                                   r.ravel()).reshape(r.shape))
        else:
            in_fog = 1 - _share_outside(medium, viewpoint, Rays(foot, rays.direction), ray, along)
            fog = along + (nearest[ray] - fog_start[ray]) + r * in_fog
        for channel, sigma_t in enumerate(medium.sigma_t):
            result[channel, chosen] = weights @ (value * np.exp(-sigma_t * fog))
    return result.T * medium.sigma_s


def _share_outside(medium: Medium, viewpoint: Array, lines: Rays, ray: Indices,
                   along: Array) -> Array:
    """The share of each leg that lies before the box. `lines` are relative to the viewpoint."""
    share = np.zeros(1)
    if medium.bounds:
        gap = np.clip(viewpoint, medium.bounds.low, medium.bounds.high) - viewpoint
        for i in np.flatnonzero(gap):
            leg = lines.origin[ray, i] + along * lines.direction[ray, i]
            share = np.maximum(share, gap[i] / leg)
    return share
