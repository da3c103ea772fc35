"""A plugin folder that has an experiment.yaml is checked with no test of its own."""

import pytest
from conftest import ROOT

FOLDERS = [file.parent for file in sorted(ROOT.glob("plugins/*/*/experiment.yaml"))]


@pytest.mark.parametrize("folder", FOLDERS, ids=[folder.name for folder in FOLDERS])
def test_a_plugin_folder_passes_its_experiment_and_the_suite(coarea, folder):
    coarea("run", folder / "experiment.yaml")
    if coarea.json("plugins", folder.name)["kind"] == "integrator":
        coarea("check", folder.name, "--time", 300)  # a busy machine must not decide the verdict
