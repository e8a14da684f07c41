// What every page does: log visibility and pasting, keep unsent answers through a reload, and notice that it is stale.
import { flush, log, pending, session, stored } from "./events.js";

const FREE_TEXT = "textarea, input[type=text]:not([list], .short)";
export const form = document.getElementById("step");
const draftKey = `draft:${session.participant}`;
const saved = stored(() => JSON.parse(sessionStorage[draftKey]));
// After a refused form, the server's copy of the answers is the newer one.
export const draft = saved?.turn === session.turn && !("posted" in session) ? saved : { turn: session.turn, fields: [] };
let leaving = false;

const fields = () => [...form.elements].filter((field) => field.name && !["hidden", "submit", "file"].includes(field.type));
const checkable = (field) => field.type === "radio" || field.type === "checkbox";

export function saveDraft() {
  draft.fields = fields().filter((field) => !checkable(field) || field.checked).map((field) => [field.name, field.value]);
  stored(() => (sessionStorage[draftKey] = JSON.stringify(draft)));
}

function restoreDraft() {
  for (const field of fields()) {
    const values = draft.fields.filter(([name]) => name === field.name).map(([, value]) => value);
    if (checkable(field)) field.checked ||= values.includes(field.value);
    else if (values.length) field.value = values[0];
  }
}

// Listeners for "settle" log what they still hold, since the page may not run again.
function settle() {
  dispatchEvent(new Event("settle"));
}

async function checkTurn() {
  const turn = await flush({ urgent: true });
  if (form && !leaving && turn !== undefined && turn !== +session.turn) location.replace(session.url);
}

addEventListener("pageshow", (event) => {
  leaving = false;
  if (event.persisted) checkTurn();
});

if (form) {
  log("page_shown");
  document.addEventListener("visibilitychange", () => {
    settle();
    log(document.hidden ? "tab_hidden" : "tab_visible");
    if (!document.hidden) checkTurn();
    else if (!leaving) flush({ urgent: true });
  });
  // Only how much was pasted or dropped in, never what.
  form.addEventListener("beforeinput", ({ inputType, data, target }) => {
    if (!/^insertFrom(Paste|Drop)/.test(inputType) || !target.matches(FREE_TEXT)) return;
    log("paste", { detail: `${target.name} ${data?.length ?? 0}`.slice(-200) });
  });
  restoreDraft();
  if ("posted" in session) {
    saveDraft();
    history.replaceState(null, "", session.url); // so that a reload does not send the form again
  }
  const events = Object.assign(document.createElement("input"), { type: "hidden", name: "events" });
  form.append(events);
  form.addEventListener("input", saveDraft);
  form.addEventListener("submit", (event) => {
    const offline = document.getElementById("offline");
    if (!event.defaultPrevented && !navigator.onLine && offline?.hidden) {
      // Browsers can be wrong about this, so a second try goes ahead.
      event.preventDefault();
      offline.hidden = false;
      offline.scrollIntoView({ block: "center" });
      addEventListener("online", () => (offline.hidden = true), { once: true });
    }
    if (event.defaultPrevented) return;
    leaving = true;
    settle();
    events.value = JSON.stringify(pending(1000));
  });
  document.querySelector(".error-summary")?.focus();
} else {
  stored(() => delete sessionStorage[draftKey]);
  flush();
}
