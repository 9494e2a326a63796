"""A binder in the formats that other tools read."""
