"""The real renderer, divided by the oracle's films."""

import numpy as np
import pytest
from scipy import stats

from conftest import ROOT, read_pfm

SCENES, FILMS = ROOT / "validation/scenes", ROOT / "validation/references"


def against_oracle(coarea, name, integrator, **gate):
    return coarea.write("experiment.yaml", {
        "scene": str(SCENES / f"{name}.yaml"),
        "films": {"ours": {"integrator": integrator},
                  "oracle": {"files": str(FILMS / f"{name}.pfm"),
                             "error": str(FILMS / f"{name}.stderr.pfm")}},
        "gates": [{"gate": "ratio", "of": "ours", "over": "oracle", **gate}]})


@pytest.mark.parametrize("integrator, name", [
    ("nee", "single-point"), ("nee", "single-quad"), ("cone", "single-point"),
    ("cone", "single-quad"), ("hourglass", "ball-point"), ("hourglass", "ball-quad")])
def test_matches_the_oracle_to_a_twentieth_of_a_percent(coarea, integrator, name):
    path = against_oracle(coarea, name, integrator, tolerance=0.0005, tile_tolerance=0.005)
    assert coarea.json("run", path, "--passes", 2**22)["verdict"] == "PASS"


@pytest.mark.parametrize("name", ["single-point", "single-quad", "ball-quad", "double"])
def test_the_light_tracer_matches_the_oracle(coarea, name):
    # Second scattering close to a camera in the fog leaves a heavy tail.
    wider = {"tolerance": 0.01, "tile_tolerance": 0.1} if name == "double" else {}
    path = against_oracle(coarea, name, "light", **wider)
    assert coarea.json("run", path, "--passes", 2**20)["verdict"] == "PASS"


def test_pixel_errors_are_gaussian_about_the_oracle(coarea):
    runs = np.array([coarea.render(SCENES / "single-point.yaml", "-i", "nee", "--passes", 512,
                                   "--seed", seed)[..., 1] for seed in range(48)])
    truth = read_pfm(FILMS / "single-point.pfm")[..., 1]
    error = runs.std(0, ddof=1) / np.sqrt(len(runs))
    resolved = error > 3e-6 * truth  # elsewhere the noise is down at single-precision rounding
    scores = ((runs.mean(0) - truth) / error)[resolved]
    assert len(scores) > 200
    assert stats.kstest(scores, stats.t(len(runs) - 1).cdf).pvalue > 0.001
    assert stats.kstest(((1.0002 * runs.mean(0) - truth) / error)[resolved], "norm").pvalue < 1e-6
