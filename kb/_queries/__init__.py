"""The SQL that reads games, entries and outlines."""
