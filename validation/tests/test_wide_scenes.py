"""The wide kernels among meshes, rough surfaces and every kind of light."""

import numpy as np
import pytest

from meshes import cube, icosphere, write_obj
from scenes import BALL, PANEL, POINT, quad, scene, sphere
from test_beam import ABOVE, FLOOR, MIRROR, SMALL, WIDE_PANEL, errors, render
from test_wide_grids import GRID

SPOT = {"type": "spot", "position": [-1.6, 0.7, 0.2], "look_at": [-0.3, 0, 0], "angle": 20,
        "inner_angle": 5, "intensity": [90, 80, 60]}
SUN = {"type": "directional", "direction": [0.3, -1, 0.1], "irradiance": [3, 2, 1]}
SKY = {"type": "environment", "radiance": [1, 2, 3]}
GLOBE = {"type": "sphere", "center": [0.6, 1.3, 0], "radius": 0.5, "radiance": [9, 7, 5]}
MORE_MATERIALS = {"steel": {"type": "conductor", "roughness": 0.4, "reflectance": [0.9, 0.7, 0.5]},
                  "frosted": {"type": "dielectric", "ior": 1.5, "roughness": 0.4},
                  "tiled": {"type": "diffuse", "albedo": {"file": "tiles.pfm"}},
                  "water": {"type": "dielectric", "ior": 1.33}}
LENS = sphere([-0.3, 0.1, 0], 0.6, "glass")


def mesh(file, material, **more):
    return {"type": "mesh", "file": file, "material": material, **more}


def rich(*arguments, **options):
    description = scene(*arguments, **options)
    description["materials"].update(MORE_MATERIALS)
    description["media"] = {"milk": {"sigma_s": [1, 1.5, 2], "g": -0.3},
                            "wine": {"sigma_a": [0.2, 2, 1]},
                            "smoke": {"sigma_s": 2, "sigma_a": 0.5, "grid": GRID}}
    return description


@pytest.fixture(autouse=True)
def write_files(coarea):
    texels = np.array([[0.9, 0.1, 0.1], [0.1, 0.6, 0.1], [0.1, 0.1, 0.9], [0.5, 0.5, 0.5]], "<f4")
    (coarea.folder / "tiles.pfm").write_bytes(b"PF\n2 2\n-1\n" + texels.tobytes())
    write_obj(coarea.folder / "cube.obj", *cube())
    corners, triangles = icosphere(subdivisions=1)
    write_obj(coarea.folder / "smooth.obj", corners, triangles, normals=corners)


def boxes(as_meshes):
    """One before the camera, one before each light, one in the ball, and one on the floor."""
    found = []
    for center, half, material in [
            ([0.2, 0, 1.3], 0.12, "black"), ([-1.1, 0.5, 0.1], 0.06, "black"),
            ([0.3, 0.9, 0], 0.08, "chrome"), ([-0.3, 0.1, 0], 0.1, "black"),
            ([0.6, -0.4, 0], 0.2, "glass")]:
        found.append(mesh("cube.obj", material, scale=half, translate=center) if as_meshes else {
            "type": "box", "min": [c - half for c in center], "max": [c + half for c in center],
            "material": material})
    return found


@pytest.mark.parametrize("integrator, transport", [
    ("nee", "L (V|D) E"), ("cone:folds=pointwise", "L V E"), ("cone", "L V S+ E"),
    ("planes", "A V E"), ("hourglass:folds=pointwise", "L T<ball> T<ball> V E")])
def test_a_mesh_stands_in_the_way_as_a_box_does(coarea, integrator, transport):
    """Sample for sample. Across a fold, rounding alone could choose other samples."""
    with_meshes, with_boxes, bare = (
        render(coarea, scene(transport, [BALL, FLOOR, *shapes], camera=SMALL), integrator, 256)
        for shapes in (boxes(True), boxes(False), []))
    assert max(errors(with_meshes, with_boxes)) < 0.003
    assert errors(bare, with_boxes)[1] > 0.05


