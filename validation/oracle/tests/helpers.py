from pathlib import Path

import numpy as np
import yaml

from oracle.load import parse
from oracle.solve import solve

VALIDATION = Path(__file__).parents[2]
MATERIALS = {"black": {"type": "diffuse", "albedo": 0}, "glass": {"type": "dielectric", "ior": 1.5}}


def document(name):
    return yaml.safe_load((VALIDATION / "scenes" / f"{name}.yaml").read_text())


def camera(fov=1e-3, resolution=(1, 1)):
    """At the origin, looking along -z. By default its one pixel is as good as one ray."""
    return {"position": [0, 0, 0], "look_at": [0, 0, -1], "up": [0, 1, 0], "fov": fov,
            "resolution": list(resolution)}


def point(position, intensity=1):
    return {"type": "point", "position": position, "intensity": intensity}


def sphere(center, radius, material="black"):
    return {"type": "sphere", "center": center, "radius": radius, "material": material}


def quad(corner, u, v, **rest):
    return {"type": "quad", "corner": corner, "u": u, "v": v, **rest}


def render(transport, level, **scene):
    return solve(parse({"camera": camera(), "materials": MATERIALS, **scene}), transport, level)


def henyey_greenstein(g, cosine):
    return (1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * cosine)**1.5)
