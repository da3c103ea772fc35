"""A second run takes up a stored film only if nothing that decided it has changed."""

import hashlib
import json
import shutil
import subprocess

import numpy as np
import pytest
from conftest import BUILD
from features import write_pfm
from meshes import cube, write_obj
from volumes import write_vdb

SCENE = {
    "camera": {"position": [0, 0.5, 4], "look_at": [0, 0, 0], "fov": 30, "resolution": [4, 3]},
    "medium": {"sigma_s": 0.3, "bounds": {"min": [-1, -1, -1], "max": [1, 1, 1]}},
    "lights": [{"type": "point", "position": [0, 2, 0], "intensity": 10}],
    "transport": "L V E"}
WITH_FILES = {
    **SCENE,
    "medium": {"sigma_s": 0.3, "grid": {"file": "fog.vdb"}},
    "materials": {"tiles": {"type": "diffuse", "albedo": {"file": "tiles.pfm"}}},
    "shapes": [{"type": "mesh", "file": "cube.obj", "scale": 0.3, "material": "tiles"}]}
FILMS = {"a": {"integrator": "nee"},
         "b": {"integrator": {"type": "composite", "parts": {"L V E": "cone"}}}}


class Lab:
    """An experiment in a folder, and a program whose files may be changed."""

    def __init__(self, coarea):
        self.coarea, self.folder, self.prefix = coarea, coarea.folder, BUILD
        self.experiment = {"scene": "scene.yaml", "passes": 32, "films": FILMS}
        coarea.write("scene.yaml", SCENE)

    def copy_program(self):
        self.prefix = self.folder / "copy"
        shutil.copytree(BUILD / "lib", self.prefix / "lib")
        (self.prefix / "bin").mkdir()
        shutil.copy(BUILD / "bin/coarea", self.prefix / "bin")

    def run(self, *options, status=0):
        """The names of the films that were reused."""
        self.coarea.write("experiment.yaml", self.experiment)
        self.result = subprocess.run(
            [self.prefix / "bin/coarea", "run", "experiment.yaml", "--out", "out", "--json",
             *map(str, options)], cwd=self.folder, capture_output=True, text=True,
            env={"LD_LIBRARY_PATH": str(self.prefix / "lib")})
        assert self.result.returncode == status, self.result.stderr
        lines = self.result.stderr.splitlines()
        return {line.split(":")[0] for line in lines if ": reused " in line}

    def pixels(self, name):
        return self.coarea("film", "hash", f"out/{name}.exr").stdout

    def bytes(self, name):
        return hashlib.sha256((self.folder / f"out/{name}.exr").read_bytes()).digest()


@pytest.fixture
def lab(coarea):
    return Lab(coarea)


def test_an_unchanged_run_reuses_its_films_and_repeats_its_verdict(lab):
    del lab.experiment["passes"]
    lab.experiment["gates"] = [
        {"gate": "ratio", "of": "a", "over": "b", "tolerance": 0.02, "tile_tolerance": 0.1},
        {"gate": "ratio", "of": "b", "over": "a", "tolerance": 0.02, "tile_tolerance": 0.1}]

    def ratios():
        return [gate["figures"]["ratio"] for gate in json.loads(lab.result.stdout)["gates"]]
    assert lab.run() == set()
    first, stored = ratios(), lab.bytes("a")
    assert lab.run("--threads", 1) == {"a", "b"}
    assert lab.result.stderr.count(": reused ") == 4  # each is on both sides
    assert ratios() == first and lab.bytes("a") == stored

    lab.experiment["gates"][0]["tolerance"] = 0.001
    lab.run()
    assert "rendered anew: a gate needs more passes" in lab.result.stderr
    assert json.loads(lab.result.stdout)["verdict"] == "PASS"
    lab.run()
    assert "anew" not in lab.result.stderr


def test_settings(lab):
    changes = {"seed": 1, "replicas": 8, "passes": 64, "transport": "L V E - P V E",
               "integrator": "cone:folds=pointwise", "set": {"medium.g": 0.1}}
    lab.experiment["films"] = {name: {"integrator": "cone"} for name in [*changes, "same"]}
    lab.run()
    for key, value in changes.items():
        lab.experiment["films"][key][key] = value
    assert lab.run() == {"same"}
    assert all(f"{key}: rendered anew" in lab.result.stderr for key in changes)


