/* Rulebinder.source for a static site. Its data are scripts, since a page on a disk cannot fetch. */
(() => {
  "use strict";
  const own = document.currentScript.src;
  const top = new URL("..", own).href;
  const CARD_FILES = 256;
  const asked = new Map();
  Rulebinder.loaded = {};

  function load(name) {
    if (!asked.has(name)) {
      asked.set(name, new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src: new URL(`${name}.js`, own) });
        script.onload = () => resolve(Rulebinder.loaded[name]);
        script.onerror = () => {
          asked.delete(name);
          reject(new Error("Part of this site could not be loaded. Try again."));
        };
        document.head.append(script);
      }));
    }
    return asked.get(name);
  }

  async function rule(key) {
    const number = [...key].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65521, 0);
    const html = (await load(`cards-${number % CARD_FILES}`))[key];
    const from = top.replaceAll("&", "&amp;");
    // Cards are written for a page in a game's folder, and the home page is not in one.
    return html?.replace(/(href|src)="\.\.\//g, (_, name) => `${name}="${from}`) ?? null;
  }

  let searcher;
  async function ready() {
    const indexes = await load("entries");
    return (searcher ??= Rulebinder.searcher(indexes, (key) => `${top}${key}.html`));
  }

  // A failure here is reported by the search that follows.
  document.querySelector("form.search").addEventListener("focusin", () => ready().catch(() => {}));
  Rulebinder.source = {
    games: () => load("games"),
    search: async (query, game) => (await ready())(query, game),
    rule,
    // Some hosts drop ".html" from the links that they serve.
    idOf: (link) => link.pathname.split("/").slice(-2).join("/").replace(/\.html$/, ""),
    searchUrl: () => null,
  };
})();
