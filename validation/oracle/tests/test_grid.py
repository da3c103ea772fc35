"""Grids against their homogeneous twins, closed forms and the committed films."""
from dataclasses import replace
from functools import cache

import numpy as np
import pyopenvdb
import pytest
from scipy.integrate import quad as integrate

from oracle import asymmetric, pfm, single
from oracle.load import parse
from oracle.scene import Refusal
from oracle.shapes import Rays
from oracle.solve import solve

from .helpers import (MATERIALS, VALIDATION, camera, document, henyey_greenstein, point, quad,
                      render, sphere)

SCENES = VALIDATION / "scenes"
FOG = {"sigma_s": [0.2, 0.5, 0.9], "sigma_a": [0.3, 0.1, 0], "g": 0.4}


def float_grid(values, name=""):
    """Voxel (0, 0, 0) is at the origin, and zeros are inactive."""
    grid = pyopenvdb.FloatGrid()
    grid.name = name
    grid.copyFromArray(np.ascontiguousarray(values, np.float32))
    return grid


def save(folder, *grids):
    pyopenvdb.write(str(folder / "grid.vdb"), grids=list(grids))
    return str(folder / "grid.vdb")


def medium(**grid):
    return parse({"camera": camera(), "medium": {**FOG, "grid": grid}}, SCENES).medium


def density(grid, *points):
    rays = Rays(np.array(points, float), np.tile([1.0, 0, 0], (len(points), 1)))
    return grid.density(rays, np.zeros(len(points)))


@pytest.mark.parametrize("transport, light, tolerance", [
    ("L V E", point([0.2, 1, -3]), 1e-6),
    ("L V E", quad([0, 3, -3], [0.3, 0.1, 0], [0, 0, 0.3], radiance=1), 1e-4),
    ("L S+ V E", point([0.2, 3, -3]), 1e-4),
], ids=["point", "quad", "ball"])
def test_a_constant_grid_equals_its_homogeneous_twin(tmp_path, transport, light, tolerance):
    """The box keeps to the constant part. The file holds one tile, and no single voxel."""
    grid = pyopenvdb.FloatGrid()
    grid.fill((0, 0, 0), (7, 7, 7), 2)
    assert grid.leafCount() == 0
    placed = {"file": save(tmp_path, grid), "scale": [2, 3, 2.5], "translate": [-7, -10, -11],
              "rotate": {"axis": [1, 1, 0], "degrees": 10}}
    box = {"g": 0.4, "bounds": {"min": [-2, -2, -5], "max": [2, 1.5, -1]}}
    scene = dict(camera=camera(20, (2, 1)), lights=[light],
                 shapes=[sphere([0, 0.4, -3], 0.3, "glass")])
    film = render(transport, 2, **scene,
                  medium={**box, "sigma_s": [0.1, 0.2, 0.3], "sigma_a": 0.05, "grid": placed})
    twin = render(transport, 2, **scene, medium={**box, "sigma_s": [0.2, 0.4, 0.6], "sigma_a": 0.1})
    assert film.value / twin.value == pytest.approx(1, rel=tolerance)


def ramp(folder):
    """The density is 3 + x / 4 + y / 2 - z / 4 for |x|, |y| <= 3 and -6 <= z <= 0."""
    x, y, z = np.meshgrid([-3, 3], [-3, 0, 3], [-6, -4, -2, 0], indexing="ij")
    return {"file": save(folder, float_grid(3 + x / 4 + y / 2 - z / 4)), "scale": [6, 3, 2],
            "translate": [-3, -3, -6]}


def test_a_thin_ramp_against_its_closed_form(tmp_path):
    """With u = s - 2, the integral of (3.5 + u / 4) / (4 + u^2) from -1 to 3."""
    fog = {"sigma_s": 1e-10, "grid": ramp(tmp_path),
           "bounds": {"min": [-3, -3, -5], "max": [3, 3, -1]}}
    expected = 3.5 / 2 * (np.arctan(3 / 2) + np.arctan(1 / 2)) + np.log(13 / 5) / 8
    film = render("L V E", 4, medium=fog, lights=[point([0, 2, -2])])
    assert film.value * 4 * np.pi / 1e-10 == pytest.approx(expected, rel=1e-7)


