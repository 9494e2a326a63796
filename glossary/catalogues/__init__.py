"""Entries as things: their fields and tags, and the catalogues that they fall into."""
