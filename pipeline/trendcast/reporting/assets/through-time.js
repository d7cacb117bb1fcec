// Rolling slopes, their map, and falls from the peak.

const MAP_LIMIT = 0.25; // a year's growth at which the colours saturate

const orNull = (values) => Array.from(values, (value) => (Number.isNaN(value) ? null : value));

function drawArea(id, x, y, name, tint, yaxis) {
  const trace = line(x, y, name, { color: colour(tint), width: 1.2 }, {
    fill: "tozeroy", fillcolor: colour(tint, 0.15), hoverinfo: "all", hovertemplate: "%{y:+.1%}",
  });
  return plot(id, [trace], {
    xaxis: dateAxis(days[0], days[LAST]),
    yaxis: axis({ tickformat: ",.2~%", zeroline: true, zerolinecolor: colour("soft"), automargin: true, ...yaxis }),
  });
}

function drawSlopes() {
  const growth = orNull(data.windows[chosen("slope-window")].rolling);
  // A few annualised weeks of a crash, or of a history's start, would flatten all the rest.
  const sorted = growth.filter((value) => value !== null).sort((a, b) => a - b);
  const trim = Math.floor(sorted.length / 100);
  const [low, high] = [Math.min(sorted[trim], 0), Math.max(sorted.at(-1 - trim), sorted.length && growth.at(-1), 0)];
  const margin = 0.15 * (high - low) || 0.01;
  return drawArea("slopes", datesAt(data.slopeDates), growth, "Growth a year", "blue", { range: [low - margin, high + margin] });
}

function drawMap() {
  const trace = {
    type: "heatmap", x: datesAt(data.mapDates), y: data.mapLabels, z: data.map.map(orNull),
    zmin: -MAP_LIMIT, zmax: MAP_LIMIT, hoverongaps: false,
    colorscale: [[0, colour("orange")], [0.5, colour("wash")], [1, colour("blue")]],
    colorbar: {
      orientation: "h", thickness: 8, len: 0.8, y: 1, yanchor: "bottom", outlinewidth: 0, tickangle: 0,
      tickvals: [-0.2, 0, 0.2], ticktext: ["−20% a year", "flat", "+20% a year"],
    },
    hovertemplate: "%{y} to %{x}<br>%{z:+.1%} a year<extra></extra>",
  };
  return plot("map", [trace], {
    hovermode: "closest",
    xaxis: dateAxis(days[0], days[LAST]),
    yaxis: axis({ type: "category", showgrid: false }),
  });
}

function drawFalls() {
  let peak = 0;
  const below = closes.map((close) => close / (peak = Math.max(peak, close)) - 1);
  const positions = thinned(0, LAST, below);
  return drawArea("falls", datesAt(positions), positions.map((i) => below[i]), "From the peak", "orange");
}
