// The page's side of the site. It keeps the student's fields, sends their events to Python, and
// shows the HTML that comes back. It knows no rule of the game.
"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const [settings, lessons] = ["settings", "lesson-data"].map((id) => JSON.parse(byId(id).textContent));
const VIEWS = all("nav a").map((link) => link.hash.slice(1));
const SLOW_MILLISECONDS = 600;

// Kept across a refresh: each field, each panel as last drawn, and events not yet answered.
const kept = { fields: {}, panels: {}, events: {} };
let events = [];
let view, database;
// A field that is being typed in, which a reply must not write over.
let draft = null;

// Storage. Sites on one host share it, so it is named for this one's folder.
const storageName = `blotto-lab ${new URL(".", location).pathname}`;
const otherTabs = new BroadcastChannel(storageName);
const settled = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function restore() {
  const opening = indexedDB.open(storageName);
  opening.onupgradeneeded = () => Object.keys(kept).forEach((name) => opening.result.createObjectStore(name));
  const opened = await settled(opening);
  opened.onversionchange = () => location.reload();
  const stored = {};
  for (const name of Object.keys(kept)) {
    const store = opened.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(settled));
    stored[name] = Object.fromEntries(keys.map((key, n) => [key, values[n]]));
  }
  // What was done in the last moments comes on top.
  const typed = kept.fields;
  Object.assign(kept, stored);
  database = opened;
  Object.entries(typed).forEach(([name, value]) => keep("fields", name, value));
}

function keep(store, key, value) {
  if (kept[store][key] === value) return;
  kept[store][key] = value;
  if (store === "fields") otherTabs.postMessage([key, value]);
  if (!database) return;
  const transaction = database.transaction(store, "readwrite");
  transaction.onabort = () => (byId("no-storage").hidden = false);
  transaction.objectStore(store).put(value, key);
  transaction.commit();
}

otherTabs.onmessage = ({ data: [key, value] }) => {
  kept.fields[key] = value;
  fillFields();
};

// Showing.
function fillFields() {
  for (const control of all("input[name]:not([type=file]), textarea[name], [name=example]")) {
    const value = kept.fields[control.name] ?? settings.fields[control.name];
    if (value === undefined || control.name === draft) continue;
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.value !== value) control.value = value;
  }
}

let plotly;
async function plotCharts() {
  const isDue = (chart) => chart.offsetParent && chart.plotted !== chart.dataset.chart;
  if (!all(".chart").some(isDue)) return;
  await (plotly ??= new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src: "plotly.js", onload }));
  }));
  for (const chart of all(".chart").filter(isDue)) {
    const isNew = !chart.plotted;
    const { data, layout } = JSON.parse((chart.plotted = chart.dataset.chart));
    const font = { size: 14, family: "system-ui, sans-serif" };
    Plotly.react(chart, data, { ...layout, font }, { displayModeBar: false, responsive: true });
    if (isNew && chart.dataset.event) chart.on("plotly_click", ({ points: [{ x, y }] }) => send(chart.dataset.event, [y, x]));
  }
}

function showPanel(id, html) {
  const panel = byId(id);
  if (!panel || panel.shown === html) return;
  const [old] = all(".chart", panel);
  const focused = panel.contains(document.activeElement) && document.activeElement;
  panel.innerHTML = panel.shown = html;
  // Plotly changes a chart far sooner than it makes one. A slide's may have another size.
  const [fresh] = all(".chart", panel);
  if (old && fresh && id !== "slide") {
    old.dataset.chart = fresh.dataset.chart;
    fresh.replaceWith(old);
  } else if (old?.plotted) Plotly.purge(old);
  if (focused) all("[name]", panel).find((each) => each.name === focused.name)?.focus();
}

// #lessons/2/3 is the second lesson's third slide.
function slideInAddress() {
  const within = (text, count) => Math.min(Math.max(parseInt(text) || 1, 1), count);
  const [, lessonText, slideText] = location.hash.split("/");
  const lesson = within(lessonText, lessons.length);
  return [lesson, within(slideText, lessons[lesson - 1].slides.length)];
}

function showSlide() {
  const [lesson, slide] = slideInAddress();
  const { slides } = lessons[lesson - 1];
  byId("lesson").value = lesson;
  byId("slide-number").textContent = `${slide} of ${slides.length}`;
  byId("sentence").textContent = slides[slide - 1][0];
  showPanel("slide", slides[slide - 1][1]);
}

function showView() {
  const named = location.hash.slice(1).split("/")[0];
  view = document.body.dataset.view = VIEWS.includes(named) ? named : VIEWS[0];
  all("[data-views]").forEach((each) => (each.hidden = !each.dataset.views.split(" ").includes(view)));
  all("nav a").forEach((link) => link.setAttribute("aria-current", link.hash === `#${view}`));
  if (view === "lessons") showSlide();
  plotCharts();
  ask();
}

function showStatus(text, progress) {
  const [bar, words, cancel] = byId("status").children;
  byId("status").hidden = !text;
  words.textContent = text;
  cancel.hidden = progress !== undefined;
  if (progress === undefined) bar.removeAttribute("value");
  else bar.value = progress;
}

function showFault(text) {
  showStatus("");
  showPanel("fault", `<p class="error">${text}</p>`);
}

// Python. It has one request at a time, and `sent` is how many of the events that holds.
let worker, isReady, isWanted, slowTimer, sent = null;