def test_the_scene_and_the_files_that_it_names(lab):
    def write_mesh(size):
        positions, triangles = cube()
        write_obj(lab.folder / "cube.obj", positions * size, triangles, uvs=positions[:, :2])
    writers = [
        write_mesh,
        lambda x: write_pfm(lab.folder / "tiles.pfm", np.full((2, 2, 3), x)),
        lambda x: write_vdb(lab.folder / "fog.vdb", np.full((4, 4, 4), x), 0.5, (-1, -1, -1)),
        lambda x: lab.coarea.write("scene.yaml", {
            **WITH_FILES, "lights": [{**SCENE["lights"][0], "intensity": x}]})]
    for write in writers:
        write(0.5)
    lab.run()
    for write in writers:
        write(0.6)
        assert lab.run() == set()
        assert "the scene or a file that it names changed" in lab.result.stderr
    for write in writers[:2]:
        write(0.6)
    assert lab.run() == {"a", "b"}


def test_the_program_the_core_and_the_plugins(lab):
    lab.copy_program()
    write_obj(lab.folder / "cube.obj", *cube())
    lab.experiment["set"] = {
        "materials": {"black": {"type": "diffuse", "albedo": 0}},
        "shapes": [{"type": "mesh", "file": "cube.obj", "scale": 0.3, "material": "black"}]}
    lab.run()
    for name, cause, kept in [
            ("bin/coarea", "the program", set()),
            ("libcoarea-core.so*", "libcoarea-core", set()),
            ("libcoarea-scene.so*", "libcoarea-scene", set()),
            ("nee.so", "the plugin nee", {"b"}),
            ("cone.so", "the plugin cone", {"a"}),
            ("obj.so", "the plugin obj", set()),
            ("exr.so", "the plugin exr", set())]:
        for path in lab.prefix.rglob(name):
            with open(path, "ab") as file:
                file.write(b"\0")
        assert lab.run() == kept
        assert cause in lab.result.stderr


def test_a_timed_film_needs_the_same_threads_and_machine(lab):
    lab.experiment["films"] = {"a": {"integrator": "nee", "time": 0.02}, "b": FILMS["b"]}
    lab.run("--threads", 1)
    assert lab.run("--threads", 1) == {"a", "b"}
    assert lab.run("--threads", 2) == {"b"}
    assert "the number of threads changed" in lab.result.stderr

    # Another machine is played by a library that answers for the host's name.
    source = lab.coarea.write("host.c", '#include <string.h>\n'
                              'int gethostname(char* s, size_t n) { strncpy(s, "far", n); '
                              'return 0; }')
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", lab.folder / "host.so"], check=True)
    said = lab.coarea("run", "experiment.yaml", "--out", "out", "--threads", 2,
                      env={"LD_PRELOAD": str(lab.folder / "host.so")}).stderr
    assert "a: rendered anew: the machine changed" in said and "b: reused" in said


def test_a_damaged_film_is_rendered_anew(lab):
    out = lab.folder / "out"
    damages = {"flipped": lambda data: data[:-2] + bytes([data[-2] ^ 1]) + data[-1:],
               "cut": lambda data: data[:len(data) // 2],
               "swapped": lambda data: (out / "b.exr").read_bytes()}
    names = [*damages, "removed"]
    lab.experiment["films"] = {"b": FILMS["b"], **{name: FILMS["a"] for name in names}}
    lab.run()
    pixels = lab.pixels("flipped")
    for name, damage in damages.items():
        (out / f"{name}.exr").write_bytes(damage((out / f"{name}.exr").read_bytes()))
    (out / "removed.exr").unlink()
    assert lab.run() == {"b"}
    assert all(f"{name}: rendered anew" in lab.result.stderr for name in names)
    assert lab.pixels("flipped") == pixels

    for record in (out / ".reuse").glob("*.json"):
        record.write_text(record.read_text().replace('"work": "', '"work": "1'))
    assert lab.run() == set()
    assert "is damaged" in lab.result.stderr
