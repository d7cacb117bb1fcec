// The trend and the forecast as they were known at the end of a past month.

const priceInWords = (value) =>
  value.toLocaleString("en-US", { minimumFractionDigits: priceDecimals(value), maximumFractionDigits: priceDecimals(value) });

function replayText(window, horizon, stop) {
  const growth = window.growth[stop];
  const points = Math.abs(window.slope[stop]);
  const pace = data.logTrend ? `${Math.abs(100 * growth).toFixed(1)}%` : `${about(points, 0, points)} points`;
  const sentences = [`On ${dayInWords(days[stops[stop]])} the close was ${priceInWords(closes[stops[stop]])}.`];
  if (Number.isNaN(growth)) sentences.push("The history was still shorter than this window.");
  else sentences.push(`The trend was ${growth < 0 ? "falling" : "rising"} ${pace} a year.`);
  if (!horizon || Number.isNaN(knotOf(horizon, stop).returns[0])) {
    return [...sentences, "There was too little history for this forecast."].join(" ");
  }
  const { prices, range } = pricesAt(knotOf(horizon, stop), stop);
  const actual = closes[horizon.target[stop]];
  const onEdge = [1, 5].some((level) => Math.abs(actual / prices[level] - 1) < 0.005); // within the range's rounding
  const verdict = (onEdge ? "just " : "") + (actual < prices[1] ? "below" : actual > prices[5] ? "above" : "inside");
  sentences.push(`The 80% range for ${horizon.label} ahead was ${range}.`);
  sentences.push(actual ? `The outcome was ${priceInWords(actual)}, ${verdict} the range.` : "The outcome is not known yet.");
  return sentences.join(" ");
}

function drawReplay() {
  const slider = document.querySelector("input[name=replay-month]");
  const [stop, window, horizon] = [+slider.value, data.windows[chosen("replay-window")], data.horizons[chosen("replay-horizon")]];
  const origin = stops[stop];
  const end = horizon ? horizon.day[stop] : days[LAST];
  const first = Math.min(window.first[stop], positionOf(2 * days[origin] - end));
  const traces = [
    ...(horizon ? fanTraces(horizon, stop) : []),
    priceLine(first, origin),
    priceLine(origin, positionOf(end), { dash: "dot" }),
    ...(Number.isNaN(window.growth[stop]) ? [] : [trendLine(window, stop, thinned(window.first[stop], origin))]),
  ];
  slider.setAttribute("aria-valuetext", dayInWords(days[origin]));
  document.getElementById("replay-text").textContent = replayText(window, horizon, stop);
  return plot("replay-chart", traces, { xaxis: dateAxis(days[first], end), yaxis: priceAxis(traces, "log") });
}
