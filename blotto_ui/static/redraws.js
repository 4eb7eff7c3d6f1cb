// Streamlit replaces a chart whose figure has changed, and the new one is blank until Plotly has
// drawn it. The old drawing stands in until then, so that a running chart does not blink.
const LONGEST_AFTERIMAGE_MS = 2000;

const keyOf = (node) => node.className?.match?.(/st-key-\S+/)?.[0];

function leaveAfterimage(old, fresh) {
  const layers = old.querySelectorAll("svg.main-svg");
  if (!layers.length || fresh.querySelector("svg.main-svg")) return;
  const afterimage = Object.assign(document.createElement("div"), { className: "afterimage", ariaHidden: true });
  afterimage.append(...layers);
  fresh.append(afterimage);
  const fade = () => (afterimage.remove(), watcher.disconnect());
  const watcher = new MutationObserver(() => fresh.querySelector(".js-plotly-plot svg") && fade());
  watcher.observe(fresh, { childList: true, subtree: true });
  setTimeout(fade, LONGEST_AFTERIMAGE_MS);
}

function bridgeRedraws() {
  const isChart = (node) => node.firstElementChild && node.matches(".stElementContainer:has(.stPlotlyChart)");
  new MutationObserver((records) => {
    const charts = (nodes) => records.flatMap((record) => [...record[nodes]]).filter(isChart);
    const replaced = new Map(charts("removedNodes").map((old) => [keyOf(old), old]));
    for (const fresh of charts("addedNodes")) {
      if (replaced.has(keyOf(fresh))) leaveAfterimage(replaced.get(keyOf(fresh)), fresh);
    }
  }).observe(document.body, { childList: true, subtree: true });
}
