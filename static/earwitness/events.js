// The event log. Events are numbered, kept in localStorage, and sent again until the server acknowledges them.
export const session = document.getElementById("session").dataset;

const BATCH = 100; // keepalive requests share 64 KiB
const prefix = `events:${session.participant}:`;
const pageLoad = crypto.getRandomValues(new Uint32Array(2)).reduce((id, part) => id + part.toString(36), "");
const queues = new Map([[pageLoad, []]]);
let number = 0;
let sending = false;

// Storage can be full or forbidden. The page then works from memory.
export function stored(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

stored(() => {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(prefix))) {
    queues.set(key.slice(prefix.length), JSON.parse(localStorage[key]));
  }
});

function write(load, events) {
  stored(() => (events.length ? (localStorage[prefix + load] = JSON.stringify(events)) : delete localStorage[prefix + load]));
}

export function log(type, fields = {}) {
  const client_time = (performance.timeOrigin + performance.now()) / 1000;
  queues.get(pageLoad).push({ page_load: pageLoad, number: ++number, position: +session.position, type, client_time, ...fields });
  write(pageLoad, queues.get(pageLoad));
}

export const pending = (most) => [...queues.values()].flat().slice(0, most);

function forget(batch) {
  const sent = new Set(batch.map((event) => `${event.page_load} ${event.number}`));
  const unsent = (events) => events.filter((event) => !sent.has(`${event.page_load} ${event.number}`));
  for (const [load, events] of queues) {
    queues.set(load, unsent(events));
    // Another tab may have added to its own queue since we read it.
    stored(() => write(load, unsent(JSON.parse(localStorage[prefix + load] ?? "[]"))));
  }
}

// Returns the turn that the server is at, null if it takes nothing from this page, or undefined without an answer.
export async function flush({ urgent = false } = {}) {
  const batch = pending(BATCH);
  if (!urgent && (sending || !batch.length)) return undefined;
  sending = true;
  try {
    const reply = await fetch(`${session.url}events`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ participant: session.participant, events: batch }),
      keepalive: true,
      signal: AbortSignal.timeout?.(15000),
    });
    if (reply.ok || reply.status === 400 || reply.status === 403) forget(batch); // a refusal is final
    if (reply.status === 403) return null;
    return reply.ok ? (await reply.json()).turn : undefined;
  } catch {
    return undefined;
  } finally {
    sending = false;
  }
}

setInterval(flush, 4000);
addEventListener("online", () => flush());
