// Ratio and significance maps of two films' brightness, on cells of pixels or on the gate's tiles.
const diverging = gradient([[5, 48, 97], [67, 147, 195], [247, 247, 247], [214, 96, 77], [103, 0, 31]]);
const noValue = [120, 120, 120];
const fullScore = 5;

// What a film's error bars come from: its groups, or the errors that its experiment states.
async function loadNoise(film) {
  const load = index => index === undefined ? null : loadImage(index);
  const layer = name => load(film.layers.find(each => each.name === name)?.image);
  return {groups: await load(film.groups), systematic: await layer("error"), random: await layer("standard_error")};
}

// Square cells of `side` pixels, each with its mean and the variance of that mean.
function cellsOf(film, image, {groups, systematic, random}, side) {
  const k = side / image.step, columns = Math.ceil(image.columns / k), rows = Math.ceil(image.rows / k);
  const means = planes => {
    const sums = new Float64Array(columns * rows), areas = new Float64Array(sums.length);
    for (let y = 0; y < image.rows; ++y) {
      for (let x = 0; x < image.columns; ++x) {
        const cell = Math.floor(y / k) * columns + Math.floor(x / k);
        const area = Math.min(image.step, image.width - x * image.step) * Math.min(image.step, image.height - y * image.step);
        for (const plane of planes) sums[cell] += area * plane[y * image.columns + x];
        areas[cell] += area * planes.length;
      }
    }
    return sums.map((total, i) => total / areas[i]);
  };
  const degrees = groups ? groups.planes.length - 1 : systematic || random ? 1e6 : NaN;
  const mean = means(image.planes), variance = new Float64Array(mean.length).fill(degrees ? 0 : NaN);
  // A stated standard error is exact here only if it is about even over the cell.
  if (random) means(random.planes).forEach((error, i) => { variance[i] += (error / side) ** 2; });
  if (systematic) means(systematic.planes).forEach((error, i) => { variance[i] += error ** 2; });
  // Neighbouring pixels can be correlated, so each group is averaged over the cell first.
  groups?.planes.forEach((plane, g) => {
    const share = film.group_passes[g] / sum(film.group_passes);
    means([plane]).forEach((value, i) => { variance[i] += share * (value - mean[i]) ** 2 / degrees; });
  });
  return {mean, variance, degrees, columns, rows, side,
          at: (x, y) => Math.floor(y / side) * columns + Math.floor(x / side)};
}

function tilesOf(film) {
  return {mean: film.tiles.map(t => t[4]), variance: film.tiles.map(t => t[5]), degrees: film.replicas - 1,
          rects: film.tiles,
          at: (x, y) => film.tiles.findIndex(([l, t, w, h]) => x >= l && x < l + w && y >= t && y < t + h)};
}

// Welch's t, turned into the normal score of the same probability by Wallace's approximation.
// Without that, the few degrees of freedom would fill the map of a right estimator with alarms.
function score(a, b, i) {
  const difference = a.mean[i] - b.mean[i], variance = a.variance[i] + b.variance[i];
  if (!(variance > 0)) return variance === 0 && a.mean[i] !== 0 && difference === 0 ? 0 : NaN;
  const degrees = variance ** 2 / (a.variance[i] ** 2 / a.degrees + b.variance[i] ** 2 / b.degrees);
  return Math.sign(difference) * (8 * degrees + 1) / (8 * degrees + 3) *
         Math.sqrt(degrees * Math.log1p(difference ** 2 / variance / degrees));
}

// `strength` runs from -1 to 1. The result is drawn with each of its pixels `step` wide.
function paintMap(cells, image, strength) {
  const colour = i => Number.isNaN(strength(i)) ? noValue : diverging(0.5 + strength(i) / 2);
  const canvas = el("canvas", cells.rects ? {width: image.width, height: image.height} : {width: cells.columns, height: cells.rows});
  const context = canvas.getContext("2d");
  if (cells.rects) {
    cells.rects.forEach((rect, i) => {
      context.fillStyle = `rgb(${colour(i)})`;
      context.fillRect(...rect.slice(0, 4));
    });
  } else {
    const pixels = new ImageData(cells.columns, cells.rows);
    pixels.data.fill(255);
    for (let i = 0; i < cells.mean.length; ++i) pixels.data.set(colour(i), 4 * i);
    context.putImageData(pixels, 0, 0);
  }
  return {canvas, step: cells.side ?? 1};
}
