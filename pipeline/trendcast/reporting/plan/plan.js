// Works out again what answer.py did, from the same paths, whenever a field changes.

const plan = unpacked("plan-data");
const { fee, goal } = plan.terms;
const LEVELS = [0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975];
const FEWEST_PERIODS = 2;
const WIDEST_RANGE = 100;
const fields = Object.fromEntries([...document.querySelectorAll(".fields input")].map((input) => [input.name, input]));
let { amount, monthly, years } = plan.terms;

const paidIn = (year) => amount + 12 * Math.max(monthly, 0) * year;
const balances = ({ growth, needed }) => Float64Array.from(growth, (value, i) => value * Math.max(amount + monthly * needed[i], 0));
const ofYear = (values, year) => values.subarray((year - 1) * plan.paths, year * plan.paths);
const forecast = (year) => ({ growth: ofYear(plan.growth, year), needed: ofYear(plan.needed, year) });

function quantiles(values, levels) {
  const sorted = values.slice().sort();
  return levels.map((level) => {
    const at = level * (sorted.length - 1);
    return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
  });
}

function withoutFee() {
  const needed = new Float64Array(plan.paths);
  for (let year = 1; year <= years; year++) {
    const [before, kept] = [year > 1 ? ofYear(plan.needed, year - 1) : [], (1 - fee) ** (year - 13 / 24)];
    ofYear(plan.needed, year).forEach((value, i) => (needed[i] += (value - (before[i] ?? 0)) * kept));
  }
  return { growth: Float64Array.from(forecast(years).growth, (value) => value / (1 - fee) ** years), needed };
}

function pastPaths() {
  const { closes, months } = plan;
  const starts = [...months.keys()].filter((start) => months[start + 12 * years] - months[start] === 12 * years);
  const kept = Array.from({ length: 12 * years + 1 }, (_, month) => (1 - fee) ** (month / 12));
  const net = (start, month) => (closes[start + month] / closes[start]) * kept[month];
  const needed = Float64Array.from(starts, (start) => kept.slice(1).reduce((sum, _, month) => sum + 1 / net(start, month), 0));
  return { starts, growth: starts.map((start) => net(start, 12 * years)), needed };
}

function outcomes(paths) {
  const final = balances(paths);
  const share = (test) => final.filter(test).length / final.length;
  const [low, middle, high] = quantiles(final, [0.1, 0.5, 0.9]);
  return {
    low, middle, high,
    p_below: share((value) => value < paidIn(years)),
    p_lasts: share((value) => value > 0),
    p_goal: share((value) => value >= goal),
    lasting: amount / quantiles(paths.needed, [0.9])[0],
  };
}

const counted = (number, noun) => `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

function answer() {
  const [figures, past] = [outcomes(forecast(years)), pastPaths()];
  let [periods, free] = [0, 0];
  for (const start of past.starts) if (start >= free) [periods, free] = [periods + 1, start + 12 * years];
  Object.assign(figures, {
    given_amount: amount,
    given_withdraw: -monthly,
    given_paid: paidIn(years),
    years: counted(years, "year"),
    fee_cost: quantiles(balances(withoutFee()), [0.5])[0] - figures.middle,
    periods: counted(periods, "separate period"),
    starts: counted(past.starts.length, "monthly start"),
  });
  if (periods) {
    const finals = balances(past);
    const order = [...finals.keys()].sort((a, b) => finals[a] - finals[b] || past.needed[b] - past.needed[a]);
    for (const [name, value] of Object.entries(outcomes(past))) figures[`past_${name}`] = value;
    for (const [name, at] of Object.entries({ worst: order[0], typical: order[order.length >> 1], best: order.at(-1) })) {
      const month = new Date(Date.UTC(1970, plan.months[past.starts[at]]));
      figures[name] = finals[at];
      figures[`${name}_start`] = month.toLocaleDateString("en-GB", { month: "long", year: "numeric", timeZone: "UTC" });
    }
    figures.past_middle = figures.typical;
  }
  const cases = [monthly < 0 ? "withdrawing" : "saving", periods ? "past" : "no-past", periods >= FEWEST_PERIODS ? "checked" : "unchecked"];
  return [figures, [...cases, figures.high > WIDEST_RANGE * figures.low ? "vague" : "clear"]];
}

function inWords(name, value) {
  if (typeof value !== "number") return value ?? "";
  if (name.startsWith("p_") && (value < 0.01 || value > 0.99)) return value < 0.01 ? "under 1%" : "over 99%";
  if (/^(past_)?p_/.test(name)) return `${(100 * value).toLocaleString("en-US", { maximumFractionDigits: 0, roundingMode: "halfEven" })}%`;
  const shown = name.startsWith("given_") ? value : +value.toPrecision(3);
  return (shown + 0).toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 }).replace(/\.00$/, "");
}

fillers.balance = ({ traces, layout }) => {
  const x = [...Array(years + 1).keys()];
  const byYear = x.map((year) => (year ? quantiles(balances(forecast(year)), LEVELS) : LEVELS.map(() => amount)));
  const lines = [...[0, 1, 2, 4, 5, 6, 3].map((level) => byYear.map((row) => row[level])), x.map(paidIn)];
  traces.forEach((trace, k) => Object.assign(trace, { x, y: lines[k] }));
  traces.at(-2).text = byYear.map((row) => row.map((value) => inWords("", value))).map((row) => `Middle ${row[3]}<br>8 in 10: ${row[1]} to ${row[5]}`);
  traces.at(-1).text = x.map((year) => `Paid in ${inWords("given_", paidIn(year))}`);
  // The luckiest few paths would flatten all the rest.
  layout.yaxis.range = [0, 1.1 * Math.max(...byYear.map((row) => row[5]), paidIn(years))];
  Object.assign(layout.xaxis, { range: [0, years], dtick: [1, 2, 5, 10].find((step) => years <= 8 * step) });
};

document.querySelector(".fields").addEventListener("input", ({ target }) => {
  const other = { monthly: fields.withdraw, withdraw: fields.monthly }[target.name];
  if (other && +target.value) other.value = 0;
  const isValid = Object.values(fields).every((input) => input.validity.valid) && +fields.years.value > 0;
  const fits = isValid && +fields.amount.value + +fields.monthly.value > 0;
  document.getElementById("unfit").hidden = fits;
  root.classList.toggle("unfit", !fits);
  if (!fits) return;
  [amount, monthly, years] = [+fields.amount.value, fields.monthly.value - fields.withdraw.value, +fields.years.value];
  const [figures, cases] = answer();
  for (const each of document.querySelectorAll("[data-figure]")) each.textContent = inWords(each.dataset.figure, figures[each.dataset.figure]);
  for (const each of document.querySelectorAll("[data-when]")) each.hidden = !each.dataset.when.split(" ").every((name) => !name || cases.includes(name));
  draw("balance");
});
