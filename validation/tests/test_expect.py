"""The expect gate, on an earlier gate's figures and on a film's metadata."""

import pytest

SCENE = {
    "camera": {"position": [0, 0, 1], "look_at": [0, 0, 0], "fov": 30, "resolution": [4, 3]},
    "lights": [{"type": "quad", "corner": [-1, -1, 0], "u": [2, 0, 0], "v": [0, 2, 0],
                "radiance": 1}],
}


def run(coarea, status, **prediction):
    """The first gate FAILs with 12 differing pixels, each by a half."""
    experiment = {
        "scene": SCENE,
        "films": {"a": {"integrator": "brute", "passes": 40},
                  "b": {"integrator": "brute", "passes": 40, "set": {"lights.0.radiance": 2}}},
        "gates": [{"gate": "identity", "name": "first", "of": "a", "against": "b"},
                  {"gate": "expect", **prediction}],
    }
    return coarea("run", coarea.write("experiment.yaml", experiment), status=status)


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
