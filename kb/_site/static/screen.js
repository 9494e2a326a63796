/* The game master's screen: this browser's pins, or a shared screen that the server has filled. */
(() => {
  "use strict";
  const { make, button, card, pins, setPins } = Rulebinder;
  const board = document.querySelector(".screen");
  const actions = document.querySelector(".screen-actions");
  const status = document.querySelector(".screen-status");
  const empty = document.querySelector(".screen-empty");
  const ownAddress = location.pathname;
  // In milliseconds: longer than a double tap, whose second tap would land on the next card.
  const SETTLING = 500;
  // In pixels: how near an edge a drag scrolls the page, and how far in a second at the very edge.
  const [EDGE, SCROLL_SPEED] = [72, 1400];
  const cards = new Map();
  let latest = 0;
  // What stands in the place of the card that was last unpinned, until the pins change again.
  let gap = null;
  // Finds what is to have the focus once the cards are drawn.
  let toFocus = null;

  const shown = () => [...board.children].map((each) => each.dataset.entry);
  const printButton = () => button("Print", {}, () => print());

  function offerShared() {
    const keep = (ids) => {
      setPins(ids);
      location.assign(ownAddress);
    };
    const replace = () => confirm("Replace your own pins with these?") && keep(shown());
    if (!shown().length) return;
    actions.append(button("Add to my screen", {}, () => keep([...pins(), ...shown()])));
    if (pins().length) actions.append(button("Replace my screen", {}, replace));
    actions.append(printButton());
  }

  async function share() {
    const address = new URL(ownAddress, location.href);
    address.search = new URLSearchParams(pins().map((id) => ["pin", id]));
    const field = make("input", { readonly: "", "aria-label": "Link to this screen", value: address });
    status.replaceChildren("Copy this link:", field);
    field.select();
    // There is no clipboard on plain HTTP across a network, where the selected link has to do.
    await navigator.clipboard?.writeText(address.href).then(
      () => field.previousSibling?.replaceWith("Link copied:"), () => {});
  }

  function move(element, to) {
    const id = element.dataset.entry;
    const ids = pins().filter((each) => each !== id);
    if (to < 0 || to > ids.length) return;
    ids.splice(to, 0, id);
    setPins(ids);
    status.textContent = `${element.dataset.title} is now ${to + 1} of ${ids.length}.`;
  }

  // Pointer events, because a finger cannot start the browser's own drag and drop everywhere.
  function handleFor(element) {
    const handle = make("span", { class: "handle", title: "Drag to move", "aria-hidden": "true" });
    let target = null;
    let pointer = null;
    const aim = (next) => {
      target?.classList.remove("drop-target");
      target = next === element ? null : next;
      target?.classList.add("drop-target");
    };
    const aimAtPointer = () => {
      const y = Math.min(Math.max(pointer.y, 0), innerHeight - 1);
      aim(document.elementFromPoint(pointer.x, y)?.closest(".screen > .card"));
    };
    // A finger that rests at an edge sends no events, so this goes on by itself.
    const scrollAtEdge = (drag, before) => requestAnimationFrame((now) => {
      if (pointer !== drag) return;
      const depth = Math.min(0, drag.y - EDGE) + Math.max(0, drag.y + EDGE - innerHeight);
      // A card may be picked up near an edge, and then only a move towards it scrolls.
      if (before && depth * (drag.y - drag.from) > 0) {
        scrollBy(0, (Math.max(-1, Math.min(1, depth / EDGE)) * SCROLL_SPEED * (now - before)) / 1000);
        aimAtPointer();
      }
      scrollAtEdge(drag, now);
    });
    handle.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
      element.classList.add("dragged");
      pointer = { x: event.clientX, y: event.clientY, from: event.clientY };
      scrollAtEdge(pointer);
    });
    handle.addEventListener("pointermove", (event) => {
      if (!pointer) return;
      Object.assign(pointer, { x: event.clientX, y: event.clientY });
      aimAtPointer();
    });
    handle.addEventListener("pointerup", () => target && move(element, pins().indexOf(target.dataset.entry)));
    handle.addEventListener("lostpointercapture", () => {
      pointer = null;
      element.classList.remove("dragged");
      aim(null);
    });
    return handle;
  }

  function firstControl(id) {
    const element = [...board.children].find((each) => each.dataset.entry === id);
    return element?.querySelector("[data-retry]") ?? element?.querySelector("a, button");
  }

  function unpin({ entry, title }) {
    const at = pins().indexOf(entry);
    if (at < 0) return;
    const undo = () => {
      const ids = pins();
      ids.splice(at, 0, entry);
      toFocus = () => firstControl(entry);
      setPins(ids);
      status.textContent = `${title} is pinned again.`;
    };
    const element = make("p", { class: "unpinned", tabindex: "-1" },
      button("Undo", { "aria-label": `Undo, and pin ${title} again` }, undo), `${title} was unpinned.`);
    board.classList.add("settling");
    setTimeout(() => board.classList.remove("settling"), SETTLING);
    toFocus = () => element;
    setPins(pins().filter((each) => each !== entry));
    gap = { element, at };
  }

  function retry(id) {
    cards.delete(id);
    toFocus = () => firstControl(id);
    draw();
  }

  // A pin that is not found is kept: it may belong to a book that is only away for now.
  function absent(id, ...why) {
    return make("article", { class: "card absent", "data-entry": id, "data-title": id },
      make("header", {}, make("h2", {}, id), make("div", { class: "tools" })), make("p", {}, ...why));
  }

  async function load(id) {
    const element = await card(id).then(
      (found) => found ?? absent(id, "This rule is not in the binder now."),
      (error) => absent(id, `${error.message} `, button("Try again", { "data-retry": "" }, () => retry(id))));
    const { entry, title } = element.dataset;
    const by = (step) => () => move(element, pins().indexOf(entry) + step);
    element.querySelector("header").prepend(handleFor(element));
    element.querySelector(".tools").replaceChildren(
      button("↑", { "aria-label": `Move ${title} earlier` }, by(-1)),
      button("↓", { "aria-label": `Move ${title} later` }, by(1)),
      button("×", { "aria-label": `Unpin ${title}` }, () => unpin(element.dataset)));
    return element;
  }

  async function draw() {
    const turn = ++latest;
    const ids = pins();
    for (const id of ids) if (!cards.has(id)) cards.set(id, load(id));
    const elements = await Promise.all(ids.map((id) => cards.get(id)));
    if (turn !== latest) return;
    // An entry that was merged into another answers with the other's id.
    const current = elements.map((each) => each.dataset.entry);
    if (current.some((id, at) => id !== ids[at])) return setPins(current);
    const focused = document.activeElement;
    if (gap) elements.splice(gap.at, 0, gap.element);
    board.replaceChildren(...elements);
    const credits = new Map([...board.querySelectorAll(".credit")].map((each) => [each.dataset.book, each.cloneNode(true)]));
    document.querySelector(".screen-credits").replaceChildren(...credits.values());
    empty.hidden = ids.length > 0;
    actions.hidden = !ids.length;
    (toFocus?.() ?? (board.contains(focused) ? focused : null))?.focus();
    toFocus = null;
  }

  if ("shared" in board.dataset) return offerShared();
  const clear = () => {
    if (!confirm("Unpin every rule?")) return;
    toFocus = () => empty;
    setPins([]);
  };
  actions.append(button("Share", {}, share), printButton(), button("Unpin all", {}, clear));
  empty.hidden = actions.hidden = true;
  document.addEventListener("rulebinder:pins", () => {
    status.replaceChildren();
    gap = null;
    draw();
  });
  draw();
})();
