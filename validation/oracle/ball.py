"""A glass ball's optics in the plane of the light, the centre and the ray.

Points and directions are complex numbers. The centre is 0 and the light is on the negative real
axis. A branch is named by its number of chords inside the glass: 0 is R, 1 is T T, 2 is T R T.
"""
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Array

Complex = NDArray[np.complexfloating[Any, Any]]


class Path(NamedTuple):
    emitted: Complex
    to_entry: Array
    exit_point: Complex
    exit_direction: Complex


def fresnel(incidence: Array, ior: float) -> Array:
    """Unpolarised reflectance. It is the same at both ends of every chord."""
    outside, inside = np.cos(incidence), np.sqrt(1 - (np.sin(incidence) / ior)**2)
    s = (outside - ior * inside) / (outside + ior * inside)
    p = (ior * outside - inside) / (ior * outside + inside)
    reflectance: Array = (s * s + p * p) / 2
    return reflectance


@dataclass(frozen=True)
class Branch:
    """The last branch also carries the energy of all longer ones, so none is lost."""
    radius: float
    ior: float
    light_distance: float
    chords: int
    last: bool

    def path(self, incidence: Array) -> Path:
        polar = np.arcsin(self.radius / self.light_distance * np.sin(incidence))
        chord_arc = np.pi - 2 * np.arcsin(np.sin(incidence) / self.ior)
        exit_normal = np.pi - incidence + polar - self.chords * chord_arc
        return Path(np.exp(1j * polar),
                    self.light_distance * np.cos(polar) - self.radius * np.cos(incidence),
                    self.radius * np.exp(1j * exit_normal), np.exp(1j * (exit_normal - incidence)))

    def weight(self, incidence: Array) -> Array:
        """The Fresnel terms, times solid angle at the light per unit incidence and azimuth."""
        share = reflectance = fresnel(incidence, self.ior)
        if self.chords:
            leaving = 1 if self.last else 1 - reflectance
            share = (1 - reflectance) * reflectance**(self.chords - 1) * leaving
        size = self.radius / self.light_distance
        sine = size * np.sin(incidence)
        weight: Array = share * sine * size * np.cos(incidence) / np.sqrt(1 - sine**2)
        return weight
