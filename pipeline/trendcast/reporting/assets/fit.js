// The charts of a regression.

const titled = (text, options) => axis({ title: { text: asText(text) }, automargin: true, ...options });
const columnAxis = (column) => titled(column.title, { type: column.dated ? "date" : "linear", hoverformat: column.dated ? "" : ".6~g" });
// Plotly would read a number on a date axis in the reader's time zone.
const stamp = (days) => new Date(Math.round(days * 86400) * 1000).toISOString().slice(0, -1);
const valuesOf = (column, values) => Array.from(values, (value) => (column.dated ? stamp(value) : value));
const dots = (x, y) => ({
  x, y, mode: "markers", marker: { color: colour("blue", 0.6), size: 6 }, hovertemplate: "%{x}, %{y}<extra></extra>",
});
const draw = (id, traces, xaxis, yaxis, layout) => plot(id, traces, { hovermode: "closest", xaxis, yaxis, ...layout });
const across = valuesOf(data.across, data.x);

function drawFit() {
  const ends = [Math.min(...data.x), Math.max(...data.x)].map((x) => data.x.indexOf(x));
  const heights = valuesOf(data.target, ends.map((row) => data.predicted[row]));
  const fitted = line(ends.map((row) => across[row]), heights, "Fit", { color: colour("orange"), width: 2 });
  return draw("fit", [dots(across, valuesOf(data.target, data.actual)), fitted], columnAxis(data.across), columnAxis(data.target));
}

function drawResiduals() {
  const residuals = data.actual.map((value, row) => value - data.predicted[row]);
  const yaxis = titled(data.target.dated ? "residual, in days" : "residual", { zeroline: true, zerolinecolor: colour("orange") });
  return draw("residuals", [dots(across, residuals)], columnAxis(data.across), yaxis);
}

const ROUTE_STYLES = [["blue", "circle"], ["ink", "x"], ["orange", "diamond"], ["soft", "square"]];

function drawRoutes(id, beneath, coordinates, xaxis, yaxis) {
  const routes = data.routes.map((route, k) => {
    const [tint, symbol] = ROUTE_STYLES[k];
    return {
      ...dots(...coordinates(route)), name: route.solver, mode: "lines+markers",
      marker: { color: colour(tint), symbol, size: 5 }, line: { color: colour(tint, 0.6), width: 1 },
    };
  });
  const legend = { orientation: "h", y: 1, yanchor: "bottom" };
  return draw(id, [...beneath, ...routes], xaxis, yaxis, { showlegend: routes.length > 1, legend });
}

const drawLosses = () =>
  drawRoutes("losses", [], (route) => [route.steps, route.losses], titled("iteration"), titled("loss", { type: "log" }));

function drawContours() {
  const { minimum, ranges, rings } = data.contours;
  const beneath = [
    ...rings.map((ring) => line(...ring, "Contour", { color: colour("soft", 0.4), width: 1 }, { showlegend: false })),
    { ...dots(...minimum), name: "Minimum", showlegend: false, marker: { color: colour("ink"), symbol: "circle-open", size: 14 } },
  ];
  const [xaxis, yaxis] = ["intercept", "slope"].map((term, k) => titled(`${term}, scaled`, { range: [...ranges[k]], showgrid: false }));
  return drawRoutes("contours", beneath, (route) => route.path, xaxis, yaxis);
}

startCharts({ fit: drawFit, residuals: drawResiduals, losses: drawLosses, contours: drawContours });
