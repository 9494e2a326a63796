/* Dice in a book's text, rolled from what the server's parser wrote into their attributes. */
(() => {
  "use strict";
  const { button, make } = Rulebinder;
  const FUDGE_FACES = ["−", "0", "+"];
  const root = document.querySelector("script[data-root]")?.dataset.root;
  // It stays in the page while empty, since a screen reader announces only changes to a region.
  const tray = make("div", { class: "tray", "aria-live": "polite", "aria-atomic": "true" });
  document.body.append(tray);

  const written = (number) => String(number).replace("-", "−");
  const chip = (face, name, attributes = {}) =>
    make("li", attributes, make("b", {}, face), " ", make("small", {}, name));

  const between = (low, high) => low + Math.floor(Math.random() * (high - low + 1));

  /** A group is "name,count,lowest face,highest face,factor,keep,explodes,is read as digits". */
  function thrown(group) {
    const [name, ...numbers] = group.split(",");
    const [count, low, high, factor, keep, explodes, digits] = numbers.map(Number);
    const one = digits
      ? () => Number([...String(high)].map((sides) => between(1, Number(sides))).join(""))
      : () => between(low, high);
    const dice = [];
    for (let left = count; left; ) {
      const face = one();
      dice.push({ name, face, factor, kept: true });
      if (!explodes || face < high) left -= 1;
    }
    const ranked = [...dice].sort((a, b) => (b.face - a.face) * keep);
    if (keep) for (const die of ranked.slice(Math.abs(keep))) die.kept = false;
    return dice;
  }

  function dieChip({ name, face, factor, kept }) {
    const signed = face * Math.sign(factor);
    const times = Math.abs(factor) > 1 ? ` × ${Math.abs(factor)}` : "";
    const shown = name === "dF" ? FUDGE_FACES[signed + 1] : written(signed);
    return chip(shown, name + times + (kept ? "" : " · not kept"), kept ? {} : { class: "dropped" });
  }

  /** Many games read a handful of dice by the best or the worst of them. */
  function extremes(dice) {
    const faces = dice.filter((die) => die.name !== "dF").map((die) => die.face);
    const text = `Highest ${Math.max(...faces)} · Lowest ${Math.min(...faces)}`;
    return faces.length > 1 && make("span", { class: "extremes" }, text);
  }

  /** Marks the results that a total chooses in a random table, and gives the cells of each. */
  function markResults(source, total) {
    const table = source.closest("table");
    const firsts = [...table.querySelectorAll(`[data-table="${source.dataset.rolls}"]`)];
    for (const cell of firsts.flatMap(cellsFrom)) cell.classList.remove("rolled");
    const results = firsts.filter((first) => {
      const ends = first.dataset.totals.split(" ").map(Number);
      return ends.some((low, at) => at % 2 === 0 && low <= total && total <= ends[at + 1]);
    }).map(cellsFrom);
    for (const cell of results.flat()) cell.classList.add("rolled");
    results[0]?.[0].scrollIntoView({ block: "center", inline: "nearest" });
    return results;
  }

  const cellsFrom = (first) =>
    [...first.parentNode.cells].slice(first.cellIndex, first.cellIndex + Number(first.dataset.cells));

  function roll(source) {
    const { game, naturals, rolls } = source.dataset;
    const dice = source.dataset.dice.split(" ").flatMap(thrown);
    const modifier = Number(source.dataset.modifier ?? 0);
    const total = dice.reduce((sum, die) => sum + die.kept * die.face * die.factor, modifier);
    const [low, high] = source.dataset.range.split(" ").map(written);
    const chips = dice.map(dieChip);
    const added = (modifier > 0 ? "+" : "") + written(modifier);
    if (modifier) chips.push(chip(added, "modifier", { class: "modifier" }));

    const results = rolls ? markResults(source, total) : [];
    const said = results.map((cells) => cells.slice(1).map((cell) => cell.textContent).join(" · "));
    if (rolls && !results.length) said.push(`The table has no row for ${written(total)}.`);
    if (naturals) said.push(JSON.parse(naturals)[dice.find((die) => die.name === "d20").face]);

    const page = game ? `/-/dice/${encodeURIComponent(game)}` : "/-/dice";
    const query = new URLSearchParams({ dice: source.textContent });
    const odds = root && make("a", { href: `${root}${page}?${query}#odds` }, "Odds");
    const range = ` Range ${low} ${high ? `to ${high}` : "upwards"} `;
    const about = make("span", {}, make("b", {}, source.textContent), extremes(dice), range, odds);
    // The table's head may have scrolled away.
    const again = rolls && button("Roll again", {}, () => {
      roll(source);
      tray.querySelector("button").focus();
    });
    tray.replaceChildren(make(
      "div", {},
      make("p", {}, make("strong", {}, written(total)), " ", about, again),
      ...said.map((text) => text && make("p", { class: "result", dir: "auto" }, text)),
      make("ul", { class: "thrown" }, ...chips),
    ));
    // It must not cover the dice, which may be rolled again, nor the row that they chose.
    const shown = results[0]?.[0] ?? source;
    tray.classList.toggle("above", shown.getBoundingClientRect().top > innerHeight * 0.6);
  }

  const clear = () => tray.replaceChildren();

  function enliven() {
    for (const dice of document.querySelectorAll(".dice:not([role])")) {
      dice.setAttribute("role", "button");
      dice.tabIndex = 0;
      dice.title = dice.dataset.rolls ? "Roll on this table" : "Roll";
    }
  }

  document.addEventListener("click", (event) => {
    const dice = event.target.closest(".dice");
    if (dice) roll(dice);
    else if (!event.composedPath().includes(tray)) clear();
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
