"""What `check` finds wrong with a game's books."""
