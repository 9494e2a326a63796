/* Dice in a book's text, rolled from what the server's parser wrote into their attributes. */
(() => {
  "use strict";
  const { make } = Rulebinder;
  const FUDGE_FACES = ["−", "0", "+"];
  const root = document.querySelector("script[data-root]")?.dataset.root;
  // It stays in the page while empty, since a screen reader announces only changes to a region.
  const tray = make("div", { class: "tray", "aria-live": "polite", "aria-atomic": "true" });
  document.body.append(tray);

  const written = (number) => String(number).replace("-", "−");
  const chip = (face, name, attributes = {}) =>
    make("li", attributes, make("b", {}, face), " ", make("small", {}, name));

  /** Each group is "name,count,lowest face,highest face,sign". */
  function thrown(groups) {
    return groups.split(" ").flatMap((group) => {
      const [name, ...numbers] = group.split(",");
      const [count, low, high, sign] = numbers.map(Number);
      return Array.from({ length: count }, () => {
        const value = sign * (low + Math.floor(Math.random() * (high - low + 1)));
        return { name, value, face: name === "dF" ? FUDGE_FACES[value + 1] : written(value) };
      });
    });
  }

  function roll(source) {
    const dice = thrown(source.dataset.dice);
    const modifier = Number(source.dataset.modifier ?? 0);
    const total = dice.reduce((sum, die) => sum + die.value, modifier);
    const range = source.dataset.range.split(" ").map(written).join(" to ");
    const chips = dice.map((die) => chip(die.face, die.name));
    const added = (modifier > 0 ? "+" : "") + written(modifier);
    if (modifier) chips.push(chip(added, "modifier", { class: "modifier" }));
    const query = new URLSearchParams({ dice: source.textContent });
    const odds = root && make("a", { href: `${root}/-/dice?${query}` }, "Odds");
    const about = make("span", {}, make("b", {}, source.textContent), ` Range ${range} `, odds);
    const summary = make("p", {}, make("strong", {}, written(total)), " ", about);
    tray.replaceChildren(make("div", {}, summary, make("ul", { class: "thrown" }, ...chips)));
    // It must not cover the dice, which may be rolled again.
    tray.classList.toggle("above", source.getBoundingClientRect().top > innerHeight * 0.6);
  }

  const clear = () => tray.replaceChildren();

  function enliven() {
    for (const dice of document.querySelectorAll(".dice:not([role])")) {
      dice.setAttribute("role", "button");
      dice.tabIndex = 0;
      dice.title = "Roll";
    }
  }

  document.addEventListener("click", ({ target }) => {
    const dice = target.closest(".dice");
    if (dice) roll(dice);
    else if (!tray.contains(target)) clear();
  });
  // Capturing at the window, so that Escape clears a roll before the preview that it came from.
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && tray.firstChild) clear();
    else if (["Enter", " "].includes(event.key) && event.target.matches(".dice")) roll(event.target);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  document.addEventListener("input", clear);
  addEventListener("hashchange", clear);
  new MutationObserver(enliven).observe(document.body, { childList: true, subtree: true });
  enliven();
})();
