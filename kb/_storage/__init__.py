"""The binder file: opening it, its tables, and writing and loading a game."""
