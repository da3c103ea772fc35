"""Bad input exits 2 with its cause, and leaves nothing behind."""

import numpy as np
import pytest

CLEAN = """\
camera: {position: [0, 0, 4], look_at: [0, 0, 0], fov: 40, resolution: [8, 6]}
medium: {sigma_s: 0.2, sigma_a: 0.001, g: 0.1}
materials:
  glass: {type: dielectric, ior: 1.5}
shapes:
  - {type: sphere, center: [0, 0, 0], radius: 0.5, material: glass}
lights:
  - {type: point, position: [0, 2, 0], intensity: 10}
transport: L S* V E
"""


def refusal(coarea, text, *options):
    coarea.write("scene.yaml", text)
    message = coarea("render", "scene.yaml", *options, status=2).stderr
    assert [path.name for path in coarea.folder.iterdir()] == ["scene.yaml"]
    return message


@pytest.mark.parametrize("old, new, line, cause", [
    ("sigma_s", "sigma_t", 2, 'unknown key "sigma_t" in medium; did you mean "sigma_s"'),
    ("g: 0.1", "g: 1", 2, "g must be below 1"),
    ("g: 0.1", "g: 0.1, g: 0.2", 2, '"g" is repeated'),
    ("0.001", "-1", 2, "sigma_a must be at least 0"),
    ("0.001", ".nan", 2, "must be a finite number"),
    ("0.5,", '"0,5",', 6, "decimal point"),
    ("radius: 0.5, ", "", 6, '"radius" is missing'),
    ("material: glass", "material: glas", 6, 'did you mean "glass"'),
    ("sphere", "torus", 6, 'unknown shape type "torus"'),
    ("[0, 2, 0]", "[0, 2]", 8, "three numbers"),
    ("look_at: [0, 0, 0]", "look_at: [0, 3, 4]", 1, "parallel"),
    ("[0, 2, 0]", "[0, 0, 4]", 1, "at the pinhole"),
    ("[8, 6]", "[8, 0]", 1, "height must be at least 1"),
    ("  glass", "\tglass", 4, "tab"),
    ("L S* V E", "L S* V", 9, "matches no path"),
    ("L S* V E", "L T<lens> V E", 9, 'nothing named "lens"'),
])
def test_a_bad_scene_gets_file_line_and_cause(coarea, old, new, line, cause):
    message = refusal(coarea, CLEAN.replace(old, new))
    assert message.startswith(f"scene.yaml:{line}:") and cause in message


@pytest.mark.parametrize("options, cause", [
    (["-i", "nee"], 'nee cannot render "P R V E"'),
    (["-i", "hourglass"], 'hourglass cannot render "P V E"'),
    (["-i", "cone", "--transport", "L V+ E"], 'cone cannot render "P V V E"'),
    (["-i", "light", "--transport", "L V S* E"], 'light cannot render "P V R E"'),
    (["-i", "{type: composite, parts: {L V E: nee}}"], 'gap: no part holds "P R V E"'),
    (["-i", "{type: composite, parts: {L V E: nee, L .* E: light}}"], 'both hold "P V E"'),
    (["-i", "hourglas"], 'did you mean "hourglass"'),
    (["-i", "cone:cutof=1"], 'did you mean "cutoff"'),
    (["-i", "cone:cutoff=2"], "cutoff must be at most 1"),
    (["--passes", "0"], "--passes"),
    (["--passes", "1", "--time", "1"], "not both"),
    (["--set", "shapes.3.radius=1"], 'no entry "3"'),
    (["--set", "medium.sigma=1"], 'unknown key "sigma"'),
    (["--crop", "4,4,5,1"], "not within"),
    (["-o", "film.tiff"], 'unknown format "tiff"'),
    (["-o", "fine.pgr", "-o", "missing/film.pgr"], "cannot write"),
])
def test_a_bad_request_gets_its_cause(coarea, options, cause):
    assert cause in refusal(coarea, CLEAN, *options)


@pytest.mark.parametrize("text", [
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", "\r"),
    CLEAN.replace("0.001", "1e-3").replace("0.5", '"0.5"').replace("sphere", "Sphere"),
    CLEAN.replace("{type: point,", "{<<: {type: point, intensity: 99},"),
])
def test_a_file_as_people_save_it_gives_the_same_film(coarea, text):
    clean = coarea.render(coarea.write("clean.yaml", CLEAN))
    assert np.array_equal(clean, coarea.render(coarea.write("my scène.YAML", text)))
