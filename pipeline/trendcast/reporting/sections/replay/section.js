// Fills the replay's traces, and its words, with the chosen month.

const [slider, monthField, yearField, words] = ["stop", "month", "year", "text"].map((id) => document.getElementById(`replay-${id}`));
const { x: days, y: closes } = charts.replay.traces[3];
const { stops, log, adjusted, quoted } = charts.replay.data;
const CURVE_POINTS = 40;

const dated = (day, parts) => new Date(day * DAY_MS).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });
const inWords = (day) => dated(day, { dateStyle: "long" });
const months = Array.from(stops, (stop) => iso(days[stop]).slice(0, 7));

function number(value, digits) {
  const notation = value < 1e-9 || value >= 1e15 ? "scientific" : "standard";
  return value.toLocaleString("en-US", { notation, maximumSignificantDigits: digits });
}

function rangeInWords(label, low, high, day, outcome) {
  if (Number.isNaN(low)) return "There was no forecast for that far ahead.";
  const digits = Math.min(Math.max(Math.ceil(Math.log10(high / (high - low))) + 2, 3), 6);
  const range = `The 80% range for ${label} ahead was ${number(low, digits)} to ${number(high, digits)}.`;
  if (!outcome) return `${range} The outcome is not known.`;
  const onEdge = [low, high].some((edge) => Math.abs(outcome / edge - 1) < 5 * 10 ** -digits); // within the rounding
  const verdict = (onEdge ? "just " : "") + (outcome < low ? "below" : outcome > high ? "above" : "inside");
  return `${range} On ${inWords(day)} the close was ${number(outcome, 6)}, ${verdict} the range.`;
}

fillers.replay = ({ traces: [range, trend, later, known, mark], layout, data: { window, horizon } }) => {
  const stop = +slider.value;
  const [origin, start, end, growth] = [stops[stop], window.start[stop], horizon.day[stop], window.growth[stop]];
  const [low, high] = [horizon.low, horizon.high].map((edge) => closes[origin] * Math.exp(edge[stop]));
  const outcome = closes[horizon.outcome[stop]];
  Object.assign(known, { x: days.subarray(0, origin + 1), y: closes.subarray(0, origin + 1) });
  Object.assign(later, { x: days.subarray(origin), y: closes.subarray(origin) });
  Object.assign(range, { x: [iso(end), iso(end)], y: Float64Array.of(low, high) });
  if (outcome) Object.assign(mark, { x: Days.of(end), y: [outcome] });
  if (!Number.isNaN(growth)) {
    trend.x = Days.from({ length: CURVE_POINTS + 1 }, (_, k) => start + ((days[origin] - start) * k) / CURVE_POINTS);
    trend.y = Float64Array.from(trend.x, (day) => window.intercept[stop] + (window.slope[stop] * (day - start)) / 365.25);
    if (log) trend.y = trend.y.map(Math.exp);
  }
  const from = Math.max(Math.min(start, 2 * days[origin] - end), days[0]);
  layout.xaxis.range = Days.of(from, Math.ceil(end + (end - from) / 40));

  const pace = log ? `${Math.abs(100 * growth).toFixed(1)}%` : `${number(Math.abs(window.slope[stop]), 3)} points`;
  const basis = (adjusted ? ", adjusted like all figures here" : "") + (quoted ? ` (the source has ${number(quoted[stop], 6)})` : "");
  words.textContent = [
    `On ${inWords(days[origin])} the close was ${number(closes[origin], 6)}${basis}.`,
    Number.isNaN(growth) ? "The history was too short for this line." : `The trend was ${growth < 0 ? "falling" : "rising"} ${pace} a year.`,
    rangeInWords(horizon.label, low, high, end, outcome),
  ].join(" ");
  [yearField.value, monthField.value] = months[stop].split("-");
  slider.setAttribute("aria-valuetext", inWords(days[origin]));
};

function goTo(stop) {
  slider.value = stop;
  draw("replay");
}

for (let k = 0; k < 12; k++) monthField.add(new Option(dated(31 * k, { month: "long" }), iso(31 * k).slice(5, 7)));
for (const year of new Set(months.map((month) => month.slice(0, 4)))) yearField.add(new Option(year));
for (const field of [monthField, yearField]) {
  field.addEventListener("input", () => goTo(months.findLastIndex((month) => month <= `${yearField.value}-${monthField.value}`)));
}
for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => goTo(+slider.value + +button.dataset.step));
}
slider.addEventListener("input", () => draw("replay"));
