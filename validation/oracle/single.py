"""L V E: single scattering, integrated along camera rays between exact shadow edges."""
import numpy as np

from .airlight import airlight, visible_pieces
from .arrays import Array, unit
from .pixels import pixel_rule
from .quadrature import batches, slow_order, sum_by
from .scene import Scene, Source
from .shapes import Rays, hits, where_positive


def film(scene: Scene, order: int) -> Array:
    total = np.zeros((scene.camera.height * scene.camera.width, 3))
    for source in (node for light in scene.lights for node in light.nodes(order)):
        # The error of a quad light is mostly that of the rule over its area, in the penumbrae.
        inner = slow_order(order) if source.quad else order
        rule = pixel_rule(scene, source.position, inner)
        for batch in batches(len(rule.pixel)):
            values = radiance(scene, source, rule.rays.take(batch), inner)
            total += sum_by(rule.pixel[batch], values * rule.weight[batch, None], len(total))
    return total


def radiance(scene: Scene, source: Source, rays: Rays, order: int) -> Array:
    """What arrives at each ray's origin from one source, after one scattering event."""
    fog_start, high = scene.medium.span(rays, hits(scene.shapes, rays).min(axis=0))
    low, normal = fog_start, np.zeros(3)
    if source.quad:
        normal = unit(source.quad.normal)
        front = where_positive([rays.height(source.position, normal)])
        low, high = np.maximum(low, front[0]), np.minimum(high, front[1])
    pieces = visible_pieces(scene.medium, rays, (low, high), source.position,
                            scene.shapes_but(source.quad))
    values = airlight(scene.medium, rays, fog_start, pieces, source.position, normal,
                      power=1 if source.quad else 0, least=2 + order // 2, density=order / 4)
    return sum_by(pieces.owner, values, len(low)) * source.intensity
