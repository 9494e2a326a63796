"""Books, passages, entries and links, and the text that they hold."""
