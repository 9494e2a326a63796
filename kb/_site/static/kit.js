/* What the other scripts share: making elements, remembering things, and a rule as a card. */
(() => {
  "use strict";
  // Stands in for localStorage where the browser refuses it.
  const unsaved = new Map();

  /** Strings among the children become text, never markup. */
  function make(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.filter(Boolean));
    return element;
  }

  function button(text, attributes, act) {
    const element = make("button", { type: "button", class: "tool", ...attributes }, text);
    element.addEventListener("click", act);
    return element;
  }

  function recall(key) {
    try {
      return unsaved.get(key) ?? JSON.parse(localStorage.getItem(`rulebinder.${key}`));
    } catch {
      return null;
    }
  }

  function remember(key, value) {
    try {
      localStorage.setItem(`rulebinder.${key}`, JSON.stringify(value));
    } catch {
      unsaved.set(key, value);
    }
  }

  async function card(id) {
    const html = await Rulebinder.source.rule(id);
    if (html === null) return null;
    // The only markup that is parsed: our own template's, which has escaped the book's text.
    const holder = make("div");
    holder.innerHTML = html;
    Rulebinder.addPinButtons?.(holder);
    return holder.firstElementChild;
  }

  async function cardOrExcuse(id) {
    const excuse = (text) => make("p", { class: "excuse" }, text);
    try {
      return (await card(id)) ?? excuse("This rule is no longer in the binder.");
    } catch (error) {
      return excuse(error.message);
    }
  }

  window.Rulebinder ??= {};
  Object.assign(Rulebinder, { make, button, recall, remember, card, cardOrExcuse });
})();
