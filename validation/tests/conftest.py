"""Fixtures that drive the built `coarea` as a user would."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("COAREA_BUILD", ROOT / "build"))


def read_pgr(path):
    data = Path(path).read_bytes()
    assert data[:4] == b"PGR1"
    width, height = np.frombuffer(data, "<i4", 2, 4)
    return np.frombuffer(data, "<f4", offset=16).reshape(height, width, 3).astype(np.float64)


def read_pfm(path):
    with open(path, "rb") as file:
        assert file.readline().strip() == b"PF"
        width, height = map(int, file.readline().split())
        order = "<" if float(file.readline()) < 0 else ">"
        pixels = np.fromfile(file, f"{order}f4")
    return pixels.reshape(height, width, 3)[::-1].astype(np.float64)


class Coarea:
    """Runs the program in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, env=None):
        """The finished process. `status` is the exit status expected, or None for any."""
        result = subprocess.run([BUILD / "bin/coarea", *map(str, arguments)], cwd=self.folder,
                                capture_output=True, text=True, env={**os.environ, **(env or {})})
        assert status in (None, result.returncode), result.stdout + result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def write(self, name, content):
        """Saves a dictionary as YAML, or text as it is."""
        path = self.folder / name
        path.write_text(content if isinstance(content, str) else yaml.safe_dump(content))
        return path

    def render(self, scene, *arguments, **options):
        """The film of a scene file or dictionary, as an array."""
        path = self.write("scene.yaml", scene) if isinstance(scene, dict) else scene
        self("render", path, *arguments, "-o", "film.pgr", **options)
        return read_pgr(self.folder / "film.pgr")


@pytest.fixture
def coarea(tmp_path):
    return Coarea(tmp_path)
