// Live progress, and filters that apply as they are chosen. Both only spare a click.

const POLL_MS = 1000;

async function keepCurrent(part) {
  try {
    const answer = await fetch(part.dataset.live, { redirect: "manual" });
    if (answer.status < 500) {
      const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
      if (!fresh.querySelector("[data-active]")) return location.reload();
      part.replaceChildren(...fresh.body.childNodes);
    }
  } catch {
    // The application is restarting, and the scan goes on.
  }
  setTimeout(keepCurrent, POLL_MS, part);
}

for (const part of document.querySelectorAll("[data-live]")) setTimeout(keepCurrent, POLL_MS, part);

for (const form of document.querySelectorAll("[data-submit-on-change]")) {
  form.addEventListener("change", ({ target }) => target.type !== "search" && form.requestSubmit());
}
