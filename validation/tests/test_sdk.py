"""coarea as an outside researcher meets it: installed, moved, and given plugins of their own."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from conftest import BUILD, ROOT

SCENE = ROOT / "validation/scenes/single-quad.yaml"
THROWER = BUILD / "fixtures/thrower"


def shell(script, folder, prefix, status=0):
    """Runs a script with that prefix's coarea on the path, and gives all that it printed."""
    env = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    result = subprocess.run(["bash", "-ec", script], cwd=folder, env=env, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == status, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True,
                   stdout=subprocess.DEVNULL)
    return (folder / "first").rename(folder / "moved here")


def test_an_installation_leans_on_neither_tree(prefix):
    def plugins(folder):
        return {file.relative_to(folder) for file in folder.glob("lib/coarea/**/*.so")}

    assert plugins(prefix) == plugins(BUILD)
    binaries = [prefix / "bin/coarea", *prefix.glob("lib/**/*.so")]
    headers = subprocess.check_output(["readelf", "-d", *binaries], text=True)
    assert set(re.findall(r"runpath: \[(\$ORIGIN|.*)", headers)) == {"$ORIGIN"}
    for file in prefix.glob("lib/cmake/coarea/*"):
        assert f"{ROOT}/" not in file.read_text() and f"{BUILD}/" not in file.read_text()
    assert not any(file.is_symlink() for file in prefix.rglob("*"))
    output = shell("coarea run share/coarea/validation/experiments/demo.yaml --json "
                   "--set 'camera.resolution=[24, 16]' --passes 1024 2>/dev/null || (($? == 3))",
                   prefix, prefix)
    assert json.loads(output)["verdict"] != "FAIL"


def test_the_tutorial_does_what_it_says(prefix, tmp_path):
    """Each line of a `sh` block is a command. One whose comment says FAIL must exit with 1."""
    page = (ROOT / "docs/tutorial.md").read_text()
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines()
    assert sum("# FAIL" in line for line in lines) == 1
    script = [f"status=0; {{ {line}\n}} || status=$?; test $status = 1" if "# FAIL" in line
              else line for line in lines]
    output = shell("\n".join(["set -x", *script]), tmp_path, prefix)
    assert re.search(r"^PASS.*^FAIL", output, re.S | re.M)
    assert set(re.findall(r"Building CXX object .*/(.*)", output)) == {"airlight.cpp.o"}
    shell("coarea new-plugin fresh", tmp_path, prefix)
    shown = re.search(r"```cpp\n(.*?)```", page, re.S)[1]
    assert shown in (tmp_path / "fresh/fresh.cpp").read_text().replace("fresh", "airlight")


def follow_advice(kind, folder, prefix):
    """Writes a plugin and runs the commands that are printed, but for the long `check`."""
    advice = shell(f"coarea new-plugin my-{kind} --kind {kind}", folder, prefix)
    commands = [line for line in advice.splitlines() if line.startswith("  ")]
    return shell("\n".join(["export CMAKE_BUILD_PARALLEL_LEVEL=2",
                            *(line for line in commands if "coarea check" not in line)]),
                 folder, prefix)


def test_a_new_sheet_is_right_alone_and_in_a_mixture(prefix, tmp_path):
    output = follow_advice("sheet", tmp_path, prefix)
    assert "PASS alone" in output and "PASS mixed" in output


def test_a_new_splatting_estimator_is_right(prefix, tmp_path):
    assert "PASS ratio" in follow_advice("splat", tmp_path, prefix)


def test_a_new_gate_builds_against_the_build_tree_and_judges(coarea):
    assert "PASS my-gate" in follow_advice("gate", coarea.folder, BUILD)
    pixels = np.array([1, 1, 1, 1, -1, 1], "<f4")
    (coarea.folder / "bad.pfm").write_bytes(b"PF\n2 1\n-1.0\n" + pixels.tobytes())
    experiment = coarea.write("bad.yaml", {"films": {"bad": {"files": ["bad.pfm"]}},
                                           "gates": [{"gate": "my-gate", "of": "bad"}]})
    assert "1 negative" in coarea("run", experiment, status=1,
                                  env={"COAREA_PLUGIN_PATH": "my-gate/build"}).stdout


@pytest.mark.parametrize("words, cause", [
    *[([name], "cannot name a plugin")
      for name in ["", "a b", "../up", "9lives", "a:b", "a$(b)", "é", "x" * 33]],
    (["NEE"], "nee.so"), (["ratio"], "already taken"), (["a", "--kind", "shet"], '"sheet"'),
    (["folder"], "exists already"), (["link"], "exists already")])
def test_new_plugin_refuses_and_writes_nothing(coarea, words, cause):
    (coarea.folder / "folder").mkdir()
    (coarea.folder / "link").symlink_to("nowhere")
    assert cause in coarea("new-plugin", *words, status=2).stderr
    assert sorted(file.name for file in coarea.folder.rglob("*")) == ["folder", "link"]


