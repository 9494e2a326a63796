/* Where the other scripts get their data. A site with no server supplies its own in place of this.

   games()             promises [{id, name}]
   search(query, game) promises what search.json gives; game is "" for all of them
   rule(id)            promises the HTML of card.html, or null if there is no such entry
   idOf(link)          the id of the entry that a link leads to
   searchUrl(q, game)  the address of a page of results, or null if there is none
*/
(() => {
  "use strict";
  const root = document.currentScript.dataset.root;
  const HITS = 8;
  const rules = new Map();

  function address(path, values) {
    const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
    return `${root}${path}?${query}`;
  }

  function get(url) {
    return fetch(url).catch(() => {
      throw new Error("The binder cannot be reached. Check that it is still being served.");
    });
  }

  async function json(url) {
    const reply = await get(url);
    const data = await reply.json().catch(() => null);
    if (!reply.ok || !data) throw new Error(data?.error ?? "The binder gave no answer. Try again.");
    return data;
  }

  async function fetchRule(id) {
    const reply = await get(address("/-/card", { id }));
    if (!reply.ok) throw new Error("This rule could not be loaded. Try again.");
    return (await reply.text()).trim() || null;
  }

  window.Rulebinder ??= {};
  Rulebinder.source = {
    games: async () => (await json(`${root}.json`)).games,
    search: (q, game) => json(address("/search.json", { q, game, limit: HITS })),
    rule(id) {
      if (!rules.has(id)) {
        rules.set(id, fetchRule(id));
        rules.get(id).catch(() => rules.delete(id));
      }
      return rules.get(id);
    },
    idOf: (link) => link.pathname.split("/").slice(-2).map(decodeURIComponent).join("/"),
    searchUrl: (q, game) => address("/search", { q, game }),
  };
})();
