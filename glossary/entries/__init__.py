"""From passages to entries: merging, ids, aliases and revisions."""
