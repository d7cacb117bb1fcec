// What every page with charts shares: the data, plotly itself, the house style, and when to redraw.

const root = document.documentElement;
const ARRAY_TYPES = { int32: Int32Array, float32: Float32Array, float64: Float64Array };

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const data = JSON.parse(document.getElementById("chart-data").textContent, (_, value) =>
  value?.base64 === undefined ? value : new ARRAY_TYPES[value.dtype](bytesOf(value.base64).buffer),
);

async function loadPlotly() {
  const packed = document.getElementById("plotly-packed");
  if (!packed) return;
  const unpacked = new Response(bytesOf(packed.textContent)).body.pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.textContent = await new Response(unpacked).text();
  document.head.append(script);
}

function colour(name, opacity = 1) {
  const hex = getComputedStyle(root).getPropertyValue(`--${name}`).trim();
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return `rgba(${red},${green},${blue},${opacity})`;
}

// Plotly reads some HTML in its labels.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const axis = (options) => ({ fixedrange: true, zeroline: false, gridcolor: colour("rule"), ticklabelstandoff: 4, ...options });

const line = (x, y, name, style, options) => ({
  x, y, name, mode: "lines", line: { width: 1.5, ...style }, hoverinfo: "skip", ...options,
});

function plot(id, traces, layout) {
  const element = document.getElementById(id);
  const font = { family: getComputedStyle(element).fontFamily, size: 12, color: colour("soft") };
  const house = {
    width: element.clientWidth,
    height: element.clientHeight,
    margin: { l: 52, r: 12, t: 10, b: 28 },
    font,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    dragmode: false, // so that a thumb scrolls the page
    hovermode: "x unified",
    hoverlabel: { bgcolor: colour("paper"), bordercolor: colour("rule"), font: { color: colour("ink") } },
  };
  const config = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: "reset" };
  return Plotly.react(element, traces, { ...house, ...layout }, config);
}

// `drawers` has a function for each chart's id. Charts that the page lacks are passed over.
async function startCharts(drawers) {
  await loadPlotly();
  const present = Object.entries(drawers).filter(([id]) => document.getElementById(id));
  const drawAll = () => present.forEach(([, draw]) => draw());
  let width = root.clientWidth;
  addEventListener("resize", () => {
    if (width !== root.clientWidth) drawAll();
    width = root.clientWidth;
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
  for (const [event, printing] of [["beforeprint", true], ["afterprint", false]]) {
    addEventListener(event, () => {
      root.classList.toggle("printing", printing);
      for (const details of document.querySelectorAll("details")) details.open = printing;
      drawAll();
    });
  }
  for (const [, draw] of present) {
    await draw();
    await new Promise((resume) => setTimeout(resume)); // lets the browser show it before the next
  }
}
