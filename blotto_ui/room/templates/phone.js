const main = () => document.querySelector("main");
const entryForm = (root = document) => root.querySelector("form[data-units]");
const unitBoxes = (form) => [...form.querySelectorAll("[name=units]")];
const { page } = main().dataset;
const [longPoll, answerTime, retry] = ["longPoll", "answer", "retry"].map((name) => Number(main().dataset[name]));

// What the server has not confirmed. `typed` is the boxes' text, and `unsent` a pressed Send.
// It is kept in the browser, because a phone may reload a page at any time.
let draft = {};
try {
  const kept = JSON.parse(localStorage.blottoLabDraft);
  if (kept.page === page) draft = kept;
} catch {}

function changeDraft(changes) {
  draft = { ...draft, ...changes, page };
  try {
    localStorage.blottoLabDraft = JSON.stringify(draft);
  } catch {}
}

function enhance(form) {
  if (!form) return;
  const boxes = unitBoxes(form);
  const name = form.elements.name;
  const left = () => boxes.reduce((rest, box) => rest - Number(box.value), Number(form.dataset.units));
  const count = () => {
    const size = Math.abs(left());
    const state = left() < 0 ? "too many" : "left";
    form.querySelector("output").textContent = `${size} ${size === 1 ? "unit" : "units"} ${state}`;
  };
  const typing = () => [name, ...boxes].map((box) => box.value);
  const edited = () => {
    changeDraft({ typed: typing(), isEdited: true });
    count();
  };
  const stepper = (box, by) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: by > 0 ? "+" : "−" });
    button.setAttribute("aria-label", `One ${by > 0 ? "more" : "fewer"} on ${box.labels[0].firstChild.textContent}`);
    button.addEventListener("click", () => {
      if (by < 0 || left() > 0) box.value = Math.max(0, Number(box.value) + by);
      edited();
    });
    return button;
  };
  for (const box of boxes) {
    box.before(stepper(box, -1));
    box.after(stepper(box, 1));
    box.addEventListener("focus", () => box.select());
  }
  if (draft.typed) [name, ...boxes].forEach((box, n) => box.readOnly || (box.value = draft.typed[n]));
  form.addEventListener("input", edited);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    changeDraft({ typed: typing(), isEdited: false, unsent: String(new URLSearchParams(new FormData(form))) });
    say("Sending your entry…");
    askNow();
  });
  count();
}

function say(words) {
  document.querySelector("#connection").textContent = words;
}

function show(html, isAnswerToSend) {
  const latest = new DOMParser().parseFromString(html.replace(/<style>[^]*?<\/style>/, ""), "text/html");
  latest.querySelector("noscript")?.remove();
  const [form, newForm] = [entryForm(), entryForm(latest)];
  const isSameForm = form && newForm && form.elements.round.value === newForm.elements.round.value;
  const isSamePage = isSameForm || latest.title === document.title;
  document.title = latest.title;
  if (isSameForm) {
    // The form itself stays, as replacing it would close the keyboard of someone who is typing.
    Object.assign(main().dataset, latest.querySelector("main").dataset);
    for (const part of ["#above", "#below"]) document.querySelector(part).replaceWith(latest.querySelector(part));
    form.querySelector(".send").textContent = newForm.querySelector(".send").textContent;
    const { readOnly, value } = newForm.elements.name;
    Object.assign(form.elements.name, readOnly ? { readOnly, value } : { readOnly });
  } else {
    main().replaceWith(latest.querySelector("main"));
    enhance(entryForm());
  }
  if (isAnswerToSend || !isSamePage) {
    scrollTo(0, 0);
    document.querySelector("h1").focus();
  }
}

// Sends the unsent entry, or else asks for news. Returns the seconds to wait before asking again.
// Throws unless our own server answered, whole and in time.
async function ask(request) {
  const { unsent } = draft;
  const limit = setTimeout(() => request.abort(), 1000 * (answerTime + (unsent ? 0 : longPoll)));
  try {
    const options = { signal: request.signal, cache: "no-store" };
    // After a failure, claim to have seen nothing: the answer then comes at once and ends the warning.
    const news = `${page}/news?seen=${failures ? "" : main().dataset.version}`;
    const answer = await (unsent ? fetch(page, { ...options, method: "POST", body: new URLSearchParams(unsent) }) : fetch(news, options));
    const html = await answer.text();
    if (request.signal.aborted) throw new Error("no longer wanted");
    if (!answer.headers.has("x-blotto-lab") || answer.status === 408) throw new Error("not our answer");
    if (answer.status === 204) return Number(answer.headers.get("retry-after"));
    if (!html.includes("</html>")) throw new Error("only part of our answer");
    if (unsent) changeDraft({ unsent: null, typed: answer.ok && !draft.isEdited ? null : draft.typed });
    show(html, Boolean(unsent));
    return 0;
  } finally {
    clearTimeout(limit);
  }
}

let failures = 0;
let askNow = () => {};

// One request at a time, so that news can never overtake the answer to an entry.
async function follow() {
  while (main().dataset.page) {
    const request = new AbortController();
    let isInterrupted = false;
    const interruption = new Promise((resolve) => {
      askNow = () => {
        isInterrupted = true;
        request.abort();
        resolve();
      };
    });
    // A page that nobody sees needs no news, and would use up a tunnel's requests.
    if (document.hidden && !draft.unsent) {
      await interruption;
      continue;
    }
    let seconds;
    try {
      seconds = (await ask(request)) || retry * 0.8;
      failures = 0;
      say("");
    } catch {
      if (isInterrupted) continue;
      seconds = retry * Math.min(2 ** failures++, 10);
      say(draft.unsent ? "Your entry may not be in yet. Keep this page open, and it will try again." : "No connection to the room. This page will keep trying.");
    }
    // Random, so that a class does not ask all at once.
    const pause = new Promise((resolve) => setTimeout(resolve, 1000 * seconds * (0.5 + Math.random() / 2)));
    await Promise.race([pause, interruption]);
  }
}

// After sleep or a change of network, a request that was under way is probably dead.
document.addEventListener("visibilitychange", () => document.hidden || askNow());
addEventListener("online", () => askNow());
let lastTick = Date.now();
setInterval(() => {
  if (Date.now() - lastTick > 5000 && !document.hidden) askNow();
  lastTick = Date.now();
}, 1000);

// A refresh must not send a refused entry again.
history.replaceState(null, "", page);
enhance(entryForm());
follow();
