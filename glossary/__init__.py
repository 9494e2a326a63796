"""The domain: passages, entries, names and links. Private; the public API is `kb`."""
