/* The entries pinned to the screen, which stay in this browser, and the buttons that pin them. */
(() => {
  "use strict";
  const { button, recall, remember } = Rulebinder;

  function pins() {
    const kept = recall("pins");
    return Array.isArray(kept) ? [...new Set(kept.filter((id) => id && typeof id === "string"))] : [];
  }

  function setPins(ids) {
    remember("pins", [...new Set(ids)]);
    announce();
  }

  function announce() {
    showPins(document);
    document.dispatchEvent(new Event("rulebinder:pins"));
  }

  function showPins(within) {
    const ids = pins();
    for (const each of within.querySelectorAll("[data-pin]")) {
      each.setAttribute("aria-pressed", ids.includes(each.dataset.pin));
    }
    for (const each of within.querySelectorAll(".pin-count")) each.textContent = ids.length || "";
  }

  function toggle(id) {
    const ids = pins();
    setPins(ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id]);
  }

  function addPinButtons(within) {
    for (const tools of within.querySelectorAll(".tools[data-entry]")) {
      const id = tools.dataset.entry;
      const attributes = { "data-pin": id, "aria-label": "Pin to the screen" };
      tools.append(button("Pin", attributes, () => toggle(id)));
    }
    showPins(within);
  }

  Object.assign(Rulebinder, { pins, setPins, addPinButtons });
  addPinButtons(document);
  // Pins change in other tabs too, and while this page waits behind the Back button.
  addEventListener("storage", announce);
  addEventListener("pageshow", (event) => event.persisted && announce());
})();
