// The images that gallery.cpp stores, and how they become screen colours.
const decoded = new Map();

async function decode({width, height, step, planes, coarse, data}) {
  const text = atob(data), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const n = bytes.length / (coarse ? 1 : 4), size = n / planes;
  const values = new Float32Array(n), words = new Uint32Array(values.buffer);
  for (let i = 0; i < n; ++i) {
    if (coarse) values[i] = (bytes[i] / 255) ** 2;
    else words[i] = bytes[i] | bytes[n + i] << 8 | bytes[2 * n + i] << 16 | bytes[3 * n + i] << 24;
  }
  return {width, height, step, columns: Math.ceil(width / step), rows: Math.ceil(height / step),
          planes: d3.range(planes).map(p => values.subarray(p * size, (p + 1) * size))};
}

function loadImage(index) {
  if (!decoded.has(index)) decoded.set(index, decode(report.images[index]));
  return decoded.get(index);
}

const srgb = v => 255 * (v <= 0.0031308 ? 12.92 * v : 1.055 * Math.min(v, 1) ** (1 / 2.4) - 0.055);
const srgbTable = Uint8ClampedArray.from({length: 32769}, (_, i) => srgb(i / 32768));

// As the PNG files: radiance times `gain`, rolled off. With no gain it holds display colours.
function paint(image, gain, canvas = el("canvas")) {
  const pixels = new ImageData(image.columns, image.rows), [r, g, b] = image.planes;
  const code = value => {
    const x = Math.max(0, gain ? value * gain : value);
    return srgbTable[Math.floor(32768 * (gain ? x / (1 + x) : Math.min(x, 1)))];
  };
  for (let i = 0; i < r.length; ++i) {
    const finite = Number.isFinite(r[i] + g[i] + b[i]);
    pixels.data[4 * i] = finite ? code(r[i]) : 255;
    pixels.data[4 * i + 1] = finite ? code(g[i]) : 0;
    pixels.data[4 * i + 2] = finite ? code(b[i]) : 255;
    pixels.data[4 * i + 3] = 255;
  }
  Object.assign(canvas, {width: image.columns, height: image.rows});
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

function pixelText(image, x, y) {
  if (x < 0 || y < 0 || x >= image.width || y >= image.height) return "outside the film";
  const i = Math.floor(y / image.step) * image.columns + Math.floor(x / image.step);
  return image.planes.map(plane => figureText(plane[i], 7).padEnd(13)).join(" ") +
         (image.step > 1 ? `(mean of ${image.step} × ${image.step} pixels)` : "");
}

// A canvas that is painted once its image is ready. Radiance shows its values under the pointer.
function picture(index, gain, then) {
  const {width, height} = report.images[index], canvas = el("canvas");
  canvas.style.aspectRatio = `${width} / ${height}`;
  busy(async () => {
    const image = await loadImage(index);
    paint(image, gain, canvas);
    then?.(canvas, image);
    canvas.onpointermove = gain && (event => {
      const x = Math.floor(event.offsetX / canvas.clientWidth * width);
      const y = Math.floor(event.offsetY / canvas.clientHeight * height);
      canvas.title = `${x}, ${y}: ${pixelText(image, x, y).replace(/ +/g, " ")}`;
    });
  });
  return canvas;
}

function captioned(canvas, ...caption) {
  return el("figure", canvas, el("figcaption", caption));
}
