"""Finding a source's files, and what they say about their encoding, settings and game."""
