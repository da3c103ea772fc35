import struct

import pytest
import yaml

from oracle import pfm
from oracle.__main__ import main
from oracle.load import parse
from oracle.solve import solve

from .helpers import document, quad, sphere


def run(folder, text, *options):
    (folder / "scene.yaml").write_text(yaml.safe_dump(text))
    return main([str(folder / "scene.yaml"), "-o", str(folder / "out.pfm"), "--level", "2",
                 *options])


def test_writes_the_film_and_its_error(tmp_path, capsys):
    assert run(tmp_path, document("single-point"), "--transport", "LVE") == 0
    film, error = pfm.read(tmp_path / "out.pfm"), pfm.read(tmp_path / "out.stderr.pfm")
    assert film == pytest.approx(solve(parse(document("single-point")), "L V E", 2).value)
    assert ((0 < error) & (error < film)).all()
    printed = capsys.readouterr().out.splitlines()[0].split()[2:]
    assert [float(mean) for mean in printed] == pytest.approx(film.mean((0, 1)))
    # A PFM file ends with its top right pixel.
    data = (tmp_path / "out.pfm").read_bytes()
    assert data.startswith(b"PF\n32 24\n-1.0\n")
    assert struct.unpack("<3f", data[-12:]) == tuple(film[0, -1])


def test_a_scene_without_lights_is_black(tmp_path, capsys):
    assert run(tmp_path, {**document("single-point"), "lights": []}) == 0
    assert "black" in capsys.readouterr().out


@pytest.mark.parametrize("name, path, value, message", [
    ("single-point", ["transport"], "L V+ E", 'cannot compute "L V+ E"'),
    ("single-point", ["film"], 1, 'unknown key "film" in scene'),
    ("single-point", ["medium", "sigma_t"], 1, 'unknown key "sigma_t" in medium'),
    ("single-point", ["lights", 0, "radiance"], 1, 'unknown key "radiance" in lights[0]'),
    ("single-point", ["medium", "g"], 1, "medium.g must be"),
    ("single-point", ["medium", "sigma_a"], [1, 2], "medium.sigma_a must be 3 numbers"),
    ("single-point", ["camera", "type"], "orthographic", "camera.type must be"),
    ("single-point", ["shapes", 0, "type"], "mesh", "shapes[0].type must be"),
    ("single-point", ["shapes", 0, "material"], "gold", "shapes[0].material must be"),
    ("single-point", ["shapes", 0, "radius"], 2, "outside every sphere"),
    ("single-point", ["transport"], "L S+ V E", "exactly one glass sphere"),
    ("single-point", ["transport"], "L V V E", "no shapes"),
    ("double", ["lights", 0], quad([0, 2, 0], [1, 0, 0], [0, 0, 1], radiance=1), "point lights"),
    ("ball-point", ["materials", "black"], {"type": "mirror", "reflectance": 1}, "mirror"),
    ("ball-point", ["materials", "glass", "ior"], 0.8, "at least 1"),
    ("ball-point", ["shapes", 2], sphere([0, 0, 0], 0.2), "reach into"),
])
def test_refusals(tmp_path, capsys, name, path, value, message):
    text = part = document(name)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    assert run(tmp_path, text) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.pfm").exists()
