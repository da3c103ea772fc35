"""L V V E: double scattering from point lights in unbounded, empty fog.

By symmetry, radiance at the camera depends only on the angle between the ray and the light.
"""
import numpy as np
from scipy.interpolate import barycentric_interpolate
from scipy.special import ellipe

from .arrays import Array, length
from .pixels import pixel_rule
from .quadrature import gauss, sum_by
from .scene import Medium, Refusal, Scene


def film(scene: Scene, order: int) -> Array:
    if scene.shapes or scene.medium.limits:
        raise Refusal("L V V E needs point lights in unbounded fog, no grid and no shapes")
    total = np.zeros((scene.camera.height * scene.camera.width, 3))
    for source in (node for light in scene.lights for node in light.nodes(order)):
        rule = pixel_rule(scene, source.position, order)
        to_light = source.position - scene.camera.position
        # Radiance grows as -log(angle) towards the light, so it is interpolated in log(angle).
        logs = np.log(np.arctan2(length(np.cross(rule.rays.direction, to_light)),
                                 rule.rays.direction @ to_light))
        knots = logs.min() + (np.ptp(logs) + 0.01) * gauss(4 + 2 * order)[0]
        table = np.array([radiance(scene.medium, float(length(to_light)), angle, order)
                          for angle in np.exp(knots)])
        values = barycentric_interpolate(knots, table, logs)
        total += sum_by(rule.pixel, values * rule.weight[:, None], len(total)) * source.intensity
    return total


def radiance(medium: Medium, distance: float, angle: float, order: int) -> Array:
    """Per unit intensity, along a ray at `angle` to a light `distance` away."""
    nearest, h = distance * np.cos(angle), distance * abs(np.sin(angle))
    first, last = np.arcsinh(-nearest / h), np.arcsinh((medium.reach - nearest) / h)
    total = np.zeros(3)
    for node, weight in zip(*gauss(12 * order)):
        u = first + (last - first) * node
        r = h * np.cosh(u)  # dt = r du
        total += (weight * (last - first) * r * np.exp(-medium.sigma_t * (nearest + h * np.sinh(u)))
                  * source_term(medium, r, -np.tanh(u), 1 / np.cosh(u), order))
    return total


def source_term(medium: Medium, r: float, cosine: float, sine: float, order: int) -> Array:
    """Twice-scattered radiance per unit length, r from a unit light, at an angle to its ray.

    The first vertex makes a triangle with the light and this point, of angles alpha and beta at
    those two and legs a and b. Then dV / (a b)^2 = d alpha d beta d phi / r, with no singularity,
    and the first deflection is alpha + beta.
    """
    nodes, weights = gauss(8 * order)
    deflection = np.pi * nodes[:, None]
    beta = deflection * nodes
    legs = r * np.cos(deflection / 2 - beta) / np.cos(deflection / 2)
    value = (np.pi * deflection * np.outer(weights, weights) * medium.phase(np.cos(deflection))
             * phase_around(medium.g, cosine * np.cos(beta), sine * np.sin(beta)))
    sums: Array = np.array([np.sum(value * np.exp(-sigma_t * legs)) for sigma_t in medium.sigma_t])
    return medium.sigma_s**2 * sums / r


def phase_around(g: float, mean: Array, swing: Array) -> Array:
    """Henyey-Greenstein at the cosine mean + swing cos(phi), integrated over a turn of phi."""
    a, b = 1 + g * g - 2 * g * mean, np.abs(2 * g * swing)
    integral: Array = (1 - g * g) * ellipe(2 * b / (a + b)) / (np.pi * (a - b) * np.sqrt(a + b))
    return integral
