"""The owner's pages, and every route that changes a binder."""
