/* Filters in a search with no server, as kb/_search/field_filters.py reads them. Needs words.js. */
(() => {
  "use strict";
  const { fold, singular, UNSPACED } = Rulebinder;
  // A phrase is matched too, so that nothing inside its quotes is taken for a filter.
  // No script here may look behind, which Safari before 16.4 cannot parse.
  const FILTER_OR_PHRASE =
    /(?:^|\s)(-?)([^\s":<>=≤≥-][^\s":<>=≤≥]*)(?::?([<>]=?|[=≤≥])|:)("[^"]*"|[^\s"]+)|"[^"]*"/g;
  const NUMBER = /^([-+−–$£€]?)(?:(\d{1,3}(?:,\d{3})+(?:\.\d+)?)|(\d+)[/⁄]([1-9]\d*)|(\d+(?:[.,]\d+)?)?([½⅓⅔¼¾⅛])?)$/;
  const VULGAR = { "½": 1 / 2, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 1 / 4, "¾": 3 / 4, "⅛": 1 / 8 };
  const COMPARISONS = {
    "<": (a, b) => a < b, "<=": (a, b) => a <= b, "≤": (a, b) => a <= b, "=": (a, b) => a === b,
    ">": (a, b) => a > b, ">=": (a, b) => a >= b, "≥": (a, b) => a >= b,
  };

  const key = (text) => fold(text).trim();
  // With a space before the unit of "5gp", but not inside "1d6".
  const valueWords = (text) => key(text.replace(/(\d)(?=\p{L}+(?![\p{L}\p{N}]))/gu, "$1 "));

  function numberOf(text) {
    const [, sign, grouped, over, under, plain, vulgar] = NUMBER.exec(text) ?? [];
    if (!(grouped || over || plain || vulgar)) return null;
    const size = grouped ? +grouped.replaceAll(",", "")
      : over ? over / under : +(plain ?? "0").replace(",", ".") + (VULGAR[vulgar] ?? 0);
    return /[-−–]/.test(sign) ? -size : size;
  }

  function test(label, sign, value) {
    const [bound, phrase, place] = [numberOf(value), valueWords(value), key(value).split(" ").map(singular).join(" ")];
    const needle = UNSPACED.test(phrase) ? phrase : ` ${phrase} `;
    const hasWords = (text) => ` ${valueWords(text)} `.includes(needle);
    const fits = (text, number) => (bound === null ? hasWords(text)
      : number !== null && COMPARISONS[sign ?? "="](number, bound));
    return ({ fields, tags, places }) => fields.some(([name, text, number]) => name === label && fits(text, number))
      || (!sign && label === "tag" && hasWords(tags))
      || (!sign && label === "in" && places.some((name) => key(name) === place));
  }

  /** The rest of the query, and the entries that pass its filters, or null if it has none. */
  Rulebinder.filtered = (query, entries) => {
    let kept = null;
    const rest = query.replace(/[“”„]/g, '"').replace(FILTER_OR_PHRASE, (whole, minus, name, sign, quoted) => {
      if (!name || (!sign && ["title", "game", "book"].includes(name))) return whole;
      const [label, value] = [key(name), quoted.replaceAll('"', "")];
      const isValid = sign ? numberOf(value) !== null : key(value);
      const isKnown = (!sign && ["tag", "in"].includes(label))
        || entries.some(({ fields }) => fields.some(([each]) => each === label));
      if (!isValid || !isKnown) return whole;
      const passes = test(label, sign, value);
      kept = (kept ?? entries).filter((entry) => passes(entry) !== Boolean(minus));
      return " ";
    });
    return [rest, kept];
  };
})();