def test_a_folder_copied_into_the_tree_is_built_installed_and_listed(coarea):
    """It only configures: building would compile all of coarea again."""
    tree = coarea.folder / "tree"
    shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns(".*", "build", "build-*", "out"))
    coarea("new-plugin", "newcomer")
    (coarea.folder / "newcomer/build").mkdir()
    coarea.write("newcomer/build/CMakeLists.txt", "message(FATAL_ERROR stray)")
    shutil.copytree(coarea.folder / "newcomer", tree / "plugins/integrators/newcomer")
    shell("cmake --preset release", tree, BUILD)
    assert "lib/coarea/integrators/newcomer.so" in shell("ninja -C build -t query plugins.md",
                                                         tree, BUILD)
    assert "integrators/newcomer.so" in (tree / "build/cmake_install.cmake").read_text()


def test_the_manuals_fetchcontent_recipe_configures(coarea):
    """It only configures: building would compile all of coarea again."""
    blocks = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.S)
    (recipe,) = (block for block in blocks if "FetchContent" in block)
    coarea.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.25)\nproject(outer CXX)\n"
                 + recipe.replace("GIT_REPOSITORY URL GIT_TAG main", f'SOURCE_DIR "{ROOT}"'))
    coarea.write("mine.cpp", "")
    shell("cmake -S . -B build -G Ninja", coarea.folder, BUILD)
    targets = shell("ninja -C build -t targets all", coarea.folder, BUILD)
    assert "\nmine.so:" in targets and "\n_deps/coarea-build/bin/coarea:" in targets
    assert "\ntest-" not in targets and "faulty-" not in targets


def test_the_reference_comes_from_the_declarations(coarea):
    page = (BUILD / "plugins.md").read_text()
    for plugin in coarea.json("plugins"):
        section = page.split(f"\n## {plugin['name']}\n")[1].split("\n## ")[0]
        for item in plugin["parameters"] + plugin["counters"] + plugin["images"]:
            assert f"| {item['name']} |" in section
    assert r"Throws \<b\>on \| request" in coarea("plugins", "thrower", "--markdown",
                                                  env={"COAREA_PLUGIN_PATH": str(THROWER)}).stdout


@pytest.mark.parametrize("source, name, cause", [
    ('const char coarea_abi[] = "coarea-abi-0"; long coarea_plugin = -1;', "old",
     'its ABI tag is "coarea-abi-0"'),
    ("int unrelated;", "empty", "no entry point"),
    ("void absent(void); void call(void) { absent(); }", "torn", "undefined symbol: absent"),
    ("int unrelated;", "nee", '"nee" is already taken by')])
def test_a_library_that_cannot_be_used_is_named(coarea, source, name, cause):
    library = coarea.folder / f"{name}.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=source, text=True,
                   check=True)
    error = coarea("render", SCENE, "-i", name, status=2,
                   env={"COAREA_PLUGIN_PATH": str(coarea.folder)}).stderr
    assert error.startswith(f"{library}: ") and cause in error


CAUSES = {"std": "boom", "error": "boom", "text": "boom", "int": "type int"}


def thrown(coarea, place, what, *words):
    error = coarea(*words, status=2, env={"COAREA_PLUGIN_PATH": str(THROWER), "THROW_IN": place,
                                          "THROW_WHAT": what}).stderr
    assert CAUSES[what] in error and not list(coarea.folder.glob("*.pgr"))
    return error


@pytest.mark.parametrize("what", CAUSES)
@pytest.mark.parametrize("place", ["static initialiser", "constructor", "configure", "covers",
                                   "reach", "start", "prepare", "render"])
def test_a_plugin_that_throws_is_named(coarea, place, what):
    error = thrown(coarea, place, what, "render", SCENE, "-i", "thrower", "-o", "film.pgr")
    assert error.startswith(f"{THROWER}/thrower.so: ") and place in error


@pytest.mark.parametrize("parts", ["L V E: thrower", "L V E: thrower, L V V E: walk"])
@pytest.mark.parametrize("place", ["configure", "start", "prepare", "render"])
def test_a_member_that_throws_is_named_and_not_its_composite(coarea, place, parts):
    error = thrown(coarea, place, "std", "render", SCENE, "-o", "film.pgr",
                   "--transport", "L V V? E" if "walk" in parts else "L V E",
                   "-i", f"{{type: composite, parts: {{{parts}}}}}")
    assert error.startswith(f"{THROWER}/thrower.so: ")


@pytest.mark.parametrize("what", CAUSES)
def test_a_gate_that_throws_is_named(coarea, what):
    experiment = coarea.write("experiment.yaml", {"gates": [{"gate": "throwing-gate"}]})
    assert thrown(coarea, "judge", what, "run", experiment).startswith(
        f"{THROWER}/throwing-gate.so: the plugin threw in judge()")
