// Shows that a form is being saved, which can take a moment in a large game.
(() => {
  "use strict";

  addEventListener("submit", (event) => {
    if (!event.defaultPrevented && event.target.method === "post") {
      event.submitter?.classList.add("busy");
    }
  });
  addEventListener("pageshow", () => {
    for (const button of document.querySelectorAll(".busy")) button.classList.remove("busy");
  });
})();
