"""The commands that change a binder's books."""
