/* The names that are what was typed, or nearly. It follows kb/_search/name_match.py, which gives the
   reasons for its figures, and tests/quality/agreement.py measures how closely. */
(() => {
  "use strict";
  const { UNSPACED, fold, singular, unique, sortedBy, distance, typosAllowed } = Rulebinder;
  const [TYPO, PREFIX, INFLECTED, VARIANT, EXACT] = [1, 2, 3, 4, 5];
  const MAX_NAME_WORDS = 8;
  const RULE_NUMBER = /^(?:rule )?(?:\d+|[a-z]\d*)(?: \d+)+[a-z]?$/;
  const [MAX_REWRITES, MAX_PREFIX_REWRITES] = [10, 4];
  const [MIN_INITIALS, MAX_INITIALS] = [2, 4];
  const [MAX_BY_INITIALS, MAX_BY_TYPO, MAX_BY_SUBSTRING, MAX_BY_PREFIX] = [3, 5, 20, 30];
  const LETTERS_PER_POPULARITY = 8;
  const [SKIPPED_WORD_COST, UNTYPED_WORD_COST, SHARED_LETTER_COST, FIRST_LETTER_COST] = [24, 12, -80, 0.5];
  const SKIPPED_STOPWORD = 0.25;
  const [MIN_JOINED_LENGTH, MIN_LENGTH_FOR_FIRST_LETTER] = [6, 5];
  const ARTICLES = ["a", "an", "the"];
  const JOINING = [...ARTICLES, "and", "for", "of"];
  const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");

  // A name of symbols alone is its own key.
  const nameKey = (name) => fold(name).trim() || name.trim();
  const split = (name) => name.split(" ");
  const compact = (words) => words.map(singular).join("");
  const cardinal = (word) => String(ORDINALS.indexOf(word) + 1 || word.replace(/^(\d+)(?:st|nd|rd|th)$/, "$1"));
  const keywords = (words) => words.filter((word) => !JOINING.includes(word)).map(cardinal).map(singular).sort().join(" ");

  function sharedEnds(one, other) {
    const shared = (a, b) => [...a, null].findIndex((letter, at) => letter !== b[at]);
    return shared([...one], [...other]) + shared([...one].reverse(), [...other].reverse());
  }

  /** `entries` are the game's, in the order that the index counts them, and `words` its vocabulary. */
  function nameMatcher(index, entries, words) {
    const names = new Map();
    for (const [name, places] of index.names) {
      const key = nameKey(name);
      names.set(key, [...(names.get(key) ?? []), ...places.map((at) => entries[at])]);
    }
    const sorted = [...names.keys()].sort();
    const stems = (parts) => parts.map((word) => words.stemOf(word) ?? word).join(" ");

    /** From each form that `formsOf` gives for a name's words, to the names that have it. */
    function table(formsOf) {
      const found = new Map();
      for (const name of names.keys()) {
        for (const form of new Set(formsOf(split(name)))) (found.get(form) ?? found.set(form, []).get(form)).push(name);
      }
      return Object.assign((form) => found.get(form) ?? [], { forms: () => [...found.keys()] });
    }
    const withWord = table((parts) => parts);
    const byStems = table((parts) => [stems(parts)]);
    const byCompact = table((parts) => [compact(parts.slice(+(parts[0] === "the" && parts.length > 1))), compact(parts), parts.join("")]);
    const byKeywords = table((parts) => [keywords(parts)].filter((form) => form.includes(" ")));
    const byInitials = table((parts) => [parts, parts.filter((word) => !words.stopwords.has(word))]
      .map((each) => each.map((word) => word[0]).join("")));

    function bestFirst(found, cost = (name) => name.length) {
      return sortedBy(unique(found), (name) => {
        const [{ local, listed, popularity }] = names.get(name);
        return [local, !listed, cost(name) / LETTERS_PER_POPULARITY - popularity];
      });
    }

    /** As typed, then respelt and with synonyms, then without an article or a rating. */
    function rewrites(typed) {
      let found = [[]];
      for (const word of typed) {
        const others = [...words.respellings(word), ...words.synonyms(word)].map(split);
        const options = [[word], ...others.filter(([first]) => withWord(first).length)];
        found = found.flatMap((start) => options.map((option) => [...start, ...option])).slice(0, MAX_REWRITES);
      }
      if (typed.length === 1) return found;
      found.push(...words.synonyms(typed.join(" ")).map(split));
      if (ARTICLES.includes(typed[0])) found.push(typed.slice(1));
      if (/^\d+$/.test(typed.at(-1))) found.push(typed.filter((word) => !/^\d+$/.test(word)));
      return found;
    }

    /** How many of a name's words the typed ones pass over, or null if they do not fit it. */
    function wordsSkipped(typed, name) {
      let [skipped, next] = [0, 0];
      for (const word of split(name)) {
        if (!word.startsWith(typed[next])) skipped += words.stopwords.has(word) ? SKIPPED_STOPWORD : 1;
        else if (++next === typed.length) return Math.min(skipped, MAX_NAME_WORDS);
      }
      return null;
    }

    function byPrefix(typed) {
      const joined = typed.join("");
      const containing = sorted.filter((name) => name.includes(typed[0]));
      if (typed.length === 1 && UNSPACED.test(joined)) return bestFirst(containing).slice(0, MAX_BY_SUBSTRING);
      const skips = new Map(containing.map((name) => [name, wordsSkipped(typed, name)]).filter(([, each]) => each !== null));
      // A whole word may be meant as it stands, so it only counts towards names that start with it.
      const allWhole = typed.every(words.has);
      const fitting = [...skips.keys()].filter((name) => skips.get(name) < 1 || !allWhole);
      if (!words.has(joined) && joined.length >= MIN_JOINED_LENGTH) {
        const start = typed[0].slice(0, 3);
        fitting.push(...sorted.filter((name) => name.startsWith(start) && name.replaceAll(" ", "").startsWith(joined)));
      }
      const cost = (name) => name.length + SKIPPED_WORD_COST * (skips.get(name) ?? 0) + UNTYPED_WORD_COST * split(name).length;
      return bestFirst(fitting, cost).slice(0, MAX_BY_PREFIX);
    }

    function byTypo(typed) {
      const near = byCompact.forms().map((form) => [form, distance(typed, form, typosAllowed(typed))]);
      const costs = new Map();
      for (const [form, edits] of sortedBy(near.filter(([, each]) => each < Infinity), ([each, far]) => [far, each.length])) {
        const startsWrong = form[0] !== typed[0];
        if (startsWrong && (edits !== 1 || typed.length < MIN_LENGTH_FOR_FIRST_LETTER)) continue;
        for (const name of byCompact(form)) if (!costs.has(name)) costs.set(name, edits + FIRST_LETTER_COST * startsWrong);
      }
      return sortedBy(bestFirst([...costs.keys()]), (name) => [costs.get(name)]).slice(0, MAX_BY_TYPO);
    }

    /** Each match has a `kind` and its `keys`, best first. `capitals` says that it was typed in them. */
    function matches(key, capitals) {
      const [typed, isExact] = [split(key), names.has(key)];
      const exact = isExact ? [{ kind: EXACT, keys: [key] }] : [];
      if (typed.length > MAX_NAME_WORDS || RULE_NUMBER.test(key)) return exact;
      const wordings = rewrites(typed);
      const abbreviated = key.length >= MIN_INITIALS && key.length <= MAX_INITIALS ? byInitials(key) : [];
      const initials = bestFirst(abbreviated.filter((name) => !names.get(name)[0].local)).slice(0, MAX_BY_INITIALS);
      const inflected = bestFirst(wordings.map(stems).flatMap(byStems), (name) => SHARED_LETTER_COST * sharedEnds(key, name));
      const begun = isExact && typed.length > 1 ? [] : wordings.slice(0, MAX_PREFIX_REWRITES);
      const found = [
        ...exact,
        { kind: VARIANT, keys: [...wordings.map(compact).flatMap(byCompact), ...(capitals && !isExact ? initials : [])] },
        { kind: INFLECTED, keys: [...inflected, ...byKeywords(keywords(typed))] },
        { kind: PREFIX, keys: [...begun.filter((each) => each.length >= typed.length).flatMap(byPrefix), ...(words.has(key) ? [] : initials)] },
      ].filter(({ keys }) => keys.length);
      if (found.length || typed.every(words.has)) return found;
      return [{ kind: TYPO, keys: byTypo(typed.join("")) }].filter(({ keys }) => keys.length);
    }

    /** A key has no signs or accents, so "Strike+" has to be put before "Strike" here. */
    function named(key, typed) {
      const all = names.get(key);
      const literal = all.find(({ title }) => title.toLowerCase() === typed.trim().toLowerCase());
      const isNamesake = literal && nameKey(all[0].title) === key && literal.local <= all[0].local;
      return isNamesake ? unique([literal, ...all]) : all;
    }

    return { matches, named };
  }

  Object.assign(Rulebinder, { nameKey, nameMatcher, MatchKind: { TYPO, PREFIX, VARIANT } });
})();
