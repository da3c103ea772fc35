"""The stated error is honest and shrinks, and the committed films belong to their scenes."""
from functools import cache

import numpy as np
import pytest

from oracle import pfm
from oracle.load import parse
from oracle.solve import solve

from .helpers import VALIDATION, document

CHEAP_LEVEL = {"single-point": 4, "single-quad": 4, "ball-point": 5, "ball-quad": 5, "double": 4}


@cache
def film(name, level):
    scene = parse(document(name))
    return solve(scene, scene.transport, level)


@pytest.mark.parametrize("name", CHEAP_LEVEL)
def test_a_cheap_run_reproduces_the_reference(name):
    cheap = film(name, CHEAP_LEVEL[name])
    reference = pfm.read(VALIDATION / "references" / f"{name}.pfm")
    error = pfm.read(VALIDATION / "references" / f"{name}.stderr.pfm")
    excess = abs(cheap.value - reference) / (cheap.error + error)
    # The stated error is an estimate, not a bound. It is weakest for a quad light's caustic, whose
    # rays per source grow slowly with the level.
    assert np.mean(excess <= 1) > (0.8 if name == "ball-quad" else 0.9)
    assert np.mean(excess <= 3) > 0.99
    assert (abs(cheap.mean().value - reference.mean((0, 1))) <= 2 * cheap.mean().error).all()
    assert error.sum() < cheap.error.sum() / 4


@pytest.mark.parametrize("name", CHEAP_LEVEL)
def test_the_stated_error_shrinks(name):
    level = CHEAP_LEVEL[name]
    assert film(name, level).error.sum() < film(name, level - 2).error.sum() / 2


@pytest.mark.parametrize("name", ["single-point", "ball-point", "double"])
@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_space_has_no_unit(name, scale):
    powers = {**dict.fromkeys(["position", "look_at", "center", "radius", "corner", "u", "v"], 1),
              "sigma_s": -1, "sigma_a": -1, "intensity": 2}
    text = document(name)
    for part in [text["camera"], text["medium"], *text.get("shapes", []), *text["lights"]]:
        for key in part.keys() & powers.keys():
            part[key] = np.multiply(part[key], scale**powers[key]).tolist()
    scaled = solve(parse(text), text["transport"], 2)
    assert scaled.value == pytest.approx(film(name, 2).value, rel=1e-6)
