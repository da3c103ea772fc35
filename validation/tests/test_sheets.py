"""The family of sheets: each member, their mixtures, both modes, and rays through glass."""

import subprocess

import numpy as np
import pytest

from conftest import read_pfm
from scenes import PANEL, POINT, direct, quad, scene, sphere

# These scenes are compact and evenly lit, so that the slowest estimators resolve 0.25%.
BOX = {"bounds": {"min": [-0.7, -0.5, -0.7], "max": [0.7, 0.5, 0.7]}}
SKY = {
    "type": "quad",
    "corner": [-1, 0.55, 0],
    "u": [1, 0, -1],
    "v": [1, 0, 1],
    "radiance": [3, 4, 5],
}
BULB = {"type": "point", "position": [0.1, 0.7, 0.1], "intensity": [3, 2, 1]}
# Their axes are out of view, where a lone disk is edge-on.
ASIDE = [{**BULB, "position": [1.1, 0.4, 0]},
         {**SKY, "corner": [-1.4, 0.8, 0], "u": [0.3, 0, 0], "v": [0, 0, 0.3], "radiance": 40}]
BLOCKERS = [
    quad([0.1, 0.3, 0], [0.3, 0, 0], [0, 0.05, 0.4]),
    sphere([-0.4, -0.3, 0.3], 0.1, "black"),
]
BALL = sphere([0, 0, 0.25], 0.4, "glass")
MIRROR = quad([-0.7, -0.5, -0.7], [1.4, 0, 0.3], [0, 1, 0], "chrome")
LEVEL = {"position": [0.2, 0, 3], "fov": 24, "resolution": [4, 3]}
BELOW = {**LEVEL, "position": [0.5, -2.5, 1.5]}  # the emitter's plane is never edge-on


def compact(transport="L V E", shapes=(), lights=(SKY,), camera=LEVEL):
    return scene(transport, [*shapes, *BLOCKERS], lights, camera, BOX)


def box_of_lights():
    """Emitters on all sides but the camera's, so that most of brute's paths find one."""
    def panel(corner, u, v):
        return {"type": "quad", "corner": corner, "u": u, "v": v, "radiance": [3, 4, 5]}

    return [panel([-0.8, 0.6, -0.8], [1.6, 0, 0], [0, 0, 1.6]),
            panel([-0.8, -0.6, -0.8], [0, 0, 1.6], [1.6, 0, 0]),
            panel([-0.8, -0.6, -0.8], [0, 1.2, 0], [0, 0, 1.6]),
            panel([0.8, -0.6, -0.8], [0, 0, 1.6], [0, 1.2, 0])]


def through_glass(transport):
    return compact(transport, [BALL, MIRROR], box_of_lights())


# Each scene, the independent estimator, and those that are divided by it.
CASES = {
    "directions": (compact(lights=[SKY, BULB]), "light", [
        "sphere", "mixture", "mixture:members=[cone,sphere,disk]", "cone:sheets=5",
        "mixture:weights=flat,members=[cone,sphere]", "cone:mode=independent",
        "sphere:mode=independent"]),
    "planes": (compact(), "light", [
        "planes", "planes:sweep=ut", "planes:sweep=vt", "planes:sweep=random",
        "planes:sweep=continuous", "planes:mode=independent"]),
    "off-axis": (compact(lights=ASIDE), "light", ["disk", "disk:mode=independent"]),
    "off-axis-orthographic": (compact(lights=ASIDE, camera={**LEVEL, "type": "orthographic"}),
                              "light", ["disk"]),
    "face-on": (compact(camera=BELOW), "light", ["planes:sweep=uv"]),
    "orthographic": (compact(camera={**LEVEL, "type": "orthographic"}), "light",
                     ["sphere", "planes", "mixture"]),
    "double": (compact("L V V E", lights=[SKY, BULB]), "light", ["planes"]),
    "multiple": (compact("L .* V V E", [sphere([0.4, 0, 0], 0.2, "glass"),
                                        quad([-1, -0.55, -1], [2, 0, 0], [0, 0, 2], "clay")]),
                 "light", ["planes"]),
    "caustic": (compact("L S+ V E", [sphere([0, 0.25, 0], 0.2, "glass")], [BULB]), "light",
                ["hourglass:mode=independent"]),
    "through-glass": (through_glass("L V S* E"), "brute",
                      ["cone", "sphere", "disk", "planes", "mixture"]),
    "double-through-glass": (through_glass("L V V S* E"), "brute", ["planes"]),
    "caustic-through-glass": (through_glass("L (R | T R* T) V S* E"), "brute", ["hourglass"]),
}


