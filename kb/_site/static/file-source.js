/* Rulebinder.source for a site in one file, where the page itself holds the only copy of the rules. */
(() => {
  "use strict";
  const { games, indexes } = JSON.parse(document.getElementById("index").textContent);
  const titles = new Map(indexes.flatMap((index) => index.entries));
  const ENDS_NO_LINE = new Set(["A", "EM", "STRONG", "CODE", "SPAN", "DEL", "MARK", "THEAD"]);
  const idOf = (link) => decodeURIComponent(link.hash.slice(1));
  const address = (id) => `#${encodeURI(id)}`;
  const all = (within, selector) => [...within.querySelectorAll(selector)];

  function copy(element) {
    const twin = element.cloneNode(true);
    for (const each of [twin, ...all(twin, "[id]")]) each.removeAttribute("id");
    Rulebinder.unmark?.(twin);
    return twin;
  }

  /** As the server keeps it: a line for each paragraph or row, and tabs between cells. */
  function words(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    let text = "";
    for (let child = node.firstChild; child; child = child.nextSibling) text += words(child);
    if (node.tagName === "TD" || node.tagName === "TH") return `${text.replaceAll("\n", " ")}\t`;
    return ENDS_NO_LINE.has(node.tagName) ? text : `${text}\n`;
  }

  function textOf(id) {
    const element = document.getElementById(id);
    if (element.matches(".leaf")) return all(element, ".passage > [lang]").map(words).join("").trim();
    const lead = element.matches(".run-in") ? element.querySelector(".run-in-title").textContent : "";
    return words(element).slice(lead.length).trim();
  }

  /** A run-in term has no page: it takes its language and its source from the passage around it. */
  function passagesOf(element) {
    const { make } = Rulebinder;
    if (element.matches(".leaf")) return all(element, ":scope > .notice, .passage").map(copy);
    const text = make("div", { lang: element.closest("[lang]").lang, dir: "auto" }, copy(element));
    const source = element.closest(".passage").querySelector(".source");
    return [make("section", { class: "passage" }, text, source && copy(source))];
  }

  async function rule(id) {
    if (!titles.has(id)) return null;
    const { make } = Rulebinder;
    const element = document.getElementById(id);
    const name = element.matches(".leaf") ? copy(element.querySelector("h2")).childNodes : [titles.get(id)];
    const children = all(element, ":scope > .names a").map(copy).flatMap((link) => [", ", link]).slice(1);
    const books = element.closest(".leaf").dataset.books.split(" ");
    return make("article", { class: "card", "data-title": titles.get(id) },
      make("header", {}, make("h2", {}, make("a", { href: address(id) }, ...name)), make("div", { class: "tools" })),
      ...passagesOf(element),
      children.length && make("p", { class: "card-children" }, "Sub-rules: ", ...children),
      ...all(document, "footer .credit").filter((each) => books.includes(each.dataset.book)).map(copy),
    ).outerHTML;
  }

  function name() {
    const target = document.querySelector(".leaf:target, .leaf :target");
    const title = target && titles.get(target.id);
    document.title = title ? `${title} · ${ownTitle}` : ownTitle;
  }

  for (const link of all(document, "a.borrowed")) {
    link.parentNode.replaceWith(copy(document.getElementById(idOf(link))));
  }
  const ownTitle = document.title;
  addEventListener("hashchange", name);
  addEventListener("load", name);

  // The browser restores a position before the page that had it is shown again, and so loses it.
  const keepPlace = () => history.replaceState({ top: scrollY }, "");
  addEventListener("click", (event) => event.target.closest("a, .finder") && keepPlace(), true);
  addEventListener("keydown", (event) => event.key === "Enter" && keepPlace(), true);
  addEventListener("hashchange", () => history.state?.top >= 0 && scrollTo(0, history.state.top));

  let searcher;
  const withText = (index) => ({ ...index, entries: index.entries.map((row) => [...row, textOf(row[0])]) });
  const ready = () => (searcher ??= Rulebinder.searcher(indexes.map(withText), address));
  // The reader takes a moment to start typing, which is time enough to index.
  document.querySelector("form.search").addEventListener("focusin", () => setTimeout(ready, 50));
  Rulebinder.source = {
    games: async () => games,
    search: async (query, game) => ready()(query, game),
    rule,
    idOf,
    searchUrl: () => null,
  };
})();
