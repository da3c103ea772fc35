"""The wide kernels in a heterogeneous medium."""

import numpy as np
import pytest

from conftest import read_pfm
from scenes import BALL, BLOCKERS, PANEL, POINT, quad, scene, sphere
from test_beam import errors, render
from test_oracle_films import FILMS, SCENES, against_oracle
from volumes import write_vdb

GRID = {"file": str(SCENES / "asymmetric.vdb"), "scale": [1.2, 0.95, 0.7]}
CLOUD = {"sigma_s": [0.6, 0.8, 1.1], "sigma_a": [0.3, 0.1, 0], "grid": GRID}
SMALL = {"resolution": [16, 12]}
FLOOR = quad([-2, -0.6, -1], [4, 0, 0], [0, 0, 2], "clay")
RELAY = quad([0.7, -1, -0.8], [0, 2, 0], [0.2, 0, 1.6], "chrome")


@pytest.mark.parametrize("integrator, name", [
    ("nee", "grid-point"), ("nee", "grid-quad"), ("cone", "grid-point"),
    ("hourglass", "grid-ball"), ("mixture", "grid-quad")])
def test_matches_the_oracle(coarea, integrator, name):
    path = against_oracle(coarea, name, integrator, tolerance=0.01, tile_tolerance=0.15)
    assert coarea.json("run", path, "--passes", 2**16)["verdict"] == "PASS"


@pytest.mark.parametrize("integrator", ["beam:radius=0.01", "beam:kernel=point,radius=0.04"])
@pytest.mark.parametrize("name", ["grid-point", "grid-ball"])
def test_a_small_kernel_matches_the_oracle(coarea, integrator, name):
    film = render(coarea, SCENES / f"{name}.yaml", f"{integrator},photons=2048", 128)
    frame, block = errors(film, read_pfm(FILMS / f"{name}.pfm"))
    assert frame < 0.025 and block < 0.15


IN_LINE = [sphere([x, 0, 0], 0.3, "glass") for x in (-0.9, 0.1)]
LEGS = {
    "surfaces": ("nee", scene("L D E", [FLOOR, *BLOCKERS], camera={"position": [0.2, 2.5, 3]})),
    "mirror-before": ("hourglass", scene("L M T T V E", [BALL, RELAY], [POINT])),
    "mirror-after": ("hourglass", scene("L T T M V E", [BALL, RELAY], [POINT])),
    "chain": ("hourglass", scene("L T T T T V E", IN_LINE, [{**POINT, "position": [-1.9, 0, 0]}])),
    "through-glass": ("cone", scene("L V T T E", [sphere([0, 0, 0.4], 0.7, "glass")], [PANEL])),
}


@pytest.mark.parametrize("case", LEGS)
def test_a_constant_grid_dims_every_leg_as_plain_fog_does(coarea, case):
    """The density is 3, and loose majorants force it to be tracked."""
    integrator, plain = LEGS[case]
    plain = {**plain, "camera": {**plain["camera"], **SMALL}}
    medium = plain["medium"]
    grid = write_vdb(coarea.folder / "even.vdb", np.full((9, 9, 9), 3.0), 1, (-4, -4, -4))
    tracked = {**plain, "medium": {
        **medium, "grid": {"file": str(grid), "majorant_scale": 2},
        **{key: [value / 3 for value in medium[key]] for key in ("sigma_s", "sigma_a")}}}
    frame, block = errors(*(render(coarea, each, integrator, 512) for each in (tracked, plain)))
    assert frame < 0.01 and block < 0.05


@pytest.mark.parametrize("integrator, transport", [
    ("nee", "L (V|D) E"), ("cone", "L V S* E"), ("hourglass", "L T T V S* E"),
    ("beam", "L .* V S* E"), ("beam:kernel=point", "L .* (V|D) S* E")])
def test_threads_and_crop_change_no_byte(coarea, integrator, transport):
    options = [scene(transport, [BALL, FLOOR], camera={"resolution": [40, 24]}, medium=CLOUD),
               integrator, 8]
    one = render(coarea, *options, "--threads", 1)
    assert one.mean() > 0
    assert np.array_equal(render(coarea, *options, "--threads", 2), one)
    assert np.array_equal(render(coarea, *options, "--crop", "5,5,9,6"), one[5:11, 5:14])
