"""A typed context for each of the owner's pages."""
