"""What `auto` gives to whom, and the corners of the two tracers in lanes."""

import json
import re
import subprocess

import numpy as np
import pytest

from conftest import read_pfm
from scenes import BALL, PANEL, POINT, quad, scene, sphere

FLOOR = quad([-2, -0.5, -1], [4, 0, 0], [0, 0, 2], "clay")
SKY = {"type": "quad", "corner": [-1.5, 1.4, -1], "u": [3, 0, 0], "v": [0, 0, 2], "radiance": 3}
WIDE_TILES = ["--gate", "{tile_tolerance: 0.1, dark: 1}"]


def metadata(coarea, description, *options):
    coarea("render", coarea.write("scene.yaml", description), *options, "-o", "film.exr")
    text = subprocess.run(["iinfo", "-v", "film.exr"], cwd=coarea.folder, check=True,
                          capture_output=True, text=True).stdout
    return json.loads(json.loads(re.search(r'coarea:metadata: ("\{.*\}")', text)[1]))


def members(plan):
    return [member["integrator"]["type"] for member in plan]


def test_only_a_point_lights_caustic_seen_through_glass_needs_a_kernel(coarea):
    above = {"position": [-0.3, 1.5, 2.5], "look_at": [-0.3, 0, 0]}
    lit = metadata(coarea, scene("L .* E", [BALL, FLOOR], [PANEL], above), "--passes", 4)
    assert lit["bias"] == "unbiased" and "beam" not in members(lit["plan"])

    pointed = metadata(coarea, scene("L .* E", [BALL, FLOOR], [POINT], above), "--passes", 16)
    assert pointed["bias"] == "consistent"
    assert {"nee", "hourglass", "walk", "bdpt", "beam"} <= set(members(pointed["plan"]))
    channels = ",".join(f"{c}=layer.auto.kernel.{c}" for c in "RGB")
    subprocess.run(["oiiotool", "film.exr", "--ch", channels, "-o", "kernel.exr"],
                   cwd=coarea.folder, check=True)
    for name in ("film", "kernel"):
        coarea("film", "merge", f"{name}.exr", "-o", f"{name}.pfm")
    kernel, whole = (read_pfm(coarea.folder / f"{name}.pfm").sum() for name in ("kernel", "film"))
    assert 0 < kernel < 0.05 * whole


def test_a_tiny_area_light_is_taken_for_a_point(coarea):
    speck = {**PANEL, "u": [0.004, 0, 0], "v": [0, 0, 0.004], "radiance": 1e6}
    plan = metadata(coarea, scene("A T T D T T E", [BALL, FLOOR], [speck]), "--passes", 1)["plan"]
    assert members(plan) == ["beam"]
    specks = [speck, {**speck, "corner": [0, 1.3, 0]}]
    plan = metadata(coarea, scene("A T T D T T E", [BALL, FLOOR], specks), "--passes", 1)["plan"]
    assert members(plan) == ["beam"]  # one for all of them


@pytest.mark.parametrize("transport, fov, winner", [("L V V+ E", 30, "light"),
                                                    ("L V+ D E", 0.5, "walk")])
def test_the_pilot_picks_the_tracer_that_suits_the_view(coarea, transport, fov, winner):
    view = {"fov": fov, "look_at": [0, -0.5, 0], "resolution": [128, 96]}
    plan = metadata(coarea, scene(transport, [FLOOR], [PANEL], view), "--passes", 1)["plan"]
    assert members(plan) == [winner]


def test_auto_agrees_with_brute_on_all_transport(coarea):
    shapes = [BALL, FLOOR, sphere([0.5, -0.1, 0.1], 0.3, "chrome")]
    description = scene("L .* E", shapes, [SKY], {"resolution": [4, 3]})
    coarea("compare", coarea.write("scene.yaml", description), "auto", "brute",
           "--tolerance", 0.01, "--passes", 2**20, *WIDE_TILES)


def test_walk_sends_rays_only_where_a_wanted_path_can_start(coarea):
    description = scene("L M E", [sphere([-0.3, 0.1, 0], 0.4, "chrome"), FLOOR], [SKY],
                        {"resolution": [128, 96]})
    paths = metadata(coarea, description, "-i", "walk", "--passes", 4)["counters"]["walk.paths"]
    assert 0 < paths < 0.4 * 4 * 128 * 96
    coarea("compare", "scene.yaml", "walk", "brute", "--tolerance", 0.05,
           "--set", "camera.resolution=[16,12]", "--passes", 2**16,
           "--gate", "{tile_tolerance: 0.5, dark: 1}")


@pytest.mark.parametrize("integrator", ["walk", "light"])
@pytest.mark.parametrize("change", ["far camera", "huge ball", "many balls"])
def test_scenes_that_strain_the_lanes_agree_with_nee(coarea, integrator, change):
    description = scene("L D E", [sphere([0, 0, 0], 0.4, "clay"), FLOOR], [POINT],
                        {"position": [0, 1, 4], "resolution": [8, 6]})
    if change == "far camera":
        description["camera"].update(position=[0, 500, 2000], fov=0.06)
    elif change == "huge ball":
        description["shapes"].append(sphere([0, 0, -1e6 - 2], 1e6, "black"))
    else:
        places = np.random.default_rng(1).uniform(-1, 1, (400, 3)).tolist()
        description["shapes"] += [sphere(place, 0.02, "black") for place in places]
    coarea("compare", coarea.write("scene.yaml", description), integrator, "nee",
           "--tolerance", 0.01, "--passes", 2**18, *WIDE_TILES)


def test_the_light_tracer_finds_every_shadow_among_many_shapes(coarea):
    """Sample for sample: a lens too small to blur makes it test every shape."""
    places = np.random.default_rng(1).uniform(-1, 1, (70, 3)) * [1.5, 1, 1]
    shapes = [sphere(p, 0.1, "black") if i % 2 else quad(p, [0.3, 0, 0], [0, 0.1, 0.2])
              for i, p in enumerate(places.tolist())]
    shapes.append(quad([-0.1, 0, 3], [0, 0.1, 0], [0, 0, 2]))  # it passes beside the camera
    pinhole, lens = (
        coarea.render(scene("L V E", shapes, [POINT], camera), "-i", "light", "--passes", 64)
        for camera in ({}, {"type": "thin-lens", "aperture_radius": 1e-9, "focus_distance": 4}))
    assert np.abs(pinhole - lens).sum() < 0.001 * lens.sum()
