"""The owner's fixes.

A fix to an entry is made at once. One to a book's words, lines or icons is first proposed, by
`words` or `lines`, and then made by reading the book again. `commands` is imported where it is
needed, since it is slow to load.
"""
