const STEPS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
const OWNS_KEYS = "textarea, canvas, input:not([type=checkbox], [type=radio], [type=range]), [role=dialog]";
const REPEATABLE = ".st-key-back, .st-key-next, [class*=st-key-repeat]";
const SECOND_CLICK_MS = 400;

function press(event) {
  const lab = window.blottoLab;
  lab.isTabbing ||= event.key === "Tab";
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(event.key in STEPS) || modified || !document.querySelector(".st-key-next")) return;
  if (event.target.closest?.(OWNS_KEYS)) return;
  // Someone who tabbed to a row of choices needs the arrows to move along it.
  const isArrow = event.key.startsWith("Arrow");
  if (isArrow && lab.isTabbing && event.target.closest?.("[role=radiogroup], [role=menu]")) return;
  event.preventDefault();
  event.stopPropagation();
  lab.total += STEPS[event.key];
  lab.report("presses", { session: lab.session, listener: lab.listener, total: lab.total });
}

// By the second click of a double click, another strategy's button may be under the pointer.
function dropSecondClick(event) {
  const lab = window.blottoLab;
  const soon = event.timeStamp - lab.lastClick < SECOND_CLICK_MS;
  const button = event.target.closest?.(".stButton, .stFormSubmitButton");
  if (event.detail > 1 && soon && button && !button.closest(REPEATABLE)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lab.lastClick = event.timeStamp;
  }
}

// Plotly reports no click on a heatmap, and markers laid over the cells would slow every step.
function clickPicture(event) {
  const area = event.target.closest?.(".nsewdrag, svg.drawing");
  const key = area?.closest("[class*=st-key-picture-click-]")?.className.match(/picture-click-(\S+)/)[1];
  if (!key) return;
  const isDrawing = area.matches("svg");
  const box = isDrawing ? area.viewBox.baseVal : area.getBBox();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(area.getScreenCTM().inverse());
  const at = [(point.x - box.x) / box.width, (point.y - box.y) / box.height];
  window.blottoLab.report("clicked", { session: window.blottoLab.session, key, at, time: Date.now() });
}

function noteFiles(event) {
  const files = event.dataTransfer?.files ?? event.target.files;
  const uploader = event.target.closest?.("[class*=st-key-upload]");
  if (!files?.length || !uploader) return;
  const picked = [...files].map((file) => [file.name, file.size]);
  const { session, report } = window.blottoLab;
  report("picked", { session, uploader: uploader.className, files: picked, time: Date.now() });
}

// Until the page has run once, a restarted server knows none of its buttons or downloads.
function watchConnection() {
  const app = document.querySelector("[data-test-connection-state]");
  const wake = () => window.blottoLab.report("woken", Date.now());
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && wake()).observe(app, {
    attributeFilter: ["data-test-connection-state"],
  });
  // Another tab may have changed the document. A rerun would close an open editor.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && !document.querySelector("[role=dialog]")) wake();
  });
}

// Streamlit calls this again on a rerun. Lasting listeners leave no gap for a press to fall in.
export default function ({ data, setStateValue }) {
  if (!window.blottoLab) {
    window.blottoLab = { listener: Math.random() };
    addEventListener("keydown", press, true);
    addEventListener("click", dropSecondClick, true);
    addEventListener("pointerdown", () => (window.blottoLab.isTabbing = false), true);
    addEventListener("change", noteFiles, true);
    addEventListener("drop", noteFiles, true);
    addEventListener("click", downloadPicture);
    addEventListener("click", clickPicture, true);
    watchConnection();
    bridgeRedraws();
  }
  if (window.blottoLab.session !== data) Object.assign(window.blottoLab, { session: data, total: 0 });
  window.blottoLab.report = setStateValue;
}
