// The track record's chart, and the wiring of the report's controls.

const OLD_AFTER_DAYS = 7; // beyond two of the series' own gaps

function drawCoverage() {
  const x = data.coverage.map((horizon) => horizon.label);
  const bands = [[50, "circle"], [80, "square"], [95, "diamond"]];
  const traces = bands.map(([promise, symbol], k) => {
    const held = data.coverage.map((horizon) => horizon.held[promise]);
    return {
      mode: "markers", marker: { symbol, size: 9, color: colour("blue") },
      x: x.map((_, i) => i + (k - 1) * 0.12),
      y: held.map(({ value }) => value),
      error_y: {
        array: held.map(({ value, high }) => high - value), arrayminus: held.map(({ value, low }) => value - low),
        symmetric: false, color: colour("blue", 0.6), thickness: 1.5, width: 0,
      },
      hovertemplate: `The ${promise}% band held %{y:.0%}<extra></extra>`,
    };
  });
  return plot("coverage", traces, {
    hovermode: "closest",
    xaxis: axis({ tickvals: x.map((_, i) => i), ticktext: x, range: [-0.5, x.length - 0.5], showgrid: false, automargin: true }),
    yaxis: axis({
      tickvals: [0, ...bands.map(([promise]) => promise / 100)],
      ticktext: ["0%", ...bands.map(([promise]) => `${promise}% promised`)],
      gridcolor: colour("soft"), griddash: "dot", automargin: true,
    }),
  });
}

const aged = document.getElementById("aged");
if (aged) aged.hidden = Date.now() / DAY_MS - days[LAST] < OLD_AFTER_DAYS + 2 * (days[LAST] - days[LAST - 1]);

const redrawers = { fan: drawFan, trend: drawTrend, slope: drawSlopes, replay: drawReplay };
document.addEventListener("input", ({ target: { name } }) => {
  if (name === "trend-window" || name === "trend-range") zoomed = null;
  if (globalThis.Plotly) redrawers[name.split("-")[0]]();
});

startCharts({
  fan: drawFan, trend: drawTrend, slopes: drawSlopes, map: drawMap, falls: drawFalls,
  "replay-chart": drawReplay, coverage: drawCoverage,
});
