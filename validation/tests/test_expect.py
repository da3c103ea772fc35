"""The expect gate, on an earlier gate's figures and on a film's metadata."""

import json

import pytest

SCENE = {
    "camera": {"position": [0, 0, 1], "look_at": [0, 0, 0], "fov": 30, "resolution": [4, 3]},
    "lights": [{"type": "quad", "corner": [-1, -1, 0], "u": [2, 0, 0], "v": [0, 2, 0],
                "radiance": 1}],
}


def run(coarea, status, *options, **prediction):
    """The first gate FAILs with 12 differing pixels, each by a half."""
    experiment = {
        "scene": SCENE,
        "films": {"a": {"integrator": "brute", "passes": 40},
                  "b": {"integrator": "brute", "passes": 40, "set": {"lights.0.radiance": 2}}},
        "gates": [{"gate": "identity", "name": "first", "of": "a", "against": "b"},
                  {"gate": "expect", **prediction}],
    }
    return coarea("run", coarea.write("experiment.yaml", experiment), *options, status=status)


@pytest.mark.parametrize("verdict, prediction", [
    ("PASS", {"figure": "first.differing_pixels", "min": 12, "max": 12}),
    ("FAIL", {"figure": "first.differing_pixels", "min": 13}),
    ("FAIL", {"figure": "first.largest_difference", "max": 0.49}),
    ("PASS", {"figure": "first.largest_difference", "equals": 0.5}),
    ("PASS", {"figure": "first.verdict", "equals": "FAIL"}),
    ("FAIL", {"figure": "first.verdict", "equals": "PASS"}),
    ("PASS", {"film": "a", "figure": "counters.brute.segments", "equals": 480}),
    ("PASS", {"film": "a", "figure": "integral.window", "min": 0, "max": 4}),
    ("FAIL", {"film": "a", "figure": "integral.window", "min": 0, "max": 3}),
    ("INCONCLUSIVE", {"figure": "later.verdict", "equals": "PASS"}),
    ("INCONCLUSIVE", {"film": "a", "figure": "plan", "equals": "none"}),
])
def test_verdict(coarea, verdict, prediction):
    assert f"\n{verdict} expect:" in run(coarea, 1, **prediction).stdout


def test_a_misspelt_figure_gets_a_suggestion(coarea):
    output = run(coarea, 1, figure="first.difering_pixels", min=0).stdout
    assert "cannot apply" in output and 'did you mean "differing_pixels"' in output


@pytest.mark.parametrize("message, prediction", [
    ("needs a figure", {"min": 1}),
    ("needs a range", {"figure": "first.verdict"}),
    ("needs a range", {"figure": "first.verdict", "min": 0, "equals": 1}),
    ("max is below min", {"figure": "first.differing_pixels", "min": 2, "max": 1}),
    ("is not a number", {"figure": "first.verdict", "min": 0}),
    ("holds several figures", {"figure": "first", "min": 0}),
])
def test_a_prediction_that_cannot_be_judged_is_refused(coarea, message, prediction):
    assert message in run(coarea, 2, **prediction).stderr


# The film shows the emitter's radiance, so the ladder reads 1, 4 and 16.
LADDER = {"film": {"integrator": "brute", "passes": 8}, "figure": "stats.mean",
          "vary": {"lights.0.radiance": [1, 4, 16]}}
ROOTS = {**LADDER, "x": {"root": [1, 2, 4]}}


@pytest.mark.parametrize("value, prediction", [
    (2, {"film": "b", "figure": "stats.mean"}),
    ([1, 2], {"film": ["a", "b"], "figure": "stats.mean"}),
    (0.5, {"film": "a", "figure": "stats.mean", "over": {"film": "b"}}),
    (0.25, {"film": "a", "figure": "stats.mean", "times": "stats.max", "over": {"film": "b"}}),
    (24, {"figure": "first.differing_pixels", "over": {"figure": "first.largest_difference"}}),
    (36, {"film": "b", "against": "a", "figure": "diff.gains"}),
    (1, {"film": "a", "against": "a", "figure": "diff.unchanged_lit_fraction"}),
    (0, {"film": "a", "against": "b", "figure": "diff.unchanged_lit_fraction"}),
    (1, {"film": "a", "figure": "variance.coverage"}),
    (2, {"film": "b", "against": "a", "figure": "waist.peak.median"}),
    ([1, 4, 16], LADDER),
    ([0.5, 2, 8], {**LADDER, "over": {"film": "b"}}),
    ([1, 1, 1], {**LADDER, "over": {"film": {"integrator": "brute", "passes": 4}}}),
    (16, {**LADDER, "statistic": "spread"}),
    (2, {**ROOTS, "statistic": "exponent"}),
    (1, {**LADDER, "vary": {"passes": [8, 64]}, "figure": "work", "statistic": "exponent"}),
])
def test_derived_figures(coarea, value, prediction):
    gate = json.loads(run(coarea, 1, "--json", min=0, **prediction).stdout)["gates"][1]
    assert gate["figures"]["value"] == pytest.approx(value)


@pytest.mark.parametrize("verdict, prediction", [
    ("PASS", {**LADDER, "equals": [1, 4, 15], "tolerance": 0.07}),
    ("FAIL", {**LADDER, "equals": [1, 4, 15], "tolerance": 0.06}),
    ("FAIL", {**LADDER, "min": 2}),
    ("FAIL", {**ROOTS, "statistic": "exponent", "max": 1.9}),
    ("FAIL", {**LADDER, "vary": {"lights.0.radiance": [1, 0]}, "statistic": "spread", "min": 1}),
    ("FAIL", {"film": ["b", "a"], "figure": "stats.mean", "max": 1.5}),
    ("INCONCLUSIVE", {"film": {"integrator": "brute", "replicas": 1},
                      "figure": "variance.coverage", "min": 0}),
])
def test_verdict_on_several_films(coarea, verdict, prediction):
    assert f"\n{verdict} expect:" in run(coarea, 1, **prediction).stdout


@pytest.mark.parametrize("message, prediction", [
    ("needs vary", {"film": "a", "figure": "work", "statistic": "spread", "min": 0}),
    ("needs a second film", {"film": "a", "figure": "diff.gains", "min": 0}),
    ("written out", {**LADDER, "film": "a", "min": 0}),
    ("one item for each", {**LADDER, "equals": [1, 4]}),
    ("a number for each", {**LADDER, "x": {"root": [1]}, "min": 0}),
    ("needs 2 values", {**LADDER, "vary": {"passes": [4, 8], "seed": [1]}, "min": 0}),
    ("x above 0", {**LADDER, "vary": {"seed": [0, 1]}, "statistic": "exponent", "min": 0}),
    ("goes with equals", {**LADDER, "min": 0, "tolerance": 0.1}),
])
def test_a_ladder_that_cannot_be_judged_is_refused(coarea, message, prediction):
    assert message in run(coarea, 2, **prediction).stderr
