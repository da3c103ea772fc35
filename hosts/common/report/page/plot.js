// Plots and colour scales, with D3. Every style is an attribute, so a saved SVG stands alone.
const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999933"];
const svgNamespace = "http://www.w3.org/2000/svg";
// XML cannot hold most control characters.
const xmlText = text => String(text ?? "").replace(/[\0-\x1f\ufffe\uffff]/g, " ");

function newSvg(width, height) {
  return d3.select(document.createElementNS(svgNamespace, "svg"))
      .attr({viewBox: `0 0 ${width} ${height}`, "font-family": "Helvetica, Arial, sans-serif", "font-size": 12});
}

// A scale over these values, and its ticks. An axis with `names` is of categories.
function axisScale(axis, values, range) {
  if (axis.names) {
    const every = Math.ceil(axis.names.length / 8);
    return {scale: d3.scale.linear().domain([-0.5, axis.names.length - 0.5]).range(range),
            ticks: d3.range(0, axis.names.length, every), text: i => xmlText(axis.names[i]).slice(0, 16)};
  }
  let [low, high] = values.length ? d3.extent(values) : [1, 1];
  if (axis.log) {
    const pad = Math.max((high / low) ** 0.04, low === high ? 2 : 1.0001);
    const scale = d3.scale.log().domain([low / pad, high * pad]).range(range);
    const decades = Math.log10(high / low * pad * pad), every = Math.ceil(decades / 8);
    if (decades < 0.7) return {scale, ticks: d3.scale.linear().domain(scale.domain()).ticks(5), text: t => figureText(t, 12)};
    const ticks = scale.ticks().filter(t => {
      const [digit, power] = t.toExponential(0).split("e").map(Number);
      return decades < 2.5 ? [1, 2, 5].includes(digit) : digit === 1 && power % every === 0;
    });
    return {scale, ticks, text: t => figureText(t)};
  }
  // Differences in the sixth digit would fill the plot, and their labels the margin.
  const pad = high > low ? Math.max(0.04 * (high - low), 1e-5 * Math.abs(low)) : 0.1 * Math.abs(low) || 1;
  const scale = d3.scale.linear().domain([low - pad, high + pad]).range(range);
  return {scale, ticks: scale.ticks(6), text: t => figureText(Math.abs(t) < 1e-9 * pad ? 0 : t, 12)};
}

function drawAxis(svg, {scale, ticks, text}, side, offset, length) {
  const group = svg.append("g").attr("transform", `translate(${offset})`).call(
      d3.svg.axis().scale(scale).orient(side).tickValues(ticks).tickFormat(text).tickSize(-length, 0).tickPadding(6));
  group.selectAll("line").attr("stroke", "#e4e7eb");
  group.selectAll("path").attr({stroke: "#444", fill: "none"});
}

function saveSvg(node, title) {
  const copy = node.cloneNode(true), {width, height} = node.viewBox.baseVal;
  d3.select(copy).attr({width, height});
  const blob = new Blob([new XMLSerializer().serializeToString(copy)], {type: "image/svg+xml"});
  const name = String(title).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80);
  el("a", {href: URL.createObjectURL(blob), download: `${name || "plot"}.svg`}).click();
}

const asList = value => Array.isArray(value) ? value : [];

// The points that these axes can show. The others are null, and break the line.
function plottable(series, xAxis, yAxis) {
  const fits = (v, axis) => Number.isFinite(v) && (!axis.log || v > 0);
  return asList(series.x).map((x, i) => {
    const [px, py, low, high] = [x, series.y?.[i], series.low?.[i], series.high?.[i]].map(toNumber);
    return fits(px, xAxis) && fits(py, yAxis) ? {x: px, y: py, bar: fits(low, yAxis) && fits(high, yAxis) && [low, high]} : null;
  });
}

function drawSeries(svg, series, points, colour, x, y) {
  const group = svg.append("g").attr({class: "series", stroke: colour, fill: colour});
  const shown = points.filter(Boolean), guide = series.style === "guide";
  if (series.style !== "points") {
    group.append("path").attr({fill: "none", "stroke-width": guide ? 1.2 : 1.8, "stroke-dasharray": guide ? "5 4" : null,
                               d: d3.svg.line().defined(Boolean).x(p => x(p.x)).y(p => y(p.y))(points)});
  }
  for (const p of shown.filter(p => p.bar)) {
    group.append("line").attr({x1: x(p.x), x2: x(p.x), y1: y(p.bar[0]), y2: y(p.bar[1])});
  }
  if (guide || (series.style !== "points" && shown.length > 32)) return;
  group.selectAll("circle").data(shown).enter().append("circle")
      .attr({cx: p => x(p.x), cy: p => y(p.y), r: shown.length > 32 ? 2.2 : 3, stroke: "none"})
      .append("title").text(p => `${figureText(p.x, 6)}, ${figureText(p.y, 6)}`);
}

