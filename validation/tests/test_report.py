"""report.html, used in headless Chromium as a reader would use it."""

import json
import re
import shlex
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import Coarea, read_pfm
from features import write_pfm
from scenes import POINT, direct
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait
from test_results import AWKWARD, FIXTURES, awkward_gates, write_json


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.url = driver, downloads, None

    def wait(self, condition=None):
        WebDriverWait(self.driver, 60, 0.02).until(
            lambda _: condition() if condition
            else self.driver.execute_script("return document.body.ariaBusy") == "false")

    def open(self, folder):
        """Opens a copy of the page, far from the files beside it."""
        copy = self.downloads / f"{folder.parent.name}.html"
        self.url = shutil.copy(folder / "report.html", copy).as_uri()
        self.driver.get(self.url)
        self.wait()

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def press(self, selector, keys, index=0):
        self.all(selector)[index].send_keys(keys)
        self.wait()

    def choose(self, name, text):
        Select(self.one(f"[name={name}]")).select_by_visible_text(text)
        self.wait()

    def colours(self, pane, across=(0.25, 0.75)):
        """Of a pane, at these fractions of its width."""
        return np.array(self.driver.execute_script(
            """const [c, across] = arguments;
            const copy = new OffscreenCanvas(c.width, c.height).getContext(
                "2d", {willReadFrequently: true});
            copy.drawImage(c, 0, 0);
            return across.map(x => [...copy.getImageData(
                x * c.width, c.height * 0.52, 1, 1).data].slice(0, 3))""",
            self.one(pane), across))

    def point_at(self, x, y):
        """The pixel at these fractions of the wipe, its values in A and B, and the whole text."""
        pane = self.one("canvas.wipe")
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", pane)
        ActionChains(self.driver, duration=0).move_to_element_with_offset(
            pane, (x - 0.5) * pane.size["width"], (y - 0.5) * pane.size["height"]).perform()
        text = self.one(".readout").text
        values = [[float(v) for v in line.split()[1:4]] for line in text.splitlines()[1:]]
        return tuple(map(int, re.match(r"pixel (\d+), (\d+)", text).groups())), values, text

    def save_plot(self, title):
        before = set(self.downloads.glob("*.svg"))
        plot = next(p for p in self.all(".plot")
                    if p.find_element("css selector", "svg").get_attribute("aria-label") == title)
        plot.find_element("css selector", "button").send_keys(Keys.ENTER)
        self.wait(lambda: any(f.stat().st_size for f in set(self.downloads.glob("*.svg")) - before))
        return ElementTree.parse((set(self.downloads.glob("*.svg")) - before).pop()).getroot()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start as root, as in a container.
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage",
                 "window-size=1300,1000", "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        driver.get("about:blank")
        driver.get_log("performance")
        yield Page(driver, downloads)


