// The one audio element of a page. It logs from the element's own events, so a headset's buttons count too.
import { log } from "./events.js";

const REPORT_EVERY = 5; // seconds of playing
const STALL_AFTER = 1000; // ms; browsers also fire "waiting" briefly at every start and seek

export const audio = document.body.appendChild(Object.assign(document.createElement("audio"), { hidden: true, id: "deck" }));
export const deck = Object.assign(new EventTarget(), { track: null, stalled: false });
let mark = { media: 0, wall: 0 };
let unreported = 0;
let stallTimer;

const tell = (type, detail) => deck.dispatchEvent(new CustomEvent(type, { detail }));

// Replaces the native players, which are there for browsers without script.
export function adopt(container) {
  for (const native of container.querySelectorAll("[data-row] audio")) {
    const track = native.closest("[data-row]");
    track.dataset.src = native.getAttribute("src");
    track.querySelector("[data-play]").hidden = false;
    native.remove();
  }
}

// Adds up how far the position moved by playing. A jump that is faster than the clock is a seek.
function count() {
  const now = { media: audio.currentTime, wall: performance.now() / 1000 };
  const moved = now.media - mark.media;
  if (deck.track && !audio.seeking && moved > 0 && moved <= now.wall - mark.wall + 0.5) {
    unreported += moved;
    tell("played", moved);
  }
  mark = now;
}

export function report(type, detail = "") {
  if (!deck.track) return;
  count();
  log(type, { row: +deck.track.dataset.row, media_time: +audio.currentTime.toFixed(3), played: +unreported.toFixed(3), detail });
  unreported = 0;
}

export function play(track, { reload = false } = {}) {
  if (track.dataset.row !== deck.track?.dataset.row || reload || audio.error) {
    if (!audio.ended && !audio.error && audio.currentTime) report("skip");
    audio.src = track.dataset.src;
    mark = { media: 0, wall: performance.now() / 1000 };
  }
  deck.track = track;
  audio.play().catch((error) => error.name === "NotAllowedError" && report("error", "playback refused"));
  tell("change");
}

// For a track that has left the page.
export function release() {
  if (playing()) report("pause", "left the list");
  deck.track = null;
  audio.removeAttribute("src");
  audio.load();
  setStalled(false);
}

export function toggle(track) {
  if (track.dataset.row === deck.track?.dataset.row && !audio.paused && !audio.error) audio.pause();
  else play(track);
}

export function seek(seconds) {
  if (!deck.track) return;
  const target = Math.min(Math.max(seconds, 0), audio.duration || Infinity);
  report("seek", `to ${target.toFixed(1)}`);
  audio.currentTime = mark.media = target;
}

function setStalled(stalled) {
  clearTimeout(stallTimer);
  deck.stalled = stalled;
  tell("change");
}

const on = (type, listener) => audio.addEventListener(type, listener);
on("play", () => report("play"));
on("pause", () => audio.ended || report("pause"));
on("ended", () => report("end"));
on("error", () => report("error", `media error ${audio.error?.code}`));
on("seeking", count);
on("timeupdate", () => {
  count();
  if (unreported >= REPORT_EVERY) report("progress");
});
on("waiting", () => {
  clearTimeout(stallTimer);
  stallTimer = setTimeout(() => {
    report("stall");
    setStalled(true);
  }, STALL_AFTER);
});
for (const type of ["play", "playing", "pause", "ended", "error"]) on(type, () => setStalled(false));
addEventListener("settle", () => {
  count();
  if (unreported) report("progress");
});

export const playing = () => !audio.paused && !audio.error;

export function showState(container) {
  for (const track of container.querySelectorAll("[data-src]")) {
    const current = track.dataset.row === deck.track?.dataset.row;
    track.querySelector("[data-play]").setAttribute("aria-pressed", current && playing());
  }
}
