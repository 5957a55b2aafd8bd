// The chat page: placing pushed turns, the composer, the dialog and the workspace.

const byId = (id) => document.getElementById(id);
const composer = byId("composer");
const draft = composer.elements.text;
const dialog = byId("dialog");

// Turns

// The server opens a live turn's steps and folds them at the end, unless the user has chosen otherwise.
document.addEventListener("click", ({ target }) => {
  const fold = target.closest("summary")?.parentElement;
  if (fold) fold.chosen = true;
});
htmx.registerExtension("keep-folds", {
  htmx_before_morph_attr: (element, { attrName }) => !(attrName === "open" && element.chosen),
});

function makeRoomFor({ turn, number }) {
  const later = [...byId("turns").querySelectorAll(".turn")].find((each) => Number(each.dataset.number) > number);
  const place = Object.assign(document.createElement("article"), { id: `turn-${turn}`, className: "turn" });
  byId("turns").insertBefore(place, later ?? null);
  byId("welcome")?.remove();
  history.replaceState(history.state, "", composer.dataset.address);
  if (!later) requestAnimationFrame(() => place.scrollIntoView({ block: "start" }));
}

document.addEventListener("htmx:before:ws:message", ({ detail: { message } }) => {
  if (message.json?.turn && !byId(`turn-${message.json.turn}`)) makeRoomFor(message.json);
});

const asked = new Set();
document.addEventListener("htmx:after:ws:message", ({ detail: { message } }) => {
  const { turn, changed, results, news } = message.json ?? {};
  if (changed) follow({ filters: "map", profile: "profile", strategy: "profile", shortlist: "profile" }[changed]);
  if (!turn) return;
  if (results) htmx.trigger(document.body, "changed:results");
  if (results && !followed) show("results");
  if (news) byId("news").textContent = news;
  // The page moves down to a question for the user, and back up for the answer that follows it.
  const shown = byId(`turn-${turn}`);
  for (const ask of shown.querySelectorAll(".ask")) {
    if (!asked.has(ask.id)) requestAnimationFrame(() => ask.scrollIntoView({ block: "nearest" }));
    asked.add(ask.id).add(turn);
  }
  if (shown.dataset.status === "done" && asked.delete(turn) && !shown.nextElementSibling) shown.scrollIntoView();
  showStop();
});

function showStop() {
  byId("stop").hidden = !document.querySelector(".turn [data-stop]");
}
byId("stop").addEventListener("click", () => document.querySelector(".turn [data-stop]")?.click());

setInterval(() => {
  for (const clock of document.querySelectorAll("[data-seconds-left]")) {
    if (clock.given !== clock.dataset.secondsLeft) {
      clock.given = clock.dataset.secondsLeft;
      clock.due = Date.now() + clock.given * 1000;
    }
    const left = Math.ceil((clock.due - Date.now()) / 1000);
    const amount = left > 90 ? `${Math.round(left / 60)} min` : `${Math.max(left, 1)} s`;
    clock.textContent = left > -3 ? `about ${amount} left` : "taking longer than usual";
  }
}, 500);

// The composer. A key stands for one wording, so a repeat is harmless and an edit is never mistaken for one.

const draftName = () => `draft:${location.pathname}`;

function noteDraft() {
  composer.elements.key.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(draftName(), JSON.stringify([draft.value, composer.elements.key.value]));
}

draft.addEventListener("input", noteDraft);
draft.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (draft.value.trim()) composer.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  const question = target.closest("[data-question]")?.dataset.question;
  if (!question) return;
  const typed = draft.value.trim();
  draft.value = typed && typed !== question ? `${typed}\n${question}` : question;
  if (typed !== question) noteDraft();
  if (draft.value === question) composer.requestSubmit();
  else draft.focus();
});

