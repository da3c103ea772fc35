"""The plain path tracer. The analytic and furnace gates also try it."""

import numpy as np
import pytest
import yaml
from conftest import BUILD, ROOT

GLASS = ROOT / "validation/faults/scenes/glass.yaml"
BRUTE = ("-i", "brute")
WALL = {"type": "quad", "corner": [-0.2, -0.2, -0.5], "u": [0.4, 0, 0], "v": [0, 0.4, 0],
        "radiance": 1}


def along_the_axis(z, ior, light_z):
    """A narrow view through the centre of a unit glass ball, of a light that fills it."""
    return {
        "camera": {"position": [0, 0, z], "look_at": [0, 0, -9], "fov": 0.1, "resolution": [1, 1]},
        "materials": {"glass": {"type": "dielectric", "ior": ior}},
        "shapes": [{"type": "sphere", "center": [0, 0, 0], "radius": 1, "material": "glass"}],
        "lights": [{**WALL, "corner": [-0.2, -0.2, light_z]}],
    }


@pytest.mark.parametrize("camera, light, transport, expected", [
    (3, -3, "A T T E", 0.96**2),
    (3, -3, "A T R R T E", 0.96**2 * 0.04**2),
    (0.5, -3, "A T E", 0.96 * 1.5**2),
    (3, -0.5, "A T E", 0.96 / 1.5**2),
    (0.5, -0.5, "A E", 1),
])
def test_fresnel_terms_and_the_index_squared(coarea, camera, light, transport, expected):
    passes = 2**20
    film = coarea.render(along_the_axis(camera, 1.5, light), *BRUTE, "--transport", transport,
                         "--passes", passes)
    assert film.mean() == pytest.approx(expected, abs=5 * np.sqrt(expected / passes))


def test_subsets_of_the_transport_share_their_samples_and_add_up(coarea):
    parts = [coarea.render(GLASS, *BRUTE, "--passes", 1024, "--transport", transport)
             for transport in ("A E", "A S+ E", "A .* V .* E", "A .* E")]
    assert all(part.sum() > 0 for part in parts)
    np.testing.assert_allclose(sum(parts[:3]), parts[3], rtol=1e-6)


def test_a_channel_without_extinction_is_untouched(coarea):
    scene = {**along_the_axis(1.5, 1.5, -0.5), "shapes": [], "medium": {"sigma_a": [0, 0.5, 1]}}
    film = coarea.render(scene, *BRUTE, "--passes", 2**20)
    np.testing.assert_allclose(film[0, 0], np.exp([0, -1, -2]), rtol=0.015)


def test_paths_of_thousands_of_events_keep_their_energy(coarea):
    """The camera is 40 free paths deep in a furnace's lossless fog."""
    edges = np.eye(3) * 4
    walls = [{"type": "quad", "corner": [-2 * sign] * 3, "radiance": 1,
              "u": (sign * edges[i]).tolist(), "v": (sign * edges[(i + sign) % 3]).tolist()}
             for i in range(3) for sign in (1, -1)]
    scene = {**along_the_axis(0, 1, 0), "shapes": [], "lights": walls, "medium": {"sigma_s": 20}}
    assert coarea.render(scene, *BRUTE, "--passes", 4096).mean() == pytest.approx(1, abs=0.25)


def test_endless_paths_end(coarea):
    """No light reaches a ray that total internal reflection traps in a ball."""
    scene = along_the_axis(0, 1.5, -3)
    scene["camera"].update(position=[0.9, 0, 0], look_at=[0.9, 0, -9])
    assert not coarea.render(scene, *BRUTE, "--passes", 256).any()


def test_crop_threads_and_trace_give_the_full_renders_samples(coarea):
    options = (*BRUTE, "--passes", 40)
    film = coarea.render(GLASS, *options)
    crop = coarea.render(GLASS, *options, "--crop", "1,1,2,2", "--threads", 1)
    np.testing.assert_array_equal(crop, film[1:3, 1:3])
    lines = [line.split() for line in coarea("render", GLASS, *options, "--trace", "2,1")
             .stdout.splitlines()]
    values = [[float(word) for word in line[3:]] for line in lines if line[2] == "value"]
    np.testing.assert_allclose(np.mean(values, axis=0), film[1, 2], rtol=1e-6)
    assert {"E", "V", "T", "A"} <= {line[2][0] for line in lines if "weight" in line}


def test_it_shares_no_transport_code(coarea):
    description = coarea("plugins", "brute", "--json").stdout
    assert '"camera"' in description
    for part in ("phase", "fresnel", "transmittance", "free flight", "light", "material"):
        assert f'"{part}"' not in description


def test_it_refuses_a_point_lights_paths(coarea):
    point = ROOT / "validation/faults/scenes/point.yaml"
    assert "cannot render" in coarea("render", point, *BRUTE, status=2).stderr


def test_the_two_emitter_forms_agree(coarea):
    assert "PASS" in coarea("run", ROOT / "validation/experiments/emitter-forms.yaml").stdout


@pytest.mark.parametrize("integrator, status", [("nee", 0), ("faulty-nee:fault=light-cutoff", 1)])
def test_grazing_connections_to_the_light(coarea, integrator, status):
    experiment = yaml.safe_load((ROOT / "validation/experiments/grazing-light.yaml").read_text())
    experiment["films"]["connected"]["integrator"] = integrator
    coarea("run", coarea.write("experiment.yaml", experiment), "--passes", 2**27, status=status,
           env={"COAREA_PLUGIN_PATH": str(BUILD / "faults")})
