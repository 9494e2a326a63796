"""The queries and commands that every front end calls."""
