"""A passage's ranges, written as HTML or Markdown."""
