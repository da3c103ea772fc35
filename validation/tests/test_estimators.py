"""Each wide estimator against the light tracer, with which it shares no estimator code."""

import numpy as np
import pytest

from scenes import BALL, BLOCKERS, PANEL, POINT, caustic, direct, quad, scaled, scene, sphere

FLOOR = quad([-2, -0.6, -1], [4, 0, 0], [0, 0, 2], "clay")
CEILING_LAMP = {"type": "quad", "corner": [0, 0.7, 0], "u": [0.3, 0, 0], "v": [0, 0, 0.3],
                "radiance": 50}
SMALL_FOG = {"bounds": {"min": [-0.5, -1, -0.6], "max": [1.2, 0.3, 0.7]}}
# The light tracer is slow to fill dim tiles, so they get a wider tolerance. The frame does not.
QUICK = ["--passes", 2**18, "--gate", "{tile_tolerance: 0.04, dark: 0.5}"]
ORTHOGRAPHIC = {"type": "orthographic"}


def with_ior(ior):
    changed = caustic()
    changed["materials"]["glass"]["ior"] = ior
    return changed


def swarm(count):
    places = np.random.default_rng(1).uniform(-1, 1, (count, 3)).tolist()
    return [sphere(p, 0.03, "black") if i % 2 else quad(p, [0.08, 0, 0], [0, 0.03, 0.08])
            for i, p in enumerate(places)]


CASES = {
    "nee": ("nee", direct()),
    "nee-orthographic": ("nee", direct(camera=ORTHOGRAPHIC)),
    "nee-lights-outside-fog": ("nee", direct(medium=SMALL_FOG)),
    "nee-thick-fog": ("nee", direct(medium={"sigma_s": [0, 1, 3], "sigma_a": 0})),
    "nee-surfaces": ("nee", scene("L (V|D) E", [FLOOR, sphere([0, -0.3, 0], 0.3, "clay"), BALL])),
    "nee-flush-lamp-and-rug": ("nee", scene("L D E", [
        quad([-1, -0.6, -0.5], [1, 0, 0], [0, 0, 1], "black"), FLOOR,
        quad([-2, 0.7, -1], [4, 0, 0], [0, 0, 2], "clay")], [CEILING_LAMP, POINT])),
    "nee-inside-a-sphere": ("nee", scene("L D E", [sphere([0, 0, 1], 4, "clay"), *BLOCKERS])),
    "nee-many-lights": ("nee", direct(lights=[
        {**POINT, "position": [-1.5 + 0.15 * i, 1.2, 0], "intensity": 1 + i} for i in range(20)])),
    "nee-many-shapes": ("nee", scene("L V E", swarm(600), [POINT], {"resolution": [16, 12]})),
    "cone": ("cone", direct()),
    "cone-orthographic": ("cone", direct(camera=ORTHOGRAPHIC)),
    "cone-lights-outside-fog": ("cone", direct(medium=SMALL_FOG)),
    "hourglass": ("hourglass", caustic()),
    "hourglass-orthographic": ("hourglass", caustic(camera=ORTHOGRAPHIC)),
    "hourglass-portrait": ("hourglass", caustic(camera={"resolution": [17, 33]},
                                                medium={"g": -0.6})),
    "hourglass-ball-half-in-fog": ("hourglass", caustic(medium=SMALL_FOG)),
    "hourglass-camera-on-axis": ("hourglass", scene(
        "L S+ V E", [sphere([0, 0, 0], 0.3, "glass")], [{**POINT, "position": [0, 0, -1]}],
        {"position": [0, 0, 4]})),
    "hourglass-cut-ball": ("hourglass", scene(
        "L S+ V E", [BALL, quad([-0.4, 0.2, -0.6], [0.1, 0.6, 0], [0, 0, 0.7])])),
    "hourglass-light-across-horizon": ("hourglass", caustic(lights=[
        {**PANEL, "corner": [0.5, 0.2, -0.2], "u": [0.4, 0, 0], "v": [0, 0, 0.3]}])),
    "hourglass-water": ("hourglass", with_ior(1.33)),
    "hourglass-diamond": ("hourglass", with_ior(2.4)),
    "hourglass-bubble": ("hourglass", with_ior(0.75)),
    "auto-two-balls-and-a-mirror": ("auto", scene("L S* (V|D) E", [
        BALL, sphere([0.6, -0.1, 0], 0.3, "glass"), FLOOR,
        quad([1.2, -0.5, -0.5], [0, 1, 0], [0.2, 0, 1], "chrome")])),
}


