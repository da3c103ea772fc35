"""The furnace gate on the shipped integrators. test_faults.py shows that it can fail."""

import pytest
import scenes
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


def test_bdpt_passes_in_fog_and_glass(coarea):
    result = run(coarea, integrator="bdpt", cases=["in-glass", "everything"], tolerance=0.02)
    assert len(result["figures"]["cases"]) == 2


def test_sound_materials_do_not_pass_an_integrator_that_was_never_tried(coarea):
    result = run(coarea, status=3, integrator="nee")
    assert result["summary"].startswith("cannot apply")
    assert result["figures"]["laws"]["white"]["albedo"] == pytest.approx(1)


def test_the_materials_of_the_experiments_scene_are_checked(coarea):
    scene = {"scene": str(ROOT / "scenes/room-fog.yaml")}
    result = run(coarea, experiment=scene, integrator="brute", cases=["empty"])
    albedos = {name: law["albedo"] for name, law in result["figures"]["laws"]["materials"].items()}
    assert albedos == pytest.approx({"white": 0.73, "red": 0.63, "green": 0.45})


def test_rough_materials_obey_the_laws(coarea):
    materials = {"metal": {"type": "conductor", "roughness": 0.3, "eta": 0.2, "k": [3, 2, 1]},
                 "polished": {"type": "conductor", "roughness": 0.001},
                 "frost": {"type": "dielectric", "ior": 1.5, "roughness": 1},
                 "clear": {"type": "dielectric", "ior": 2.4, "roughness": 0.001},
                 "bubble": {"type": "dielectric", "ior": 0.75, "roughness": 0.1}}
    holds = [{"medium": "smoke"}, *({"material": name} for name in materials)]
    scene = {**scenes.direct(), "materials": materials, "media": {"smoke": {"sigma_s": 1}},
             "shapes": [{"type": "sphere", "center": [i, 0, 0], "radius": 0.3, **held}
                        for i, held in enumerate(holds)]}
    result = run(coarea, experiment={"scene": scene}, integrator="brute", cases=["empty"])
    albedos = {name: law["albedo"] for name, law in result["figures"]["laws"]["materials"].items()}
    assert set(albedos) == set(materials)
    assert [albedos["polished"], albedos["clear"]] == pytest.approx([1, 1], abs=1e-4)
    assert 0.5 < albedos["metal"] < 0.99
