"""`coarea render`: repeatable bytes, crops, traces, and what an outside plugin can rely on."""

import os
import pty
import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest

from conftest import BUILD, ROOT, read_pfm
from scenes import caustic, direct

EVERYTHING = {**caustic(camera={"resolution": [33, 17]}), "transport": "L .* V E"}
SCENE_FOR = {"auto": EVERYTHING, "light": EVERYTHING, "hourglass": caustic(), "nee": direct(),
             "cone": direct(), "walk": {**EVERYTHING, "transport": "A .* E"}}


def plugin(name):
    return {"COAREA_PLUGIN_PATH": str(BUILD / "fixtures" / name)}


@pytest.mark.parametrize("size", [[33, 17], [100, 70]])
@pytest.mark.parametrize("integrator", SCENE_FOR)
def test_bytes_depend_on_the_seed_and_not_on_threads(coarea, integrator, size):
    def film(*options):
        return coarea.render(SCENE_FOR[integrator], "-i", integrator, "--passes", 23,
                             "--set", f"camera.resolution={size}", *options)

    one = film("--threads", 1)
    assert one.shape == (size[1], size[0], 3) and one.max() > 0
    assert np.array_equal(one, film("--threads", 2))
    assert np.array_equal(one, film("--threads", 7))
    assert not np.array_equal(one, film("--seed", 1))


@pytest.mark.parametrize("integrator", ["nee", "auto"])
def test_the_recorded_passes_reproduce_a_timed_film(coarea, integrator):
    timed = coarea.render(SCENE_FOR[integrator], "-i", integrator, "--time", 0.2)
    passes = np.fromfile(coarea.folder / "film.pgr", "<i4", 4)[3]
    assert np.array_equal(timed, coarea.render(SCENE_FOR[integrator], "-i", integrator,
                                               "--passes", passes))


def test_a_time_too_short_for_a_pass_gives_one_and_says_so(coarea):
    said = coarea("render", coarea.write("scene.yaml", direct()), "--time", 0.001, "--set",
                  "camera.resolution=[300,300]", "-o", "film.pgr").stderr
    assert "too short for one pass" in said and "\n1 passes in" in said


@pytest.mark.parametrize("integrator", SCENE_FOR)
def test_a_crop_and_a_trace_replay_the_full_render(coarea, integrator):
    options = ["-i", integrator, "--passes", 12, "--set", "camera.resolution=[70,40]"]
    full = coarea.render(SCENE_FOR[integrator], *options)
    assert np.array_equal(full[13:36, 27:41],
                          coarea.render(SCENE_FOR[integrator], *options, "--crop", "27,13,14,23"))
    if integrator == "auto":
        return  # its members' weights are printed before they are averaged
    y, x = np.unravel_index(full[..., 0].argmax(), full.shape[:2])
    lines = coarea("render", "scene.yaml", *options, "--trace", f"{x},{y}").stdout
    weights = [float(red) for red in re.findall(r"weight=([^,]+),", lines)]
    assert sum(weights) / 12 == pytest.approx(full[y, x, 0], rel=1e-5)


def test_the_default_outputs_are_an_exr_and_a_png(coarea):
    coarea("render", coarea.write("fog.yaml", direct()))
    assert sorted(path.name for path in coarea.folder.iterdir()) == [
        "fog.exr",
        "fog.png",
        "fog.yaml",
    ]


def test_a_terminal_gets_a_progress_bar(coarea):
    terminal, program_side = pty.openpty()
    subprocess.run([BUILD / "bin/coarea", "render", coarea.write("scene.yaml", direct()), "--time",
                    "0.5", "-o", coarea.folder / "film.pgr"], stderr=program_side, check=True)
    assert re.search(rb"\[#+ *\] +\d+% +0:0\d left", os.read(terminal, 10000))
    assert "left" not in coarea("render", "scene.yaml", "--time", 0.3, "-o", "film.pgr").stderr


def test_a_composite_is_the_sum_of_its_parts(coarea):
    path = coarea.write("scene.yaml", {**caustic(), "transport": "L S* V E"})
    coarea("compare", path, "{type: composite, parts: {L V E: cone, L S+ V E: hourglass}}", "auto",
           "--passes", 2**20)


