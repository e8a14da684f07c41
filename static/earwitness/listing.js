// Pages with stored lists: log the answers about tracks, and change a list in place so that the music plays on.
import { log, pending, session } from "./events.js";
import { draft, form, saveDraft } from "./page.js";

export const region = document.getElementById("revisable");
const unsent = document.getElementById("unsent");
const revised = document.getElementById("revised");
const busy = () => region.getAttribute("aria-busy") === "true";

async function send(action) {
  dispatchEvent(new Event("settle"));
  const body = new URLSearchParams(new FormData(form));
  body.set("do", action);
  body.set("events", JSON.stringify(pending(1000)));
  const reply = await fetch(session.url, { method: "POST", body, signal: AbortSignal.timeout?.(30000) });
  if (!reply.ok) throw new Error(reply.statusText);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

function show(page, action) {
  const { participant, position, turn } = page.getElementById("session")?.dataset ?? {};
  const fresh = page.getElementById("revisable");
  if (!fresh || participant !== session.participant || position !== session.position) return location.replace(session.url);
  revised.textContent = turn === session.turn ? "" : revised.dataset.text;
  session.turn = draft.turn = form.elements.turn.value = turn;
  region.innerHTML = fresh.innerHTML;
  document.title = page.title;
  document.querySelector(".error-summary")?.remove();
  const errors = page.querySelector(".error-summary");
  if (errors) document.querySelector("main").prepend(errors);
  dispatchEvent(new Event("revised"));
  saveDraft();
  const wanted = fresh.querySelector("[data-focus]")?.dataset.focus ?? action;
  const button = [...region.querySelectorAll("[name=do]:enabled")].find(({ value }) => value === wanted);
  (errors ?? button ?? Object.assign(region.querySelector("[data-list]"), { tabIndex: -1 })).focus();
}

async function revise(action) {
  revised.textContent = "";
  region.setAttribute("aria-busy", true);
  const page = await send(action).catch(() => null);
  region.setAttribute("aria-busy", false);
  unsent.hidden = page !== null;
  if (page) show(page, action);
}

form.addEventListener(
  "submit",
  (event) => {
    const { name, value } = event.submitter ?? {};
    const action = value === "enter" ? document.activeElement.id === "q" && "search" : name === "do" && value;
    if (action || busy()) event.preventDefault();
    if (action && !busy()) revise(action);
  },
  { capture: true },
);

region.addEventListener("change", ({ target }) => {
  const track = target.closest("[data-row]");
  const value = target.type === "radio" ? `=${target.value}` : "";
  if (track) log("rating", { row: +track.dataset.row, detail: `${target.name}${value}`.slice(0, 200) });
});