composer.addEventListener("htmx:before:request", () => (composer.draftName = draftName()));
composer.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.response.status !== 204) return;
  const sent = ctx.request.body.get("text").replaceAll("\r\n", "\n");
  if (draft.value.startsWith(sent)) draft.value = draft.value.slice(sent.length).trimStart();
  sessionStorage.removeItem(composer.draftName);
  history.replaceState(history.state, "", composer.dataset.address);
  noteDraft();
  followed = false;
  if (document.body.dataset.connected === "no") location.reload();
});

// Another tab may rename or delete this conversation. The list brings the news.

byId("finder").addEventListener("htmx:before:request", ({ detail: { ctx } }) => (ctx.hadTurns = !!document.querySelector(".turn")));
byId("finder").addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  const title = byId("open-title")?.textContent;
  if (title) {
    document.title = `${title} · Propure`;
    document.querySelector(".thread > h1.visually-hidden")?.replaceChildren(title);
  } else if (ctx.hadTurns) {
    const fresh = document.querySelector(".wordmark").pathname;
    sessionStorage.setItem(`draft:${fresh}`, JSON.stringify([draft.value, composer.elements.key.value]));
    location.replace(`${fresh}#deleted`);
  }
});
if (location.hash === "#deleted") {
  history.replaceState(history.state, "", location.pathname);
  toast("That conversation has been deleted. This is a new one.", "warn");
}

// The dialog lies outside the turns, so no push can disturb a form in it.

document.addEventListener("click", async ({ target }) => {
  if (target === dialog || target.closest("[data-close]")) dialog.close();
  const address = target.closest("[data-dialog]")?.dataset.dialog;
  if (!address) return;
  const body = byId("dialog-body");
  body.replaceChildren();
  await htmx.ajax("GET", address, { source: body, target: body });
  if (body.children.length && !dialog.open) dialog.showModal();
});
document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".figure") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  event.target.click();
});
dialog.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.response.status === 204) dialog.close();
});

// An offered form. The amounts that no field took stay in view, so each is one tap from any field.

document.addEventListener("focusin", ({ target }) => {
  const form = target.closest("form.offered");
  if (!form || !target.matches("input[type=text]")) return;
  form.chosenField = target;
});
document.addEventListener("click", ({ target }) => {
  const amount = target.closest("[data-amount]");
  if (!amount) return;
  const fields = [...amount.form.querySelectorAll("input[type=text]")];
  const field = amount.form.chosenField ?? fields.find((each) => !each.value && each.ariaRequired);
  if (field) field.value = amount.dataset.amount;
  (field ?? fields.find((each) => !each.value))?.focus();
});

// The workspace

const tabs = [...document.querySelectorAll("#workspace [role=tab]")];
let followed = false;

function show(name) {
  for (const tab of tabs) {
    const chosen = tab.dataset.panel === name;
    tab.setAttribute("aria-selected", chosen);
    tab.tabIndex = chosen ? 0 : -1;
    byId(`workspace-${tab.dataset.panel}`).hidden = !chosen;
  }
}

function follow(name) {
  if (!name || byId("workspace-body").contains(document.activeElement)) return;
  followed = true;
  show(name);
}

tabs.forEach((tab, place) => {
  tab.addEventListener("click", () => show(tab.dataset.panel));
  tab.addEventListener("keydown", ({ key }) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!move) return;
    const next = tabs.at((place + move) % tabs.length);
    next.focus();
    next.click();
  });
});

// On a narrow screen, one of the three columns shows at a time.
for (const button of document.querySelectorAll("[data-column]")) {
  button.addEventListener("click", () => {
    byId("desk").dataset.showing = button.dataset.column;
    for (const each of button.parentElement.children) each.setAttribute("aria-pressed", each === button);
  });
}

// Start

const kept = JSON.parse(sessionStorage.getItem(draftName()) ?? "null");
if (kept?.[0] && !draft.value) [draft.value, composer.elements.key.value] = kept;
(location.hash ? byId(location.hash.slice(1)) : document.querySelector(".turn:last-of-type"))?.scrollIntoView({ block: "start" });
if (matchMedia("(pointer: fine)").matches) draft.focus({ preventScroll: true });
showStop();
