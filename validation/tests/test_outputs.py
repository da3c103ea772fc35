"""A write that fails harms no earlier file, and no output takes an input's place."""

import resource
import shutil
import subprocess

import numpy as np
import pytest

from conftest import BUILD, ROOT
from features import write_pfm
from scenes import direct, quad

FOREVER = ["--passes", 10**9]


def textured(name):
    scene = direct()
    scene["materials"]["tiles"] = {"type": "diffuse", "albedo": {"file": name}}
    scene["shapes"].append(quad([-1, -1, -1], [2, 0, 0], [0, 2, 0], "tiles"))
    return scene


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", [
    ["render", "scene.yaml", "-o", "film.pgr"],
    ["render", "scene.yaml", "-o", "film.pfm"],
    ["render", "scene.yaml", "-o", "film.png"],
    ["render", "scene.yaml", "-o", "film.exr"],
    ["render", "scene.yaml", "-o", "film.exr", "--checkpoint", "off"],
    ["render", "scene.yaml", "-o", "film.pgr", "--checkpoint", "0", *FOREVER],
    ["film", "merge", "input.pfm", "-o", "film.exr"]])
def test_a_full_disk_gives_2_and_leaves_every_file(coarea, command):
    coarea.write("scene.yaml", direct())
    write_pfm(coarea.folder / "input.pfm", np.ones((4, 4, 3)))
    coarea.write(command[command.index("-o") + 1], "earlier")
    before = files_in(coarea.folder)
    result = subprocess.run(
        [BUILD / "bin/coarea", *map(str, command)], cwd=coarea.folder, capture_output=True,
        text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)))
    assert result.returncode == 2 and "cannot write: File too large" in result.stderr
    assert files_in(coarea.folder) == before


@pytest.mark.parametrize("folder", ["/proc", "missing", "scene.yaml", "x" * 300])
def test_an_unwritable_folder_is_refused_before_rendering(coarea, folder):
    coarea.write("scene.yaml", direct())
    said = coarea("render", "scene.yaml", *FOREVER, "-o", "good.pgr", "-o", folder + "/film.pgr",
                  status=2).stderr
    assert folder + "/film.pgr: cannot write" in said
    if folder != "missing":
        coarea.write("run.yaml", {"scene": "scene.yaml", "passes": 10**9, "films": {"a": {}}})
        assert folder in coarea("run", "run.yaml", "--out", folder, status=2).stderr
    assert not (coarea.folder / "good.pgr").exists()


def test_a_render_spares_its_inputs(coarea):
    write_pfm(coarea.folder / "grey.pfm", np.full((2, 2, 3), 0.5))
    coarea("film", "png", "grey.pfm", "-o", "room.png")
    (coarea.folder / "link.png").symlink_to("room.png")
    coarea.write("room.yaml", textured("room.png"))
    coarea.write("scene.pgr", direct())
    before = files_in(coarea.folder)
    for words in (["room.yaml"], ["room.yaml", "-o", "link.png"], ["scene.pgr", "-o", "scene.pgr"]):
        assert "would overwrite the input" in coarea("render", *words, *FOREVER, status=2).stderr
    assert files_in(coarea.folder) == before


@pytest.mark.parametrize("name", ["a.exr", "a.png", "ratio-ratio.png", "stored", "results.json",
                                  "figures/frame/a.png", "checkpoint"])
def test_an_experiment_spares_its_inputs(coarea, name):
    write_pfm(coarea.folder / "grey.pfm", np.full((24, 32, 3), 0.5))
    experiment = {"scene": direct(), "passes": 10**9, "films": {"a": {}, "b": {}},
                  "gates": [{"gate": "ratio", "of": "a", "over": "b"}]}
    if name == "stored":
        coarea("film", "merge", "grey.pfm", "-o", "a.exr")
        experiment["films"]["b"] = {"files": ["*.exr"]}
    elif name == "checkpoint":
        stored = ROOT / "validation/stored/sums-1.checkpoint"
        shutil.copy(stored, coarea.folder / "a.exr.checkpoint")
        experiment["films"]["b"] = {"files": ["a.exr.checkpoint"]}
    elif name != "results.json":
        if name.startswith("figures/"):
            (coarea.folder / name).parent.mkdir(parents=True)
            experiment["reference"] = "b"
        coarea("film", "merge", "grey.pfm", "-o", name)
        experiment["scene"] = textured(name)
    file = coarea.write(name if name == "results.json" else "experiment.yaml", experiment)
    before = files_in(coarea.folder)
    assert "overwrite" in coarea("run", file, "--out", ".", status=2).stderr
    assert files_in(coarea.folder) == before
