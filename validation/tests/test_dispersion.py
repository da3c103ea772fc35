"""Glass whose index depends on the wavelength."""

import pytest
from conftest import BUILD, ROOT

from scenes import BALL, PANEL, caustic, quad, scene

FLINT = {"type": "dielectric", "cauchy": [0.9, 0.2]}  # 1.3 to 2.3: beyond any real glass
SEEDED = ["--seed", 1, "--passes", 2**18]
# The tracers are slow to fill dim tiles, so those get a wider tolerance. The frame does not.
WIDE_TILES = ["--gate", "{tile_tolerance: 0.04, dark: 0.5}"]


def made_of(glass, description):
    description["materials"]["glass"] = glass
    return description


def test_hourglass_agrees_with_the_light_tracer_in_each_channel(coarea):
    path = coarea.write("scene.yaml", made_of(FLINT, caustic(camera={"resolution": [16, 12]})))
    coarea("compare", path, "hourglass", "light", "--tolerance", 0.0025, *SEEDED, *WIDE_TILES)


def test_the_light_tracer_agrees_with_brute(coarea):
    """Some of these paths miss the glass, and some meet it many times."""
    wide = {**PANEL, "corner": [-1, 0.6, -0.7], "u": [1.4, 0, 0], "v": [0, 0, 1.4]}
    description = scene("A S* D E", [BALL, quad([-1, -0.4, -1], [2, 0, 0], [0, 0, 2], "clay")],
                        [wide], {"position": [-0.3, 0.4, 3], "look_at": [-0.3, -0.4, 0], "fov": 12,
                                 "resolution": [3, 1]})
    path = coarea.write("scene.yaml", made_of(FLINT, description))
    coarea("compare", path, "light", "brute", "--seed", 1, "--passes", 2**21, "--tolerance", 0.01,
           *WIDE_TILES)


@pytest.mark.parametrize("integrator", ["light", "brute"])
def test_paths_that_miss_the_glass_stay_grey(coarea, integrator):
    description = scene("A V E", [BALL], [{**PANEL, "radiance": 100}],
                        medium={"sigma_s": 0.4, "sigma_a": 0})
    film = coarea.render(made_of(FLINT, description), "-i", integrator, "--passes", 256)
    assert film.any() and (film == film[..., :1]).all()


@pytest.mark.parametrize("integrator", ["light", "brute", "hourglass"])
def test_a_zero_cauchy_term_gives_the_rgb_film(coarea, integrator):
    options = ["-i", integrator, "--transport", "A S+ V E", "--passes", 256]
    plain = coarea.render(caustic(), *options)
    flat = made_of({"type": "dielectric", "cauchy": [1.5, 0]}, caustic())
    assert plain.any() and (coarea.render(flat, *options) == plain).all()


def test_only_dispersion_colours_the_prisms_fan(coarea):
    def dominant(*changes):
        coarea("render", ROOT / "scenes/showcase/prism.yaml", "-i", "light", "--transport",
               "L<sun> T T V E", "--set", "camera.resolution=[96, 64]", *changes, "--seed", 1,
               "--passes", 256, "-o", "fan.pgr")
        chroma = coarea.json("film", "chroma", "fan.pgr")
        assert chroma["lit"] > 50
        return chroma["dominant"]

    assert min(dominant()) > 20
    assert dominant("--set", "materials.glass={type: dielectric, ior: 1.6}") == [0, 0, 0]


@pytest.mark.parametrize("glass, message", [
    ({"ior": 1.5, "cauchy": [1.5, 0.004]}, "leave out ior and abbe"),
    ({"abbe": 30, "cauchy": [1.5, 0.004]}, "leave out ior and abbe"),
    ({"abbe": 30}, '"ior"'),
    ({"ior": 1.5, "abbe": 0}, "abbe must be above 0"),
    ({"ior": 1.5, "abbe": 0.1}, "at 720 nm"),
    ({"cauchy": [1.5, -0.3]}, "at 380 nm"),
    ({"cauchy": 1.5}, "cauchy must be [A, B]"),
    ({"cauchy": [1.5, "much"]}, "Cauchy's B"),
    ({"ior": 1.5, "abbey": 30}, 'did you mean "abbe"'),
])
def test_bad_glass_is_refused(coarea, glass, message):
    path = coarea.write("scene.yaml", made_of({"type": "dielectric", **glass}, caustic()))
    error = coarea("render", path, "-i", "light", status=2).stderr
    assert message in error and "scene.yaml:" in error


def test_an_integrator_without_wavelengths_refuses(coarea):
    path = coarea.write("scene.yaml", made_of(FLINT, caustic(lights=[PANEL])))
    error = coarea("render", path, "-i", "faulty-tracer", "--transport", "A .* E", status=2,
                   env={"COAREA_PLUGIN_PATH": str(BUILD / "faults")}).stderr
    assert "does not support this scene's dispersion" in error