def test_a_thick_ramp_attenuates_both_legs(tmp_path):
    """A linear density's mean is its value at the middle. A quarter of each leg is in the box."""
    def integrand(s, sigma_t):
        r = np.hypot(2, s - 3)
        column = (s - 1) * (3 + (s + 1) / 8) + r / 4 * (3 + 0.25 / 2 + (s + (3 - s) / 8) / 4)
        return (3 + s / 4) * henyey_greenstein(0.4, (3 - s) / r) * np.exp(-sigma_t * column) / r**2

    fog = {**FOG, "grid": ramp(tmp_path), "bounds": {"min": [-3, -3, -5], "max": [3, 0.5, -1]}}
    expected = [sigma_s * integrate(integrand, 1, 5, (sigma_s + sigma_a,))[0]
                for sigma_s, sigma_a in zip(FOG["sigma_s"], FOG["sigma_a"])]
    film = render("L V E", 4, medium=fog, lights=[point([0, 2, -3])])
    assert film.value[0, 0] == pytest.approx(expected, rel=1e-7)


def test_a_lone_voxel_is_a_tent_that_is_cubic_along_its_diagonal(tmp_path):
    fog = medium(file=save(tmp_path, float_grid([[[2]]])))
    assert density(fog.grid, [0, 0, 0], [0.5, -0.25, 0], [0, 0, 1], [5, 0, 0]) == pytest.approx(
        [2, 0.75, 0, 0])
    rays = Rays(np.array([[-3.0, -3, -3], [0, 0.5, 4], [0, 2, 4], [0, 0, 0]]),
                np.array([[3**-0.5] * 3, [0, 0, -1], [0, 0, -1], [1, 0, 0]]))
    assert fog.column(rays, np.array([np.inf, 9, 9, 0.5])) == pytest.approx([3**0.5, 1, 0, 0.75])


@pytest.mark.parametrize("placement", [
    {"scale": [2, 3, -4], "rotate": {"axis": [0, 0, 5], "degrees": 90}, "translate": [1, 2, 3]},
    {"matrix": [[0, -3, 0, 1], [2, 0, 0, 2], [0, 0, -4, 3]]},
], ids=["parts", "matrix"])
def test_the_placement_follows_the_files_own_transform(placement):
    source = pyopenvdb.read(str(SCENES / "asymmetric.vdb"), "density")
    indices = [tuple(map(int, np.add(asymmetric.FIRST, i))) for i in np.ndindex(*asymmetric.SHAPE)]
    x, y, z = np.transpose([source.transform.indexToWorld(index) for index in indices])
    stored, active = np.transpose([source.getConstAccessor().probeValue(i) for i in indices])
    assert stored.all() and not active.all()
    grid = medium(file="asymmetric.vdb", **placement).grid
    assert density(grid, *zip(1 - 3 * y, 2 + 2 * x, 3 - 4 * z)) == pytest.approx(stored * active)


def test_a_ball_of_index_1_in_a_gap_of_the_grid_changes_nothing(tmp_path):
    """Light rays against camera rays, with fog both before the ball and after it."""
    values = np.einsum("i,j,k", [1, 0.5], [1, 0.5, 0, 0, 0.8], [0.4, 1])
    scene = dict(
        camera=camera(30, (2, 2)), lights=[point([0.2, 4, -3])],
        materials={**MATERIALS, "glass": {"type": "dielectric", "ior": 1}},
        medium={**FOG, "grid": {"file": save(tmp_path, float_grid(values)),
                                "translate": [-0.4, -0.2, -3.5]}})
    film = render("L S* V E", 3, shapes=[sphere([0, 2.3, -3], 0.45, "glass")], **scene)
    assert film.value == pytest.approx(render("L V E", 4, **scene).value, rel=1e-3)


def test_the_committed_grid_is_the_one_that_its_script_writes(tmp_path):
    """The bytes cannot be compared, since each file has its own random identifier."""
    asymmetric.write(tmp_path / "new.vdb")
    new, old = (medium(file=file).grid for file in (str(tmp_path / "new.vdb"), "asymmetric.vdb"))
    assert np.array_equal(new.values, old.values)
    assert new.origin == pytest.approx(old.origin) and new.axes == pytest.approx(old.axes)


