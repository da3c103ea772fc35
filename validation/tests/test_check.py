"""`coarea check`: a right estimator passes, and each check finds the flaw that it is for."""

import pytest
from conftest import BUILD

FIXTURES = {"COAREA_PLUGIN_PATH": ":".join(
    str(BUILD / "fixtures" / name) for name in ("airlight", "flawed", "flawed_sheet"))}


def check(coarea, integrator, *only, status, passes=2**24):
    options = [word for name in only for word in ("--only", name)]
    return coarea.json("check", integrator, *options, "--passes", passes, status=status,
                       env=FIXTURES)


def verdicts(report):
    return {gate["name"]: gate["verdict"] for gate in report["gates"]}


def reasons(report):
    return {(each["name"], each["reason"]) for each in report["skipped"]}


def test_the_one_file_estimator_passes_all_that_fits_it(coarea):
    report = check(coarea, "airlight", status=0)
    assert report["verdict"] == "PASS"
    assert {"threads", "sequence", "analytic", "oracle single-point", "oracle single-quad",
            "tracers basic light", "tracers prism light"} <= set(verdicts(report))
    assert {("parameters", "it declares none"), ("jacobian", "it is no sheet plugin"),
            ("furnace", "it covers none of the cases"), ("ladder", "it is unbiased"),
            ("scene lamps", "it does not support sphere light, spot light")} <= reasons(report)


def test_every_truth_fails_a_dropped_transmittance(coarea):
    found = verdicts(check(coarea, "flawed:flaw=transmittance", status=1, passes=2**16))
    for name, verdict in found.items():
        assert verdict == ("PASS" if name in ("threads", "sequence", "parameters") else "FAIL")
    assert {"analytic", "oracle single-quad", "tracers basic light", "parameters"} <= set(found)


@pytest.mark.parametrize("integrator, name, words", [
    ("flawed:flaw=threads", "threads", "different bytes on 1 thread and on 4"),
    ("flawed:flaw=nan", "threads", "is not finite"),
    ("flawed:flaw=sequence", "sequence", "after another scene"),
    ("flawed_sheet", "parameters", "it never reads forgotten"),
    ("flawed:flaw=all-paths", "furnace", "of the truth"),
    ("flawed:flaw=transmittance,kernel=true", "ladder", "does not halve the error"),
    ("flawed_sheet", "jacobian", "from finite differences")])
def test_a_check_finds_its_flaw(coarea, integrator, name, words):
    gate = check(coarea, integrator, name, status=1)["gates"][0]
    assert gate["verdict"] == "FAIL" and words in gate["summary"]


def test_state_between_scenes_is_not_blamed_on_threads(coarea):
    check(coarea, "flawed:flaw=sequence", "threads", status=0)


def test_a_parameter_that_changes_nothing_counts_as_read(coarea):
    assert verdicts(check(coarea, "brute", "parameters", status=0)) == {"parameters": "PASS"}


@pytest.mark.parametrize("sheet", ["cone", "sphere", "disk", "planes", "hourglass"])
def test_the_shipped_jacobians_pass(coarea, sheet):
    assert verdicts(check(coarea, sheet, "jacobian", status=0)) == {"jacobian": "PASS"}


def test_a_vanishing_bias_climbs_the_ladder(coarea):
    report = check(coarea, "flawed:kernel=true", "ladder", "analytic", status=0)
    rungs = [rung["verdict"] for rung in report["gates"][0]["figures"]["rungs"]]
    assert rungs[0] == "FAIL" and rungs[2:] == ["PASS", "PASS"]
    assert ("analytic", "it is consistent") in reasons(report)


def test_a_tracer_is_judged_in_parts_and_excused_a_scene_that_it_cannot_resolve(coarea):
    report = coarea.json("check", "walk", "--only", "tracers", "--only", "oracle",
                         "--tolerance", 0.2, "--passes", 4096, status=None)
    assert report["verdict"] != "FAIL"
    assert "tracers glass-quad light" in verdicts(report)
    assert "tracers glass-quad bdpt" in {**verdicts(report), **dict(reasons(report))}
    assert "too noisy" in dict(reasons(report))["oracle ball-quad"]
    assert verdicts(report)["oracle single-quad"] == "PASS"


def test_no_pass_without_a_check(coarea):
    assert check(coarea, "flawed:flaw=narrow", status=3)["summary"] == "nothing could be checked"
    assert check(coarea, "airlight", "jacobian", status=3)["gates"] == []


def test_no_pass_without_an_independent_answer(coarea):
    report = check(coarea, "cone:cutoff=0.1", status=3)
    assert set(verdicts(report).values()) == {"PASS"}
    assert "independent answer" in report["summary"]


@pytest.mark.parametrize("words, message", [
    (["nea"], 'did you mean "nee"'), (["nee", "--only", "thread"], 'did you mean "threads"'),
    (["nee:radius=1"], 'unknown key "radius"')])
def test_bad_input(coarea, words, message):
    assert message in coarea("check", *words, status=2).stderr
