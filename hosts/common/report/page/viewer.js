// Two films under a wipe, and their ratio and significance maps. All three zoom and pan together.
class Viewer {
  constructor(gain) {
    this.gain = gain;
    const update = () => this.update(), draw = () => this.draw();
    const choose = () => { this.chosen = true; update(); };
    this.a = chooser("A", "a", [], choose);
    this.b = chooser("B", "b", [], choose);
    this.wipe = slider("Wipe", "wipe", {min: 0, max: 1, step: 0.001, value: 0.5}, () => "", draw);
    this.zoom = slider("Zoom", "zoom", {min: 0, max: 7, step: 0.25, value: 0}, v => `${figureText(2 ** v, 3)}×`, draw);
    this.cell = chooser("Map cells", "cell", [], update);
    this.factors = [1.01, 1.02, 1.05, 1.1, 1.25, 2, 10];
    this.range = chooser("Ratio range", "range", this.factors.map(f => `×${f}`), update);
    this.centre = [0.5, 0.5];
    this.panes = ["wipe", "ratio", "significance"].map(name => this.pane(name));
    this.ratioScale = el("div");
    this.scoreCaption = el("figcaption");
    this.readout = el("pre.readout");
    this.maps = el("div.maps",
        el("figure", el("figcaption", "Ratio A / B of brightness; grey where both are black"), this.panes[1], this.ratioScale),
        el("figure", this.scoreCaption, this.panes[2],
           colourScale(diverging, [-fullScore, -fullScore / 2, 0, fullScore / 2, fullScore].map(z => `${z} σ`))));
    this.node = el("div", el("h3", "Films"),
        el("div.controls", [this.a, this.b, this.wipe, this.zoom, this.cell, this.range].map(c => c.node)),
        el("div.viewer", el("figure", el("figcaption", "Drag the line to wipe and the picture to pan. Ctrl + wheel or a double click zooms."),
                            this.panes[0], this.readout), this.maps));
    new ResizeObserver(draw).observe(this.panes[0]);
  }

  // Starts from a pair of the point's films, unless the reader has picked others.
  show(films, pair, insist) {
    this.films = films.filter(film => "image" in film);
    this.node.hidden = !this.films.length;
    if (this.node.hidden) return;
    if (insist) this.chosen = false;
    const names = this.films.map(film => film.name);
    const [a, b] = [0, 1].map(side => names.indexOf(films[pair?.[side]]?.name));
    const first = Math.max(a, 0), second = b >= 0 ? b : Math.min(first ? 0 : 1, names.length - 1);
    const labels = this.films.map(film => film.name.length > 1 ? film.name : filmLabel(film));
    this.a.offer(labels, first);
    this.b.offer(labels, second);
    if (!this.chosen) [this.a.value, this.b.value] = [first, second];
    this.update();
  }

  update() {
    if (this.node.hidden) return;
    const films = [this.a, this.b].map(side => this.films[side.value]), turn = this.turn = {};
    busy(async () => {
      const images = await Promise.all(films.map(film => loadImage(film.image)));
      const noises = await Promise.all(films.map(loadNoise));
      if (turn !== this.turn) return;
      const two = films[0] !== films[1];
      const comparable = two && ["width", "height"].every(key => images[0][key] === images[1][key]);
      this.shown = {films, images, two, cells: comparable && this.cellsFor(films, images, noises),
                    layers: images.map(image => ({canvas: paint(image, this.gain()), step: image.step}))};
      this.b.node.hidden = this.films.length < 2;
      this.wipe.node.hidden = !two;
      this.maps.hidden = this.cell.node.hidden = this.range.node.hidden = !comparable;
      if (comparable) this.paintMaps();
      this.draw();
      this.read();
    });
  }

  cellsFor(films, images, noises) {
    const {step, width, height} = images[0], sides = [1, 2, 4, 8, 16].map(k => k * step);
    const tiles = films.every(film => film.tiles.length) ? ["the gate's tiles"] : [];
    const readable = sides.findIndex(side => Math.max(width, height) / side <= 96);
    this.cell.offer([...sides.map(side => `${side} × ${side} pixels`), ...tiles], readable < 0 ? 4 : readable);
    const side = sides[this.cell.value];
    return films.map((film, i) => side ? cellsOf(film, images[i], noises[i], side) : tilesOf(film));
  }

  paintMaps() {
    const {cells: [a, b], images: [image], films} = this.shown;
    if (!this.ranged) {  // only once, so that a sweep's maps share their scale
      const sizes = Array.from(a.mean, (mean, i) => Math.abs(Math.log(mean / b.mean[i]))).filter(Number.isFinite);
      const fitting = this.factors.findIndex(f => Math.log(f) >= 4 * (median(sizes) ?? 0));
      this.range.value = fitting < 0 ? this.factors.length - 1 : fitting;
      this.ranged = true;
    }
    const factor = this.factors[this.range.value];
    this.shown.maps = [paintMap(a, image, i => Math.log(a.mean[i] / b.mean[i]) / Math.log(factor)),
                       paintMap(a, image, i => score(a, b, i) / fullScore)];
    fill(this.ratioScale, colourScale(diverging, [-1, -0.5, 0, 0.5, 1].map(p => figureText(factor ** p, factor < 1.1 ? 4 : 3))));
    const bare = films[[a, b].findIndex(cells => Number.isNaN(cells.degrees))];
    const oneSeed = films[0].seed !== null && films[0].seed === films[1].seed;
    fill(this.scoreCaption, bare ? `No significance: ${bare.name} has no error bar`
        : ["Significance of A − B", oneSeed ? "; one seed, so it may read low" : "; noise stays within about 3 σ"]);
  }

