// The plots that the page makes itself: of films, and of figures along a sweep.

function convergencePlot(films) {
  const series = films.filter(film => film.convergence?.some(p => p.noise > 0)).map(film => (
      {name: filmLabel(film), x: film.convergence.map(p => p.seconds), y: film.convergence.map(p => p.noise),
       colour: films.indexOf(film)}));
  if (!series.length) return null;
  const longest = series.reduce((a, b) => b.x.length > a.x.length ? b : a);
  const times = d3.extent(longest.x), [time, noise] = [longest.x.at(-1), longest.y.at(-1)];
  if (longest.x.length > 1) {
    series.push({name: "slope −1/2", style: "guide", x: times, y: times.map(t => noise * Math.sqrt(time / t))});
  }
  return plot({title: "Error against time", series, x: {label: "seconds of rendering", log: true},
               y: {label: "RMS pixel error / mean of the film", log: true}},
              "Measured from the spread of the replicas as each film grew. It leaves out bias.");
}

function tailPlot(films) {
  const series = films.filter(film => film.tail?.ranks.length).map(film => ({
    name: filmLabel(film) + (film.hill_index ? `, Hill index ${figureText(film.hill_index, 3)}` : ""),
    x: film.tail.weights, y: film.tail.ranks, style: "points", colour: films.indexOf(film)}));
  if (!series.length) return null;
  // The guide starts from the heaviest tail.
  const heaviest = series.reduce((a, b) => b.x[0] / b.x.at(-1) > a.x[0] / a.x.at(-1) ? b : a);
  const least = heaviest.x.at(-1), count = heaviest.y.at(-1);
  series.push({name: "index 2", style: "guide", x: [least, least * Math.sqrt(count)], y: [count, 1]});
  return plot({title: "Tails of the largest weights", series, x: {label: "weight of one sample in one pixel", log: true},
               y: {label: "samples at least this large", log: true}},
              "A tail that falls more slowly than index 2 has no finite variance.");
}

function errorPlot({errors, films}) {
  const series = errors.filter(({figures}) => figures.seconds).map(({name, figures}) => (
      {name, style: "points", x: [figures.seconds], y: [figures.relative_mse],
       colour: films.findIndex(film => film.name === name)}));
  return series.length > 0 && plot({title: `Error against ${errors[0].reference}`, series,
      x: {label: "seconds of rendering", log: true}, y: {label: "relative MSE", log: true}}, "It includes bias.");
}

// Every number of a point, as figure → (owner → value). An owner is a gate or a film.
function numbersOf(point) {
  const numbers = new Map();
  const add = (owner, path, value) => {
    if (typeof value === "number") {
      if (!numbers.has(path)) numbers.set(path, new Map());
      numbers.get(path).set(owner, value);
    } else if (value && typeof value === "object" && path !== "plots" && !(value.length > 16)) {
      for (const [key, each] of Object.entries(value)) add(owner, path ? `${path}.${key}` : key, each);
    }
  };
  for (const {name, figures} of [...point.gates, ...point.errors]) add(name, "", figures);
  for (const film of point.films) {
    add(film.name, "film", {noise: film.convergence?.at(-1).noise, seconds: film.seconds, hill_index: film.hill_index});
  }
  return numbers;
}

// Figures against one swept path, with the other sliders where they stand.
class SweepPlots {
  constructor(sweep) {
    this.sweep = sweep;
    this.numbers = new Map(sweep.points.map(point => [point, numbersOf(point)]));
    const all = [...this.numbers.values()], show = () => this.show();
    this.figures = unique(all.flatMap(numbers => [...numbers.keys()]));
    const minor = /\.|^(low|high|median|lit_energy|clipped_energy|looks|passes|\w+_needed)$/;
    const {gates = []} = sweep.points[0] ?? {};
    const ofRatio = figure => gates.some(g => g.type === "ratio" && figure.split(".")[0] in g.figures);
    this.leading = this.figures.filter(f => !/^(film|absolute|relative)\./.test(f) && !(ofRatio(f) && minor.test(f)));
    if (!this.leading.length) this.leading = this.figures;
    this.room = gates.some(gate => gate.figures?.plots) ? 2 : 4;
    this.axes = sweep.axes.filter(axis => axis.values.length > 1);
    this.along = chooser("Along", "along", this.axes.map(axis => axis.label), show);
    this.along.node.hidden = this.axes.length < 2;
    this.extra = chooser("Also plot", "figure", ["–", ...this.figures], show);
    this.plots = el("div.grid");
    this.node = el("div", {hidden: !this.axes.length || !this.figures.length}, el("h3", "Along the sweep"),
                   el("div.controls", this.along.node, this.extra.node), this.plots);
  }

  show() {
    if (this.node.hidden) return;
    const axis = this.axes[this.along.value], line = this.sweep.line(axis);
    const values = axis.values.map(toNumber), numeric = values.every(Number.isFinite);
    const wide = all => all.every(v => v > 0) && d3.max(all) > 30 * d3.min(all);
    const xs = numeric ? values : d3.range(values.length), order = d3.range(xs.length).sort((i, j) => xs[i] - xs[j]);
    const numbers = order.map(i => this.numbers.get(line[i]) ?? new Map());
    const varies = figure => unique(numbers.map(n => String([...n.get(figure)?.values() ?? []].map(v => figureText(v, 5))))).length > 1;
    const varying = this.leading.filter(varies), leading = (varying.length ? varying : this.leading).slice(0, this.room);
    fill(this.plots, unique([this.figures[this.extra.value - 1], ...leading]).filter(Boolean).map(figure => {
      const column = (path, owner) => numbers.map(n => n.get(path)?.get(owner));
      const end = (name, owner) => /(^|\.)ratio$/.test(figure) ? column(figure.replace(/ratio$/, name), owner) : null;
      const series = unique(numbers.flatMap(n => [...n.get(figure)?.keys() ?? []])).map(name => (
          {name, x: order.map(i => xs[i]), y: column(figure, name), low: end("low", name), high: end("high", name),
           style: numeric ? "line" : "points"}));
      return plot({title: `${figure} against ${axis.label}`, series, mark: xs[axis.slider.value],
                   x: numeric ? {label: axis.label, log: wide(values)} : {label: axis.label, names: axis.values.map(valueText)},
                   y: {label: figure, log: wide(series.flatMap(s => s.y).filter(Number.isFinite))}},
                  series.some(s => s.low?.some(Number.isFinite)) && "Bars are 99% intervals.");
    }));
  }
}