@cache
def in_blocks(name):
    """The scene with one pixel for each 8 x 8 block, and those blocks of its reference."""
    text = document(name)
    text["camera"]["resolution"] = [4, 3]
    return parse(text, SCENES), *(
        pfm.read(VALIDATION / "references" / f"{name}{kind}.pfm").reshape(3, 8, 4, 8, 3)
        .mean((1, 3), float) for kind in ("", ".stderr"))


# Levels 1 and 2 give a quad light the same rule over a pixel, so level 2 understates its error.
@pytest.mark.parametrize("name, level", [("grid-point", 4), ("grid-quad", 3), ("grid-ball", 2)])
def test_a_cheap_run_reproduces_the_reference(name, level):
    scene, reference, error = in_blocks(name)
    cheap = solve(scene, scene.transport, level)
    assert (abs(cheap.value - reference) <= 3 * (cheap.error + error)).all()
    assert cheap.mean().value == pytest.approx(reference.mean((0, 1)), rel=1e-3)


MISREADINGS = {
    **{f"shift {'xyz'[i]}": lambda g, i=i: replace(g, origin=g.origin + g.axes[:, i] / 2)
       for i in range(3)},
    **{f"mirror {'xyz'[i]}": lambda g, i=i: replace(g, values=np.flip(g.values, i))
       for i in range(3)},
    # The swapped values are stretched over the same box, which is the hardest swap to see.
    **{f"swap {'xyz'[i - 1]}{'xyz'[i]}": lambda g, i=i: fitted(g, g.values.swapaxes(i - 1, i))
       for i in range(3)},
}


def fitted(grid, values):
    stretch = np.subtract(grid.values.shape, 1) / np.subtract(values.shape, 1)
    return replace(grid, values=values, axes=grid.axes * stretch)


@pytest.mark.parametrize("fault", [None, *MISREADINGS])
def test_a_misread_grid_is_far_outside_the_tolerance_of_a_tile(fault):
    """That tolerance is 2% by default."""
    scene, reference, _ = in_blocks("grid-point")
    if fault:
        grid = MISREADINGS[fault](scene.medium.grid)
        scene = replace(scene, medium=replace(scene.medium, grid=grid))
    worst = abs(single.film(scene, 3).reshape(3, 4, 3) / reference - 1).max()
    assert worst > 0.1 if fault else worst < 0.005


def test_which_grid_of_a_file_is_read(tmp_path):
    def peak(*grids, **name):
        return medium(file=save(tmp_path, *grids), **name).grid.values.max()

    heat, smoke = float_grid([[[1]]], "heat"), float_grid([[[2]]], "density")
    assert peak(pyopenvdb.Vec3SGrid(), heat) == 1
    assert peak(heat, smoke) == 2
    assert peak(heat, smoke, name="heat") == 1
    with pytest.raises(Refusal, match=r"name must be one of \(heat, soot\)"):
        peak(heat, float_grid([[[3]]], "soot"))


@pytest.mark.parametrize("values, keys, message", [
    ([1, -1], {}, "negative or not finite"),
    ([1, np.inf], {}, "negative or not finite"),
    ([0], {}, "no active voxel"),
    ([1] * 129, {}, "at most 128 voxels"),
    ([1], {"file": "absent.vdb"}, "cannot read .*absent.vdb"),
    ([1], {"file": "grid-point.yaml"}, "cannot read .*grid-point.yaml"),
    ([1], {"voxel": 1}, 'unknown key "voxel" in medium.grid'),
    ([1], {"scale": [1, 0, 1]}, "scale must be other than 0"),
    ([1], {"rotate": {"axis": [0, 0, 0], "degrees": 5}}, "axis must be other than 0"),
    ([1], {"matrix": np.eye(3).tolist()}, "3 rows of 4 numbers"),
    ([1], {"matrix": np.ones((3, 4)).tolist()}, "invertible"),
    ([1], {"matrix": np.eye(3, 4).tolist(), "scale": 2}, "matrix replaces"),
    ([1], {"majorant_scale": 0.5}, "from 1 to 1000"),
])
def test_refusals(tmp_path, values, keys, message):
    with pytest.raises(Refusal, match=message):
        medium(**{"file": save(tmp_path, float_grid([[values]])), **keys})


def test_double_scattering_refuses_a_grid():
    with pytest.raises(Refusal, match="no grid"):
        render("L V V E", 2, lights=[point([0, 2, -3])],
               medium={**FOG, "grid": {"file": str(SCENES / "asymmetric.vdb")}})
