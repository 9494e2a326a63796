/* A game's words for a search with no server, from the data of kb/_search/browser_index.py. */
(() => {
  "use strict";
  // Letters that have no decomposition. tests/kb/search_cases.yaml keeps folding in step with Python's.
  const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ" };
  // Scripts that put no space around a word, so that it may start anywhere.
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
  const IRREGULAR = new Map(Object.entries({ dice: "die", feet: "foot", men: "man", teeth: "tooth", children: "child" }));
  // The figures below are those of query_terms.py and spelling.py, which give the reasons.
  const TYPO_LENGTHS = [4, 8, 14];
  const [MAX_TYPOS, MAX_SHORT, TYPO_ODDS] = [2, 4, 20];
  const [MAX_ALWAYS_RESPELT, MAX_ABBREVIATION] = [5, 4];
  const [MIN_COMPLETED_LENGTH, MAX_COMPLETIONS] = [3, 4];
  const RUN_TOGETHER = /^(?:(\d+)(?!(?:st|nd|rd|th)$)([a-z]{2,})|([a-z]{2,})(\d+))$/;
  const LETTERS = /^\p{L}+$/u;

  const fold = (text) => text.replaceAll("´", "").normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\u00ad'‘’ʼ`]/g, "")
    .replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN[letter])
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").normalize("NFC");
  // French and Italian join an article to its word, and Chinese and Japanese join any word.
  const tokens = (text) => fold(text
    .replace(/(^|\P{L})([cdjlmnst]|\p{L}{0,5}qu|\p{L}{1,4}ll|un)['’ʼ](?=[aeiouyhàâéèêîô])/giu, "$1$2 ")
    .replace(/([\u3040-\u9fff])(?=[a-z0-9])|([a-z0-9])(?=[\u3040-\u9fff])/gi, "$1$2 ")).split(" ").filter(Boolean);
  const typosAllowed = (text) => TYPO_LENGTHS.filter((length) => text.length >= length).length;
  const unique = (items) => [...new Set(items)];

  /** As in glossary/text/names.py. */
  function singular(word) {
    if (word.length < 3 || word.endsWith("ss") || IRREGULAR.has(word)) return IRREGULAR.get(word) ?? word;
    return word.replace(/^(el|dwar|wol|thie|sta|hal)ves$/, "$1f").replace(/(..)ies$/, "$1y")
      .replace(/(.ss|..x|.ch|.sh)es$|s$/, "$1");
  }

  /** A copy, in the order of the arrays that `key` gives. Ties stay as they were. */
  function sortedBy(items, key) {
    const compare = (a, b) => a.reduce((sign, value, at) => sign || (value > b[at]) - (value < b[at]), 0);
    return items.map((item) => [key(item), item]).sort(([a], [b]) => compare(a, b)).map(([, item]) => item);
  }

  /** Edits from one string to the other, a swap being one. Anything over `most` is Infinity. */
  function distance(a, b, most) {
    if (Math.abs(a.length - b.length) > most) return Infinity;
    let before;
    let above = Array.from({ length: b.length + 1 }, (_, at) => at);
    for (let i = 1; i <= a.length; i++) {
      const row = [i];
      for (let j = 1; j <= b.length; j++) {
        row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] !== b[j - 1]));
        if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
          row[j] = Math.min(row[j], before[j - 2] + 1);
        }
      }
      if (Math.min(...row) > most) return Infinity;
      [before, above] = [above, row];
    }
    return above[b.length] > most ? Infinity : above[b.length];
  }

  function vocabulary(index) {
    const counts = new Map(index.stems);
    const stems = new Map(index.stems.flatMap(([stem, , words]) =>
      fold(words).split(" ").map((word) => [word, UNSPACED.test(word) ? word : stem])));
    const sorted = [...stems.keys()].sort();
    const [respelt, alike] = [new Map(index.respellings), new Map(index.synonyms)];
    const stopwords = new Set(index.stopwords);
    const respellings = (word) => respelt.get(word) ?? [];
    const synonyms = (phrase) => alike.get(phrase) ?? alike.get(phrase.replace(/s$/, "")) ?? [];
    const count = (stem) => counts.get(stem) ?? 0;

    /** Undefined if the game has the word in no form. */
    function stemOf(word) {
      if (stems.has(word)) return stems.get(word);
      for (const [written, stemmed, after] of index.endings) {
        const kept = word.length - written.length;
        const stem = kept >= after && word.endsWith(written) && word.slice(0, kept) + stemmed;
        if (counts.has(stem)) return stem;
      }
      return stems.get(IRREGULAR.get(word));
    }

    /** The stems that a word may stand for. One may be a phrase, with spaces. */
    function meanings(word) {
      const found = [stemOf(word)].filter(Boolean);
      if (!found.length || word.length <= MAX_ALWAYS_RESPELT) found.push(...respellings(word).map(stemOf).filter(Boolean));
      for (const phrase of !found.length || word.length <= MAX_ABBREVIATION ? synonyms(word) : []) {
        const parts = phrase.split(" ").map(stemOf);
        if (parts.every(Boolean)) found.push(parts.join(" "));
      }
      return unique(found);
    }

    function completions(word) {
      if (word.length < MIN_COMPLETED_LENGTH || !LETTERS.test(word)) return [];
      const begun = unique(sorted.filter((each) => each.startsWith(word)).map(stemOf));
      return sortedBy(begun, (stem) => [-count(stem), stem]).slice(0, MAX_COMPLETIONS);
    }

    /** What was probably meant by a word that the game lacks. The last word may be unfinished. */
    function mended(word, isLast) {
      if (stopwords.has(word) || UNSPACED.test(word) || meanings(word).length) return word;
      const joined = RUN_TOGETHER.exec(word);
      if (joined) return meanings(joined[2] ?? joined[3]).length ? joined.slice(1).filter(Boolean).join(" ") : word;
      if (!LETTERS.test(word)) return word;
      const most = Math.min(typosAllowed(word.slice(1)), MAX_TYPOS);
      const near = word.length > MAX_SHORT
        ? sorted.filter((each) => each[0] === word[0] && distance(word, each, most) <= most)
        : [...word.slice(1)].map((next, at) => word.slice(0, at) + next + word[at] + word.slice(at + 2));
      const [best] = sortedBy(near.filter((each) => word.length > 2 && stems.has(each)),
        (each) => [distance(word, each, MAX_TYPOS), -count(stemOf(each))]);
      const [begun] = best && isLast ? completions(word) : [];
      const isUnfinished = begun && (best.startsWith(word) || count(stemOf(best)) <= TYPO_ODDS * count(begun));
      return best && !isUnfinished ? best : word;
    }

    return {
      has: (word) => stems.has(word),
      // A word of the book's own text needs no guess.
      stemmed: (word) => stems.get(word) ?? word,
      stopwords, stemOf, respellings, synonyms, meanings, completions, mended,
    };
  }

  window.Rulebinder ??= {};
  Object.assign(Rulebinder, { UNSPACED, fold, tokens, singular, unique, sortedBy, distance, typosAllowed, vocabulary });
})();
