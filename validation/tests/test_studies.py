"""Every study meets the predictions in its experiment file, and has its figure in the manual."""

import pytest
from conftest import BUILD, ROOT

STUDIES = sorted((ROOT / "validation/studies").glob("*.yaml"))
FAULTS = {"COAREA_PLUGIN_PATH": str(BUILD / "faults")}


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.stem)
def test_predictions(coarea, study):
    gates = coarea.json("run", study, env=FAULTS, status=None)["gates"]
    assert [gate for gate in gates if gate["verdict"] != "PASS"] == []
    assert any(gate["settings"]["type"] == "expect" for gate in gates)


def test_the_manual_shows_each_study():
    pages = "".join(page.read_text() for page in (ROOT / "docs").glob("studies*.md"))
    assert STUDIES
    for study in STUDIES:
        figure = f"images/study-{study.stem}.png"
        assert figure in pages and (ROOT / "docs" / figure).exists()


def test_a_ray_that_misses_the_shell_has_no_jacobian(coarea):
    experiment = coarea.write("miss.yaml", {"gates": [{"gate": "tangency", "offset": 2}]})
    assert coarea.json("run", experiment)["gates"][0]["figures"]["jacobian"] == 0


@pytest.mark.parametrize("alpha, beta, words", [
    (0.25, 0, "mean is finite and the variance finite"),
    (0.5, 0, "mean is finite and the variance infinite"),
    (1, 0, "mean is infinite"),
    (1, 2, "mean is finite and the variance finite"),
])
def test_the_tail_test_names_the_finite_moments(coarea, alpha, beta, words):
    gate = {"gate": "tail-test", "alpha": alpha, "beta": beta}
    assert words in coarea("run", coarea.write("tail.yaml", {"gates": [gate]})).stdout
