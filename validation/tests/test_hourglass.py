"""Each kind of hourglass against the light tracer, and what the hourglass says it can reach."""

import pytest

from scenes import BALL, BLOCKERS, PANEL, POINT, quad, scene, sphere

# Tiles are single pixels here, so they get a wider tolerance. The frame does not.
QUICK = ["--passes", 2**23, "--gate", "{tile_tolerance: 0.06, dark: 1}",
         "--set", "camera.resolution=[8, 6]"]
SMALL_FOG = {"bounds": {"min": [-1.3, -0.45, -0.6], "max": [1.2, 0.9, 0.7]}}
CHROME_BALL = {**BALL, "material": "chrome"}
# A sheet about a normal finds a light only over part of its azimuth, so this one is wide.
SOFTBOX = {**PANEL, "corner": [-1.7, 0.1, -0.5], "u": [0.5, 1, 0], "v": [0, 0, 1], "radiance": 20}
SKY = {**SOFTBOX, "corner": [-1.2, -0.9, -1], "u": [0, 2, 0], "v": [0, 0, 2]}

# The reflector's edge cuts the light on the ball, and the wall's edges cut the caustic. A patch
# lies on the wall, and there is a blocker on each leg.
REFLECTOR = quad([-1, 0, -0.2], [0.02, 0.4, 0], [0, 0, 0.27], "chrome", name="back")
PATCH = quad([0.46, -0.1, -0.1], [0, 0.15, 0], [0.06, 0, 0.3])
WALL = quad([0.4, -0.4, -0.4], [0, 1, 0], [0.16, 0, 0.8], "chrome", name="wall")
RELAY = [BALL, REFLECTOR, PATCH, WALL, sphere([-0.95, 0.17, 0.02], 0.01, "black"),
         sphere([-0.76, 0.05, -0.05], 0.04, "black"), sphere([0.25, 0.2, 0], 0.06, "black")]
NEAR = [{**POINT, "position": [-0.9, 0.15, 0]},
        {**PANEL, "corner": [-0.9, 0.25, -0.1], "u": [0, 0, 0.1], "v": [0.03, 0.08, 0],
         "radiance": 5000}]

LAMP = {**POINT, "position": [-1.4, 0.35, 0]}


def fog_between(left, right):
    return {"bounds": {"min": [left, -1.5, -1], "max": [right, 1.5, 1]}}


def in_line(x, radius, material, name):
    """On an axis through LAMP."""
    return sphere([x, -x / 4, 0], radius, material, name=name)


CHAIN = [in_line(-0.8, 0.25, "glass", "a"), in_line(0, 0.35, "glass", "b"),
         in_line(0.9, 0.3, "chrome", "c"), sphere([-0.42, 0.2, 0.05], 0.05, "black"),
         quad([0.1, 0.05, -0.1], [0, 0.5, 0], [0, 0, 0.5])]
FLOOR = quad([-1, -0.6, -0.6], [2, 0, 0], [0, 0, 1], "chrome", name="floor")
# The lamp's image in the mirror is where LAMP is.
FOLDED_CHAIN = [*CHAIN, quad([-1.3, 0.2, -0.1], [0, 0.2, 0], [0, 0, 0.12], "chrome", name="fold"),
                FLOOR]

CASES = {
    "mirror-ball": ("light", scene("L M V E", [CHROME_BALL, *BLOCKERS])),
    "mirror-before": ("light", scene("L M<back> (R | T R* T) V E", RELAY, NEAR,
                                     medium=fog_between(-0.93, 0.45))),
    "mirror-after": ("light", scene("L (R | T R* T) M V E", RELAY, NEAR,
                                    medium=fog_between(-0.93, 0.45))),
    "mirror-before-and-after": ("light", scene("L M<back> (R | T R* T) M V E", [
        {**BALL, "radius": 0.55}, BLOCKERS[1], REFLECTOR, WALL],
        [{**POINT, "position": [-0.97, 0.15, 0]}])),
    "chain": ("light", scene("P S+ V E - P (M | R | T R* T) V E", CHAIN, [LAMP],
                             medium=fog_between(-2, 0.5))),
    "chain-between-mirrors": ("light", scene(
        "P M<fold> (T<a> R* T<a>) (T<b> R* T<b>) M<c>? M<floor>? V E", FOLDED_CHAIN,
        [{**LAMP, "position": [-1.2, 0.35, 0]}])),
    "entry": ("entry", scene("L S+ V E", [BALL, *BLOCKERS], [SOFTBOX], medium=SMALL_FOG)),
    # The fog stops short of the ball, where the cones' apexes would be slow to converge.
    "exit": ("exit", scene("L S+ V E", [BALL, *BLOCKERS], [SOFTBOX], medium=fog_between(0.3, 2))),
    "exit-reflection-cone": ("exit", scene("L R V E", [BALL, *BLOCKERS], [SKY],
                                           medium=fog_between(0.3, 2))),
    "entry-mirrors": ("entry", scene("L M? T T M? V E", [
        BALL, PATCH, WALL, quad([-1, -0.32, -0.5], [0.8, 0, 0], [0, 0, 0.8], "chrome")],
        [{**SOFTBOX, "corner": [-1.1, -0.3, -0.5]}], medium=fog_between(0.15, 2))),
}


@pytest.mark.parametrize("case", CASES)
def test_agrees_with_the_light_tracer(coarea, case):
    seed, description = CASES[case]
    coarea("compare", coarea.write("scene.yaml", description), f"hourglass:seed={seed}", "light",
           *QUICK)


MIXED = scene("L S+ V E", [*CHAIN, sphere([0.3, 0.6, 0], 0.25, "glass", name="aside"),
                           FLOOR], [LAMP, PANEL])


@pytest.mark.parametrize("seed, path, reached", [
    ("light", "P T<a> T<a> M<c> R<b> M<floor> V E", True),
    ("light", "A M<floor> T<aside> T<aside> M<floor> V E", True),
    ("light", "P T<a> T<a> R<aside> V E", False),
    ("light", "A T<a> T<a> R<b> V E", False),
    ("light", "P M<floor> T<a> T<a> R<b> V E", False),
    ("light", "P R<a> M<floor> R<b> V E", False),
    ("light", "P M<floor> V E", False),
    ("exit", "A M<floor> M<c> V E", True),
    ("entry", "P R<a> V E", False),
])
def test_declares_what_it_reaches(coarea, seed, path, reached):
    result = coarea("render", coarea.write("scene.yaml", MIXED), "-i", f"hourglass:seed={seed}",
                    "--transport", path, "--passes", 4, "-o", "film.pgr",
                    status=0 if reached else 2)
    assert ("cannot render" in result.stderr) != reached


def test_auto_gives_the_rest_to_the_light_tracer(coarea):
    path = coarea.write("scene.yaml", {**MIXED, "lights": [LAMP]})
    coarea("render", path, "-i", "hourglass", status=2)
    coarea("compare", path, "auto", "light", *QUICK)
