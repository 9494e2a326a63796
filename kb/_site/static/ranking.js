/* Search with no server: exact names, then half-typed names, then typos, then the text. */
(() => {
  "use strict";
  const HITS = 30;
  // Each word is looked for in every rule, so these bound the time that a pasted text takes.
  const MAX_WORDS = 12;
  const MAX_QUERY = 200;
  // BM25 gains little from further occurrences.
  const MAX_COUNT = 9;
  const SNIPPET = 160;
  const [EXACT, PREFIX, WORD_PREFIXES, TYPO, TEXT] = [0, 1, 2, 3, 4];
  // The standing of a heading that only holds other rules.
  const MERE_HEADING = 2;
  // BM25's parameters, near their usual values.
  const [K1, B] = [1.2, 7 / 12];
  // A word in a name is worth about as much as any number in the text; in its owner's name, half.
  const [IN_NAME, IN_OWNER] = [2, 1];
  // Factors for a rule that has the words in order, and for one named along with its owner.
  const [PHRASE_BOOST, ADDRESSED_BOOST] = [1.5, 2];
  // The lengths from which one typo is allowed, and two.
  const TYPO_LENGTHS = [4, 8];
  // Letters that have no decomposition. tests/kb/search_cases.yaml keeps folding in step with Python's.
  const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ" };
  // Scripts that put no space around a word, so that it may start anywhere.
  const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
  const RULE_NUMBER = /^(?:rule )?(?:\d+|[a-z]\d*)(?: \d+)+[a-z]?$/;

  // The words of a question that say nothing of its subject.
  const STOPWORDS = new Set(("a an and are at be can do does for how i if in is it me my of on or the to " +
    "what when where which who with you").split(" "));

  const fold = (text) => text.replaceAll("´", "").normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\u00ad'‘’ʼ`]/g, "")
    .replace(/[ßæœøłđðþıς]/g, (letter) => PLAIN[letter])
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ");
  // French and Italian join an article to its word, and Chinese and Japanese join any word.
  const tokenized = (text) => fold(text
    .replace(/(?<![\p{L}])([cdjlmnst]|\p{L}{0,5}qu|\p{L}{1,4}ll|un)['’ʼ](?=[aeiouyhàâéèêîô])/giu, "$1 ")
    .replace(/([\u3040-\u9fff])(?=[a-z0-9])|([a-z0-9])(?=[\u3040-\u9fff])/gi, "$1$2 "));
  const stem = (word) => word.replace(/^(.{4,}?)(?:ing|ed|ies|es|e|y)$|^(.{2,}[^s])s$/, "$1$2");
  const needle = (word) => (UNSPACED.test(word) ? word : ` ${word}`);
  const typosAllowed = (text) => TYPO_LENGTHS.filter((length) => text.length >= length).length;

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

  function count(text, part) {
    let times = 0;
    for (let at = text.indexOf(part); at >= 0 && times < MAX_COUNT; at = text.indexOf(part, at + 1)) times++;
    return times;
  }

  function snippet(text, needles) {
    // With nothing to mark only the opening shows, and a list may have thousands of hits.
    const points = [...text.replace(/\s+/g, " ").trim().slice(0, needles.length ? Infinity : 2 * SNIPPET + 2)];
    // Folding changes lengths, so each folded unit remembers the code point that it came from.
    const folds = new Map();
    const from = [0];
    let folded = " ";
    points.forEach((point, at) => {
      if (!folds.has(point)) folds.set(point, fold(point));
      folded += folds.get(point);
      while (from.length < folded.length) from.push(at);
    });
    const marks = needles.flatMap((part) => {
      const at = folded.indexOf(part);
      if (at < 0) return [];
      const isWord = part[0] === " ";
      const end = isWord ? `${folded} `.indexOf(" ", at + 1) : at + part.length;
      return [[from[at + isWord], from[end - 1] + 1]];
    }).sort((a, b) => a[0] - b[0]);
    let start = marks[0]?.[0] > SNIPPET / 3 ? marks[0][0] - 24 : 0;
    if (start) start += points.slice(start, marks[0][0]).indexOf(" ") + 1;
    const shown = [...(start ? "…" : ""), ...points.slice(start, start + SNIPPET)];
    const shift = start && start - 1;
    return {
      snippet: shown.join("") + (start + SNIPPET < points.length ? "…" : ""),
      marks: marks.map((mark) => mark.map((at) => at - shift)).filter(([, end]) => end <= shown.length),
    };
  }

  /** `rows` are [id, game, title, where, aliases, standing, fields, tags, places, text], and
      `address` gives an id's URL. */
  function searcher(rows, address) {
    const entries = rows.map(([id, game, title, qualifier, aliases, standing, fields, tags, places, text]) => {
      const names = [title, ...aliases].map((name) => tokenized(name).trim());
      return {
        hit: { id, game, title, qualifier }, game, standing, text, names, tags, places,
        fields: fields.map(([name, ...value]) => [fold(name).trim(), ...value]),
        joined: names.map((name) => name.replaceAll(" ", "")),
        named: ` ${names.join(" ")} `, where: ` ${fold(qualifier)} `, body: ` ${tokenized(text)} `,
      };
    });
    const averageLength = entries.reduce((sum, entry) => sum + entry.body.length, 1) / entries.length;
    let vocabulary;

    function nearest(word) {
      if (!vocabulary) {
        vocabulary = new Set(entries.flatMap((entry) => entry.named.split(" ")));
        for (const entry of entries) for (const each of entry.body.split(" ")) vocabulary.add(each);
      }
      let [best, most] = [word, typosAllowed(word)];
      for (const each of vocabulary) {
        if (!most) break;
        const edits = distance(word, each, most);
        if (edits <= most) [best, most] = [each, edits - 1];
      }
      return best;
    }

    /** The words to look for. One that no rule has is corrected, or cut up if it is a whole phrase. */
    function wordsOf(asked, pool) {
      const occurs = (part) => pool.some((entry) => entry.named.includes(part) || entry.body.includes(part));
      return asked.flatMap((word) => {
        if (occurs(needle(stem(word)))) return [word];
        if (!UNSPACED.test(word)) return [nearest(word)];
        if (!Intl.Segmenter) return [word];
        return [...new Intl.Segmenter("ja", { granularity: "word" }).segment(word)].map((each) => each.segment);
      }).slice(0, MAX_WORDS);
    }

    /** BM25, with a name worth more than the text, and rules that have every word well ahead. */
    function textScores(needles, phrase, pool) {
      const scores = pool.map(() => 0);
      const covered = pool.map(() => 0);
      let whole = 0;
      for (const part of needles) {
        const found = pool.map(({ body, named, where }) => {
          const times = count(body, part);
          const inText = ((K1 + 1) * times) / (times + K1 * (1 - B + (B * body.length) / averageLength));
          return inText + (named.includes(part) ? IN_NAME : where.includes(part) ? IN_OWNER : 0);
        });
        const idf = Math.log(1 + pool.length / (1 + found.filter(Boolean).length));
        whole += idf;
        found.forEach((weight, at) => {
          scores[at] += weight * idf;
          if (weight) covered[at] += idf;
        });
      }
      return scores.map((score, at) => {
        if (!score) return 0;
        const { body, named, where, standing } = pool[at];
        const together = needles.length > 1 && body.includes(phrase) ? PHRASE_BOOST : 1;
        // A rule asked for along with its owner's name is meant, however local it is.
        const isAddressed = needles.some((part) => named.includes(part))
          && needles.every((part) => (named + where).includes(part));
        return score * together * (covered[at] / whole) ** 2 * (isAddressed ? ADDRESSED_BOOST : 1 / (1 + standing));
      });
    }

    function nameTier(entry, joined, starts, typos) {
      if (entry.joined.includes(joined)) return EXACT;
      if (entry.joined.some((name) => name.startsWith(joined))) return PREFIX;
      if (starts.every((part) => entry.named.includes(part))) return WORD_PREFIXES;
      // A rating, as in "cumbersome 3".
      if (entry.joined.includes(joined.replace(/\d+$/, ""))) return WORD_PREFIXES;
      return typos && entry.joined.some((name) => distance(joined, name, typos) <= typos) ? TYPO : TEXT;
    }

    const hitOf = (entry, needles) => ({ ...entry.hit, url: address(entry.hit.id), ...snippet(entry.text, needles) });

    return (query, game) => {
      const all = game ? entries.filter((entry) => entry.game === game) : entries;
      const [rest, fitting] = Rulebinder.filtered(query.slice(0, MAX_QUERY), all);
      const asked = tokenized(rest).split(" ").filter(Boolean).slice(0, MAX_WORDS);
      if (!asked.length) {
        const listed = (fitting ?? []).sort((a, b) => (a.names[0] > b.names[0]) - (a.names[0] < b.names[0]));
        return { hits: listed.map((entry) => hitOf(entry, [])) };
      }
      const pool = fitting ?? all;
      // A rule's number has no near matches: 5.32 is neither 5.3.2 nor 5.33.
      const number = RULE_NUMBER.test(asked.join(" ")) && asked.join(" ");
      const words = number ? asked : wordsOf(asked, all);
      const isCorrected = words.join("") !== asked.join("");
      const keywords = words.filter((word) => !STOPWORDS.has(word));
      const needles = (keywords.length ? keywords : words).map((word) => needle(stem(word)));
      const scores = textScores(needles, words.join(" "), pool);
      const joined = asked.join("");
      const starts = asked.map((word) => needle(stem(word)));
      // Words that the books use are no typo: "fire" does not mean "Hire".
      const typos = isCorrected || !scores.some(Boolean) ? typosAllowed(joined) : 0;
      const found = pool.flatMap((entry, at) => {
        const named = !number ? nameTier(entry, joined, starts, typos) : entry.names.includes(number) ? EXACT : TEXT;
        if (named === TEXT && !scores[at]) return [];
        // A mere heading gives way to the rules, unless it is asked for exactly.
        const tier = entry.standing === MERE_HEADING && named !== EXACT ? Math.max(named, TYPO) : named;
        const order = tier === TEXT ? [tier, 0, 0, -scores[at]]
          : [tier, entry.standing, tier === EXACT ? +(entry.joined[0] !== joined) : entry.joined[0].length, -scores[at]];
        return [{ entry, order }];
      });
      found.sort((a, b) => a.order.reduce((sign, value, at) => sign || value - b.order[at], 0));
      return {
        corrected: isCorrected && found[0]?.order[0] >= TYPO ? words.join(" ") : null,
        more: found.length > HITS,
        hits: found.slice(0, HITS).map(({ entry, order }) => hitOf(entry, order[0] === TEXT ? needles : [])),
      };
    };
  }

  window.Rulebinder ??= {};
  Object.assign(Rulebinder, { searcher, fold, UNSPACED });
})();
