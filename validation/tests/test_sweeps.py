"""Sweeps reach any dot path, and an experiment can give all its films one size."""

import pytest
from conftest import ROOT

SCENE = str(ROOT / "validation/scenes/single-point.yaml")


def seen(coarea, figure, film, **experiment):
    """A value of the film's metadata at each point of the sweep."""
    path = coarea.write("experiment.yaml", {
        "scene": SCENE, "passes": 2, "films": {"a.1": film}, **experiment,
        "gates": [{"gate": "expect", "film": "a.1", "figure": figure, "equals": -1}]})
    return [gate["figures"]["value"] for gate in coarea.json("run", path, status=1)["gates"]]


@pytest.mark.parametrize("integrator", ["cone", "cone:sheets=3", {"type": "cone", "sheets": 3}])
def test_a_parameter_of_an_integrator_in_any_form(coarea, integrator):
    sweep = {"films.a.1.integrator.folds": ["integrated", "pointwise"]}
    film = {"integrator": integrator}
    assert seen(coarea, "integrator.folds", film, sweep=sweep) == ["integrated", "pointwise"]
    kept = 0 if integrator == "cone" else 3
    assert seen(coarea, "integrator.sheets", film, sweep=sweep) == [kept, kept]


def test_a_parameter_of_a_member(coarea):
    film = {"integrator": {"type": "composite", "parts": {"L .* E": "cone:folds=pointwise"}}}
    sweep = {"films.a.1.integrator.parts.L .* E.sheets": [2, 5]}
    assert seen(coarea, "plan.0.integrator.sheets", film, sweep=sweep) == [2, 5]


@pytest.mark.parametrize("path", ["", "scene.", "set.", "films.a.1.scene.", "films.a.1.set."])
def test_a_value_of_the_scene(coarea, path):
    sweep = {path + "medium.g": [0.25, 0.5]}
    assert seen(coarea, "integral.scene.medium.g", {"integrator": "nee"},
                sweep=sweep) == [0.25, 0.5]


def test_equal_passes(coarea):
    sweep = {"passes": [3, 5]}
    assert seen(coarea, "passes", {"integrator": "nee"}, sweep=sweep) == [3, 5]
    assert seen(coarea, "passes", {"integrator": "nee", "passes": 7}, sweep=sweep) == [7, 7]


def test_equal_time(coarea):
    path = coarea.write("experiment.yaml", {
        "scene": SCENE, "sweep": {"time": [0.3]},
        "films": {"a": {"integrator": "nee"}, "b": {"integrator": "light"}},
        "gates": [{"gate": "expect", "film": name, "figure": "seconds", "min": 0.1, "max": 2}
                  for name in "ab"]})
    coarea("run", path)


def test_a_gate_with_films_of_its_own_still_grows_them(coarea):
    coarea("run", coarea.write("experiment.yaml", {
        "passes": 2, "gates": [{"gate": "analytic", "integrator": "nee", "cases": ["point"]}]}))


@pytest.mark.parametrize("more, message", [
    ({"sweep": {"films.b.passes": [1]}}, 'unknown film "b"'),
    ({"sweep": {"films.a.integrator.fold": [1]}}, 'did you mean "folds"'),
    ({"passes": 2, "time": 1}, "give passes or time, not both")])
def test_bad_input(coarea, more, message):
    path = coarea.write("experiment.yaml", {"scene": SCENE, "films": {"a": {"integrator": "cone"}},
                                            **more})
    said = coarea("run", path, "--out", "out", status=2).stderr
    assert message in said and "experiment.yaml:" in said
