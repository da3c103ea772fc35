"""A bad value of a key for meshes, rough materials, lights, lenses or media names its cause."""

import numpy as np
import pytest
import yaml
from features import COMBINED, studio_in, write_pfm
from meshes import cube, write_obj


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    coarea = studio_in(tmp_path_factory.mktemp("studio"))
    positions, triangles = cube()
    write_obj(coarea.folder / "holed.obj", positions, triangles[1:])
    write_pfm(coarea.folder / "bright.pfm", np.full((2, 2, 3), 1.5))
    write_pfm(coarea.folder / "negative.pfm", np.full((2, 2, 3), -1))
    for name, scene in COMBINED.items():
        coarea.write(f"{name}.yaml", yaml.safe_dump(scene))
    return coarea


SPOT = "lights.0={type: spot, position: [0, 2, 0], intensity: 1, "
MESH = "shapes.1={type: mesh, file: ball.obj, material: clay, "


@pytest.mark.parametrize("scene, change, cause", [
    ("surfaces", "camera.aperture_radius=0", "aperture_radius must be above 0"),
    ("surfaces", "camera.focus_distance=-1", "focus_distance must be above 0"),
    ("surfaces", "camera.type=pinhole", "aperture_radius needs type: thin-lens"),
    ("surfaces", "camera.position=[1.1, -0.1, 0.39]", "the lens cuts glass"),
    ("surfaces", "materials.gold.roughness=0", "roughness must be at least 0.001"),
    ("surfaces", "materials.frost.roughness=2", "roughness must be at most 1"),
    ("surfaces", "materials.gold={type: conductor, roughness: 0.1, eta: 1}", '"k" is missing'),
    ("surfaces", "materials.tiles.albedo.file=bright.pfm", "pixel 0,0 has the value 1.5"),
    ("surfaces", "materials.tiles.albedo.repeat=2", "a list of two numbers"),
    ("surfaces", "shapes.1.material=tiles", "has no texture coordinates"),
    ("surfaces", "shapes.1.file=absent.obj", "absent.obj: No such file"),
    ("surfaces", "shapes.1.file=sky.pfm", "sky.pfm"),
    ("surfaces", "shapes.1.scale=[1, 0, 1]", "scale cannot be 0"),
    ("surfaces", "shapes.1.smooth=perhaps", "true or false"),
    ("surfaces", "shapes.1.rotate={axis: [0, 0, 0], degrees: 1}", "axis"),
    ("surfaces", "shapes.1.matrix=[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]", "leave out scale"),
    ("surfaces", MESH + "matrix: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}", "three rows of four"),
    ("surfaces", MESH + "matrix: [[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0]]}", "flattens space"),
    ("surfaces", "lights.1.file=negative.pfm", "has the value -1"),
    ("surfaces", "lights.2.radius=0", "radius must be above 0"),
    ("surfaces", SPOT + "look_at: [0, 0, 0], angle: 0}", "angle must be above 0"),
    ("surfaces", SPOT + "look_at: [0, 0, 0], angle: 20, inner_angle: 30}", "at most 20"),
    ("surfaces", SPOT + "look_at: [0, 2, 0], angle: 20}", "the light's own position"),
    ("surfaces", "lights.0={type: directional, direction: [0, 0, 0], irradiance: 1}", "direction"),
    ("surfaces", "medium={sigma_s: [0, 1, 1]}", "cannot cross endless fog"),
    ("volumes", "shapes.4.medium=clod", 'did you mean "cloud"'),
    ("volumes", "shapes.4.file=holed.obj", "cannot hold a medium"),
    ("volumes", "shapes.0.medium=wine", 'unknown key "medium"'),
    ("volumes", "shapes.1={type: box, min: [0, 0, 0], max: [1, 1, 1]}", '"material" is missing'),
    ("volumes", "shapes.1.max=[-1.2, 1, 1]", "max"),
    ("volumes", "media.cloud.grid.majorant_scale=0.5", "majorant_scale must be at least 1"),
    ("volumes", "media.cloud.grid.name=smoke", "density"),
])
def test_it_is_refused(studio, scene, change, cause):
    message = studio("render", f"{scene}.yaml", "-i", "brute", "--passes", 1, "--set", change,
                     "-o", "never.pgr", status=2).stderr
    assert cause in message
    assert not (studio.folder / "never.pgr").exists()
