// Draws the charts that charts.py describes. The scripts of a page or a section follow it, and can use:
//   fillers[name] = ({ traces, layout, data }) => { … }   to change a chart's chosen view before each drawing
//   draw(name)                                            to draw it again
//   unpacked(id)                                          to read what the filter `script_json` wrote in an element
// Arrays are typed, and those of dates are `Days` since 1970. They are shared, so replace them instead of changing them.

const root = document.documentElement;
const DAY_MS = 86_400_000;
const BUCKETS = 500;
const FEWEST_DAYS = 7; // in view, or plotly marks hours

class Days extends Int32Array {}
const ARRAY_TYPES = { dates: Days, i4: Int32Array, f4: Float32Array, f8: Float64Array };

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

// A copy in which `change` has replaced each part for which it gives anything.
function mapped(value, change) {
  if (value === null || typeof value !== "object") return value;
  const changed = change(value);
  if (changed !== undefined) return changed;
  if (ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((part) => mapped(part, change));
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mapped(part, change)]));
}

function unpacked(id) {
  const { data, arrays } = JSON.parse(document.getElementById(id).textContent);
  const buffers = arrays.map((text) => bytesOf(text).buffer);
  const tail = ({ array, kind, bytes }) => new ARRAY_TYPES[kind](buffers[array], buffers[array].byteLength - bytes);
  return mapped(data, (part) => ("bytes" in part ? tail(part) : undefined));
}

const charts = unpacked("chart-data");
const fillers = {};
const chosen = Object.assign({}, ...Object.values(charts).map((chart) => chart.chosen));
const zooms = {};

const picked = (value) => mapped(value, (part) => (part.views ? picked(part.views[chosen[part.control]]) : undefined));

// Plotly would read a number of milliseconds in the reader's time zone, and so shift the date.
const iso = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);
const dayOf = (text) => Date.parse(`${text.slice(0, 10)}T00:00Z`) / DAY_MS;

function forPlotly(value) {
  const style = getComputedStyle(root);
  return mapped(value, (part) => {
    if (part instanceof Days) return Array.from(part, iso);
    if (ArrayBuffer.isView(part)) return Array.from(part, (number) => (Number.isFinite(number) ? number : null));
    if (!part.colour) return undefined;
    const hex = style.getPropertyValue(`--${part.colour}`).trim();
    return `rgba(${[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16))},${part.opacity})`;
  });
}

// What lies between two days, with a point on either side. Of many, each bucket keeps its lowest and highest.
function inView(trace, [from, to]) {
  const { x, y } = trace;
  if (!(x instanceof Days) || trace.mode !== "lines" || !x.length) return trace;
  const first = Math.max(x.findLastIndex((day) => day <= from), 0);
  const last = x.at(-1) < to ? x.length - 1 : x.findIndex((day) => day >= to);
  const size = Math.ceil((last - first + 1) / BUCKETS);
  const kept = new Set(x[0] > to ? [] : [first, last]);
  for (let start = first; start < last; start += size) {
    let [low, high] = [start, start];
    for (let i = start; i < Math.min(start + size, last); i++) {
      if (y[i] < y[low]) low = i;
      if (y[i] > y[high]) high = i;
    }
    kept.add(low).add(high);
  }
  const positions = [...kept].sort((a, b) => a - b);
  return { ...trace, x: Days.from(positions, (i) => x[i]), y: Float64Array.from(positions, (i) => y[i]) };
}

// Plotly's own marks on a log axis are bare digits.
function roundSteps(traces) {
  const values = traces.filter((trace) => !trace.yaxis).flatMap((trace) => [...trace.y]).filter((y) => y > 0 && y < Infinity);
  const [low, high] = [Math.min, Math.max].map((end) => Math.log10(values.reduce((a, b) => end(a, b), values[0])));
  if (!(high - low > 0.8)) return undefined;
  const multiples = high - low > 4 ? [1] : high - low > 2 ? [1, 3] : [1, 2, 5];
  const steps = [];
  for (let power = Math.floor(low); power <= high; power += Math.ceil((high - low) / 8)) {
    steps.push(...multiples.map((multiple) => Number(`${multiple}e${power}`)));
  }
  return steps;
}

