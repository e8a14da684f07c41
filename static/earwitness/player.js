// The playlist page: transport, what has been heard, and the questions that open once it has.
import { adopt, audio, deck, play, playing, report, seek, showState, toggle } from "./deck.js";
import { log } from "./events.js";
import { draft, saveDraft } from "./page.js";

const DEAD_AFTER = 10000; // ms of stalling before we offer a way past the track
const list = document.getElementById("playlist");
const player = document.getElementById("player");
const part = (selector) => player.querySelector(selector);
const slider = part("input");
const remaining = part(".remaining");
const tracks = () => [...list.querySelectorAll("[data-src]")];
const listened = (draft.listened ??= {});
let dragging = false;
let deadTimer;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const current = () => deck.track ?? tracks()[0];
const neighbor = (step) => tracks()[tracks().indexOf(current()) + step];
const heard = (track) => listened[track.dataset.row] >= +track.dataset.needed;
const answered = (question) =>
  [...question.elements].some((field) => (["radio", "checkbox"].includes(field.type) ? field.checked : field.value));

function status() {
  const playable = tracks().filter((track) => heard(track) || !("givenUp" in track.dataset));
  const done = tracks().filter(heard);
  const toHear = Math.min(+list.dataset.required, playable.length) - done.length;
  const toRate = done.filter((track) => ![...track.querySelectorAll("[data-required]")].every(answered)).length;
  if (deck.stalled) return remaining.dataset.loading;
  if (toHear > 0) return remaining.dataset.more.replace("{count}", toHear);
  return toRate ? remaining.dataset.answer.replace("{count}", toRate) : remaining.dataset.done;
}

function draw() {
  for (const track of tracks()) {
    track.classList.toggle("current", track === deck.track);
    track.classList.toggle("is-heard", heard(track));
    track.style.setProperty("--share", Math.min(listened[track.dataset.row] / track.dataset.needed, 1));
    const questions = track.querySelector(".track-questions");
    if (questions) questions.hidden = !heard(track) && !questions.querySelector(".invalid");
  }
  showState(list);
  part("[data-toggle]").setAttribute("aria-pressed", playing());
  for (const name of [".name", ".artist"]) part(name).textContent = current().querySelector(name)?.textContent ?? "";
  slider.max = current().dataset.seconds;
  if (!dragging) slider.value = audio.currentTime;
  slider.setAttribute("aria-valuetext", clock(slider.value));
  part("[data-elapsed]").textContent = clock(slider.value);
  part("[data-total]").textContent = clock(Math.round(slider.max));
  if (remaining.textContent !== status()) remaining.textContent = status();
}

function go(step) {
  const track = neighbor(step) ?? tracks().at(step > 0 ? 0 : -1);
  play(track);
  track.scrollIntoView({ block: "nearest" });
}

const back = () => (audio.currentTime > 3 || !neighbor(-1) ? seek(0) : go(-1));
const showTrouble = (track, shown) => (track.querySelector(".trouble").hidden = !shown);

adopt(list);
for (const { dataset } of tracks()) listened[dataset.row] = Math.max(listened[dataset.row] ?? 0, +dataset.listened);
player.hidden = document.querySelector(".keys").hidden = false;
draw();

deck.addEventListener("played", ({ detail }) => {
  const wasHeard = heard(deck.track);
  listened[deck.track.dataset.row] += detail;
  if (heard(deck.track) !== wasHeard) saveDraft();
});
deck.addEventListener("change", () => {
  clearTimeout(deadTimer);
  if (deck.stalled) deadTimer = setTimeout(() => showTrouble(deck.track, true), DEAD_AFTER);
  draw();
});
addEventListener("settle", saveDraft);
audio.addEventListener("timeupdate", draw);
audio.addEventListener("error", () => showTrouble(deck.track, true));
audio.addEventListener("playing", () => showTrouble(deck.track, false));
// The list plays on without scrolling, since the participant may be answering about an earlier track.
audio.addEventListener("ended", () => neighbor(1) && play(neighbor(1)));

list.addEventListener("click", ({ target }) => {
  const track = target.closest("[data-src]");
  if (!track) return;
  if (target.closest("[data-play], .names")) toggle(track);
  if (target.closest("[data-retry]")) play(track, { reload: true });
  if (target.closest("[data-give-up]")) {
    report("progress");
    log("give_up", { row: +track.dataset.row });
    track.dataset.givenUp = "";
    showTrouble(track, false);
    draw();
  }
});
list.addEventListener("change", ({ target }) => {
  const value = target.type === "radio" ? `=${target.value}` : "";
  log("rating", { row: +target.closest("[data-row]").dataset.row, detail: `${target.name}${value}`.slice(0, 200) });
  draw();
});

part("[data-toggle]").addEventListener("click", () => toggle(current()));
part("[data-next]").addEventListener("click", () => go(1));
part("[data-previous]").addEventListener("click", back);
slider.addEventListener("input", () => {
  dragging = true;
  draw();
});
slider.addEventListener("change", () => {
  dragging = false;
  seek(+slider.value);
  draw();
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const inField = event.target !== slider && event.target.closest("input, textarea, select");
  if (inField || event.altKey || event.ctrlKey || event.metaKey) return;
  if (step && event.shiftKey) go(step);
  else if (step) seek(audio.currentTime + 5 * step);
  else if (event.key === " " && !event.target.closest("button, a, summary")) toggle(current());
  else return;
  event.preventDefault();
});

navigator.mediaSession?.setActionHandler("nexttrack", () => go(1));
navigator.mediaSession?.setActionHandler("previoustrack", back);