def experiment(case, tolerance=0.0025):
    description, reference, integrators = CASES[case]
    return {"scene": description,
            "films": {name: {"integrator": name} for name in [reference, *integrators]},
            "gates": [{"gate": "ratio", "name": name, "of": name, "over": reference, "dark": 0.5,
                       "tolerance": tolerance, "tile_tolerance": 16 * tolerance}
                      for name in integrators]}


@pytest.mark.parametrize("case", CASES)
def test_agrees_with_an_independent_estimator(coarea, case, request):
    tolerance = 0.0025 if request.config.getoption("--thorough") else 0.01
    coarea("run", coarea.write("experiment.yaml", experiment(case, tolerance)), "--passes", 2**28)


def counters(coarea, integrator, *options):
    coarea("render", coarea.write("scene.yaml", direct(lights=[POINT])), "-i", integrator, *options,
           "-o", "film.exr")
    result = coarea.json("film", "ratio", "film.exr", "film.exr", status=None)
    return result["figures"]["of"]["counters"]


def test_the_work_counters(coarea):
    shared = counters(coarea, "sphere:sheets=16")
    assert shared["sphere.supports"] == 16
    assert 0 < shared["sphere.hits"] and 0 < shared["sphere.candidates"] <= 16 * 32 * 24
    assert counters(coarea, "sphere:sheets=16,mode=independent")["sphere.supports"] == 16 * 32 * 24
    assert counters(coarea, "sphere:sheets=1")["sphere.supports"] == 1


@pytest.mark.parametrize("integrator", ["mixture", "planes:mode=independent", "cone:sheets=17000"])
def test_bytes_depend_neither_on_threads_nor_on_the_crop(coarea, integrator):
    description = {
        **direct(lights=[PANEL], camera={"resolution": [40, 34]}),
        "transport": "L V S* E",
    }
    options = ["-i", integrator, "--passes", 5]
    one = coarea.render(description, *options, "--threads", 1)
    assert one.max() > 0 and np.array_equal(
        one, coarea.render(description, *options, "--threads", 3)
    )
    assert np.array_equal(
        one[9:33, 7:35], coarea.render(description, *options, "--crop", "7,9,28,24")
    )


def test_the_members_images_add_up_to_the_mixture(coarea):
    total = coarea.render(
        direct(), "-i", "mixture:members=[cone,disk],images=true", "-o", "film.exr"
    )
    parts = []
    for name in ("1-cone", "2-disk"):
        channels = ",".join(f"{c}=layer.mixture.{name}.{c}" for c in "RGB")
        subprocess.run(["oiiotool", "film.exr", "--ch", channels, "-o", "part.exr"], check=True,
                       cwd=coarea.folder)
        coarea("film", "merge", "part.exr", "-o", "part.pfm")
        parts.append(read_pfm(coarea.folder / "part.pfm"))
    assert min(part.sum() for part in parts) > 0.1 * total.sum()
    assert sum(parts) == pytest.approx(total, rel=1e-5)


def test_what_is_no_sheet_cannot_be_mixed(coarea):
    path = coarea.write("scene.yaml", direct())
    assert "nee cannot be mixed" in coarea("render", path, "-i", "mixture:members=[cone,nee]",
                                           status=2).stderr
    assert '"P V E"' in coarea("render", path, "-i", "planes", status=2).stderr