// Lays the names out in rows, and returns where each goes.
function legendPlaces(names, left, right) {
  const ruler = el("canvas").getContext("2d");
  ruler.font = "12px Helvetica, Arial, sans-serif";
  let x = left, line = 0;
  return names.map(name => {
    const width = name ? ruler.measureText(name).width + 38 : 0;
    if (x > left && x + width > right) [x, line] = [left, line + 1];
    x += width;
    return {x: x - width, line};
  });
}

// A plot in the form that gates report: see docs/reports.md. `mark` is an x to point out.
function plot(spec, ...caption) {
  const xAxis = spec?.x ?? {}, yAxis = spec?.y ?? {}, series = asList(spec?.series).filter(Boolean);
  const title = xmlText(spec?.title), names = series.map(s => xmlText(s.name));
  const width = 600, left = 78, right = width - 16, top = 30, bottom = 280;
  const places = legendPlaces(names, left, right);
  const height = bottom + 46 + (names.some(Boolean) ? 18 * (places.at(-1).line + 1) : 0);
  const points = series.map(s => plottable(s, xAxis, yAxis)), all = points.flat().filter(Boolean);
  const x = axisScale(xAxis, all.map(p => p.x), [left, right]);
  const y = axisScale(yAxis, all.flatMap(p => [p.y, ...p.bar || []]), [bottom, top]);

  const svg = newSvg(width, height).attr({role: "img", "aria-label": title});
  svg.append("rect").attr({width, height, fill: "#fff"});
  svg.append("text").attr({y: 16, "font-weight": "bold", "font-size": Math.min(14, 940 / title.length)}).text(title);
  drawAxis(svg, x, "bottom", [0, bottom], bottom - top);
  drawAxis(svg, y, "left", [left, 0], right - left);
  const label = (text, transform) => svg.append("text").attr({transform, "text-anchor": "middle"}).text(xmlText(text));
  label(xAxis.label, `translate(${(left + right) / 2},${bottom + 36})`);
  label(yAxis.label, `translate(12,${(top + bottom) / 2}) rotate(-90)`);
  if (all.length && Number.isFinite(x.scale(spec.mark))) {
    svg.append("line").attr({x1: x.scale(spec.mark), x2: x.scale(spec.mark), y1: top, y2: bottom, stroke: "#000", opacity: 0.12, "stroke-width": 8});
  }
  series.forEach((each, i) => {
    const colour = each.style === "guide" ? "#777" : palette[(Number.isInteger(each.colour) ? each.colour : i) % palette.length];
    drawSeries(svg, each, points[i], colour, x.scale, y.scale);
    if (!names[i]) return;
    const key = svg.append("g").attr("transform", `translate(${places[i].x},${bottom + 54 + 18 * places[i].line})`);
    if (each.style === "points") key.append("circle").attr({cx: 9, r: 3, fill: colour});
    else key.append("line").attr({x2: 18, stroke: colour, "stroke-width": 2, "stroke-dasharray": each.style === "guide" ? "5 4" : null});
    key.append("text").attr({x: 23, y: 4}).text(names[i]);
  });
  const missing = points.flat().length - all.length;
  return el("figure.plot", svg.node(), el("button", {onclick: () => saveSvg(svg.node(), title)}, "Save SVG"),
            el("figcaption", caption, missing > 0 && ` Not shown, being undefined or off a log axis: ${missing} of ${missing + all.length} points.`));
}

// `colour` maps 0..1 to [r, g, b] bytes, and `labels` are spread evenly along it.
function colourScale(colour, labels) {
  const width = 380, margin = 24, steps = 83, length = width - 2 * margin;
  const svg = newSvg(width, 28).attr("class", "scale");
  svg.selectAll("rect").data(d3.range(steps)).enter().append("rect").attr({
    x: i => margin + i * length / steps, y: 3, width: length / steps + 0.6, height: 9,
    fill: i => `rgb(${colour(i / (steps - 1)).map(Math.round)})`});
  svg.selectAll("text").data(labels).enter().append("text")
      .attr({x: (_, i) => margin + i * length / (labels.length - 1), y: 25, "text-anchor": "middle"}).text(String);
  return svg.node();
}

function gradient(stops) {
  return position => {
    const along = clamp(position, 0, 1) * (stops.length - 1), i = Math.min(Math.floor(along), stops.length - 2);
    return stops[i].map((c, k) => c + (along - i) * (stops[i + 1][k] - c));
  };
}
