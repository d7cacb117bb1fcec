// The forecast's bands, for today or for a past month.

const MEDIAN = 3;
const FAN_BANDS = [[0, 6, 0.12], [1, 5, 0.2], [2, 4, 0.26]];
const STEPS_BETWEEN_KNOTS = 12;

const knotOf = (fan, stop) => ({ day: fan.day[stop], returns: Array.from(fan.quantiles.subarray(7 * stop, 7 * stop + 7)) });

// The same rounding as the tables: three digits, or more for a narrow range.
function about(value, low, high) {
  const decimals = Math.max(2 - magnitude(value), 1 - magnitude(Math.max(high - low || value, 1e-4 * value)));
  const digits = Math.min(Math.max(decimals, 0), 20);
  const rounded = Math.round(value * 10 ** decimals) / 10 ** decimals;
  return rounded.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

function pricesAt(knot, stop) {
  const prices = knot.returns.map((value) => closes[stops[stop]] * Math.exp(value));
  const round = (level) => about(prices[level], prices[1], prices[5]);
  return { prices, median: round(MEDIAN), range: `${round(1)} to ${round(5)}` };
}

// Between two of the model's horizons, the median moves with time and the widths with its square root.
function between(from, to, share) {
  const mix = (a, b) => a + (b - a) * share;
  const offset = (knot, level) => knot.returns[level] - knot.returns[MEDIAN];
  const returns = from.returns.map(
    (_, level) =>
      mix(from.returns[MEDIAN], to.returns[MEDIAN]) +
      Math.sign(level - MEDIAN) * Math.sqrt(mix(offset(from, level) ** 2, offset(to, level) ** 2)),
  );
  return { day: mix(from.day, to.day), returns };
}

function fanTraces(horizon, stop) {
  const end = knotOf(horizon, stop);
  if (Number.isNaN(end.returns[0])) return [];
  const usable = (knot) => knot.day <= end.day && !Number.isNaN(knot.returns[0]);
  const knots = data.horizons.map((each) => knotOf(each, stop)).filter(usable).sort((a, b) => a.day - b.day);
  const firstStep = [knotOf(data.firstStep, stop)].filter((knot) => usable(knot) && knot.day < knots[0].day);
  const path = [{ day: days[stops[stop]], returns: Array(7).fill(0) }];
  for (const knot of [...firstStep, ...knots]) {
    const from = path.at(-1);
    for (let step = 1; step <= STEPS_BETWEEN_KNOTS; step++) path.push(between(from, knot, (step / STEPS_BETWEEN_KNOTS) ** 2));
  }
  const x = path.map((point) => iso(point.day));
  const level = (k) => path.map((point) => closes[stops[stop]] * Math.exp(point.returns[k]));
  const stated = knots.map((knot) => pricesAt(knot, stop));
  return [
    ...FAN_BANDS.flatMap(([low, high, opacity]) => band(x, level(low), level(high), colour("blue", opacity))),
    line(x, level(MEDIAN), "Median", { color: colour("blue"), dash: "dash" }),
    {
      name: "Forecast", mode: "markers", marker: { color: colour("blue"), size: 6 }, cliponaxis: false,
      x: knots.map((knot) => iso(knot.day)),
      y: stated.map(({ prices }) => prices[MEDIAN]),
      text: stated.map(({ median, range }) => `Median ${median}<br>80% range ${range}`),
      hovertemplate: "%{text}<extra></extra>",
    },
  ];
}

function drawFan() {
  const horizon = data.horizons[chosen("fan-horizon")];
  const end = horizon.day[LAST_STOP];
  const first = Math.min(positionOf(days[LAST] - 2 * (end - days[LAST])), LAST - 6);
  const traces = [...fanTraces(horizon, LAST_STOP), priceLine(first, LAST)];
  const { prices } = pricesAt(knotOf(horizon, LAST_STOP), LAST_STOP);
  const type = prices[6] / prices[0] > 10 ? "log" : "linear";
  const labels = [1, MEDIAN, 5].map((level) => ({
    xref: "paper", x: 1, xanchor: "left", xshift: 3, showarrow: false, font: { color: colour("blue") },
    y: type === "log" ? Math.log10(prices[level]) : prices[level],
    text: about(prices[level], prices[1], prices[5]),
  }));
  return plot("fan", traces, {
    xaxis: dateAxis(days[first], end),
    yaxis: priceAxis(traces, type),
    annotations: labels,
    margin: { l: 52, r: 12 + 7 * labels[2].text.length, t: 10, b: 28 },
  });
}
