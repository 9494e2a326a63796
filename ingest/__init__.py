"""From files to passages. Private; the public API is `kb`."""
