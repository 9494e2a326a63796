"""One module for each game's own check."""
