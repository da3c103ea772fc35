"""The analytic gate on the shipped integrators. test_faults.py shows that it can fail."""

import pytest

AIRLIGHT = {"point", "quad"} | {f"{kind}-{axis}" for kind in ("point", "quad", "needle")
                                for axis in "xyz"}
EMITTERS = {"head-on", "oblique", "one-sided", "slab", "foggy-slab"}
QUADS = {name for name in AIRLIGHT if name.startswith("quad")}


def run(coarea, *options, status=0, experiment=None, **gate):
    path = coarea.write("experiment.yaml",
                        {"gates": [{"gate": "analytic", **gate}], **(experiment or {})})
    if status == 2:
        return coarea("run", path, *options, status=2).stderr
    return coarea.json("run", path, *options, status=status)["gates"][0]


@pytest.mark.parametrize("integrator, covered", [
    ("nee", AIRLIGHT),
    ("cone", AIRLIGHT),
    ("light", AIRLIGHT | EMITTERS),
    ("brute", QUADS | EMITTERS),
    ("auto", AIRLIGHT | EMITTERS),
])
def test_shipped_integrators_pass(coarea, integrator, covered):
    figures = run(coarea, "--passes", 2**28, integrator=integrator)["figures"]
    assert set(figures["cases"]) == covered
    assert set(figures["skipped"]) == (AIRLIGHT | EMITTERS) - covered


def test_the_five_probes_are_reported_with_converged_answers(coarea):
    cases = run(coarea, "--passes", 2**24, integrator="nee", cases=["point", "quad"])
    for case in cases["figures"]["cases"].values():
        for probe in ("centre", "top-left", "top-right", "bottom-left", "bottom-right"):
            assert case[probe]["ratio"] == pytest.approx([1, 1, 1], abs=0.02)
            assert case[probe]["quadrature_error"] < 2e-4


def test_it_cannot_apply_to_an_integrator_that_covers_no_case(coarea):
    result = run(coarea, status=3, integrator="brute", cases=["point"])
    assert result["summary"].startswith("cannot apply")


@pytest.mark.parametrize("passes", [1, 64, 4096])
def test_too_small_a_budget_decides_nothing(coarea, passes):
    """Few of light's paths reach the needle, so its film is still black."""
    result = run(coarea, "--passes", passes, status=3, integrator="light", cases=["needle-z"])
    assert "budget" in result["summary"]


def test_the_experiments_overrides_do_not_reach_its_scenes(coarea):
    changes = {"set": {"medium.g": -0.5, "shapes.0.radius": 2}, "transport": "L V V E"}
    run(coarea, "--passes", 2**24, "--set", "lights.0.intensity=9", experiment=changes,
        integrator="nee", cases=["point"])


def test_refusals(coarea):
    assert "needs an `integrator`" in run(coarea, status=2)
    assert 'did you mean "brute"' in run(coarea, status=2, integrator="brut")
    assert 'did you mean "slab"' in run(coarea, status=2, integrator="brute", cases=["slap"])
    assert "cannot be cropped" in run(coarea, "--crop", "0,0,1,1", status=2, integrator="nee")
