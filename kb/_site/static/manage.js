// Shows that a form is being saved, and ignores the second half of a double tap on its button.
(() => {
  "use strict";
  const KEY = "rulebinder.pressed";
  const DOUBLE_MS = 700;
  const DOUBLE_PIXELS = 40;
  let isTouch = false;

  // Stored, since the second tap may land on the next page, where another "Undo" has moved up.
  function isSecondTap({ detail, screenX, screenY }) {
    const { x, y, time } = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
    const isNear = Math.hypot(screenX - x, screenY - y) < DOUBLE_PIXELS;
    // Not every phone counts taps in `detail`. A key gives 0.
    return detail > (isTouch ? 0 : 1) && isNear && Math.abs(Date.now() - time) < DOUBLE_MS;
  }

  addEventListener("pointerdown", (event) => { isTouch = event.pointerType === "touch"; }, true);
  addEventListener("click", (event) => {
    try {
      if (isSecondTap(event)) {
        event.preventDefault();
        event.stopPropagation();
      } else if (event.target.closest("form[method=post] button")) {
        const tap = { x: event.screenX, y: event.screenY, time: Date.now() };
        sessionStorage.setItem(KEY, JSON.stringify(tap));
      }
    } catch {
      // The browser allows no storage. The server still saves each form once.
    }
  }, true);

  addEventListener("submit", (event) => {
    if (!event.defaultPrevented && event.target.method === "post") {
      event.submitter?.classList.add("busy");
    }
  });
  addEventListener("pageshow", () => {
    for (const button of document.querySelectorAll(".busy")) button.classList.remove("busy");
  });
})();
