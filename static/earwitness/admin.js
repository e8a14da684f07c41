// What all admin pages share. Every page works without it.

function showLocalTimes(scope) {
  for (const time of scope.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}
showLocalTimes(document);

// Each [data-refresh] part follows the server: closely while something is [data-busy], calmly on a [data-live] page.
async function refresh() {
  const busy = document.querySelector("[data-busy]");
  if (!document.hidden && (busy || (document.querySelector("[data-live]") && Date.now() - refreshed > 10_000))) {
    refreshed = Date.now();
    const reply = await fetch(location.href).catch(() => null);
    const fresh = new DOMParser().parseFromString(reply?.ok ? await reply.text() : "", "text/html");
    showLocalTimes(fresh);
    for (const part of document.querySelectorAll("[data-refresh]")) {
      const next = fresh.getElementById(part.id);
      if (next && next.textContent !== part.textContent) part.replaceWith(next);
    }
  }
  setTimeout(refresh, 1000);
}
let refreshed = Date.now();
setTimeout(refresh, 1000);

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(target)) menu.open = false;
  if (target.matches("[data-copy]")) {
    getSelection().selectAllChildren(target.previousElementSibling);
    await navigator.clipboard?.writeText(target.previousElementSibling.textContent);
    target.textContent = navigator.clipboard ? "Copied" : "Now press Ctrl+C";
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.firstElementChild.focus();
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-at-once]")) target.form.requestSubmit();
  if (target.matches("[data-max-bytes]")) {
    const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
    const tooMuch = bytes > target.dataset.maxBytes || target.files.length > target.dataset.maxFiles;
    target.setCustomValidity(tooMuch ? target.dataset.refusal : "");
    target.reportValidity();
  }
});

document.addEventListener("submit", ({ submitter }) => {
  if (submitter?.dataset.meanwhile) submitter.textContent = submitter.dataset.meanwhile;
});

// One track at a time.
document.addEventListener("play", ({ target }) => {
  for (const audio of document.querySelectorAll("audio")) if (audio !== target) audio.pause();
}, true);

// The preview's menu follows the page in its frame.
document.querySelector("[data-at-once] ~ .preview")?.addEventListener("load", ({ target }) => {
  document.getElementById("step").value = target.contentWindow.location.pathname.split("/preview/")[1].split("/")[0];
});