function figureOf(name) {
  const view = picked(charts[name]);
  fillers[name]?.(view);
  const { xaxis, yaxis } = view.layout;
  if (xaxis.range instanceof Days) {
    xaxis.range = zooms[name] ?? xaxis.range;
    view.traces = view.traces.map((trace) => inView(trace, xaxis.range));
    if (xaxis.range[1] - xaxis.range[0] <= 2 * FEWEST_DAYS) Object.assign(xaxis, { dtick: 2 * DAY_MS, tickformat: "%-d %b" });
  }
  if (yaxis.type === "log") yaxis.tickvals ??= roundSteps(view.traces);
  if (view.zoom && matchMedia("(pointer: fine)").matches) [view.layout.dragmode, xaxis.fixedrange] = ["zoom", false];
  return forPlotly({ data: view.traces, layout: view.layout });
}

async function draw(name) {
  if (!globalThis.Plotly) return;
  const element = document.getElementById(name);
  const { data, layout } = figureOf(name);
  const size = { width: element.clientWidth || undefined, height: element.clientHeight || undefined };
  const config = { displayModeBar: false, showSendToCloud: false, showTips: false, showAxisDragHandles: false, doubleClick: false };
  await Plotly.react(element, data, { ...layout, ...size }, config);
  if (!charts[name].zoom) return;
  for (const event of ["plotly_relayout", "plotly_doubleclick"]) {
    element.removeAllListeners(event);
    element.on(event, (change) => zoom(name, change?.["xaxis.range[0]"], change?.["xaxis.range[1]"]));
  }
}

// To two dates, within those that the chart has, or without them back out.
function zoom(name, from, to) {
  zooms[name] = null;
  if (from && to) {
    const view = picked(charts[name]);
    fillers[name]?.(view);
    const ends = view.traces.flatMap(({ x }) => (x.length ? [x[0], x.at(-1)] : []));
    const [first, last] = [Math.min(...ends), Math.max(...ends)];
    const span = Math.max(dayOf(to) - dayOf(from), FEWEST_DAYS);
    const start = Math.max(Math.min(dayOf(from), last - span), first);
    zooms[name] = Days.of(start, Math.min(start + span, last));
  }
  for (const input of document.getElementsByName(charts[name].zoom)) {
    input.checked = !zooms[name] && +input.value === chosen[input.name];
  }
  return draw(name);
}

function savePicture(name) {
  const { data, layout } = figureOf(name);
  const text = [document.title, charts[name].title].map((words) => new Option(words).innerHTML).join("<br>");
  Object.assign(layout, { title: { text, x: 0.01 }, margin: { ...layout.margin, t: 110 } });
  return Plotly.downloadImage({ data, layout }, { format: "png", filename: name, width: 960, height: 560, scale: 2 });
}

async function loadPlotly() {
  const packed = document.getElementById("plotly-packed");
  if (!packed) return;
  const stream = new Response(bytesOf(packed.textContent)).body.pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.textContent = await new Response(stream).text();
  document.head.append(script);
}

async function startCharts() {
  const names = Object.keys(charts).filter((name) => document.getElementById(name));
  const drawAll = (within = root) => {
    for (const chart of within.querySelectorAll(".chart:not(details:not([open]) *)")) draw(chart.id);
  };
  document.addEventListener("input", ({ target }) => {
    for (const name of names.filter((name) => target.name in charts[name].chosen)) {
      const shown = () => String(picked(charts[name].layout).xaxis.range);
      const before = shown();
      chosen[target.name] = +target.value;
      (target.name === charts[name].zoom || shown() !== before ? zoom : draw)(name);
    }
  });
  await loadPlotly();
  root.classList.toggle("no-plotly", !globalThis.Plotly);
  document.addEventListener("click", ({ target }) => target.dataset.save && savePicture(target.dataset.save));
  document.addEventListener("toggle", ({ target }) => target.open && drawAll(target), true);
  let width = root.clientWidth;
  addEventListener("resize", () => {
    if (width !== root.clientWidth) drawAll();
    width = root.clientWidth;
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll());
  let unfolded = [];
  for (const [event, printing] of [["beforeprint", true], ["afterprint", false]]) {
    addEventListener(event, () => {
      root.classList.toggle("printing", printing);
      if (printing) unfolded = document.querySelectorAll("details.printed:not([open])");
      for (const details of unfolded) details.open = printing;
      drawAll();
    });
  }
  for (const name of names) {
    await draw(name);
    await new Promise((resume) => setTimeout(resume)); // lets the browser show it before the next
  }
}
