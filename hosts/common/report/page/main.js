// An experiment's section: the sliders of its sweep, and all that is shown at their point.
class Sweep {
  constructor(points, changed) {
    this.points = points;
    this.axes = Object.keys(points[0]?.sweep ?? {}).map(path => {
      const keys = unique(points.map(point => JSON.stringify(point.sweep[path]))), values = keys.map(key => JSON.parse(key));
      const label = pathText(path, points[0].sweep);
      return {label, values, place: point => keys.indexOf(JSON.stringify(point.sweep[path])),
              slider: slider(label, "sweep", {min: 0, max: values.length - 1, value: 0}, i => valueText(values[i]), changed)};
    });
    this.byPlace = new Map(points.map(point => [String(this.axes.map(axis => axis.place(point))), point]));
  }

  // The points along one axis through the sliders' point.
  line(along) {
    return along.values.map((_, i) => this.byPlace.get(String(this.axes.map(axis => axis === along ? i : axis.slider.value))));
  }
  get point() { return this.byPlace.get(String(this.axes.map(axis => axis.slider.value))); }
  set point(point) { for (const axis of this.axes) axis.slider.value = axis.place(point); }
}

class Section {
  constructor(data, several) {
    this.data = data;
    this.title = data.title ?? data.file ?? "Report";
    this.matrix = report.more.matrix;
    this.sweep = new Sweep(data.points, () => this.show());
    this.exposure = slider("Exposure", "exposure", {min: -12, max: 12, step: 0.25, value: 0},
                           v => `${v > 0 ? "+" : ""}${v} stops`, () => { this.viewer.update(); this.showPictures(); });
    // One exposure for the whole sweep, so that a film that is brighter looks it.
    const films = data.points.flatMap(point => point.films).filter(film => "image" in film);
    const base = data.points[0]?.figure?.gain ?? median(films.map(film => film.gain));
    this.gain = () => base * 2 ** this.exposure.value;
    this.layers = films.flatMap(film => film.layers);
    this.exposure.node.hidden = !films.length;
    this.viewer = new Viewer(this.gain);
    this.along = new SweepPlots(this.sweep);
    [this.gates, this.charts, this.pictures] = [el("div"), el("div"), el("div")];
    const [first] = data.points;
    this.node = el(several ? "section.titled" : "section",
        several && el("h2", this.title), data.title && data.file && el("p.dim", data.file),
        data.description && el("p.description", data.description),
        this.matrix && pairMatrix(this.matrix, first?.gates ?? [], gate => this.goTo(first, gate)),
        el("div.controls.sticky", {hidden: !films.length && !this.sweep.axes.length},
           this.sweep.axes.map(axis => axis.slider.node), this.exposure.node),
        this.gates, data.split && el("pre", data.split), this.viewer.node, this.pictures, this.charts, this.along.node);
    this.gateIndex = -1;
  }

  goTo(point, gate) {
    this.sweep.point = point;
    this.gateIndex = point.gates.indexOf(gate);
    this.show(true);
    this.gates.style.scrollMarginTop = "70px";
    this.gates.scrollIntoView();
  }

  show(insist) {
    const {point} = this.sweep;
    this.viewer.node.hidden = !point;
    if (!point) return;
    const pairs = point.gates.filter(gate => gate.films.length > 1);
    const gate = point.gates[this.gateIndex] ?? pairs.find(each => each.verdict === "FAIL") ?? pairs[0];
    // A matrix has too many gates and films to show at once, so it shows those of one pair.
    const gates = this.matrix && gate ? [gate] : point.gates;
    const films = this.matrix && gate ? gate.films.map(i => point.films[i]) : point.films;
    const reference = point.films.findIndex(film => film.name === point.figure?.reference);
    this.shownFilms = films;
    fill(this.gates, gates.map(each => gateFindings(each, gates.length < 3 || each === gate)));
    this.viewer.show(point.films, gate?.films ?? (reference < 0 ? null : [reference ? 0 : 1, reference]), insist);
    fill(this.charts, films.length > 0 && el("h3", "Efficiency"), filmTable({films, errors: point.errors}),
         el("div.grid", convergencePlot(films), tailPlot(films), errorPlot(point)));
    this.showPictures();
    this.along.show();
  }

  showPictures() {
    // A layer has a unit of its own, so it shares its exposure only with layers of its name.
    const gainOf = name => 2 ** this.exposure.value * median(this.layers.filter(l => l.name === name).map(l => l.gain));
    const layers = this.shownFilms.flatMap(film => (film.layers ?? []).map(
        ({name, image}) => captioned(picture(image, gainOf(name)), `${film.name}: ${name}`)));
    fill(this.pictures, layers.length > 0 && [el("h3", "Layers"), el("div.grid.small.layers", layers)],
         paperFigure(this.sweep.point, this.gain()));
  }
}

busy(() => {
  const sections = report.sections.map(data => new Section(data, report.sections.length > 1));
  fill(document.querySelector("main"), heading(sections), sections.map(section => section.node));
  for (const section of sections) section.show();
});
