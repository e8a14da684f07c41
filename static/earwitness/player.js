// Lists that play: transport, what has been heard, and the questions that open once it has.
import { adopt, audio, deck, play, playing, release, report, seek, showState, toggle } from "./deck.js";
import { log } from "./events.js";
import { region } from "./listing.js";
import { draft, saveDraft } from "./page.js";

const DEAD_AFTER = 10000; // ms of stalling before we offer a way past the track
const player = document.getElementById("player");
const part = (selector) => player.querySelector(selector);
const slider = part("input");
const remaining = part(".remaining");
const tracks = (within = region) => [...within.querySelectorAll("[data-src]")];
const listened = (draft.listened ??= {});
let dragging = false;
let deadTimer;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const current = () => deck.track ?? tracks()[0];
const neighbor = (step, among = tracks()) => among[among.indexOf(current()) + step];
const listOf = (track) => track.closest("[data-list]");
const heard = (track) => listened[track.dataset.row] >= +track.dataset.needed;
const answered = (question) =>
  [...question.elements].some((field) => (["radio", "checkbox"].includes(field.type) ? field.checked : field.value));

const asksAbout = (track) => heard(track) || ("rateAll" in listOf(track).dataset && !("givenUp" in track.dataset));

function stillToHear(list) {
  const playable = tracks(list).filter((track) => heard(track) || !("givenUp" in track.dataset));
  return Math.max(Math.min(+list.dataset.toHear, playable.length) - tracks(list).filter(heard).length, 0);
}

function status() {
  const lists = [...region.querySelectorAll("[data-list]")];
  const toHear = lists.reduce((sum, list) => sum + stillToHear(list), 0);
  const open = (track) => ![...track.querySelectorAll("[data-required]:enabled")].every(answered);
  const toRate = tracks().filter(asksAbout).filter(open).length;
  if (deck.stalled) return remaining.dataset.loading;
  if (toHear) return remaining.dataset.more.replace("{count}", toHear);
  if (toRate) return remaining.dataset.answer.replace("{count}", toRate);
  return lists.some((list) => +list.dataset.toHear) ? remaining.dataset.done : "";
}

function draw() {
  for (const track of tracks()) {
    track.classList.toggle("current", track === deck.track);
    track.classList.toggle("is-heard", heard(track));
    track.style.setProperty("--share", Math.min(listened[track.dataset.row] / track.dataset.needed, 1));
    const questions = track.querySelector(".track-questions");
    if (questions) questions.hidden = !asksAbout(track) && !questions.querySelector(".invalid");
  }
  showState(region);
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

function takeTracks() {
  adopt(region);
  for (const { dataset } of tracks()) listened[dataset.row] = Math.max(listened[dataset.row] ?? 0, +dataset.listened);
  const kept = tracks().find((track) => track.dataset.row === deck.track?.dataset.row);
  if (kept) deck.track = kept;
  else if (deck.track) release();
  draw();
}

takeTracks();
player.hidden = document.querySelector(".keys").hidden = false;
addEventListener("revised", takeTracks);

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
audio.addEventListener("ended", () => {
  const following = neighbor(1, tracks(listOf(deck.track)));
  if (following) play(following);
});

region.addEventListener("click", ({ target }) => {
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
region.addEventListener("change", draw);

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