@pytest.mark.parametrize("case", CASES)
def test_agrees_with_the_light_tracer(coarea, case):
    integrator, description = CASES[case]
    coarea("compare", coarea.write("scene.yaml", description), integrator, "light", *QUICK)


def test_the_branches_drawn_by_roulette_hold_the_right_energy(coarea):
    coarea(
        "compare",
        coarea.write("scene.yaml", with_ior(2.4)),
        "hourglass",
        "light",
        *QUICK[:2],
        "--transport",
        "P T R{7,} T V E",
        "--tolerance",
        0.1,
        "--gate",
        "{tile_tolerance: 1, dark: 1}"
    )


@pytest.mark.parametrize("k", [1000, 0.001])
@pytest.mark.parametrize("integrator", ["nee", "cone", "hourglass", "light"])
def test_a_scene_has_no_unit(coarea, integrator, k):
    description = caustic() if integrator in ("hourglass", "light") else direct()
    options = ["-i", integrator, "--passes", 256]
    plain = coarea.render(description, *options)
    assert plain.min(axis=(0, 1)).max() >= 0 and plain.mean() > 0
    assert np.median(abs(coarea.render(scaled(description, k), *options) / plain - 1)) < 1e-4


@pytest.mark.parametrize("instruction_set", ["avx2", "portable"])
def test_narrower_builds_agree(coarea, instruction_set):
    path = coarea.write("scene.yaml", {**caustic(), "transport": "L S* V E"})
    coarea("compare", path, "auto", "light", *QUICK, env={"COAREA_ISA": instruction_set})


def test_unit_intensity_over_a_white_plane(coarea):
    description = scene("L D E", [quad([-1, -1, 0], [2, 0, 0], [0, 2, 0], "white")],
                        [{"type": "point", "position": [0, 0, 1], "intensity": 1}],
                        {"position": [1, 0, 3], "fov": 0.01, "resolution": [1, 1]})
    description["materials"]["white"] = {"type": "diffuse", "albedo": 1}
    del description["medium"]
    assert coarea.render(description) == pytest.approx(1 / np.pi, rel=1e-5)


def test_hourglass_at_index_one_is_the_light_that_crosses_the_ball(coarea):
    through = with_ior(1)
    through["shapes"] = [BALL]
    coarea("compare", coarea.write("scene.yaml", through), "hourglass", "light", *QUICK)
    assert not coarea.render(through, "-i", "hourglass", "--transport", "L R V E").any()


def test_nee_joins_the_overlapping_shadows_of_flat_shapes(coarea):
    random = np.random.default_rng(1)
    slats = [quad((random.uniform(-0.6, 0.3, 3) + [-0.5, 0.5, 0]).tolist(),
                  *random.uniform(-0.5, 0.5, (2, 3)).tolist()) for _ in range(12)]
    path = coarea.write("scene.yaml", scene("L V E", slats, camera={"resolution": [16, 12]}))
    coarea("compare", path, "nee", "light", "--tolerance", 0.002, "--passes", 2**20)


def test_every_pass_of_nee_has_its_share_of_many_lights(coarea):
    lamps = [{**POINT, "position": [-1.5 + 0.1 * i, 1.8, 0], "intensity": 1 + 30 * (i % 2)}
             for i in range(32)]
    description = direct(lights=lamps, camera={"resolution": [128, 96]})
    truth = coarea.render(description, "-i", "nee", "--passes", 256).mean()
    for seed in range(4):
        film = coarea.render(description, "-i", "nee", "--passes", 1, "--seed", seed)
        assert film.mean() == pytest.approx(truth, rel=0.01)
