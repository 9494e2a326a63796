"""Names, words, sentences and similarity, for any language."""
