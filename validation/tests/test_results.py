"""What --out leaves beside the page: result tables, a paper's figures, and nothing outside it."""

import csv
import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import BUILD, Coarea
from features import write_pfm
from PIL import Image
from scenes import POINT, direct

FIXTURES = {"COAREA_PLUGIN_PATH": f"{BUILD}/fixtures/plotter:{BUILD}/fixtures/probe"}
AWKWARD = ["</script><b>x</b><!--", "=1+1", " @SUM(A1)", "a&b_%#$^~{}\\input", "\"q\", 'r'",
           "[é] ð α 日本", "two\nlines", "../../up", "bell\a]]>", "{{data}}"]


def awkward_gates(level=2):
    return [{"gate": "plotter", "name": text, "text": text, "level": level} for text in AWKWARD]


def write_json(coarea, name, experiment):
    """JSON is YAML, and keeps the order of the films."""
    return coarea.write(name, json.dumps(experiment, ensure_ascii=False)).name


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    coarea = Coarea(tmp_path_factory.mktemp("awkward"))
    write_pfm(coarea.folder / "flat.pfm", np.ones((4, 4, 3)))
    films = {name: {"files": "flat.pfm"} for name in ("../..", "../../up", "=1+1", "x" * 300)}
    write_json(coarea, "...yaml", {
        "gates": awkward_gates(), "films": films, "reference": "../..",
        "crops": {"/../../..": [0, 0, 2, 2]}})
    write_json(coarea, "swept.yaml", {
        "gates": [{"gate": "plotter"}],
        "sweep": {"gates.0.text": ["=1+1", "-0.5"], "gates.0.level": [2, 4]}})
    printed = coarea.json("run", "...yaml", "swept.yaml", "--out", "deep/er/out", status=1,
                          env=FIXTURES)
    assert printed == json.loads((coarea.folder / "deep/er/out/results.json").read_text())
    return coarea.folder / "deep/er/out"


def test_names_stay_inside_the_folder(awkward):
    root = awkward.parents[2]
    outside = {path.name for path in root.rglob("*") if awkward not in path.parents}
    assert outside == {"...yaml", "swept.yaml", "flat.pfm", "deep", "er", "out"}
    assert len(list(awkward.glob("*/figures/crop-*/*.png"))) == 4


