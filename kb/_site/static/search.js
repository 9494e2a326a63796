/* Search as you type: the search box as a combobox, with the selected hit's rule beside the list. */
(() => {
  "use strict";
  const { make, button, recall, remember, cardOrExcuse, showAnswer, openAt } = Rulebinder;
  const form = document.querySelector("form.search");
  if (!form) return;
  const PAUSE = 90;
  // A quicker reply needs no notice, which would only flicker.
  const PATIENCE = 250;

  const input = form.elements.q;
  const scope = form.elements.game ?? form.appendChild(make("input", { type: "hidden", name: "game" }));
  const chooser = make("select", { "aria-label": "Game to search", hidden: "" });
  const status = make("p", { role: "status" });
  const list = make("ul", { id: "finder-hits", role: "listbox", "aria-label": "Results" });
  const pane = make("div", { class: "finder-rule", role: "region", "aria-label": "Selected rule", tabindex: "0" });
  const everything = make("a", {}, "All results");
  const closer = button("×", { "aria-label": "Close the results" }, dismiss);
  const bar = make("div", { class: "finder-bar" }, status, chooser, everything, closer);
  const panel = make("div", { class: "finder", hidden: "" }, bar, list, pane);
  form.append(panel);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  input.setAttribute("aria-expanded", "false");
  input.setAttribute("aria-keyshortcuts", "/ Control+K");

  const here = () => location.pathname + location.search;
  const ownAddress = here();
  let ownHash = location.hash;
  let games = [];
  let gamesLoaded;
  let hits = [];
  let selected = -1;
  let latest = 0;
  let answered = 0;
  let timer;
  let patience;
  let goingBack = false;
  let onSpareStep = Boolean(history.state?.spare);

  // The game

  function loadGames() {
    gamesLoaded ??= Rulebinder.source.games().then(offerGames, () => { gamesLoaded = null; });
    return gamesLoaded;
  }

  function offerGames(all) {
    games = all;
    const option = (game) => make("option", { value: game.id }, game.name);
    chooser.replaceChildren(...[{ id: "", name: "All games" }, ...games].map(option));
    chooser.hidden = games.length < 2;
    // A page of results keeps its own scope. A game's page does too, unless "all" was chosen.
    const kept = recall("game");
    const wanted = input.defaultValue ? scope.value : kept === "" ? "" : scope.value || kept;
    chooseGame(wanted);
  }

  function chooseGame(id) {
    const game = games.find((each) => each.id === id);
    scope.value = chooser.value = game?.id ?? "";
    input.placeholder = `Search ${game?.name ?? "the rules"}`;
    input.setAttribute("aria-label", input.placeholder);
  }

  // The results

  async function search() {
    clearTimeout(timer);
    const query = input.value;
    if (!query.trim()) return dismiss();
    const turn = ++latest;
    patience ??= setTimeout(showWaiting, PATIENCE);
    await loadGames();
    const results = await Rulebinder.source.search(query, scope.value).catch((error) => ({ error }));
    if (turn !== latest) return false;
    answered = turn;
    show(query.trim(), results);
    return true;
  }

  function showWaiting() {
    status.replaceChildren("Searching…");
    if (panel.hidden) {
      hits = [];
      list.hidden = pane.hidden = everything.hidden = true;
    }
    panel.classList.add("waiting");
    list.setAttribute("aria-busy", "true");
    panel.hidden = false;
    place();
  }

  function stopWaiting() {
    clearTimeout(patience);
    patience = null;
    panel.classList.remove("waiting");
    list.removeAttribute("aria-busy");
  }

  function summary(query, results) {
    if (results.error) return results.error.message;
    if (results.elsewhere?.length) return `Nothing found for “${query}” in this game. In your other games:`;
    if (!results.hits.length) {
      return `Nothing found for “${query}”. ${hits.length ? "Did you mean:" : "Try fewer or other words."}`;
    }
    if (results.corrected) return `Showing results for “${results.corrected}”`;
    if (results.undefined) return `“${query}” is used, but no entry has that name`;
    if (results.missing?.length) return `No rule has “${results.missing.join("” or “")}”. These come nearest`;
    return results.more ? `Best ${hits.length} results` : `${hits.length} result${hits.length > 1 ? "s" : ""}`;
  }

  function offer({ query, game, total }) {
    return make("a", { href: Rulebinder.source.searchUrl(query, game) }, `List the ${total} that fit ${query}`);
  }

  function marked(text, marks) {
    // Marks count code points, which a string's own indexes do not.
    const points = [...text];
    const parts = [];
    let done = 0;
    for (const [start, end] of marks) {
      if (start < done) continue;
      parts.push(points.slice(done, start).join(""), make("mark", {}, points.slice(start, end).join("")));
      done = end;
    }
    return [...parts, points.slice(done).join("")];
  }

  function foundBy({ found_by: by }) {
    return by && `${by.kind === "alias" ? "found as" : "related to"} “${by.name}”`;
  }

  function row(hit, index) {
    const game = games.length > 1 && hit.game !== scope.value && games.find((each) => each.id === hit.game);
    const layer = { errata: "Errata", house: "House rule" }[hit.layer];
    const where = [layer, game?.name, hit.qualifier || hit.path?.at(-1)].filter(Boolean).join(" › ");
    const item = make("li", { id: `finder-hit-${index}`, role: "option" },
      make("b", {}, hit.title), " ", make("small", {}, [where, foundBy(hit)].filter(Boolean).join(" · ")),
      make("span", {}, ...marked(hit.snippet ?? hit.summary, hit.marks ?? [])));
    // The first click shows the rule here, which is usually all that is wanted.
    item.addEventListener("click", () => (index === selected ? follow(hit) : select(index)));
    return item;
  }

  function show(query, results) {
    stopWaiting();
    hits = [results.hits, results.elsewhere, results.suggestions].find((each) => each?.length) ?? [];
    status.replaceChildren(results.filtered ? offer(results.filtered) : summary(query, results));
    list.replaceChildren(...hits.map(row));
    list.hidden = pane.hidden = !hits.length;
    const address = Rulebinder.source.searchUrl(query, scope.value);
    everything.hidden = !address || !results.hits?.length;
    if (address) everything.href = address;
    panel.hidden = false;
    place();
    input.setAttribute("aria-expanded", hits.length > 0);
    select(hits.length ? 0 : -1);
    if (address) record(address);
  }

  function place() {
    if (!panel.hidden) panel.style.setProperty("--top", `${Math.max(0, input.getBoundingClientRect().bottom) + 6}px`);
  }

  async function select(index) {
    selected = index;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === index));
    const hit = hits[index];
    if (!hit) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[index].id);
    list.children[index].scrollIntoView({ block: "nearest" });
    // A rule that was loaded before takes its place before the next paint.
    pane.replaceChildren(make("p", { class: "excuse" }, `Loading ${hit.title}…`));
    pane.setAttribute("aria-busy", "true");
    const card = await cardOrExcuse(hit.id);
    if (hit !== hits[selected]) return;
    pane.replaceChildren(card);
    pane.removeAttribute("aria-busy");
    pane.scrollTop = 0;
    showAnswer(pane, hit.answer);
  }

  function close() {
    clearTimeout(timer);
    stopWaiting();
    latest += 1;
    panel.hidden = true;
    input.setAttribute("aria-expanded", "false");
    input.removeAttribute("aria-activedescendant");
  }

  // History. Open results are one step in it, at the address of the page that has the same ones.

  function record(address) {
    if (goingBack) return;
    const state = { query: input.value, game: scope.value };
    if (!history.state?.query) ownHash = location.hash;
    const reuse = history.state?.query || history.state?.spare;
    if (!reuse) history.replaceState({ beforeResults: true }, "");
    onSpareStep = false;
    history[reuse ? "replaceState" : "pushState"](state, "", address);
  }

  function dismiss() {
    if (panel.contains(document.activeElement)) input.focus();
    close();
    if (!history.state?.query || goingBack) return;
    goingBack = true;
    history.back();
  }

  // Going back here would cancel whatever the reader has just clicked, so the step stays as a spare.
  function leave(event) {
    if (panel.hidden || form.contains(event.target) || event.target.closest(".preview")) return;
    close();
    if (!history.state?.query) return;
    history.replaceState({ spare: true }, "", ownAddress + ownHash);
    onSpareStep = true;
  }

  if (history.state?.query) history.replaceState(null, "");
  addEventListener("popstate", async ({ state }) => {
    const leftSpareStep = onSpareStep;
    onSpareStep = Boolean(state?.spare);
    if (goingBack) {
      goingBack = false;
    } else if (leftSpareStep && state?.beforeResults && here() === ownAddress) {
      // Both steps show the same page, so Back would seem to have done nothing.
      close();
      history.back();
    } else if (state?.query) {
      input.value = state.query;
      await loadGames();
      chooseGame(state.game);
      search();
    } else {
      close();
      // The results were reloaded as a page, so the step before them is another page.
      if (here() !== ownAddress) location.reload();
    }
  });

  // Keys

  async function openSelected() {
    if ((panel.hidden || answered !== latest) && !(await search())) return;
    if (hits[selected]) follow(hits[selected]);
  }

  // A site in one file stays on the same page, where the results would hide the rule.
  function follow(hit) {
    if (!history.state?.query) close();
    openAt(hit.url, hit.answer);
  }

  input.addEventListener("focus", loadGames);
  input.addEventListener("input", () => {
    latest += 1;
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !input.value.trim()) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") openSelected();
    else if (step && panel.hidden) search();
    else if (step && hits.length) select((selected + step + hits.length) % hits.length);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  // A phone's keyboard would hide most of what the reader has just turned to.
  for (const each of [list, pane]) each.addEventListener("touchstart", () => input.blur(), { passive: true });
  chooser.addEventListener("change", () => {
    remember("game", chooser.value);
    chooseGame(chooser.value);
    search();
  });
  for (const tab of document.querySelectorAll("a[data-choose]")) {
    tab.addEventListener("click", () => remember("game", tab.dataset.choose));
  }
  form.addEventListener("submit", (event) => {
    if (Rulebinder.source.searchUrl(input.value, scope.value)) return;
    event.preventDefault();
    search();
  });
  document.addEventListener("keydown", (event) => {
    const command = event.ctrlKey || event.metaKey;
    const typing = event.target.matches("input, textarea, select");
    if (command ? event.key === "k" : event.key === "/" && !typing) {
      input.focus();
      input.select();
    } else if (event.key === "Escape" && !panel.hidden) dismiss();
    else return;
    event.preventDefault();
  });
  document.addEventListener("pointerdown", leave);
  document.addEventListener("focusin", leave);
  addEventListener("resize", place);
  addEventListener("scroll", place);
  if (recall("game") !== null) loadGames();
})();
