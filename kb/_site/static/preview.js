/* A linked rule, shown beside its link on hover, on keyboard focus and on one tap. */
(() => {
  "use strict";
  const { make, button, cardOrExcuse } = Rulebinder;
  const OPEN_AFTER = 250;
  const CLOSE_AFTER = 300;
  const MARGIN = 8;
  const TALLEST = 440;

  const box = make("div", { class: "preview", role: "dialog", tabindex: "0", hidden: "" });
  document.body.append(box);
  let link = null;
  let timer;
  let pointer = "mouse";
  let returning = false;

  function termAt(target) {
    return box.contains(target) ? null : target.closest?.("a.term");
  }

  function later(act, delay) {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
  }

  async function open(term) {
    clearTimeout(timer);
    if (term === link) return;
    close();
    link = term;
    const card = await cardOrExcuse(Rulebinder.source.idOf(term));
    if (term !== link) return;
    const closer = button("×", { "aria-label": "Close the preview" }, dismiss);
    card.querySelector(".tools")?.append(closer);
    box.replaceChildren(card);
    box.setAttribute("aria-label", `Preview of ${card.dataset.title ?? term.textContent}`);
    box.hidden = false;
    box.scrollTop = 0;
    term.setAttribute("aria-expanded", "true");
    place();
  }

  function close() {
    clearTimeout(timer);
    link?.removeAttribute("aria-expanded");
    link = null;
    box.hidden = true;
  }

  function dismiss() {
    returning = true;
    if (box.contains(document.activeElement)) link.focus({ preventScroll: true });
    returning = false;
    close();
  }

  function place() {
    if (box.hidden) return;
    const { clientWidth: width, clientHeight: height } = document.documentElement;
    const at = link.getBoundingClientRect();
    if (!at.width || at.bottom < 0 || at.top > height) return close();
    const [above, below] = [at.top - 2 * MARGIN, height - at.bottom - 2 * MARGIN];
    const goesBelow = below >= Math.min(box.scrollHeight, TALLEST) || below >= above;
    box.style.maxHeight = `${Math.min(TALLEST, goesBelow ? below : above)}px`;
    box.style.top = `${goesBelow ? at.bottom + MARGIN : at.top - MARGIN - box.offsetHeight}px`;
    box.style.left = `${Math.max(MARGIN, Math.min(at.left, width - box.offsetWidth - MARGIN))}px`;
  }

  function leavesBox(event) {
    const stops = [box, ...box.querySelectorAll("a, button, [tabindex]")];
    return event.target === stops.at(event.shiftKey ? 0 : -1);
  }

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const term = termAt(event.target);
    if (term) later(() => open(term), OPEN_AFTER);
    else if (box.contains(event.target)) clearTimeout(timer);
  });
  document.addEventListener("pointerout", (event) => {
    if (event.pointerType === "touch") return;
    if (termAt(event.target) || box.contains(event.target)) later(close, CLOSE_AFTER);
  });
  document.addEventListener("pointerdown", (event) => {
    pointer = event.pointerType;
    if (!box.contains(event.target) && termAt(event.target) !== link) close();
  });
  // A finger cannot hover, so its first tap previews and its second follows the link.
  document.addEventListener("click", (event) => {
    const term = termAt(event.target);
    if (!term || pointer === "mouse" || !event.detail || (term === link && !box.hidden)) return;
    event.preventDefault();
    open(term);
  });
  document.addEventListener("focusin", (event) => {
    if (returning || box.contains(event.target)) return;
    const term = termAt(event.target);
    if (term?.matches(":focus-visible")) open(term);
    else if (term !== link) close();
  });
  // Capturing, so that Escape closes a preview before the search results beneath it.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && box.hidden) close();
    if (box.hidden) return;
    if (event.key === "Escape") dismiss();
    else if (event.key === "ArrowDown" && event.target === link) box.focus();
    else if (event.key === "Tab" && leavesBox(event)) dismiss();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  addEventListener("scroll", (event) => box.contains(event.target) || place(), true);
  addEventListener("resize", place);
  addEventListener("hashchange", close);
  addEventListener("pagehide", close);
})();
