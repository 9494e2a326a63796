"""Finding a source's files, their encoding and their settings."""
