// What every form needs: typing outlasts a refresh, a tick shows what is saved, and a refusal is in view.

const REFUSAL = "form [aria-invalid=true], form .errorlist, form .notice.bad[role=alert]";

// A refresh that the user did not ask for keeps what they have typed and opened. Where it cannot, it is dropped:
// the form still carries the values that it was drawn with, so saving it changes only what was typed.
document.addEventListener("input", ({ target }) => {
  target.edited = true;
  document.body.dataset.typed = "";
});
document.addEventListener("htmx:before:swap", (event) => {
  const { ctx, tasks } = event.detail;
  const fragment = tasks.find(({ type }) => type === "main")?.fragment;
  if (!ctx.sourceEvent?.type?.startsWith("changed:") || !(ctx.target instanceof Element) || !fragment) return;
  const twin = (old) => [...fragment.querySelectorAll(old.tagName)].find((fresh) => identity(fresh) === identity(old));
  const edited = [...ctx.target.querySelectorAll("input:not([type=file]), textarea, select")].filter((field) => field.edited);
  const refused = [...ctx.target.querySelectorAll(REFUSAL)].some((each) => each.closest("form").method === "post");
  if (refused || !edited.every(twin)) return event.preventDefault();
  for (const fold of ctx.target.querySelectorAll("details")) twin(fold)?.toggleAttribute("open", fold.open);
  for (const field of edited) keep(field, twin(field));
});

function keep(field, fresh) {
  Object.assign(fresh, { value: field.value, checked: field.checked, edited: true });
  if (field === document.activeElement) fresh.id = field.id ||= `field-${Date.now()}`;
  // The user has not seen this field's new value, so the server must still be told the old one.
  const [before, now] = [field, fresh].map((each) => each.form?.elements.seen);
  const name = field.name.split(".")[0];
  if (before && now) now.value = JSON.stringify({ ...JSON.parse(now.value), [name]: JSON.parse(before.value)[name] });
}

function identity(element) {
  if (element.id && !element.id.startsWith("field-")) return element.id;
  const form = element.closest("form") ?? element.querySelector("form");
  const action = form?.getAttribute("action") ?? form?.getAttribute("hx-post");
  const name = element.name || element.querySelector("summary")?.textContent;
  const choice = element.matches("[type=checkbox], [type=radio]") ? element.value : "";
  return [element.closest("li[id], tr[id], .card[id]")?.id, action, name, choice].join();
}

// A form that updates as it is typed in gets back what it sent, which may be a few keys behind.
htmx.registerExtension("keep-typing", {
  htmx_before_morph_attr: (field, { attrName }) => !(attrName === "value" && field.edited),
});

// A box that is saved as it is ticked goes back if that fails.
document.addEventListener("htmx:before:request", ({ target, detail: { ctx } }) => {
  if (target.matches?.("form[data-ticks]")) ctx.box = target.querySelector("[type=checkbox]");
});
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const box = ctx.box && document.getElementById(ctx.box.id);
  if (!box) return;
  const sent = ctx.request.body.has(box.name);
  if (ctx.response?.status === 204) box.defaultChecked = sent;
  if (box.checked === sent) Object.assign(box, { checked: box.defaultChecked, edited: false });
});

// Sending

// Enter presses a form's first button. In a part marked data-enter="id", it presses that one.
document.addEventListener("keydown", (event) => {
  const part = event.key === "Enter" && !event.isComposing && event.target.matches("input") && event.target.closest("[data-enter]");
  if (!part) return;
  event.preventDefault();
  document.getElementById(part.dataset.enter).click();
});

// A plain form can ask first, with data-confirm="Delete it?".
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else if (!event.submitter?.formTarget) for (const field of event.target.elements) field.edited = false;
});

// Leaving a form marked data-guarded asks first, if something typed in it is not saved.
addEventListener("beforeunload", (event) => {
  const fields = [...document.querySelectorAll("form[data-guarded]")].flatMap((form) => [...form.elements]);
  if (fields.some((field) => field.edited)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail < 2 || !(button?.matches("[hx-post]") || (button?.form && button.type === "submit"))) return;
  event.preventDefault(); // the second half of a double click
  event.stopPropagation();
}, true);

function showRefusal(within) {
  const refusal = within?.querySelector("form [aria-invalid=true]") ?? within?.querySelector(REFUSAL);
  if (!refusal) return;
  for (let fold = refusal.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  refusal.focus({ preventScroll: true });
  (refusal.closest(".field")?.querySelector(".errorlist") ?? refusal).scrollIntoView({ block: "center", behavior: "instant" });
}
addEventListener("load", () => requestAnimationFrame(() => showRefusal(document.querySelector("main.page"))));
document.addEventListener("htmx:finally:swap", ({ detail: { ctx } }) => {
  if (ctx.sourceEvent?.type === "submit" && ctx.target instanceof Element) showRefusal(ctx.target);
});
