// Libraries and data lie in the page gzipped, and are unpacked when first needed.
function unpack(element, type = "application/json") {
  const bytes = Uint8Array.from(atob(element.textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

async function library(id) {
  const code = await unpack(document.getElementById(id), "text/javascript").blob();
  return import(URL.createObjectURL(code));
}

function escaped(text) {
  return String(text).replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
}

function whenSeen(element, action) {
  const observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) {
      observer.disconnect();
      action();
    }
  });
  observer.observe(element);
}

function cell(value, purpose) {
  if (value === null) return "";
  if (typeof value !== "number") {
    // DataTables parses what it filters on as HTML too, so text is escaped for every purpose.
    const text = escaped(value);
    return purpose === "display" ? `<span title="${text}">${text}</span>` : text;
  }
  if (purpose !== "display" || Number.isInteger(value)) return value;
  return Math.abs(value) >= 100 ? value.toFixed(1) : value.toPrecision(3);
}

let tableLibrary;
async function showTable(details) {
  const { jQuery } = await (tableLibrary ??= library("table-library"));
  const { columns, data } = await unpack(details.querySelector("script")).json();
  jQuery(details.querySelector("table")).DataTable({
    data,
    columns: columns.map((title) => ({ title, render: cell })),
    order: [],
    deferRender: true,
    language: { search: "Filter:" },
  });
}

const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"];

function drawWord(scores, word) {
  const charts = document.getElementById("charts");
  const rows = scores.word.flatMap((other, row) => (other === word ? [row] : []));
  const status = rows.length ? "" : "No target word or trait in the models is spelled so.";
  document.getElementById("word-status").textContent = status;
  if (!rows.length) return;
  for (const chart of charts.children) Plotly.purge(chart);
  charts.replaceChildren();
  const sources = [...new Set(scores.source)].sort();
  for (const own of Map.groupBy(rows, (r) => scores.score[r] + scores.comparison[r]).values()) {
    const [first, second] = scores.pairs[scores.comparison[own[0]]].map(escaped);
    const traces = [...Map.groupBy(own, (r) => scores.source[r])].map(([source, points]) => ({
      name: escaped(source),
      x: points.map((r) => scores.start[r]),
      y: points.map((r) => scores.value[r]),
      mode: "lines+markers",
      marker: { color: COLOURS[sources.indexOf(source) % COLOURS.length], symbol: sources.indexOf(source) % 10 },
    }));
    const layout = {
      title: { text: `${escaped(word)}: ${first} against ${second}` },
      xaxis: { title: { text: "Start of the period" }, tickvals: [...new Set(traces.flatMap((t) => t.x))], tickformat: ".2~f" },
      yaxis: { title: { text: `${scores.score[own[0]]} (positive: toward ${first})` }, rangemode: "tozero" },
      showlegend: true,
      height: 360,
      margin: { t: 50 },
    };
    const chart = charts.appendChild(document.createElement("div"));
    Plotly.newPlot(chart, traces, layout, { displayModeBar: false, responsive: true });
  }
}

async function showExplorer() {
  const scores = await unpack(document.getElementById("word-scores")).json();
  await library("plot-library");
  const input = document.getElementById("word");
  const words = [...new Set(scores.word)];
  const update = () => {
    const typed = input.value.trim().toLowerCase();
    const offers = words.filter((word) => word.startsWith(typed)).slice(0, 50);
    document.getElementById("words").replaceChildren(...offers.map((word) => new Option(word)));
    drawWord(scores, typed);
  };
  input.value ||= scores.first;
  input.addEventListener("input", update);
  update();
}

for (const image of document.querySelectorAll("img[data-same-as]")) {
  image.src = document.getElementById(image.dataset.sameAs).src;
}
for (const details of document.querySelectorAll("details.table")) {
  whenSeen(details.querySelector(".scroll"), () => showTable(details));
}
const explorer = document.getElementById("explorer");
if (explorer) whenSeen(explorer, showExplorer);
