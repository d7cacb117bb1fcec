// Rebases the picked series over the weeks that they share, and tabulates the same period.

const STYLES = [["blue", "solid"], ["orange", "solid"], ["ink", "solid"], ["blue", "dot"], ["orange", "dot"], ["ink", "dot"]];
const AT_FIRST = 3;
const FEWEST_RETURNS = 20;
const WEEKS_PER_YEAR = 365.25 / 7;

const all = charts.rebased.data.series;
const byPage = (pages) => pages.flatMap((page) => all.filter((series) => series.page === page));
const remembered = byPage(history.state?.compared ?? []);
let shown = remembered.length ? remembered : [...all].sort((a, b) => a.stale - b.stale).slice(0, AT_FIRST);

const element = (id) => document.getElementById(id);
const letter = (i) => String.fromCharCode(65 + i);
const logAt = (series, week) => series.logs[series.logs.length - 1 - series.lastWeek + week];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const centred = (values, mean = sum(values) / values.length) => values.map((value) => value - mean);
const product = (a, b) => sum(a.map((value, i) => value * b[i]));
const steps = (logs) => centred(logs.slice(1).map((log, i) => log - logs[i]));
const number = (value, style) => (Number.isFinite(value) ? value.toLocaleString("en", style).replace("-", "−") : "–");
const percent = (value, signDisplay) => number(value, { style: "percent", minimumFractionDigits: +(value < 1), signDisplay });
const inWords = (day) => new Date(day * DAY_MS).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });

function make(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// From the last week at or before the period's start, where there is one.
function sharedWeeks(years) {
  const last = Math.min(...shown.map((series) => series.lastWeek));
  const first = Math.max(...shown.map((series) => series.lastWeek - series.logs.length + 1));
  const weeks = Array.from({ length: Math.max(last - first + 1, 0) }, (_, i) => first + i)
    .filter((week) => shown.every((series) => Number.isFinite(logAt(series, week))));
  const start = weeks.findLastIndex((week) => week <= weeks.at(-1) - Math.round(years * WEEKS_PER_YEAR));
  return { weeks: weeks.slice(Math.max(start, 0)), isShort: start < 0 };
}

function figures(logs, years) {
  let [peak, worst] = [-Infinity, 0];
  for (const log of logs) [peak, worst] = [Math.max(peak, log), Math.max(worst, peak - log)];
  const [total, moves] = [logs.at(-1) - logs[0], steps(logs)];
  const variance = ((product(moves, moves) / (moves.length - 1)) * moves.length) / years;
  return [
    percent(Math.expm1(total), "exceptZero"),
    percent(years > 0.99 ? Math.expm1(total / years) : NaN, "exceptZero"),
    percent(moves.length >= FEWEST_RETURNS ? Math.sqrt(variance) : NaN),
    percent(moves.length ? -Math.expm1(-worst) : NaN),
  ];
}

function correlation(a, b) {
  const value = a.length < FEWEST_RETURNS ? NaN : product(a, b) / Math.sqrt(product(a, a) * product(b, b));
  return number(value, { minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: "negative" });
}

function tabulate(logs, years) {
  const row = (head, cells) => make("tr", [make("th", head, { scope: "row" }), ...cells.map((text) => make("td", [text]))]);
  element("compared").tBodies[0].replaceChildren(...shown.map((series, i) => {
    const [tint, dash] = STYLES[i];
    const stroke = make("i", [], { style: `border-top: 3px ${dash === "dot" ? "dotted" : dash} var(--${tint})` });
    const onclick = () => show(shown.filter((other) => other !== series));
    const remove = make("button", ["×"], { ariaLabel: `Remove ${series.label}`, onclick, disabled: shown.length < 2 });
    const basis = make("small", [series.basis.filter(Boolean).join(", ")]);
    return row([stroke, make("b", [letter(i)]), series.label, remove, basis], figures(logs[i], years));
  }));
  const moves = logs.map(steps);
  const head = ["Series", ...shown.map((_, i) => letter(i))].map((text) => make("th", [text], { scope: "col" }));
  const rows = shown.map((series, i) => row([make("b", [letter(i)]), series.label], moves.map((other) => correlation(moves[i], other))));
  element("correlations").replaceChildren(make("thead", [make("tr", head)]), make("tbody", rows));
}

function warn() {
  const differ = ["currency", "dividends", "inflation"].filter((_, k) => shown.some(({ basis }) => basis[k] !== shown[0].basis[k]));
  element("unlike").hidden = !differ.length;
  const verb = shown.some(({ basis }) => basis.join().includes("unknown")) ? "may differ" : "differ";
  element("unlike").textContent = `These series ${verb} as to ${new Intl.ListFormat("en-GB").format(differ)}, so compare them with care. The table below says how.`;
}

fillers.rebased = (view) => {
  const { weeks, isShort } = sharedWeeks(view.data.years);
  const lastDay = Math.max(...shown.map((series) => series.lastDay));
  const x = Days.from(weeks, (week) => Math.min(7 * week + 1, lastDay)); // Fridays
  const logs = shown.map((series) => weeks.map((week) => logAt(series, week)));
  view.layout.xaxis.range = Days.of(x[0] ?? lastDay, x.at(-1) ?? lastDay);
  view.traces = shown.map((series, i) => ({
    x,
    y: Float64Array.from(logs[i], (log) => 100 * Math.exp(log - logs[i][0])),
    mode: "lines",
    name: new Option(`${letter(i)}: ${series.label.length > 26 ? `${series.label.slice(0, 25)}…` : series.label}`).innerHTML,
    line: { color: { colour: STYLES[i][0], opacity: 1 }, dash: STYLES[i][1], width: 1.6 },
    hovertemplate: "%{fullData.name}<br>Week of %{x|%-d %b %Y}: %{y:,.1f}<extra></extra>",
  }));
  view.layout.legend.traceorder = "normal";
  element("period").textContent = weeks.length < 2
    ? "These series have no period in common. Remove one."
    : `What 100 became, from the week of ${inWords(x[0])} to that of ${inWords(x.at(-1))}.${isShort ? " They share no more than that." : ""}`;
  tabulate(logs, (weeks.at(-1) - weeks[0]) / WEEKS_PER_YEAR);
  warn();
};

function offer() {
  const isFull = shown.length >= STYLES.length;
  const others = all.filter((series) => !shown.includes(series)).map((series) => new Option(series.label, series.page));
  element("add").replaceChildren(new Option(isFull ? "Remove one first" : others.length ? "Choose…" : "All are shown", ""), ...others);
  element("add").disabled = isFull || !others.length;
}

function show(series) {
  shown = series;
  history.replaceState({ ...history.state, compared: shown.map(({ page }) => page) }, "");
  offer();
  draw("rebased");
}

element("add").addEventListener("change", ({ target }) => show([...shown, ...byPage([target.value])]));
offer();
fillers.rebased(picked(charts.rebased)); // the tables need no plotly
