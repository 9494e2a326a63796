/* Search with no server: names, in the server's order, and then the text by BM25. */
(() => {
  "use strict";
  const { UNSPACED, MatchKind, fold, tokens, unique, sortedBy, nameKey } = Rulebinder;
  const HITS = 30;
  // Each word is looked for in every rule, so these bound the time that a pasted text takes.
  const MAX_WORDS = 12;
  const MAX_QUERY = 200;
  // BM25 gains little from further occurrences.
  const MAX_COUNT = 9;
  // BM25's parameters, near their usual values.
  const [K1, B] = [1.2, 7 / 12];
  // A word in a name is worth about as much as any number in the text; in its owner's name, half.
  const [IN_NAME, IN_OWNER] = [2, 1];
  // Factors for a rule that has the words in order, and for one named along with its owner.
  const [PHRASE_BOOST, ADDRESSED_BOOST] = [1.5, 2];
  // Factors for a table's row, a local entry, and a heading that only holds other rules.
  const [ROW, LOCAL, MERE_HEADING] = [2 / 3, 1 / 2, 1 / 3];
  // Enough to show that many monsters have a Bite, without filling the page with them.
  const DUPLICATES_SHOWN = 3;

  function count(text, part) {
    let times = 0;
    for (let at = text.indexOf(part); at >= 0 && times < MAX_COUNT; at = text.indexOf(part, at + 1)) times++;
    return times;
  }

  /** `index.entries` are in the order of `search_row` in kb/_exports/offline.py, and then the text. */
  function loadGame(index) {
    const words = Rulebinder.vocabulary(index);
    const stemmed = (text) => ` ${tokens(text).map(words.stemmed).join(" ")} `;
    const entries = index.entries.map(([id, title, qualifier, aliases, local, listed, isRow, popularity, fields, tags, places, text]) => ({
      id, title, qualifier, aliases, local, listed, popularity, tags, places, text, game: index.game, key: nameKey(title),
      fields: fields.map(([name, ...value]) => [fold(name).trim(), ...value]),
      standing: isRow ? ROW : !listed ? MERE_HEADING : local ? LOCAL : 1,
      named: [title, ...aliases].map(stemmed).join("."), where: stemmed(qualifier), body: stemmed(text),
    }));
    return {
      id: index.game, entries, words, stemmed, names: Rulebinder.nameMatcher(index, entries, words),
      stopwords: new Set([...index.stopwords, ...index.question_words]),
      averageLength: entries.reduce((sum, entry) => sum + entry.body.length, 1) / entries.length,
    };
  }

  /** A phrase in an unspaced script is cut up if no rule has it whole. */
  function unspacedParts({ entries }, phrase) {
    if (!Intl.Segmenter || entries.some(({ named, body }) => named.includes(phrase) || body.includes(phrase))) return [phrase];
    return [...new Intl.Segmenter("ja", { granularity: "word" }).segment(phrase)].map((each) => each.segment);
  }

  /** For each keyword, the `needles` of which any will do. With `complete`, the last may be unfinished. */
  function termsOf(game, text, complete) {
    const asked = tokens(text).flatMap((word) => (UNSPACED.test(word) ? unspacedParts(game, word) : word));
    const keywords = asked.filter((word) => !game.stopwords.has(word));
    return unique(keywords.length ? keywords : asked).slice(0, MAX_WORDS).map((word) => {
      if (UNSPACED.test(word)) return { needles: [word] };
      const stems = game.words.meanings(word);
      if (!stems.length && complete && word === asked.at(-1)) stems.push(...game.words.completions(word));
      // The scripts part "l’épée" in any language, and the binder's own words may not.
      if (!stems.length && game.entries.some(({ body }) => body.includes(` ${word} `))) stems.push(word);
      return { needles: stems.map((stem) => ` ${stem} `) };
    });
  }

  /** The query as one game reads it, as in kb/_search/ranking/retrieve.py. `corrected` is set if it has a typo. */
  function analyse(game, typed) {
    const capitals = typed === typed.toUpperCase() && typed !== typed.toLowerCase();
    let matches = game.names.matches(nameKey(typed), capitals);
    if (matches[0]?.kind === MatchKind.TYPO) {
      const [key] = matches[0].keys;
      const [{ title, aliases }] = game.names.named(key, typed);
      const corrected = [title, ...aliases].find((name) => nameKey(name) === key) ?? key;
      return { game, matches, corrected, text: key, terms: termsOf(game, key) };
    }
    const asked = tokens(typed).slice(0, MAX_WORDS);
    const mended = matches.length ? asked : asked.map((word, at) => game.words.mended(word, at === asked.length - 1));
    const corrected = mended.some((word, at) => word !== asked[at]) ? mended.join(" ") : null;
    if (corrected) matches = game.names.matches(corrected, capitals);
    const text = corrected ?? typed;
    const isOpen = !matches.length || matches[0].kind === MatchKind.PREFIX;
    return { game, matches, corrected, text, terms: termsOf(game, text, isOpen) };
  }

  /** What one game has as typed is no typo for something in another. */
  function analyseAll(games, typed) {
    const analyses = games.map((game) => analyse(game, typed));
    const isKnown = ({ corrected, matches, terms }) => !corrected && (matches.length || terms.every((term) => term.needles.length));
    if (!analyses.some(isKnown)) return analyses;
    return analyses.map((each) => (each.corrected ? { game: each.game, matches: [], text: typed, terms: termsOf(each.game, typed) } : each));
  }

  /** BM25, with a name worth more than the text, and rules that have every word well ahead. Weighs the terms. */
  function textScores({ game, terms, text }) {
    const { entries, averageLength } = game;
    const has = (within, { needles }) => needles.some((needle) => within.includes(needle));
    const scores = entries.map(() => 0);
    const covered = entries.map(() => 0);
    for (const term of terms) {
      const found = entries.map(({ body, named, where }) => {
        const times = term.needles.reduce((sum, needle) => sum + count(body, needle), 0);
        const inText = ((K1 + 1) * times) / (times + K1 * (1 - B + (B * body.length) / averageLength));
        return inText + (has(named, term) ? IN_NAME : has(where, term) ? IN_OWNER : 0);
      });
      term.weight = Math.log(1 + entries.length / (1 + found.filter(Boolean).length));
      found.forEach((weight, at) => {
        scores[at] += weight * term.weight;
        if (weight) covered[at] += term.weight;
      });
    }
    const whole = terms.reduce((sum, term) => sum + term.weight, 0);
    const phrase = game.stemmed(text);
    return scores.map((score, at) => {
      if (!score) return 0;
      const { body, named, where, standing } = entries[at];
      const together = terms.length > 1 && body.includes(phrase) ? PHRASE_BOOST : 1;
      // A rule asked for along with its owner's name is meant, however local it is.
      const isAddressed = terms.some((term) => has(named, term)) && terms.every((term) => has(named + where, term));
      return score * together * (covered[at] / whole) ** 2 * (isAddressed ? ADDRESSED_BOOST : standing);
    });
  }

  /** A game's hits, each with an `order` that compares across games. */
  function gameHits(analysis) {
    const { game, matches, text } = analysis;
    const hits = new Map();
    for (const { kind, keys } of matches) {
      const named = keys.flatMap((key) => game.names.named(key, text).map((entry) => [key, entry]));
      named.forEach(([key, entry], at) => {
        if (hits.has(entry)) return;
        const alias = entry.aliases.find((name) => nameKey(name) === key);
        hits.set(entry, { entry, analysis, kind, alias, order: [-kind, entry.local + at / named.length, Boolean(alias)] });
      });
    }
    textScores(analysis).forEach((score, at) => {
      const entry = game.entries[at];
      if (score && !hits.has(entry)) hits.set(entry, { entry, analysis, kind: 0, order: [0, !entry.listed, -score] });
    });
    return [...hits.values()];
  }

  function inOrder(hits) {
    const seen = new Map();
    const isSurplus = ({ entry: { game, key, local } }) => {
      const name = `${game} ${key}`;
      return local && seen.set(name, (seen.get(name) ?? 0) + 1).get(name) > DUPLICATES_SHOWN;
    };
    return sortedBy(sortedBy(hits, (hit) => hit.order), (hit) => [isSurplus(hit)]);
  }

  /** `indexes` has one for each game, and `address` gives an id's URL. */
  Rulebinder.searcher = (indexes, address) => {
    const all = indexes.map(loadGame);

    function record({ entry, analysis, kind, alias }) {
      const { id, game, title, qualifier } = entry;
      // An entry that the query names shows its opening, which is usually the definition.
      const terms = analysis && (!kind || kind === MatchKind.PREFIX) ? analysis.terms : [];
      const found = { found_by: alias ? { kind: "alias", name: alias } : null };
      return { id, game, title, qualifier, url: address(id), ...found, ...Rulebinder.snippet(entry, terms, analysis?.game.stemmed) };
    }

    return (query, game) => {
      const games = all.filter(({ id }) => !game || id === game);
      const [rest, fitting] = Rulebinder.filtered(query.slice(0, MAX_QUERY), games.flatMap((each) => each.entries));
      if (!rest.trim() || (fitting && !tokens(rest).length)) {
        return { hits: sortedBy(fitting ?? [], (entry) => [entry.key]).map((entry) => record({ entry })) };
      }
      const allowed = fitting && new Set(fitting);
      const found = inOrder(analyseAll(games, rest).flatMap(gameHits).filter(({ entry }) => !allowed || allowed.has(entry)));
      return { corrected: found[0]?.analysis.corrected ?? null, more: found.length > HITS, hits: found.slice(0, HITS).map(record) };
    };
  };
})();