function startPython() {
  worker?.terminate();
  isReady = false;
  worker = new Worker(`worker.js?${settings.version}`, { type: "module" });
  worker.onerror = () => hear({ hasFailed: true });
  worker.onmessage = ({ data }) => hear(data);
  worker.postMessage(settings);
  hear({ progress: 0 });
}

function ask() {
  isWanted = true;
  if (!isReady || sent !== null) return;
  isWanted = false;
  sent = events.length;
  worker.postMessage([view === "lessons" ? VIEWS[0] : view, kept.fields, events]);
  slowTimer = setTimeout(showStatus, SLOW_MILLISECONDS, "Working…");
}

function send(name, value) {
  events.push([view, name, value]);
  keep("events", "waiting", [...events]);
  document.body.dataset.waiting = "";
  ask();
}

function endRequest() {
  clearTimeout(slowTimer);
  showStatus("");
  if (sent) keep("events", "waiting", [...(events = events.slice(sent))]);
  sent = null;
  if (!events.length) delete document.body.dataset.waiting;
}

function hear({ progress, reply, hasFailed }) {
  if (progress !== undefined) {
    // After the download, Python takes about as long again to start.
    const text = progress < 1 ? "Downloading Python." : "Starting Python.";
    return showStatus(`${text} You can type and add files now.`, 0.7 * Math.min(progress, 1));
  }
  endRequest();
  if (hasFailed) {
    if (!isReady) return showFault("Python could not start. Check your connection, and load the page again in an up-to-date browser.");
    isWanted = false;
    startPython();
    return showFault("Something went wrong, and your last change was not made. The input may be too large for this browser.");
  }
  isReady = true;
  if (reply) takeReply(reply);
  if (isWanted) ask();
}

function takeReply({ fields, panels, download, view: next }) {
  for (const [name, value] of Object.entries(fields)) {
    // A newer value from the student comes first.
    if (name !== draft && !events.some((event) => event[1] === name)) keep("fields", name, value);
  }
  for (const [id, html] of Object.entries(panels)) {
    showPanel(id, html);
    keep("panels", id, html);
  }
  fillFields();
  plotCharts();
  if (download) {
    const bytes = Uint8Array.from(atob(download[1]), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download: download[0] }).click();
  }
  if (next) location.hash = next;
  document.body.dataset.ready = "";
}

// What the student does.
async function sendFiles(files) {
  // One byte past the limit is enough for Python to refuse a file.
  const read = async (file) => [file.name, new Uint8Array(await file.slice(0, settings.mostBytes + 1).arrayBuffer())];
  document.body.dataset.waiting = "";
  try {
    send("files", await Promise.all(files.map(read)));
  } catch {
    delete document.body.dataset.waiting;
    showFault("That could not be read. If it is a folder, drop the files that are in it.");
  }
}

function commit(control) {
  draft = null;
  keep("events", "draft", null);
  keep("fields", control.name, control.value);
  send(control.name, control.value);
}

addEventListener("input", ({ target, inputType }) => {
  if (!target.name || target.type === "file") return;
  if ("live" in target.dataset || (target.name === "output" && inputType === "insertFromPaste")) return commit(target);
  keep("fields", (draft = target.name), target.value);
  keep("events", "draft", [view, target.name, target.value]);
});
addEventListener("change", ({ target }) => {
  if (target.id === "lesson") location.hash = `lessons/${target.value}`;
  else if (target.type === "file") sendFiles([...target.files]).then(() => (target.value = ""));
  else if (target.name === draft) commit(target);
});
addEventListener("focusout", ({ target }) => target.name === draft && commit(target));
addEventListener("click", ({ target }) => {
  if (target.dataset.turn) {
    const [lesson, slide] = slideInAddress();
    location.replace(`#lessons/${lesson}/${slide + Number(target.dataset.turn)}`);
  } else if (target.matches("button[name]")) send(target.name, target.value);
});
addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Enter" && target.matches("input[name]:not([type=file])")) commit(target);
  if (target.matches("input, select, textarea") || event.altKey || event.ctrlKey || event.metaKey) return;
  all("[data-key]").find((button) => button.dataset.key === key && button.offsetParent)?.click();
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (view !== "check") location.hash = view = "run";
  sendFiles([...event.dataTransfer.files]);
});
addEventListener("hashchange", showView);
// Another tab may have changed the work.
addEventListener("visibilitychange", () => document.hidden || ask());

// A worker that is busy can only be ended, so Python starts again.
byId("cancel").onclick = () => {
  sent = events.length;
  endRequest();
  if (view === "check") keep("fields", "cancelled", "yes");
  isWanted = view === "check";
  showPanel(view === "check" ? "report" : "fault", '<p class="note">Cancelled.</p>');
  startPython();
};
byId("erase").onclick = () => {
  if (!confirm("Erase your files and answers from this browser?")) return;
  database?.close();
  indexedDB.deleteDatabase(storageName).onsuccess = () => location.reload();
};

async function begin() {
  byId("lesson").append(...lessons.map(({ title }, n) => new Option(title, n + 1)));
  if (location.protocol === "file:") byId("from-file").hidden = false;
  else startPython();
  showView();
  // The first view can be typed in before this script has arrived.
  all(".units input").filter((box) => box.value !== box.defaultValue).forEach(commit);
  await restore().catch(() => (byId("no-storage").hidden = false));
  events = [...(kept.events.waiting ?? []), ...(kept.events.draft ? [kept.events.draft] : []), ...events];
  keep("events", "waiting", [...events]);
  keep("events", "draft", null);
  Object.entries(kept.panels).forEach(([id, html]) => showPanel(id, html));
  fillFields();
  plotCharts();
}
begin();
