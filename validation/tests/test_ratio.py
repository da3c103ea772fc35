"""The ratio gate's verdicts, and the experiments around it."""

import subprocess

import numpy as np
import pytest

from conftest import BUILD, ROOT
from scenes import POINT, caustic, direct

PASSES = ["--passes", 2**16]


def experiment(coarea, of=None, over=None, description=None, **gate):
    return coarea.write(
        "experiment.yaml",
        {
            "scene": description or direct(lights=[POINT]),
            "films": {
                "a": {"integrator": "nee", **(of or {})},
                "b": {"integrator": "nee", **(over or {})},
            },
            "gates": [{"gate": "ratio", "of": "a", "over": "b", **gate}],
        },
    )


def brighter(*factors):
    return {"set": {"lights.0.intensity": (np.array(POINT["intensity"]) * factors).tolist()}}


def gate(coarea, path, status, *options):
    return coarea.json("run", path, *PASSES, *options, status=status)["gates"][0]


@pytest.mark.parametrize("factor, tolerance, status", [
    (1.001, 0.0025, 0), (1.007, 0.0025, 1), (0.993, 0.0025, 1), (1.001, 0.0005, 1)])
def test_a_uniform_bias_is_judged_against_the_tolerance(coarea, factor, tolerance, status):
    path = experiment(coarea, brighter(factor), tolerance=tolerance)
    runs = [gate(coarea, path, status, "--same-integral", "--seed", seed)["figures"]
            for seed in range(3)]
    # A 99% interval misses once in a hundred, so one miss shows no fault.
    assert sum(figures["low"] < factor < figures["high"] for figures in runs) >= 2
    assert all(figures["integral_assumed"] for figures in runs)


def test_one_wrong_channel_fails(coarea):
    path = experiment(coarea, brighter(1, 1, 1.005), same_integral=True)
    channels = gate(coarea, path, 1)["figures"]["channels"]
    assert channels["blue"]["verdict"] == "FAIL" != channels["red"]["verdict"]


@pytest.mark.parametrize("change, named", [
    (brighter(2), "lights.0.intensity"), ({"transport": "L V+ E", "integrator": "light"}, "paths"),
    ({"set": {"camera.resolution": [8, 6]}}, "8 x 6")])
def test_different_integrals_are_refused(coarea, change, named):
    assert named in coarea("run", experiment(coarea, change), status=2).stderr


def test_two_spellings_of_one_integral_are_divided(coarea):
    gate(coarea, experiment(coarea, {"transport": "P (V | T V) E"}), 0)


def test_too_few_passes_say_what_is_needed(coarea):
    figures = gate(coarea, experiment(coarea, {"passes": 32}, {"passes": 32}, tolerance=1e-4), 3)[
        "figures"
    ]
    assert figures["samples_needed"] > 2 and figures["seconds_needed"] > 0
    assert figures["of"]["seed"] != figures["over"]["seed"]


def test_no_error_bar_and_no_light_are_inconclusive(coarea):
    assert "no error bar" in gate(coarea, experiment(coarea, {"replicas": 1}), 3)["summary"]
    dark = direct(lights=[{**POINT, "intensity": 0}])
    assert "black" in gate(coarea, experiment(coarea, description=dark), 3)["summary"]
    gate(coarea, experiment(coarea, brighter(0), same_integral=True), 1)


def test_a_small_fault_is_seen_by_a_probe_a_region_or_a_mask(coarea):
    speck = {"type": "sphere", "center": [0.55, 0.45, 1.5], "radius": 0.008, "material": "black"}
    clean = direct(lights=[POINT])
    spotted = {"set": {"shapes": [*clean["shapes"], speck]}}
    gate(coarea, experiment(coarea, spotted, same_integral=True), 0)
    loss = coarea.render(clean) - coarea.render({**clean, **spotted["set"]})
    y, x = map(int, np.unravel_index(loss[..., 0].argmax(), loss.shape[:2]))
    mask = np.zeros((24, 32, 3), "<f4")
    mask[y, x] = 1
    (coarea.folder / "mask.pfm").write_bytes(b"PF\n32 24\n-1.0\n" + mask[::-1].tobytes())
    for region in [
        {"pixel": [x, y]},
        {"rect": [x, y, 2, 1], "tolerance": 0.005},
        {"mask": "mask.pfm"},
    ]:
        path = experiment(coarea, spotted, same_integral=True, regions={"here": region})
        assert gate(coarea, path, 1)["figures"]["regions"]["here"]["verdict"] == "FAIL"


