const STEPS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
const OWNS_KEYS = "textarea, canvas, input:not([type=checkbox], [type=radio], [type=range]), [role=dialog]";
const presses = { listener: Math.random(), total: 0 };

export default function ({ parentElement, setStateValue }) {
  const press = (event) => {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!(event.key in STEPS) || modified || event.target.closest?.(OWNS_KEYS)) return;
    event.preventDefault();
    event.stopPropagation();
    presses.total += STEPS[event.key];
    setStateValue("presses", { ...presses });
  };
  window.addEventListener("keydown", press, true);
  parentElement.host.classList.add("listening");
  return () => window.removeEventListener("keydown", press, true);
}
