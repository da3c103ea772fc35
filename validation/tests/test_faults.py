"""Every planted fault is caught, no control is, and the page that says so is current."""

import subprocess
import sys

import pytest
import yaml
from conftest import BUILD, ROOT

CATALOGUE = yaml.safe_load((ROOT / "validation/faults/faults.yaml").read_text())
FAULTS = [(plugin, fault) for plugin, entry in CATALOGUE.items() for fault in entry["faults"]]
# Any change at all fails `identity`, so it counts only where no other gate could see one.
ONLY_BYTES = {"extra-draw", "stale-state"}


def verdicts(plugin, fault):
    """By gate, from the page. test_the_page_is_current holds the page to real runs."""
    section = (ROOT / "docs/faults.md").read_text().split(f"## {plugin}\n")[1].split("## ")[0]
    rows = [[cell.strip(" `*") for cell in line.split("|")[1:-1]]
            for line in section.splitlines() if line.startswith("|")]
    (row,) = [row for row in rows if row[0] == fault]
    return dict(zip(rows[0][2:], row[2:]))


def test_the_page_is_current():
    done = subprocess.run([sys.executable, ROOT / "tools/fault-table", "--check", "--build", BUILD],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("plugin, fault", FAULTS)
def test_each_fault_fails_a_gate(plugin, fault):
    failed = {gate for gate, verdict in verdicts(plugin, fault).items() if verdict == "FAIL"}
    if fault in ONLY_BYTES:
        assert failed == {"identity"}
    else:
        assert failed - {"identity"}


@pytest.mark.parametrize("plugin", CATALOGUE)
def test_the_control_passes_every_gate_that_applies(plugin):
    assert set(verdicts(plugin, "none").values()) - {"-"} == {"PASS"}


@pytest.mark.parametrize("plugin", CATALOGUE)
def test_the_catalogue_lists_every_fault(coarea, plugin):
    env = {"COAREA_PLUGIN_PATH": str(BUILD / "faults")}
    choices = " or ".join(["none", *CATALOGUE[plugin]["faults"]])
    assert f'"{choices}"' in coarea("plugins", plugin, "--json", env=env).stdout


def test_no_fault_is_found_by_default(coarea):
    assert "faulty" not in coarea("plugins", env={"COAREA_PLUGIN_PATH": ""}).stdout