def test_nee_shades_a_mesh_as_it_does_a_box(coarea):
    """Also from so far away that a float can hardly tell the thin board's sides, or the rug from
    the floor."""
    def scenery(as_meshes, camera):
        blocks = [([0.1, -0.3, 0], [0.4, 0.2, 0.4]), ([0.3, 0.2, 0], [0.3, 1e-4, 0.3]),
                  ([-0.7, -0.599, 0.3], [0.3, 1e-4, 0.3])]
        return scene("L D E", [FLOOR, *(
            mesh("cube.obj", "clay", scale=half, translate=center) if as_meshes else
            {"type": "box", "min": np.subtract(center, half).tolist(),
             "max": np.add(center, half).tolist(), "material": "clay"}
            for center, half in blocks)], [PANEL, POINT], camera, {"sigma_s": 0, "sigma_a": 0})

    far = {**ABOVE, "position": [0, 60, 80], "look_at": [0, 0, 0], "fov": 1}
    for camera in (ABOVE, far):
        films = (render(coarea, scenery(kind, camera), "nee", 256) for kind in (True, False))
        assert max(errors(*films)) < 0.003


def test_a_mesh_flush_with_a_lamp_and_a_floor_casts_no_shadow(coarea):
    lamp = {"type": "quad", "corner": [0, 0.9, 0], "u": [0.3, 0, 0], "v": [0, 0, 0.3],
            "radiance": 50}
    room = mesh("cube.obj", "black", scale=[3, 0.75, 5], translate=[0, 0.15, 0])
    inside, bare = (render(coarea, scene("L D E", [FLOOR, *more], [lamp]), "nee", 64)
                    for more in ([room], []))
    assert max(errors(inside, bare)) < 0.001


CLUTTER = [mesh("smooth.obj", "steel", scale=0.25, translate=[0.7, -0.3, 0], name="lump"),
           sphere([-0.9, -0.3, 0.4], 0.2, "frosted", name="frosted"),
           sphere([0.2, -0.3, 0.6], 0.2, "water", medium="wine")]
UNBIASED = {
    "nee-spot": ("nee", rich("L (V|D<floor>) E", [BALL, {**FLOOR, "name": "floor"}, *CLUTTER],
                             [SPOT], SMALL)),
    "nee-smooth-meshes": ("nee", rich("L D E", [
        mesh("smooth.obj", "clay", scale=0.5, translate=[-0.4, 0, 0]), CLUTTER[2],
        mesh("smooth.obj", "clay", scale=0.3, translate=[0.5, 0.3, 0])], [GLOBE, POINT], ABOVE)),
    "nee-wide-spot": ("nee", rich("L V E", CLUTTER, [{**SPOT, "angle": 120}], SMALL)),
    "nee-spot-at-the-camera": ("nee", rich("L V E", [], [{
        **SPOT, "position": [0.3, 0, -1.2], "look_at": [0.2, 0.3, 4]}], SMALL)),
    "nee-sphere-light": ("nee", rich("L (V|D) E", [FLOOR], [GLOBE], ABOVE)),
    "hourglass-spot": ("hourglass", rich("L T<ball> T<ball> V E", [BALL, *CLUTTER], [SPOT], SMALL)),
    "hourglass-spot-in-a-mirror": ("hourglass", rich(
        "L M T T V E", [BALL, quad([0.7, -1, -0.8], [0, 2, 0], [0, 0, 1.6], "chrome")],
        [{**SPOT, "position": [-0.4, 0.9, 0], "look_at": [0.7, 0.45, 0]}], SMALL)),
    "planes-sun": ("planes", rich("L D V V E", [FLOOR, *CLUTTER], [SUN], SMALL)),
}


@pytest.mark.parametrize("case", UNBIASED)
def test_agrees_with_the_light_tracer(coarea, case):
    integrator, description = UNBIASED[case]
    passes = 2**16 if integrator == "planes" else 2048  # few of its paths find the floor
    frame, block = errors(render(coarea, description, integrator, passes),
                          render(coarea, description, "light", 4096))
    assert frame < 0.02 and block < 0.1


@pytest.mark.parametrize("integrator, description, path", [
    ("nee", rich("L D E", [FLOOR, sphere([0, 0, 0], 0.2, "steel")], [POINT]),
     "P D<shapes.1> E"),
    ("nee", rich("L D E", [{**FLOOR, "material": "tiled"}], [POINT]), "P D E"),
    ("nee", rich("L V E", [], [SUN, PANEL]), "P V E"),
    ("nee", rich("L V E", [{**BALL, "medium": "milk"}], [POINT]), "P V E"),
    ("hourglass", rich("L T T V E", [{**BALL, "medium": "wine"}], [POINT]), "P T T V E"),
    ("hourglass", rich("L T T V E", [BALL], [GLOBE]), "A T T V E"),
    ("cone", rich("L V E", [], [SPOT]), "P V E")])
