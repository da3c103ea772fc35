"""`coarea matrix` divides each pair on the paths that both cover."""

from conftest import BUILD, ROOT

GLASS = ROOT / "validation/scenes/check/glass-quad.yaml"
LOOSE = ("--tolerance", 0.05, "--gate", "{tile_tolerance: 0.3}", "--passes", 2**22)
FLAWED = {"COAREA_PLUGIN_PATH": str(BUILD / "fixtures/flawed")}


def test_each_pair_has_its_own_paths(coarea):
    report = coarea.json("matrix", GLASS, "nee", "hourglass", "light", "--transport", "L S* V E",
                         *LOOSE, "--out", "out")
    matrix = report["matrix"]
    assert matrix["names"] == ["nee", "hourglass", "light"]
    assert [(each["of"], each["over"]) for each in matrix["skipped"]] == [("nee", "hourglass")]
    assert [pair["of"] for pair in matrix["pairs"]] == ["nee", "hourglass"]
    gates = [report["gates"][pair["gate"]] for pair in matrix["pairs"]]
    assert [gate["name"] for gate in gates] == ["nee over light", "hourglass over light"]
    for pair, gate in zip(matrix["pairs"], gates):
        film = coarea.render(GLASS, "-i", "light", "--transport", pair["transport"],
                             "--passes", 2**14)
        assert abs(film.mean() / gate["figures"]["means"][0] - 1) < 0.1
    assert (coarea.folder / "out/light 2.exr").exists()


def test_the_table_shows_who_is_wrong(coarea):
    lines = coarea("matrix", GLASS, "flawed:flaw=transmittance", "nee", "light", "--transport",
                   "L V E", *LOOSE, status=1, env=FLAWED).stdout.splitlines()
    header, wrong, right = (line.split() for line in lines[-3:])
    assert header == ["nee", "light"]
    assert wrong[::2] == ["flawed:flaw=transmittance", "FAIL", "FAIL"] and float(wrong[1]) > 1.1
    assert right[::2] == ["nee", "PASS"]


def test_the_default_is_all_that_cover_any_path(coarea):
    result = coarea("matrix", GLASS, "--transport", "A D E", "--passes", 1024, status=3)
    assert "nee over walk" in result.stdout and "brute over light" in result.stdout
    assert "left out cone" in result.stderr and "cone" not in result.stdout


def test_refusals(coarea):
    def refusal(*words):
        return coarea("matrix", GLASS, *words, status=2).stderr
    assert "no two of these" in refusal("nee", "hourglass")
    assert "no two of these" in refusal("nee")
    assert "given twice" in refusal("nee", "nee")
    assert "cone covers no path" in refusal("nee", "cone", "--transport", "L D E")
    assert "has no path of" in refusal("--transport", "P V E")
