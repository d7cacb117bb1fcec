// Dates, prices and their axes.

const { days, closes, stops } = data;
const LAST = days.length - 1;
const LAST_STOP = stops.length - 1;
const DAY_MS = 86_400_000;
const YEAR_DAYS = 365.25;
const BUCKETS = 500;

// Plotly would read a number of milliseconds in the reader's time zone, and so shift the date.
const iso = (day) => new Date(day * DAY_MS).toISOString().slice(0, 19);
const dayOf = (text) => Date.parse(`${text.slice(0, 10)}T00:00Z`) / DAY_MS;
const dayInWords = (day) =>
  new Date(day * DAY_MS).toLocaleDateString("en-GB", { day: "numeric", month: "long", year: "numeric", timeZone: "UTC" });

const magnitude = (value) => Math.floor(Math.log10(Math.abs(value) || 1));
const priceDecimals = (value) => (value < 10 ? Math.min(4 - magnitude(value), 12) : 2);
const PRICE_FORMAT = `,.${priceDecimals(closes[LAST])}f`;

const chosen = (name) => document.querySelector(`input[name=${name}]:checked`)?.value;

// The last observation on or before the day, or the first of all.
function positionOf(day) {
  let [low, high] = [0, LAST];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (days[middle] <= day) low = middle;
    else high = middle - 1;
  }
  return low;
}

// Few enough positions to draw at once, keeping both ends and every bucket's lowest and highest value.
function thinned(first, last, values = closes) {
  const size = Math.ceil((last - first + 1) / BUCKETS);
  const kept = new Set([first, last]);
  for (let start = first; start <= last; start += size) {
    let [low, high] = [start, start];
    for (let i = start; i < Math.min(start + size, last + 1); i++) {
      if (values[i] < values[low]) low = i;
      if (values[i] > values[high]) high = i;
    }
    kept.add(low).add(high);
  }
  return [...kept].sort((a, b) => a - b);
}

const datesAt = (positions) => Array.from(positions, (i) => iso(days[i]));

function priceLine(first, last, style) {
  const positions = thinned(first, last);
  return line(datesAt(positions), positions.map((i) => closes[i]), "Close", { color: colour("ink"), width: 1.2, ...style }, {
    hoverinfo: "all",
    hovertemplate: `%{y:${PRICE_FORMAT}}`,
  });
}

const band = (x, low, high, fill) => [
  line(x, low, "", { width: 0 }),
  line(x, high, "", { width: 0 }, { fill: "tonexty", fillcolor: fill }),
];

const dateAxis = (from, to, options) =>
  axis({
    type: "date", range: [iso(from), iso(to)], showgrid: false, ticks: "outside", tickcolor: colour("rule"),
    hoverformat: "%-d %b %Y", automargin: true, ...options,
  });

// Fitted to the traces, which hold only what is in view: plotly's own range would not follow a zoom.
function priceAxis(traces, type, options) {
  const values = traces.flatMap((trace) => trace.y).filter((value) => value > 0);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const [low, high] = type === "log" ? [Math.log10(least), Math.log10(most)] : [least, most];
  const margin = Math.max(high - low, type === "log" ? 1e-3 : most * 1e-3) * 0.04;
  const ticks = type === "log" && most / least > 6 ? { tickvals: roundSteps(least, most) } : { nticks: 7 };
  return axis({ type, range: [low - margin, high + margin], tickformat: ",.8~r", automargin: true, ...ticks, ...options });
}

function roundSteps(least, most) {
  const multiples = most / least > 1e4 ? [1] : most / least > 100 ? [1, 3] : [1, 2, 5];
  const steps = [];
  for (let power = magnitude(least); power <= magnitude(most); power++) {
    steps.push(...multiples.map((multiple) => Number(`${multiple}e${power}`)));
  }
  return steps;
}
