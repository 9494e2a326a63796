/* A hit's snippet, and the sentence or table row that answers, in a search with no server. */
(() => {
  "use strict";
  const { UNSPACED, fold } = Rulebinder;
  // In characters: about two lines of a list of hits, and what is shown before a late match.
  const [LENGTH, LEAD_IN] = [160, 24];
  // As in kb/_search/answer.py: up to three words that open a paragraph are no sentence.
  const SENTENCE = /(?:^(?:[^\s.]+ ){0,2}[^\s.]+\. )?.+?(?:[.!?][)”"]? +(?=[^ a-z(])|[。！？]|$)/g;
  const WORD = /[\p{L}\p{N}\p{M}]+(?:['’ʼ]\p{L}+)*/gu;

  /** Each sentence or row as [text, start, headers]. A table has a line for a row, and tabs between cells. */
  function pieces(text) {
    let headers = "";
    return [...text.matchAll(/.+/g)].flatMap(({ 0: line, index }) => {
      if (!line.includes("\t") || text[index - 2] === "\n") headers = "";
      if (line.includes("\t")) return [[line, index, (headers ||= line)]];
      return [...line.matchAll(SENTENCE)].map((sentence) => [sentence[0], index + sentence.index, ""]);
    });
  }

  /** All of an entry is about its title, so the title's words tell no sentence from another. */
  function answerIn({ text, title }, terms, stemmed) {
    const has = (stems, { needles }) => needles.some((needle) => stems.includes(needle));
    const telling = terms.filter((term) => !has(stemmed(title), term));
    let [best, most] = [null, 0];
    for (const piece of telling.length ? pieces(text) : []) {
      const stems = stemmed(`${piece[0]} ${piece[2]}`);
      const weight = telling.reduce((sum, term) => sum + term.weight * has(stems, term), 0);
      if (weight > most) [best, most] = [piece, weight];
    }
    return best;
  }

  /** Where the terms stand, in code units. */
  function marksIn(text, terms, stemmed) {
    const sought = terms.flatMap(({ needles }) => needles.flatMap((needle) => needle.trim().split(" ")));
    const unspaced = sought.filter((part) => UNSPACED.test(part));
    return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
      // Folding seldom changes the length of a word in these scripts. Where it does, all is marked.
      const inside = unspaced.map((part) => [fold(word).indexOf(part), part.length]).filter(([at]) => at >= 0);
      if (inside.length && fold(word).length === word.length) return inside.map(([at, length]) => [index + at, index + at + length]);
      const isSought = inside.length || stemmed(word).trim().split(" ").some((stem) => sought.includes(stem));
      return isSought ? [[index, index + word.length]] : [];
    }).sort((a, b) => a[0] - b[0]);
  }

  /** `stemmed` turns a text into its stems, in which each of the terms has `needles` to look for. */
  Rulebinder.snippet = (entry, terms, stemmed) => {
    const [answer = null, start = 0] = answerIn(entry, terms, stemmed) ?? [];
    const shown = answer?.includes("\t") ? answer : entry.text.slice(start, start + (answer?.length ?? 0) + 2 * LENGTH);
    let line = shown.trim().replace(/\s*\t\s*/g, " · ").replace(/\s+/g, " ");
    const first = answer ? marksIn(line, terms, stemmed)[0]?.[0] : 0;
    const isLate = first > LENGTH - 2 * LEAD_IN;
    if (isLate) line = line.slice(first - LEAD_IN, first).replace(/^\S* /, "") + line.slice(first);
    const points = [...line];
    const snippet = (start || isLate ? "…" : "") + points.slice(0, LENGTH).join("") + (points.length > LENGTH ? "…" : "");
    const inPoints = (at) => [...snippet.slice(0, at)].length;
    const marks = terms.length ? marksIn(snippet, terms, stemmed).map((mark) => mark.map(inPoints)) : [];
    return { snippet, marks, answer: answer && answer.trim() };
  };
})();
