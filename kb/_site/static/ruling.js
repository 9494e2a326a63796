// Keeps a ruling's preview up to date as it is typed.
(() => {
  "use strict";

  const form = document.querySelector(".ruling form");

  function preview() {
    document.querySelector("[data-typed]").textContent = form.elements.text.value.trim();
    for (const part of document.querySelectorAll("[data-amends]")) {
      part.hidden = form.elements.effect?.value === "replaces";
    }
  }

  form.querySelector("[data-preview]").remove();
  form.addEventListener("input", preview);
  preview();
})();