def test_an_outside_plugin_is_found_and_checked(coarea):
    path = coarea.write("scene.yaml", direct())
    result = coarea.json(
        "compare", path, "airlight", "nee", "--passes", 2**18, env=plugin("airlight")
    )
    assert {"phase", "scene", "sampler"} <= set(result["figures"]["shared"])
    assert "corridor" not in result["figures"]["shared"]
    refusal = coarea("render", path, "-i", "airlight", "--transport", "P V E", status=2,
                     env=plugin("airlight"))
    assert 'cannot leave out "A V E"' in refusal.stderr


def test_a_ray_integrator_sees_through_a_thin_lens(coarea):
    coarea("compare", ROOT / "validation/scenes/check/sky.yaml", "flawed:flaw=all-scenes", "walk",
           "--set", "camera.focus_distance=1", "--transport", "L V E", "--passes", 2**18,
           "--gate", "{tolerance: 0.02, tile_tolerance: 0.05}", env=plugin("flawed"))


def test_a_ray_integrator_refuses_a_subset_of_its_paths(coarea):
    words = "render", coarea.write("scene.yaml", direct()), "-i", "flawed:flaw=subset"
    coarea(*words, "--passes", 1, env=plugin("flawed"))
    refusal = coarea(*words, "--transport", "P V E", status=2, env=plugin("flawed"))
    assert "leave out or_any_subset()" in refusal.stderr


def test_counters_and_extra_images_reach_the_film(coarea):
    coarea("render", coarea.write("scene.yaml", direct()), "-i", "probe:value=0.25", "--passes", 5,
           "-o", "film.exr", env=plugin("probe"))
    channels = ",".join(f"{c}=layer.probe.position.{c}" for c in "RGB")
    subprocess.run(["oiiotool", "film.exr", "--ch", channels, "-o", "layer.exr"], cwd=coarea.folder,
                   check=True)
    coarea("film", "merge", "layer.exr", "-o", "layer.pfm")
    assert read_pfm(coarea.folder / "layer.pfm")[7, 19].tolist() == [19, 7, 0]
    result = coarea.json("film", "ratio", "film.exr", "film.exr", status=None)
    assert result["figures"]["of"]["counters"] == {"probe.samples": 5 * 32 * 24}


def test_a_non_finite_sample_fails_and_can_be_replayed(coarea):
    path = coarea.write("my 'fog'.yaml", direct())
    failure = coarea("render", path, "-i", "probe:poison=2", "--set", "medium.g=0.5", "-o", "x.pgr",
                     status=1, env=plugin("probe"))
    assert not (coarea.folder / "x.pgr").exists()
    command = shlex.split(failure.stderr.splitlines()[-1])
    assert "pass 2: nan" in coarea(*command[1:], status=1, env=plugin("probe")).stdout
    result = coarea.json("compare", path, "probe:poison=0", "nee", status=1, env=plugin("probe"))
    assert "--trace 3,2" in result["summary"]


@pytest.mark.parametrize("value, cause", [("1e20", "overflow"), ("1e-20", "underflow")])
def test_sums_out_of_range_are_an_error(coarea, value, cause):
    assert cause in coarea("render", coarea.write("scene.yaml", direct()), "-i",
                           f"probe:value={value}", status=2, env=plugin("probe")).stderr


def test_broken_plugins_are_named(coarea):
    def error(name, env):
        return coarea("plugins", name, status=2, env=env).stderr

    assert re.search(r'stale\.so: its ABI tag is "coarea-abi-0"', error("stale", plugin("stale")))
    here = {"COAREA_PLUGIN_PATH": str(coarea.folder)}
    coarea.write("junk.so", "not a library")
    assert "junk.so: cannot load" in error("junk", here)
    shutil.copy(BUILD / "fixtures/probe/probe.so", coarea.folder / "nee.so")
    assert '"nee" is already taken' in error("nee", here)


def test_lines_may_end_in_carriage_returns_alone(coarea):
    text = ("camera: {position: [0, 0, 4], look_at: [0, 0, 0], fov: 40, resolution: [4, 3]}\n"
            "lights:\n  - {type: environment, radiance: 0.5}\n")
    (coarea.folder / "old.yaml").write_bytes(text.replace("\n", "\r").encode())
    assert coarea.render("old.yaml") == pytest.approx(0.5)
