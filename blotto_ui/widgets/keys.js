const STEPS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
const OWNS_KEYS = "textarea, canvas, input:not([type=checkbox], [type=radio], [type=range]), [role=dialog]";

function press(event) {
  const keys = window.blottoKeys;
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(event.key in STEPS) || modified || !keys.element.isConnected) return;
  if (event.target.closest?.(OWNS_KEYS)) return;
  event.preventDefault();
  event.stopPropagation();
  keys.total += STEPS[event.key];
  keys.report("presses", { listener: keys.listener, total: keys.total });
}

// Streamlit calls this again on a rerun. One lasting listener leaves no gap for a press to fall in.
export default function ({ parentElement, setStateValue }) {
  if (!window.blottoKeys) {
    window.blottoKeys = { listener: Math.random(), total: 0 };
    window.addEventListener("keydown", press, true);
  }
  Object.assign(window.blottoKeys, { element: parentElement, report: setStateValue });
}