def test_refuses_the_paths_that_it_would_get_wrong(coarea, integrator, description, path):
    result = coarea("render", coarea.write("scene.yaml", description), "-i", integrator, status=2)
    assert f'cannot render "{path}" in this scene' in result.stderr


POINTS = "beam:kernel=point,radius=0.04,photons=4096"
BEAMS = "beam:radius=0.01,photons=1024"
SEEN_BENT = "L .* (V|D) S+ E"
KERNELS = {
    "smooth-meshes": (POINTS, rich(SEEN_BENT, [
        mesh("smooth.obj", "glass", scale=0.6, translate=[-0.3, 0.1, 0]), FLOOR,
        mesh("smooth.obj", "clay", scale=0.4, translate=[-0.5, -0.3, -1])], [GLOBE], ABOVE)),
    "rough": (POINTS, rich("L .* D S* E", [
        sphere([-0.3, 0.1, 0], 0.6, "frosted"), {**FLOOR, "material": "steel"}, MIRROR],
        [WIDE_PANEL], ABOVE)),
    "overlapping-glass": (POINTS, rich("L T* (V|D) T+ E", [
        LENS, sphere([0.3, 0.1, 0], 0.5, "water", medium="milk"), FLOOR], [WIDE_PANEL], ABOVE)),
    "beams-in-shapes": (BEAMS, rich("L .* V S* E", [
        {**LENS, "medium": "milk"},
        {"type": "box", "min": [0.4, -0.5, -0.5], "max": [1, 0.5, 0.5], "medium": "smoke"}],
        [WIDE_PANEL], ABOVE)),
    "sky-texture-and-thin-lens": (POINTS, rich(
        "L .* (V|D) S* E", [LENS, {**FLOOR, "material": "tiled"}], [SKY],
        {**ABOVE, "type": "thin-lens", "aperture_radius": 0.3, "focus_distance": 2})),
    "mesh-light": (BEAMS, rich("L S+ V S* E", [LENS], [{
        "type": "mesh", "file": "cube.obj", "scale": [1, 0.1, 0.7], "translate": [-0.3, 1.2, 0],
        "radiance": 9}], ABOVE)),
}


@pytest.mark.parametrize("case", KERNELS)
def test_a_small_kernel_agrees_with_the_path_tracer(coarea, case):
    integrator, description = KERNELS[case]
    frame, block = errors(render(coarea, description, integrator, 128),
                          render(coarea, description, "walk", 2**12))
    assert frame < 0.04 and block < 0.15


@pytest.mark.parametrize("light", [SUN, {**SPOT, "angle": 40}], ids=["sun", "spot"])
def test_aimed_photons_make_the_caustic_that_the_light_tracer_does(coarea, light):
    description = rich("L S+ (V|D) E", [BALL, sphere([0.1, 0.7, 0], 0.25, "water"), FLOOR],
                       [light], ABOVE)
    frame, block = errors(render(coarea, description, POINTS, 64),
                          render(coarea, description, "light", 4096))
    assert frame < 0.025 and block < 0.1


def test_a_point_lights_caustic_behind_glass_is_that_of_a_small_ball_of_light(coarea):
    """Under water, where no estimator without a kernel can render the point light."""
    def pool(light, camera):
        return rich("L S+ (V|D) S+ E", [
            {"type": "box", "min": [-1, -0.7, -0.9], "max": [1, -0.1, 0.9], "material": "water",
             "medium": "milk"}, quad([-0.9, -0.6, -0.8], [1.8, 0, 0], [0, 0, 1.6], "clay")],
            [light], camera, {"sigma_s": 0, "sigma_a": 0})  # fog would dim the point more

    above, radius = [0.3, 1.4, 0], 0.25
    point = {**POINT, "position": above, "intensity": 10}
    ball = {"type": "sphere", "center": above, "radius": radius,
            "radiance": 10 / (np.pi * radius**2)}
    film = render(coarea, pool(point, {**ABOVE, "resolution": [128, 96]}), "beam:kernel=point", 32)
    truth = render(coarea, pool(ball, ABOVE), "walk", 2**13)
    assert film.mean(axis=(0, 1)) == pytest.approx(truth.mean(axis=(0, 1)), rel=0.08)
