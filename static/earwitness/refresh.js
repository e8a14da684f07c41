// Keeps each [data-refresh] part of an admin page up to date while it holds something [data-busy].
setInterval(async () => {
  if (document.hidden || !document.querySelector("[data-refresh] [data-busy]")) return;
  const reply = await fetch(location.href).catch(() => null);
  if (!reply?.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of document.querySelectorAll("[data-refresh]")) part.replaceWith(fresh.getElementById(part.id) ?? part);
}, 2000);
