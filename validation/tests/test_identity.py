"""The identity gate: two films, a tolerance, and pins."""

import json

import pytest
from conftest import BUILD, ROOT

FAULTS = {"COAREA_PLUGIN_PATH": str(BUILD / "faults")}
FILM = {"integrator": "brute", "passes": 256}
BRIGHTER = {**FILM, "set": {"lights.0.radiance": [3.003, 2, 1]}}
BLACK = {**FILM, "set": {"lights.0.radiance": 0}}


def run(coarea, status, *options, scene="glass", **gate):
    experiment = {"scene": str(ROOT / f"validation/faults/scenes/{scene}.yaml"),
                  "gates": [{"gate": "identity", **gate}]}
    done = coarea("run", coarea.write("experiment.yaml", experiment), "--json", *options,
                  status=status, env=FAULTS)
    return done.stderr if status == 2 else json.loads(done.stdout)["gates"][0]


def test_one_stream_gives_the_same_bytes_and_another_does_not(coarea):
    assert run(coarea, 0, of=FILM, against=FILM)["figures"]["differing_pixels"] == 0
    figures = run(coarea, 1, of=FILM, against={**FILM, "seed": 1})["figures"]
    assert figures["differing_pixels"] == 12 and figures["repeats"]


@pytest.mark.parametrize("tolerance, status", [(0, 1), (0.0009, 1), (0.0011, 0)])
def test_tolerance(coarea, tolerance, status):
    figures = run(coarea, status, of=FILM, against=BRIGHTER, tolerance=tolerance)["figures"]
    assert figures["largest_difference"] == pytest.approx(0.001, rel=0.01)


def test_black_films_neither_pass_nor_are_pinned(coarea):
    assert "black" in run(coarea, 3, of=BLACK, against=BLACK)["summary"]
    run(coarea, 3, "--pin", of=BLACK, pin="film.pin")
    assert not (coarea.folder / "film.pin").exists()


def test_a_pin_holds_until_the_film_changes(coarea):
    assert "--pin" in run(coarea, 3, of=FILM, pin="film.pin")["summary"]
    run(coarea, 0, "--pin", of=FILM, pin="film.pin")
    run(coarea, 0, "--threads", 1, of=FILM, pin="film.pin")
    assert run(coarea, 1, of=BRIGHTER, pin="film.pin")["figures"]["repeats"]


@pytest.mark.parametrize("key", ["build", "instruction_set"])
def test_a_pin_of_another_build_cannot_apply(coarea, key):
    run(coarea, 0, "--pin", of=FILM, pin="film.pin")
    pin = json.loads((coarea.folder / "film.pin").read_text())
    coarea.write("film.pin", {**pin, key: "another"})
    summary = run(coarea, 3, of=FILM, pin="film.pin")["summary"]
    assert f"{key} {pin[key]} against another" in summary


def test_state_left_by_another_scene_shows_only_after_it(coarea):
    film = {"integrator": "faulty-nee:fault=stale-state", "passes": 64}
    lights = [{"type": "point", "position": [x, 1, 0], "intensity": 1} for x in range(2)]
    other = {**film, "set": {"lights": lights}}
    run(coarea, 0, "--pin", scene="quad", of=film, pin="film.pin", after=other)
    run(coarea, 0, scene="quad", of=film, pin="film.pin")
    run(coarea, 1, scene="quad", of=film, pin="film.pin", after=other)
    # The second time, the state has reached both sides.
    result = run(coarea, 1, scene="quad", of=film, against=film, after=other)
    assert not result["figures"]["repeats"]


@pytest.mark.parametrize("message, gate", [
    ("needs a film", {"against": FILM}),
    ("needs either", {"of": FILM}),
    ("needs either", {"of": FILM, "against": FILM, "pin": "film.pin"}),
    ("allows no tolerance", {"of": FILM, "pin": "film.pin", "tolerance": 0.1}),
    ("4 x 3 and the other 2 x 2",
     {"of": FILM, "against": {**FILM, "set": {"camera.resolution": [2, 2]}}}),
])
def test_refusals(coarea, message, gate):
    assert message in run(coarea, 2, **gate)


def test_a_pin_that_cannot_be_written_is_an_error(coarea):
    assert "cannot write this pin" in run(coarea, 2, "--pin", of=FILM, pin="missing/film.pin")
