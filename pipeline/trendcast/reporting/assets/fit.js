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

const route = (x, y) => ({ ...dots(x, y), mode: "lines+markers", line: { color: colour("blue"), width: 1.5 } });

const drawLosses = () => draw("losses", [route(data.steps, data.losses)], titled("iteration"), titled("loss", { type: "log" }));

function drawContours() {
  const { x, y, z, path } = data.contours;
  const contours = {
    type: "contour", x, y, z, showscale: false, hoverinfo: "skip",
    contours: { coloring: "none" }, line: { color: colour("orange", 0.6) },
  };
  return draw("contours", [contours, route(...path)], titled("intercept, scaled"), titled("slope, scaled"));
}

startCharts({ fit: drawFit, residuals: drawResiduals, losses: drawLosses, contours: drawContours });
