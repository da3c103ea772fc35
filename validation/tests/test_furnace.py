"""The furnace gate on the shipped integrators. test_faults.py shows that it can fail."""

import pytest
from conftest import ROOT

PLAIN = {"empty", "fog", "diffuse"}
SPECULAR = {"mirror", "glass", "in-glass", "everything"}


def run(coarea, status=0, experiment=None, **gate):
    path = coarea.write("experiment.yaml",
                        {"gates": [{"gate": "furnace", **gate}], **(experiment or {})})
    return coarea.json("run", path, "--passes", 2**24, status=status)["gates"][0]


@pytest.mark.parametrize("integrator, covered", [
    ("brute", PLAIN | SPECULAR),
    ("light", PLAIN),
])
def test_shipped_integrators_pass(coarea, integrator, covered):
    figures = run(coarea, integrator=integrator)["figures"]
    assert set(figures["cases"]) == covered
    assert set(figures["skipped"]) == (PLAIN | SPECULAR) - covered


def test_sound_materials_do_not_pass_an_integrator_that_was_never_tried(coarea):
    result = run(coarea, status=3, integrator="nee")
    assert result["summary"].startswith("cannot apply")
    assert result["figures"]["laws"]["white"]["albedo"] == pytest.approx(1)


def test_the_materials_of_the_experiments_scene_are_checked(coarea):
    scene = {"scene": str(ROOT / "scenes/room-fog.yaml")}
    result = run(coarea, experiment=scene, integrator="brute", cases=["empty"])
    albedos = {name: law["albedo"] for name, law in result["figures"]["laws"]["materials"].items()}
    assert albedos == pytest.approx({"white": 0.73, "red": 0.63, "green": 0.45})
