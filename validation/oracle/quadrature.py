"""Quadrature rules on many intervals at once, each cut where its integrand is not smooth."""
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import roots_legendre

from .arrays import Array, Indices


class Pieces(NamedTuple):
    """Parts of intervals. `owner` says which interval each was cut from."""
    owner: Indices
    low: Array
    high: Array


class Nodes(NamedTuple):
    owner: Indices
    position: Array
    weight: Array


@cache
def gauss(count: int) -> tuple[Array, Array]:
    """Nodes and weights on [0, 1]."""
    nodes, weights = roots_legendre(count)
    return (nodes + 1) / 2, weights / 2


def slow_order(order: float) -> int:
    """An order that grows by one when `order` doubles, for the smoother part of a product rule."""
    return max(1, int(order).bit_length())


def split(low: Array, high: Array, cuts: Sequence[Array]) -> Pieces:
    """Cuts interval i at row i of each of `cuts`. A cut outside it, or NaN, has no effect."""
    ends = np.column_stack([low, high, *cuts])
    ends = np.fmin(np.fmax(ends, low[:, None]), high[:, None])
    ends.sort(axis=1)
    owner, column = np.nonzero(ends[:, 1:] > ends[:, :-1])
    return Pieces(owner, ends[owner, column], ends[owner, column + 1])


def by_count(counts: Indices) -> Iterator[tuple[int, Indices]]:
    """Each distinct count, and where it occurs."""
    for count in np.flatnonzero(np.bincount(counts)):
        yield int(count), np.flatnonzero(counts == count)


def fill(pieces: Pieces, counts: Indices, square_root_ends: bool = False) -> Nodes:
    """A rule with `counts[i]` nodes on piece i.

    The substitution t -> 3 t^2 - 2 t^3 makes a square root at either end of a piece analytic.
    """
    groups = []
    for count, chosen in by_count(counts):
        t, weight = gauss(count)
        if square_root_ends:
            t, weight = t * t * (3 - 2 * t), weight * 6 * t * (1 - t)
        low = pieces.low[chosen, None]
        width = pieces.high[chosen, None] - low
        groups.append((np.repeat(pieces.owner[chosen], count),
                       (low + width * t).ravel(), (width * weight).ravel()))
    return Nodes(*(np.concatenate(column) for column in zip(*groups)))


def fill_evenly(pieces: Pieces, counts: Indices, shifts: Array) -> Nodes:
    """Equally spaced nodes, at least 4 a piece, starting `shifts` of a step from its low end.

    This suits an integrand that is full of kinks, where Gauss nodes leave the middle too sparse.
    Euler-Maclaurin corrections to the two outer weights at each end make it of third order.
    """
    first = np.cumsum(counts) - counts
    piece = np.repeat(np.arange(len(counts)), counts)
    weight = np.ones(len(piece))
    for outer, inward, gap in ((first, 1, shifts), (first + counts - 1, -1, 1 - shifts)):
        inner_correction = 1 / 12 - gap**2 / 2
        weight[outer] += gap - 1 / 2 - inner_correction
        weight[outer + inward] += inner_correction
    step = ((pieces.high - pieces.low) / counts)[piece]
    steps = np.arange(len(piece)) + (shifts - first)[piece]
    return Nodes(pieces.owner[piece], pieces.low[piece] + steps * step, weight * step)


def batches(count: int, size: int = 2048) -> Iterator[slice]:
    """Slices small enough for NumPy's temporaries to stay in cache."""
    return (slice(start, start + size) for start in range(0, count, size))


def sum_by(index: Indices, colours: Array, size: int) -> Array:
    """Adds row i of `colours` to row `index[i]` of a table with `size` rows."""
    return np.stack([np.bincount(index, channel, size) for channel in colours.T], 1).astype(float)
