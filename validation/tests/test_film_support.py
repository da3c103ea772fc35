"""Synthetic films for the tests of formats and of `coarea film`, and checks common to all jobs."""
import json
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from conftest import read_pgr

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def noise(seed, shape=(24, 32, 3), mean=1.0, deviation=0.1):
    return np.random.default_rng(seed).normal(mean, deviation, shape).astype(np.float32)


def oiiotool(*words):
    return subprocess.run(["oiiotool", *map(str, words)], check=True, text=True,
                          capture_output=True).stdout


class Films:
    """Writes films in the working folder, and runs `coarea film` on them."""

    def __init__(self, coarea):
        self.coarea = coarea

    def run(self, *words, status=0):
        return self.coarea("film", *words, status=status)

    def json(self, *words, status=0):
        return self.coarea.json("film", *words, status=status)

    def refusal(self, *words):
        return self.run(*words, status=2).stderr

    def pgr(self, name, pixels, passes=1):
        height, width, _ = pixels.shape
        header = b"PGR1" + struct.pack("<3i", width, height, passes)
        Path(name).write_bytes(header + pixels.astype("<f4").tobytes())
        return name

    def pfm(self, name, pixels, scale=-1):
        height, width = pixels.shape[:2]
        header = f"P{'F' if pixels.ndim == 3 else 'f'}\n{width} {height}\n{scale}\n"
        values = pixels[::-1].astype("<f4" if scale < 0 else ">f4")
        Path(name).write_bytes(header.encode() + values.tobytes())
        return name

    def runs(self, prefix, images, passes=None):
        counts = passes or [1] * len(images)
        return [self.pgr(f"{prefix}{i}.pgr", *run) for i, run in enumerate(zip(images, counts))]

    def pixels(self, name):
        self.run("merge", name, "-o", "converted.pgr")
        return read_pgr("converted.pgr").astype(np.float32)

    def channels(self, name, prefix=""):
        """The values in an EXR or PNG, as OpenImageIO's own tool reads them."""
        names = ",".join(f"{c}={prefix}{c}" for c in "RGB")
        oiiotool(name, "--ch", names, "-d", "float", "-o", "dump.exr")
        lines = oiiotool("--dumpdata", "dump.exr").splitlines()[1:]
        last = lines[-1].split("(")[1].split(")")[0].split(",")
        values = [line.split(":")[1].split() for line in lines]
        return np.array(values, float).reshape(int(last[1]) + 1, int(last[0]) + 1, 3)

    def attribute(self, name, key):
        return json.loads(re.search(f'coarea:{key}: "(.*)"', oiiotool("--info", "-v", name))[1])

    def full(self, name, images, passes=None, **metadata):
        """An EXR with these replicas and this metadata, as a render would have."""
        self.run("merge", *self.runs("part", images, passes), "-o", "plain.exr")
        metadata["passes"] = sum(passes) if passes else len(images)
        oiiotool("plain.exr", "--evaloff", "--sattrib", "coarea:metadata", json.dumps(metadata),
                 "-o", name)
        return name


@pytest.fixture(name="films")
def films_fixture(coarea, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Films(coarea)


# Each job, with X for the film under test.
JOBS = ["stats X", "chroma X", "hash X", "png X", "diff X b.pgr", "error X --reference b.pgr",
        "variance X b.pgr", "waist X b.pgr", "merge X b.pgr -o out.exr", "ratio X b.pgr"]


def words_of(job, film):
    return job.replace("X", film).split()


@pytest.mark.parametrize("job", JOBS)
def test_every_job_refuses_a_truncated_or_empty_film(films, job):
    data = Path(films.pgr("b.pgr", noise(1))).read_bytes()
    Path("a.pgr").write_bytes(data[:-5])
    assert "a.pgr: truncated" in films.refusal(*words_of(job, "a.pgr"))
    Path("a.pgr").write_bytes(b"")
    assert "a.pgr: the file is empty" in films.refusal(*words_of(job, "a.pgr"))
    assert "absent.pgr" in films.refusal(*words_of(job, "absent.pgr"))


@pytest.mark.parametrize("job", [job for job in JOBS if "b.pgr" in job])
def test_films_of_different_sizes_are_refused(films, job):
    films.pgr("b.pgr", noise(1))
    message = films.refusal(*words_of(job, films.pgr("a.pgr", noise(2, (32, 24, 3)))))
    assert "24 x 32" in message and "32 x 24" in message


@pytest.mark.parametrize("job", JOBS)
def test_an_output_never_overwrites_an_input(films, job):
    films.pgr("b.pgr", noise(1))
    before = Path(films.pgr("a.pgr", noise(2))).read_bytes()
    Path("link.png").symlink_to("a.pgr")
    words = words_of(job.replace(" -o out.exr", ""), "a.pgr")
    assert "would overwrite the input a.pgr" in films.refusal(*words, "-o", "link.png")
    assert Path("a.pgr").read_bytes() == before


@pytest.mark.parametrize("job", [job for job in JOBS if not job.startswith("ratio")])
@pytest.mark.parametrize("everywhere", [False, True])
def test_non_finite_pixels_are_counted(films, job, everywhere):
    films.pgr("b.pgr", noise(1))
    pixels = noise(2) * (np.nan if everywhere else 1)
    pixels[3, 4, 0], pixels[5, 6, 1], pixels[7, 8] = np.nan, np.inf, -np.inf
    figures = films.json(*words_of(job, films.pgr("a.pgr", pixels)))
    if job.startswith("merge"):
        figures = films.json("stats", "out.exr")
    if job.startswith("waist"):
        figures = figures["films"][0]
    if not job.startswith(("hash", "png")):
        assert figures["non_finite"] == (24 * 32 if everywhere else 3)


def test_an_unknown_job_gets_a_suggestion(films):
    assert 'did you mean "stats"' in films.refusal("stat", "a.pgr")
