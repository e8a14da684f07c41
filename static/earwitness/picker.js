// Picking seed tracks: search as you type, and previews.
import { adopt, audio, deck, showState, toggle } from "./deck.js";
import { session } from "./events.js";
import { draft, form, saveDraft } from "./page.js";

const lists = document.getElementById("lists");
const query = document.getElementById("q");
const tally = document.getElementById("tally");
const trouble = document.getElementById("trouble");
let latest;
let typing;

const picked = () => new FormData(form).getAll("track");

function draw() {
  adopt(lists);
  showState(lists);
  tally.textContent = tally.dataset.text.replace("{picked}", picked().length).replace("{count}", lists.dataset.count);
}

async function load({ more = "", tracks } = {}) {
  const sent = tracks ?? picked();
  const before = picked().join();
  const request = (latest = new URLSearchParams([["q", query.value], ["more", more], ...sent.map((row) => ["track", row])]));
  const reply = await fetch(`${session.url}tracks?${request}`).catch(() => null);
  const html = reply?.ok ? await reply.text().catch(() => null) : null;
  if (request !== latest) return;
  trouble.hidden = html !== null;
  if (html === null) return;
  if (picked().join() !== before) return load({ more }); // a pick was made while we waited
  lists.innerHTML = html;
  draw();
  if (deck.track && !lists.querySelector(`[data-row="${deck.track.dataset.row}"]`)) audio.pause();
  saveDraft();
  if (more) {
    lists.scrollIntoView();
    lists.querySelector("[data-play], [type=checkbox]")?.focus({ preventScroll: true });
  }
}

draw();
const drafted = draft.fields.filter(([name]) => name === "track").map(([, row]) => row);
if (!("posted" in session) && (query.value || drafted.length !== picked().length)) load({ tracks: drafted });

deck.addEventListener("change", () => showState(lists));
audio.addEventListener("error", () => (trouble.hidden = false));
lists.addEventListener("change", draw);
lists.addEventListener("click", ({ target }) => {
  const track = target.closest("[data-play], .names")?.closest("[data-src]");
  if (track) toggle(track);
});
query.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(load, 200);
});
form.addEventListener(
  "submit",
  (event) => {
    const { name, value } = event.submitter ?? {};
    if (name !== "search" && name !== "more") return;
    event.preventDefault();
    load({ more: name === "more" ? value : "" });
  },
  { capture: true },
);