def test_csv_keeps_text_and_numbers_apart(awkward):
    with open(awkward / "results.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    guarded = ["'" + text if text.strip()[0] in "=@" else text for text in AWKWARD]
    assert [row["name"] for row in rows[:len(AWKWARD)]] == guarded
    assert [row["summary"] for row in rows[:len(AWKWARD)]] == guarded
    swept = [row for row in rows if row["experiment"] == "swept.yaml"]
    assert [(row["sweep.gates.0.text"], row["figures.depth"], row["verdict"]) for row in swept] == [
        ("'=1+1", "-2", "PASS"), ("'=1+1", "-4", "FAIL"),
        ("-0.5", "-2", "PASS"), ("-0.5", "-4", "FAIL")]
    assert [float(row["figures.relative_mse"]) for row in rows if row["kind"] == "film"] == [0] * 3


def test_junit_counts_failures_and_keeps_names(awkward):
    root = ElementTree.parse(awkward / "results.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == (str(len(AWKWARD) + 4), "2")
    first, swept = root
    assert [case.get("name") for case in first] == [t.replace("\a", "\ufffd") for t in AWKWARD]
    assert [case.find("failure") is not None for case in swept] == [False, True, False, True]
    assert swept[1].get("name") == "plotter [gates.0.text==1+1, gates.0.level=4]"


def test_the_latex_compiles_with_no_package(awkward, tmp_path):
    (tmp_path / "results.tex").write_bytes((awkward / "results.tex").read_bytes())
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\showoutput\begin{document}\input{results}\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"], cwd=tmp_path,
                          stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    typeset = "".join(line.split()[1] for line in done.stdout.splitlines()
                      if "\\OT1/" in line and len(line.split()) == 2)
    for text in ("</script><b>x</b><!--", "a&b_%#$^~{}\\input", "[U+03B1]", "RelativeMSE"):
        assert text in typeset


def test_inconclusive_is_not_green_in_junit(coarea):
    coarea("compare", coarea.write("scene.yaml", direct(lights=[POINT])), "nee", "nee",
           "--passes", 32, "--out", "out", status=3)
    root = ElementTree.parse(coarea.folder / "out/results.xml").getroot()
    assert root.get("errors") == "1" and root.find("*/testcase/error").get("type") == "INCONCLUSIVE"


def test_figures_share_an_exposure_and_a_scale(coarea):
    truth = np.ones((8, 16, 3))
    truth[:, 8:] = 4
    off = truth.copy()
    off[:, 8:] *= 1.1
    for name, film in (("truth", truth), ("off", off), ("bright", 4 * truth)):
        write_pfm(coarea.folder / f"{name}.pfm", film)
    path = coarea.write("paper.yaml", {
        "films": {name: {"files": f"{name}.pfm"} for name in ("truth", "off", "bright")},
        "reference": "truth", "crops": {"left": [0, 0, 4, 2], "right": [12, 6, 4, 2]}})
    results = coarea.json("run", path, "--out", ".")
    films = {each["name"]: each["figures"] for each in results["films"]}
    assert films["off"]["relative_mse"] == pytest.approx(0.5 * 0.4**2 / (16 + 0.25**2), rel=1e-5)
    assert films["off"]["seconds"] is None

    def picture(name):
        return np.asarray(Image.open(coarea.folder / f"figures/{name}.png")).astype(int)

    assert picture("crop-left/truth").shape == (128, 256, 3)
    assert (picture("crop-left/bright") == picture("crop-right/truth")).all()
    assert (picture("crop-left/truth") < picture("crop-right/truth")).all()
    scale = picture("error-scale")[0]
    for crop, tick in (("left", 50), ("right", 450)):  # of 0.001 and 0.1
        assert picture(f"crop-{crop}/error/off")[0, 0] == pytest.approx(scale[tick], abs=2)


def test_a_reference_is_independent_and_needs_no_folder(coarea):
    films = {"a": {"integrator": "nee", "passes": 64}, "b": {"integrator": "nee", "passes": 64}}
    path = coarea.write("e.yaml", {"scene": direct(), "films": films, "reference": "b"})
    figures = coarea.json("run", path)["films"][0]["figures"]
    assert figures["relative_mse"] > 0 and figures["seconds"] > 0 and not figures["same_seed"]
    said = coarea("run", path, "--set", "camera.fov=20").stdout
    assert said.startswith("a: relative MSE ") and "different" not in said
    films["a"]["set"] = {"medium.g": 0}
    path = coarea.write("e.yaml", {"scene": direct(), "films": films, "reference": "b"})
    assert "different integrals" in coarea("run", path).stdout


def test_recording_convergence_changes_no_pixel(coarea):
    films = {"a": {"integrator": "nee", "passes": 300, "replicas": 4}}
    coarea("run", coarea.write("e.yaml", {"scene": direct(), "films": films}), "--out", "out")
    coarea("film", "merge", "out/a.exr", "-o", "a.pgr")
    coarea.render(direct(), "-i", "nee", "--passes", 300)
    assert (coarea.folder / "a.pgr").read_bytes() == (coarea.folder / "film.pgr").read_bytes()


@pytest.mark.parametrize("keys, message", [
    ({"reference": "truht"}, 'did you mean "truth"'),
    ({"crops": [[30, 0, 4, 4]]}, "not within the 32 x 24 film"),
    ({"crops": {"eye": [1, 2, 3]}}, "[x, y, width, height]"),
    ({"reference": "truth", "films": {"truth": {}, "z": {"set": {"camera.resolution": [4, 4]}}}},
     "z is 4 x 4"),
])
def test_bad_figures_are_refused_before_rendering(coarea, keys, message):
    path = coarea.write("e.yaml", {"scene": direct(), "films": {"truth": {}}, **keys})
    said = coarea("run", path, "--out", "out", status=2).stderr
    assert message in said and "e.yaml:" in said and not (coarea.folder / "out").exists()