@pytest.mark.parametrize("criterion", ["median", "lit_energy", "clipped_energy"])
def test_another_statistic_can_decide(coarea, criterion):
    assert gate(coarea, experiment(coarea, criterion=criterion), 0)["figures"][criterion] == \
        pytest.approx(1, abs=0.0025)
    gate(coarea, experiment(coarea, brighter(1.01), criterion=criterion, same_integral=True), 1)


def test_tails_tell_pointwise_folds_from_integrated_ones(coarea):
    films = [{"integrator": name, "passes": 2**15} for name in ("cone:folds=pointwise", "cone")]
    figures = gate(coarea, experiment(coarea, *films), None)["figures"]
    assert figures["of"]["hill_index"] == pytest.approx(2, abs=0.4)
    assert figures["over"]["hill_index"] > 3
    assert "sheet gather" in figures["shared"]


def test_a_cutoff_is_labelled_biased_and_fails(coarea):
    figures = gate(coarea, experiment(coarea, {"integrator": "cone:cutoff=0.05"}), 1)["figures"]
    assert figures["of"]["bias"] == "biased" and figures["high"] < 1


def test_the_light_tracer_shares_no_estimator_code(coarea):
    result = coarea.json("compare", coarea.write("scene.yaml", caustic()), "hourglass", "light",
                         "--passes", 64, status=3)
    scene_library = {"camera", "fresnel", "light", "material", "phase", "scene", "shapes",
                     "transmittance"}
    assert set(result["figures"]["shared"]) - scene_library == {"sampler"}


def test_a_split_puts_the_faulty_class_first(coarea):
    faulty = "{type: composite, parts: {L (R | T T | T R R+ T) V E: hourglass, " \
             "L T R T V E: 'hourglass:cutoff=0.3'}}"
    result = coarea.json("compare", coarea.write("scene.yaml", caustic(lights=[POINT])), faulty,
                         "hourglass", "--split", "--passes", 2**14, status=1)
    classes = result["split"]["classes"]
    assert classes[0]["example"] == "P T R T V E"
    assert [part["verdict"] == "FAIL" for part in classes] == [True, False, False, False]
    assert sum(part["energy_share"] for part in classes) == pytest.approx(1)
    assert [part["verdict"] for part in result["split"]["orders"]] == ["FAIL"]


def test_a_sweep_runs_every_point_and_keeps_its_films(coarea):
    path = experiment(coarea)
    path.write_text(path.read_text() + "sweep: {medium.g: [-0.5, 0.5]}\n")
    gates = coarea.json("run", path, *PASSES, "--out", "out")["gates"]
    assert [float(each["sweep"]["medium.g"]) for each in gates] == [-0.5, 0.5]
    assert gates[0]["figures"]["means"][0] != pytest.approx(
        gates[1]["figures"]["means"][0], rel=0.01
    )
    assert {file.name for file in (coarea.folder / "out/sweep-2").iterdir()} == {
        ".reuse", "a.exr", "a.png", "b.exr", "b.png", "ratio-ratio.png", "results.json"}


def test_the_calibration_refuses_to_do_nothing():
    words = ROOT / "tools/calibrate", "--skip-timing", "--only-timing"
    assert subprocess.run(words, capture_output=True).returncode == 2


def test_the_calibration_holds_on_a_few_seeds():
    tool = ROOT / "tools/calibrate"
    assert (
        subprocess.run(
            [tool, BUILD / "bin/coarea", "--runs", "100", "--skip-timing"], capture_output=True
        ).returncode
        == 0
    )


def test_a_few_unlucky_samples_do_not_fail(coarea):
    scenes = ROOT / "validation/scenes/check"
    black = coarea("compare", scenes / "glass-quad.yaml", "brute", "nee", "--transport", "A D E",
                   "--passes", 32, status=3)
    assert "too few samples to be believed" in black.stdout
    coarea("compare", scenes / "nested.yaml", "bdpt", "walk", "--transport", "L .* S E",
           "--tolerance", 0.03, "--passes", 8192, status=3)


@pytest.mark.parametrize("seed", range(2))
def test_a_caustic_that_one_side_seldom_finds_does_not_fail(coarea, seed):
    """Direct light gives walk a steady value in tiles where it has not yet hit the tiny lamp."""
    coarea("compare", ROOT / "scenes/caustic.yaml", "auto", "walk", "--seed", seed, "--passes",
           2**15, "--set", "camera.resolution=[32, 24]", "--tolerance", 0.01, status=3)
