/* Keeps a job's progress up to date, and loads its page again when it has more to say. */
(() => {
  "use strict";
  const PAUSE = 400;
  const working = document.querySelector(".working");
  const [bar, step] = working.children;
  const page = working.dataset.job;

  async function ask() {
    try {
      const reply = await fetch(`${page}/progress`);
      const progress = reply.ok ? await reply.json() : {};
      if (!progress.is_busy) return location.replace(page);
      step.textContent = progress.text;
      if (progress.share === null) bar.removeAttribute("value");
      else bar.value = progress.share;
    } catch {
      step.textContent = "The site does not answer. Trying again…";
    }
    setTimeout(ask, PAUSE);
  }

  setTimeout(ask, PAUSE);
})();