  // From film pixels to a pane's: x * scale + left, y * scale + top.
  placement(pane) {
    const {width, height} = this.shown.images[0];
    const scale = Math.min(pane.width / width, pane.height / height) * 2 ** this.zoom.value;
    const halves = [pane.width / (2 * scale * width), pane.height / (2 * scale * height)];
    this.centre = this.centre.map((c, i) => halves[i] >= 0.5 ? 0.5 : clamp(c, halves[i], 1 - halves[i]));
    return {scale, left: pane.width / 2 - this.centre[0] * width * scale, top: pane.height / 2 - this.centre[1] * height * scale};
  }

  draw() {
    if (!this.shown || this.node.hidden) return;
    const {images, layers, maps, two, films} = this.shown;
    this.panes.forEach((pane, p) => {
      if (p > 0 && !maps) return;
      pane.width = Math.max(1, Math.round(pane.clientWidth * devicePixelRatio));
      pane.height = Math.max(1, Math.round(pane.width * clamp(images[0].height / images[0].width, 0.2, 0.75)));
      const context = pane.getContext("2d"), {scale, left, top} = this.placement(pane);
      const put = ({canvas, step}, image, from, to) => {
        context.save();
        for (const rect of [[from, 0, to - from, pane.height], [left, top, image.width * scale, image.height * scale]]) {
          context.beginPath();
          context.rect(...rect);
          context.clip();
        }
        context.imageSmoothingEnabled = scale * step < 1;
        context.drawImage(canvas, left, top, canvas.width * step * scale, canvas.height * step * scale);
        context.restore();
      };
      if (p > 0) return put(maps[p - 1], images[0], 0, pane.width);
      const split = two ? Math.round(this.wipe.value * pane.width) : pane.width;
      put(layers[0], images[0], 0, split);
      put(layers[1], images[1], split, pane.width);
      const unit = devicePixelRatio;
      context.font = `${14 * unit}px system-ui, sans-serif`;
      const tag = (text, atRight) => {
        const width = Math.min(context.measureText(text).width, pane.width / 2 - 30 * unit);
        const x = atRight ? pane.width - width - 12 * unit : 12 * unit;
        context.fillStyle = "#000a";
        context.fillRect(x - 6 * unit, 6 * unit, width + 12 * unit, 22 * unit);
        context.fillStyle = "#fff";
        context.fillText(text, x, 22 * unit, width);
      };
      tag((two ? "A: " : "") + filmLabel(films[0]), false);
      if (!two) return;
      tag("B: " + filmLabel(films[1]), true);
      Object.assign(context, {shadowColor: "#000", shadowBlur: 4});
      context.fillRect(split - unit / 2, 0, unit, pane.height);
      context.fillRect(split - 4 * unit, pane.height - 44 * unit, 8 * unit, 32 * unit);
    });
  }

  read() {
    const {images, cells, two} = this.shown, [x, y] = this.pixel ?? [-1, -1];
    if (x < 0 || y < 0 || x >= images[0].width || y >= images[0].height) {
      return fill(this.readout, "Point at a pixel for its linear red, green and blue.");
    }
    const lines = [`pixel ${x}, ${y}`, `A  ${pixelText(images[0], x, y)}`];
    if (two) lines.push(`B  ${pixelText(images[1], x, y)}`);
    if (cells) {
      const [a, b] = cells, i = a.at(x, y), z = score(a, b, i), ratio = a.mean[i] / b.mean[i];
      if (!Number.isNaN(ratio)) lines[0] += `; in its cell A / B = ${figureText(ratio, 5)}`;
      if (!Number.isNaN(z)) lines[0] += `, ${z.toFixed(1)} σ`;
    }
    fill(this.readout, lines.join("\n"));
  }

  pane(name) {
    const pane = el(`canvas.${name}`);
    const place = event => {
      const box = pane.getBoundingClientRect(), {scale, left, top} = this.placement(pane);
      const k = pane.width / box.width;
      return [((event.clientX - box.left) * k - left) / scale, ((event.clientY - box.top) * k - top) / scale];
    };
    // Pans so that this place of the film is under the pointer.
    const hold = (held, event) => {
      const now = place(event), {width, height} = this.shown.images[0];
      this.centre = [this.centre[0] + (held[0] - now[0]) / width, this.centre[1] + (held[1] - now[1]) / height];
    };
    const zoomBy = (stops, event) => {
      event.preventDefault();
      const held = place(event);
      this.zoom.value += stops;
      hold(held, event);
      this.draw();
    };
    const onLine = event => name === "wipe" && this.shown.two && Math.abs(event.offsetX - this.wipe.value * pane.clientWidth) < 10;
    let drag = null;
    pane.onpointerdown = event => {
      if (!this.shown) return;
      pane.setPointerCapture(event.pointerId);
      drag = onLine(event) ? "wipe" : place(event);
    };
    pane.onlostpointercapture = () => { drag = null; };
    pane.onpointermove = event => {
      if (!this.shown) return;
      if (drag === "wipe") this.wipe.value = event.offsetX / pane.clientWidth;
      else if (drag) hold(drag, event);
      if (drag) this.draw();
      pane.style.cursor = onLine(event) ? "ew-resize" : "";
      this.pixel = place(event).map(Math.floor);
      this.read();
    };
    pane.ondblclick = event => zoomBy(event.shiftKey ? -1 : 1, event);
    pane.addEventListener("wheel", event => event.ctrlKey && zoomBy(-0.25 * Math.sign(event.deltaY), event), {passive: false});
    return pane;
  }
}

function filmLabel(film) {
  const type = film.integrator?.type;
  if (!type || film.name.startsWith(type)) return film.name;
  return film.name.length > 1 ? `${film.name} (${type})` : `${type} (${film.name})`;
}
