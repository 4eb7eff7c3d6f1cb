const main = () => document.querySelector("main");
let isSending = false;

function enhance() {
  const form = document.querySelector("form");
  if (!form) return;
  const boxes = [...form.querySelectorAll("[name=units]")];
  const left = () => boxes.reduce((rest, box) => rest - Number(box.value), Number(form.dataset.units));
  const count = () => {
    const size = Math.abs(left());
    const state = left() < 0 ? "too many" : "left";
    form.querySelector("output").textContent = `${size} ${size === 1 ? "unit" : "units"} ${state}`;
  };
  const stepper = (box, by) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: by > 0 ? "+" : "−" });
    button.setAttribute("aria-label", `One ${by > 0 ? "more" : "fewer"} on ${box.labels[0].firstChild.textContent}`);
    button.addEventListener("click", () => {
      if (by < 0 || left() > 0) box.value = Math.max(0, Number(box.value) + by);
      count();
    });
    return button;
  };
  for (const box of boxes) {
    box.before(stepper(box, -1));
    box.after(stepper(box, 1));
    box.addEventListener("focus", () => box.select());
  }
  form.addEventListener("input", count);
  // News of the close must not cut off the answer to an entry that raced it.
  form.addEventListener("submit", () => {
    isSending = true;
    setTimeout(() => (isSending = false), 10000);
  });
  window.onpageshow = count;
  count();
}

function show(html) {
  const latest = new DOMParser().parseFromString(html.replace(/<style>[^]*?<\/style>/, ""), "text/html");
  latest.querySelector("noscript")?.remove();
  main().replaceWith(latest.querySelector("main"));
  document.title = latest.title;
  // A refresh must not send a refused entry again.
  history.replaceState(null, "", main().dataset.page);
  enhance();
  scrollTo(0, 0);
  document.querySelector("h1").focus();
}

// The server answers when there is news. A restart or a lost signal only means asking again.
async function follow() {
  for (;;) {
    const { page, version } = main().dataset;
    try {
      const answer = await fetch(`${page}/news?seen=${version}`);
      const html = await answer.text();
      if (answer.status === 404 && !isSending) return location.replace(page);
      if (answer.status === 200 && !isSending) show(html);
    } catch {}
    await new Promise((resolve) => setTimeout(resolve, 200 + Math.random() * 800));
  }
}

enhance();
follow();
