/* Marks a hit's `answer`, a sentence or a table row, in the rule that holds it, and scrolls to it. */
(() => {
  "use strict";
  const { make } = Rulebinder;
  const FRAGMENT = "#answer=";
  // Plain text may open with a list's marker or a layer's label, which a page sets in another way.
  const MOST_WORDS_SKIPPED = 3;
  // Further down a table than this, a row is too far from its headers.
  const NEAR_HEADERS = 3;
  const NO_TEXT = "table, .label, .marker";

  // Pages and plain text differ in their spaces and signs, but not in these.
  const LETTER = /[\p{L}\p{N}]/gu;
  const letters = (text) => text.match(LETTER)?.join("") ?? "";

  function markRow(rule, answer) {
    const key = (cells) => cells.map(letters).filter(Boolean).join(" ");
    const wanted = key(answer.split("\t"));
    const rows = rule.flatMap((text) => [...text.querySelectorAll("tr")]);
    const keyOf = (row) => key([...row.cells].map((cell) => cell.textContent));
    // The answer holds only a part of a very long row.
    const row = rows.find((each) => keyOf(each) === wanted) ?? rows.find((each) => keyOf(each).includes(wanted));
    if (!row) return null;
    row.classList.add("found");
    const head = row.closest("table").tHead;
    if (head && row.sectionRowIndex >= NEAR_HEADERS) {
      const again = (cell) => make("th", cell.colSpan > 1 ? { colspan: cell.colSpan } : {}, cell.textContent);
      row.before(...[...head.rows].map((each) => make("tr", { class: "again", "aria-hidden": "true" }, ...[...each.cells].map(again))));
    }
    return row;
  }

  function markSentence(rule, answer) {
    const pieces = [];
    let all = "";
    for (const text of rule) {
      const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.parentElement.closest(NO_TEXT)) continue;
        pieces.push({ node, from: all.length, to: (all += letters(node.data)).length });
      }
    }
    const words = answer.split(/\s+/);
    const tries = words.slice(0, MOST_WORDS_SKIPPED + 1).map((_, skipped) => letters(words.slice(skipped).join("")));
    const wanted = tries.find((each) => each && all.includes(each));
    if (!wanted) return null;
    const start = all.indexOf(wanted);
    const end = start + wanted.length;
    const marks = pieces.filter(({ from, to }) => to > start && from < end).map(({ node, from, to }) => {
      const places = [...node.data.matchAll(LETTER)].flatMap((found) => found[0].split("").map((_, unit) => found.index + unit));
      const range = new Range();
      range.selectNodeContents(node);
      if (start > from) range.setStart(node, places[start - from]);
      if (end <= to) {
        const last = places[end - from - 1] + 1;
        range.setEnd(node, last + node.data.slice(last).match(/^[^\s\p{L}\p{N}]*/u)[0].length);
      }
      const mark = make("mark", { class: "found" });
      range.surroundContents(mark);
      return mark;
    });
    return marks[0];
  }

  /** The element that is now marked, or null if the rule does not show the answer. */
  function mark(within, answer) {
    const rule = [...within.querySelectorAll(".passage > [lang]")];
    if (!answer || !letters(answer)) return null;
    // A sentence may stand in a very long cell.
    return (!answer.includes("\t") && markSentence(rule, answer)) || markRow(rule, answer);
  }

  function unmark(within) {
    for (const each of within.querySelectorAll("mark.found")) each.replaceWith(...each.childNodes);
    for (const each of within.querySelectorAll("tr.again")) each.remove();
    within.querySelector("tr.found")?.classList.remove("found");
  }

  /** Scrolls the box, or else the page, unless all that is marked is in view. */
  function reveal(found, box) {
    const frame = box ? box.getBoundingClientRect() : { top: 0, height: innerHeight };
    const header = box?.querySelector(".card > header");
    const cover = header && getComputedStyle(header).position === "sticky" ? header.offsetHeight : 0;
    const room = frame.height - cover;
    const marks = [...(box ?? found.closest("article") ?? document).querySelectorAll(".found")];
    const first = found.parentElement.querySelector(".again") ?? found;
    const top = first.getBoundingClientRect().top - frame.top - cover;
    const height = marks.at(-1).getBoundingClientRect().bottom - first.getBoundingClientRect().top;
    if (top >= 0 && top + height <= room) return;
    (box ?? window).scrollBy(0, top - Math.max(0, Math.min(room / 4, (room - height) / 2)));
  }

  /** `box` holds one rule, and scrolls. */
  function showAnswer(box, answer) {
    const found = mark(box, answer);
    if (found) reveal(found, box);
    return found;
  }

  const withAnswer = (url, answer) => (answer ? url + FRAGMENT + encodeURIComponent(answer) : url);

  /** A site in one file needs the fragment for the rule itself, but then the page stays. */
  function openAt(url, answer) {
    if (!url.startsWith("#")) return location.assign(withAnswer(url, answer));
    location.assign(url);
    const leaf = document.querySelector(".leaf:target");
    if (!leaf) return;
    unmark(leaf);
    const found = mark(leaf, answer);
    // The browser has yet to scroll to the rule's top.
    if (found) requestAnimationFrame(() => reveal(found));
  }

  function answerInAddress() {
    try {
      return location.hash.startsWith(FRAGMENT) && decodeURIComponent(location.hash.slice(FRAGMENT.length));
    } catch {
      return null;
    }
  }

  function onEntryPage() {
    const answer = answerInAddress();
    const article = answer && document.querySelector("main article[data-entry]");
    if (!article) return null;
    unmark(article);
    return mark(article, answer);
  }

  function onResultsPage() {
    for (const link of document.querySelectorAll(".hits a[data-answer]")) link.href = withAnswer(link.href, link.dataset.answer);
    const whole = document.querySelector(".whole[data-answer]");
    return whole && showAnswer(whole, whole.dataset.answer);
  }

  // Back and Reload return to where the reader was.
  const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const found = onEntryPage() ?? onResultsPage();
  if (found && isNewVisit) reveal(found);
  addEventListener("hashchange", () => {
    const again = onEntryPage();
    if (again) reveal(again);
  });
  Object.assign(Rulebinder, { showAnswer, openAt, unmark });
})();
