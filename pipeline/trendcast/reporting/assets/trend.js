// The price with one window's line and channel, and its distance from the line beneath.

let zoomed = null; // the days that the reader dragged across

function lineAt(window, stop, position, sigmas = 0) {
  const years = (days[position] - days[window.first[stop]]) / YEAR_DAYS;
  const y = window.intercept[stop] + window.slope[stop] * years + sigmas * window.sigma[stop];
  return data.logTrend ? Math.exp(y) : y > 0 ? y : null;
}

function trendLine(window, stop, positions) {
  const y = positions.map((i) => lineAt(window, stop, i));
  return line(datesAt(positions), y, "Trend", { color: colour("orange"), width: 2 }, {
    hoverinfo: "all",
    hovertemplate: `%{y:${PRICE_FORMAT}}`,
  });
}

function shownDays(window) {
  const range = chosen("trend-range");
  if (zoomed) return zoomed;
  if (range === "window") return [days[window.first[LAST_STOP]], days[LAST]];
  return [range === "all" ? days[0] : days[LAST] - range * YEAR_DAYS, days[LAST]];
}

async function drawTrend() {
  const window = data.windows[chosen("trend-window")];
  const [from, to] = shownDays(window);
  const [first, last] = [positionOf(from), Math.min(positionOf(to) + 1, LAST)];
  const start = Math.max(first, window.first[LAST_STOP]);
  const fitted = start <= last ? thinned(start, last) : [];
  const sparse = fitted.filter((_, k) => k % Math.ceil(fitted.length / 80) === 0 || k === fitted.length - 1);
  const edge = (sigmas) => sparse.map((i) => lineAt(window, LAST_STOP, i, sigmas) ?? 0);
  const trend = trendLine(window, LAST_STOP, fitted);
  const above = [
    ...[2, 1].flatMap((sigmas) => band(datesAt(sparse), edge(-sigmas), edge(sigmas), colour("orange", 0.11))),
    priceLine(first, last),
    trend,
  ];
  const distances = fitted.map((i, k) => (trend.y[k] ? closes[i] / trend.y[k] - 1 : null));
  const beneath = line(trend.x, distances, "Distance", { color: colour("soft"), width: 1 }, {
    yaxis: "y2", fill: "tozeroy", fillcolor: colour("soft", 0.2), hoverinfo: "all", hovertemplate: "%{y:+.1%}",
  });
  const hasMouse = matchMedia("(pointer: fine)").matches;
  const chart = await plot("trend", [...above, beneath], {
    dragmode: hasMouse && "zoom",
    xaxis: dateAxis(from, to, { fixedrange: !hasMouse, anchor: "y2" }),
    yaxis: priceAxis(above, chosen("trend-axis"), { domain: [0.3, 1] }),
    yaxis2: axis({ domain: [0, 0.21], tickformat: ",.2~%", nticks: 4, zeroline: true, zerolinecolor: colour("orange") }),
    annotations: [
      { text: "Distance from the line", xref: "paper", yref: "paper", x: 0, y: 0.21, yanchor: "bottom", showarrow: false },
    ],
  });
  chart.removeAllListeners("plotly_relayout");
  chart.on("plotly_relayout", (change) => {
    const ends = [change["xaxis.range[0]"], change["xaxis.range[1]"]];
    zoomed = ends[0] && ends[1] ? [dayOf(ends[0]), dayOf(ends[1]) + 1] : null;
    drawTrend();
  });
}