@pytest.fixture
def page(browser):
    """Whatever a test does, the page logs nothing and asks for nothing but itself."""
    yield browser
    events = [json.loads(e["message"])["message"] for e in browser.driver.get_log("performance")]
    assert browser.driver.get_log("browser") == []
    assert {event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"} == {browser.url}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    coarea = Coarea(tmp_path_factory.mktemp("compared"))
    coarea.write("my scene.yaml", direct(lights=[POINT]))
    words = ["compare", "my scene.yaml", "nee", "light", "--passes", "1024", "--out", "out"]
    result = coarea.json(*words, status=None)
    for side in "ab":
        coarea("film", "merge", f"out/{side}.exr", "-o", f"{side}.pfm")
    return coarea.folder, ["coarea", *words, "--json"], result


def test_a_comparison_has_its_verdict_command_and_true_pixels(page, compared):
    folder, words, result = compared
    page.open(folder / "out")
    assert page.one("main").text.startswith(result["verdict"])
    assert page.one(".verdicts").text == result["summary"]
    assert shlex.split(page.one(".command pre").text) == words
    assert "Michael Bostock" in page.texts("footer")[0] and not page.all(".reduced")

    def values_are_the_films(pixel, values, _):
        for side, shown in zip("ab", values, strict=True):
            assert shown == pytest.approx(read_pfm(folder / f"{side}.pfm")[pixel[::-1]], rel=1e-6)
        return pixel

    assert values_are_the_films(*page.point_at(0.27, 0.27)) == (8, 6)
    page.press("[name=zoom]", Keys.RIGHT * 4)
    assert values_are_the_films(*page.point_at(0.27, 0.27)) == (12, 9)
    pane = page.one("canvas.wipe")
    ActionChains(page.driver, duration=0).click_and_hold().move_by_offset(
        pane.size["width"] // 8, 0).release().perform()
    assert values_are_the_films(*page.point_at(0.27, 0.27)) == (10, 9)


def test_error_falls_with_time_and_plots_are_saved(page, compared):
    folder, _, result = compared
    page.open(folder / "out")
    films = json.loads(page.texts("#data")[0])["sections"][0]["points"][0]["films"]
    history = films[0]["convergence"]
    assert [point["passes"] for point in history] == [32 << i for i in range(len(history))]
    assert history[-1]["passes"] == result["figures"]["of"]["passes"] >= 256
    assert history[-1]["seconds"] == result["figures"]["of"]["seconds"]
    assert history[-1]["noise"] < history[0]["noise"] / 2

    svg = page.save_plot("Error against time")
    assert svg.tag == "{http://www.w3.org/2000/svg}svg"
    dots = svg.find("{*}g[@class='series']").findall("{*}circle")
    for attribute, key, sign in (("cx", "seconds", 1), ("cy", "noise", -1)):
        places = [float(dot.get(attribute)) for dot in dots]
        logs = np.log([point[key] for point in history])
        assert np.corrcoef(places, logs)[0, 1] == pytest.approx(sign, abs=1e-6)
    hill = f"Hill index {result['figures']['of']['hill_index']:.3g}"
    assert hill in "".join(page.save_plot("Tails of the largest weights").itertext())


def test_the_maps_tell_bias_from_noise(page, coarea):
    random = np.random.default_rng(1)
    bias = np.where(np.arange(64)[None, :, None] < 32, 1, 1.2)
    for run in range(8):
        for name, mean in (("a", bias), ("b", 1)):
            write_pfm(coarea.folder / f"{name}{run}.pfm", random.normal(mean, 0.05, (48, 64, 3)))
    coarea("run", coarea.write("e.yaml", {
        "films": {name: {"files": f"{name}?.pfm"} for name in "ab"},
        "gates": [{"gate": "ratio", "of": "a", "over": "b"}]}), "--out", "out", status=1)
    page.open(coarea.folder / "out")

    scores = np.reshape(page.driver.execute_async_script(
        """const done = arguments[0], {films} = report.sections[0].points[0];
        const cells = async f => cellsOf(f, await loadImage(f.image), await loadNoise(f), 1);
        Promise.all(films.map(cells)).then(
            ([a, b]) => done(Array.from(a.mean, (_, i) => score(a, b, i))));"""), (48, 64))
    assert scores[:, :32].std() == pytest.approx(1, abs=0.1) and np.median(scores[:, 32:]) > 4

    for cells in ("8 × 8 pixels", "the gate's tiles"):
        page.choose("cell", cells)
        page.choose("range", "×1.25")
        for pane in ("ratio", "significance"):
            fair, biased = page.colours(f"canvas.{pane}", (0.3, 0.8))
            assert fair.sum() > 450 and biased[0] > 2 * biased[2] and biased.sum() < 300
        ratio = float(re.search(r"A / B = ([\d.]+)", page.point_at(0.8, 0.5)[2])[1])
        assert ratio == pytest.approx(1.2, abs=0.01)


def test_sliders_move_through_sweeps_at_one_exposure(page, coarea):
    films = {name: {"integrator": {"type": "probe", "value": 1}, "passes": 32} for name in "ab"}
    write_json(coarea, "one.yaml", {
        "title": "Levels", "scene": direct(), "films": films, "reference": "b",
        "crops": [[0, 0, 4, 4]], "gates": [{"gate": "plotter"}],
        "sweep": {"films.a.integrator.value": [1, 2, 4], "gates.0.level": [2, 5]}})
    write_json(coarea, "two.yaml", {
        "gates": [{"gate": "plotter"}], "sweep": {"gates.0.text": ["first", "second"]}})
    coarea("run", "one.yaml", "two.yaml", "--out", "out", status=1, env=FIXTURES)
    page.open(coarea.folder / "out")
    assert page.texts("h2") == ["Levels", "two.yaml"] and len(page.all("[name=sweep]")) == 3
    assert page.texts(".verdicts .badge") == ["FAIL"] * 3 + ["PASS"] * 5
    assert page.texts(".layers figcaption") == ["a: probe.position", "b: probe.position"]
    assert len(page.all(".insets canvas")) == 6

    first = page.colours("canvas.wipe")
    assert (first[0] == first[1]).all()
    page.press("[name=sweep]", Keys.END)
    a, b = page.colours("canvas.wipe")
    assert (a > first[0]).all() and (b == first[1]).all()
    assert page.point_at(0.5, 0.5)[1] == [[4] * 3, [1] * 3]
    page.press("[name=wipe]", Keys.END)
    assert (page.colours("canvas.wipe") == a).all()
    page.press("[name=exposure]", Keys.LEFT * 8)
    assert (page.colours("canvas.wipe") == b).all()

    def plotted(title):
        return page.texts(f"svg[aria-label='{title}'] circle")

    assert plotted("relative_mse against films.a.integrator.value")[0] == "1, 0"
    page.choose("figure", "depth")
    assert plotted("depth against films.a.integrator.value") == ["1, -2", "2, -2", "4, -2"]
    page.all(".verdicts tr.link")[1].click()
    page.wait()
    assert page.texts(".sticky output")[:2] == ["2", "5"]
    assert page.texts(".gate .badge") == ["FAIL", "PASS"]
    assert plotted("plot") == ["1, 1", "10, 5", "100, 25"]
    assert page.colours(".exhibits canvas").tolist() == [[255, 0, 0], [0, 0, 255]]
    assert "1 of 4 points" in page.one(".gate .plot figcaption").text
    page.choose("along", "level")
    assert plotted("depth against level") == ["2, -2", "5, -5"]
    page.press("[name=sweep]", Keys.END, index=2)
    assert plotted("second") and not plotted("first")


def test_a_matrix_shows_each_pair(page, coarea):
    names = ["nee", "light", "probe"]
    results = coarea.json("matrix", coarea.write("scene.yaml", direct(lights=[POINT])), *names,
                          "--passes", 32, "--out", "out", status=1, env=FIXTURES)
    page.open(coarea.folder / "out")
    cells = np.reshape(page.texts(".matrix td"), (3, 3))
    assert len(results["matrix"]["pairs"]) == 3
    for pair in results["matrix"]["pairs"]:
        of, over = names.index(pair["of"]), names.index(pair["over"])
        gate = results["gates"][pair["gate"]]
        for cell, power in ((cells[of, over], 1), (cells[over, of], -1)):
            assert cell.startswith(f"{gate['figures']['ratio'] ** power:.4f}")
            assert cell.endswith(gate["verdict"])
    page.press(".matrix .pair", Keys.ENTER, index=3)
    assert page.texts(".gate p b") == ["light over probe"]
    assert [text.split()[0] for text in page.texts("[name=a] :checked, [name=b] :checked")] == [
        "light", "probe"]


def test_awkward_names_stay_text(page, coarea):
    write_pfm(coarea.folder / "flat.pfm", np.ones((4, 4, 3)))
    text = AWKWARD[0]
    name = write_json(coarea, "<i>e&.yaml", {
        "title": text, "description": "\n".join(AWKWARD), "gates": awkward_gates(),
        "films": {name: {"files": "flat.pfm"} for name in AWKWARD}, "reference": text,
        "crops": {text: [0, 0, 2, 2]}, "sweep": {"gates.0.text": [text, "<i>", "-"]}})
    coarea("run", name, "--out", "out", env=FIXTURES)
    page.open(coarea.folder / "out")
    assert page.driver.title == f"PASS: {text}"
    assert page.texts(".verdicts td")[1:] == [", ".join(AWKWARD), "3 points", "30 PASS"]
    assert page.texts(".description") == ["\n".join(AWKWARD)]
    for selector in (".gate p b", ".exhibits figure:not(.plot) figcaption", "[name=a] option"):
        assert page.texts(selector) == AWKWARD
    assert len(page.all("script")) == 3 and not page.all("i") and "x" not in page.texts("b")
    assert text in page.save_plot(text).itertext()
    assert "bell ]]>" in page.save_plot("bell ]]>").itertext()


def test_big_films_are_reduced_and_the_page_says_so(page, coarea):
    film = np.random.default_rng(1).random((1201, 1601, 3), np.float32)
    write_pfm(coarea.folder / "big.pfm", film)
    films = {name: {"files": "big.pfm"} for name in "ab"}
    coarea("run", coarea.write("e.yaml", {"films": films}), "--out", "out")
    assert (coarea.folder / "out/report.html").stat().st_size < 15e6
    page.open(coarea.folder / "out")
    assert "2 × 2" in page.one(".reduced").text
    (x, y), values, text = page.point_at(0.3, 0.6)
    block = film[y // 2 * 2:, x // 2 * 2:][:2, :2]
    assert values[0] == pytest.approx(block.mean((0, 1)), rel=1e-5) and "mean of 2 × 2" in text
