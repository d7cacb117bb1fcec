// The charts of a regression.

const titled = (text, options) => axis({ title: { text: asText(text) }, automargin: true, ...options });
const dots = (x, y) => ({
  x, y, mode: "markers", marker: { color: colour("blue", 0.6), size: 6 }, hovertemplate: "%{x:.6g}, %{y:.6g}<extra></extra>",
});
const across = data.feature ?? `predicted ${data.target}`;
const draw = (id, traces, xaxis, yaxis) => plot(id, traces, { hovermode: "closest", xaxis, yaxis });

function drawFit() {
  const ends = [Math.min(...data.x), Math.max(...data.x)];
  const fitted = line(ends, ends.map((x) => data.predicted[data.x.indexOf(x)]), "Fit", { color: colour("orange"), width: 2 });
  return draw("fit", [dots(data.x, data.actual), fitted], titled(across), titled(data.target));
}

function drawResiduals() {
  const residuals = data.actual.map((value, i) => value - data.predicted[i]);
  return draw("residuals", [dots(data.x, residuals)], titled(across), titled("residual", { zeroline: true, zerolinecolor: colour("orange") }));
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
  return plot(id, [...beneath, ...routes], { hovermode: "closest", showlegend: routes.length > 1, legend, xaxis, yaxis });
}

const drawLosses = () =>
  drawRoutes("losses", [], (route) => [route.steps, route.losses], titled("iteration"), titled("loss", { type: "log" }));

function drawContours() {
  const contours = {
    ...data.contours, type: "contour", showscale: false, showlegend: false, hoverinfo: "skip",
    contours: { coloring: "none" }, line: { color: colour("soft", 0.4) },
  };
  return drawRoutes("contours", [contours], (route) => route.path, titled("intercept, scaled"), titled("slope, scaled"));
}

startCharts({ fit: drawFit, residuals: drawResiduals, losses: drawLosses, contours: drawContours });
