// Lets a form made from a schema grow and shrink in place, and warns before its changes are lost.

const editor = () => document.querySelector("[data-editor]");
document.querySelector("[data-errors]")?.focus();

document.addEventListener("input", ({ target }) => target.closest("[data-editor]")?.setAttribute("data-unsaved", ""));

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".card")) target.querySelector(":scope > input").value = target.open ? "1" : "";
}, true);

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form !== editor()) return;
  if (submitter?.name !== "change") return form.removeAttribute("data-unsaved");
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, submitter));
  form.inert = true;
  const reply = await fetch(location.href, { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString(reply?.ok ? await reply.text() : "", "text/html");
  const fresh = page.querySelector("[data-editor]");
  form.inert = false;
  if (!fresh) return alert("The server did not answer, or you were signed out. What you typed is still here.");
  fresh.setAttribute("data-unsaved", "");
  form.replaceWith(fresh);
  const changed = fresh.querySelector("[data-changed]");
  const action = submitter.value.split(" ")[0];
  const moved = changed?.querySelector(`:scope > .tools > [value^="${action} "]:enabled`);
  const next = action === "remove" ? ":scope > * > .additions :is(summary, button)" : "input[type=text], select, textarea";
  (moved ?? changed?.querySelector(next))?.focus();
});

addEventListener("beforeunload", (event) => {
  if (editor()?.matches("[data-unsaved]:has(.save-bar)")) event.preventDefault();
});
