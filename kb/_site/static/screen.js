/* The game master's screen: this browser's pins, or a shared screen that the server has filled. */
(() => {
  "use strict";
  const { make, button, card, pins, setPins } = Rulebinder;
  const board = document.querySelector(".screen");
  const actions = document.querySelector(".screen-actions");
  const status = document.querySelector(".screen-status");
  const empty = document.querySelector(".screen-empty");
  const ownAddress = location.pathname;
  const cards = new Map();
  let latest = 0;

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
    const aim = (next) => {
      target?.classList.remove("drop-target");
      target = next === element ? null : next;
      target?.classList.add("drop-target");
    };
    handle.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
      element.classList.add("dragged");
    });
    handle.addEventListener("pointermove", (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      aim(document.elementFromPoint(event.clientX, event.clientY)?.closest(".screen > .card"));
    });
    handle.addEventListener("pointerup", () => target && move(element, pins().indexOf(target.dataset.entry)));
    handle.addEventListener("lostpointercapture", () => {
      element.classList.remove("dragged");
      aim(null);
    });
    return handle;
  }

  // A pin that is not found is kept: it may belong to a book that is only away for now.
  function absent(id, why) {
    return make("article", { class: "card absent", "data-entry": id, "data-title": id },
      make("header", {}, make("h2", {}, id), make("div", { class: "tools" })), make("p", {}, why));
  }

  async function load(id) {
    const element = await card(id).then(
      (found) => found ?? absent(id, "This rule is not in the binder now."),
      (error) => absent(id, error.message));
    const { entry, title } = element.dataset;
    const by = (step) => () => move(element, pins().indexOf(entry) + step);
    const unpin = () => {
      setPins(pins().filter((each) => each !== entry));
      status.textContent = `${title} was unpinned.`;
    };
    element.querySelector("header").prepend(handleFor(element));
    element.querySelector(".tools").replaceChildren(
      button("↑", { "aria-label": `Move ${title} earlier` }, by(-1)),
      button("↓", { "aria-label": `Move ${title} later` }, by(1)),
      button("×", { "aria-label": `Unpin ${title}` }, unpin));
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
    board.replaceChildren(...elements);
    const credits = new Map([...board.querySelectorAll(".credit")].map((each) => [each.dataset.book, each.cloneNode(true)]));
    document.querySelector(".screen-credits").replaceChildren(...credits.values());
    if (board.contains(focused)) focused.focus();
    empty.hidden = ids.length > 0;
    actions.hidden = !ids.length;
  }

  if ("shared" in board.dataset) return offerShared();
  const clear = () => confirm("Unpin every rule?") && setPins([]);
  actions.append(button("Share", {}, share), printButton(), button("Unpin all", {}, clear));
  empty.hidden = actions.hidden = true;
  document.addEventListener("rulebinder:pins", () => {
    status.replaceChildren();
    draw();
  });
  draw();
})();
