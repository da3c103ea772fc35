// Building blocks. Strings only ever become text nodes or attribute values, never markup.
const report = JSON.parse(document.getElementById("data").textContent);

// el("td.number", {title: "..."}, child, ...). The properties are optional.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(c => c !== null && c !== undefined && c !== false));
  return node;
}

const badge = verdict => el(`span.badge.${verdict}`, verdict);
const valueText = value => typeof value === "string" ? value : JSON.stringify(value);
// A swept path without its "gates.0.", unless another would then read the same.
function pathText(path, sweep) {
  const short = each => each.replace(/^gates\.\d+\./, "");
  return Object.keys(sweep).filter(other => short(other) === short(path)).length > 1 ? path : short(path);
}
const sweepText = sweep => Object.entries(sweep).map(([path, v]) => `${pathText(path, sweep)} = ${valueText(v)}`).join(", ");
const unique = values => [...new Set(values)];
const clamp = (x, low, high) => Math.min(high, Math.max(low, x));
const sum = values => values.reduce((a, b) => a + b, 0);
const median = values => [...values].sort((a, b) => a - b)[values.length >> 1];

// YAML's numbers arrive as text.
const toNumber = v => typeof v === "number" || (typeof v === "string" && v.trim()) ? Number(v) : NaN;

function figureText(x, digits = 4) {
  if (typeof x !== "number") return x ?? "–";
  const rounded = Number(x.toPrecision(digits)), size = Math.abs(rounded);
  return size && (size < 1e-3 || size >= 1e6) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

function table(head, rows) {
  return el("table", el("thead", el("tr", head.map(h => el("th", h)))), el("tbody", rows));
}
const row = cells => el("tr", cells.map(cell => el("td", cell)));

// A labelled slider, with a `value` to read or set. Setting it does not call `changed`.
function slider(label, name, range, text, changed) {
  const input = el("input", {type: "range", name, ...range}), output = el("output");
  const show = () => { output.textContent = text(Number(input.value)); };
  input.oninput = () => { show(); changed(); };
  show();
  return {node: el("label", label, input, output),
          get value() { return Number(input.value); },
          set value(v) { input.value = v; show(); }};
}

// A labelled list, whose `value` is an index. offer() keeps the choice if its text is still there.
function chooser(label, name, texts, changed) {
  const select = el("select", {name, onchange: changed});
  const self = {
    node: el("label", label, select),
    get value() { return select.selectedIndex; },
    set value(index) { select.selectedIndex = index; },
    offer(options, otherwise = 0) {
      const kept = options.indexOf(select.selectedOptions[0]?.textContent);
      fill(select, options.map(text => el("option", text)));
      select.selectedIndex = kept < 0 ? otherwise : kept;
    },
  };
  self.offer(texts);
  return self;
}

// The page says whether it is still drawing, for assistive tools and for scripts.
let drawing = 0;
async function busy(work) {
  document.body.ariaBusy = ++drawing > 0;
  try { await work(); } finally { document.body.ariaBusy = --drawing > 0; }
}
